"""`scopa play --web`."""

import contextlib
import json
import os
import signal
import subprocess
from types import SimpleNamespace

import pytest

from tests.harness import SCOPA, scopa, wait_until
from tests.server.http_calls import GAME, request


@contextlib.contextmanager
def playing(browser, opened):
    """Gives the server whose address the browser was sent to."""
    opened.write_text("")
    options = {"env": os.environ | browser, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([SCOPA, "play", "--web"], **options) as process:
        try:
            url = wait_until(opened.read_text, 90).strip()
            assert process.stdout.readline() == f"Scopa is at {url}\n"
            yield SimpleNamespace(url=url, http_address=url.split("/")[2])
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_it_opens_one_private_server_that_keeps_its_players(tmp_path):
    opened = tmp_path / "opened"
    browser = {"BROWSER": f"sh -c 'echo %s >> {opened}'"}
    with playing(browser, opened) as server:
        assert request(server, "/", method="GET")[1]["content-type"] == "text/html"
        assert "greedy" in json.loads(request(server, f"{GAME}GetServerInfo", "{}")[2])["houseBots"]
        assert request(server, f"{GAME}Register", '{"name": "anna"}')[0] == 200
        again = scopa("play", "--web", env=browser)
        assert (again.returncode, again.stdout) == (0, f"Scopa is already running at {server.url}\n")
        assert opened.read_text().split() == [server.url] * 2
    with playing(browser, opened) as server:
        assert request(server, f"{GAME}Register", '{"name": "anna"}')[1]["scopa-reason"] == "NAME_TAKEN"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(("--vs", "easy"), "--web takes no --vs"), (("--server", "127.0.0.1:1"), "a server of its own")],
)
def test_flags_for_the_terminal_are_refused(flags, cause):
    done = scopa("play", "--web", *flags)
    assert done.returncode == 2 and cause in done.stderr
