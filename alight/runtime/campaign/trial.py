"""One flight of a campaign. It keeps no log: the seed is enough to fly it again."""

from dataclasses import asdict, dataclass
from threading import Lock
from typing import Literal

from alight.configs.mission import Mission
from alight.frames import Vec2
from alight.mission.autopilot import Autopilot
from alight.runtime.loop import Ending, run_flight
from alight.runtime.simulated import SimulatedRig

_ONE_AT_A_TIME = Lock()
"""A Dask worker may have several threads, but a process has one tag detector."""


@dataclass(frozen=True, slots=True)
class Row:
    case: str
    seed: int
    verdict: Literal["success", "safe", "crash", "error"]
    """`error`: the program failed, so the flight has no verdict."""
    reason: str
    outcome: str | None = None
    autopilot_reason: str | None = None
    miss_m: float | None = None
    slip_mps: float | None = None
    sink_mps: float | None = None
    time_to_land_s: float | None = None
    clearance_m: float | None = None
    touchdown_m: Vec2 | None = None
    flight_s: float = 0.0


@dataclass(frozen=True, slots=True)
class Trial:
    case: str
    mission: Mission
    seed: int

    def failed(self, error: BaseException) -> Row:
        return Row(self.case, self.seed, "error", f"{type(error).__name__}: {error}")


def fly_trial(trial: Trial) -> Row:
    try:
        with _ONE_AT_A_TIME:
            rig = SimulatedRig(trial.mission, trial.seed)
            ending = run_flight(rig, Autopilot(trial.mission.for_autopilot(), rig.capabilities))
    except Exception as error:
        return trial.failed(error)
    assert ending.score is not None
    return Row(
        trial.case,
        trial.seed,
        outcome=ending.outcome.value,
        autopilot_reason=_autopilots_account(ending),
        flight_s=round(ending.flight_s, 3),
        **asdict(ending.score),
    )


def _autopilots_account(ending: Ending) -> str:
    """Where the simulator cut the flight short, what the autopilot was doing then."""
    if ending.score and ending.reason == ending.score.reason and ending.transitions:
        return f"was in {ending.transitions[-1].target}: {ending.transitions[-1].reason}"
    return ending.reason
