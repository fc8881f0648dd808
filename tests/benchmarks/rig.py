"""Servers on one core and their load on another."""

import contextlib
import json
import os
import select
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.harness import ROOT, Postgres, Server, free_port
from tests.upgrade.release import Release

BUILD = ROOT / "build"
PEERS = Path(__file__).with_name("peers")
_LONGEST_WAIT = 3600  # seconds
_CORES = sorted(os.sched_getaffinity(0))
ON_SERVER_CORE = ("taskset", "-c", str(_CORES[0]))
ON_LOAD_CORE = ("taskset", "-c", str(_CORES[-1]))


class Window(NamedTuple):
    moves: int
    seconds: float
    cpu_seconds: float
    latencies: list[float]  # to an opponent on the same server
    latencies_between_replicas: list[float]

    @property
    def per_cpu_second(self):
        return self.moves / self.cpu_seconds

    def percentile_ms(self, share):
        return percentile_ms(self.latencies + self.latencies_between_replicas, share)


def percentile_ms(latencies, share):
    return 1000 * sorted(latencies)[int(share * len(latencies))]


@contextlib.contextmanager
def scratch():
    """In the checkout and not in /tmp, which may be memory, where a commit costs nothing."""
    BUILD.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=BUILD) as directory:
        yield Path(directory)


@contextlib.contextmanager
def scopa_server(*flags, database=None, http=False, release=None):
    """With a `release`, that version runs, on the same Python and libraries."""
    prefix = (*ON_SERVER_CORE, release.python) if release else ON_SERVER_CORE
    with scratch() as directory:
        server = Server(directory, *flags, database=database, prefix=prefix, http=http).start()
        try:
            yield server
        finally:
            server.kill()


@contextlib.contextmanager
def last_release():
    with scratch() as directory:
        yield Release(directory)


@contextlib.contextmanager
def postgres():
    """Gives the cluster and the id of its first process. It runs on whichever core it likes."""
    cluster = Postgres().start()
    try:
        yield cluster, int((cluster.directory / "data/postmaster.pid").read_text().split()[0])
    finally:
        cluster.remove()


@contextlib.contextmanager
def running(*command):
    environment = {**os.environ, "NODE_ENV": "production", "GRPC_VERBOSITY": "NONE"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(list(map(str, command)), cwd=ROOT, env=environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def scopa_load(mode, matches, *servers, transport="grpc"):
    """`transport` is grpc, websocket or websocket_json."""
    addresses = [server.address if transport == "grpc" else server.http_address for server in servers]
    command = sys.executable, "-m", "tests.benchmarks.load", mode, transport, matches, *addresses
    return running(*ON_LOAD_CORE, *command)


@contextlib.contextmanager
def peer(name):
    """Gives the peer's server and its load."""
    script, port = PEERS / f"{name}.js", free_port()
    with running(*ON_SERVER_CORE, "node", script, "serve", port) as server:
        assert server.stdout.readline(), f"{name} did not start"
        with running(*ON_LOAD_CORE, "node", script, "load", port) as load:
            yield server, load


def counts(load, moves=0):
    """The load answers once it is set up, and has played this many moves in all."""
    print(moves, file=load.stdin, flush=True)
    assert select.select([load.stdout], [], [], _LONGEST_WAIT)[0], "the load has stalled"
    line = load.stdout.readline()
    assert line, "the load failed"
    return json.loads(line)


def cpu_seconds(pids):
    """User and system time, of every thread and every child."""
    processes = [each for pid in pids for each in (psutil.Process(pid), *psutil.Process(pid).children())]
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def resident_mib(server):
    return psutil.Process(server.process.pid).memory_info().rss / 2**20


def anonymous_mib(server):
    """Resident memory without the pages of program files, which the system takes back as it likes."""
    memory = psutil.Process(server.process.pid).memory_info()
    return (memory.rss - memory.shared) / 2**20


def cores_used(pids, seconds):
    cpu, start = cpu_seconds(pids), time.perf_counter()
    time.sleep(seconds)
    return (cpu_seconds(pids) - cpu) / (time.perf_counter() - start)


def median_and_range(values, digits=2):
    low, middle, high = (f"{each(values):,.{digits}f}" for each in (min, statistics.median, max))
    return f"{middle} ({low} to {high})"


def measure(load, pids, warm_up, moves):
    """Both `warm_up` and `moves` count moves, so a busy machine takes longer but measures the same work."""
    before = counts(load, counts(load)["moves"] + warm_up)
    cpu, start = cpu_seconds(pids), time.perf_counter()
    after = counts(load, before["moves"] + moves)
    return Window(
        after["moves"] - before["moves"],
        time.perf_counter() - start,
        cpu_seconds(pids) - cpu,
        after.get("latencies", []),
        after.get("latencies_between_replicas", []),
    )
