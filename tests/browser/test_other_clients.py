"""Clients that others wrote: connect-web, `fetch` and the WebSocket in Chromium, `buf curl` and `curl`."""

import base64
import http.server
import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from playwright.sync_api import Error

from tests.deploy.programs import output_of
from tests.harness import ROOT, Server, missing, unique
from tests.server.calls import Caller, register
from tests.server.tokens import Key, jwt_flags, key_set
from tests.web.visitor import chromium

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

HERE, BUF, KEY = Path(__file__).parent, Path(sys.executable).with_name("buf"), Key()
DIRECT = {**os.environ, "no_proxy": "127.0.0.1"}


class EmptyPage(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"<!doctype html><title>A game</title>")

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    """The port of a web site that is not the server."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), EmptyPage) as pages:
        threading.Thread(target=pages.serve_forever, daemon=True).start()
        yield pages.server_port
        pages.shutdown()


@pytest.fixture(scope="module")
def server(tmp_path_factory, site):
    folder = tmp_path_factory.mktemp("browser")
    (folder / "keys.json").write_text(key_set(KEY))
    flags = "--bots=greedy", f"--http-origin=http://127.0.0.1:{site}", *jwt_flags(folder / "keys.json")
    started = Server(folder, *flags, http=True).start()
    yield started
    assert started.stop() == 0
    assert [line for line in started.log() if line["level"] != "info"] == []


@pytest.fixture(scope="module")
def open_page(site):
    if not (HERE / "node_modules").exists():
        missing("connect-web, which `make test-slow` installs,")
    script = output_of(HERE / "node_modules/.bin/esbuild", "--bundle", HERE / "page.js")
    descriptors = base64.b64encode(subprocess.check_output([BUF, "build", ROOT / "proto", "-o", "-"]))
    with chromium() as browser:

        def open_page(host):
            page = browser.new_page()
            page.goto(f"http://{host}:{site}/")
            page.add_script_tag(content=f"window.descriptors = '{descriptors.decode()}';\n{script}")
            return page

        yield open_page


@pytest.fixture(scope="module")
def page(open_page):
    return open_page("127.0.0.1")


def play_by_calls(page, server, protocol="connect", binary=False):
    options = {"protocol": protocol, "useBinaryFormat": binary, "name": unique()}
    return page.evaluate("each => playByCalls(each)", options | {"baseUrl": f"http://{server.http_address}"})


def play_by_socket(page, server, token, format="json"):
    url = f"ws://{server.http_address}/scopa.v1.GameService/Play"
    return page.evaluate("each => playBySocket(each)", {"url": url, "format": format, "token": token})


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("protocol", ["connect", "grpc-web"])
def test_connect_web_plays_a_match_from_a_listed_origin(page, server, protocol, binary):
    result = play_by_calls(page, server, protocol, binary)
    assert result["outcome"]["termination"] == "TERMINATION_SCORE"
    assert result["errors"] == [["NotFound", "MATCH_NOT_FOUND", "google.rpc.ErrorInfo"]] * 2


@pytest.mark.parametrize("format", ["json", "proto"])
def test_a_browsers_websocket_plays_a_match_with_a_jwt(page, server, format):
    token = KEY.sign(unique("user"))
    Caller(server, token).CreateMatch(invitees=["greedy"], rules={"target": 1})
    ended = play_by_socket(page, server, token, format)
    assert (ended["protocol"], ended["outcome"]["termination"]) == (f"scopa.v1.{format}", "TERMINATION_SCORE")


def test_a_page_is_told_why_its_socket_closed(page, server):
    closed = play_by_socket(page, server, "wrong")
    assert closed["code"] == 4016 and closed["reason"].startswith("TOKEN_INVALID: ")


def test_a_page_of_another_origin_can_do_nothing(open_page, server):
    page = open_page("localhost")
    with pytest.raises(Error, match="Failed to fetch"):
        play_by_calls(page, server)
    assert play_by_socket(page, server, register(server).token)["code"] == 1006


@pytest.mark.parametrize("protocol", ["connect", "grpcweb"])
def test_buf_curl_calls_and_streams(server, protocol):
    anna = register(server)

    def call(method, **request):
        url = f"http://{server.http_address}/scopa.v1.GameService/{method}"
        options = (
            "--schema",
            ROOT / "proto",
            "--protocol",
            protocol,
            "-H",
            f"Authorization: Bearer {anna.token}",
        )
        command = [BUF, "curl", *options, "--data", json.dumps(request), url]
        return subprocess.run(command, env=DIRECT, capture_output=True, text=True)

    match_id = json.loads(call("CreateMatch", invitees=[anna.name]).stdout)["snapshot"]["match"]["id"]
    anna.Resign(match_id=match_id)
    stream = call("WatchMatch", matchId=match_id, afterSequence=0)
    assert stream.returncode == 0 and "TERMINATION_RESIGNATION" in stream.stdout
    assert json.loads(call("GetMatch", matchId="none").stderr)["code"] == "not_found"


@pytest.mark.parametrize("guide", ["protocol.md", "http.md"])
def test_the_guides_snippets_run(page, server, guide):
    text = (ROOT / "docs" / guide).read_text().replace("127.0.0.1:8080", server.http_address)
    blocks = re.findall(r"```(sh|js)\n(.*?)```", text, re.DOTALL)
    blocks = [
        (kind, code) for kind, code in blocks if server.http_address in code and "scopa serve" not in code
    ]
    assert blocks
    for kind, code in blocks:
        if kind == "sh":
            assert "token" in json.loads(output_of("bash", "-c", code, env=DIRECT))
        else:
            with page.expect_console_message(lambda message: message.type == "log"):
                page.evaluate(f"async () => {{ {code} }}")
