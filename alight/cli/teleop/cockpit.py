"""Joins the keyboard and the display to a flight."""

import signal
from contextlib import ExitStack

from rich.live import Live

from alight.cli.output import console
from alight.cli.teleop.display import screen
from alight.cli.teleop.hands import Hands
from alight.cli.teleop.keyboard import pressed_keys, single_keys
from alight.configs.settings import Settings
from alight.messages import Decision, Observation

REFRESH_RATE = 10


class Cockpit:
    """A listener. It takes the terminal at the first tick, so that the question before arming still works."""

    def __init__(self, settings: Settings) -> None:
        self.hands = Hands(settings, self._keys, lambda: signal.raise_signal(signal.SIGINT))
        self._terminal = ExitStack()
        self._open = False

    def __call__(self, observation: Observation, decision: Decision, *_: object) -> None:
        if decision.outcome:
            self.close()
        elif not self._open:
            self._open = True
            self._terminal.enter_context(single_keys())
            # Live draws on a thread of its own, so a slow terminal never delays a setpoint.
            display = Live(
                console=console(stderr=True),
                get_renderable=lambda: screen(self.hands),
                refresh_per_second=REFRESH_RATE,
                transient=True,
                redirect_stdout=False,
            )
            self._terminal.enter_context(display)

    def close(self) -> None:
        self._terminal.close()

    def _keys(self) -> str:
        return pressed_keys() if self._open else ""
