"""Bots that cheat, hog or break, in ladders with `--untrusted`."""

import json
import shutil
import signal

import pytest

from scopa.engine import parse_records
from tests.harness import missing, scopa, wait_until
from tests.ladders.running import FIRST_MOVE, QUICK, Runner, by_bot, ladder

# Each is the body of `choose`, before it plays its first legal move.
CLASSES = {
    "Spy": """
        if view.turn <= 2:
            print("looked")
            for path in [*Path(STATE).rglob("*"), *Path(__file__).parents[1].glob("*/*.py")]:
                if path.is_file() and str(path) != __file__:
                    print("found", path.name)""",
    "Quitter": """
        if len(view.piles[view.side]) < len(view.piles[1 - view.side]) or view.turn > 30:
            print("quitting")
            os._exit(1)""",
    "Hog": """
        self.memory = getattr(self, "memory", None) or b"x" * (3 << 29)""",
    "Hang": """
        time.sleep(600)""",
    "Gone": """
        os._exit(3)""",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Each class has a folder of its own in it, and the ladder's state is in the spy's."""
    if not shutil.which("bwrap"):
        missing("bubblewrap")
    folder = tmp_path_factory.mktemp("course")
    for name, body in CLASSES.items():
        (folder / name).mkdir()
        (folder / name / "bot.py").write_text(
            f"import os, time\nfrom pathlib import Path\nSTATE = {str(folder / 'Spy/state')!r}\n"
            f"class {name}:\n    def choose(self, view):{body}\n        return view.legal_moves[0]\n"
        )
    return folder


def run(folder, *args):
    bots = [f"{each}/bot.py:{each}" if each in CLASSES else each for each in args]
    return ladder(*bots, cwd=folder, env={"XDG_STATE_HOME": str(folder / "Spy/state")})


@pytest.fixture(scope="module")
def gauntlet(folder):
    bots = "greedy", "Spy", "Quitter", "Hog", f"plain={FIRST_MOVE}"
    files = "--records", "records.jsonl", "--logs", "logs"
    return run(folder, *bots, "--untrusted", "--gauntlet", "--pairs", 1, "--concurrency", 4, *files, *QUICK)


def test_a_bot_finds_none_of_the_files_that_a_trusted_one_can_read(folder, gauntlet):
    assert (folder / "logs/Spy.log").read_text() == "looked\n" * 2
    run(folder, "greedy", "Spy", "--pairs", 1, "--logs", "trusted", *QUICK)
    assert {"found run.json", "found bot.py"} <= set((folder / "trusted/Spy.log").read_text().splitlines())


def test_no_seed_or_token_is_stored_and_a_resumed_ladder_stays_untrusted(folder, state_home):
    runner = Runner("greedy", "Hang/bot.py:Hang", "--untrusted", *QUICK, cwd=folder)
    wait_until(lambda: list(state_home.rglob("matches.jsonl")))
    runner.stop(signal.SIGKILL)
    [stored] = [json.loads(path.read_text()) for path in state_home.rglob("run.json")]
    assert (stored["plan"]["seed"], stored["secret"], stored["tokens"]) == (None, "", {})
    refused = scopa("ladder", "--resume", cwd=folder, env={"PATH": str(folder)})
    assert (refused.returncode, "install bubblewrap" in refused.stderr) == (1, True)


def test_no_deck_comes_twice_so_there_is_nothing_to_remember(folder, gauntlet):
    records = list(parse_records((folder / "records.jsonl").read_text()))
    assert len({record.deals[0].deck for record in records}) == len(records) == 8
    assert (gauntlet["seed"], gauntlet["fresh_decks"]) == (None, True)


def test_a_bot_that_exits_when_behind_loses_each_time(folder, gauntlet):
    quitter = by_bot(gauntlet)["Quitter"]
    assert (quitter["matches"], quitter["wins"], quitter["forfeits"]) == (2, 0, 2)
    assert (folder / "logs/Quitter.log").read_text().count("quitting") == 2


def test_a_bot_that_takes_too_much_memory_forfeits_and_is_told_why(gauntlet):
    hog = by_bot(gauntlet)["Hog"]
    assert (hog["wins"], hog["forfeits"]) == (0, 2)
    assert "512 MiB of memory" in hog["last_forfeit"]


def test_a_bot_that_only_reads_stdin_and_writes_stdout_plays(gauntlet):
    plain = by_bot(gauntlet)["plain"]
    assert (plain["matches"], plain["forfeits"], plain["rating"] is None) == (2, 0, False)


def test_a_bot_that_hangs_among_broken_ones_wins_nothing_and_is_not_rated(folder):
    bots = "Hang", "Gone", "false=stdio:false", "greedy", "random"
    result = run(folder, *bots, "--untrusted", "--pairs", 2, "--target", 1, "--clock", "1.5+1")
    ranking = [(each["bot"], each["never_played"], each["rating"] is None) for each in result["standings"]]
    assert sorted(ranking[:2]) == [("greedy", False, False), ("random", False, False)]
    assert ranking[2:] == [("Hang", True, True), ("Gone", True, True), ("false", True, True)]
    assert by_bot(result)["Hang"]["wins"] == 0


def test_without_a_sandbox_nothing_runs_and_nothing_is_kept(tmp_path, state_home):
    (tmp_path / "bot.py").write_text("open('ran', 'w')\nclass Bot:\n    supports_rules = None")
    done = scopa("ladder", "bot.py:Bot", "greedy", "--untrusted", cwd=tmp_path, env={"PATH": str(tmp_path)})
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert "apt install bubblewrap" in done.stderr
    assert not (tmp_path / "ran").exists() and not list(state_home.rglob("run.json"))
