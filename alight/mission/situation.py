"""All that the autopilot believes at one tick. The rules read it to choose a mode, and the modes to fly."""

import math
from collections import Counter, defaultdict

from alight.configs.settings import Settings
from alight.control.homing import overhang
from alight.control.slots import Chase, Regime
from alight.control.velocity_loop import VelocityLoop
from alight.frames import IDENTITY, UP, ZERO, conjugate, horizontal, rotate, spatial
from alight.messages import (
    Authority,
    Capabilities,
    Observation,
    Order,
    PadEstimate,
    Setpoint,
    Sticks,
    Telemetry,
    VehicleState,
)
from alight.mission.alarm import ManoeuvreAlarm
from alight.mission.avoidance.avoidance import Avoidance
from alight.mission.contact import ContactSense
from alight.mission.fence import Fence
from alight.mission.gale import Gale
from alight.mission.ground_sense import GroundSense
from alight.mission.landing_site import LandingSite
from alight.mission.lookout import Lookout
from alight.mission.rhythm import Rhythm
from alight.mission.route import Route
from alight.mission.script import Script
from alight.mission.search import plan_search
from alight.mission.states import EXPLORE, LAND_HERE, MANUAL, REACQUIRE, TAKEOFF, TOUCHDOWN
from alight.perception.field_of_view import field_of_view
from alight.perception.layout import readable_range
from alight.perception.motion.odometry import Odometry
from alight.perception.motion.pad_estimator import PadEstimator

FOOT_REACH = 0.45
"""Half the side of the square that the feet stand on, as a share of the vehicle's radius."""
TOUCHING = 0.03
NEAR_DECK = 0.5
LONGEST_TICK = 0.1
SIGHT_FOR_LEARNING = 0.3
NO_TELEMETRY = Telemetry(-math.inf, ZERO, ZERO, IDENTITY)


