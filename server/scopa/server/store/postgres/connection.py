"""Transactions on one PostgreSQL connection, in as few round trips as is simple."""

import contextlib
import json
import secrets
import socket
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import psycopg
from psycopg.conninfo import make_conninfo

from scopa.server.store.database import TIMEOUT, QueryError, Row, StoreError, Transaction
from scopa.server.store.postgres.escapes import escape, unescape

_T = TypeVar("_T")
CHANNEL = "scopa"
_MAX_PAYLOAD = 7900  # NOTIFY takes fewer than 8,000 bytes
_DEADLOCK_RETRIES = 3
_AS_JSON = " AS jsonb)"  # follows the placeholder of a JSON parameter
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
# The settings are local to the transaction, so that they also hold behind a transaction pooler.
_BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED;" + "".join(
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
        self._postgres: psycopg.Connection[Any] | None = None
        self._closing = threading.Lock()  # keeps `interrupt` from using a socket that has been closed
        self._interrupted = False
        # Of the current transaction:
        self._write = self._begun = False
        self._notifications: list[str] = []

    def execute(self, sql: str, *params: object) -> list[Any]:
        """A query is sent in one message with BEGIN, which needs its parameters written into its text.

        The parameters of other statements stay apart: they include seeds, and PostgreSQL shows the text of a
        statement in its log and in pg_stat_activity.
        """
        if not self._write:  # under READ COMMITTED, two queries gain nothing from sharing a transaction
            return self._begin(f"{sql};COMMIT", params)
        if not self._begun:
            self._begun = True
            if sql.startswith("SELECT") or not params:
                return self._begin(sql, params)
            self._begin("", ())
        return self._send(sql, params, psycopg.Cursor)

    def rows(self, *columns: str) -> str:
        typed = (column.split() for column in columns)
        fields = (f"CAST(value ->> {n} AS {kind}) AS {name}" for n, (name, kind) in enumerate(typed))
        return f"(SELECT {', '.join(fields)} FROM jsonb_array_elements(CAST(?{_AS_JSON})) AS given"

    def insert_new(self, table: str, columns: Sequence[str], rows: Sequence[Row]) -> set[Any]:
        given, first = self.rows(*columns), columns[0].split()[0]
        sql = f"INSERT INTO {table} SELECT * FROM {given} ON CONFLICT DO NOTHING RETURNING {first}"
        # Sorted, so that every replica takes its locks in the same order, and two groups cannot deadlock.
        return {field for (field,) in self.execute(sql, json.dumps(sorted(rows)))}

    def notify(self, lines: Sequence[str]) -> None:
        self._notifications += lines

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
            if self._postgres:
                shut_down(self._postgres)

    def close(self) -> None:
        with self._closing:
            if self._postgres:
                self._postgres.close()
                self._postgres = None

    def _attempt(self, work: Callable[[Transaction], _T], write: bool) -> _T:
        self._write, self._begun, self._notifications = write, False, []
        try:
            result = work(self)
            if self._begun or self._notifications:
                self._commit()
        except Exception:
            with contextlib.suppress(psycopg.Error):
                if self._postgres:
                    self._postgres.rollback()
            raise
        return result

    def _begin(self, sql: str, params: Sequence[object]) -> list[Any]:
        """Begin a transaction, and run `sql` in it. Connects if need be."""
        if self._postgres:
            try:
                return self._send(_BEGIN + sql, params, psycopg.ClientCursor)
            except psycopg.Error:
                if self._interrupted or not self._postgres.closed:
                    raise
                self.close()  # it was lost while idle, as in a restart of the database
        self._postgres = psycopg.connect(self._link.conninfo, autocommit=True, prepare_threshold=None)
        if self._interrupted:  # while it was connecting
            shut_down(self._postgres)
        # Behind a transaction pooler, stray notifications can arrive here, and psycopg would keep them all.
        self._postgres.add_notify_handler(lambda _: None)
        return self._send(_BEGIN + sql, params, psycopg.ClientCursor)

    def _commit(self) -> None:
        if not self._begun:
            self._begin("", ())
        payloads, room = [], 0
        for line in self._notifications:
            size = 1 + len(self._stored(line).encode())
            if size > room:
                payloads.append(self._link.replica)
                room = _MAX_PAYLOAD
            payloads[-1] += f"\n{line}"
            room -= size
        notify = f"SELECT pg_notify('{CHANNEL}', ?);" * len(payloads)
        self._send(f"{notify}COMMIT", payloads, psycopg.ClientCursor)

    def _send(self, sql: str, params: Sequence[object], kind: type[psycopg.Cursor[Any]]) -> list[Any]:
        """One round trip. Gives the rows of the last statement that has any."""
        assert self._postgres
        if self._link.escapes:
            params = [self._stored_param(*each) for each in zip(params, sql.split("?")[1:], strict=False)]
        cursor, rows = kind(self._postgres), []
        cursor.execute(sql.replace("%", "%%").replace("?", "%s") if params else sql, params or None)
        self._link.answered_at = time.monotonic()
        while True:
            if cursor.rownumber is not None:
                rows = cursor.fetchall()
            if not cursor.nextset():
                break
        if self._link.escapes:
            return [tuple(unescape(each) if isinstance(each, str) else each for each in row) for row in rows]
        return rows

    def _stored_param(self, param: object, following_sql: str) -> object:
        if not isinstance(param, str):
            return param
        if following_sql.startswith(_AS_JSON):  # PostgreSQL refuses a \u escape that its encoding lacks
            param = json.dumps(json.loads(param), ensure_ascii=False)
        return self._stored(param)

    def _stored(self, text: str) -> str:
        assert self._postgres
        return escape(text, self._postgres.info.encoding) if self._link.escapes else text

    def _is_outage(self, error: psycopg.Error) -> bool:
        return not self._postgres or self._postgres.closed or (error.sqlstate or "").startswith(_OUTAGES)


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
