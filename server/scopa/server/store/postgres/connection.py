"""Transactions on one PostgreSQL connection, in as few round trips as is simple.

A direct connection keeps its settings and prepared statements in its session. Behind a pooler the next
transaction may get another session, so there nothing is left in one.
"""

import contextlib
import json
import secrets
import socket
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import psycopg
from psycopg.conninfo import make_conninfo

from scopa.server.store.database import TIMEOUT, QueryError, Row, Statement, StoreError, Transaction
from scopa.server.store.notifications import Notification
from scopa.server.store.postgres import payloads
from scopa.server.store.postgres.session import AS_JSON, Session

_T = TypeVar("_T")
BACKEND = "SELECT pg_backend_pid()"
_DEADLOCK_RETRIES = 3
_SETTINGS = {
    "statement_timeout": TIMEOUT * 1000,
    "idle_in_transaction_session_timeout": 5000,  # frees the locks of a replica that is frozen or cut off
    # Every query is written for an index. The planner cannot count the rows in a JSON parameter, so without
    # these it would scan whole tables and indexes, and compile the plans that it then thinks costly.
    "enable_seqscan": "off",
    "enable_mergejoin": "off",
    "enable_hashjoin": "off",
    "random_page_cost": 1,
    "jit": "off",
}
_SET_UP_SESSION = "SET default_transaction_isolation = 'read committed';" + "".join(
    f"SET {name} = {value};" for name, value in _SETTINGS.items()
)
_BEGIN_POOLED = "BEGIN ISOLATION LEVEL READ COMMITTED;" + "".join(
    f"SET LOCAL {name} = {value};" for name, value in _SETTINGS.items()
)
# The SQLSTATE codes and classes that mean an outage. See "PostgreSQL Error Codes" in its manual.
_OUTAGES = (
    "08",  # connection exception
    "25006",  # a write to a standby, or to a primary that has been made read-only
    "25P03",  # idle_in_transaction_session_timeout
    "25P04",  # transaction_timeout
    "40",  # a deadlock or another conflict, which a retry can get past
    "53",  # out of disk, memory or connections
    "55P03",  # lock_timeout
    "57",  # shutdown, or statement_timeout
    "58",  # input or output error
)


class Link:
    """What all the connections of one replica share."""

    def __init__(self, conninfo: str, encoding: str = "UTF8") -> None:
        # SQL_ASCII stores any bytes as they come, so it can be sent UTF-8.
        self.conninfo = make_conninfo(conninfo, client_encoding=encoding.replace("SQL_ASCII", "UTF8"))
        self.escapes = encoding != "UTF8"
        self.replica = secrets.token_hex(6)  # marks this replica's own notifications
        self.answered_at = 0.0  # the monotonic time of the last answer on any connection
        self.generation = 0  # a connection from an earlier generation is replaced before its next use


