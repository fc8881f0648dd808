"""Real programs on the shipped configuration. Only addresses and paths are changed, to private ones."""

import json
import os
import shutil
import socket
import subprocess
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

from tests.harness import ROOT, free_port, missing, wait_until

DEPLOY = ROOT / "deploy"
TOOLS = ROOT / "build/tools/bin"  # where .ci/install-programs puts conda-forge's programs


def program(name):
    """The program's path. Debian puts nginx in /usr/sbin, which is not on an ordinary user's PATH."""
    folders = os.pathsep.join([os.environ["PATH"], "/usr/sbin", str(TOOLS)])
    return shutil.which(name, path=folders) or missing(name)


def output_of(name, *args, **options):
    done = subprocess.run([program(name), *args], capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def localized(path, replacements):
    text = (DEPLOY / path).read_text()
    for shipped, local in replacements.items():
        assert shipped in text, f"{path} no longer has {shipped}"
        text = text.replace(shipped, local)
    return text


def port_of(server):
    return int(server.address.rpartition(":")[2])


def is_listening(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port_of(server))) == 0


class Daemon:
    """A program that listens at `address` for the length of a `with`."""

    def __init__(self, directory, name):
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.command = [program(name)]
        self.log_path = directory / f"{Path(name).name}.log"

    def __enter__(self):
        with self.log_path.open("wb") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log)
        try:
            wait_until(self._listening, timeout=60)
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)

    def _listening(self):
        assert self.process.poll() is None, self.log_path.read_text()
        return is_listening(self)


class Nginx(Daemon):
    """The shipped nginx.conf, in front of one server or two."""

    def __init__(self, directory, servers):
        super().__init__(directory, "nginx")
        self.http_address = f"127.0.0.1:{free_port()}"
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        places = {
            "scopa-1:50051": servers[0].address,
            "scopa-2:50051": servers[-1].address,
            "listen 50051": f"listen {self.address}",
            "scopa-1:8080": servers[0].http_address,
            "scopa-2:8080": servers[-1].http_address,
            "listen 8080": f"listen {self.http_address}",
            "/tmp/nginx.pid": str(directory / "nginx.pid"),
            "\nhttp {": "\nhttp {" + "".join(f"{kind}_temp_path {directory / kind};" for kind in kinds),
        }
        (directory / "nginx.conf").write_text(localized("compose/nginx.conf", places))
        self.command += ["-e", "stderr", "-c", directory / "nginx.conf", "-g", "daemon off;"]


class Prometheus(Daemon):
    def __init__(self, directory, configuration, name="prometheus"):
        super().__init__(directory, name)
        (directory / "prometheus.yml").write_text(configuration)
        self.command += [
            f"--config.file={directory / 'prometheus.yml'}",
            f"--storage.tsdb.path={directory / 'samples'}",
            f"--web.listen-address={self.address}",
        ]

    def ask(self, path, **query):
        """The data of an answer of its HTTP API, or None while it is starting."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(f"http://{self.address}/api/v1/{path}?{urllib.parse.urlencode(query)}") as page:
                return json.load(page)["data"]
        except urllib.error.HTTPError as error:
            assert error.code == 503, error.read()
            return None

    def series(self, expression):
        return (self.ask("query", query=expression) or {}).get("result")
