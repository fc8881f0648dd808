import asyncio
import shutil

import pytest

from scopa.client import ScopaError, Tls, connect
from scopa.engine import Rules
from tests.client.support import bot_process, certificate, play_out, player
from tests.harness import ADMIN_TOKEN, Server, missing, scopa


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    if not shutil.which("openssl"):
        missing("openssl")
    folder = tmp_path_factory.mktemp("tls")
    ca, stranger = certificate(folder, "ca"), certificate(folder, "stranger")
    for name, issuer in [("server", ca), ("client", ca), ("intruder", stranger)]:
        certificate(folder, name, issuer, "scopa.test")
    return folder


@pytest.fixture(scope="module")
def mutual(files):
    flags = ["--tls-cert", files / "server.pem", "--tls-key", files / "server.key"]
    server = Server(files, *flags, "--tls-client-ca", files / "ca.pem").start()
    yield server
    server.kill()


def settings(files, ca="ca", client="client", server_name="scopa.test"):
    own = {"cert": files / f"{client}.pem", "key": files / f"{client}.key"} if client else {}
    return Tls(ca=files / f"{ca}.pem", server_name=server_name, **own)


async def test_plain_tls_needs_no_client_certificate(files, start_server):
    server = start_server("--tls-cert", files / "server.pem", "--tls-key", files / "server.key")
    async with player(server.address, tls=settings(files, client=None)) as client:
        assert await client.whoami() == client.name


async def test_commands_work_over_mutual_tls(files, mutual):
    env = {"SCOPA_TLS_SERVER_NAME": "scopa.test", "SCOPA_TLS_CA": str(files / "ca.pem")}
    own = ["--tls-cert", files / "client.pem", "--tls-key", files / "client.key"]
    command = ["admin", "create-player", "safe", "--server", mutual.address, "--admin-token", ADMIN_TOKEN]
    token = (await asyncio.to_thread(scopa, *command, *own, env=env)).stdout
    async with (
        bot_process(mutual.address, *own, env={**env, "SCOPA_TOKEN": token}),
        player(mutual.address, tls=settings(files)) as client,
        client.play() as session,
    ):
        await client.create_match("safe", rules=Rules.of(target=1))
        assert (await play_out(session))[-1].match.outcome.termination == "score"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"ca": "stranger"}, "not signed by a trusted authority"),
        ({"server_name": None}, "for another host name"),
        ({"client": None}, "client certificate"),
        ({"client": "intruder"}, "client certificate"),
        (None, "need TLS"),
    ],
)
async def test_a_failed_handshake_names_its_cause(files, mutual, changes, cause):
    with pytest.raises(ScopaError, match=cause):
        await connect(mutual.address, tls=changes and settings(files, **changes)).__aenter__()


async def test_tls_to_a_server_without_it_says_so(files, server):
    with pytest.raises(ScopaError, match="does not use TLS"):
        await connect(server.address, tls=settings(files)).__aenter__()


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ({"ca": "nowhere.pem"}, "cannot read .*nowhere.pem"),
        ({"ca": "ca.key"}, "ca.key is not a PEM certificate"),
        ({"cert": "client.pem"}, "give both or neither"),
        ({"cert": "client.pem", "key": "server.key"}, "not a PEM certificate and its unencrypted key"),
    ],
)
async def test_a_bad_file_is_named(files, mutual, names, cause):
    with pytest.raises(ValueError, match=cause):
        await connect(
            mutual.address, tls=Tls(**{key: files / name for key, name in names.items()})
        ).__aenter__()
