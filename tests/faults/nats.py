"""A real NATS server for a test's replicas."""

import json
import urllib.request

from tests.deploy.programs import Daemon
from tests.harness import free_port


class Nats(Daemon):
    """For the length of a `with`. It can be killed and started again meanwhile."""

    def __init__(self, directory, *flags):
        super().__init__(directory, "nats-server")
        self.url, self._monitor = f"nats://{self.address}", free_port()
        self.log_path = directory / f"nats-{self.port}.log"
        self.command += map(str, ("-a", "127.0.0.1", "-p", self.port, "-m", self._monitor, *flags))

    start = Daemon.__enter__

    def kill(self):
        self.process.kill()
        self.process.wait(30)

    def __exit__(self, *_):
        self.kill()

    def connections(self):
        """What the server itself says of each client."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{self._monitor}/connz") as page:
            return json.load(page)["connections"]
