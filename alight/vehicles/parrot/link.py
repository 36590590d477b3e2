"""The thread that keeps a Parrot's radio link alive, so that the flight loop never waits for it."""

import socket
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from alight.vehicles.parrot.piloting import HOVER, Deflection, Manoeuvre, Report
from alight.vehicles.vehicle import Clock, drain

LARGEST_DATAGRAM = 65_535
WAKE_PERIOD = 0.02
STICKS_LAST = 0.25
"""A Parrot flies its last tilt for as long as the link lives, so sticks older than this are centred."""
HOVER_REPEATS = 3
REPORTS_KEPT = 256


class Link(ABC):
    """Subclasses speak one protocol. Their hooks all run under `_changed`, which is also the lock."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._changed = threading.Condition()
        self._reports: deque[Report] = deque(maxlen=REPORTS_KEPT)
        self._steered_at = 0.0
        self._hovers_owed = 0
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    def take_reports(self) -> tuple[Report, ...]:
        return drain(self._reports)

    def fly(self, deflection: Deflection, manoeuvre: Manoeuvre | None) -> None:
        with self._changed:
            self._steered_at, self._hovers_owed = self._clock(), HOVER_REPEATS
            if manoeuvre:
                self._perform(manoeuvre)
            self._steer(deflection)

    def close(self) -> None:
        self._closing.set()
        if self._thread:
            self._thread.join()

    def _listen(self, inbox: socket.socket) -> None:
        inbox.settimeout(WAKE_PERIOD)
        self._thread = threading.Thread(target=self._serve, args=(inbox,), name="parrot-link", daemon=True)
        self._thread.start()

    def _wait_until(self, condition: Callable[[], object], timeout: float) -> bool:
        with self._changed:
            return bool(self._changed.wait_for(condition, timeout))

    def _serve(self, inbox: socket.socket) -> None:
        with inbox:
            while not self._closing.is_set():
                datagram = None
                with suppress(OSError):  # Silence, a refusal or a lost network all show as stale telemetry.
                    datagram, (sender, _) = inbox.recvfrom(LARGEST_DATAGRAM)
                with self._changed:
                    if datagram:
                        self._receive(datagram, sender)
                    self._tend()
                    if self._hovers_owed and self._clock() - self._steered_at > STICKS_LAST:
                        self._centre_sticks()
                    self._changed.notify_all()
            with self._changed:
                while self._hovers_owed:
                    self._centre_sticks()

    def _centre_sticks(self) -> None:
        self._hovers_owed -= 1
        self._steer(HOVER)

    @abstractmethod
    def _receive(self, datagram: bytes, sender: str) -> None: ...

    @abstractmethod
    def _tend(self) -> None:
        """Keep-alives and retries. Called at least every `WAKE_PERIOD`."""

    @abstractmethod
    def _steer(self, deflection: Deflection) -> None: ...

    @abstractmethod
    def _perform(self, manoeuvre: Manoeuvre) -> None:
        """Called at every tick until the vehicle's phase shows the result."""
