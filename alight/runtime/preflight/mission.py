"""What the settings alone say about a flight."""

from functools import reduce

from alight.configs.mission import Mission
from alight.errors import InputError
from alight.messages import Capabilities
from alight.mission.autopilot import Autopilot
from alight.mission.search import plan_search
from alight.perception.layout import readable_range
from alight.vehicles.registry import find_vehicle
from alight.vehicles.vehicle import Finding

LONGEST_BLIND_DESCENT = 0.3


def require_stated_geometry(mission: Mission) -> None:
    must_state = find_vehicle(mission.vehicle.kind).must_state
    if unstated := [key for key in must_state if not _is_stated(mission, key)]:
        raise InputError(
            f"a real vehicle gets no guessed settings, so the mission must state {', '.join(unstated)}. "
            "To try it without hardware, add --emulate."
        )


def _is_stated(mission: Mission, key: str) -> bool:
    *sections, name = key.split(".")
    section = reduce(getattr, sections, mission)
    return name in section.model_fields_set and getattr(section, name) is not None


def inspect_mission(mission: Mission, capabilities: Capabilities) -> list[Finding]:
    return [
        _search(mission, capabilities),
        _last_centimetres(mission),
        _limits(mission, capabilities),
        _touchdown(mission, capabilities),
        _obstacles(mission),
    ]


def _search(mission: Mission, capabilities: Capabilities) -> Finding:
    try:
        plan = plan_search(mission, capabilities.ceiling)
    except InputError as error:
        return Finding("search", "failure", str(error))
    Autopilot(mission.for_autopilot(), capabilities)
    furthest = readable_range(mission.pad, mission.camera.calibration)[1]
    height = plan.altitude - mission.search.pad_height
    return Finding(
        "search",
        "ok",
        f"{mission.search.pattern}, {height:.1f} m above a pad that can be read from {furthest:.1f} m",
    )


def _last_centimetres(mission: Mission) -> Finding:
    nearest = readable_range(mission.pad, mission.camera.calibration)[0]
    lens_height = mission.vehicle.gear_height + mission.camera.position[2]
    if lens_height < 0:
        detail = f"camera.position is {-lens_height:.2f} m below the feet; check it and vehicle.gear_height"
        return Finding("pad", "failure", detail)
    if nearest <= lens_height:
        return Finding("pad", "ok", "readable all the way to touchdown")
    blind = nearest - lens_height
    detail = f"too close to read for the last {blind:.2f} m of the descent"
    return Finding("pad", "ok" if blind < LONGEST_BLIND_DESCENT else "warning", detail)


def _limits(mission: Mission, capabilities: Capabilities) -> Finding:
    safety = mission.safety
    speed = min(safety.max_speed, capabilities.max_speed)
    ceiling = min(safety.ceiling, capabilities.ceiling or safety.ceiling)
    detail = f"fence {safety.fence_radius:g} m, ceiling {ceiling:g} m, at most {speed:g} m/s"
    if abs(complex(*safety.rally_point)) > safety.fence_radius:
        return Finding("limits", "failure", f"{detail}; safety.rally_point lies outside the fence")
    if mission.search.pattern != "hover" and mission.search.speed > speed:
        return Finding("limits", "warning", f"{detail}, which is less than search.speed")
    return Finding("limits", "ok", detail)


def _touchdown(mission: Mission, capabilities: Capabilities) -> Finding:
    if mission.touchdown.motor_stop == "forced":
        return Finding("touchdown", "ok", "alight stops the motors itself, on two signs of contact")
    fastest = capabilities.land_detector_speed
    detail = f"the vehicle stops its own motors; a deck faster than {fastest:g} m/s is declined"
    return Finding("touchdown", "ok", f"{detail} (touchdown.motor_stop)")


def _obstacles(mission: Mission) -> Finding:
    if not mission.rangefinders:
        return Finding("obstacles", "warning", "nothing senses obstacles: the mission lists no rangefinders")
    return Finding("obstacles", "ok", f"sensed only along {len(mission.rangefinders)} range finder beam(s)")
