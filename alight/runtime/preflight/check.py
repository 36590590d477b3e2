"""The whole preflight check, for any kind of mission. It commands nothing."""

from collections.abc import Callable
from contextlib import closing

from alight.configs.mission import Mission
from alight.errors import FlightError, InputError
from alight.messages import Capabilities, Sighting
from alight.runtime.live.aircraft import Aircraft
from alight.runtime.preflight.aircraft import inspect_aircraft
from alight.runtime.preflight.mission import inspect_mission, require_stated_geometry
from alight.runtime.preflight.watch import watch
from alight.sim.airframe import is_simulated
from alight.vehicles.vehicle import Finding

ROCKING_TIME = 8.0
PICKING_UP_TIME = 60.0
HELD_HEIGHT = 0.3


def check(
    mission: Mission,
    *,
    emulate: bool = False,
    rock: bool = False,
    tell: Callable[[str], object] = lambda _: None,
) -> list[Finding]:
    """With `rock`, `tell` is given instructions for whoever holds the vehicle."""
    if is_simulated(mission.vehicle.kind):
        return _check_simulated(mission, "--rock" if rock else "--emulate" if emulate else None)
    if not emulate:
        require_stated_geometry(mission)
    try:
        aircraft = Aircraft(mission, emulate=emulate)
    except FlightError as error:
        return [Finding("link", "failure", str(error)), *inspect_mission(mission, Capabilities())]
    with closing(aircraft):
        findings = inspect_aircraft(aircraft) + inspect_mission(mission, aircraft.capabilities)
        if rock and not any(each.level == "failure" for each in findings):
            findings += _rock(aircraft, tell)
    return findings


def _check_simulated(mission: Mission, option_for_real_kinds: str | None) -> list[Finding]:
    from alight.sim.world import World

    kind = mission.vehicle.kind
    if option_for_real_kinds:
        raise InputError(f"{option_for_real_kinds} is for real kinds of vehicle, and '{kind}' is simulated")
    return [
        Finding("link", "ok", f"{kind}, simulated"),
        *inspect_mission(mission, World(mission, 0).capabilities),
    ]


def _rock(aircraft: Aircraft, tell: Callable[[str], object]) -> list[Finding]:
    from alight.runtime.preflight.rocking import judge_rocking

    if aircraft.capabilities.camera_levelled:
        return [Finding("mounting", "warning", "not measured: a levelled picture does not show the rocking")]
    if any(
        sample.armed for sample in watch(aircraft, PICKING_UP_TIME, lambda so_far: so_far.telemetry).telemetry
    ):
        return [
            Finding("mounting", "failure", "not measured: the vehicle is armed, so nobody should hold it")
        ]
    if aircraft.emulator:
        aircraft.emulator.call("rock_over_pad")
    tell("With the propellers off, hold the vehicle about a metre above the pad.")
    watch(aircraft, PICKING_UP_TIME, lambda so_far: _held_over_pad(so_far.sightings))
    tell(f"Now rock it for {ROCKING_TIME:g} s, unevenly, by some 15°: nose to tail, and side to side.")
    watched = watch(aircraft, ROCKING_TIME)
    return judge_rocking(watched.telemetry, watched.sightings, aircraft.mission.camera)


def _held_over_pad(sightings: list[Sighting]) -> bool:
    fix = sightings[-1].pad if sightings else None
    return fix is not None and fix.camera_from_pad.position[2] > HELD_HEIGHT
