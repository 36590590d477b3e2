"""What the parts say to each other. Times are seconds on the flight's one clock; axes are as in `frames`."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Literal

from alight.frames import Pose, Quaternion, Vec2, Vec3

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Capabilities:
    """What a vehicle declares about itself. The core adapts to this, never to the vehicle's name."""

    takes: Literal["velocity", "tilt", "both"] = "both"
    """Which horizontal parts of a command it obeys: velocity, acceleration (as tilt), or the two together."""
    max_speed: float = 12.0
    max_tilt: float = 0.785
    max_climb: float = 3.0
    max_descent: float = 1.5
    max_yaw_rate: float = 1.5
    ceiling: float | None = None
    """The greatest height above the take-off point at which it can fly."""
    velocity_gain: float = 1.8
    """Acceleration that its own loop asks for each m/s of horizontal velocity error."""
    velocity_damping: float = 0.0
    """The share of its present acceleration that the same loop asks to have taken off."""
    tilt_lag: float = 0.15
    climb_lag: float = 0.25
    stopping_time: float = 0.04
    """How long before contact a full climb must reach it, for its feet to stay off the deck."""
    command_delay: float = 0.03
    telemetry_period: float = 0.02
    camera_levelled: bool = False
    """The picture is stabilised: it follows the heading, but not roll or pitch."""
    lands_itself: bool = False
    """It cannot be flown into the ground: the last centimetres need `Request.LAND`."""
    land_detector_speed: float = 1.5
    """The fastest deck on which it notices that it has landed."""
    waits_for_start: bool = False
    """The mission begins on `Order.START`, not as soon as the vehicle is ready."""


class Authority(StrEnum):
    AVAILABLE = "available"
    """Not flying our commands yet."""
    OURS = "ours"
    TAKEN = "taken"
    """A pilot or the vehicle's own failsafe took over after it had been ours."""


@dataclass(frozen=True, slots=True)
class Telemetry:
    """One sample of the vehicle's own estimate, stamped with when it was true."""

    time: float
    position: Vec3
    velocity: Vec3
    world_from_body: Quaternion
    specific_force: Vec3 | None = None
    """What an accelerometer reads, in the body frame: +g along z at rest."""
    armed: bool = False
    landed: bool = True
    """The verdict of the vehicle's own land detector."""
    authority: Authority = Authority.AVAILABLE
    battery: float | None = None
    """The share of charge left, from 0 to 1."""
    reset_count: int = 0
    """Changes whenever the vehicle's estimate jumps."""


@dataclass(frozen=True, slots=True)
class RangeReading:
    time: float
    sensor: int
    """An index into the mission's `rangefinders`."""
    distance: float
    """As the sensor gave it, faults and all."""


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    index: int
    """Counts every frame that the source received, so a gap shows frames that were skipped."""
    arrival_time: float
    image: "NDArray[np.uint8]"
    """Grey levels, by rows."""


@dataclass(frozen=True, slots=True)
class Tag:
    id: int
    corners: tuple[Vec2, Vec2, Vec2, Vec2]
    """Bottom-left, bottom-right, top-right and top-left as printed, in OpenCV's pixel convention."""


@dataclass(frozen=True, slots=True)
class PadFix:
    """The pad's pose in one frame, with the standard deviations that image noise gives it."""

    camera_from_pad: Pose
    across_sigma: float
    """Of the landing point, across the line of sight."""
    range_sigma: float
    """Of the landing point, along the line of sight."""
    tilt_sigma: float
    yaw_sigma: float
    decoded: bool = True
    """False where the pad's picture was aligned but no tag was read: fit to bridge a gap, not to acquire."""


@dataclass(frozen=True, slots=True)
class Sighting:
    """What the tracker made of one new frame, with or without the pad. A repeated picture gives none."""

    frame: int
    arrival_time: float
    tags: tuple[Tag, ...] = ()
    pad: PadFix | None = None


@dataclass(frozen=True, slots=True)
class Hint:
    """Where the pad should appear in the next frame to arrive."""

    camera_from_pad: Pose
    spread: float
    """The standard deviation of that position, in metres."""


class Order(StrEnum):
    """From the operator: a signal, a key or a service call."""

    START = "start"
    LAND = "land"
    """Land on the pad, in a mission that so far only follows it."""
    ABORT = "abort"


@dataclass(frozen=True, slots=True)
class Sticks:
    """What a person or a script asks for, relative to the heading. Fence and braking still apply."""

    forward: float = 0.0
    left: float = 0.0
    climb_rate: float = 0.0
    yaw_rate: float = 0.0


@dataclass(frozen=True, slots=True)
class Readings:
    """All that a vehicle has reported since it was last read, oldest first."""

    telemetry: tuple[Telemetry, ...] = ()
    ranges: tuple[RangeReading, ...] = ()
    order: Order | None = None


