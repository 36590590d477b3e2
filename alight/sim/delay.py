"""Things on their way from one place to another."""

from collections import deque
from typing import Generic, TypeVar

Item = TypeVar("Item")

ROUNDING = 1e-9


class DelayLine(Generic[Item]):
    """Nothing overtakes: an item that is due before the one ahead of it arrives with that one."""

    def __init__(self, capacity: int = 1000) -> None:
        """Past `capacity`, the oldest items that nobody has collected are dropped."""
        self._items: deque[tuple[float, Item]] = deque(maxlen=capacity)

    def put(self, due: float, item: Item) -> None:
        self._items.append((due, item))

    def take(self, now: float) -> list[Item]:
        items, arrived = self._items, []
        while items and items[0][0] <= now + ROUNDING:
            arrived.append(items.popleft()[1])
        return arrived
