"""`vehicle.kind: flapper`."""

from typing import Literal

from alight.configs.fields import Section, setting
from alight.configs.gains import PidGains
from alight.configs.mission import Mission
from alight.frames import ZERO, Vec3, conjugate, rotate, scale, subtract
from alight.messages import Capabilities
from alight.sim.airframe import Build, Estimate
from alight.sim.body import Hull, RigidBody
from alight.sim.flapper import design
from alight.sim.flapper.averaged import AveragedWings, stroke_for
from alight.sim.flapper.beating import BeatingWings
from alight.sim.flapper.ripple import SAMPLE_PERIOD, RippleFilter
from alight.sim.flapper.steering import Steering
from alight.sim.inner_loop import AttitudeAirframe, Demand, VelocityGains
from alight.vehicles.options import read_options


class FlapperOptions(Section):
    wings: Literal["beating", "averaged"] = setting(
        "beating", "", "Simulate and control each wing, or use their load averaged over a beat."
    )


class Flapper(AttitudeAirframe):
    velocity_gains = VelocityGains(horizontal=PidGains(p=3.0, i=4.0), vertical=PidGains(p=6.0, i=8.0))
    capabilities = Capabilities(
        max_speed=1.2,
        max_tilt=0.55,
        max_climb=0.8,
        max_descent=0.8,
        velocity_gain=velocity_gains.horizontal.p,
        tilt_lag=0.08,
        climb_lag=0.17,
    )
    hull = Hull.on_square(
        side=design.FEET_APART,
        gear_height=design.GEAR_HEIGHT,
        tip_radius=design.SHOULDER_OUT + design.WING_LENGTH,
        tip_height=design.SHOULDER_UP,
    )

    def __init__(self, mission: Mission, build: Build) -> None:
        super().__init__(mission, build)
        self.body = RigidBody(design.MASS * build.mass_scale, scale(design.INERTIA, build.mass_scale))
        beating = read_options(FlapperOptions, mission).wings == "beating"
        self.wings = BeatingWings(mission.control, build) if beating else AveragedWings(build.drag_scale)
        self._ripple = RippleFilter() if beating else None
        self._steering: Steering | None = None

    def sensed(self) -> RigidBody:
        return self._ripple.smoothed(self.body) if self._ripple else self.body

    def hold(self, demand: Demand | None, estimate: Estimate, dt: float) -> None:
        if demand and not self.landed:
            self._steering = self._steering or Steering(estimate)
            self.wings.stroke = self._steering.update(demand, estimate, dt)
        else:
            self._steering = None
            self.wings.stroke = stroke_for(demand.lift, ZERO) if demand else None

    def advance(self, dt: float, wind: Vec3, clearance: float) -> None:
        body = self.body
        steps = max(1, round(dt / SAMPLE_PERIOD)) if self._ripple else 1
        for _ in range(steps):
            if self._ripple:
                self._ripple.add(body)
            airspeed = rotate(conjugate(body.rotation), subtract(body.velocity, wind))
            force, moment = self.wings.load(airspeed, body.rates, dt / steps)
            body.push(rotate(body.rotation, force), moment, dt / steps)
