"""The stdio protocol, and what becomes of a beginner's mistakes."""

import json
import re
import subprocess
import sys
import time

import psutil
import pytest

from scopa.bot.baseline import Greedy
from scopa.bot.program import Program
from scopa.bot.sandbox.cgroups import own_cgroups, remove_abandoned
from scopa.bot.stdio import BotFault, FaultKind, PipedBot
from scopa.bot.stdio.answers import Answers
from scopa.bot.stdio.log import LOG_LIMIT, BotLog
from scopa.bot.turn_line import decode_turn, encode_turn
from scopa.engine import PRESETS, Match, Move, Rules, View, parse_cards
from tests.harness import ROOT, wait_until
from tests.sandbox.playing import FIRST_MOVE, PATIENCE, VIEW, fault_of, play, python_bot, require

CAPTURE = Move.parse("7Dx3C+4S")
CHOICE = VIEW._replace(
    hand=parse_cards("5H 7D"), table=parse_cards("3C 4S"), legal_moves=(Move.parse("5H"), CAPTURE)
)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_line_holds_the_whole_view(preset):
    for seed in range(30 if PRESETS[preset].declarations else 2):
        match = Match.start(Rules.of(preset, target=1), seed)
        while match.to_move is not None:
            view = match.view(match.to_move)._replace(clocks=(1.25,) * match.rules.seats)
            assert decode_turn(encode_turn(view, seed == 1)) == (view, seed == 1)
            match = match.play(Greedy(seed).choose(view))


def test_the_manual_shows_a_real_line_and_names_every_field():
    page = (ROOT / "docs" / "stdio-bots.md").read_text()
    example = re.search(r"```json\n(.*?)```", page, re.DOTALL)[1]
    assert json.loads(encode_turn(*decode_turn(example))) == json.loads(example)
    fields = set(json.loads(example))
    assert set(View._fields) - fields == {"to_move"}
    assert [field for field in fields if f"`{field}`" not in page] == []


@pytest.mark.parametrize(
    "printed",
    [
        "7Dx3C+4S\r\n",
        "7dx3c+4s\n",
        "7DX4S+3C\n",
        "\ufeff7Dx3C+4S\n",
        '"7Dx3C+4S"\n',
        "  '7D x 3C + 4S' \t\n",
        "\x1b[32m7Dx3C+4S\x1b[0m\n",
        "7♦ takes 3♣ 4♠\n",
        "7D\n",
        "\n\nthinking about 5H\n['5H']\n5H 7D\n7Dx3C+4S\n",
        pytest.param("x" * 500_000 + "\n7Dx3C+4S\n", id="a huge line"),
    ],
)
def test_an_answer_is_read_as_people_print_it(printed):
    answers, data = Answers(BotLog(None)), printed.encode()
    assert answers.feed(data[:2], CHOICE) is None and answers.feed(data[2:], CHOICE) == CAPTURE


def test_a_move_may_be_printed_twice_but_two_moves_are_named():
    answers = Answers(BotLog(None))
    assert answers.feed(b"7Dx3C+4S\n7Dx3C+4S\n", CHOICE) == CAPTURE
    answers.start_turn()
    assert answers.feed(b"7Dx3C+4S\n5H\n", CHOICE) == CAPTURE
    with pytest.raises(BotFault, match=r"two moves for one turn, 7Dx3C\+4S and 5H"):
        answers.start_turn()


def test_a_python_bot_needs_no_flush_and_its_debug_prints_are_kept(tmp_path):
    program = python_bot(
        tmp_path / "bot.py", "print('hand:', turn['hand']); print('why', file=sys.stderr); print(move)"
    )
    with PipedBot(program, log=tmp_path / "log") as bot:
        assert len(play(bot)) % 36 == 0 and bot.answered
    assert "hand: ['" in (tmp_path / "log").read_text() and "why\n" in bot.stderr


@pytest.mark.parametrize(
    ("command", "kind", "reason"),
    [
        ("cut -d'\"' -f4", FaultKind.TIMEOUT, "must print a move and then flush"),
        ("while read line; do echo 0; done", FaultKind.TIMEOUT, "it printed '0', which is not a move"),
        ("while read line; do printf 5H; done", FaultKind.TIMEOUT, "it printed '5H' with no newline"),
        ("while printf '> '; read line; do echo 5H; done", FaultKind.TIMEOUT, "'> 5H': leave out the prompt"),
        ("read line; echo KDxAD; cat", FaultKind.ILLEGAL, "KDxAD, which is not one of legal_moves"),
        (f"read line; {FIRST_MOVE}", FaultKind.CRASH, "code 0; a bot must keep reading"),
        ("echo 'Error: no \033[1mmodel' >&2; exit 3", FaultKind.CRASH, "code 3: Error: no model"),
        ("read line; kill -SEGV $$", FaultKind.CRASH, "killed by SIGSEGV"),
        ("no-such-program", FaultKind.CRASH, "not found"),
        ("head -c 2000000 /dev/zero", FaultKind.LIMIT, "1 MiB or 10,000 lines"),
        ("yes | head -20000", FaultKind.LIMIT, "1 MiB or 10,000 lines"),
        ("read line; echo Resign: no hope; cat", FaultKind.RESIGNED, "no hope"),
    ],
)
def test_a_mistake_is_named(command, kind, reason):
    fault = fault_of(Program.stdio(command))
    assert fault.kind is kind and reason in fault.reason


