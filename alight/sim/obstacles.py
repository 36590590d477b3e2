"""Walls, poles and ceilings: where a beam meets them, and how near the vehicle comes."""

import math
from collections.abc import Iterable

from alight.configs.obstacles import ObstacleSettings
from alight.frames import UP, Vec3, along, horizontal, rotate
from alight.sim.body import Hull, RigidBody

Span = tuple[float, float]
EVERYWHERE, NOWHERE = (-math.inf, math.inf), (math.inf, -math.inf)


class Obstacle:
    def __init__(self, settings: ObstacleSettings) -> None:
        self.kind = settings.kind
        self._start, self._velocity = complex(*settings.position), complex(*settings.velocity)
        self._own_from_world = settings.facing.conjugate()
        self._half = settings.half_size
        self._base, self._top = settings.heights

    def distance_along(self, start: Vec3, axis: Vec3, time: float, spread: float = 0.0) -> float:
        """To where a ray enters it, or infinity. The ray widens by `spread` to each side for each metre."""
        point, run = self._own(start, time), horizontal(axis) * self._own_from_world
        half = self._half + spread * abs(point) * (1 + 1j)
        spans = [_between(start[2], axis[2], self._base, self._top)]
        if self.kind == "pole":
            spans.append(_within_circle(point, run, half.real))
        else:
            spans.append(_between(point.real, run.real, -self._half.real, self._half.real))
            spans.append(_between(point.imag, run.imag, -self._half.imag, self._half.imag))
        enters, leaves = max(0.0, *(span[0] for span in spans)), min(span[1] for span in spans)
        return enters if enters <= leaves else math.inf

    def gap_to(self, centre: Vec3, radius: float, lowest: float, highest: float, time: float) -> float:
        """From an upright cylinder. Zero where they touch."""
        point, half = self._own(centre, time), self._half
        if self.kind == "pole":
            across = abs(point) - half.real
        else:
            across = math.hypot(max(abs(point.real) - half.real, 0.0), max(abs(point.imag) - half.imag, 0.0))
        return math.hypot(max(across - radius, 0.0), max(self._base - highest, lowest - self._top, 0.0))

    def _own(self, point: Vec3, time: float) -> complex:
        return (horizontal(point) - self._start - self._velocity * time) * self._own_from_world


class Obstacles:
    """Their times count from when the vehicle arms."""

    def __init__(self, settings: Iterable[ObstacleSettings]) -> None:
        self._all = [Obstacle(obstacle) for obstacle in settings]
        self.clearance: float | None = None
        """The vehicle's closest approach so far."""

    def distance_along(self, start: Vec3, axis: Vec3, time: float, spread: float) -> float:
        return min((one.distance_along(start, axis, time, spread) for one in self._all), default=math.inf)

    def collision(self, body: RigidBody, hull: Hull, time: float) -> str | None:
        """Takes the vehicle for the cylinder around its rotor tips and feet."""
        dip = hull.tip_radius * abs(horizontal(rotate(body.rotation, UP)))
        lowest, highest = body.position[2] - hull.gear_height - dip, body.position[2] + hull.tip_height + dip
        for obstacle in self._all:
            gap = obstacle.gap_to(body.position, hull.tip_radius, lowest, highest, time)
            self.clearance = gap if self.clearance is None else min(gap, self.clearance)
            if not gap:
                return f"collided with a {obstacle.kind}"
        return None


def _between(start: float, rate: float, low: float, high: float) -> Span:
    if not rate:
        return EVERYWHERE if low <= start <= high else NOWHERE
    first, second = (low - start) / rate, (high - start) / rate
    return (first, second) if rate > 0 else (second, first)


def _within_circle(start: complex, run: complex, radius: float) -> Span:
    if not run:
        return EVERYWHERE if abs(start) <= radius else NOWHERE
    bearing = run / abs(run)
    half_chord_squared = radius**2 - along(start, 1j * bearing) ** 2
    if half_chord_squared < 0:
        return NOWHERE
    half_chord = math.sqrt(half_chord_squared)
    return _between(along(start, bearing), abs(run), -half_chord, half_chord)
