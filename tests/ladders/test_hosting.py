"""A hosted bot reaches its server, whatever lies between them."""

import shlex
import socket
import sys

import pytest

from scopa.bot.hosting.environment import bot_environment
from tests.client.support import certificate
from tests.examples.test_examples import command as example
from tests.harness import ROOT, scopa
from tests.ladders.running import QUICK, ladder

# It uses gRPC as it comes, without the SDK. Given no known fault, it plays correctly.
PLAIN_BOT = [sys.executable, str(ROOT / "tests/cli/faulty_bot.py"), "none"]


@pytest.fixture
def proxy():
    """A proxy that never answers, as one on another machine could not reach our loopback."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


def through(proxy, *variables):
    url = f"http://127.0.0.1:{proxy.getsockname()[1]}"
    return {"no_proxy": "example.test", "NO_PROXY": "", "no_grpc_proxy": ""} | dict.fromkeys(variables, url)


def was_called(proxy):
    try:
        proxy.accept()[0].close()
    except BlockingIOError:
        return False
    return True


def test_a_plain_bot_in_a_ladder_bypasses_the_proxy(proxy, server):
    bots = f"exec:{shlex.join(PLAIN_BOT)}", "player:greedy", "--server", server.address
    result = ladder(*bots, "--pairs", 1, *QUICK, "--patience", 30, env=through(proxy, "http_proxy"))
    assert [(each["matches"], each["forfeits"], each["walkovers"]) for each in result["standings"]] == [
        (2, 0, 0)
    ] * 2
    assert not was_called(proxy)


@pytest.mark.slow
@pytest.mark.parametrize("language", ["python", "node", "go"])
def test_a_plain_bot_under_check_bypasses_the_proxy(proxy, language):
    env = through(proxy, "grpc_proxy", "https_proxy", "HTTPS_PROXY")
    bot = PLAIN_BOT if language == "python" else example(language)
    assert scopa("check-client", "--only", "choice", "--", *bot, env=env).returncode == 0
    assert not was_called(proxy)


@pytest.mark.parametrize(
    ("server", "given", "exceptions"),
    [
        ("127.0.0.1:1", {}, "127.0.0.1"),
        ("[::1]:1", {"no_proxy": "a.test"}, "a.test,::1"),
        ("localhost:1", {"no_proxy": "a.test", "no_grpc_proxy": "b.test"}, "b.test,localhost"),
        ("scopa.test:1", {"no_proxy": "a.test"}, ""),
    ],
)
def test_only_a_server_on_this_machine_is_added_to_the_exceptions(monkeypatch, server, given, exceptions):
    for name in ("no_proxy", "no_grpc_proxy"):
        monkeypatch.setenv(name, given.get(name, ""))
    monkeypatch.setenv("http_proxy", "http://proxy.test")
    environment = bot_environment(server, {})
    assert (environment["no_grpc_proxy"], environment["http_proxy"]) == (exceptions, "http://proxy.test")


def test_hosted_bots_get_the_client_certificate_even_from_files_with_a_bom(start_server, tmp_path):
    ca = certificate(tmp_path, "ca")
    (cert, key), mine = certificate(tmp_path, "server", ca), certificate(tmp_path, "client", ca)
    server = start_server("--tls-cert", cert, "--tls-key", key, "--tls-client-ca", ca[0], "--bots", "random")
    for file in (ca[0], *mine):
        file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")
    where = "--server", server.address.replace("127.0.0.1", "localhost"), "--tls-ca", ca[0]
    result = ladder(
        "Győző=greedy",
        "player:random",
        *where,
        "--tls-cert",
        mine[0],
        "--tls-key",
        mine[1],
        "--pairs",
        1,
        *QUICK,
    )
    assert {each["bot"]: each["deals"] > 0 for each in result["standings"]} == {"Győző": True, "random": True}
