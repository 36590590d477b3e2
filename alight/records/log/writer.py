"""Writes a log in short compressed chunks, so that a file cut off anywhere loses only its last one."""

import math
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from mcap.writer import Writer

from alight.frames import Pose, from_euler
from alight.messages import Decision, Observation, Tag, TrueState
from alight.records.log import foxglove, topics
from alight.records.log.topics import Finish, Message, Start, Topic

FLUSH_PERIOD = 0.5
POSE_PERIOD = 0.1
SEQUENCE_RANGE = 2**32


class LogWriter:
    def __init__(self, path: Path, start: Start) -> None:
        self._file = path.open("xb")
        self._mcap = Writer(self._file)
        self._channels: dict[str, int] = {}
        self._now = self._flushed_at = self._posed_at = self._synced_at = -math.inf
        try:
            self._mcap.start(library=f"alight {start.program_version}")
            self._add_metadata(topics.START, start)
            self.flush()
        except OSError:
            self.close()
            raise

    def write_tick(
        self, number: int, observation: Observation, decision: Decision, truth: TrueState | None
    ) -> None:
        self._now = observation.time
        self._add(topics.OBSERVATION, observation, number)
        self._add(topics.DECISION, decision, number)
        if truth:
            self._add(topics.TRUTH, truth, number)
        if decision.transition:
            self._add(topics.MODE, foxglove.mode_change(decision.transition))
        if self._now - self._posed_at > POSE_PERIOD * 0.99:
            self._add_poses(decision, truth)
        if self._now - self._flushed_at >= FLUSH_PERIOD:
            self.flush()

    def write_picture(self, index: int, arrival: float, jpeg: bytes, tags: tuple[Tag, ...]) -> None:
        self._add(topics.IMAGE, foxglove.image(arrival, jpeg), index, arrival)
        self._add(topics.TAGS, foxglove.outlines(arrival, tags), index, arrival)

    def flush(self) -> None:
        self._mcap.flush()
        self._flushed_at = self._now
        # A crash often cuts the power too, and then only what reached the disk survives.
        if time.monotonic() - self._synced_at >= FLUSH_PERIOD * 0.9:
            self._synced_at = time.monotonic()
            os.fsync(self._file.fileno())

    def finish(self, finish: Finish | None) -> None:
        self._mcap.flush()
        if finish:
            self._add_metadata(topics.FINISH, finish)
        self._mcap.finish()
        self._file.flush()
        os.fsync(self._file.fileno())

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()

    def _add_poses(self, decision: Decision, truth: TrueState | None) -> None:
        self._posed_at = self._now
        poses = {}
        if vehicle := decision.vehicle:
            poses[topics.VEHICLE_POSE] = Pose(vehicle.position, vehicle.world_from_body)
            self._add(topics.TRANSFORM, foxglove.world_from_body(self._now, poses[topics.VEHICLE_POSE]))
        if (pad := decision.pad) and math.isfinite(pad.yaw):
            poses[topics.PAD_POSE] = Pose(pad.position, from_euler(0.0, 0.0, pad.yaw))
        if truth:
            poses[topics.TRUE_VEHICLE_POSE] = truth.world_from_body
            poses[topics.TRUE_PAD_POSE] = truth.world_from_pad
        for topic, pose in poses.items():
            self._add(topic, foxglove.pose_in_world(self._now, pose))

    def _add(
        self, topic: Topic[Message], message: Message, sequence: int = 0, at: float | None = None
    ) -> None:
        stamp = foxglove.nanoseconds(self._now if at is None else at)
        self._mcap.add_message(
            self._channel(topic), stamp, topic.encode(message), stamp, sequence % SEQUENCE_RANGE
        )

    def _channel(self, topic: Topic[Any]) -> int:
        if topic.name not in self._channels:
            schema = self._mcap.register_schema(topic.schema_name, "jsonschema", topic.schema)
            self._channels[topic.name] = self._mcap.register_channel(topic.name, "json", schema)
        return self._channels[topic.name]

    def _add_metadata(self, topic: Topic[Message], message: Message) -> None:
        content = {"format_version": str(topics.FORMAT_VERSION), "json": topic.encode(message).decode()}
        self._mcap.add_metadata(topic.name, content)
