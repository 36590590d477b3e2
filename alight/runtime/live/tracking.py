"""The tracker beside the control loop: in its own process, which is replaced if it stalls or dies."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.connection import Connection

from alight.configs.calibration import Calibration
from alight.configs.pad import PadLayout
from alight.configs.settings import Settings
from alight.errors import InputError
from alight.messages import Frame, Hint, Sighting
from alight.perception.picture import picture_of
from alight.perception.tracker import Tracker
from alight.vehicles.vehicle import Camera
from alight.vehicles.worker import Worker

START_TIMEOUT = 60.0
STALL_TIMEOUT = 2.0
FRAME_PATIENCE = 0.1
RESTART_PAUSE = 0.1

log = logging.getLogger(__name__)


class Tracking:
    def __init__(self, camera: Callable[[], Camera | None], settings: Settings) -> None:
        """Starts at once, since that takes a while, and begins to look when `camera()` gives one."""
        self.hint: Hint | None = None
        self.last_frame: Frame | None = None
        self.restarts = 0
        self._camera = camera
        self._arguments = (settings.camera.calibration, settings.pad)
        self._results: deque[tuple[Frame, Sighting]] = deque(maxlen=1)
        self._closing = threading.Event()
        self._replacing = threading.Lock()
        self.worker = Worker(_track, *self._arguments)
        self._thread = threading.Thread(target=self._supervise, name="tracking", daemon=True)
        self._thread.start()

    def take(self) -> tuple[Frame, Sighting] | None:
        return self._results.pop() if self._results else None

    def close(self) -> None:
        with self._replacing:
            self._closing.set()
            self.worker.kill()
        self._thread.join()

    def _supervise(self) -> None:
        while True:
            with closing(self.worker), suppress(OSError, EOFError):
                self._feed()
            self._closing.wait(RESTART_PAUSE)
            with self._replacing:
                if self._closing.is_set():
                    return
                self.hint = None
                self.restarts += 1
                self.worker = Worker(_track, *self._arguments)
            log.warning("The tracker stalled or crashed, and was started again.")

    def _feed(self) -> None:
        self.worker.receive(START_TIMEOUT)
        while not self._closing.is_set():
            if (camera := self._camera()) is None:
                self._closing.wait(FRAME_PATIENCE)
            elif frame := camera.newest(FRAME_PATIENCE):
                self.last_frame = frame
                if sighting := self.worker.ask((frame, self.hint), STALL_TIMEOUT):
                    self._results.append((frame, sighting))


def _track(connection: Connection, calibration: Calibration, pad: PadLayout) -> None:
    trackers = {(calibration.height, calibration.width): Tracker(calibration, pad)}
    picture_of(pad).prepare()
    connection.send("ready")
    while True:
        frame, hint = connection.recv()
        height, width = shape = frame.image.shape
        # A picture of another shape than the calibration's is no picture, and the preflight check says why.
        with suppress(InputError):
            if shape not in trackers:
                trackers = {shape: Tracker(calibration.rescaled(width, height), pad)}
        connection.send(trackers[shape].track(frame, hint) if shape in trackers else None)
