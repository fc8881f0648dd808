"""PostgreSQL: shared by any number of replicas."""

import asyncio
import contextlib
import json
import secrets
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from scopa.server.errors import StartupError
from scopa.server.store import schema
from scopa.server.store.database import TIMEOUT, Database, Row, StoreError, Transaction

_T = TypeVar("_T")
_TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
_DIALECT = {"key": 'TEXT COLLATE "C"', "clustered": ""}
_CHANNEL = "scopa"
_MIGRATION_LOCK = int.from_bytes(b"scopa")
_MAX_PAYLOAD = 7900  # NOTIFY takes fewer than 8,000 bytes
_WRITERS, _READERS = 3, 2
_DEFAULTS: dict[str, Any] = {
    "application_name": "scopa",
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": TIMEOUT * 1000,
}
_SETTINGS = {
    "statement_timeout": TIMEOUT * 1000,
    "idle_in_transaction_session_timeout": 5000,  # frees the locks of a replica that has frozen
    # Every query is written for an index. The planner cannot count the rows of a JSON parameter, and left
    # to guess, it reads whole tables. What it then thinks costly, it would compile.
    "enable_seqscan": "off",
    "random_page_cost": 1,
    "jit": "off",
}
# Local to the transaction, so that they hold behind a transaction pooler.
_BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED;" + "".join(
    f"SET LOCAL {name} = {value};" for name, value in _SETTINGS.items()
)


class PostgreSQL(Database):
    shared = True

    def __init__(self, url: str) -> None:
        try:
            self._conninfo = make_conninfo(**{**_DEFAULTS, **conninfo_to_dict(url)})
        except psycopg.Error:  # its message can quote the password
            form = "postgresql://USER:PASSWORD@HOST:PORT/NAME, with special characters %-encoded"
            raise StartupError(f"cannot read the database URL: write {form}") from None
        self._replica = secrets.token_hex(6)
        connections = [_Connection(self._conninfo, self._replica) for _ in range(_WRITERS + _READERS)]
        try:
            connections[0].transact(_migrate, write=True)
        except (StoreError, StartupError) as error:
            connections[0].close()
            cause = error.cause if isinstance(error, StoreError) else error
            raise StartupError(f"cannot use the PostgreSQL database: {cause}") from None
        super().__init__(connections[:_WRITERS], connections[_WRITERS:])

    async def listen(self, on_hints: Callable[[list[str]], None]) -> None:
        while True:
            with contextlib.suppress(psycopg.Error):  # polling covers for the hints missed meanwhile
                connection = await psycopg.AsyncConnection.connect(self._conninfo, autocommit=True)
                try:
                    await connection.execute(f"LISTEN {_CHANNEL}")
                    async for notice in connection.notifies():
                        sender, *lines = notice.payload.split("\n")
                        if sender != self._replica:
                            on_hints(lines)
                finally:
                    await connection.close()
            await asyncio.sleep(0.25)


def _migrate(tx: Transaction) -> None:
    tx.execute("SET LOCAL statement_timeout = 0")
    tx.execute("SELECT pg_advisory_xact_lock(?)", _MIGRATION_LOCK)  # replicas may start together
    schema.migrate(tx, _TABLES, _DIALECT)


class _Connection(Transaction):
    now_ms = "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)"

    def __init__(self, conninfo: str, replica: str) -> None:
        self._conninfo, self._replica = conninfo, replica
        self._postgres: psycopg.Connection[Any] | None = None

    def execute(self, sql: str, *params: object) -> list[Any]:
        assert self._postgres
        cursor = self._postgres.execute(
            sql.replace("%", "%%").replace("?", "%s") if params else sql, params or None
        )
        return cursor.fetchall() if cursor.description else []

    def rows(self, *columns: str) -> str:
        typed = (column.split() for column in columns)
        fields = (f"CAST(value ->> {n} AS {kind}) AS {name}" for n, (name, kind) in enumerate(typed))
        return f"(SELECT {', '.join(fields)} FROM jsonb_array_elements(CAST(? AS jsonb))) AS given"

    def insert_new(self, table: str, columns: Sequence[str], rows: Sequence[Row]) -> set[Any]:
        given, first = self.rows(*columns), columns[0].split()[0]
        sql = f"INSERT INTO {table} SELECT * FROM {given} ON CONFLICT DO NOTHING RETURNING {first}"
        # In one order on every replica, so that two groups cannot deadlock.
        return {field for (field,) in self.execute(sql, json.dumps(sorted(rows)))}

    def hint(self, lines: Sequence[str]) -> None:
        payloads = [self._replica.encode()]
        for line in map(str.encode, lines):
            if len(payloads[-1]) + len(line) >= _MAX_PAYLOAD:
                payloads.append(self._replica.encode())
            payloads[-1] += b"\n" + line
        if lines:
            texts = [payload.decode() for payload in payloads]
            self.execute("SELECT pg_notify(?, text) FROM unnest(CAST(? AS TEXT[])) AS text", _CHANNEL, texts)

    def transact(self, work: Callable[[Transaction], _T], write: bool) -> _T:
        try:
            for _ in range(3):
                with contextlib.suppress(psycopg.errors.DeadlockDetected):
                    return self._attempt(work)
            return self._attempt(work)
        except psycopg.Error as error:
            self.close()
            # Only the first line: the rest can quote a row, and with it a seed.
            cause = str(error).partition("\n")[0]
            raise StoreError(cause, full=isinstance(error, psycopg.errors.DiskFull)) from None

    def _attempt(self, work: Callable[[Transaction], _T]) -> _T:
        postgres = self._begin()
        try:
            result = work(self)
        except Exception:
            with contextlib.suppress(psycopg.Error):
                postgres.rollback()
            raise
        postgres.commit()
        return result

    def _begin(self) -> psycopg.Connection[Any]:
        if self._postgres:
            try:
                self._postgres.execute(_BEGIN)
                return self._postgres
            except psycopg.Error:  # it was lost while idle, as in a restart of the database
                self.close()
        self._postgres = psycopg.connect(self._conninfo, autocommit=True, prepare_threshold=None)
        self._postgres.execute(_BEGIN)
        return self._postgres

    def close(self) -> None:
        if self._postgres:
            self._postgres.close()
            self._postgres = None
