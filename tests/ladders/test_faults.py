"""Bots, runners and servers that die, as real processes."""

import asyncio
import contextlib
import json
import re
import signal
import sqlite3

import pytest

from scopa.client import connect
from tests.harness import SCOPA, eventually, scopa, wait_until
from tests.ladders.running import BOTS, QUICK, Runner, by_bot, ladder

# It leaves a child that ignores SIGTERM, and a daemon in a session of its own.
UNTIDY = (
    "untidy=exec:(trap '' TERM; sleep 601) & (setsid sleep 602 &); "
    f"exec {SCOPA} bot --strategy {BOTS}:Weary --seed $SCOPA_BOT_SEED"
)
TERMS = (UNTIDY, "random", "--pairs", 10, "--seed", 3, *QUICK)


@pytest.fixture(scope="module")
def undisturbed(server, tmp_path_factory):
    state = {"XDG_STATE_HOME": str(tmp_path_factory.mktemp("state"))}
    return ladder(*TERMS, "--server", server.address, "--concurrency", 1, env=state)["standings"]


def test_broken_bots_forfeit_with_a_reason_and_the_ladder_goes_on(server, tmp_path):
    broken = (
        f"{BOTS}:Crash",
        f"{BOTS}:Illegal",
        "gone=exec:echo 'Error: no model' >&2; echo bye >&2; exit 3",
    )
    terms = ("--gauntlet", "--pairs", 20, "--server", server.address, "--logs", tmp_path / "logs", *QUICK)
    standings = by_bot(ladder("player:greedy", *broken, "player:random", *terms))
    for each in (standings["Crash"], standings["Illegal"], standings["gone"]):
        assert (each["wins"], each["rating"], each["forfeits"] + each["walkovers"]) == (0, None, 40)
    assert standings["Crash"]["last_forfeit"] == "its process exited with code 7"
    assert standings["Illegal"]["forfeits"] == 40 and "illegal move" in standings["Illegal"]["last_forfeit"]
    assert standings["gone"]["withdrawal"].endswith("exited with code 3: Error: no model")
    assert (standings["random"]["matches"], standings["random"]["forfeits"]) == (40, 0)
    assert (tmp_path / "logs" / "gone.log").read_text().count("bye") == 3


def test_a_bot_that_never_starts_is_not_said_to_be_the_worse():
    done = scopa("ladder", "greedy", "gone=stdio:exit 3")
    assert re.search("gone +- +never played", done.stdout) and "greedy is not rated" in done.stdout
    assert "better" not in done.stdout and "exited with code 3" in done.stdout


def test_a_hung_bot_is_restarted_twice_and_then_withdrawn(server):
    terms = ("--pairs", 500, "--clock", "1.5+0", "--patience", 120, "--server", server.address)
    done = scopa("ladder", f"{BOTS}:Hang", "player:greedy", *terms)
    assert done.returncode == 0
    assert done.stderr.count("Hang: its clock ran out; restarting it") == 2
    assert (
        "ran out of time" in done.stdout
        and "Hang withdrew, leaving 997 of its matches unplayed" in done.stdout
    )


def test_a_ladder_on_its_own_server_resumes_after_ctrl_c_and_after_kill_9(undisturbed, state_home, tmp_path):
    def counted():
        for path in state_home.glob("scopa/ladders/*/scopa.db"):
            with (
                contextlib.suppress(sqlite3.Error),
                contextlib.closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as db,
            ):
                return db.execute("SELECT count(*) FROM ladder_results").fetchone()[0]
        return 0

    runner = Runner(*TERMS, "--records", tmp_path / "records.jsonl", stall_at=6)
    wait_until(lambda: counted() >= 2, timeout=90)
    assert sum(line.startswith("sleep 60") for line in runner.processes()) == 2
    code, _, errors = runner.stop(signal.SIGINT)
    assert (code, runner.processes()) == (130, [])
    assert "--resume" in errors and "Traceback" not in errors
    assert len((tmp_path / "records.jsonl").read_text().splitlines()) >= 2

    earlier, runner = counted(), Runner(*TERMS, "--resume", stall_at=6)
    wait_until(lambda: counted() >= earlier + 2, timeout=90)
    assert "no ladder" in scopa("ladder", "--resume").stderr  # it is being run
    assert runner.stop(signal.SIGKILL)[0] == -signal.SIGKILL
    wait_until(lambda: not runner.processes())

    assert ladder("--resume")["standings"] == undisturbed


async def test_a_ladder_resumes_on_another_replica_and_no_result_counts_twice(
    undisturbed, postgres, start_server, tmp_path
):
    database = postgres.new_database()
    first, second = start_server(database=database), start_server(database=database)
    runner = Runner(*TERMS, "--server", first.address, stall_at=6)
    ladder_id = runner.process.stderr.readline().split()[1]
    async with connect(second.address) as client:

        async def under_way():
            return (await client.ladders.get(ladder_id)).matches_settled >= 2

        await eventually(under_way, timeout=90)
    first.kill()
    runner.stop(signal.SIGKILL)
    await asyncio.to_thread(first.start)  # it schedules and judges too, for bots that are on the other

    records = tmp_path / "records.jsonl"
    assert ladder("--resume", "--server", second.address, "--records", records)["standings"] == undisturbed
    assert len({json.loads(line)["match_id"] for line in records.read_text().splitlines()}) == 20
    assert [line for each in (first, second) for line in each.log() if line["level"] == "error"] == []
