"""The simulated camera: when it exposes a frame, from where, and how late the frame arrives."""

import math
from collections.abc import Callable
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from alight.configs.calibration import Calibration
from alight.configs.mission import Mission
from alight.configs.sim import SimCameraSettings
from alight.frames import (
    Pose,
    Quaternion,
    Vec3,
    add,
    blend,
    cross,
    from_euler,
    from_rotation_vector,
    lerp,
    multiply,
    norm,
    rotate,
    scale,
    spatial,
    yaw_of,
)
from alight.messages import Frame
from alight.perception.camera import CameraModel, Image
from alight.sim.body import RigidBody
from alight.sim.delay import DelayLine
from alight.sim.exposure import Exposure, Imaging
from alight.sim.noise import Spells, any_direction, stream
from alight.sim.platform import Platform

if TYPE_CHECKING:
    from alight.sim.renderer import Renderer

BLACKOUT_TIME = (0.2, 1.0)


class Shot(NamedTuple):
    """The body's motion at the instant of one exposure."""

    index: int  # type: ignore[assignment]
    """Counts the frames sent before it. As on a real link, a blackout leaves no gap in the numbering."""
    time: float
    arrival_time: float
    position: Vec3
    velocity: Vec3
    rotation: Quaternion
    rates: Vec3


class SimulatedCamera:
    def __init__(self, mission: Mission, platform: Platform, seed: int) -> None:
        self._settings = settings = mission.sim.camera
        self._pad = mission.pad
        self._platform = platform
        self._seed = seed
        self.latency = settings.latency
        self.blind = False
        """While this is set, no frames are sent."""
        flaws = stream(seed, "camera flaws")
        self.lens = settings.lens or _miscalibrated(mission.camera.calibration, settings, flaws)
        self.body_from_camera = _mismounted(mission.camera.body_from_camera, settings, flaws)
        self.imaging = Imaging(
            exposure_time=settings.exposure_time,
            readout_time=settings.readout_time,
            noise=settings.noise,
            deck_size=platform.settings.size,
            shadow=settings.shadow,
            foreign_tags=settings.foreign_tags,
        )
        self._model = CameraModel(self.lens)
        self._timing = stream(seed, "camera timing")
        clear_time = settings.blackout_every and settings.blackout_every - sum(BLACKOUT_TIME) / 2
        self._blackouts = Spells(clear_time, BLACKOUT_TIME, stream(seed, "blackouts"))
        self._shaking = stream(seed, "vibration")
        self._first_time = self._timing.random() / settings.rate
        self._exposed = self._sent = 0
        self._last_arrival = 0.0
        self._next_time = self._first_time
        self._before: tuple[float, tuple[Vec3, Vec3, Quaternion, Vec3]] | None = None
        self._on_the_way: DelayLine[Shot] = DelayLine()

    def follow(self, time: float, body: RigidBody) -> Shot | None:
        """Called after every step. Gives the shot that was exposed during it, if any."""
        before, now = self._before, _motion(body)
        self._before = time, now
        if before is None or time < self._next_time:
            return None
        settings, exposed, (start, was) = self._settings, self._next_time, before
        share = (exposed - start) / (time - start)
        delay = max(self.latency + self._timing.uniform(-settings.jitter, settings.jitter), 0.0)
        self._last_arrival = max(exposed + delay, self._last_arrival + 1e-6)
        shot = Shot(
            self._sent,
            exposed,
            self._last_arrival,
            lerp(was[0], now[0], share),
            lerp(was[1], now[1], share),
            blend(was[2], now[2], share),
            lerp(was[3], now[3], share),
        )
        self._exposed += 1
        self._next_time = self._first_time + self._exposed / settings.rate
        if not (self._blackouts.holds(exposed) or self.blind):
            self._on_the_way.put(shot.arrival_time, shot)
            self._sent += 1
        return shot

    def newest(self) -> Shot | None:
        """The last shot to have arrived since the previous call. Older ones are dropped."""
        arrived = self._on_the_way.take(self._before[0]) if self._before else []
        return arrived[-1] if arrived else None

    def frame(self) -> Frame | None:
        """`newest`, as a picture."""
        shot = self.newest()
        return shot and Frame(shot.index, shot.arrival_time, self.picture(shot))

    def picture(self, shot: Shot) -> Image:
        return self._renderer.render(self.exposure(shot))

    def exposure(self, shot: Shot) -> Exposure:
        spin = rotate(shot.rotation, shot.rates)
        lever = rotate(shot.rotation, self.body_from_camera.position)
        velocity, holder = add(shot.velocity, cross(spin, lever)), shot.rotation
        if self._settings.levelled:
            holder, spin = from_euler(0.0, 0.0, yaw_of(holder)), (0.0, 0.0, spin[2])
        camera = Pose(add(shot.position, lever), multiply(holder, self.body_from_camera.rotation))
        deck = self._platform.at(shot.time)
        return Exposure(
            camera,
            deck.pose,
            velocity,
            spin,
            deck.velocity,
            deck.angular_velocity,
            self._vibration(shot.time),
        )

    def sees_landing_point(self, shot: Shot, within: float) -> bool:
        if math.dist(shot.position, self._platform.at(shot.time).pose.position) > within + 1:
            return False
        exposure = self.exposure(shot)
        point = exposure.world_from_camera.inverse().apply(exposure.world_from_pad.position)
        pixel = self._model.project_point(point)
        return norm(point) <= within and pixel is not None and self._model.contains(pixel, 0)

    def _vibration(self, time: float) -> Callable[[float], Vec3] | None:
        """The optical axis wobbles round a cone. No rotor keeps time with a shutter, so the phase wanders."""
        amplitude = math.radians(self._settings.vibration_deg)
        if not amplitude:
            return None
        frequency = math.tau * self._settings.vibration_rate
        phase = frequency * time + self._shaking.gauss(0, 0.5)
        return lambda delay: scale(
            (math.cos(phase + frequency * delay), math.sin(phase + frequency * delay), 0.0), amplitude
        )

    @cached_property
    def _renderer(self) -> "Renderer":
        from alight.sim.renderer import Renderer

        return Renderer(self.lens, self._pad, self.imaging, self._seed)


def _motion(body: RigidBody) -> tuple[Vec3, Vec3, Quaternion, Vec3]:
    return body.position, body.velocity, body.rotation, body.rates


def _miscalibrated(believed: Calibration, settings: SimCameraSettings, random: Random) -> Calibration:
    zoom = 1 + random.choice((-1, 1)) * settings.focal_error
    shift = settings.centre_error * any_direction(random)
    fx, fy, cx, cy = (
        believed.fx * zoom,
        believed.fy * zoom,
        believed.cx + shift.real,
        believed.cy + shift.imag,
    )
    return believed.model_copy(update={"fx": fx, "fy": fy, "cx": cx, "cy": cy})


def _mismounted(believed: Pose, settings: SimCameraSettings, random: Random) -> Pose:
    axis = spatial(any_direction(random), random.choice((-1, 1)))
    error = from_rotation_vector(scale(axis, math.radians(settings.mounting_error_deg)))
    return Pose(believed.position, multiply(believed.rotation, error))
