"""What the server needs of a database, and the threads on which transactions run."""

import asyncio
import contextlib
import queue
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar

from scopa.server import metrics, tracing
from scopa.server.errors import Reason, Refusal
from scopa.server.store.notifications import Notification

_P = ParamSpec("_P")
_T = TypeVar("_T")
Row = tuple[Any, ...]
Statement = tuple[str, *tuple[object, ...]]  # SQL, and its parameters
_Work = Callable[["Transaction"], Any]
_Job = tuple[_Work, asyncio.Future[Any]] | None  # None stops a thread

TIMEOUT = 8  # seconds after which an unfinished transaction counts as failed
_FULL_FOR = 5  # seconds for which the disk counts as full after a write has failed for lack of space


class StoreError(Refusal):
    """An outage: the database is unreachable, read-only or full. The write may still have been committed."""

    def __init__(self, cause: str, full: bool = False) -> None:
        super().__init__(Reason.STORE_UNAVAILABLE, "the server cannot reach its database: try again shortly")
        self.cause, self.full = cause, full


class QueryError(Exception):
    """The database works, but refused a statement: a mistake in our SQL, a broken constraint or bad data.

    Nothing was committed. Unlike an outage, it does not stop the clocks, and a retry would fail again.
    """


class CommitsLost(StoreError):
    """The database has lost commits that this server has seen, so the matches in memory are wrong."""

    def __init__(self) -> None:
        super().__init__("the database has lost recent moves, as in a restore or a failover")


class Transaction(ABC):
    """One connection, used by one thread. A query sees it only inside a transaction."""

    now_ms: str  # SQL for the database's own wall clock
    for_key_share = ""  # SQL that ends a SELECT, so that its rows cannot be deleted until the commit
    # Unless it is None, `transact` leaves its notifications here, and does not send them itself.
    unsent: Sequence[Notification] | None = None

    @abstractmethod
    def execute(self, sql: str, *params: object) -> list[Any]:
        """Run one statement with `?` for each parameter, and give its rows."""

    def execute_alone(self, *statements: Statement) -> list[list[Any]]:
        """Run statements that need no others in their transaction, and give the rows of each.

        PostgreSQL runs and commits them in one round trip, unless a transaction is open, and keeps their
        plans. So the SQL must be a fixed text, no parameter may be secret, and a second run must do no harm.
        """
        return [self.execute(*each) for each in statements]

    @abstractmethod
    def rows(self, *columns: str) -> str:
        """SQL for a table `given` of the "name TYPE" columns, filled by one parameter: a JSON list of rows.

        With it, one statement handles many rows, at the cost of one round trip and one release of the GIL.
        """

    @abstractmethod
    def insert_new(self, table: str, columns: Sequence[str], rows: Sequence[Row]) -> set[Any]:
        """Insert the rows whose primary keys are not taken, and give the first field of each of those.

        `columns` lists all the table's columns, as for `rows`.
        """

    def notify(self, notifications: Iterable[Notification]) -> None:  # noqa: B027
        """Tell the other replicas, if there can be any, once this transaction has committed."""

    @abstractmethod
    def transact(self, work: Callable[["Transaction"], _T], write: bool) -> _T:
        """Run `work` in a transaction. Raises StoreError or QueryError."""

    @abstractmethod
    def interrupt(self) -> None:
        """From another thread: stop waiting for the database, because the transaction has been given up."""

    @abstractmethod
    def close(self) -> None: ...


