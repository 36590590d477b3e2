"""Runs the flight's own tracker over footage."""

from alight.runtime.replay.run import Replay, replay

__all__ = ["Replay", "replay"]
