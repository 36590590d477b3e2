"""The faults that `faults.py` injects, and the rig that injects them."""

import cmath
import math
from collections import deque
from dataclasses import replace
from random import Random
from typing import ClassVar

import numpy as np

from alight.configs.settings import LandingSettings
from alight.control.guidance.choices import find_guidance
from alight.frames import Pose, spatial
from alight.messages import Frame, Observation
from alight.runtime.simulated import SimulatedRig
from alight.sim.route import Leg, Progress

HARD_BRAKING = 6.0
HARD_SWERVE = 4.0
MOVING = 0.5
COVERED_LENS = 4


class Fault:
    """Begins at a random time, or as the feet pass a random height over the deck."""

    blinds = False
    """Whether it keeps the autopilot from noticing a manoeuvre of the deck."""
    durations = (0.2, 3.0)
    overrides: ClassVar[dict[str, object]] = {}

    def __init__(self, random: Random) -> None:
        self.random = random
        self.duration = math.inf if random.random() < 0.1 else random.uniform(*self.durations)
        late = random.random() < 0.6
        self.time, self.height = (
            (math.inf, random.uniform(0, 1.5)) if late else (random.uniform(0.5, 11), -1.0)
        )
        self.began: float | None = None

    def apply(self, rig: SimulatedRig, seen: Observation, height: float) -> Observation:
        if self.began is None and (seen.time > self.time or height < self.height):
            self.began = seen.time
            self.begin(rig)
        return self.spoil(rig, seen) if self.active(seen.time) else self.watch(seen)

    def active(self, time: float) -> bool:
        return self.began is not None and self.began <= time < self.began + self.duration

    def begin(self, rig: SimulatedRig) -> None:
        pass

    def spoil(self, rig: SimulatedRig, seen: Observation) -> Observation:
        return seen

    def watch(self, seen: Observation) -> Observation:
        return seen


class PictureFault(Fault):
    """Spoils the pixels on their way to the tracker, in place of the sightings that it gives."""

    blinds = True

    def __init__(self, random):
        super().__init__(random)
        self.earlier = deque(maxlen=6)

    def show(self, frame: Frame) -> Frame:
        if self.earlier and self.active(frame.arrival_time):
            return replace(frame, image=self.picture(frame.image))
        self.earlier.append(frame.image)
        return frame

    def picture(self, fresh):
        raise NotImplementedError


class DarkPictures(PictureFault):
    def picture(self, fresh):
        noise = np.random.default_rng(self.random.getrandbits(32))
        return noise.integers(0, COVERED_LENS, fresh.shape, np.uint8)


class FrozenPictures(PictureFault):
    def picture(self, fresh):
        return self.earlier[-1]


class PicturesOutOfOrder(PictureFault):
    def picture(self, fresh):
        older = self.random.choice(self.earlier)
        self.earlier.append(fresh)
        return self.random.choice((fresh, older))


class PrintedCopyOfTag(Fault):
    """A copy of the pad's largest tag rides beside the deck for the whole flight."""

    overrides: ClassVar = {"sim.camera.foreign_tags": True}


class CameraBlackout(Fault):
    blinds = True

    def spoil(self, rig, seen):
        return replace(seen, sighting=seen.sighting and replace(seen.sighting, tags=(), pad=None))


class FrozenFrames(Fault):
    """The tracker gives nothing for a repeated picture."""

    blinds = True

    def spoil(self, rig, seen):
        return replace(seen, sighting=None)


class FramesOutOfOrder(Fault):
    """Each frame shows, at even odds, one of the six pictures before it."""

    blinds = True

    def __init__(self, random):
        super().__init__(random)
        self.earlier = deque([None], maxlen=6)

    def watch(self, seen):
        if seen.sighting:
            self.earlier.append(seen.sighting.pad)
        return seen

    def spoil(self, rig, seen):
        older = self.random.choice(self.earlier)
        if not self.watch(seen).sighting or self.random.random() < 0.5:
            return seen
        return replace(seen, sighting=replace(seen.sighting, pad=older))


class CopiedTag(Fault):
    """In a third of the frames, the tracker is fooled into placing the pad 0.5 to 2 m aside."""

    durations = (2.0, 20.0)

    def begin(self, rig):
        self.aside = spatial(cmath.rect(self.random.uniform(0.5, 2), self.random.uniform(0, math.tau)))

    def spoil(self, rig, seen):
        if not (seen.sighting and (fix := seen.sighting.pad)) or self.random.random() > 1 / 3:
            return seen
        fooled = replace(fix, camera_from_pad=fix.camera_from_pad @ Pose(self.aside))
        return replace(seen, sighting=replace(seen.sighting, pad=fooled))


