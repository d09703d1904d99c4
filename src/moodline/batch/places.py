"""Where conversations are worked on: threads in this process, or a Dask cluster."""

import gc
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from time import monotonic
from typing import Protocol

from moodline import progress
from moodline.batch import worker
from moodline.batch.inputs import Item
from moodline.batch.outcome import Failure
from moodline.batch.worker import Job
from moodline.errors import InputError, MoodlineError
from moodline.report import Report

Result = Future[Report | Failure]

_CONNECT_SECONDS = 15
_RECOUNT_SECONDS = 2


class Place(Protocol):
    @property
    def capacity(self) -> int:
        """How many conversations to have under way."""

    def submit(self, item: Item) -> Result: ...

    def collect(self, item: Item, result: Result) -> Report | Failure: ...

    def close(self) -> None: ...


@contextmanager
def opened_place(job: Job, scheduler: str | None) -> Iterator[Place]:
    place: Place = Cluster(job, scheduler) if scheduler else Local(job)
    with closing(place):
        yield place


class Local:
    """Opens no model until there is work, so a run with nothing left to do needs none."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._pool: ThreadPoolExecutor | None = None

    @property
    def capacity(self) -> int:
        return 1 if self._worker.width == 1 else 2 * self._worker.width

    def submit(self, item: Item) -> Result:
        if self._worker.width > 1:
            self._pool = self._pool or ThreadPoolExecutor(self._worker.width)
            return self._pool.submit(self._worker.process, item.label, item.content)
        # In the main thread, Ctrl-C stops a long conversation at once.
        result: Result = Future()
        result.set_result(self._worker.process(item.label, item.content))
        return result

    def collect(self, item: Item, result: Result) -> Report | Failure:
        return result.result()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
        worker.release(self._job)
        # The index is built next, in the memory that the models leave.
        gc.collect()

    @property
    def _worker(self) -> worker.Worker:
        return worker.worker_for(self._job)


class Cluster:
    def __init__(self, job: Job, address: str) -> None:
        try:
            from distributed import Client
            from distributed.comm.addressing import get_address_host_port
        except ImportError:
            raise InputError(
                '--scheduler needs an extra: pip install ".[cluster]" in a clone'
            ) from None
        self._job = job
        self._address = address
        try:
            # A client that fails on a malformed address hangs when it is collected.
            get_address_host_port(address)
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (ValueError, TypeError) as error:
            raise InputError(f"{address} is not a Dask scheduler's address: {error}") from None
        except OSError as error:
            raise MoodlineError(f"Can't reach a Dask scheduler at {address}: {error}") from None
        self._executor = self._client.get_executor(pure=False)
        self._threads = 0
        self._counted_at = -float("inf")
        if not self._client.nthreads():
            progress.announce(f"Waiting for workers to join {address}.")

    @property
    def capacity(self) -> int:
        # Workers come and go, as a queue such as SLURM's grants them.
        if monotonic() - self._counted_at > _RECOUNT_SECONDS:
            with self._connected():
                self._threads = sum(self._client.nthreads().values())
            self._counted_at = monotonic()
        return 4 * max(self._threads, 4)

    def submit(self, item: Item) -> Result:
        with self._connected():
            result: Result = self._executor.submit(
                worker.process, self._job, item.label, item.content
            )
        return result

    def collect(self, item: Item, result: Result) -> Report | Failure:
        from distributed import KilledWorker

        try:
            with self._connected():
                return result.result()
        except KilledWorker:
            cause = "Each worker that took it died, perhaps for lack of memory."
            return Failure(item.label, cause, bad_input=False)

    def close(self) -> None:
        with suppress(OSError, RuntimeError):
            if self._client.status == "running":
                self._executor.shutdown(wait=False)
                self._client.run(worker.release, self._job, on_error="ignore")
        self._client.close()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                raise MoodlineError(f"Lost the Dask scheduler at {self._address}.") from error
            raise
