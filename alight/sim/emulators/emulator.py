"""The simulated world in real time. A subclass puts one vehicle's protocol in front of it."""

import gc
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from alight.configs.mission import Mission
from alight.messages import Score
from alight.perception.camera import Image
from alight.perception.picture import picture_of
from alight.sim.emulators.hand import Hand
from alight.sim.world import STEP, World

LONGEST_WARM_UP = 2.0


@dataclass(frozen=True, slots=True)
class Reach:
    """What `vehicle.link`, `camera.source` and `vehicle.options` must say to reach an emulator."""

    link: str
    source: str | None = None
    options: Mapping[str, str | int | float | bool] = field(default_factory=dict)

    def rewire(self, mission: Mission) -> Mission:
        wiring = {"link": self.link, "options": {**mission.vehicle.options, **self.options}}
        return mission.model_copy(
            update={
                "vehicle": mission.vehicle.model_copy(update=wiring),
                "camera": mission.camera.model_copy(update={"source": self.source}),
            }
        )


@dataclass(frozen=True, slots=True)
class Report:
    score: Score
    longest_gap: float | None
    """Between two motion setpoints, as the emulator read them."""
    setpoints: int


class Every:
    """Keeps a steady rate, and does not make up for missed turns."""

    def __init__(self, period: float) -> None:
        self.period = period
        self._next = -math.inf

    def due(self, now: float) -> bool:
        if now < self._next:
            return False
        self._next = max(self._next, now - self.period / 2) + self.period
        return True


class Emulator(ABC):
    reach: Reach

    def __init__(self, mission: Mission, seed: int, private: bool) -> None:
        """`private`: serve on free ports, not on the vehicle's customary ones."""
        self.mission = mission.model_copy(update={"sim": mission.sim.model_copy(update={"render": True})})
        self.world = World(self.mission, seed, waits_for_arming=True)
        self.epoch = time.monotonic()
        self._hand: Hand | None = None
        self.setpoints = 0
        self._setpoint_at: float | None = None
        self._longest_gap: float | None = None

    @abstractmethod
    def exchange(self) -> None:
        """Reads what has come, commands the world, and sends what is due. Never blocks."""

    @abstractmethod
    def show(self, image: Image, exposed_at: float) -> None:
        """Sends a picture whose delay has passed."""

    @abstractmethod
    def close(self) -> None: ...

    def now(self) -> float:
        return time.monotonic() - self.epoch

    def warm_up(self) -> None:
        """Does now what is slow the first time, before any client is waiting for an answer."""
        picture_of(self.mission.pad).prepare()
        while not self.world.camera.frame() and self.world.time < LONGEST_WARM_UP:
            self.world.advance_to(self.world.time + STEP)
        self.world.read()
        gc.freeze()
        self.epoch = time.monotonic() - self.world.time

    def run(self, keep_going: Callable[[], bool]) -> None:
        while keep_going():
            (self._hand or self.world).advance_to(self.now())
            self.exchange()
            if shot := self.world.camera.newest():
                self.show(self.world.camera.picture(shot), shot.time)
            time.sleep(STEP - self.now() % STEP)

    def rock_over_pad(self) -> None:
        self._hand = Hand(self.world)

    def note_setpoint(self) -> None:
        now = self.now()
        if self._setpoint_at is not None:
            self._longest_gap = max(self._longest_gap or 0.0, now - self._setpoint_at)
        self._setpoint_at = now
        self.setpoints += 1

    def finish(self) -> Report:
        return Report(self.world.finish(), self._longest_gap, self.setpoints)