class Connection(Transaction):
    now_ms = "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)"
    for_key_share = "FOR KEY SHARE"

    def __init__(self, link: Link) -> None:
        self._link, self._generation = link, link.generation
        self._session: Session | None = None
        self._closing = threading.Lock()  # keeps `interrupt` from using a socket that has been closed
        self._interrupted = False
        # Of the current transaction:
        self._write = self._begun = False
        self._notifications: list[Notification] = []

    def execute(self, sql: str, *params: object) -> list[Any]:
        """A query is sent in one message with BEGIN, which needs its parameters written into its text.

        The parameters of other statements stay apart: they include seeds, and PostgreSQL shows the text of a
        statement in its log and in pg_stat_activity.
        """
        if not self._write:  # under READ COMMITTED, two queries gain nothing from sharing a transaction
            return self._start(lambda session: _send_whole(session, [sql], params))[0]
        if not self._begun:
            self._begun = True
            if sql.startswith("SELECT") or not params:
                return self._start(lambda session: session.send(_begin(session) + sql, params))[-1]
            self._start(lambda session: session.send(_begin(session)))
        assert self._session
        rows = self._session.send_apart(sql, params)
        self._link.answered_at = time.monotonic()
        return rows

    def execute_alone(self, *statements: Statement) -> list[list[Any]]:
        if self._begun:
            return super().execute_alone(*statements)
        params = [param for statement in statements for param in statement[1:]]
        return self._start(
            lambda session: _send_whole(session, [session.prepare(each[0]) for each in statements], params)
        )

    def rows(self, *columns: str) -> str:
        typed = (column.split() for column in columns)
        fields = (f"CAST(value ->> {n} AS {kind}) AS {name}" for n, (name, kind) in enumerate(typed))
        return f"(SELECT {', '.join(fields)} FROM jsonb_array_elements(CAST(?{AS_JSON})) AS given"

    def insert_new(self, table: str, columns: Sequence[str], rows: Sequence[Row]) -> set[Any]:
        given, first = self.rows(*columns), columns[0].split()[0]
        sql = f"INSERT INTO {table} SELECT * FROM {given} ON CONFLICT DO NOTHING RETURNING {first}"
        # Sorted, so that every replica takes its locks in the same order, and two groups cannot deadlock.
        return {field for (field,) in self.execute(sql, json.dumps(sorted(rows)))}

    def notify(self, notifications: Iterable[Notification]) -> None:
        self._notifications += notifications

    def transact(self, work: Callable[[Transaction], _T], write: bool) -> _T:
        if self._interrupted or self._generation != self._link.generation:
            self.close()
        self._interrupted, self._generation = False, self._link.generation
        try:
            for _ in range(_DEADLOCK_RETRIES):
                with contextlib.suppress(psycopg.errors.DeadlockDetected):
                    return self._attempt(work, write)
            return self._attempt(work, write)
        except psycopg.Error as error:
            cause = _first_lines(error)
            if not self._is_outage(error):
                raise QueryError(cause).with_traceback(error.__traceback__) from None
            self.close()
            if isinstance(error, psycopg.errors.ReadOnlySqlTransaction):
                self._link.generation += 1  # a failover: the readers must leave the old primary too
            raise StoreError(cause, full=isinstance(error, psycopg.errors.DiskFull)) from None

    def interrupt(self) -> None:
        with self._closing:
            self._interrupted = True
            if self._session:
                shut_down(self._session.postgres)

    def close(self) -> None:
        with self._closing:
            if self._session:
                self._session.postgres.close()
                self._session = None

    def _attempt(self, work: Callable[[Transaction], _T], write: bool) -> _T:
        self._write, self._begun, self._notifications = write, False, []
        try:
            result = work(self)
            self._commit()
        except Exception:
            with contextlib.suppress(psycopg.Error):
                if self._session:
                    self._session.postgres.rollback()
            raise
        return result

    def _start(self, send: Callable[[Session], _T]) -> _T:
        """Send a transaction's first message. Connects if need be."""
        had_session = self._session is not None
        try:
            result = send(self._session or self._connect())
        except psycopg.Error:
            if self._interrupted or not had_session or not self._is_lost():
                raise
            self.close()  # it was lost while idle, as in a restart of the database
            result = send(self._connect())
        self._link.answered_at = time.monotonic()
        return result

    def _connect(self) -> Session:
        session = self._session = Session(self._link.conninfo, self._link.escapes)
        if self._interrupted:  # while it was connecting
            shut_down(session.postgres)
        # A pooler announces a number of its own in place of the server process's.
        if session.send(BACKEND) == [[(session.postgres.info.backend_pid,)]]:
            session.send(_SET_UP_SESSION)
            session.direct = True
        return session

    def _commit(self) -> None:
        if self.unsent is not None:
            self.unsent, self._notifications = self._notifications, []
        if self._begun:
            assert self._session
            self._notify_and_commit(self._session)
            self._link.answered_at = time.monotonic()
        elif self._notifications:
            self._start(self._notify_and_commit)

    def _notify_and_commit(self, session: Session) -> None:
        texts = payloads.encode(self._link.replica, self._notifications, session.stored)
        notify = f"SELECT pg_notify('{payloads.CHANNEL}', ?);" * len(texts)
        session.send(f"{notify}COMMIT" if self._begun else notify, texts)

    def _is_lost(self) -> bool:
        return not self._session or self._session.postgres.closed

    def _is_outage(self, error: psycopg.Error) -> bool:
        return self._is_lost() or (error.sqlstate or "").startswith(_OUTAGES)


def _begin(session: Session) -> str:
    return "BEGIN;" if session.direct else _BEGIN_POOLED


def _send_whole(session: Session, statements: Sequence[str], params: Sequence[object]) -> list[list[Any]]:
    """Run and commit statements in one round trip. Gives the rows of each."""
    sql = ";".join(statements)
    if session.direct:  # the statements of one message are one transaction even without BEGIN
        return session.send(sql, params)
    return session.send(f"{_BEGIN_POOLED}{sql};COMMIT", params)[-1 - len(statements) : -1]


def shut_down(connection: psycopg.BaseConnection[Any]) -> None:
    """Make whatever waits on this connection fail at once. Unlike a cancel request, it needs no network."""
    with (
        contextlib.suppress(OSError, psycopg.Error),
        socket.socket(fileno=socket.dup(connection.fileno())) as copy,
    ):
        copy.shutdown(socket.SHUT_RDWR)


def _first_lines(error: psycopg.Error) -> str:
    """The message without its details, which can quote a row and so a seed. For several hosts, one each."""
    first, *rest = str(error).splitlines() or [type(error).__name__]
    return "; ".join(
        [line[2:] for line in rest if line.startswith("- host") and not error.sqlstate] or [first]
    )
