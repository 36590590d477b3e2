"""Flies trials in this process, in a pool of processes, or on a Dask cluster."""

import os
import signal
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from functools import partial
from itertools import islice
from threading import Thread

from loky import ProcessPoolExecutor, cpu_count

from alight.errors import FlightError, InputError
from alight.runtime.campaign.trial import Row, Trial, fly_trial

QUEUED_PER_WORKER = 4
"""No more trials than this wait for each worker, so that memory does not grow with the campaign."""
MAX_JOBS = 512
CLUSTER_TIMEOUT = 20
DIED = "the process that flew it died"
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")

Rows = Generator[Row, None, None]


def process_count(jobs: int | None) -> int:
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs: must be from 1 to {MAX_JOBS}, not {jobs}")
    return jobs or cpu_count()


def in_processes(trials: Iterator[Trial], jobs: int) -> Rows:
    """A process that dies takes the pool with it. Its trials are then flown singly, to find which."""
    suspects: list[Trial] = []
    while True:
        yield from _in_one_pool(trials, jobs, suspects)
        if not suspects:
            return
        while suspects:
            culprits: list[Trial] = []
            yield from _in_one_pool(iter([suspects.pop()]), 1, culprits)
            yield from (trial.failed(FlightError(DIED)) for trial in culprits)


def _in_one_pool(trials: Iterator[Trial], jobs: int, unfinished: list[Trial]) -> Rows:
    with _pool(jobs) as pool:
        yield from _as_they_finish(pool, trials, jobs, unfinished)


@contextmanager
def batches_in_order(jobs: int) -> Iterator[Callable[[Iterable[Trial]], Iterator[Row]]]:
    """Gives a function that flies one batch after another on the same processes."""
    if jobs == 1:
        yield partial(map, fly_trial)
        return
    try:
        with _pool(jobs) as pool:
            yield partial(pool.map, fly_trial)
    except BrokenExecutor:
        raise FlightError(DIED) from None


@contextmanager
def _pool(jobs: int) -> Iterator[Executor]:
    pool = ProcessPoolExecutor(jobs, initializer=_serve, initargs=(os.getpid(),), env=ONE_THREAD)
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive one that is killed."""

    def leave_when_orphaned() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=leave_when_orphaned, daemon=True).start()


def on_cluster(trials: Iterator[Trial], address: str) -> Rows:
    """Dask itself gives the trials of a worker that dies to the others."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'a scheduler needs Dask; in a clone of alight, run: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=CLUSTER_TIMEOUT, set_as_default=False)
    except ValueError as error:
        raise InputError(f"scheduler '{address}': {error}") from None
    except OSError:
        raise FlightError(f"no Dask scheduler answers at {address}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CLUSTER_TIMEOUT)
        except TimeoutError:
            raise FlightError(f"the Dask scheduler at {address} has no workers") from None
        unfinished: list[Trial] = []
        threads = sum(client.nthreads().values())
        yield from _as_they_finish(client.get_executor(pure=False), trials, threads, unfinished)
        if unfinished:
            raise FlightError(f"the Dask scheduler at {address} was lost")


def _as_they_finish(
    executor: Executor, trials: Iterator[Trial], workers: int, unfinished: list[Trial]
) -> Rows:
    """If the executor breaks, it stops, and the trials that were under way are added to `unfinished`."""
    pending: dict[Future[Row], Trial] = {}
    while True:
        for trial in islice(trials, 0 if unfinished else QUEUED_PER_WORKER * workers - len(pending)):
            try:
                pending[executor.submit(fly_trial, trial)] = trial
            except BrokenExecutor:
                unfinished.append(trial)
        if not pending:
            return
        for future in wait(pending, return_when=FIRST_COMPLETED).done:
            trial = pending.pop(future)
            if future.cancelled() or isinstance(future.exception(), BrokenExecutor):
                unfinished.append(trial)
            elif error := future.exception():
                yield trial.failed(error)
            else:
                yield future.result()
