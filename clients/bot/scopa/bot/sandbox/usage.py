"""Measures what the processes of a sandbox use, from the sandbox's own /proc."""

import contextlib
import os
import re
from pathlib import Path
from typing import NamedTuple

_MEMORY = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap|VmPTE):\s+(\d+) kB", re.MULTILINE)
_BYTES_PER_FILE = 1024  # the kernel's memory for a file in a tmpfs, even an empty one


class Usage(NamedTuple):
    memory: int  # bytes, without files that are mapped, such as the interpreter
    tasks: int  # processes and threads
    cpu: float  # seconds, with those of children that have ended


def measure(proc: Path, scratch_folders: list[Path]) -> Usage:
    memory = tasks = ticks = 0
    for folder in scratch_folders:
        space = os.statvfs(folder)
        memory += (space.f_blocks - space.f_bfree) * space.f_frsize
        memory += (space.f_files - space.f_ffree) * _BYTES_PER_FILE
    for process in proc.glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):  # it has just ended
            threads = list((process / "task").iterdir())
            tasks += len(threads) if process.name != "1" else 0  # the first process is bubblewrap's
            ticks += sum(map(int, (process / "stat").read_bytes().rpartition(b")")[2].split()[11:15]))
            # The first thread shows no memory once it has ended, though the others may go on.
            memory += 1024 * sum(map(int, _MEMORY.findall((threads[-1] / "status").read_bytes())))
    return Usage(memory, tasks, ticks / os.sysconf("SC_CLK_TCK"))
