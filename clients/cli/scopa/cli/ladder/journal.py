"""The finished matches of a private ladder, one a line, from which it resumes and writes records."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from scopa.cli.errors import CommandError
from scopa.cli.referee.played import Played


class Journal:
    def __init__(self, file: BinaryIO) -> None:
        """A crash of the machine can damage the last lines. They are dropped, and played again."""
        self._file, self._end = file, 0
        self._offsets: dict[int, int] = {}  # by fixture
        file.seek(0)
        with contextlib.suppress(ValueError, TypeError):
            while (line := file.readline()).endswith(b"\n"):
                self._offsets[Played.from_json(line).number] = self._end
                self._end += len(line)
        file.truncate(self._end)

    def add(self, played: Played) -> None:
        line = f"{played.to_json()}\n".encode()
        try:
            self._file.write(line)
            self._file.flush()
        except OSError as error:
            raise CommandError(
                f"cannot keep the ladder's results in {self._file.name}: {error.strerror}"
            ) from None
        self._offsets[played.number] = self._end
        self._end += len(line)

    def get(self, number: int) -> Played | None:
        if number not in self._offsets:
            return None
        self._file.seek(self._offsets[number])
        return Played.from_json(self._file.readline())


@contextlib.contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    file = path.open("a+b")
    try:
        yield Journal(file)
    finally:
        with contextlib.suppress(OSError):  # on a full disk, `add` has reported the cause already
            file.close()
