"""The pictures on one topic of a ROS 1 or ROS 2 bag, with their CameraInfo if it was recorded."""

import io
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from alight.configs.calibration import Calibration, require_plausible
from alight.configs.calibration_files import intrinsics
from alight.errors import InputError
from alight.vehicles.footage.footage import Footage, Picture
from alight.vehicles.footage.photos import decode_image
from alight.vehicles.footage.ros_image import grey_from_message

RAW = "sensor_msgs/msg/Image"
COMPRESSED = "sensor_msgs/msg/CompressedImage"
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
NANOSECOND = 1e-9


class Bag(Footage):
    option = "--topic"

    def __init__(self, path: Path, topic: str | None = None) -> None:
        super().__init__(path)
        try:
            with self._open() as bag:
                self._topic = self._choose_topic(bag, topic)
                self.length = bag.topics[self._topic].msgcount
                self._read_calibration(bag)
        except InputError:
            raise
        except Exception as error:  # Damage surfaces as the errors of SQLite, zstd, lz4, struct and more.
            raise InputError(
                f"{path}: cannot be read as a ROS bag ({error}). If its recording was cut short, "
                "repair it with `rosbag reindex`, `ros2 bag reindex` or `mcap recover`."
            ) from error

    @contextmanager
    def _open(self) -> Iterator[AnyReader]:
        # Bags from before ROS 2 Iron do not describe their own messages.
        with AnyReader([self.path], default_typestore=get_typestore(Stores.ROS2_HUMBLE)) as bag:
            yield bag

    def _choose_topic(self, bag: AnyReader, wanted: str | None) -> str:
        topics = [name for name, topic in bag.topics.items() if topic.msgtype in (RAW, COMPRESSED)]
        if not topics:
            raise InputError(f"{self.path}: it has no Image or CompressedImage topic")
        if wanted:
            choices = [name for name in topics if name.strip("/") == wanted.strip("/")]
        else:
            choices = [
                name
                for name in topics
                if "depth" not in name.lower() and name.rpartition("/compressed")[0] not in topics
            ]
        if len(choices) != 1:
            raise InputError(f"{self.path}: choose one of its image topics with --topic: {', '.join(topics)}")
        return choices[0]

    def _read_calibration(self, bag: AnyReader) -> None:
        namespace, _, name = self._topic.removesuffix("/compressed").rpartition("/")
        connections = [
            connection
            for connection in bag.connections
            if connection.msgtype == CAMERA_INFO and connection.topic.rpartition("/")[0] == namespace
        ]
        first = next(bag.messages(connections), None) if connections else None
        if first is None:
            return
        connection, _, data = first
        try:
            self.calibration = _calibration(
                bag.deserialize(data, CAMERA_INFO), rectified="rect" in name.split("_")
            )
        except ValueError as error:
            self.notes.append(f"{connection.topic} is not used: {error}.")

    def _read(self) -> Generator[Picture, None, None]:
        start = None
        for index, (message, recorded) in enumerate(self._messages()):
            stamp = message.header.stamp.sec * 10**9 + message.header.stamp.nanosec or recorded
            start = stamp if start is None else start
            try:
                raw = message.__msgtype__ == RAW
                image = grey_from_message(message) if raw else decode_image(io.BytesIO(message.data))[0]
            except ValueError as error:
                self._note_fault(f"Message {index} on {self._topic} was left out: {error}.")
            else:
                yield Picture(index, (stamp - start) * NANOSECOND, image)

    def _messages(self) -> Iterator[tuple[Any, int]]:
        count = 0
        try:
            with self._open() as bag:
                for connection, recorded, data in bag.messages(bag.topics[self._topic].connections):
                    yield bag.deserialize(data, connection.msgtype), recorded
                    count += 1
        except Exception as error:
            self.faults.append(f"The bag breaks off after {count} of {self.length} pictures ({error}).")


def _calibration(info: Any, rectified: bool) -> Calibration:
    def field(name: str) -> list[float]:
        return getattr(info, name if hasattr(info, name) else name.upper()).tolist()  # Capitals in ROS 1.

    size = (info.width, info.height)
    if (info.roi.width, info.roi.height) not in ((0, 0), size):
        raise ValueError("its pictures are a region of the sensor")
    if rectified:
        projection = field("p")
        fields = intrinsics(size, projection[0:3] + projection[4:7] + projection[8:11], "none", ())
    else:
        fields = intrinsics(size, field("k"), info.distortion_model or "plumb_bob", field("d"))
    return require_plausible(Calibration(**fields))
