"""Does slow work, such as writing to disk, beside the control loop."""

from collections.abc import Callable
from queue import Empty, Full, Queue
from threading import Thread

Job = Callable[[], object]
IDLE_AFTER = 0.25


class Background:
    """Runs jobs in order on one thread. After a job has raised, the rest are discarded."""

    def __init__(self, capacity: int, may_wait: bool, when_idle: Job = lambda: None) -> None:
        """When `capacity` jobs are waiting, a new one is dropped, unless the caller `may_wait`."""
        self.dropped = 0
        self.failure: Exception | None = None
        self._may_wait = may_wait
        self._when_idle = when_idle
        self._jobs: Queue[Job | None] = Queue(capacity)
        self._thread = Thread(target=self._run, name="alight-records", daemon=True)
        self._thread.start()

    def submit(self, job: Job) -> None:
        try:
            self._jobs.put(job, block=self._may_wait)
        except Full:
            self.dropped += 1

    def finish(self, last_job: Job) -> None:
        self._jobs.put(last_job)
        self._jobs.put(None)
        self._thread.join()

    def _run(self) -> None:
        while job := self._next():
            try:
                if self.failure is None:
                    job()
            except Exception as error:
                self.failure = error

    def _next(self) -> Job | None:
        try:
            return self._jobs.get(timeout=IDLE_AFTER)
        except Empty:
            return self._when_idle
