"""Ladders that run without a server."""

import csv
import dataclasses
import signal

import pytest

from scopa.engine import Termination, parse_records
from tests.harness import scopa, wait_until
from tests.ladders.running import BOTS, FIRST_MOVE, QUICK, Runner, by_bot, ladder


def records_in(path):
    return list(parse_records(path.read_text()))


@pytest.mark.parametrize("terms", [("--gauntlet",), ("--gauntlet", "--fresh-decks", "--rules", "pairs")])
def test_one_seed_gives_the_same_results_with_a_server_and_without(server, tmp_path, terms):
    def run(name, *where):
        records = tmp_path / f"{name}.jsonl"
        bots = "greedy", f"first={FIRST_MOVE}", f"{BOTS}:Nasty"
        result = ladder(*bots, *terms, "--pairs", 2, "--seed", 5, *QUICK, "--records", records, *where)
        del result["ladder_id"]
        result["thinking"] = {bot: each["all"]["moves"] for bot, each in result["thinking"].items()}
        result["forfeits"] = [{**each, "match_id": None} for each in result["forfeits"]]
        return result, [dataclasses.replace(each, match_id=None) for each in records_in(records)]

    result, records = run("private")
    assert (result, records) == run("served", "--server", server.address)
    assert len(result["forfeits"]) == 4
    assert len({record.seed for record in records}) == (8 if "--fresh-decks" in terms else 4)


def test_a_bot_that_hangs_or_ends_its_worker_is_the_one_that_forfeits(tmp_path):
    (tmp_path / "bots.py").write_text(BOTS.read_text())
    (tmp_path / "broken.py").write_text("import no_such_module\nclass Broken: ...")
    bots = "greedy", "bots.py:LateHang", "bots.py:LateKill", "broken.py:Broken"
    files = "--records", "records.jsonl", "--logs", "logs"
    result = ladder(*bots, "--gauntlet", "--pairs", 3, "--target", 1, "--clock", "2+1", *files, cwd=tmp_path)

    standings = by_bot(result)
    counts = {bot: (each["matches"], each["forfeits"], each["walkovers"]) for bot, each in standings.items()}
    assert counts == {"greedy": (15, 0, 0), "LateHang": (6, 1, 0), "LateKill": (6, 1, 0), "Broken": (3, 3, 3)}
    assert result["faults"] == {"greedy": 0, "LateHang": 1, "LateKill": 1, "Broken": 3}
    assert standings["LateHang"]["last_forfeit"].startswith("LateHang ran out of time on turn ")
    assert standings["LateKill"]["last_forfeit"] == "its process was killed by SIGKILL"
    assert "No module named 'no_such_module'" in standings["Broken"]["withdrawal"]
    assert (standings["Broken"]["rating"], standings["Broken"]["never_played"]) == (None, True)

    endings = {}
    for record in records_in(tmp_path / "records.jsonl"):
        match = record.referee()
        if (seat := match.outcome.seat) is not None and record.players[seat] != "Broken":
            assert (match.deal.to_move, match.turn in (7, 8)) == (seat, True)
            endings[record.players[seat]] = match.outcome.termination
    assert endings == {"LateHang": Termination.TIME, "LateKill": Termination.CRASH}
    logs = {bot: (tmp_path / "logs" / f"{bot}.log").read_text() for bot in ("greedy", "LateKill")}
    assert logs == {"greedy": "", "LateKill": "failing now\n"}


def test_two_versions_of_a_bot_each_import_their_own_modules(tmp_path):
    for version in ("old", "new"):
        (tmp_path / version).mkdir()
        (tmp_path / version / "weights.py").write_text(f"VERSION = {version!r}")
        (tmp_path / version / "bot.py").write_text(
            "import weights\n"
            "class Bot:\n"
            "    def choose(self, view):\n"
            f"        assert weights.VERSION == {version!r} and view.clocks[view.seat] > 30\n"
            "        return view.legal_moves[0]\n"
        )
    assert ladder("new/bot.py:Bot", "old/bot.py:Bot", "--pairs", 1, *QUICK, cwd=tmp_path)["forfeits"] == []


def test_ctrl_c_writes_the_finished_matches_and_resuming_loses_none_even_after_kill_9(tmp_path, state_home):
    def journal():
        return next(state_home.glob("scopa/ladders/*/matches.jsonl"), None)

    def finished():
        return journal().read_text().count("\n") if journal() else 0

    records, table = tmp_path / "records.jsonl", tmp_path / "matches.csv"
    terms = f"{BOTS}:Weary", FIRST_MOVE, "--pairs", 10, "--seed", 3, *QUICK
    undisturbed = ladder(*terms)["standings"]
    records.write_text("last week's")

    runner = Runner(*terms, "--concurrency", 1, "--records", records, "--matches-csv", table, stall_at=6)
    wait_until(lambda: finished() == 5, timeout=90)
    code, screen, errors = runner.stop(signal.SIGINT)
    assert (code, runner.processes()) == (130, [])
    assert screen.startswith("4 of 20 matches") and "--resume" in errors and "Traceback" not in errors
    assert len(records_in(records)) == len(list(csv.DictReader(table.read_text().splitlines()))) == 4
    assert (tmp_path / "records.jsonl.~1~").read_text() == "last week's"

    runner = Runner("--resume", stall_at=6)
    wait_until(lambda: finished() == 10, timeout=90)
    assert "no ladder" in scopa("ladder", "--resume").stderr  # it is being run
    assert runner.stop(signal.SIGKILL)[0] == -signal.SIGKILL
    wait_until(lambda: not runner.processes())

    kept = journal().read_text()
    journal().write_text(kept[:-20])  # as if the power had failed
    assert ladder("--resume", "--records", records)["standings"] == undisturbed
    ids = [record.match_id for record in records_in(records)]
    assert [match_id in kept[: kept.rindex("\n", 0, -1)] for match_id in ids] == [True] * 9 + [False] * 11
    assert journal() is None
