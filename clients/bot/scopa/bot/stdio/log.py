"""Keeps what a bot prints, apart from its moves."""

import contextlib
from pathlib import Path

LOG_LIMIT = 1 << 20  # bytes in a file
_TAIL = 4096  # bytes kept to explain a crash


class BotLog:
    """Adds to the file `path` until it is full. Several processes may share that file."""

    def __init__(self, path: Path | None) -> None:
        self._path, self._tail = path, b""

    @property
    def tail(self) -> str:
        return self._tail.decode(errors="replace")

    def clear_tail(self) -> None:
        self._tail = b""

    def write(self, data: bytes) -> None:
        self._tail = (self._tail + data)[-_TAIL:]
        if self._path:
            # A log that cannot be written, as on a full disk, must not count as the bot's fault.
            with contextlib.suppress(OSError), self._path.open("ab") as file:
                room = LOG_LIMIT - file.tell()
                file.write(data[: max(room, 0)])
                if 0 < room <= len(data):
                    file.write(b"\nscopa: this log is full, so later output is dropped\n")
                if room <= len(data):
                    self._path = None
