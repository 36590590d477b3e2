import subprocess
import sys

PROGRAM = """
import atexit, threading, time
from alight.vehicles.cameras.newest import ReconnectingCamera

class Silent(ReconnectingCamera):
    def pictures(self):
        time.sleep(1.2)
        yield from ()

atexit.register(lambda: print([thread.name for thread in threading.enumerate()]))
camera = Silent(time.monotonic)
time.sleep(0.1)
camera.close()
"""


def test_no_camera_thread_outlives_the_interpreter():
    ended = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True)
    assert ended.stdout.strip() == "['MainThread']"
