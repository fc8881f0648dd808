"""SQLite: the embedded default, for one server."""

import contextlib
import sqlite3
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from scopa.server.errors import StartupError
from scopa.server.logs import log
from scopa.server.store import schema
from scopa.server.store.database import Database, QueryError, Row, StoreError, Transaction

_T = TypeVar("_T")
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
_ROWS_AT_ONCE = 40  # a statement is prepared and cached for each count up to this
_DIALECT = {"key": "TEXT", "clustered": "WITHOUT ROWID", "only_sqlite": "", "only_postgresql": "--"}
# The primary result codes that mean an outage. See "Result and Error Codes" in SQLite's documentation.
_OUTAGES = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}


class SQLite(Database):
    shared = False

    def __init__(self, location: str) -> None:
        if sqlite3.sqlite_version_info < (3, 35):
            raise StartupError(f"SQLite 3.35 or later is needed; this Python has {sqlite3.sqlite_version}")
        if location.strip() in ("", ":memory:"):
            raise StartupError("the database must be a file, because every move is committed to it")
        path = Path(location).expanduser().resolve()
        try:
            if path.exists():  # check it before any write, so that another program's file stays unchanged
                with contextlib.closing(_Connection(path, read_only_mode(path))) as reader:
                    reader.transact(lambda tx: schema.applied(tx, _TABLES, self.shared), write=False)
            elif path.parent.is_dir():
                path.touch(0o600)  # it holds the seeds of running matches
                log.info("database created", path=str(path))
            else:  # a mistyped path, or a disk that is not mounted
                raise StartupError(f"there is no directory {path.parent}")
            self._lock = _lock(path)
            writer = _Connection(path, "rw")
            writer.execute("PRAGMA journal_mode = WAL")
            writer.execute("PRAGMA synchronous = FULL")
            writer.execute("PRAGMA temp_store = MEMORY")  # or a group's statement journal spills to a file
            # Four times the default, so that a page which changes often is copied from the log less often.
            writer.execute("PRAGMA wal_autocheckpoint = 4000")
            writer.transact(lambda tx: schema.migrate(tx, _TABLES, _DIALECT, self.shared), write=True)
            super().__init__([writer], [_Connection(path, "ro")])
        except (OSError, sqlite3.Error, StoreError, QueryError, StartupError) as error:
            cause = error.cause if isinstance(error, StoreError) else error
            raise StartupError(f"cannot use the database {path}: {cause}") from None

    def close(self) -> None:
        super().close()
        self._lock.close()


def read_only_mode(path: Path) -> str:
    """The `mode` in which reading a database changes no file.

    "rw" would merge an existing write-ahead log into the database. "ro" would leave a new, empty one behind.
    """
    return "ro" if any(Path(f"{path}-{kind}").exists() for kind in ("wal", "journal")) else "rw"


def _lock(path: Path) -> sqlite3.Connection:
    """Lock a file beside the database. The operating system releases the lock however this process ends."""
    lock = sqlite3.connect(f"{path}-lock", timeout=0, isolation_level=None)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        lock.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        raise StartupError("another server is using it; only PostgreSQL can be shared") from None
    return lock


class _Connection(Transaction):
    now_ms = "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)"

    def __init__(self, path: Path, mode: str) -> None:
        uri = f"{path.as_uri()}?mode={mode}"
        self._sqlite = sqlite3.connect(
            uri, uri=True, timeout=2, isolation_level=None, check_same_thread=False
        )

    def execute(self, sql: str, *params: object) -> list[Any]:
        return self._sqlite.execute(sql, params).fetchall()

    def rows(self, *columns: str) -> str:
        fields = (f"json_extract(value, '$[{n}]') AS {each.split()[0]}" for n, each in enumerate(columns))
        return f"(SELECT {', '.join(fields)} FROM json_each(?)) AS given"

    def insert_new(self, table: str, columns: Sequence[str], rows: Sequence[Row]) -> set[Any]:
        # Much cheaper than JSON and RETURNING. OR FAIL stops at a taken key, and keeps the rows before it.
        added: set[Any] = set()
        start, values = 0, f"({','.join('?' * len(columns))})"
        while some := rows[start : start + _ROWS_AT_ONCE]:
            sql = f"INSERT OR FAIL INTO {table} VALUES {','.join([values] * len(some))}"
            try:
                count = self._sqlite.execute(sql, [*chain.from_iterable(some)]).rowcount
            except sqlite3.IntegrityError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY:
                    raise
                [(count,)] = self.execute("SELECT changes()")  # `total_changes` wraps round at 2**31
            added.update([row[0] for row in some[:count]])
            start += min(count + 1, len(some))
        return added

    def transact(self, work: Callable[[Transaction], _T], write: bool) -> _T:
        try:
            with self._sqlite:  # commits, or rolls back
                self._sqlite.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                return work(self)
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _OUTAGES:  # Python's own errors have no code
                raise StoreError(str(error)) from error
            raise QueryError(str(error)) from error

    def interrupt(self) -> None:
        """Nothing to do: a wait for a lock ends by itself, and a wait for the disk cannot be ended."""

    def close(self) -> None:
        self._sqlite.close()
