"""Springy feet with friction, on which a vehicle can bounce, slide, tip or come to rest."""

import math
from itertools import pairwise

from alight.frames import (
    GRAVITY,
    UP,
    Pose,
    Vec3,
    add,
    conjugate,
    cross,
    dot,
    norm,
    rotate,
    scale,
    subtract,
)
from alight.sim.body import Hull, RigidBody
from alight.sim.platform import Surface

LEG_FREQUENCY = 60.0
LEG_DAMPING = 0.4
"""Of the vehicle bouncing on all its legs, in rad/s and as a ratio, whatever its mass."""
LEG_TRAVEL = 0.06
"""A foot deeper than this has not come through the top of the deck, but into its side."""
SETTLED_DEPTH = 1.5 * GRAVITY / LEG_FREQUENCY**2
SETTLED_SPEED = 0.05
TIP_SAMPLES = 16


class Gear:
    def __init__(self, body: RigidBody, hull: Hull, friction: float) -> None:
        self._body = body
        self._hull = hull
        self._friction = friction
        self._stiffness = body.mass * LEG_FREQUENCY**2 / len(hull.feet)
        self._damping = body.mass * 2 * LEG_DAMPING * LEG_FREQUENCY / len(hull.feet)
        angles = [math.tau * step / TIP_SAMPLES for step in range(TIP_SAMPLES)]
        radius, height = hull.tip_radius, hull.tip_height
        self._tips = [(radius * math.cos(angle), radius * math.sin(angle), height) for angle in angles]
        self.reach = max(map(norm, [*hull.feet, *self._tips]))
        """No part of the vehicle is further than this from its origin."""

    def depths(self, surface: Surface, surface_from_body: Pose) -> dict[Vec3, float]:
        """How far each foot that touches `surface` is pressed into it."""
        placed = {foot: surface_from_body.apply(foot) for foot in self._hull.feet}
        return {foot: -point[2] for foot, point in placed.items() if point[2] <= 0 and surface.spans(point)}

    def tips_touch(self, surface: Surface, surface_from_body: Pose) -> bool:
        x, y, z = rotate(surface_from_body.rotation, UP)
        hull = self._hull
        if surface_from_body.position[2] + hull.tip_height * z > hull.tip_radius * math.hypot(x, y):
            return False
        return any(
            point[2] <= 0 and surface.spans(point) for point in map(surface_from_body.apply, self._tips)
        )

    def press(self, surface: Surface, depths: dict[Vec3, float], dt: float) -> None:
        """Applies each foot's impulse. The spring is solved implicitly, so it is stable for any body."""
        body = self._body
        body_from_world = conjugate(body.rotation)
        normal = rotate(body_from_world, rotate(surface.pose.rotation, UP))
        for foot, depth in depths.items():
            passing = surface.velocity_at(body.pose.apply(foot))
            motion = rotate(body_from_world, subtract(body.velocity_at(foot), passing))
            rising = dot(motion, normal)
            push = (self._stiffness * depth - self._damping * rising) * dt
            push /= 1 + (self._damping + self._stiffness * dt) * dt * self._mobility(foot, normal)
            if push <= 0:
                continue
            impulse = scale(normal, push)
            sliding = subtract(motion, scale(normal, rising))
            if speed := norm(sliding):
                against = scale(sliding, -1 / speed)
                grip = min(speed / self._mobility(foot, against), self._friction * push)
                impulse = add(impulse, scale(against, grip))
            self._strike(foot, impulse)

    def has_settled(self, surface: Surface, depths: dict[Vec3, float]) -> bool:
        if len(depths) < len(self._hull.feet) or max(depths.values()) > SETTLED_DEPTH:
            return False
        return norm(subtract(self._body.velocity, surface.velocity_at(self._body.position))) < SETTLED_SPEED

    def carry(self, surface: Surface, surface_from_body: Pose) -> bool:
        """Moves the body with the surface, if its feet can bear the load without lifting or slipping."""
        body = self._body
        pose = surface.pose @ surface_from_body
        body_from_world = conjugate(pose.rotation)
        velocity, rates = (
            surface.velocity_at(pose.position),
            rotate(body_from_world, surface.angular_velocity),
        )
        x, y, z = rotate(body_from_world, scale(subtract(velocity, body.velocity), body.mass))
        if z <= 0 or math.hypot(x, y) > self._friction * z:
            return False
        roll, pitch, _ = subtract(rates, body.rates)
        height = self._hull.gear_height
        pressure = complex(-pitch * body.inertia[1] - height * x, roll * body.inertia[0] - height * y) / z
        if not self._between_feet(pressure):
            return False
        body.position, body.rotation, body.velocity, body.rates = (
            pose.position,
            pose.rotation,
            velocity,
            rates,
        )
        return True

    def _between_feet(self, point: complex) -> bool:
        corners = [complex(x, y) - point for x, y, _ in self._hull.feet]
        return all((a.conjugate() * b).imag > 0 for a, b in pairwise([*corners, corners[0]]))

    def _mobility(self, foot: Vec3, way: Vec3) -> float:
        """The speed that a unit impulse along `way` gives the foot."""
        (x, y, z), (ix, iy, iz) = cross(foot, way), self._body.inertia
        return 1 / self._body.mass + x * x / ix + y * y / iy + z * z / iz

    def _strike(self, foot: Vec3, impulse: Vec3) -> None:
        body = self._body
        (x, y, z), (ix, iy, iz) = cross(foot, impulse), body.inertia
        body.velocity = add(body.velocity, rotate(body.rotation, scale(impulse, 1 / body.mass)))
        body.rates = add(body.rates, (x / ix, y / iy, z / iz))
