"""Reads lines of input without blocking the event loop or the exit of the process."""

import asyncio
import contextlib
import os
import select
import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple, TypeVar

if sys.platform != "win32":
    import termios

_T = TypeVar("_T")
_LONGEST_LINE = 4096
_POLL = 0.02  # Polling, because uvloop's add_reader would make the terminal non-blocking for output too.


class Line(NamedTuple):
    text: str
    early: bool = False  # it was typed, or begun, before the screen that it would answer was shown


class Keyboard:
    """Standard input. On a Unix terminal it can also tell which lines were typed ahead."""

    def __init__(self) -> None:
        self._is_terminal = sys.platform != "win32" and os.isatty(0)
        self._lines: deque[Line | None] = deque()  # None is Ctrl-D
        self._unfinished = b""
        self._interrupted = False  # the next line may be the rest of one whose start was dropped

    async def read(self) -> Line | None:
        """The next line, or None at the end of input."""
        if not self._is_terminal:
            text = await in_background(read_line)
            return None if text is None else Line(text)
        while not self._lines:
            await asyncio.sleep(_POLL)
            self._collect()
        return self._lines.popleft()

    def mark_early(self) -> bool:
        """Mark the waiting lines as early, and drop a half-typed one. Gives whether there was one to drop."""
        if not self._is_terminal:
            return False
        self._collect()
        self._add(_take_half_typed())
        self._lines = deque(line and line._replace(early=True) for line in self._lines)
        dropped, self._unfinished = bool(self._unfinished), b""
        self._interrupted |= dropped
        return dropped

    def discard(self) -> None:
        """Forget all that has been typed, so that it reaches neither the next question nor the shell."""
        self.mark_early()
        self._lines.clear()
        self._interrupted = False

    def _collect(self) -> None:
        while None not in self._lines and select.select([0], [], [], 0)[0]:
            try:
                data = os.read(0, _LONGEST_LINE)
            except OSError:  # the terminal is gone
                data = b""
            if not data:
                self._lines.append(None)
            self._add(data)

    def _add(self, data: bytes) -> None:
        *lines, self._unfinished = (self._unfinished + data).split(b"\n")
        for line in lines:
            self._lines.append(Line(_decode(line), self._interrupted))
            self._interrupted = False


def _take_half_typed() -> bytes:
    """The terminal holds a line back until Enter, except while it is out of line mode."""
    with contextlib.suppress(termios.error, OSError):
        line_mode, key_mode = termios.tcgetattr(0), termios.tcgetattr(0)
        key_mode[3] &= ~termios.ICANON
        key_mode[6][termios.VMIN] = key_mode[6][termios.VTIME] = 0
        try:
            termios.tcsetattr(0, termios.TCSANOW, key_mode)
            return os.read(0, _LONGEST_LINE)
        finally:
            termios.tcsetattr(0, termios.TCSANOW, line_mode)
    return b""


async def in_background(work: Callable[[], _T]) -> _T:
    """Like `asyncio.to_thread`, but the process can exit while the thread is still running."""
    future: Future[_T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


def read_line() -> str | None:
    """The next line of standard input, trimmed, or None at its end. It blocks.

    It avoids `sys.stdin`, because Python aborts at exit if a thread is still reading that. It reads one byte
    at a time, so that the lines which this game does not need are left for the next program.
    """
    line = bytearray()
    with contextlib.suppress(OSError):
        while len(line) < _LONGEST_LINE and not line.endswith(b"\n") and (byte := os.read(0, 1)):
            line += byte
    return _decode(bytes(line)) if line else None


def _decode(line: bytes) -> str:
    return line.decode("utf-8-sig", "replace").strip()