class Database(ABC):
    shared: bool  # whether other replicas may be writing to it

    def __init__(self, writers: Sequence[Transaction], readers: Sequence[Transaction]) -> None:
        self._writers, self._readers = _Threads(writers, write=True), _Threads(readers, write=False)
        self.failures = 0  # transactions that have raised StoreError
        self._full_until = 0.0

    @property
    def full(self) -> bool:
        """Whether the disk was full just now. Writes that fit in an existing page succeed even then."""
        return time.monotonic() < self._full_until

    async def write(
        self, work: Callable[Concatenate[Transaction, _P], _T], *args: _P.args, **kwargs: _P.kwargs
    ) -> _T:
        """Run `work` on another thread and commit it. After a deadlock it is run again."""
        started, failed = time.monotonic(), False
        try:
            return await self._run(self._writers, lambda tx: work(tx, *args, **kwargs))
        except (StoreError, QueryError):
            failed = True
            raise
        finally:
            if tracing.tracer:
                tracing.tracer.record_commit(time.monotonic() - started, failed)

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

    async def listen(self, on_notification: Callable[[Notification], None] | None) -> None:  # noqa: B027
        """Watch the link to a shared database, and pass on other replicas' notifications, until cancelled."""

    def publish_through(self, publish: Callable[[Sequence[Notification]], None]) -> None:
        """From now on, hand committed notifications to `publish`, on the event loop, and not to NOTIFY."""
        self._writers.publish_through(publish)

    def fail_transactions(self, cause: str) -> None:
        """Raise StoreError in every transaction that is running or waiting to."""
        self._readers.fail_all(cause)
        self._writers.fail_all(cause)

    def close(self) -> None:
        self._readers.stop()
        self._writers.stop()


class _Threads:
    """A thread for each connection. They are daemons, so a frozen database cannot hold up the exit.

    A job goes to the thread that was busy last, because its connection's memory is likeliest to be cached.
    """

    def __init__(self, connections: Sequence[Transaction], write: bool) -> None:
        self._lock = threading.Lock()  # for these two, of which one is always empty
        self._waiting: deque[_Job] = deque()
        self._idle: list[queue.SimpleQueue[_Job]] = []  # where each idle thread waits for its next job
        self._unfinished: set[asyncio.Future[Any]] = set()
        self._running: dict[asyncio.Future[Any], Transaction] = {}
        self._connections = connections
        self._publish: Callable[[Sequence[Notification]], None] | None = None
        self._threads = [
            threading.Thread(target=self._serve, args=(connection, write), name="store", daemon=True)
            for connection in connections
        ]
        for thread in self._threads:
            thread.start()

    async def run(self, work: _Work) -> Any:
        loop = asyncio.get_running_loop()
        future = loop.create_future()
        timer = loop.call_later(TIMEOUT, self._fail, future, f"no answer in {TIMEOUT} seconds")
        self._unfinished.add(future)
        self._put((work, future))
        try:
            return await future
        finally:
            timer.cancel()
            self._unfinished.discard(future)

    def publish_through(self, publish: Callable[[Sequence[Notification]], None]) -> None:
        self._publish = publish
        for connection in self._connections:
            connection.unsent = ()

    def fail_all(self, cause: str) -> None:
        for future in self._unfinished:
            _settle(future, None, StoreError(cause))
        for connection in list(self._running.values()):
            connection.interrupt()

    def _fail(self, future: asyncio.Future[Any], cause: str) -> None:
        _settle(future, None, StoreError(cause))
        if connection := self._running.get(future):
            connection.interrupt()

    def _put(self, job: _Job) -> None:
        with self._lock:
            if self._idle:
                self._idle.pop().put(job)
            else:
                self._waiting.append(job)

    def _take(self, own: queue.SimpleQueue[_Job]) -> _Job:
        with self._lock:
            if self._waiting:
                return self._waiting.popleft()
            self._idle.append(own)
        return own.get()

    def _serve(self, connection: Transaction, write: bool) -> None:
        own: queue.SimpleQueue[_Job] = queue.SimpleQueue()
        while job := self._take(own):
            work, future = job
            if future.done():
                continue
            result, error, self._running[future] = None, None, connection
            try:
                result = connection.transact(work, write)
            except Exception as raised:
                error = raised
            del self._running[future]
            with contextlib.suppress(RuntimeError):  # the loop has closed
                future.get_loop().call_soon_threadsafe(self._finish, future, result, error, connection.unsent)
        connection.close()

    def _finish(
        self,
        future: asyncio.Future[Any],
        result: object,
        error: Exception | None,
        unsent: Sequence[Notification] | None,
    ) -> None:
        if unsent and self._publish and not error:  # even if its caller has stopped waiting
            self._publish(unsent)
        _settle(future, result, error)

    def stop(self) -> None:
        for _ in self._threads:
            self._put(None)
        for thread in self._threads:
            thread.join(0.5 / len(self._threads))


def _settle(future: asyncio.Future[Any], result: object, error: Exception | None) -> None:
    if future.done():
        return
    if error:
        future.set_exception(error)
    else:
        future.set_result(result)
