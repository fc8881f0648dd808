"""How many workers a ladder starts, and on which cores."""

import contextlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from scopa.cli.referee.entrants import Entrant

_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")  # in a container: microseconds, or "max", and of what period


def cores_for(entrants: Sequence[Entrant], most: int) -> Sequence[int | None]:
    """For each worker, the core that it and its bots are kept to, or None. `most` is 0 for no limit.

    On its own core a sandboxed bot cannot slow another match. A trusted bot's pipe is also a third cheaper
    within one core, but it is kept there only if no core would be left unused.
    """
    if sys.platform != "linux":
        return [None] * min(os.cpu_count() or 1, most or sys.maxsize)
    cores = sorted(os.sched_getaffinity(0))
    count = min(len(cores), most or sys.maxsize)
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, _CPU_QUOTA.read_text().split())
        count = min(count, max(1, quota // period))
    piped = not all(entrant.strategy for entrant in entrants)
    if any(entrant.sandbox for entrant in entrants) or (piped and count == len(cores)):
        return cores[:count]
    return [None] * count
