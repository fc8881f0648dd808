"""PostgreSQL: shared by any number of replicas."""

import contextlib
from collections.abc import Callable
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from scopa.server.errors import StartupError
from scopa.server.logs import log
from scopa.server.store import schema
from scopa.server.store.database import TIMEOUT, Database, QueryError, StoreError, Transaction
from scopa.server.store.notifications import Notification
from scopa.server.store.postgres.connection import Connection, Link
from scopa.server.store.postgres.listener import Listener

_TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
_DIALECT = {"key": 'TEXT COLLATE "C"', "clustered": "", "only_sqlite": "--", "only_postgresql": ""}
_MIGRATION_LOCK = int.from_bytes(b"scopa")
_WRITERS, _READERS = 3, 2
_URL_DEFAULTS: dict[str, Any] = {
    "application_name": "scopa",
    "target_session_attrs": "read-write",  # of several hosts, connect to the one that is the primary now
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": TIMEOUT * 1000,
}


class PostgreSQL(Database):
    shared = True

    def __init__(self, url: str) -> None:
        try:
            conninfo = make_conninfo(**{**_URL_DEFAULTS, **conninfo_to_dict(url)})
        except psycopg.Error:  # its message can quote the password
            form = "postgresql://USER:PASSWORD@HOST:PORT/NAME, with special characters %-encoded"
            raise StartupError(f"cannot read the database URL: write {form}") from None
        try:
            with contextlib.closing(Connection(Link(conninfo))) as first:
                encoding = first.transact(_migrate, write=True)
        except (StoreError, QueryError, StartupError) as error:
            cause = error.cause if isinstance(error, StoreError) else error
            raise StartupError(f"cannot use the PostgreSQL database: {cause}") from None
        if encoding != "UTF8":
            log.warning(
                "the database is not UTF8, so other programs may show some text escaped", encoding=encoding
            )
        self._link = Link(conninfo, encoding)
        connections = [Connection(self._link) for _ in range(_WRITERS + _READERS)]
        super().__init__(connections[:_WRITERS], connections[_WRITERS:])

    async def listen(self, on_notification: Callable[[Notification], None] | None) -> None:
        await Listener(self, self._link, on_notification).run()


def _migrate(tx: Transaction) -> str:
    """Bring the schema up to date. Gives the database's encoding."""
    tx.execute("SET LOCAL statement_timeout = 0")
    tx.execute("SELECT pg_advisory_xact_lock(?)", _MIGRATION_LOCK)  # replicas may start together
    [(encoding,)] = tx.execute("SHOW server_encoding")
    if encoding != "UTF8" and not schema.applied(tx, _TABLES, shared=True):
        raise StartupError(
            f"its encoding is {encoding}, and players' names need UTF8: "
            "create it with createdb --encoding=UTF8 --locale=C --template=template0"
        )
    schema.migrate(tx, _TABLES, _DIALECT, shared=True)
    return str(encoding)
