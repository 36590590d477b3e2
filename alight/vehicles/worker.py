"""A function that runs in a process of its own, where it can neither hold our GIL nor take us down."""

import os
import socket
import struct
import subprocess
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

_BOOT = "import sys; from alight.vehicles.worker import _serve; _serve(int(sys.argv[1]))"
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
_STDERR = 2
_SEND_TIMEOUT = 2
_SEND_BUFFER = 2**20


class Worker:
    """Calls `function(connection, *arguments)` in a new interpreter. The connection closes if we die.

    Unlike `multiprocessing`, this neither forks our threads nor imports the user's script a second time.
    """

    def __init__(self, function: Callable[..., None], *arguments: Any) -> None:
        ours, theirs = socket.socketpair()
        # A worker that is too stuck to read must not hold up the sender for ever.
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, struct.pack("ll", _SEND_TIMEOUT, 0))
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOT, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=_STDERR,
                pass_fds=[theirs.fileno()],
                env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                # Ctrl-C starts a landing, for which the worker is still needed.
                process_group=0,
            )
        self.pid = self._process.pid
        self.connection = Connection(ours.detach())
        self.connection.send((function, arguments))

    def receive(self, timeout: float) -> Any:
        """Raises `TimeoutError` if the worker is silent, and `OSError` or `EOFError` if it is gone."""
        if not self.connection.poll(timeout):
            raise TimeoutError(f"no answer within {timeout:g} s")
        return self.connection.recv()

    def ask(self, question: Any, timeout: float) -> Any:
        self.connection.send(question)
        return self.receive(timeout)

    def kill(self) -> None:
        """Safe from any thread. Whoever is waiting on the connection wakes up."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        self.connection.close()


def _serve(descriptor: int) -> None:
    connection = Connection(descriptor)
    try:
        function, arguments = connection.recv()
        function(connection, *arguments)
    except (EOFError, BrokenPipeError, ConnectionResetError):
        pass
