"""Teaches ICO units from a weight of zero, one for each way and speed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import get_args

from alight.configs.braking import BrakeWeights, Way
from alight.configs.mission import Mission
from alight.control.braking.ico import IcoBrake
from alight.errors import InputError
from alight.messages import Capabilities, Sticks
from alight.runtime.learning.drill import LOWEST, Drill, Trial, overrun, run_length

LEVEL_SPEEDS = (0.5, 1.0, 1.5, 2.0, 3.0)
VERTICAL_SPEEDS = (0.5, 1.0, 1.5)
SLOWEST = 0.2
MOST_TRIALS = 16
CLEAN_STOPS = 2
"""So many in a row, short of the reflex range, end a lesson."""
INSIDE_LIMITS = 2.0


@dataclass(slots=True)
class Lesson:
    way: Way
    speed: float
    trials: list[Trial] = field(default_factory=list)
    weights: list[float] = field(default_factory=lambda: [0.0])
    """At the start, and after each trial."""
    converged: bool = False

    @property
    def late_stops(self) -> int:
        """The trials that set off the reflex, and so taught something."""
        return len(set(self.weights)) - 1


def plan_lessons(mission: Mission, ways: Sequence[Way], speeds: Sequence[float] = ()) -> list[Lesson]:
    """Without `speeds`, those of the usual ones that the mission's limits leave room for."""
    if not mission.braking.learning_rate:
        raise InputError("braking.learning_rate is zero, so nothing could be learned")
    lessons = []
    for way in dict.fromkeys(ways):
        usual = LEVEL_SPEEDS if way == "level" else VERTICAL_SPEEDS
        chosen = speeds or [speed for speed in usual if not _objection(mission, way, speed)] or usual[:1]
        for speed in sorted(set(chosen)):
            if objection := _objection(mission, way, speed):
                raise InputError(f"cannot learn {way} at {speed:g} m/s: {objection}")
            lessons.append(Lesson(way, speed))
    return lessons


def teach(drill: Drill, lessons: Sequence[Lesson]) -> Iterator[Sticks]:
    for lesson in lessons:
        yield from learn(drill, lesson, drill.mission)


def learn(drill: Drill, lesson: Lesson, mission: Mission, clean_stops: int = CLEAN_STOPS) -> Iterator[Sticks]:
    untrained = mission.braking.weights.model_copy(update={lesson.way: ((lesson.speed, 0.0),)})
    settings = mission.model_copy(
        update={"braking": mission.braking.model_copy(update={"weights": untrained})}
    )
    # The unit has no model of the vehicle, so any capabilities will do.
    unit = IcoBrake(settings, Capabilities(), lesson.way)
    clean = 0
    while clean < clean_stops and len(lesson.trials) < MOST_TRIALS:
        trial = yield from drill.approach(unit, lesson.speed)
        lesson.trials.append(trial)
        lesson.weights.append(unit.weight(lesson.speed))
        if not trial.stopped:
            return
        clean = clean + 1 if trial.closest > mission.braking.clearance else 0
    lesson.converged = clean == clean_stops


def weights_after(lessons: Sequence[Lesson], before: BrakeWeights) -> BrakeWeights:
    """A way that had no lesson keeps its weights."""
    learned = {
        way: [(lesson.speed, round(lesson.weights[-1], 3)) for lesson in lessons if lesson.way == way]
        for way in get_args(Way)
    }
    return BrakeWeights(**{way: pairs or getattr(before, way) for way, pairs in learned.items()})


def _objection(mission: Mission, way: Way, speed: float) -> str:
    safety = mission.safety
    if not speed >= SLOWEST:
        return f"the least speed is {SLOWEST:g} m/s"
    if speed > safety.max_speed:
        return f"safety.max_speed is {safety.max_speed:g} m/s"
    length = run_length(mission, speed) + overrun(speed)
    if way == "level" and (needed := length / 2 + INSIDE_LIMITS) > safety.fence_radius:
        return f"it takes a safety.fence_radius of {needed:.1f} m"
    if way != "level" and (needed := LOWEST + length + INSIDE_LIMITS) > safety.ceiling:
        return f"it takes a safety.ceiling of {needed:.1f} m"
    return ""
