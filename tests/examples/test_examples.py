"""The clients in other languages. `make examples` builds them first."""

import asyncio
import contextlib
import json
import os
import re
import shlex
import shutil
import subprocess

import pytest

from scopa.client import ScopaError
from scopa.engine import Rules, Termination
from tests.client.support import play_out, player
from tests.harness import ROOT, eventually, missing, scopa

EXAMPLES = ROOT / "clients" / "examples"


def command(language):
    built = {"node": EXAMPLES / "node" / "node_modules", "go": EXAMPLES / "go" / "bot"}[language]
    if not built.exists():
        missing(f"the {language} example, which `make examples` builds,")
    return [str(built)] if language == "go" else ["node", str(EXAMPLES / "node" / "bot.js")]


@contextlib.contextmanager
def running(language, server, *args, token=""):
    env = {**os.environ, "SCOPA_SERVER": server.address, "SCOPA_TOKEN": token}
    with subprocess.Popen([*command(language), *args], env=env) as process:
        try:
            yield
            assert process.poll() is None
        finally:
            process.kill()


@pytest.mark.parametrize("language", ["node", "go"])
def test_the_bot_passes_every_check(language):
    result = scopa("check-client", "--", *command(language))
    assert result.returncode == 0 and "skipped" not in result.stdout, result.stdout


@pytest.mark.parametrize("language", ["node", "go"])
async def test_the_bot_registers_and_plays_a_whole_match(server, language):
    name = f"{language}-example"
    async with player(server.address) as client:

        async def challenge():
            with contextlib.suppress(ScopaError):  # until it has registered
                return await client.create_match(name)

        with running(language, server, name):
            async with client.play() as session:
                await eventually(challenge)
                assert (await play_out(session))[-1].match.outcome.termination is Termination.SCORE


async def test_node_and_go_play_each_other_through_a_server_restart(start_server):
    server = start_server()
    async with player(server.address) as node, player(server.address) as go:
        match = (await node.create_match(go.name, rules=Rules.of(target=61))).match
        with running("node", server, token=node.token), running("go", server, token=go.token):
            async for update in node.watch(match.id, after_sequence=0):
                if update.sequence == 20:
                    server.kill()
                    assert "match ended" not in server.log_path.read_text()
                    await asyncio.to_thread(server.start)
        record = await node.export_record(match.id)
    assert record.referee().outcome.termination is Termination.SCORE
    assert "match ended" in server.log_path.read_text()


def test_go_mod_suits_the_generator_that_the_readme_installs():
    go_mod, readme = ((EXAMPLES / name).read_text() for name in ("go/go.mod", "README.md"))
    library = re.search(r"google.golang.org/protobuf (\S+)", go_mod)[1]
    assert f"protoc-gen-go@{library}\n" in readme
    minor = int(re.search(r"^go 1\.(\d+)", go_mod, re.MULTILINE)[1])
    assert minor >= 20 and f"Go 1.{minor}," in readme  # the generated code calls unsafe.StringData


def test_both_enter_a_ladder():
    bots = [f"{language}=exec:{shlex.join(command(language))}" for language in ("node", "go")]
    result = scopa("ladder", *bots, "--pairs", 5, "--seed", 1, "--json")
    standings = json.loads(result.stdout)["standings"]
    assert sorted((each["bot"], each["matches"], each["forfeits"]) for each in standings) == [
        ("go", 10, 0),
        ("node", 10, 0),
    ]


def test_the_shell_script_plays_a_whole_match(server):
    for program in ("grpcurl", "jq"):
        if not shutil.which(program):
            missing(program)
    env = {**os.environ, "SCOPA_SERVER": server.address}
    output = subprocess.check_output([EXAMPLES / "grpcurl" / "play.sh"], env=env, text=True)
    outcome = json.loads(output.splitlines()[-1])
    assert outcome["termination"] == "TERMINATION_SCORE" and max(outcome["totals"]) >= 11


def test_curl_and_jq_play_a_whole_match(server):
    for program in ("curl", "jq"):
        if not shutil.which(program):
            missing(program)
    env = {**os.environ, "SCOPA_HTTP_SERVER": f"http://{server.http_address}", "no_proxy": "127.0.0.1"}
    script = EXAMPLES / "curl" / "play.sh"
    outcome = json.loads(subprocess.check_output([script], env=env, text=True).splitlines()[-1])
    assert outcome["termination"] == "TERMINATION_SCORE" and max(outcome["totals"]) >= 11
    refused = subprocess.run([script, "nobody"], env=env, text=True, capture_output=True)
    assert refused.returncode and "nobody" in refused.stderr