class TelemetryGap(Fault):
    blinds = True

    def spoil(self, rig, seen):
        return replace(seen, telemetry=())


class NonFiniteTelemetry(Fault):
    def spoil(self, rig, seen):
        def spoilt(sample):
            name = self.random.choice(
                ("position", "velocity", "world_from_body", "specific_force", "battery")
            )
            bad = self.random.choice((math.nan, math.inf, -math.inf))
            return replace(sample, **{name: bad if name == "battery" else (bad, *getattr(sample, name)[1:])})

        return replace(seen, telemetry=tuple(map(spoilt, seen.telemetry)))


class EstimatorJump(Fault):
    def begin(self, rig):
        rig.world.sensors.jump(tuple(self.random.uniform(-3, 3) for _ in range(3)))


class StuckRangeFinder(Fault):
    overrides: ClassVar = {"rangefinders": [{"direction": "forward"}]}

    def begin(self, rig):
        self.reading = self.random.choice((0.0, 0.01, self.random.uniform(0.5, 10)))

    def spoil(self, rig, seen):
        return replace(seen, ranges=tuple(replace(one, distance=self.reading) for one in seen.ranges))


class LowBattery(Fault):
    def begin(self, rig):
        rig.world.battery.charge = self.random.uniform(0.06, 0.2)


class FailingGuidance(find_guidance(LandingSettings().controller)):
    broken = False

    def steer(self, chase):
        if FailingGuidance.broken:
            raise ZeroDivisionError("injected")
        return super().steer(chase)


class ControllerException(Fault):
    overrides: ClassVar = {"landing.controller": "injected_faults:FailingGuidance"}

    def __init__(self, random):
        super().__init__(random)
        FailingGuidance.broken = False

    def begin(self, rig):
        FailingGuidance.broken = True


class Manoeuvre(Fault):
    """In the last half metre, the platform drops its route for two other legs."""

    happened = False
    """A platform that stands can neither brake nor swerve."""

    def __init__(self, random):
        super().__init__(random)
        self.time, self.height = math.inf, random.uniform(0, 0.5)

    def leg(self, speed: float) -> Leg:
        raise NotImplementedError

    def begin(self, rig):
        platform = rig.world.platform
        self.before, self.since = platform.route, rig.world.time - platform.start_time
        self.start = self.before.at(self.since)
        self.change = self.leg(self.start.speed)
        self.happened = abs(self.start.speed) > MOVING or isinstance(self, PlatformLeavesFence)
        platform.route = self

    def at(self, time: float) -> Progress:
        if time <= self.since:
            return self.before.at(time)
        changed = self.start.after(self.change, min(time - self.since, self.change.duration))
        beyond = time - self.since - self.change.duration
        return changed.after(Leg(math.inf), beyond) if beyond > 0 else changed


class PlatformStopsDead(Manoeuvre):
    def leg(self, speed):
        return Leg(abs(speed) / HARD_BRAKING, -math.copysign(HARD_BRAKING, speed))


class PlatformSwerves(Manoeuvre):
    def leg(self, speed):
        return Leg(1.0, 0.0, self.random.choice((-1, 1)) * HARD_SWERVE / max(abs(speed), 1.5) ** 2)


class PlatformLeavesFence(Manoeuvre):
    """It speeds up, toward a fence that stands just beyond where the landing would have been."""

    def leg(self, speed):
        return Leg(2.0, math.copysign(1.0, speed))


FAULTS = (
    CameraBlackout,
    FrozenFrames,
    FramesOutOfOrder,
    CopiedTag,
    TelemetryGap,
    NonFiniteTelemetry,
    EstimatorJump,
    StuckRangeFinder,
    LowBattery,
    ControllerException,
    PlatformStopsDead,
    PlatformSwerves,
    PlatformLeavesFence,
)
PICTURE_FAULTS = (DarkPictures, FrozenPictures, PicturesOutOfOrder, PrintedCopyOfTag)


class FaultyRig(SimulatedRig):
    def __init__(self, mission, seed, faults):
        super().__init__(mission, seed)
        self.faults = faults
        self._feet = (0.0, 0.0, -mission.vehicle.gear_height)
        self._clean_frame, self.world.camera.frame = self.world.camera.frame, self._spoilt_frame

    def _spoilt_frame(self) -> Frame | None:
        frame = self._clean_frame()
        for fault in self.faults:
            if frame and isinstance(fault, PictureFault):
                frame = fault.show(frame)
        return frame

    def observe(self):
        seen, truth = super().observe(), self.truth()
        x, y, height = truth.world_from_pad.inverse().apply(truth.world_from_body.apply(self._feet))
        over_deck = math.hypot(x, y) < 1 and height > -0.1
        for fault in self.faults:
            seen = fault.apply(self, seen, height if over_deck else math.inf)
        return seen
