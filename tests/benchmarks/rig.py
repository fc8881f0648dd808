"""Servers on one core and their load on another."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.harness import ROOT, Postgres, Server, free_port

BUILD = ROOT / "build"
PEERS = Path(__file__).with_name("peers")
_CORES = sorted(os.sched_getaffinity(0))
ON_SERVER_CORE = ("taskset", "-c", str(_CORES[0]))
ON_LOAD_CORE = ("taskset", "-c", str(_CORES[-1]))


class Window(NamedTuple):
    moves: int
    seconds: float
    cpu_seconds: float
    latencies: list[float]

    @property
    def per_cpu_second(self):
        return self.moves / self.cpu_seconds

    def percentile_ms(self, share):
        return 1000 * sorted(self.latencies)[int(share * len(self.latencies))]


@contextlib.contextmanager
def scratch():
    """In the checkout and not in /tmp, which may be memory, where a commit costs nothing."""
    BUILD.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=BUILD) as directory:
        yield Path(directory)


@contextlib.contextmanager
def scopa_server(*flags, database=None, http=False):
    with scratch() as directory:
        server = Server(directory, *flags, database=database, prefix=ON_SERVER_CORE, http=http).start()
        try:
            yield server
        finally:
            server.kill()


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


def scopa_load(mode, matches, *servers):
    addresses = [server.address for server in servers]
    if mode.startswith("websocket"):
        addresses = [server.http_address for server in servers]
    return running(*ON_LOAD_CORE, sys.executable, "-m", "tests.benchmarks.load", mode, matches, *addresses)


@contextlib.contextmanager
def peer(name):
    """Gives the peer's server and its load."""
    script, port = PEERS / f"{name}.js", free_port()
    with running(*ON_SERVER_CORE, "node", script, "serve", port) as server:
        assert server.stdout.readline(), f"{name} did not start"
        with running(*ON_LOAD_CORE, "node", script, "load", port) as load:
            yield server, load


def counts(load):
    print(file=load.stdin, flush=True)
    line = load.stdout.readline()
    assert line, "the load failed"
    return json.loads(line)


def cpu_seconds(pids):
    """User and system time, of every thread and every child."""
    processes = [each for pid in pids for each in (psutil.Process(pid), *psutil.Process(pid).children())]
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def resident_mib(server):
    return psutil.Process(server.process.pid).memory_info().rss / 2**20


def measure(load, pids, warm_up, seconds):
    counts(load)  # which it answers once it is set up
    time.sleep(warm_up)
    before, cpu, start = counts(load), cpu_seconds(pids), time.perf_counter()
    time.sleep(seconds)
    after = counts(load)
    return Window(
        after["moves"] - before["moves"],
        time.perf_counter() - start,
        cpu_seconds(pids) - cpu,
        after.get("latencies", []),
    )
