"""An emulator in a process of its own, on private ports."""

import queue
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from typing import Any, Self

from alight.configs.mission import Mission
from alight.errors import FlightError, InputError
from alight.messages import TrueState
from alight.sim.emulators.emulator import Emulator, Every, Reach, Report
from alight.sim.emulators.registry import find_emulator
from alight.vehicles.worker import Worker

ANSWER_TIMEOUT = 60.0
CLOSING_TIME = 2.0
TRUTH_PERIOD = 0.02
STOPPED = "the emulator stopped"


class EmulatorProcess:
    def __init__(self, mission: Mission, seed: int = 0) -> None:
        self.cut_short: str | None = None
        self._truth: TrueState | None = None
        self._answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._worker = Worker(_emulate, find_emulator(mission.vehicle.kind), mission, seed)
        self._listener = threading.Thread(target=self._listen, name="emulator", daemon=True)
        self._listener.start()
        try:
            self.reach: Reach = self._answer()
            self.epoch: float = self._answer()
        except BaseException:
            self.close()
            raise
        self.mission = self.reach.rewire(mission)

    def truth(self) -> TrueState | None:
        return self._truth

    def call(self, action: str | Callable[..., Any], *arguments: Any) -> Any:
        """Runs the emulator's method, or an importable `action(emulator, *arguments)`, between steps."""
        try:
            self._worker.connection.send((action, arguments))
        except OSError as error:
            raise FlightError(STOPPED) from error
        return self._answer()

    def finish(self) -> Report:
        return self.call("finish")

    def close(self) -> None:
        with suppress(OSError):
            self._worker.connection.send(None)
        self._listener.join(CLOSING_TIME)
        self._worker.kill()
        self._listener.join()
        self._worker.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _answer(self) -> Any:
        try:
            answer = self._answers.get(timeout=ANSWER_TIMEOUT)
        except queue.Empty:
            raise FlightError("the emulator does not answer") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                match self._worker.connection.recv():
                    case ("truth", truth, cut_short):
                        self._truth, self.cut_short = truth, cut_short
                    case ("answer", answer):
                        self._answers.put(answer)
        self.cut_short = self.cut_short or STOPPED
        self._answers.put(FlightError(STOPPED))


def _emulate(connection: Connection, kind: type[Emulator], mission: Mission, seed: int) -> None:
    try:
        emulator = kind(mission, seed, True)
    except (InputError, FlightError) as error:
        connection.send(("answer", error))
        return
    emulator.warm_up()
    connection.send(("answer", emulator.reach))
    connection.send(("answer", emulator.epoch))
    telling = Every(TRUTH_PERIOD)

    def attend() -> bool:
        if telling.due(emulator.world.time):
            connection.send(("truth", emulator.world.truth(), emulator.world.cut_short))
        if not connection.poll():
            return True
        if (order := connection.recv()) is None:
            return False
        action, arguments = order
        answer = (
            getattr(emulator, action)(*arguments) if isinstance(action, str) else action(emulator, *arguments)
        )
        connection.send(("answer", answer))
        return not isinstance(answer, Report)

    with closing(emulator):
        emulator.run(attend)
    connection.close()
