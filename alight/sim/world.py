"""One simulated flight: a vehicle, the wind, the platform, and what the vehicle senses of them."""

import math
from dataclasses import replace

from alight.configs.mission import Mission
from alight.frames import from_euler
from alight.messages import Authority, Capabilities, Command, Readings, Request, Score, Telemetry, TrueState
from alight.sim.airframe import Airframe, Build, find_airframe, is_simulated
from alight.sim.battery import Battery
from alight.sim.camera import SimulatedCamera
from alight.sim.delay import ROUNDING, DelayLine
from alight.sim.lidar import Lidars
from alight.sim.mechanics import Mechanics
from alight.sim.noise import stream
from alight.sim.obstacles import Obstacles
from alight.sim.platform import Platform
from alight.sim.referee import SIGHTING_RANGE, STAY_TIME, Referee
from alight.sim.sensors import Accelerometer, Sensors
from alight.sim.wind import Wind

STEP = 0.01
STEPS_PER_DRAW = 2
"""Gusts and sensor errors change at 50 Hz."""
COMMAND_TIMEOUT = 0.5
HOVER = Command(velocity=(0.0, 0.0))


class World:
    def __init__(self, mission: Mission, seed: int, *, waits_for_arming: bool = False) -> None:
        """With `waits_for_arming`, the platform sets out only once the vehicle has been armed."""
        self._settings = sim = mission.sim
        self.time = 0.0
        self.armed = False
        self.authority = Authority.AVAILABLE
        self.airframe = _build_airframe(mission, seed)
        self.capabilities = _declare(self.airframe.capabilities, mission)
        self.battery = Battery(sim.battery)
        self.wind = Wind(sim.wind, STEP * STEPS_PER_DRAW, stream(seed, "wind"))
        self.sensors = Sensors(sim.telemetry, STEP * STEPS_PER_DRAW, stream(seed, "sensors"))
        self.platform = Platform(mission, stream(seed, "platform"))
        self.platform.start_time = math.inf if waits_for_arming else 0.0
        self.camera = SimulatedCamera(mission, self.platform, seed)
        self.referee = Referee(self.airframe.body, self.airframe.hull)
        self.obstacles = Obstacles(sim.obstacles)
        self._lidars = Lidars(mission, self.obstacles, self.platform, seed) if mission.rangefinders else None
        self._mechanics = Mechanics(self.airframe, self.platform, self.referee)

        self._steps = 0
        self._commands: DelayLine[Command] = DelayLine()
        self._command, self._commanded_at = HOVER, 0.0
        self._telemetry: DelayLine[Telemetry] = DelayLine()
        self._samples = 0
        self._streamed = Accelerometer(sim.telemetry.accelerometer_noise, stream(seed, "accelerometer"))
        self._polled = Accelerometer(sim.telemetry.accelerometer_noise, stream(seed, "polled accelerometer"))
        self._sense()

    @property
    def cut_short(self) -> str | None:
        """Why the vehicle will not move again."""
        return self.referee.crash

    def advance_to(self, time: float) -> None:
        """Takes as many whole steps as fit."""
        while self.time + STEP <= time + ROUNDING:
            self._step()

    def send(self, command: Command) -> None:
        self._commands.put(self.time + self._settings.commands.latency, command)

    def arm(self) -> None:
        if not self.armed and self.battery.charge > 0 and not self.cut_short:
            self.armed, self.referee.stopped_at = True, None
            self.platform.start_time = min(self.platform.start_time, self.time)

    def stop_motors(self) -> None:
        if self.armed:
            self.armed = False
            self.referee.note_motor_stop(self.time, self.platform.at(self.time))

    def read(self) -> Readings:
        """What has come down the link since the last call."""
        ranges = self._lidars.take(self.time) if self._lidars else ()
        return Readings(tuple(self._telemetry.take(self.time)), ranges)

    def telemetry(self) -> Telemetry:
        """The vehicle's estimate at this instant, for emulators that stream it at their own pace."""
        return self._sample(self._polled)

    def truth(self) -> TrueState:
        body, deck = self.airframe.body, self.platform.at(self.time)
        return TrueState(self.time, body.pose, body.velocity, deck.pose, deck.velocity)

    def finish(self) -> Score:
        """Lets the last commands arrive and, once the motors have stopped, sees whether it stays put."""
        self.advance_to(self.time + self._settings.commands.latency + 2 * STEP)
        while not self.cut_short and (stop := self.referee.stopped_at) and self.time < stop + STAY_TIME:
            self._move()
        return replace(self.referee.score(), clearance_m=self.obstacles.clearance)

    def _step(self) -> None:
        self._move()
        self._sense()

    def _move(self) -> None:
        self._receive()
        if not self.referee.crash:
            self.airframe.steer(self._command if self.armed else None, self._estimate, STEP)
            self._mechanics.advance(self.time, STEP, self.wind.velocity)
        self._steps += 1
        self.time = self._steps * STEP
        if self._settings.obstacles:
            self._collide()
        if self._steps % STEPS_PER_DRAW == 0:
            self.wind.step()
            self.sensors.step()
            self.battery.drain(self.airframe.effort, STEP * STEPS_PER_DRAW)
            if not self.battery.charge:
                self.stop_motors()

    def _collide(self) -> None:
        since_arming = max(self.time - self.platform.start_time, 0.0)
        if collision := self.obstacles.collision(self.airframe.body, self.airframe.hull, since_arming):
            self.referee.note_crash(collision)

    def _sense(self) -> None:
        link = self._settings.telemetry
        self._sensed = self.airframe.sensed()
        self._estimate = self.sensors.estimate(self._sensed)
        if self.time + ROUNDING >= self._samples / link.rate:
            self._samples += 1
            self._telemetry.put(self.time + link.latency, self._sample(self._streamed))
        if self._lidars:
            self._lidars.follow(self.time, self.airframe.body.pose)
        shot = self.camera.follow(self.time, self.airframe.body)
        if shot and self.referee.first_seen is None and self.camera.sees_landing_point(shot, SIGHTING_RANGE):
            self.referee.first_seen = shot.time

    def _receive(self) -> None:
        for command in self._commands.take(self.time):
            if command.request:
                self._obey(command.request)
            if self.capabilities.takes == "tilt":
                command = Command(None, command.acceleration, command.climb_rate, command.yaw_rate)
            elif self.capabilities.takes == "velocity":
                command = Command(
                    command.velocity or HOVER.velocity, None, command.climb_rate, command.yaw_rate
                )
            self._command, self._commanded_at = command, self.time
        if self.time - self._commanded_at > COMMAND_TIMEOUT:
            self._command = HOVER

    def _obey(self, request: Request) -> None:
        if request is Request.ENGAGE and self.authority is not Authority.TAKEN:
            self.arm()
            self.authority = Authority.OURS
        elif request is Request.STOP_MOTORS or (request is Request.DISARM and self.airframe.landed):
            self.stop_motors()

    def _sample(self, accelerometer: Accelerometer) -> Telemetry:
        estimate = self._estimate
        return Telemetry(
            self.time,
            estimate.position,
            estimate.velocity,
            estimate.world_from_body,
            accelerometer.read(self.time, self._sensed),
            self.armed,
            self.airframe.landed,
            self.authority,
            self.battery.charge,
            self.sensors.reset_count,
        )


def _build_airframe(mission: Mission, seed: int) -> Airframe:
    """Stands it at the origin, facing any way. An emulated vehicle is the quadrotor behind a protocol."""
    sim, random = mission.sim, stream(seed, "airframe")
    heading = random.uniform(-math.pi, math.pi)
    mass = sim.mass_scale * (1 + random.uniform(-sim.mass_spread, sim.mass_spread))
    drag = sim.drag_scale * (1 + random.uniform(-sim.drag_spread, sim.drag_spread))
    kind = mission.vehicle.kind if is_simulated(mission.vehicle.kind) else "quadrotor"
    airframe = find_airframe(kind)(mission, Build(mass, drag, random))
    airframe.body.position = (0.0, 0.0, airframe.hull.gear_height)
    airframe.body.rotation = from_euler(0.0, 0.0, heading)
    return airframe


def _declare(own: Capabilities, mission: Mission) -> Capabilities:
    sim = mission.sim
    return replace(
        own,
        takes=sim.commands.takes or own.takes,
        command_delay=sim.commands.latency,
        telemetry_period=1 / sim.telemetry.rate,
        camera_levelled=sim.camera.levelled,
    )