def test_a_bot_that_never_reads_is_named_even_if_its_line_overfills_the_pipe():
    crowded = VIEW._replace(legal_moves=VIEW.legal_moves * 20_000)
    with (
        PipedBot(Program.stdio("sleep 60"), start_time=0.1) as bot,
        pytest.raises(BotFault, match=r"did not read its input within 0\.1 s"),
    ):
        bot.ask(crowded, PATIENCE)
    with PipedBot(Program.stdio(f"while read line; do {FIRST_MOVE}; done")) as bot:
        assert bot.ask(crowded, PATIENCE).move == VIEW.legal_moves[0]


def test_loading_is_not_on_the_clock_and_a_time_out_restarts_the_bot(tmp_path):
    program = python_bot(
        tmp_path / "bot.py",
        "print(os.getpid(), turn['new_match'], file=sys.stderr); time.sleep(turn['turn'] - 1); print(move)",
        before="time.sleep(0.2)",
    )
    with PipedBot(program, start_time=PATIENCE) as bot:
        began = time.monotonic()
        assert bot.ask(VIEW, PATIENCE).seconds < time.monotonic() - began - 0.2
        with pytest.raises(BotFault, match="its time ran out") as caught:
            bot.ask(VIEW._replace(turn=60), 0.05)
        first = bot.stderr.split()[0]
        assert caught.value.kind is FaultKind.TIMEOUT and not psutil.pid_exists(int(first))
        bot.ask(VIEW, PATIENCE)
    assert bot.stderr.split()[0] != first and bot.stderr.split()[1] == "True"


def test_stderr_is_kept_up_to_a_limit_and_never_blocks_the_bot(tmp_path):
    program = python_bot(tmp_path / "bot.py", "sys.stderr.write('x' * 100_000); print(move)")
    for _ in range(2):
        with PipedBot(program, log=tmp_path / "log") as bot:
            play(bot)
    kept = (tmp_path / "log").read_bytes()
    assert kept == b"x" * LOG_LIMIT + b"\nscopa: the bot has printed 1 MiB, so the rest is dropped\n"


def test_a_class_plays_as_it_does_in_process_with_an_instance_for_each_match_and_seat(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from scopa.bot import Greedy\n"
        "class Mine(Greedy):\n"
        "    def __init__(self, seed): super().__init__(seed); print('made')\n"
        "    def choose(self, view): return 1 / 0 if view.turn == 999 else super().choose(view)\n"
    )
    with PipedBot(Program.strategy("mine.py:Mine", seed=5, cwd=tmp_path)) as bot:
        for _ in range(2):
            match = Match.start(Rules.of(target=1), 1)
            for move in play(bot):
                assert move == Greedy(5).choose(match.view(match.to_move))
                match = match.play(move)
        with pytest.raises(BotFault, match=r"raised ZeroDivisionError.*mine.py, line 4") as caught:
            bot.ask(VIEW._replace(turn=999), PATIENCE)
    assert caught.value.kind is FaultKind.RESIGNED and bot.stderr.count("made") == 4


@pytest.mark.parametrize(
    ("command", "name", "source"),
    [
        ("python3 ann/bot.py weights", "bot", "ann/bot.py"),
        (f"{sys.executable} -u 'ann/bot.py'", "bot", "ann/bot.py"),
        ("cd ann&&./run", "ann", "ann"),
        ("java Bot", "Bot", "Bot.class"),
        ("ann/bin/run --fast", "run", "ann"),
        ("npm start 'unclosed", "npm", "."),
    ],
)
def test_a_bot_owns_the_first_file_that_its_command_names(tmp_path, command, name, source):
    for folder in ("ann/bin", "ann/lib", "java"):
        (tmp_path / folder).mkdir(parents=True)
    for file in ("ann/bot.py", "weights", "Bot.class"):
        (tmp_path / file).touch()
    program = Program.stdio(command, cwd=tmp_path)
    assert (program.name, program.source) == (name, tmp_path / source)


@pytest.mark.parametrize("sandbox", ["None", "Sandbox()"])
def test_a_bot_ends_when_its_referee_is_killed(sandbox):
    require("bwrap")
    script = (
        "from scopa.bot.program import Program; from scopa.bot.stdio import PipedBot\n"
        "from scopa.bot.sandbox import Sandbox; from scopa.engine import Match; import time\n"
        "match = Match.start(seed=1)\n"
        f"program = Program.stdio('sleep 99 & read line; echo {VIEW.legal_moves[0]}; wait')\n"
        f"bot = PipedBot(program, {sandbox})\n"
        "print(bot.ask(match.view(match.to_move), 60), flush=True); time.sleep(99)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as referee:
        assert referee.stdout.readline()
        children = psutil.Process(referee.pid).children(recursive=True)
        referee.kill()
    assert len(children) >= 3
    wait_until(lambda: not any(map(is_alive, children)))
    remove_abandoned()
    assert not [path for parent in own_cgroups().values() for path in parent.glob(f"scopa-*-{referee.pid}-*")]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
