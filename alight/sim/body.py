"""A rigid body, and the parts of it that can touch things."""

from dataclasses import dataclass

from alight.frames import GRAVITY, IDENTITY, ZERO, Pose, Quaternion, Vec3, add, cross, normalised, rotate


@dataclass(frozen=True, slots=True)
class Hull:
    """In the body frame, whose origin is the centre of mass."""

    feet: tuple[Vec3, ...]
    """Level with each other, anticlockwise from above."""
    tip_radius: float
    tip_height: float
    """Rotor or wing tips sweep a circle of `tip_radius`, this far above the origin."""

    @classmethod
    def on_square(cls, side: float, gear_height: float, tip_radius: float, tip_height: float) -> "Hull":
        corners = ((1, 1), (-1, 1), (-1, -1), (1, -1))
        feet = tuple((x * side / 2, y * side / 2, -gear_height) for x, y in corners)
        return cls(feet, tip_radius, tip_height)

    @property
    def gear_height(self) -> float:
        return -self.feet[0][2]


@dataclass(slots=True)
class RigidBody:
    mass: float
    inertia: Vec3
    """The principal moments, about the body's axes."""
    position: Vec3 = ZERO
    velocity: Vec3 = ZERO
    rotation: Quaternion = IDENTITY
    """`world_from_body`."""
    rates: Vec3 = ZERO
    """Angular velocity, in the body frame."""

    @property
    def pose(self) -> Pose:
        return Pose(self.position, self.rotation)

    def velocity_at(self, point_in_body: Vec3) -> Vec3:
        return add(self.velocity, rotate(self.rotation, cross(self.rates, point_in_body)))

    def push(self, force: Vec3, torque: Vec3, dt: float) -> None:
        """Moves on under gravity, a steady force in the world frame and a steady torque in the body frame."""
        share = dt / self.mass
        dx, dy, dz = force[0] * share, force[1] * share, force[2] * share - GRAVITY * dt
        (x, y, z), (vx, vy, vz) = self.position, self.velocity
        self.position = (x + (vx + dx / 2) * dt, y + (vy + dy / 2) * dt, z + (vz + dz / 2) * dt)
        self.velocity = (vx + dx, vy + dy, vz + dz)

        (p, q, r), (ix, iy, iz) = self.rates, self.inertia
        dp = (torque[0] + (iy - iz) * q * r) / ix * dt
        dq = (torque[1] + (iz - ix) * r * p) / iy * dt
        dr = (torque[2] + (ix - iy) * p * q) / iz * dt
        self.rates = (p + dp, q + dq, r + dr)
        half = dt / 2
        a, b, c = (p + dp / 2) * half, (q + dq / 2) * half, (r + dr / 2) * half
        w, x, y, z = self.rotation
        self.rotation = normalised(
            (
                w - x * a - y * b - z * c,
                x + w * a + y * c - z * b,
                y + w * b + z * a - x * c,
                z + w * c + x * b - y * a,
            )
        )
