"""Runs a bot's command, and ends it with all its descendants when it exits or the parent's pipe closes.

The parent holds that pipe open, so nothing is left running even after the parent gets `kill -9`. A bot
cannot be trusted to clean up for itself: it may be hung, or written by someone else. This file is run as a
script, and imports nothing of Scopa.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36
_GRACE = 0.5  # seconds between SIGTERM and SIGKILL


def wrapper(parent_pipe: int = 0) -> tuple[str, ...]:
    """What to put before a command. The command inherits standard input, unless that is `parent_pipe`."""
    return sys.executable, "-I", "-S", __file__, str(parent_pipe)


def main(parent_pipe: int, command: list[str]) -> int:
    if sys.platform == "linux":  # adopt orphans, to find descendants that have left the process group
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    over = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: over.set())
    bot = subprocess.Popen(command, stdin=None if parent_pipe else subprocess.DEVNULL, process_group=0)

    def wait_for_parent() -> None:
        os.read(parent_pipe, 1)
        over.set()

    def wait_for_bot() -> None:
        bot.wait()
        over.set()

    for wait in (wait_for_parent, wait_for_bot):
        threading.Thread(target=wait, daemon=True).start()
    over.wait()

    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        os.killpg(bot.pid, signal.SIGTERM)
        bot.wait(_GRACE)
    with contextlib.suppress(OSError):
        os.killpg(bot.pid, signal.SIGKILL)
    code = bot.wait()
    while orphans := _children():  # when one dies, its children become ours
        for pid in orphans:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
    return code if code >= 0 else 128 - code


def _children() -> list[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            if int((stat / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(stat.name))
    return found


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))
