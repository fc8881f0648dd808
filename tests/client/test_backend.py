import contextlib
import json
import re
import socket
import subprocess
import sys

import pytest

from scopa.client import MatchStatus, TimeControl, connect
from scopa.client.messages import decode_match
from scopa.engine import Rules
from scopa.testing import local_server
from scopa.v1 import match_pb2
from tests.client.support import player
from tests.harness import ADMIN_TOKEN, ROOT, scopa, unique


async def test_a_match_is_started_found_and_read_from_the_feed(monkeypatch):
    monkeypatch.setenv("SCOPA_REGISTRATION", "admin")  # the user's own settings do not reach a test server
    with local_server("--heartbeat", "0.1") as server:
        async with (
            connect(server.address, token=server.admin_token) as backend,
            connect(server.address, token=server.results_token) as reader,
            player(server.address) as anna,
        ):
            terms = {"rules": Rules.of("cirulla"), "time_control": TimeControl(60), "labels": {"cup": "1"}}
            match = await backend.admin.start_match(anna.name, anna.name, request_id="first", **terms)
            assert {name: getattr(match, name) for name in terms} == terms and match.ended is None
            assert await backend.admin.start_match(anna.name, anna.name, request_id="first", **terms) == match
            assert [each async for each in backend.list_matches(labels={"cup": "1"})] == [match]
            async with anna.play() as session:
                await session.resign(match.id)
                last = await anext(update async for update in session if update.match.outcome)
            async with contextlib.aclosing(reader.admin.watch_results()) as pages:
                page = await anext(pages)
            assert page == await reader.admin.list_results()
            assert {*page.matches} == {last.match} and page.matches[0].ended >= match.created
            assert await reader.admin.list_results(page.next_cursor) == ((), page.next_cursor)
        printed = scopa(
            "admin", "results", "--server", server.address, "--results-token", server.results_token
        )
        [row] = (line := json.loads(printed.stdout))["matches"]
        assert (row["id"], row["labels"], line["next_cursor"]) == (match.id, {"cup": "1"}, page.next_cursor)
    host, port = server.address.split(":")
    assert not server.log_path.parent.exists()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((host, port))


def test_a_test_server_that_cannot_start_says_why():
    with pytest.raises(RuntimeError, match="--retention"), local_server("--retention", "soon"):
        pass


def test_a_damaged_result_can_be_decoded():
    match = decode_match(match_pb2.Match(id="a", status=match_pb2.MATCH_STATUS_FINISHED))
    assert match.status is MatchStatus.FINISHED and match.rules.partly_unknown


def test_the_administrator_starts_and_lists_matches(server):
    env, label = {"SCOPA_SERVER": server.address, "SCOPA_ADMIN_TOKEN": ADMIN_TOKEN}, f"città={unique()}=1"
    started = scopa(
        "admin", "start-match", "greedy", "random", "--target", 1, "--private", "--label", label, env=env
    )
    listed = scopa("admin", "list-matches", "--player", "random", "--label", label, "--json", env=env)
    row = json.loads(listed.stdout)
    assert (row["id"], row["labels"]) == (started.stdout.strip(), dict([label.split("=", 1)]))
    refused = scopa("admin", "list-matches", "--label", "cup", env=env)
    assert refused.returncode == 2 and "KEY=VALUE" in refused.stderr


def test_the_test_in_the_manual_passes():
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/backend.md").read_text(), re.DOTALL)
    subprocess.run([sys.executable, "-c", f"{code}\ntest_a_result_arrives()"], check=True)
