"""Turns the core's commands and requests into sticks and manoeuvres, and reports into telemetry."""

import time
from dataclasses import replace
from ipaddress import IPv4Address

from alight.configs.settings import Settings
from alight.errors import InputError
from alight.frames import yaw_of
from alight.messages import Authority, Command, Readings, Request, Telemetry
from alight.vehicles.parrot.link import Link
from alight.vehicles.parrot.piloting import HOVER, Manoeuvre, Phase, Report, deflection_for
from alight.vehicles.parrot.reckoning import DeadReckoning
from alight.vehicles.vehicle import Clock, Vehicle

MOTORS_OFF = (Phase.GROUNDED, Phase.CUT_OUT)
SLIGHT_CLIMB = 0.05
CALL_OFF_REPEATS, CALL_OFF_PERIOD = 20, 0.04
ORDER_ECHO = 1.5
"""Seconds after our last order to land or stop in which a change of phase may still be its result."""


def _address(link: str | None) -> str:
    try:
        return str(IPv4Address((link or "").strip()))
    except ValueError as error:
        raise InputError(f"vehicle.link: expected the vehicle's IPv4 address, not {link!r}") from error


class Parrot(Vehicle):
    must_state = tuple(name for name in Vehicle.must_state if name != "camera.source")
    link: Link

    def __init__(self, settings: Settings, clock: Clock) -> None:
        super().__init__(settings, clock)
        self.host = _address(settings.vehicle.link)
        self._reckoning = DeadReckoning()
        self._latest: Report | None = None
        self._authority = Authority.AVAILABLE
        self._engaged = False
        self._ordered_up = False
        self._has_flown = False
        self._ordered_down_at: float | None = None

    def read(self) -> Readings:
        return Readings(tuple(map(self._telemetry, self.link.take_reports())))

    def send(self, command: Command) -> None:
        if self._latest is None or self._authority is Authority.TAKEN:
            return
        self._engaged |= command.request is Request.ENGAGE
        manoeuvre = self._manoeuvre(command, self._latest.phase)
        self._ordered_up |= manoeuvre is Manoeuvre.TAKE_OFF
        if manoeuvre in (Manoeuvre.LAND, Manoeuvre.CUT_MOTORS):
            self._ordered_down_at = self.clock()
        deflection = HOVER
        if self._authority is Authority.OURS:
            deflection = deflection_for(command, yaw_of(self._latest.world_from_body), self.capabilities)
        if manoeuvre is Manoeuvre.LAND:  # A climb, and nothing else, cancels a Bebop's landing.
            deflection = replace(deflection, up=min(deflection.up, 0.0))
        elif manoeuvre is Manoeuvre.CANCEL_LANDING:
            deflection = replace(deflection, up=max(deflection.up, SLIGHT_CLIMB))
        self.link.fly(deflection, manoeuvre)

    def close(self) -> None:
        if self._ordered_up and self._authority is Authority.AVAILABLE:
            self._ordered_up = False
            self._call_off_take_off()
        self.link.close()

    def _call_off_take_off(self) -> None:
        """The vehicle would finish it alone, and then hover with nobody to land it."""
        for _ in range(CALL_OFF_REPEATS):
            self.link.fly(HOVER, Manoeuvre.LAND)
            time.sleep(CALL_OFF_PERIOD)

    def _manoeuvre(self, command: Command, phase: Phase) -> Manoeuvre | None:
        if phase in MOTORS_OFF:
            wanted = command.request is Request.ENGAGE and not self._has_flown
            return Manoeuvre.TAKE_OFF if wanted else None
        if command.request is Request.STOP_MOTORS:
            return Manoeuvre.CUT_MOTORS
        if command.request in (Request.LAND, Request.DISARM):  # A Parrot disarms only by finishing a landing.
            return Manoeuvre.LAND
        if phase is Phase.LANDING and self._authority is Authority.OURS:
            return Manoeuvre.CANCEL_LANDING
        return None

    def _telemetry(self, report: Report) -> Telemetry:
        self._update_authority(report)
        self._latest = report
        position = self._reckoning.locate(report)
        return Telemetry(
            report.time,
            position,
            report.velocity,
            report.world_from_body,
            report.specific_force,
            armed=report.phase not in MOTORS_OFF,
            landed=report.phase is Phase.GROUNDED,
            authority=self._authority,
            battery=report.battery,
            reset_count=self._reckoning.reset_count,
        )

    def _update_authority(self, report: Report) -> None:
        self._has_flown |= self._engaged and report.phase not in MOTORS_OFF
        if self._authority is Authority.AVAILABLE:
            if self._engaged and report.phase is Phase.FLYING:
                self._authority = Authority.OURS
        elif report.phase is Phase.FAILSAFE or self._came_down_unasked(report):
            self._authority = Authority.TAKEN

    def _came_down_unasked(self, report: Report) -> bool:
        was_flying = self._latest is not None and self._latest.phase is Phase.FLYING
        asked = self._ordered_down_at is not None and report.time - self._ordered_down_at < ORDER_ECHO
        return was_flying and report.phase is not Phase.FLYING and not asked
