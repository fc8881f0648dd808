"""A TCP relay on loopback that stands for the network between a test's server and its PostgreSQL."""

import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

from tests.harness import free_port


class Relay:
    """Passes connections on to a local port for the length of a `with`.

    It is a process of its own, so that a busy test does not slow the link down.
    """

    def __init__(self, target_port):
        self.port, self._target_port = free_port(), target_port

    def __enter__(self):
        script = Path(__file__).with_name("relay_process.py")
        command = [sys.executable, "-I", script, str(self.port), str(self._target_port)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.restore()
        return self

    def __exit__(self, *_):
        self._process.communicate(timeout=30)

    def url(self, database):
        """The URL that reaches a database through this relay."""
        return database.replace(f":{urlsplit(database).port}/", f":{self.port}/")

    def slow_down(self, seconds):
        """Delay all data by this much, in each direction."""
        self._order(f"slow_down {seconds}")

    def cut_silently(self):
        """Connections stay open and new ones are accepted, but no data passes, and no close."""
        self._order("cut_silently")

    def cut_by_reset(self):
        """Every connection is reset, and so is each new one."""
        self._order("cut_by_reset")

    def restore(self):
        """End a cut or a delay. Data that was held up arrives late, as it does when TCP sends it again."""
        self._order("restore")

    def round_trips(self):
        """How often so far a client has sent its first data, or more data after an answer."""
        return int(self._order("count"))

    def _order(self, line):
        print(line, file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        assert answer, "the relay has failed"
        return answer
