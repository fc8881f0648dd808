"""A consistent copy of a SQLite database, taken while its server runs."""

import contextlib
import os
import sqlite3
import tempfile
from pathlib import Path

from scopa.server.store.sqlite import read_only_mode


class BackupError(Exception):
    """No backup was written. The message names the cause."""


def back_up(database: str, target: Path) -> int:
    """Write a complete copy as one new file, or write nothing. Gives the number of matches in it."""
    if "://" in database:
        raise BackupError("this copies a SQLite file; back PostgreSQL up with pg_dump")
    source = Path(database).expanduser().resolve()
    if not source.is_file():
        raise BackupError(f"there is no database at {source}: name it with --database")
    if target.is_dir():
        raise BackupError(f"{target} is a folder: name a file in it")
    # If an earlier database left a log or a journal under this name, SQLite would apply it to the copy.
    for taken in (target, Path(f"{target}-wal"), Path(f"{target}-journal")):
        if os.path.lexists(taken):
            raise BackupError(f"{taken} exists already: choose another name")
    try:
        with tempfile.TemporaryDirectory(prefix=".backup-", dir=target.parent) as scratch:
            draft = Path(scratch, "draft.db")
            draft.touch(0o600)  # it holds the seeds of running matches
            matches = _copy(source, draft)
            draft.rename(target)
        _sync(target.parent)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise BackupError(f"cannot back {source} up to {target}: {cause}") from None
    return matches


def _copy(source: Path, draft: Path) -> int:
    uri = f"{source.as_uri()}?mode={read_only_mode(source)}"
    with (
        contextlib.closing(sqlite3.connect(uri, uri=True)) as live,
        contextlib.closing(sqlite3.connect(draft)) as copy,
    ):
        if not live.execute("SELECT 1 FROM sqlite_master WHERE name = 'scopa_schema'").fetchall():
            raise BackupError(f"{source} is not a Scopa database")
        live.backup(copy)  # in one step, so it reads one snapshot and holds up no writer
        copy.execute("PRAGMA journal_mode = DELETE")
        [result] = copy.execute("PRAGMA quick_check(1)").fetchone()
        if result != "ok":
            raise BackupError(f"{source} is damaged: {' '.join(result.split())}")
        return int(copy.execute("SELECT count(*) FROM matches").fetchone()[0])


def _sync(folder: Path) -> None:
    """Flush the folder, so that the new file's name survives a power cut. Not every system allows it."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
