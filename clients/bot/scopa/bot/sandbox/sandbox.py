"""The settings that all of a ladder's sandboxes share."""

import atexit
import os
import platform
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scopa.bot.program import Program, command_words
from scopa.bot.sandbox import cgroups, runtimes
from scopa.bot.sandbox.limits import MIB, Limits
from scopa.bot.sandbox.mounts import mount_arguments, own_entries, shown_entries, with_links
from scopa.bot.sandbox.process import SandboxedProcess, SandboxError
from scopa.bot.sandbox.seccomp import MACHINES

_TMP, _SHARED_MEMORY = Path("/tmp"), Path("/dev/shm")
_INSTALL = "install bubblewrap 0.8 or later, as with `apt install bubblewrap` or `dnf install bubblewrap`"
_ENABLE = (
    "Allow user namespaces: the sysctls user.max_user_namespaces and kernel.unprivileged_userns_clone must "
    "not be 0, Ubuntu needs an AppArmor profile for bwrap, and a container must allow them too. "
    "See docs/untrusted-bots.md"
)


@dataclass(frozen=True)
class Sandbox:
    limits: Limits = Limits()  # noqa: RUF009 - it is frozen
    bots: Sequence[Program] = ()  # none is shown another's files
    hidden: Sequence[Path] = ()  # the ladder's files and folders, which need not exist yet
    use_cgroups: bool = True

    def check(self) -> str:
        """Raises SandboxError, which says what to install or enable. Otherwise says how limits are kept."""
        if sys.platform != "linux" or platform.machine() not in MACHINES:
            raise SandboxError(
                "untrusted bots need Linux on x86-64 or ARM64: use a virtual machine with that"
            )
        if not shutil.which("bwrap"):
            raise SandboxError(f"untrusted bots need a sandbox: {_INSTALL}")
        cgroups.remove_abandoned()
        atexit.register(cgroups.remove_abandoned)  # those of our workers, if we have to kill them
        try:
            process = self.prepare(Program("check", "true", Path("/"), None))
        except SandboxError as error:
            advice = f"Please {_INSTALL}" if "Unknown option" in str(error) else _ENABLE
            raise SandboxError(f"bubblewrap cannot make a sandbox here ({error}). {advice}") from None
        with process.popen:
            process.stop()
        if {"memory", "pids"} <= self._cgroup_parents().keys():
            return "Bots run under bubblewrap, and cgroups limit their memory and processes."
        return (
            "Bots run under bubblewrap, and their memory and processes are limited by rlimits and watching."
        )

    def start(self, program: Program, core: int | None = None) -> SandboxedProcess:
        """Starts `program` paused. Raises SandboxError."""
        process = self.prepare(program, core)
        process.pause()
        process.run()
        return process

    def prepare(self, program: Program, core: int | None = None, writable: bool = False) -> SandboxedProcess:
        """A sandbox in which `program` has not started. If `writable`, it is in an empty scratch folder."""
        shown = self._shared_paths(program)
        scratch = {_TMP: self.limits.scratch, _SHARED_MEMORY: MIB}
        mounts = ["--proc", "/proc", "--dev", "/dev"]
        read_only = ["/proc", "/dev", "/"]
        for folder, size in scratch.items():
            mounts += ["--size", str(size), "--tmpfs", str(folder)]
        if program.folder and not writable:
            shown += self.own_paths(program) + _links_to_folder(program)
            if program.folder not in shown and _TMP in program.folder.parents:  # or else it would be scratch
                mounts += ["--tmpfs", str(program.folder)]
                read_only.append(str(program.folder))
        mounts += mount_arguments(shown)
        if writable:
            scratch[program.cwd] = self.limits.scratch
            mounts += ["--size", str(self.limits.scratch), "--tmpfs", str(program.cwd)]
        mounts += ["--dir", str(program.cwd), "--chdir", str(program.cwd)]
        mounts += [word for folder in read_only for word in ("--remount-ro", folder)]
        return SandboxedProcess(
            program.command,
            mounts,
            list(scratch),
            runtimes.environment(shown, self.limits) | program.variables,
            self.limits,
            self._cgroup_parents(),
            min(os.sched_getaffinity(0)) if core is None else core,
        )

    def own_paths(self, program: Program) -> list[Path]:
        """What `program` is shown of its own folder."""
        return own_entries(program.source, self._hidden_from(program)) if program.source else []

    def _shared_paths(self, program: Program) -> list[Path]:
        """What `program` is shown outside its folder."""
        hidden, words = self._hidden_from(program), command_words(program.command)
        roots = [*runtimes.system_paths(), *runtimes.scopa_paths(), *runtimes.installations(words)]
        folders = [bot.folder for bot in (program, *self.bots) if bot.folder]
        private = hidden - {bot.folder for bot in self.bots if bot.folder != bot.source}
        for word in words:
            named = runtimes.named_installation(word, program.cwd, folders)
            roots += [path for path in named if not any(map(path.resolve().is_relative_to, private))]
        real = {each for root in set(roots) for each in with_links(root)} - hidden
        return [path for root in real for path in shown_entries(root, hidden)]

    def _hidden_from(self, program: Program) -> set[Path]:
        others = {path for bot in self.bots for path in (bot.source, bot.folder) if path}
        return {path.resolve() for path in self.hidden} | (others - {program.source, program.folder})

    def _cgroup_parents(self) -> dict[str, Path]:
        return cgroups.own_cgroups() if self.use_cgroups else {}


def _links_to_folder(program: Program) -> list[Path]:
    """The links through which the command names its own folder, as when /home is a link."""
    parents = {(program.cwd / word).parent for word in command_words(program.command)}
    named = [parent for parent in parents if Path(os.path.realpath(parent)) == program.folder]
    return [link for parent in named for link in with_links(parent)[:-1]]
