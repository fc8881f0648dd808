"""Small bots for the tests, and positions to ask them about."""

import shlex
import shutil
import sys
import textwrap

import pytest

from scopa.bot.program import Program
from scopa.bot.stdio import BotFault, PipedBot
from scopa.engine import Match, Rules
from tests.harness import missing

MATCH = Match.start(seed=1)
VIEW = MATCH.view(MATCH.to_move)
PATIENCE = 60  # seconds for what should take a moment
PYTHON = f"{shlex.quote(sys.executable)} -S"
# A shell command that prints the first legal move of $line.
FIRST_MOVE = """echo "$line" | cut -d'"' -f4"""


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            missing(program)


def python_bot(path, each_turn="print(move)", before=""):
    """Writes a stdio bot, in which `move` is the first of the `legal` moves."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f"import json, os, sys, time\n{textwrap.dedent(before)}\nfor line in sys.stdin:\n"
        "    turn = json.loads(line); legal = turn['legal_moves']; move = legal[0]\n"
        + textwrap.indent(textwrap.dedent(each_turn), "    ")
    )
    return Program.stdio(f"{PYTHON} {shlex.quote(str(path))}", cwd=path.parent)


def play(bot, rules=Rules.of(target=1), seed=1):  # noqa: B008
    """The moves of a match in which `bot` takes every seat."""
    match, moves = Match.start(rules, seed), []
    bot.new_match()
    while match.to_move is not None:
        moves.append(bot.ask(match.view(match.to_move), PATIENCE).move)
        match = match.play(moves[-1])
    return moves


def fault_of(program, sandbox=None, **options):
    with PipedBot(program, sandbox, **options) as bot, pytest.raises(BotFault) as caught:
        play(bot)
    return caught.value
