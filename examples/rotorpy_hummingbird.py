"""A vehicle plug-in: alight lands RotorPy's AscTec Hummingbird.

RotorPy supplies the dynamics, the aerodynamics, the motors and the attitude controller. Alight supplies the
velocity loop, the wind, the sensors, the camera and the deck. In a clone of alight:

    pip install rotorpy
    PYTHONPATH=examples alight fly road --set vehicle.kind=rotorpy_hummingbird:Hummingbird
"""

import numpy as np
from rotorpy.vehicles.hummingbird_params import quad_params
from rotorpy.vehicles.multirotor import Multirotor

from alight.configs.mission import Mission
from alight.frames import GRAVITY, Quaternion, Vec3, conjugate, multiply
from alight.messages import Capabilities
from alight.sim.airframe import Build, Estimate
from alight.sim.body import Hull, RigidBody
from alight.sim.inner_loop import PX4_VELOCITY_GAINS, AttitudeAirframe, Demand

INERTIAS = ("Ixx", "Iyy", "Izz")
DRAGS = ("c_Dx", "c_Dy", "c_Dz", "k_d", "k_z")
WEIGHT = quad_params["mass"] * GRAVITY
ROTOR_TIPS = float(np.linalg.norm(quad_params["rotor_pos"]["r1"])) + quad_params["rotor_radius"]


class Hummingbird(AttitudeAirframe):
    capabilities = Capabilities(
        max_speed=15.0,
        velocity_damping=PX4_VELOCITY_GAINS.horizontal.d,
        tilt_lag=quad_params["kd_att"] / quad_params["kp_att"],
    )

    def __init__(self, mission: Mission, build: Build) -> None:
        super().__init__(mission, build)
        true = dict(quad_params)
        true |= {name: quad_params[name] * build.mass_scale for name in ("mass", *INERTIAS)}
        true |= {name: quad_params[name] * build.drag_scale for name in DRAGS}
        self.body = RigidBody(true["mass"], (true["Ixx"], true["Iyy"], true["Izz"]))
        # RotorPy models no landing gear.
        self.hull = Hull.on_square(0.24, mission.vehicle.gear_height, ROTOR_TIPS, tip_height=0.02)
        self._model = Multirotor(true, control_abstraction="cmd_ctatt")
        self._rotor_speeds = np.zeros(4)
        self._control: dict[str, object] = {}

    def hold(self, demand: Demand | None, estimate: Estimate, dt: float) -> None:
        if demand is None:
            self._model.control_abstraction = "cmd_motor_speeds"
            self._control = {"cmd_motor_speeds": np.zeros(4)}
            return
        # RotorPy's controller reads the true attitude. This target gives it the estimated error.
        error = multiply(conjugate(estimate.world_from_body), demand.world_from_body)
        target = multiply(self.body.rotation, error)
        self._model.control_abstraction = "cmd_ctatt"
        self._control = {"cmd_thrust": demand.lift * WEIGHT, "cmd_q": scalar_last(target)}

    def advance(self, dt: float, wind: Vec3, clearance: float) -> None:
        body = self.body
        state = {
            "x": np.array(body.position),
            "v": np.array(body.velocity),
            "q": scalar_last(body.rotation),
            "w": np.array(body.rates),
            "wind": np.array(wind),
            "rotor_speeds": self._rotor_speeds,
        }
        state = self._model.step(state, self._control, dt)
        body.position, body.velocity, body.rates = (tuple(state[name].tolist()) for name in "xvw")
        body.rotation = tuple(np.roll(state["q"], 1).tolist())
        self._rotor_speeds = state["rotor_speeds"]


def scalar_last(rotation: Quaternion) -> np.ndarray:
    return np.roll(rotation, -1)
