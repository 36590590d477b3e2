"""The two bases of every camera: one that is handed pictures, and one that fetches them on its own thread."""

import atexit
import threading
from abc import abstractmethod
from collections.abc import Generator

import numpy as np

from alight.messages import Frame
from alight.perception.camera import Image
from alight.vehicles.sender_clock import LONGEST_FRAME_HOLD, SenderClock
from alight.vehicles.vehicle import Camera, Clock

RECONNECT_PAUSE = 0.2
CLOSE_PATIENCE, EXIT_PATIENCE = 0.5, 6.0


class NewestFrame(Camera):
    """Holds one frame. Any thread may `publish`; a picture identical to the last one counts as none."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._arrived = threading.Condition()
        self._received = 0
        self._last_picture: Image | None = None
        self._waiting: Frame | None = None

    def publish(self, image: Image, arrival_time: float | None = None) -> None:
        """Takes grey levels, by rows. The caller must not write to `image` afterwards."""
        if arrival_time is None:
            arrival_time = self._clock()
        frame = Frame(self._received, arrival_time, image)
        self._received += 1
        if self._last_picture is not None and np.array_equal(image, self._last_picture):
            self.fault = "the picture is frozen"
            return
        self._last_picture = image
        self.fault = None
        with self._arrived:
            self._waiting = frame
            self._arrived.notify()

    def newest(self, timeout: float) -> Frame | None:
        with self._arrived:
            self._arrived.wait_for(lambda: self._waiting is not None, timeout)
            frame, self._waiting = self._waiting, None
        return frame

    def close(self) -> None:
        pass


class ReconnectingCamera(NewestFrame):
    """Drains `pictures` on a thread, from construction on, and calls it again whenever it ends or fails."""

    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        self.stamp: float | None = None
        """`pictures` may set this to the sender's time for each one, which takes out the link's jitter."""
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._drain, name="camera", daemon=True)
        # A decoder that is still waiting when the interpreter goes would call back into it, and crash.
        atexit.register(self._end, EXIT_PATIENCE)
        self._thread.start()

    @abstractmethod
    def pictures(self) -> Generator[Image, None, None]:
        """Connects and yields grey pictures. Every wait inside needs a timeout of a few seconds at most."""

    def _drain(self) -> None:
        while not self._closing.is_set():
            try:
                self._drain_one_connection()
                self.fault = "the stream ended"
            except Exception as error:  # Drivers and decoders raise anything, and the flight must go on.
                self.fault = getattr(error, "strerror", None) or str(error) or type(error).__name__
            self._closing.wait(RECONNECT_PAUSE)

    def _drain_one_connection(self) -> None:
        pictures, sender = self.pictures(), SenderClock(LONGEST_FRAME_HOLD)
        for image in pictures:
            if self._closing.is_set():
                pictures.close()
            else:
                self.publish(image, None if self.stamp is None else sender.when(self.stamp, self._clock()))

    def close(self) -> None:
        self._end(CLOSE_PATIENCE)
        if not self._thread.is_alive():
            atexit.unregister(self._end)

    def _end(self, patience: float) -> None:
        self._closing.set()
        self._thread.join(patience)
