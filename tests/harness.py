"""Real processes for tests: the `scopa` command, servers and PostgreSQL."""

import asyncio
import contextlib
import inspect
import itertools
import json
import os
import random
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.forking import SCOPA, popen

ROOT = Path(__file__).parent.parent
# The variable points tests and benchmarks at the `scopa` command of another version.
SERVER_PROGRAM = os.environ.get("SERVER_PROGRAM", SCOPA)
ADMIN_TOKEN = "an-admin-token-for-tests"

_names = itertools.count()
_ports = set()


def scopa(*args, input="", env=None, timeout=120, **options):
    """Run the real command to its end."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    env = {**os.environ, **(env or {})}
    with popen([SCOPA, *map(str, args)], env=env, text=True, **pipes | options) as process:
        try:
            output = process.communicate(input, timeout)
        finally:
            process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, *output)


def missing(what):
    """Skip a test for want of a program. In CI, where everything is installed, fail it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def unique(name="player"):
    """A name that no other test has used on the shared server."""
    return f"{name}{next(_names)}"


def free_port():
    """Below the range of outgoing connections, so that it stays free while its server restarts."""
    # Each worker has a range of its own. A second run at the same time sets FIRST_PORT_RANGE.
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
    worker = (worker + int(os.environ.get("FIRST_PORT_RANGE", 0))) % 8
    while True:
        port = 16000 + 2000 * worker + random.SystemRandom().randrange(2000)
        if port not in _ports:
            with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
                _ports.add(port)
                return port


def wait_until(condition, timeout=30):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not true after {timeout} s"
        time.sleep(0.03)
    return value


async def eventually(condition, timeout=30):
    """As `wait_until`, in an event loop. The condition may be a coroutine function."""
    async with asyncio.timeout(timeout):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.03)


class Server:
    """`scopa serve` in a process of its own. It keeps its ports and its log across restarts."""

    def __init__(self, directory, *flags, database=None, env=None, prefix=(), program=None, http=False):
        self.address = f"127.0.0.1:{free_port()}"
        self.metrics_address = f"127.0.0.1:{free_port()}"
        name = self.address.rpartition(":")[2]
        self.database = str(database or Path(directory) / f"{name}.db")
        self.log_path = Path(directory) / f"{name}.log"
        self.flags = list(map(str, flags))
        self.env = {"SCOPA_ADMIN_TOKEN": ADMIN_TOKEN, **(env or {})}
        self.http_address = f"127.0.0.1:{free_port()}"
        if http:  # as a variable, which a version without the port ignores
            self.env["SCOPA_HTTP_LISTEN"] = self.http_address
        self.prefix = prefix  # a command to run it under, such as taskset
        self.program = program or SERVER_PROGRAM
        self.process = None

    def start(self):
        places = ["--listen", self.address, "--metrics-listen", self.metrics_address]
        with self.log_path.open("ab") as log:
            self.process = popen(
                [*self.prefix, self.program, "serve", *places, "--database", self.database, *self.flags],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env={**os.environ, **self.env, "SCOPA_LIFELINE": "1"},
            )
        if not self.process.stdout.readline().startswith(b"listening on"):
            self.kill()
            raise AssertionError(f"the server did not start: {self.log_path.read_text()[-2000:]}")
        return self

    def stop(self, how=signal.SIGTERM):
        """Gives the exit code."""
        self.process.send_signal(how)
        code = self.process.wait(60)
        self.process.stdin.close()
        self.process.stdout.close()
        return code

    def kill(self):
        self.stop(signal.SIGKILL)

    def log(self):
        return [json.loads(line) for line in self.log_path.read_text().splitlines()]

    def metrics(self):
        """Each sample's value, by `name` or `name{label="value",...}` with the labels in order."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{self.metrics_address}/metrics") as page:
            families = text_string_to_metric_families(page.read().decode())
        samples = {}
        for sample in (sample for family in families for sample in family.samples):
            labels = ",".join(f'{name}="{value}"' for name, value in sorted(sample.labels.items()))
            samples[f"{sample.name}{{{labels}}}" if labels else sample.name] = sample.value
        return samples


class Postgres:
    """A private cluster on a loopback port. As root it runs as `nobody`, because PostgreSQL insists."""

    def __init__(self, empty=False):
        """An `empty` one has no data until `copy_as_standby`."""
        self.port = free_port()
        self.directory = Path(tempfile.mkdtemp(prefix="scopa-postgres-"))
        self._address = "-h", "127.0.0.1", "-p", str(self.port), "-U", "scopa"
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.directory, self.user)
        if not empty:
            self._run(
                "initdb", "data", "-U", "scopa", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"
            )

    @staticmethod
    def programs():
        """The folder of PostgreSQL's programs, or None where it is not installed."""
        on_path = shutil.which("initdb")
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        return Path(on_path).resolve().parent if on_path else debian[-1].parent if debian else None

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-w", "-o", options)
        return self

    def stop(self, mode="fast"):
        """The mode "immediate" is a crash."""
        self._run("pg_ctl", "stop", "-D", "data", "-m", mode)

    def pid(self):
        """Of its first process, which takes the signals that stop it."""
        return int((self.directory / "data/postmaster.pid").read_text().split()[0])

    def wait_until_stopped(self):
        wait_until(lambda: not (self.directory / "data/postmaster.pid").exists())

    def copy_as_standby(self, primary):
        """Replace the data of this stopped cluster with a copy that follows `primary`."""
        shutil.rmtree(self.directory / "data", ignore_errors=True)
        self._run("pg_basebackup", *primary._address, "-D", "data", "-R", "-c", "fast", "--no-sync")

    def promote(self):
        self._run("pg_ctl", "promote", "-D", "data", "-w")

    def remove(self):
        with contextlib.suppress(subprocess.CalledProcessError):
            self.stop("immediate")
        shutil.rmtree(self.directory, ignore_errors=True)

    def new_database(self, encoding="UTF8"):
        """The URL of an empty database."""
        name = unique("scopa")
        self._run("createdb", *self._address, "-E", encoding, "-T", "template0", name)
        return f"postgresql://scopa@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *args):
        command = [self.programs() / program, *args]
        subprocess.run(command, cwd=self.directory, user=self.user, check=True, capture_output=True)
