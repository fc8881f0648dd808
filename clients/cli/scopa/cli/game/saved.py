"""Matches against bots on this computer.

Each has its own folder and database, because only one server can use a SQLite file and several matches may be
played at once. When a match is over, only its record is kept.
"""

import contextlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from scopa.cli.errors import CommandError
from scopa.cli.tokens import state_directory
from scopa.client import MatchInfo
from scopa.engine import Record, format_record


class SavedMatch(NamedTuple):
    folder: Path
    id: str
    token: str
    players: list[str]
    preset: str
    created: str
    opponents: Sequence[str] = ()  # as `--vs` named them
    own_bots: Sequence[Sequence[str]] = ()  # the fields of an OwnBot for each

    @property
    def record_file(self) -> Path:
        return self.folder / "record.jsonl"

    @property
    def is_over(self) -> bool:
        return self.record_file.exists()

    def read_record(self) -> bytes:
        if not self.is_over:
            raise CommandError(f"that match is not over: finish it with `scopa play --resume {self.id}`")
        try:
            return self.record_file.read_bytes()
        except OSError as error:
            raise CommandError(f"cannot read {self.record_file}: {error.strerror}") from None


def database_in(folder: Path) -> Path:
    return folder / "scopa.sqlite"


@contextlib.contextmanager
def match_folder(saved: SavedMatch | None) -> Iterator[Path]:
    """The folder of `saved`, or a new one. On exit, files that are no longer needed are deleted."""
    root = state_directory() / "matches"
    try:
        root.mkdir(parents=True, exist_ok=True)
        folder = saved.folder if saved else Path(tempfile.mkdtemp(prefix="", dir=root))
    except OSError as error:
        raise CommandError(f"cannot keep a match in {root}: {error.strerror}; set XDG_STATE_HOME") from None
    try:
        yield folder
    finally:
        if not (folder / "match.json").exists():
            shutil.rmtree(folder, ignore_errors=True)
        elif (folder / "record.jsonl").exists():
            for path in folder.glob(database_in(folder).name + "*"):
                path.unlink(missing_ok=True)


def remember(
    folder: Path,
    match: MatchInfo,
    token: str,
    opponents: Sequence[str],
    own_bots: Sequence[Sequence[str]] = (),
) -> SavedMatch:
    saved = SavedMatch(
        folder,
        match.id,
        token,
        list(match.players),
        match.rules.preset,
        match.created.isoformat(),
        opponents,
        own_bots,
    )
    fields = {name: value for name, value in saved._asdict().items() if name != "folder"}
    _write(folder / "match.json", json.dumps(fields))
    return saved


def keep_record(saved: SavedMatch, record: Record) -> None:
    _write(saved.record_file, format_record(record))


def saved_matches() -> list[SavedMatch]:
    """Newest first."""
    found = []
    for path in state_directory().glob("matches/*/match.json"):
        with contextlib.suppress(OSError, ValueError, TypeError):  # one damaged file need not hide the rest
            saved = SavedMatch(path.parent, **json.loads(path.read_bytes()))
            found.append((datetime.fromisoformat(saved.created), saved))
    return [saved for _, saved in sorted(found, reverse=True)]


def find_saved(match_id: str) -> SavedMatch:
    for saved in saved_matches():
        if saved.id.lower() == match_id.strip().lower():
            return saved
    raise CommandError(f"no match {match_id!r} on this computer: see `scopa matches`, or give its --server")


def _write(path: Path, line: str) -> None:
    """The file appears whole or not at all, and is on disk before the match's database is deleted."""
    try:
        draft = path.with_suffix(".draft")
        with draft.open("w", encoding="utf-8") as file:
            print(line, file=file, flush=True)
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from None
