"""Starts `scopa` by forking a process that has already imported it. Imports are most of a command's CPU.

The result is an ordinary child of the test, with its own streams, environment, signals and exit code. Only
its /proc/PID/cmdline and /proc/PID/environ differ. FORK_SCOPA=0 starts every command afresh.
"""

import ctypes
import inspect
import json
import os
import socket
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

SCOPA = str(Path(sys.executable).with_name("scopa"))

# Variables that are read while Python starts or imports, and so would come too late for a fork.
_READ_AT_START = ("PYTHON", "LANG", "LC_", "LD_", "TZ", "GRPC_", "PROMETHEUS_")
_FORK_OPTIONS = {"stdin", "stdout", "stderr", "env", "cwd", "text", "bufsize"}
_PR_SET_CHILD_SUBREAPER = 36
_one_at_a_time = threading.Lock()


def popen(command, **options):
    """As `subprocess.Popen`, which it uses wherever a fork would behave differently."""
    can_fork = (
        sys.platform == "linux"
        and "PYTEST_VERSION" in os.environ  # a benchmark measures a real process
        and os.environ.get("FORK_SCOPA") != "0"
        and command[0] == SCOPA
        and options.keys() <= _FORK_OPTIONS
        and _read_at_start(options.get("env") or os.environ) == _read_at_start(usual_environment())
    )
    return (_Forked if can_fork else subprocess.Popen)(command, **options)


def _read_at_start(environment):
    return {name: value for name, value in environment.items() if name.startswith(_READ_AT_START)}


@cache
def usual_environment():
    return dict(os.environ)


@cache
def _fork_server():
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        server = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("fork_server.py"), str(theirs.fileno())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=usual_environment(),
            pass_fds=[theirs.fileno()],
        )
    assert ours.recv(20) == b"ready", server.stderr.read().decode()
    return server, ours


def _fork(request, streams):
    """Gives the id of the new process. Its parent ends at once, and as a subreaper we then inherit it."""
    prctl = ctypes.CDLL(None).prctl
    with _one_at_a_time:
        _, connection = _fork_server()
        prctl(_PR_SET_CHILD_SUBREAPER, 1)  # only briefly, or we would also inherit the orphans of tests
        try:
            socket.send_fds(connection, [json.dumps(request).encode()], streams)
            pid = int(connection.recv(20))
            assert connection.recv(20) == b"ready"
            return pid
        finally:
            prctl(_PR_SET_CHILD_SUBREAPER, 0)


class _Forked(subprocess.Popen):
    def _execute_child(self, *args):
        given = inspect.signature(super()._execute_child).bind(*args).arguments
        ends = [given[name] for name in ("p2cread", "p2cwrite", "c2pread", "c2pwrite", "errread", "errwrite")]
        streams = [own if end == -1 else end for own, end in enumerate((ends[0], ends[3], ends[5]))]
        request = {
            "argv": list(map(os.fspath, given["args"])),
            "env": {name: os.fspath(value) for name, value in (given["env"] or os.environ).items()},
            "cwd": str(Path(given["cwd"] or ".").absolute()),
        }
        self.pid = _fork(request, streams)
        self._child_created = True
        self._close_pipe_fds(*ends)
