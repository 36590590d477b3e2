"""Writes the videos and bags that tests read back."""

from fractions import Fraction

import av
import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

MILLISECOND = Fraction(1, 1000)


def write_video(path, images, times=None, codec="libx264", rotation=0, options=None):
    """Without `times`, at 25 frames a second."""
    with av.open(str(path), "w", options=options or {}) as container:
        stream = container.add_stream(codec, rate=25)
        stream.height, stream.width = images[0].shape
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        stream.options = {"crf": "16", "preset": "veryfast"} if codec == "libx264" else {}
        if times:
            stream.codec_context.time_base = MILLISECOND
        if rotation:
            stream.set_display_rotation(rotation)
        for index, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(image, "gray")
            frame.pts = round(times[index] * 1000) if times else index
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


class BagWriter:
    def __init__(self, kind):
        self.kind = kind
        self.store = get_typestore(Stores.ROS1_NOETIC if kind == "ros1" else Stores.ROS2_HUMBLE)
        self.messages = []

    def add(self, topic, name, time, **fields):
        types = self.store.types
        stamp = types["builtin_interfaces/msg/Time"](1_700_000_000 + int(time), round(time % 1 * 1e9))
        header = types["std_msgs/msg/Header"](*[0] * (self.kind == "ros1"), stamp, "camera")
        self.messages.append((topic, types[f"sensor_msgs/msg/{name}"](header, **fields)))

    def add_image(self, topic, time, pixels, encoding, padding=0):
        rows = np.pad(pixels.reshape(len(pixels), -1).view(np.uint8), ((0, 0), (0, padding)))
        size = {"height": pixels.shape[0], "width": pixels.shape[1], "step": rows.shape[1]}
        self.add(topic, "Image", time, **size, encoding=encoding, is_bigendian=0, data=rows.ravel())

    def add_camera_info(self, topic, width, height, focal, rectified_focal=0.0):
        def matrix(f):
            return np.array([[f, 0, width / 2], [0, f, height / 2], [0, 0, 1.0]])

        arrays = {
            "d": np.array([-0.1, 0.01, 0, 0, 0]),
            "k": matrix(focal).ravel(),
            "r": np.eye(3).ravel(),
            "p": np.pad(matrix(rectified_focal), ((0, 0), (0, 1))).ravel(),
        }
        arrays = {name.upper() if self.kind == "ros1" else name: value for name, value in arrays.items()}
        region = self.store.types["sensor_msgs/msg/RegionOfInterest"](0, 0, 0, 0, False)
        rest = {"distortion_model": "plumb_bob", "binning_x": 0, "binning_y": 0, "roi": region}
        self.add(topic, "CameraInfo", 0, width=width, height=height, **arrays, **rest)

    def write(self, folder):
        if self.kind == "ros1":
            writer, serialise = rosbag1.Writer(path := folder / "flight.bag"), self.store.serialize_ros1
        else:
            storage = rosbag2.StoragePlugin[self.kind.upper()]
            writer = rosbag2.Writer(path := folder / "flight", version=8, storage_plugin=storage)
            serialise = self.store.serialize_cdr
        connections = {}
        with writer:
            for order, (topic, message) in enumerate(self.messages):
                if topic not in connections:
                    connections[topic] = writer.add_connection(
                        topic, message.__msgtype__, typestore=self.store
                    )
                writer.write(connections[topic], 10**9 + order, serialise(message, message.__msgtype__))
        return path
