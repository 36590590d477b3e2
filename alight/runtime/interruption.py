"""Turns Ctrl-C, SIGTERM and SIGHUP into an order to abort, so that the flight ends properly."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Interruption:
    def __init__(self, leave_after: int | None = None) -> None:
        """After `leave_after` requests the loop stops without landing. None: it never leaves a vehicle."""
        self.leave_after = leave_after
        self.requests = 0
        self._taken = 0

    def request(self) -> None:
        """Safe from a signal handler or another thread."""
        self.requests += 1

    def take(self) -> bool:
        """Whether a request has come since the last call."""
        taken, self._taken = self._taken, self.requests
        return self._taken != taken

    @property
    def cut_short(self) -> str | None:
        return "interrupted" if self.leave_after and self.requests >= self.leave_after else None

    @contextmanager
    def on_signals(self) -> Iterator[None]:
        """Only the main thread can take signals, so elsewhere this does nothing."""
        in_main_thread = threading.current_thread() is threading.main_thread()
        # A signal that the user chose to ignore, as with nohup, stays ignored.
        wanted = [
            number
            for number in SIGNALS
            if in_main_thread and (number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN)
        ]
        previous = {number: signal.signal(number, lambda *_: self.request()) for number in wanted}
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)
