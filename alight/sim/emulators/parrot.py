"""How both Parrots fly, whichever protocol carries their sticks.

Parrot documents neither vehicle's landing. The floor, the rate of descent and the sticks staying live
on the way down are this model's assumptions.
"""

import math
from dataclasses import dataclass

from alight.configs.fields import Section
from alight.configs.loading import load_mission
from alight.configs.mission import Mission
from alight.frames import GRAVITY, add, clip, direction, horizontal, scale, yaw_of
from alight.messages import Command, Telemetry
from alight.perception.camera import Image
from alight.sim.emulators.emulator import Emulator
from alight.sim.world import World
from alight.vehicles.parrot.piloting import HOVER, Deflection, Phase, Report

TAKE_OFF_HEIGHT = 0.9
TAKE_OFF_CLIMB = 0.8
MOTOR_START = 0.8
LANDING_DESCENT = 0.5
FLOOR = 0.2
"""The sticks take the feet no closer than this to whatever is below."""
HEIGHT_GAIN = 2.0
TOUCHING = 0.02
TOUCH_TO_STOP = 0.25
FLOW_HALF_ANGLE = math.radians(20)
FLOW_LAG = 0.3
HABITS = ("commands", "telemetry", "camera")


def view_ahead(view_down: Image) -> Image:
    """Stands in for a camera that looks at the horizon: a live picture in which no pad can be read."""
    return view_down[:1].repeat(len(view_down), axis=0)


@dataclass
class Limits:
    tilt: float
    climb: float
    yaw_rate: float
    ceiling: float


class ParrotFlight:
    def __init__(self, world: World, limits: Limits, mission: Mission) -> None:
        self.limits = limits
        self.phase = Phase.GROUNDED
        self.sticks = HOVER
        self._world = world
        self._half_deck = mission.sim.platform.size / 2
        self._gear_height = mission.vehicle.gear_height
        self._estimate: Telemetry = world.telemetry()
        self._ground_level = self._estimate.position[2]
        self._flow_error = (0.0, 0.0, 0.0)
        self._stepped_at = self._started_at = self._clear_at = world.time

    def take_off(self) -> None:
        if self.phase is Phase.GROUNDED:
            self.phase, self._started_at = Phase.TAKING_OFF, self._world.time
            self._world.arm()

    def land(self) -> None:
        if self.phase in (Phase.TAKING_OFF, Phase.FLYING):
            self.phase = Phase.LANDING

    def cancel_landing(self) -> None:
        if self.phase is Phase.LANDING:
            self.phase = Phase.FLYING

    def stop_motors(self, phase: Phase) -> None:
        self.phase = phase
        if self._world.armed:
            self._world.stop_motors()

    def step(self) -> list[Report]:
        """Returns the vehicle's new estimates of itself."""
        now = self._world.time
        estimates = self._world.read().telemetry
        if estimates:
            self._estimate = estimates[-1]
        clearance = self._look_down(now - self._stepped_at)
        self._stepped_at = now
        if clearance > TOUCHING or self.phase is not Phase.LANDING:
            self._clear_at = now
        if now - self._clear_at > TOUCH_TO_STOP:
            self.stop_motors(Phase.GROUNDED)
        elif self.phase is Phase.TAKING_OFF and clearance > TAKE_OFF_HEIGHT:
            self.phase = Phase.FLYING
        if self._world.armed:
            self._world.send(self._command(clearance))
        return list(map(self._report, estimates))

    def report(self) -> Report:
        return self._report(self._estimate)

    def _report(self, estimate: Telemetry) -> Report:
        return Report(
            estimate.time,
            self.phase,
            estimate.world_from_body,
            add(estimate.velocity, self._flow_error),
            estimate.position[2] - self._ground_level,
            estimate.battery,
            estimate.specific_force,
        )

    def _look_down(self, step: float) -> float:
        """Returns the feet's clearance. Optical flow gives the speed, and follows the deck as that looms."""
        truth = self._world.truth()
        height = truth.world_from_body.position[2]
        x, y, above_deck = truth.world_from_pad.inverse().apply(truth.world_from_body.position)
        reach = max(above_deck, TOUCHING) * math.tan(FLOW_HALF_ANGLE)
        share = math.prod(self._overlap(offset, reach) for offset in (x, y)) if above_deck > 0 else 0.0
        settling = min(step / FLOW_LAG, 1.0)
        drift = (truth.pad_velocity[0], truth.pad_velocity[1], 0.0)
        self._flow_error = add(scale(self._flow_error, 1 - settling), scale(drift, -share * settling))
        over_deck = max(abs(x), abs(y)) < self._half_deck and above_deck > 0
        return (above_deck if over_deck else height) - self._gear_height

    def _overlap(self, offset: float, reach: float) -> float:
        covered = min(offset + reach, self._half_deck) - max(offset - reach, -self._half_deck)
        return max(covered, 0.0) / (2 * reach)

    def _command(self, clearance: float) -> Command:
        if self.phase is Phase.TAKING_OFF:
            spinning_up = self._world.time - self._started_at < MOTOR_START
            return Command(velocity=(0.0, 0.0), climb_rate=0.0 if spinning_up else TAKE_OFF_CLIMB)
        sticks, limits = self.sticks, self.limits
        headroom = limits.ceiling - (self._estimate.position[2] - self._ground_level)
        climb = clip(sticks.up * limits.climb, (FLOOR - clearance) * HEIGHT_GAIN, headroom * HEIGHT_GAIN)
        climb = -LANDING_DESCENT if self.phase is Phase.LANDING else clip(climb, -limits.climb, limits.climb)
        yaw_rate = -sticks.clockwise * limits.yaw_rate
        if not sticks.tilting:
            still = -horizontal(self._flow_error)
            return Command(velocity=(still.real, still.imag), climb_rate=climb, yaw_rate=yaw_rate)
        lean = self._lean(sticks) * direction(yaw_of(self._estimate.world_from_body)) * GRAVITY
        return Command(acceleration=(lean.real, lean.imag), climb_rate=climb, yaw_rate=yaw_rate)

    def _lean(self, sticks: Deflection) -> complex:
        pitch, roll = (clip(stick, -1.0, 1.0) * self.limits.tilt for stick in (sticks.forward, sticks.right))
        return complex(math.tan(pitch), -math.tan(roll) / math.cos(pitch))


def _overlaid(usual: Section, stated: Section) -> Section:
    return usual.model_copy(update={name: getattr(stated, name) for name in stated.model_fields_set})


class ParrotEmulator(Emulator):
    def __init__(self, mission: Mission, seed: int, private: bool, model: str, limits: Limits) -> None:
        """Where `mission` is silent, the delays and the camera's habits are those of the built-in `model`."""
        habits, stated = load_mission(model).sim, mission.sim
        sections = {name: _overlaid(getattr(habits, name), getattr(stated, name)) for name in HABITS}
        super().__init__(
            mission.model_copy(update={"sim": stated.model_copy(update=sections)}), seed, private
        )
        self.flight = ParrotFlight(self.world, limits, mission)
        self.picture_size = (mission.camera.calibration.width, mission.camera.calibration.height)

    def take_over(self) -> None:
        """A Parrot has no pilot beside its one controller, but it lands by itself on a flat battery."""
        self.flight.land()
