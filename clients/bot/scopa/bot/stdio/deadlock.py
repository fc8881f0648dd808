"""Finds out, on Linux, that a bot will never answer, so that nobody has to wait for its clock."""

import contextlib
from pathlib import Path


def only_waits_for_input(session: int) -> bool:
    """Whether one thread of the session reads its standard input, and all others wait for a child to end.

    The session's leader is ours, and is left out. A runtime with threads of its own never counts as waiting.
    """
    waits: set[str] = set()
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            fields = (process / "stat").read_bytes().rpartition(b")")[2].split()
            if int(fields[3]) == session != int(process.name):
                waits.update(map(_waits_for, (process / "task").iterdir()))
    return waits - {"child"} == {"input"}


def _waits_for(thread: Path) -> str:
    with contextlib.suppress(OSError):
        place = (thread / "wchan").read_text()
        if place.endswith("pipe_read") and (thread / "syscall").read_text().split()[1:2] == ["0x0"]:
            return "input"
        if place == "do_wait":
            return "child"
    return "something else"
