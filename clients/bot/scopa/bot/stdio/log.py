"""Keeps what a bot prints, apart from its moves."""

import contextlib
from pathlib import Path
from typing import BinaryIO

LOG_LIMIT = 1 << 20  # bytes
_TAIL = 4096  # bytes kept to explain a crash


class BotLog:
    """Adds to a file, which several processes may share, until it holds LOG_LIMIT bytes.

    A stream is given that many in each match.
    """

    def __init__(self, destination: Path | BinaryIO | None) -> None:
        self._destination, self._tail = destination, b""
        self._size = 0

    @property
    def tail(self) -> str:
        return self._tail.decode(errors="replace")

    def new_process(self) -> None:
        self._tail = b""

    def new_match(self) -> None:
        self._size = 0

    def write(self, data: bytes) -> None:
        self._tail = (self._tail + data)[-_TAIL:]
        if not (data and self._destination and self._size < LOG_LIMIT):
            return
        with contextlib.suppress(OSError):  # a full disk must not count as the bot's fault
            if isinstance(self._destination, Path):
                with self._destination.open("ab") as file:
                    self._size = file.tell()
                    self._append(file, data)
            else:
                self._append(self._destination, data)

    def _append(self, file: BinaryIO, data: bytes) -> None:
        room = LOG_LIMIT - self._size
        if room > 0:
            file.write(data[:room])
            if len(data) >= room:
                file.write(b"\nscopa: the bot has printed 1 MiB, so the rest is dropped\n")
            file.flush()
        self._size += len(data)