@dataclass(frozen=True, slots=True)
class Observation:
    """Everything that is new at one tick. The core knows nothing else."""

    time: float
    telemetry: tuple[Telemetry, ...] = ()
    sighting: Sighting | None = None
    ranges: tuple[RangeReading, ...] = ()
    order: Order | None = None
    sticks: Sticks | None = None


class Request(StrEnum):
    """Repeated at every tick until telemetry shows the result, so acting on one twice must be harmless."""

    ENGAGE = "engage"
    """Do what it takes to fly our commands: arm, change mode, and take off if only the vehicle can."""
    LAND = "land"
    """Finish with the vehicle's own landing. Sent only to a vehicle that `lands_itself`."""
    DISARM = "disarm"
    """Stop the motors if the vehicle agrees that it has landed."""
    STOP_MOTORS = "stop_motors"
    """Stop the motors whatever the vehicle believes."""


@dataclass(frozen=True, slots=True)
class Command:
    velocity: Vec2 | None = None
    acceleration: Vec2 | None = None
    """With a velocity, feed-forward. Alone, a tilt: g·tan(tilt) toward this direction."""
    climb_rate: float = 0.0
    yaw_rate: float = 0.0
    request: Request | None = None


@dataclass(frozen=True, slots=True)
class Rendezvous:
    """The contact that a descent is heading for."""

    time_to_go: float
    offset: complex
    """From the vehicle's origin to the landing point."""
    velocity: complex
    acceleration: complex
    """Both of the landing point."""
    push: complex
    """Of the air on the vehicle."""


@dataclass(frozen=True, slots=True)
class Setpoint:
    """The motion that a mode wants, before braking, the fence and the velocity loop."""

    velocity: complex = 0j
    acceleration: complex | None = 0j
    """Feed-forward. None hands the bare velocity to the vehicle's own loop, as the baselines do."""
    climb_rate: float = 0.0
    yaw_rate: float = 0.0
    rendezvous: Rendezvous | None = None
    """Once it is near, it is steered for in place of `velocity`."""


@dataclass(frozen=True, slots=True)
class VehicleState:
    """The vehicle's telemetry, carried to `time`."""

    time: float
    position: Vec3
    velocity: Vec3
    world_from_body: Quaternion
    heading: float


@dataclass(frozen=True, slots=True)
class PadEstimate:
    """The landing point's motion, in the world as the vehicle's telemetry has it."""

    position: Vec3
    velocity: Vec3
    acceleration: Vec3
    yaw: float
    turn_rate: float
    position_sigma: float
    velocity_sigma: float
    unseen_for: float
    """Seconds since the last accepted sighting arrived."""
    manoeuvring: float = 0.0
    """The probability that it has just changed its acceleration."""
    discord: float = 0.0
    """The share of recent sightings that disagreed with the track."""


class Outcome(StrEnum):
    LANDED_ON_PAD = "landed_on_pad"
    LANDED_ELSEWHERE = "landed_elsewhere"
    HANDED_OVER = "handed_over"
    FAILED = "failed"


SCRIPT_COMPLETE = "the script is complete"
"""The reason for a scripted flight's landing when all went as asked."""


@dataclass(frozen=True, slots=True)
class Transition:
    time: float
    source: str
    target: str
    reason: str


@dataclass(frozen=True, slots=True)
class Decision:
    """What one tick of the core gives back."""

    mode: str
    """The innermost state, such as `airborne.land.descend`."""
    command: Command | None = None
    """None: send nothing."""
    hint: Hint | None = None
    transition: Transition | None = None
    outcome: Outcome | None = None
    """Set once the flight is over."""
    reason: str = ""
    """Why it ended so."""
    vehicle: VehicleState | None = None
    pad: PadEstimate | None = None
    setpoint: Setpoint | None = None
    disturbance: Vec3 | None = None
    """The acceleration that the velocity loop is cancelling."""
    video_delay: float = 0.0


@dataclass(frozen=True, slots=True)
class TrueState:
    """The simulator's own state, for scoring and reports. The core never sees it."""

    time: float
    world_from_body: Pose
    velocity: Vec3
    world_from_pad: Pose
    pad_velocity: Vec3


@dataclass(frozen=True, slots=True)
class Score:
    """The benchmark's verdict on a simulated flight. Figures that never came to be are None."""

    verdict: Literal["success", "safe", "crash"]
    reason: str
    miss_m: float | None = None
    slip_mps: float | None = None
    sink_mps: float | None = None
    time_to_land_s: float | None = None
    clearance_m: float | None = None
    touchdown_m: Vec2 | None = None
    """The centre of the feet at first contact, in the pad's frame."""
