"""Runs the examples of docs/python.md and docs/bots.md."""

import doctest
import os
import re
import subprocess
import sys

from scopa.bot import Random, load_strategy
from scopa.bot.support import supports
from scopa.engine import Match, Rules
from tests.harness import ROOT


def programs(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_the_engine_answers_as_shown():
    results = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False)
    assert results.attempted and not results.failed


def test_the_client_programs_run(server):
    env = {**os.environ, "SCOPA_SERVER": server.address}
    match, refusal = (
        subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
        for code in programs("python.md")
    )
    assert re.search(r"score \(\d+, \d+\)\nwon by side [01]\n$", match)
    assert refusal.startswith("NOT_FOUND MATCH_NOT_FOUND ")


def test_the_short_bot_beats_random(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    code, _ = programs("bots.md")
    assert len([line for line in code.splitlines() if line]) <= 10
    (tmp_path / "mybot.py").write_text(code)
    strategies = load_strategy(f"{tmp_path}/mybot.py:MyBot")(), Random(1)
    wins = 0
    for seed in range(40):
        match = Match.start(seed=seed)
        while not match.outcome:
            match = match.play(strategies[match.to_move].choose(match.view(match.to_move)))
        wins += match.outcome.winner == 0
    assert wins >= 28


def test_the_bot_that_declares_its_rules_plays_only_those():
    names = {}
    exec("\n".join(programs("bots.md")), names)
    playable = [
        preset for preset in ("family", "pairs", "cirulla") if supports(names["HeadsUp"], Rules.of(preset))
    ]
    assert playable == ["family"]
