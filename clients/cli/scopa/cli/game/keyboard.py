"""Reads lines without holding up the event loop, or the end of the process."""

import asyncio
import contextlib
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

_T = TypeVar("_T")
_LONGEST_LINE = 4096


async def in_background(work: Callable[[], _T]) -> _T:
    """As `asyncio.to_thread`, but the process does not wait for the thread when it ends."""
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
    """The next line of standard input, trimmed, or None at its end.

    It reads the descriptor a byte at a time. A thread that is still in `sys.stdin` would abort Python's exit,
    and the lines that this game does not need are left for whoever reads next.
    """
    line = bytearray()
    with contextlib.suppress(OSError):
        while len(line) < _LONGEST_LINE and not line.endswith(b"\n") and (byte := os.read(0, 1)):
            line += byte
    return line.decode("utf-8-sig", "replace").strip() if line else None
