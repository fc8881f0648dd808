"""What the server needs of a database, and the threads on which transactions run."""

import asyncio
import contextlib
import queue
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar

from scopa.server import metrics
from scopa.server.errors import Reason, Refusal

_P = ParamSpec("_P")
_T = TypeVar("_T")
Row = tuple[Any, ...]
_Work = Callable[["Transaction"], Any]

TIMEOUT = 8  # seconds after which a silent database counts as unreachable
_FULL_FOR = 5  # seconds for which a disk counts as full after a write has found it so


class StoreError(Refusal):
    """The database is unreachable or full. A write that fails so may still have been committed."""

    def __init__(self, cause: str, full: bool = False) -> None:
        super().__init__(Reason.STORE_UNAVAILABLE, "the server cannot reach its database: try again shortly")
        self.cause, self.full = cause, full


class Rewound(StoreError):
    """The database has lost commits that this server has seen, so what it holds in memory is wrong."""

    def __init__(self) -> None:
        super().__init__("the database has lost recent moves, as in a restore or a failover")


class Transaction(ABC):
    """One connection, used by one thread. A query sees it only inside a transaction."""

    now_ms: str  # SQL for the database's own wall clock

    @abstractmethod
    def execute(self, sql: str, *params: object) -> list[Any]:
        """Run one statement with `?` for each parameter, and give its rows."""

    @abstractmethod
    def rows(self, *columns: str) -> str:
        """SQL for a table `given` of the "name TYPE" columns, filled by one parameter: a JSON list of rows.

        This is how many rows go in one statement, and so in one round trip and one release of the GIL.
        """

    @abstractmethod
    def insert_new(self, table: str, columns: Sequence[str], rows: Sequence[Row]) -> set[Any]:
        """Insert the rows whose keys are free, and give the first field of each of those.

        `columns` are all of the table's, as for `rows`. Every move comes this way.
        """

    @abstractmethod
    def hint(self, lines: Sequence[str]) -> None:
        """On commit, tell the other replicas what to read. Hints can be lost."""

    @abstractmethod
    def transact(self, work: Callable[["Transaction"], _T], write: bool) -> _T:
        """Run `work` in a transaction. Raises StoreError."""

    @abstractmethod
    def close(self) -> None: ...


class Database(ABC):
    shared: bool  # whether other replicas may be writing to it

    def __init__(self, writers: Sequence[Transaction], readers: Sequence[Transaction]) -> None:
        self._writers, self._readers = _Threads(writers, write=True), _Threads(readers, write=False)
        self.failures = 0
        self._full_until = 0.0

    @property
    def full(self) -> bool:
        """A write that succeeds does not disprove this: it may have fitted in a page that was there."""
        return time.monotonic() < self._full_until

    async def write(
        self, work: Callable[Concatenate[Transaction, _P], _T], *args: _P.args, **kwargs: _P.kwargs
    ) -> _T:
        """Run `work` on another thread and commit it. After a deadlock it is run again."""
        return await self._run(self._writers, lambda tx: work(tx, *args, **kwargs))

    async def read(
        self, work: Callable[Concatenate[Transaction, _P], _T], *args: _P.args, **kwargs: _P.kwargs
    ) -> _T:
        """Run `work`, which only reads, on another thread."""
        return await self._run(self._readers, lambda tx: work(tx, *args, **kwargs))

    async def _run(self, threads: "_Threads", work: Callable[[Transaction], _T]) -> _T:
        try:
            result: _T = await threads.run(work)
        except StoreError as error:
            self.failures += 1
            if error.full:
                self._full_until = time.monotonic() + _FULL_FOR
            metrics.STORE_ERRORS.inc()
            raise
        return result

    @abstractmethod
    async def listen(self, on_hints: Callable[[list[str]], None]) -> None:
        """Pass on the hints of other replicas, until cancelled."""

    def close(self) -> None:
        self._readers.stop()
        self._writers.stop()


class _Threads:
    """A thread for each connection. They are daemons, so a frozen database cannot hold up the exit."""

    def __init__(self, connections: Sequence[Transaction], write: bool) -> None:
        self._jobs: queue.SimpleQueue[tuple[_Work, asyncio.Future[Any]] | None] = queue.SimpleQueue()
        self._threads = [
            threading.Thread(target=self._serve, args=(connection, write), name="store", daemon=True)
            for connection in connections
        ]
        for thread in self._threads:
            thread.start()

    async def run(self, work: _Work) -> Any:
        loop = asyncio.get_running_loop()
        future = loop.create_future()
        timer = loop.call_later(TIMEOUT, _time_out, future)
        self._jobs.put((work, future))
        try:
            return await future
        finally:
            timer.cancel()

    def _serve(self, connection: Transaction, write: bool) -> None:
        while job := self._jobs.get():
            work, future = job
            if future.done():
                continue
            result, error = None, None
            try:
                result = connection.transact(work, write)
            except Exception as raised:
                error = raised
            with contextlib.suppress(RuntimeError):  # the loop has closed
                future.get_loop().call_soon_threadsafe(_settle, future, result, error)
        connection.close()

    def stop(self) -> None:
        for _ in self._threads:
            self._jobs.put(None)
        for thread in self._threads:
            thread.join(0.5 / len(self._threads))


def _time_out(future: asyncio.Future[Any]) -> None:
    _settle(future, None, StoreError(f"no answer in {TIMEOUT} seconds"))


def _settle(future: asyncio.Future[Any], result: object, error: Exception | None) -> None:
    if future.done():
        return
    if error:
        future.set_exception(error)
    else:
        future.set_result(result)
