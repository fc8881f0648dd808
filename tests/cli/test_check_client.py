import re
import sys
from pathlib import Path

import pytest

from scopa.cli.check import checks
from scopa.cli.check.checks import CHECKS
from scopa.cli.check.session import run_check
from scopa.engine import Match
from tests.harness import ROOT, SCOPA, Server, scopa

BOT = [sys.executable, str(Path(__file__).with_name("faulty_bot.py"))]
HTTP_BOT = ["env", f"PYTHONPATH={ROOT}", sys.executable, "-m", "tests.cli.http_bot"]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("check"), "--heartbeat", "500ms").start()
    yield server.address
    server.kill()


def test_our_own_bot_passes_every_check():
    result = scopa("check-client", "--", SCOPA, "bot", "--strategy", "random")
    *lines, total = result.stdout.splitlines()
    assert [line.split()[:2] for line in lines] == [["passed", name] for name in CHECKS]
    assert (total, result.stderr, result.returncode) == ("13 of 13 checks passed", "", 0)


@pytest.mark.parametrize("check", ["unknown-event", "dropped-stream", "lost-move"])
async def test_a_bot_of_unary_calls_and_cursors_is_right_too(address, check):
    assert await run_check(check, [*BOT, "unary"], address, 20, None) == (None, True)


@pytest.mark.parametrize(
    ("fault", "check", "cause"),
    [
        ("anonymous", "match", "refused with TOKEN_MISSING"),
        ("counts-turns-wrongly", "match", "refused with TURN_NOT_REACHED"),
        ("resigns", "match", "it resigned: no idea"),
        ("plays-only-once", "match", "exited with code 0"),
        ("names-only-the-card", "choice", "refused with CAPTURE_REQUIRED: QD must take"),
        ("needs-a-table", "sweep", "exited with code 1: IndexError"),
        ("rejects-the-unknown", "unknown-event", "ValueError: unexpected update"),
        ("never-reconnects", "dropped-stream", "gave up"),
        ("retries-once", "server-restart", "gave up"),
    ],
)
async def test_a_wrong_step_fails_its_check_with_the_cause(address, fault, check, cause):
    failure, _ = await run_check(check, [*BOT, fault], address, 20, None)
    assert cause in str(failure)


@pytest.mark.parametrize(
    ("fault", "check", "cause"),
    [
        ("waits-to-be-spoken-to", "match", "did not accept the invitation.*the client speaks first"),
        ("seat-zero-is-nobody", "seat-zero", r"did not move \(.*seat 0"),
        ("always-seat-one", "two-seats", r"did not move \(.*seat 3"),
        ("one-at-a-time", "many-matches", "no match may wait for another"),
        ("never-answers-twice", "lost-move", "send an unanswered move again"),
        ("ignores-heartbeats", "silent-stream", "Heartbeat.interval_ms"),
        ("ignores-snapshots", "bot-restart", "a snapshot's view can ask for a move"),
    ],
)
async def test_a_bot_that_stalls_fails_its_check_with_advice(address, fault, check, cause):
    failure, _ = await run_check(check, [*BOT, fault], address, 2, None)
    assert re.search(cause, str(failure))


def test_a_bot_of_the_basic_rules_skips_the_check_of_the_others_and_still_passes():
    result = scopa("check-client", "--only", "all-rules", "--only", "choice", "--", *BOT, "unary")
    skipped, cause, _, total = result.stdout.splitlines()
    assert skipped.split()[:2] == ["skipped", "all-rules"] and "does not set all_rules" in cause
    assert (total, result.returncode) == ("1 of 1 checks passed", 0)


def test_a_failure_does_not_spoil_the_next_check_and_output_can_be_kept(tmp_path):
    options = ["--only", "Sweep", "--only", "choice", "--logs", tmp_path / "logs"]
    result = scopa("check-client", *options, "--", *BOT, "needs-a-table")
    assert result.returncode == 1
    assert re.fullmatch(
        r"FAILED  sweep .*\n +its process .*\npassed  choice .*\n1 of 2 checks passed\n", result.stdout
    )
    assert "Traceback" in (tmp_path / "logs" / "sweep.log").read_text()


def test_a_command_that_never_calls_ends_the_run():
    result = scopa("check-client", "--timeout", 0.1, "--", "sleep 60")
    assert result.stdout.splitlines()[1:] == [
        "        it did not call SCOPA_SERVER or SCOPA_HTTP_SERVER within 0.3 s",
        "The other checks were not run, because the bot did not connect.",
        "0 of 13 checks passed",
    ]


@pytest.mark.parametrize(
    ("args", "cause"),
    [(["--", "./nowhere"], "no such program"), (["--only", "x", "--", "true"], "choose from match")],
)
def test_bad_input_is_refused_before_anything_starts(args, cause):
    result = scopa("check-client", *args)
    assert result.returncode == 2 and cause in result.stderr


def test_the_seeds_force_their_situations():
    choices, sweeps, lead = (
        Match.start(seed=seed) for seed in (checks.ONLY_CHOICES, checks.ONLY_SWEEPS, checks.OPPONENT_SWEEPS)
    )
    assert [match.to_move for match in (Match.start(seed=checks.BOT_LEADS), choices, sweeps, lead)] == [
        1,
        1,
        1,
        0,
    ]
    cards = [move.card for move in choices.legal_moves]
    assert all(cards.count(card) > 1 for card in cards)
    assert all(sweeps.play(move).deal.sweeps == (0, 1) for move in sweeps.legal_moves)
    assert any(lead.play(move).deal.table == () for move in lead.legal_moves)


def test_the_proto_files_are_written_out(tmp_path):
    assert scopa("protos", tmp_path / "out").returncode == 0
    written, source = (
        {path.name: path.read_bytes() for path in (root / "scopa" / "v1").glob("*.proto")}
        for root in (tmp_path / "out", ROOT / "proto")
    )
    assert written == source and "game_service.proto" in written
    assert "cannot write to" in scopa("protos", tmp_path / "out/scopa/v1/cards.proto").stderr


@pytest.mark.slow
@pytest.mark.parametrize("check", ["unknown-event", "dropped-stream", "lost-move", "server-restart"])
@pytest.mark.parametrize("way", ["connect-json Play", "grpc-web WatchMyMatches"])
async def test_a_bot_can_use_the_http_port(address, way, check):
    assert await run_check(check, [*HTTP_BOT, *way.split()], address, 20, None) == (None, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("way", "fault", "cause"),
    [
        ("Play", "misspells", 'no field named "allRule"'),
        ("WatchMyMatches", "rejects-the-unknown", "addedLater"),
    ],
)
async def test_a_wrong_step_in_json_fails_its_check_with_the_cause(address, way, fault, cause):
    failure, _ = await run_check("unknown-event", [*HTTP_BOT, "connect-json", way, fault], address, 20, None)
    assert cause in str(failure)
