"""A position for vehicles that report only speed and altitude."""

from alight.frames import Vec3, horizontal, spatial, wrap_angle, yaw_of
from alight.vehicles.parrot.piloting import Phase, Report

ALTITUDE_STEP = 0.12
"""Metres. A larger change that the vertical speed does not explain is the sonar crossing an edge."""
UNEXPLAINED_CLIMB = 0.5
HEADING_STEP = 0.3
FASTEST_TURN = 3.5


class DeadReckoning:
    """Integrates velocity from the first report on, and keeps the height clear of sonar steps."""

    def __init__(self) -> None:
        self.reset_count = 0
        self._place = 0j
        self._height = 0.0
        self._surface = 0.0
        self._last: Report | None = None

    def locate(self, report: Report) -> Vec3:
        last, self._last = self._last, report
        if last is None:
            self._height = report.altitude or 0.0
        elif report.phase not in (Phase.GROUNDED, Phase.CUT_OUT):
            step = report.time - last.time
            self._place += horizontal(last.velocity) * step / 2 + horizontal(report.velocity) * step / 2
            self._height += (last.velocity[2] + report.velocity[2]) * step / 2
            self._correct_height(report, step)
            turn = wrap_angle(yaw_of(report.world_from_body) - yaw_of(last.world_from_body))
            self.reset_count += abs(turn) > HEADING_STEP + FASTEST_TURN * step
        return spatial(self._place, self._height)

    def _correct_height(self, report: Report, step: float) -> None:
        if report.altitude is None:
            return
        surprise = self._surface + report.altitude - self._height
        if report.phase is not Phase.TAKING_OFF and abs(surprise) > ALTITUDE_STEP + UNEXPLAINED_CLIMB * step:
            self._surface -= surprise
        else:
            self._height += surprise
