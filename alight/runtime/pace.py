"""Holds a simulation to the wall clock."""

import time

from alight.messages import Observation

MOST_CATCHING_UP = 0.1


class Pace:
    """A listener that sleeps until each tick is due. After a stall it does not race to catch up."""

    def __init__(self) -> None:
        self._lead = -float("inf")

    def __call__(self, observation: Observation, *_: object) -> None:
        now = time.monotonic()
        self._lead = max(self._lead, now - observation.time - MOST_CATCHING_UP)
        time.sleep(max(0.0, observation.time + self._lead - now))
