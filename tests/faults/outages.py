"""Ways to take a test's own database away, each for the length of a `with`."""

import contextlib
import os
import resource
import signal
import subprocess
import tempfile
from pathlib import Path

from tests.faults.checker import sql


@contextlib.contextmanager
def stopped(cluster):
    cluster.stop("immediate")
    try:
        yield
    finally:
        cluster.start()


@contextlib.contextmanager
def frozen(cluster, database):
    """Connections stay open, and nothing answers."""
    sessions = "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
    processes = [cluster.pid(), *(pid for (pid,) in sql(database, sessions))]

    def tell(how):
        for pid in processes:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, how)

    tell(signal.SIGSTOP)
    try:
        yield
    finally:
        tell(signal.SIGCONT)


@contextlib.contextmanager
def small_disk():
    """A file system of 16 MiB, or None where mounting is not allowed."""
    with tempfile.TemporaryDirectory(prefix="scopa-disk-") as path:
        mount = ["mount", "-t", "tmpfs", "-o", "size=16m,mode=700", "tmpfs", path]
        if subprocess.run(mount, capture_output=True).returncode:
            yield None
            return
        try:
            yield Path(path)
        finally:
            subprocess.run(["umount", "--lazy", path], check=True)


@contextlib.contextmanager
def filled(disk):
    with (disk / "ballast").open("wb", buffering=0) as ballast, contextlib.suppress(OSError):
        while True:
            ballast.write(bytes(4096))
    try:
        yield
    finally:
        (disk / "ballast").unlink()


@contextlib.contextmanager
def files_cannot_grow(server):
    """The nearest thing to a full disk that needs no privilege."""
    pid, size = server.process.pid, Path(f"{server.database}-wal").stat().st_size
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, before)
