"""One command under bubblewrap, with its limits."""

import contextlib
import json
import os
import platform
import re
import resource
import select
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from scopa.bot.sandbox.cgroups import Cgroups
from scopa.bot.sandbox.limits import Limits
from scopa.bot.sandbox.pidfd import pidfd_open, pidfd_send_signal
from scopa.bot.sandbox.seccomp import system_call_filter
from scopa.bot.sandbox.usage import measure
from scopa.bot.sandbox.watcher import Watcher
from scopa.engine.text import one_line

_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
    *("--new-session", "--die-with-parent", "--hostname", "sandbox"),
)
# The shell says that the sandbox is set up, and waits for our word before any of the bot's code runs.
_LAUNCHER = ("/bin/sh", "-c", 'echo && read -r _ && exec /bin/sh -c "$0"')
_SPARE_TASKS = 16  # the kernel refuses a task only this far over the limit, so that the watcher can see why
_OPEN_FILES = 1024


class SandboxError(Exception):
    """This machine cannot run a sandbox. That is never a bot's fault."""


class SandboxedProcess:
    """Sets a sandbox up. `command` runs from `run` on. It dies when the thread that created it does.

    `mounts` are bubblewrap's arguments. `scratch_folders` are those among them that the command can write to.
    """

    def __init__(
        self,
        command: str,
        mounts: Sequence[str],
        scratch_folders: Sequence[Path],
        environment: Mapping[str, str],
        limits: Limits,
        cgroup_parents: dict[str, Path],
        core: int,
    ) -> None:
        self._limits = limits
        self._cleanup = contextlib.ExitStack()
        try:
            self._cgroups = Cgroups(limits, limits.processes + _SPARE_TASKS, cgroup_parents)
            self._cleanup.callback(self._cgroups.remove)
            self._start(command, mounts, environment, core)
            proc, scratch = self.open_folder(Path("/proc")), [*map(self.open_folder, scratch_folders)]
        except BaseException as error:
            self._cleanup.close()
            if isinstance(error, OSError):
                raise SandboxError(f"cannot start a sandbox: {error}") from None
            raise
        self._watcher = Watcher(limits, self._cgroups, lambda: measure(proc, scratch), self._kill)
        self._cleanup.callback(self._watcher.stop)

    def open_folder(self, path: Path) -> Path:
        """A path by which we reach the sandbox's `path`, until `stop`. Call it before `run`."""
        descriptor = os.open(f"/proc/{self.session}/root{path}", os.O_RDONLY | os.O_DIRECTORY)
        self._cleanup.callback(os.close, descriptor)
        return Path(f"/proc/self/fd/{descriptor}")

    def run(self) -> None:
        assert self.popen.stdin
        with contextlib.suppress(BrokenPipeError):
            self.popen.stdin.write(b"\n")

    def resume(self) -> None:
        self._watcher.start_turn()
        self._signal_all(signal.SIGCONT)

    def pause(self) -> None:
        self._signal_all(signal.SIGSTOP)
        self._watcher.end_turn()

    def exceeded_limit(self, stderr: str = "") -> str | None:
        """The limit that it went over. The `stderr` of a crash may show one that its runtime ran into."""
        if self._watcher.exceeded_limit or not stderr:
            return self._watcher.exceeded_limit
        for pattern, limit in (
            ("OutOfMemoryError: Java heap|heap out of memory", self._limits.too_much_memory),
            ("no space left on device", self._limits.too_much_scratch),
            (
                "(start|create) (new|native|new OS) thread|(cannot|can't) fork",
                self._limits.too_many_processes,
            ),
        ):
            if re.search(pattern, stderr, re.IGNORECASE):
                return limit
        return None

    def stop(self) -> int:
        """Ends every process in the sandbox, and gives the command's exit code."""
        self._cleanup.close()
        return self.popen.returncode

    def _start(self, command: str, mounts: Sequence[str], environment: Mapping[str, str], core: int) -> None:
        with contextlib.ExitStack() as files:
            (info, info_writer), (hold_reader, hold) = _pipe(files), _pipe(files)
            seccomp = _unnamed_file(files, system_call_filter("memory" in self._cgroups.folders))
            # In a file, so that the bot cannot read the names of hidden files on bubblewrap's command line.
            arguments = _unnamed_file(files, b"".join(os.fsencode(each) + b"\0" for each in mounts))
            passed = {
                "--info-fd": info_writer,
                "--block-fd": hold_reader,
                "--seccomp": seccomp,
                "--args": arguments,
            }
            options = [word for option, file in passed.items() for word in (option, str(file.fileno()))]
            self.popen = subprocess.Popen(
                [shutil.which("bwrap") or "bwrap", *_ISOLATION, *options, *_LAUNCHER, command],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=environment,
                pass_fds=[file.fileno() for file in passed.values()],
                start_new_session=True,
            )
            assert self.popen.stdout and self.popen.stderr
            self._cleanup.callback(self.popen.wait)
            self._cleanup.callback(self.popen.kill)
            info_writer.close()
            with contextlib.suppress(json.JSONDecodeError, ProcessLookupError):  # bubblewrap has failed
                self.session: int = json.load(info)["child-pid"]  # the sandbox's first process leads it
                self._pidfd = pidfd_open(self.session)
                self._cleanup.callback(self._kill_and_wait)
                self._confine(core)
            hold.close()
        if not self.popen.stdout.read(1):
            with self.popen:
                raise SandboxError(one_line(self.popen.stderr.read().decode(errors="replace")))

    def _confine(self, core: int) -> None:
        os.sched_setaffinity(self.session, {core})
        self._cgroups.add(self.session)
        rlimits = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_MSGQUEUE: 0,
            resource.RLIMIT_NICE: 0,
            resource.RLIMIT_RTPRIO: 0,
            resource.RLIMIT_NOFILE: _OPEN_FILES,
        }
        if _linux_version() >= (5, 14):  # before that, it counts the user's processes outside the sandbox too
            rlimits[resource.RLIMIT_NPROC] = self._limits.processes + _SPARE_TASKS
        for name, value in rlimits.items():
            hard = resource.getrlimit(name)[1]
            lowest = value if hard == resource.RLIM_INFINITY else min(value, hard)
            resource.prlimit(self.session, name, (lowest, lowest))
        with contextlib.suppress(OSError):  # if the machine runs out of memory, a bot is killed first
            Path(f"/proc/{self.session}/oom_score_adj").write_text("1000")

    def _signal_all(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            pidfd_send_signal(self._pidfd, 0)  # once the sandbox has ended, its id may be another's
            os.killpg(self.session, number)

    def _kill(self) -> None:
        """The kernel ends all processes of a sandbox with the first."""
        with contextlib.suppress(ProcessLookupError):
            pidfd_send_signal(self._pidfd, signal.SIGKILL)

    def _kill_and_wait(self) -> None:
        self._kill()
        ended = select.poll()
        ended.register(self._pidfd, select.POLLIN)
        ended.poll()
        os.close(self._pidfd)


def _pipe(files: contextlib.ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    reader, writer = os.pipe()
    return files.enter_context(os.fdopen(reader, "rb")), files.enter_context(os.fdopen(writer, "wb"))


def _unnamed_file(files: contextlib.ExitStack, content: bytes) -> IO[bytes]:
    """Not `os.memfd_create`, which some builds of Python lack."""
    file = files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    file.write(content)
    file.seek(0)
    return file


def _linux_version() -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
