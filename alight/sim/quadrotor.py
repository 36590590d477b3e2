"""The landing benchmark's 1.5 kg quadrotor."""

import math

from alight.configs.mission import Mission
from alight.frames import GRAVITY, Vec3, clip, scale
from alight.messages import Capabilities
from alight.sim.airframe import Build, Estimate
from alight.sim.attitude import PX4_ATTITUDE_GAINS, AttitudeController
from alight.sim.body import Hull, RigidBody
from alight.sim.inner_loop import FULL_LIFT, IDLE_LIFT, PX4_VELOCITY_GAINS, AttitudeAirframe, Demand

MASS = 1.5
WEIGHT = MASS * GRAVITY
INERTIA: Vec3 = (0.029, 0.029, 0.055)
LINEAR_DRAG = 0.15
QUADRATIC_DRAG = 0.01
STANCE = 0.3 / 0.33
"""The side of the feet's square, for each metre of `vehicle.radius`."""
TIP_HEIGHT = 0.05

ROTOR_LAG = 0.04
ROTOR_LEVER = 0.15
"""Each rotor's distance from the roll axis, and from the pitch axis."""
YAW_LEVER = 0.03
"""A rotor's torque for each newton of its thrust."""
MAX_ROTOR_THRUST = FULL_LIFT * WEIGHT / 4

CUSHION_RADIUS = 0.24
"""Four rotors close together feel the ground as one of twice their radius would."""


def ground_effect(clearance: float) -> float:
    """Cheeseman and Bennett's gain in thrust, for rotors this far above a surface."""
    return 1 / (1 - (CUSHION_RADIUS / (4 * max(clearance, CUSHION_RADIUS / 2))) ** 2)


class Rotors:
    """Front left, rear left, rear right and front right, with the mixer that drives them."""

    def __init__(self) -> None:
        self.thrusts = self.targets = (0.0, 0.0, 0.0, 0.0)

    def drive(self, thrust: float, torque: Vec3) -> None:
        """Roll and pitch come first: yaw gets only the room that they leave."""
        share = thrust / 4
        roll, pitch = torque[0] / (4 * ROTOR_LEVER), torque[1] / (4 * ROTOR_LEVER)
        a = clip(share + roll - pitch, 0.0, MAX_ROTOR_THRUST)
        b = clip(share + roll + pitch, 0.0, MAX_ROTOR_THRUST)
        c = clip(share - roll + pitch, 0.0, MAX_ROTOR_THRUST)
        d = clip(share - roll - pitch, 0.0, MAX_ROTOR_THRUST)
        yaw = torque[2] / (4 * YAW_LEVER)
        if yaw > 0:
            yaw = min(yaw, MAX_ROTOR_THRUST - a, b, MAX_ROTOR_THRUST - c, d)
        else:
            yaw = -min(-yaw, a, MAX_ROTOR_THRUST - b, c, MAX_ROTOR_THRUST - d)
        self.targets = (a + yaw, b - yaw, c + yaw, d - yaw)

    def spin(self, dt: float) -> tuple[float, Vec3]:
        """Moves on by `dt`, and gives the mean thrust and torque over that time."""
        left = math.exp(-dt / ROTOR_LAG)
        mean_left = (1 - left) * ROTOR_LAG / dt
        (a, b, c, d), (to_a, to_b, to_c, to_d) = self.thrusts, self.targets
        a, b, c, d = a - to_a, b - to_b, c - to_c, d - to_d
        self.thrusts = (to_a + a * left, to_b + b * left, to_c + c * left, to_d + d * left)
        a, b, c, d = to_a + a * mean_left, to_b + b * mean_left, to_c + c * mean_left, to_d + d * mean_left
        torque = ((a + b - c - d) * ROTOR_LEVER, (b + c - a - d) * ROTOR_LEVER, (a + c - b - d) * YAW_LEVER)
        return a + b + c + d, torque


class Quadrotor(AttitudeAirframe):
    capabilities = Capabilities(max_speed=25.0, velocity_damping=PX4_VELOCITY_GAINS.horizontal.d)

    def __init__(self, mission: Mission, build: Build) -> None:
        super().__init__(mission, build)
        gear_height, radius = mission.vehicle.gear_height, mission.vehicle.radius
        self.hull = Hull.on_square(STANCE * radius, gear_height, radius, TIP_HEIGHT)
        self.body = RigidBody(MASS * build.mass_scale, scale(INERTIA, build.mass_scale))
        self.rotors = Rotors()
        self._attitude = AttitudeController(mission.control.gains.attitude or PX4_ATTITUDE_GAINS)

    def hold(self, demand: Demand | None, estimate: Estimate, dt: float) -> None:
        if demand is None:
            self.rotors.targets = (0.0, 0.0, 0.0, 0.0)
        else:
            self.drive(demand.lift, self._attitude.update(demand, estimate, dt))

    def drive(self, lift: float, angular_acceleration: Vec3) -> None:
        """Asks the rotors for what would give these to a vehicle of the nominal mass."""
        roll, pitch, yaw = angular_acceleration
        self.rotors.drive(lift * WEIGHT, (roll * INERTIA[0], pitch * INERTIA[1], yaw * INERTIA[2]))

    def advance(self, dt: float, wind: Vec3, clearance: float) -> None:
        body = self.body
        thrust, torque = self.rotors.spin(dt)
        spinning = min(thrust / (IDLE_LIFT * WEIGHT), 1.0)
        thrust *= ground_effect(clearance + self.hull.tip_height)

        east, north, up = body.velocity
        east, north, up = wind[0] - east, wind[1] - north, wind[2] - up
        drag = LINEAR_DRAG * spinning + QUADRATIC_DRAG * math.hypot(east, north, up)
        drag *= body.mass * self.build.drag_scale

        w, x, y, z = body.rotation
        force = (
            thrust * 2 * (x * z + w * y) + drag * east,
            thrust * 2 * (y * z - w * x) + drag * north,
            thrust * (1 - 2 * (x * x + y * y)) + drag * up,
        )
        body.push(force, torque, dt)
