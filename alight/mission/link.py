"""What is sent when telemetry stops, and where the mission resumes when it is back."""

from alight.messages import Command
from alight.mission import safety
from alight.mission.situation import Situation
from alight.mission.states import AVOID, FAILSAFE, GO_AROUND, LAND_HERE, LINK_LOST, TAKEOFF, within

STOP = Command(velocity=(0.0, 0.0))
STOP_FOR = 0.1
"""Long enough for one of the commands to get through a lossy link."""
CLIMB_FOR = 0.3
"""After 0.4 s of silence a MAVLink vehicle may be in its own failsafe, and is sent nothing more."""


def parting_command(now: Situation) -> Command | None:
    """A vehicle flies its last command on for up to 3 s, so that has to be a stop. Then it is left alone.

    A go-around, which late telemetry sets off in a landing, is first given time to climb.
    """
    stopping_for = now.in_mode_for - (CLIMB_FOR if now.previous_mode == GO_AROUND else 0.0)
    return STOP if now.mode == LINK_LOST and 0 <= stopping_for < STOP_FOR else None


def back_in_takeoff(now: Situation) -> bool:
    return safety.telemetry_fresh(now) and now.previous_mode == TAKEOFF


def back_in_ground_landing(now: Situation) -> bool:
    return safety.telemetry_fresh(now) and now.previous_mode == LAND_HERE


def back_in_failsafe(now: Situation) -> bool:
    on_detour_home = (
        within(now.previous_mode, AVOID) and now.avoidance is not None and now.avoidance.detour.homeward
    )
    return safety.telemetry_fresh(now) and (within(now.previous_mode, FAILSAFE) or on_detour_home)
