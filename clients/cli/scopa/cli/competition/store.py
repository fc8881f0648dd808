"""The folder that keeps a competition's results, builds and logs from one run to the next.

Everything in its database is filed under the versions that it is true of, and so is never out of date.
"""

import contextlib
import fcntl
import os
import sqlite3
from collections.abc import Callable, Collection, Container, Iterator, Sequence
from pathlib import Path

from scopa.cli.competition import folders
from scopa.cli.errors import CommandError
from scopa.cli.player_names import log_path
from scopa.cli.referee.played import Played

_DATABASE = "results.db"
_FORMAT = 1
# A commit survives kill -9. A power cut can lose the last few, which are then played again.
_SETUP = f"""
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA user_version = {_FORMAT};
    CREATE TABLE IF NOT EXISTS samples (id INTEGER PRIMARY KEY, terms, first, second, matches);
    CREATE TABLE IF NOT EXISTS builds (version PRIMARY KEY, fingerprint);
    CREATE TABLE IF NOT EXISTS admitted (terms, bot, warning, withdrawal, PRIMARY KEY (terms, bot));
"""


class Store:
    """What is kept for one version of the terms. A `bot` is a bot's version."""

    def __init__(self, folder: Path, database: sqlite3.Connection, terms: str) -> None:
        self.folder, self._database, self._terms = folder, database, terms
        self._rows: dict[str, int] = {}  # by match id, of the samples that were read or added

    def log(self, name: str) -> Path:
        return log_path(self.folder / "logs", name)

    def build_folder(self, version: str) -> Path:
        return self.folder / "builds" / version

    def build_fingerprint(self, version: str) -> str | None:
        """That of the build's folder when it was complete."""
        return self._value("SELECT fingerprint FROM builds WHERE version = ?", version)

    def add_build(self, version: str, fingerprint: str) -> None:
        self._write("INSERT OR REPLACE INTO builds VALUES (?, ?)", version, fingerprint)

    def remove_builds_except(self, kept: Collection[Path | None]) -> None:
        for folder in set(self.folder.glob("builds/*/")).difference(kept):
            folders.remove(folder)

    def trial_warning(self, bot: str) -> str | None:
        """What went wrong in a trial that the bot passed, which may be nothing. None until it has passed."""
        return self._value("SELECT warning FROM admitted WHERE terms = ? AND bot = ?", self._terms, bot)

    def admit(self, bot: str, warning: str) -> None:
        self._write("INSERT INTO admitted VALUES (?, ?, ?, NULL)", self._terms, bot, warning)

    def withdrawal(self, bot: str) -> str | None:
        return self._value("SELECT withdrawal FROM admitted WHERE terms = ? AND bot = ?", self._terms, bot)

    def withdraw(self, bot: str, reason: str) -> None:
        update = "UPDATE admitted SET withdrawal = ? WHERE terms = ? AND bot = ?"
        self._write(update, reason, self._terms, bot)

    def samples(self, pairings: Container[frozenset[str]]) -> Iterator[list[Played]]:
        """In the order of play, each pair or single match between the two bots of one of `pairings`."""
        query = "SELECT id, first, second, matches FROM samples WHERE terms = ? ORDER BY id"
        for row, first, second, matches in self._database.execute(query, (self._terms,)):
            if frozenset((first, second)) in pairings:
                yield self._note_row(row, _decode(matches))

    def count_samples(self) -> int:
        """Of every version and all terms."""
        return int(self._database.execute("SELECT count(*) FROM samples").fetchone()[0])

    def add_samples(self, first: str, second: str, samples: Sequence[list[Played]]) -> None:
        """All of them or, after a crash, none."""
        with self._database:
            for sample in samples:
                values = (self._terms, first, second, "\n".join(played.to_json() for played in sample))
                cursor = self._database.execute("INSERT INTO samples VALUES (NULL, ?, ?, ?, ?)", values)
                self._note_row(cursor.lastrowid or 0, sample)

    def match(self, match_id: str) -> Played | None:
        """One that `samples` has given, or that was added since."""
        matches = self._value("SELECT matches FROM samples WHERE id = ?", self._rows.get(match_id))
        return next((each for each in _decode(matches or "") if each.result.match_id == match_id), None)

    def _note_row(self, row: int, sample: list[Played]) -> list[Played]:
        self._rows.update((played.result.match_id, row) for played in sample)
        return sample

    def _value(self, query: str, *values: object) -> str | None:
        row = self._database.execute(query, values).fetchone()
        return row[0] if row else None

    def _write(self, statement: str, *values: object) -> None:
        with self._database:
            self._database.execute(statement, values)


@contextlib.contextmanager
def open_store(folder: Path, terms: str, on_wait: Callable[[], None] = lambda: None) -> Iterator[Store]:
    """Waits, after calling `on_wait`, while another process has the store open."""
    folder = folder.resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _locked(folder, on_wait):
            if any(folder.iterdir()) and not (folder / _DATABASE).exists():
                raise CommandError(f"cannot keep results in {folder}: it holds other files", 2)
            with contextlib.closing(sqlite3.connect(folder / _DATABASE)) as database:
                database.execute("PRAGMA locking_mode = EXCLUSIVE")  # so that WAL works on a network drive
                if database.execute("PRAGMA user_version").fetchone()[0] > _FORMAT:
                    raise CommandError(f"the results in {folder} are from a later version of Scopa")
                database.executescript(_SETUP)
                (folder / "logs").mkdir(exist_ok=True)
                yield Store(folder, database, terms)
    except sqlite3.Error as error:
        raise CommandError(f"cannot use the results in {folder}: {error}") from None
    except OSError as error:
        if not Path(error.filename or "/").is_relative_to(folder):
            raise
        raise CommandError(f"cannot keep results in {folder}: {error.strerror}") from None


@contextlib.contextmanager
def _locked(folder: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """The system frees the lock when its process ends, however that happens."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            on_wait()
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _decode(matches: str) -> list[Played]:
    return [Played.from_json(line) for line in matches.splitlines()]
