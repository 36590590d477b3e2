"""A stand-in for a person on the sticks: a saturated proportional law, with late and unsteady hands."""

from collections import deque
from random import Random

from alight.configs.settings import Settings
from alight.control.guidance.funnel import FunnelGuidance
from alight.frames import clip, shorten
from alight.messages import Decision, Sticks
from alight.runtime.learning.demonstrations import HAND_BACK_HEIGHT, REACTION_TIME, pad_as_seen
from alight.runtime.rig import TICK

GAIN = 1.5
TOP_SPEED = 2.0
TOP_YAW_RATE = 1.0
TOP_CLIMB_RATE = 1.5
UNSTEADINESS = 0.1


def pilot_law(offset: complex, yaw_error: float, height_error: float) -> tuple[complex, float, float]:
    return (
        shorten(GAIN * offset, TOP_SPEED),
        clip(GAIN * yaw_error, -TOP_YAW_RATE, TOP_YAW_RATE),
        clip(GAIN * height_error, -TOP_CLIMB_RATE, TOP_CLIMB_RATE),
    )


class ScriptedPilot:
    """Flies whenever the pad is in sight, and leaves the search and the touchdown to the mission."""

    def __init__(self, settings: Settings, seed: int) -> None:
        self._settings = settings
        self._random = Random(seed)
        self._hands: deque[Sticks | None] = deque([None] * round(REACTION_TIME / TICK))
        self._finished = False

    def __call__(self, last: Decision | None) -> Sticks | None:
        self._hands.append(self._intention(last) if last and not self._finished else None)
        return self._hands.popleft()

    def _intention(self, last: Decision) -> Sticks | None:
        seen = pad_as_seen(last, self._settings)
        if not seen:
            return None
        self._finished = seen.height < HAND_BACK_HEIGHT
        closing, yaw_rate, climb_rate = pilot_law(seen.offset, seen.yaw_error, seen.height_error)
        velocity = closing * self._tremor() + seen.velocity
        climb_rate = climb_rate * self._tremor() if seen.is_below else 0.0
        return Sticks(velocity.real, velocity.imag, climb_rate, yaw_rate * self._tremor())

    def _tremor(self) -> float:
        return self._random.gauss(1.0, UNSTEADINESS)


class TeacherGuidance(FunnelGuidance):
    """The scripted pilot at its best, with no delay or tremor, in the network's place."""

    def law(self, offset: complex, yaw_error: float, height_error: float) -> tuple[complex, float, float]:
        return pilot_law(offset, yaw_error, height_error)
