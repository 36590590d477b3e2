"""The deck that carries the pad: it drives a route, turns with its heading, and may ride a swell."""

import math
from dataclasses import dataclass
from random import Random

from alight.configs.mission import Mission
from alight.frames import ZERO, Pose, Vec3, add, cross, direction, from_euler, multiply, spatial, subtract
from alight.sim.itinerary import plan_route

SWELL_PERIODS = (3.0, 8.0)
SWELL_WAVES = 3


@dataclass(frozen=True, slots=True)
class Surface:
    """A flat square at one instant. For the deck, `pose` is `world_from_pad`."""

    pose: Pose
    velocity: Vec3
    angular_velocity: Vec3
    half_size: float

    def velocity_at(self, point: Vec3) -> Vec3:
        return add(self.velocity, cross(self.angular_velocity, subtract(point, self.pose.position)))

    def spans(self, point_in_surface: Vec3, margin: float = 0.0) -> bool:
        return max(abs(point_in_surface[0]), abs(point_in_surface[1])) <= self.half_size + margin


GROUND = Surface(Pose(), ZERO, ZERO, math.inf)


class Swell:
    """A mix of sine waves whose amplitudes add up to `peak`."""

    def __init__(self, peak: float, random: Random) -> None:
        weights = [random.uniform(0.5, 1.5) for _ in range(SWELL_WAVES)]
        waves = [
            (
                peak * weight / sum(weights),
                math.tau / random.uniform(*SWELL_PERIODS),
                random.uniform(0, math.tau),
            )
            for weight in weights
        ]
        self._waves = waves if peak else []

    def at(self, time: float) -> tuple[float, float]:
        """The value and its rate of change."""
        value = rate = 0.0
        for amplitude, frequency, phase in self._waves:
            value += amplitude * math.sin(frequency * time + phase)
            rate += amplitude * frequency * math.cos(frequency * time + phase)
        return value, rate


class Platform:
    def __init__(self, mission: Mission, random: Random) -> None:
        self.settings = settings = mission.sim.platform
        self.start_time = 0.0
        """When it sets out on its route. It stands at the start until then."""
        tilt = math.radians(settings.roll_deg + settings.pitch_deg)
        self.highest = settings.height + settings.heave + settings.size * math.sin(tilt)
        """No corner of the deck ever rises above this."""
        self._deck_from_pad = from_euler(0.0, 0.0, random.uniform(0, math.tau))
        self._heave = Swell(settings.heave, random)
        self._roll = Swell(math.radians(settings.roll_deg), random)
        self._pitch = Swell(math.radians(settings.pitch_deg), random)
        self.route = plan_route(mission, random)

    def at(self, time: float) -> Surface:
        position, heading, speed, turn_rate = self.route.at(max(time - self.start_time, 0.0))
        heave, heave_rate = self._heave.at(time)
        roll, roll_rate = self._roll.at(time)
        pitch, pitch_rate = self._pitch.at(time)
        forward = direction(heading)
        rocking = complex(roll_rate * math.cos(pitch), pitch_rate) * forward
        rotation = multiply(from_euler(roll, pitch, heading), self._deck_from_pad)
        return Surface(
            Pose(spatial(position, self.settings.height + heave), rotation),
            spatial(speed * forward, heave_rate),
            spatial(rocking, turn_rate - roll_rate * math.sin(pitch)),
            self.settings.size / 2,
        )
