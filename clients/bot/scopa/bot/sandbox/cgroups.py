"""The cgroups of one sandbox. They are made beneath this process's own, which are never changed."""

import contextlib
import errno
import functools
import os
import re
import secrets
import time
from pathlib import Path

from scopa.bot.sandbox.limits import Limits

_CONTROLLERS = ("memory", "pids", "cpu")  # a cpu cgroup gives a bot one share of a core, whatever its threads
_TIME_TO_EMPTY = 2  # seconds for the kernel to end the bots of a process that was killed


class Cgroups:
    """Uses each controller that it can, and lists those in `folders`."""

    def __init__(self, limits: Limits, most_tasks: int, parents: dict[str, Path]) -> None:
        self._limits = limits
        self.folders: dict[str, Path] = {}  # by controller; in version 2 they are all the same
        name = f"{_prefix()}{os.getpid()}-{secrets.token_hex(4)}"
        for controller, parent in parents.items():
            with contextlib.suppress(OSError):
                (parent / name).mkdir(exist_ok=True)
                self.folders[controller] = parent / name
        self._set("memory", {"memory.max": limits.memory, "memory.swap.max": 0})  # version 2
        self._set("memory", {f"memory.{each}limit_in_bytes": limits.memory for each in ("", "memsw.")})
        self._set("pids", {"pids.max": most_tasks})

    def add(self, pid: int) -> None:
        for folder in set(self.folders.values()):
            (folder / "cgroup.procs").write_text(str(pid))

    def exceeded_limit(self) -> str | None:
        if self._count("memory", "memory.events", "oom_kill") or self._count(
            "memory", "memory.oom_control", "oom_kill"
        ):
            return self._limits.too_much_memory
        return self._limits.too_many_processes if self._count("pids", "pids.events", "max") else None

    def remove(self) -> None:
        for folder in set(self.folders.values()):
            with contextlib.suppress(OSError):
                folder.rmdir()

    def _set(self, controller: str, values: dict[str, int]) -> None:
        for name, value in values.items():
            if file := self._file(controller, name):
                file.write_text(str(value))

    def _count(self, controller: str, name: str, event: str) -> int:
        file = self._file(controller, name)
        return int(dict(map(str.split, file.read_text().splitlines())).get(event, 0)) if file else 0

    def _file(self, controller: str, name: str) -> Path | None:
        folder = self.folders.get(controller)
        return folder / name if folder and (folder / name).exists() else None


@functools.cache
def own_cgroups(proc: Path = Path("/proc/self")) -> dict[str, Path]:
    """By controller, this process's cgroup, if we may make cgroups with that controller beneath it."""
    paths: dict[str, Path] = {}  # by controller, which is "" for version 2
    with contextlib.suppress(FileNotFoundError):
        for line in (proc / "cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            paths |= dict.fromkeys(controllers.split(","), Path(path))
    found = {}
    mounts = re.findall(
        r"(?m)^(?:\S+ ){3}(\S+) (\S+) .* - (cgroup2?) \S+ (\S+)$", (proc / "mountinfo").read_text()
    )
    for root, mount_point, kind, options in mounts:
        for controller in _CONTROLLERS:
            with contextlib.suppress(KeyError, OSError, ValueError):
                folder = mount_point / paths[controller if kind == "cgroup" else ""].relative_to(root)
                offered = options if kind == "cgroup" else (folder / "cgroup.subtree_control").read_text()
                if controller in re.split(r"[,\s]", offered) and os.access(folder, os.W_OK):
                    found[controller] = folder
    return found


def remove_abandoned() -> None:
    """Removes the cgroups of Scopa processes that were killed before they could do so."""
    deadline = time.monotonic() + _TIME_TO_EMPTY
    for parent in own_cgroups().values():
        for folder in parent.glob(f"{_prefix()}*-*"):
            creator = Path("/proc", folder.name.split("-")[-2])
            while folder.exists() and not creator.exists() and time.monotonic() < deadline:
                try:
                    folder.rmdir()
                except OSError as error:
                    if error.errno != errno.EBUSY:
                        break
                    time.sleep(0.01)


def _prefix() -> str:
    """A process id means something only in its namespace, so a cgroup's name has both."""
    return f"scopa-bot-{Path('/proc/self/ns/pid').stat().st_ino}-"