class Situation:
    def __init__(self, settings: Settings, capabilities: Capabilities) -> None:
        self.settings = settings
        self.capabilities = capabilities
        self.max_speed = min(settings.safety.max_speed, capabilities.max_speed)
        self.plan = plan_search(settings, capabilities.ceiling)
        self.follow_height = min(
            settings.landing.follow_height, self.plan.altitude - settings.search.pad_height
        )
        self.foot_reach = FOOT_REACH * settings.vehicle.radius
        self.nearest_sight = readable_range(settings.pad, settings.camera.calibration)[0]
        self.view = field_of_view(settings.camera, capabilities.camera_levelled)
        self.fence = Fence(settings.safety, capabilities.ceiling)
        self.odometry = Odometry(capabilities.camera_levelled)
        self.estimator = PadEstimator(settings.camera, self.odometry, capabilities.telemetry_period)
        self.loop = VelocityLoop(settings, capabilities)
        self.gale = Gale(self.loop.disturbance.wind, self.foot_reach, settings.vehicle.gear_height)
        self.contact = ContactSense(capabilities.climb_lag)
        self.ground = GroundSense(capabilities)
        self.rhythm = Rhythm()
        self.alarm = ManoeuvreAlarm()
        self._script = Script(settings.script)

        self.time = -math.inf
        self.dt = 0.0
        self.telemetry = NO_TELEMETRY
        self.heard_at = -math.inf
        self.vehicle = VehicleState(0.0, ZERO, ZERO, IDENTITY, 0.0)
        self.pad: PadEstimate | None = None
        self.last_known_pad: PadEstimate | None = None
        self.pad_seen_at = -math.inf
        self.offset = 0j
        """From the centre of the feet to the landing point."""
        self.height = math.inf
        """Of the lowest foot above the landing point."""
        self.video_seen = False
        self.engaging_for = 0.0
        self.engaged_at = -math.inf
        """When the vehicle was last asked to engage by a mission that meant to fly."""
        self.orders: Counter[Order] = Counter()
        self.sticks: Sticks | None = None
        self.setpoint = Setpoint()

        self.mode = self.previous_mode = ""
        self.in_mode_for = 0.0
        self.time_spent: defaultdict[str, float] = defaultdict(float)
        self.entries: Counter[str] = Counter()
        """Both by state, parents included, over the whole flight."""
        self.route = Route(0j, self.plan.points, settings.search.speed)
        self.lookout: Lookout | None = None
        self.site = LandingSite(self)
        self.on_pad = False
        """Whether the landing under way is on the pad, and past its gate."""
        self.declined_for = 0.0
        self.fault = ""
        self.blind = False
        self.course: complex | None = None
        """The velocity that a cruising mode is easing toward."""
        self.avoidance = Avoidance(self) if settings.rangefinders else None

    @property
    def position(self) -> complex:
        return horizontal(self.vehicle.position)

    @property
    def altitude(self) -> float:
        return self.vehicle.position[2]

    @property
    def sink(self) -> float:
        """Toward the pad."""
        return self.pad.velocity[2] - self.vehicle.velocity[2] if self.pad else 0.0

    @property
    def over_deck(self) -> bool:
        return self.pad is not None and abs(self.offset) < max(self.settings.pad.size)

    @property
    def clearance(self) -> float:
        """Of the feet: above the deck when over it, else above the take-off point."""
        return self.height if self.over_deck else self.altitude

    @property
    def search_time_left(self) -> float:
        return self.settings.search.timeout - self.time_spent[EXPLORE] - self.time_spent[REACQUIRE]

    @property
    def in_free_flight(self) -> bool:
        flying = self.telemetry.authority == Authority.OURS and not self.telemetry.landed
        if self.mode == TAKEOFF:
            return flying and self.altitude > TOUCHING
        on_deck = self.height < TOUCHING and self.over_deck
        return flying and not (on_deck or self.contact.jolted or self.mode == TOUCHDOWN)

    def take_in(self, observation: Observation) -> None:
        self.dt = min(max(observation.time - self.time, 0.0), LONGEST_TICK)
        self.time = observation.time
        if observation.order:
            self.orders[observation.order] += 1
        self.sticks = observation.sticks or self._script.sticks(self.time_spent[MANUAL])
        for sample in observation.telemetry:
            if sample.time < self.time + LONGEST_TICK and self.odometry.add(sample):
                self._feel(sample)
        if self.odometry.latest:
            velocity = self.loop.velocity_at(self.time, self.telemetry) if self.in_free_flight else None
            self.vehicle = self.odometry.state(self.time, velocity)
        if observation.sighting and not self.blind:
            self.video_seen = True
            self.estimator.add(observation.sighting)
        self.gale.watch(abs(horizontal(self.vehicle.velocity)), self.dt)
        self._locate_pad()
        if self.avoidance:
            self.avoidance.sense(observation)

    def chase(self, hold_height: float | None) -> Chase:
        assert self.pad
        lean, push = self.loop.disturbance.lean, self.estimator.push(self.time)
        return Chase(
            self.vehicle, self.pad, self.offset, self.height, hold_height, lean, self.view, self.dt, push
        )

    def _feel(self, sample: Telemetry) -> None:
        self.telemetry = sample
        self.heard_at = self.time
        surface_climb_rate = self.pad.velocity[2] if self.pad and self.on_pad else 0.0
        self.contact.update(sample, surface_climb_rate, self.setpoint.climb_rate)
        if self.mode in (LAND_HERE, TOUCHDOWN):
            self.ground.update(sample, self.setpoint.climb_rate)
        error = self.setpoint.velocity - horizontal(sample.velocity)
        regime = Regime(
            sample.velocity, self.clearance, spatial(error, self.setpoint.climb_rate - sample.velocity[2])
        )
        vision_lost = self.pad is not None and self.pad.unseen_for > SIGHT_FOR_LEARNING
        may_learn = not (vision_lost or self.loop.saturated)
        if reading := self.loop.disturbance.update(sample, regime, self.in_free_flight, may_learn):
            self.estimator.feel(reading)

    def _locate_pad(self) -> None:
        self.pad = None if self.blind else self.estimator.estimate(self.time)
        if not self.pad:
            self.height = math.inf
            return
        gear, reach = self.settings.vehicle.gear_height, self.foot_reach
        # Here the steady lean stands in for the attitude, since the feet swing against every correction.
        lean = self.loop.disturbance.lean + horizontal(self.pad.acceleration)
        self.offset = horizontal(self.pad.position) - self.position + overhang(gear, lean)
        forward, left, up = rotate(conjugate(self.vehicle.world_from_body), UP)
        self.height = self.altitude - self.pad.position[2] - gear * up - reach * (abs(forward) + abs(left))
        self.alarm.watch(self.pad, self.time, near=self.height < NEAR_DECK)
        if self.pad.unseen_for < SIGHT_FOR_LEARNING:
            self.last_known_pad, self.pad_seen_at = self.pad, self.time
            self.rhythm.watch(self.alarm.change, horizontal(self.pad.velocity), self.dt)
