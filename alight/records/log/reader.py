"""Reads a log from its start, so that a truncated one opens like any other. It never runs code."""

import struct
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import zstandard
from mcap.exceptions import McapError
from mcap.records import Channel, Chunk, McapRecord, Message, Metadata
from mcap.stream_reader import StreamReader, breakup_chunk
from pydantic import ValidationError

from alight.configs.mission import Mission
from alight.errors import InputError
from alight.messages import Capabilities, Decision, Frame, Observation, TrueState
from alight.records.log import foxglove, topics
from alight.records.log.topics import Finish, Start, Topic

LOG_NAME = "flight.mcap"
MAX_RECORD_BYTES = 64_000_000
DAMAGE = (McapError, struct.error, zstandard.ZstdError, ValueError, OverflowError, MemoryError)


@dataclass(frozen=True, slots=True)
class Entry:
    topic: Topic[Any]
    sequence: int
    """The number of the tick, or of the camera frame."""
    message: Any


class FlightLog:
    """Each method reads the file again, and holds one chunk of it at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        first = next((record for record in self._records() if isinstance(record, Metadata | Channel)), None)
        if not isinstance(first, Metadata) or first.name != topics.START.name:
            raise InputError(f"{path}: not an alight flight log, or cut off before the flight began")
        if (version := first.metadata.get("format_version")) != str(topics.FORMAT_VERSION):
            raise InputError(f"{path}: log format {version}, and this alight reads {topics.FORMAT_VERSION}")
        self.start: Start = self._decode(topics.START, first.metadata.get("json", ""))

    @cached_property
    def mission(self) -> Mission:
        """Settings added since the flight take their defaults, and those removed since are left out."""
        try:
            return Mission.model_validate(self.start.settings, extra="ignore")
        except ValidationError as error:
            problem = error.errors()[0]
            key = ".".join(map(str, problem["loc"]))
            raise InputError(f"{self.path}: cannot use the logged setting {key}: {problem['msg']}") from None

    @property
    def capabilities(self) -> Capabilities:
        return self.start.capabilities

    @property
    def seed(self) -> int:
        return self.start.seed

    def ticks(self) -> Iterator[tuple[Observation, Decision]]:
        observation = None
        for entry in self.entries(topics.OBSERVATION, topics.DECISION):
            if entry.topic is topics.OBSERVATION:
                observation = entry.message
            elif observation:
                yield observation, entry.message

    def truths(self) -> Iterator[TrueState]:
        return (entry.message for entry in self.entries(topics.TRUTH))

    def frames(self) -> Iterator[Frame]:
        return filter(None, map(frame_of, self.entries(topics.IMAGE)))

    def ending(self) -> Finish | None:
        """None if the log stops before the flight did."""
        return next((entry.message for entry in self.entries(topics.FINISH)), None)

    def entries(self, *wanted: Topic[Any]) -> Iterator[Entry]:
        """In the order written, up to the end of the file or the first damage."""
        by_name = {topic.name: topic for topic in wanted}
        by_channel: dict[int, Topic[Any]] = {}
        for record in self._records():
            if isinstance(record, Message) and (topic := by_channel.get(record.channel_id)):
                yield Entry(topic, record.sequence, self._decode(topic, record.data))
            elif isinstance(record, Channel) and record.topic in by_name:
                by_channel[record.id] = by_name[record.topic]
            elif isinstance(record, Metadata) and (topic := by_name.get(record.name)):
                yield Entry(topic, 0, self._decode(topic, record.metadata.get("json", "")))

    def _decode(self, topic: Topic[topics.Message], content: bytes | str) -> topics.Message:
        try:
            return topic.decode(content)
        except ValueError:
            raise InputError(f"{self.path}: damaged: cannot read a message on {topic.name}") from None

    def _records(self) -> Iterator[McapRecord]:
        with self.path.open("rb") as file:
            try:
                for record in StreamReader(
                    file, emit_chunks=True, record_size_limit=MAX_RECORD_BYTES
                ).records:
                    yield from _unpack(record) if isinstance(record, Chunk) else (record,)
            except DAMAGE:
                return


def _unpack(chunk: Chunk) -> list[McapRecord]:
    claimed = zstandard.frame_content_size(chunk.data) if chunk.compression == "zstd" else 0
    if max(claimed, chunk.uncompressed_size) > MAX_RECORD_BYTES or chunk.compression not in ("zstd", ""):
        raise ValueError("not a chunk that alight wrote")
    return breakup_chunk(chunk, validate_crc=True)


def frame_of(entry: Entry) -> Frame | None:
    """Decodes an entry of `topics.IMAGE`, unless it is damaged."""
    from alight.records.annotation import grey_from_jpeg

    try:
        image = grey_from_jpeg(b64decode(entry.message.data))
    except ValueError:
        return None
    return None if image is None else Frame(entry.sequence, foxglove.seconds(entry.message.timestamp), image)


def is_log(path: Path) -> bool:
    try:
        open_log(path)
    except InputError:
        return False
    return True


def open_log(path: str | Path) -> FlightLog:
    """`path` is a log, or the folder that a flight wrote."""
    path = Path(path)
    try:
        return FlightLog(path / LOG_NAME if path.is_dir() else path)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
