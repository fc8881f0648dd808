"""`scopa play` from a pipe, against the bots of a running server."""

import json
import re
import signal
import subprocess

import pytest

from scopa.engine import PRESETS, Rules, parse_records
from tests.cli.people import ALWAYS_FIRST, RESULT
from tests.harness import SCOPA, free_port, scopa, unique

# With this seed the person leads, holding 2S 6H 7D, to a table of AD AS 3D 3H.
SEED = 52


@pytest.fixture
def args(server):
    return ["play", "--server", server.address, "--name", unique("ada"), "--vs", "greedy"]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_whole_match_of_each_preset_is_played_a_line_a_turn(args, preset, tmp_path):
    done = scopa(*args, "--rules", preset, "--record", tmp_path / "r.jsonl", input=ALWAYS_FIRST)
    assert (done.returncode, done.stderr) == (0, "")
    (record,) = parse_records((tmp_path / "r.jsonl").read_bytes())
    states = list(record.replay())
    assert record.rules == PRESETS[preset]
    assert max(states[-1].totals) >= record.rules.target or "cappotto" in states[-1].outcome.detail
    for state in states:
        if state.to_move == 0:
            assert record.deals[state.deal_number - 1].plays[len(state.deal.plays)] == state.legal_moves[0]
    assert RESULT.search(done.stdout.splitlines()[-1])
    assert done.stdout.count("This deal") == len(record.deals)
    assert not re.search(r"\b[A2-7JQK][DHSC]\b", done.stdout)
    assert "\x1b" not in done.stdout and max(map(len, done.stdout.splitlines())) < 80


def test_every_rule_flag_reaches_the_match(args, tmp_path):
    flags = "--rules Classic --target 3 --napola --re-bello --no-kings-redeal --capture fifteen"
    record = tmp_path / "r.jsonl"
    done = scopa(*args, *flags.split(), "--leftovers", "last-player", "--record", record, input=ALWAYS_FIRST)
    assert "Napola" in done.stdout and "Re bello" in done.stdout
    assert next(parse_records(record.read_bytes())).rules == Rules.of(
        "classic",
        target=3,
        napola=True,
        re_bello=True,
        kings_redeal=False,
        capture="fifteen",
        leftovers="last_player",
    )


@pytest.mark.parametrize(
    ("typed", "played"),
    [
        ("\ufeff 6 H \r\n", "You took 3♦+3♥ with 6♥"),
        ("7♦ x 3h+1s+3d\n", "You took A♠+3♦+3♥ with 7♦"),
        ("Sei di Coppe\n", "You took 3♦+3♥ with 6♥"),
        ("7d\n2\n", "You took A♦+3♦+3♥ with 7♦"),
        ("7d\nback\n2", "You took 3♦+3♥ with 6♥"),
    ],
)
def test_a_move_is_read_as_people_type_it(args, typed, played):
    done = scopa(*args, "--seed", SEED, input=typed)
    assert done.returncode == 0 and f"   1  {played}" in done.stdout
    assert ("7♦ can capture in 2 ways. Which?" in done.stdout) == typed.startswith("7d")


def test_a_refusal_is_explained_and_costs_nothing(args):
    answers = {
        "10d": "K♦ is not in your hand.",
        "6h x 3d": "6♥ cannot take 3♦: that makes 3, not 6.",
        "5": "There is no move 5: choose from 1 to 4.",
        "0": "There is no move 0",
        "": "Type a move's number, a card's name, or help.",
        "\x1b[2J[red]": r"Cannot read '\x1b[2J[red]' as cards",
        "help": "Play a card and say what it takes.",
        "RULES": "The rules of family",
        "piles": "You: 0 cards",
        "score": "No deal is over yet.",
        "1": "You took A♦+A♠ with 2♠",
        "resign": "You resigned. greedy wins the match.",
    }
    done = scopa(*args, "--seed", SEED, input="\n".join(answers))
    assert done.returncode == 0 and "\x1b" not in done.stdout
    assert re.search(".*".join(map(re.escape, answers.values())), done.stdout, re.DOTALL), done.stdout
    assert "Warning: its creator chose this match's seed" in done.stdout


def test_a_pipe_of_nonsense_does_not_go_on_for_ever(args):
    done = scopa(*args, input="y\n" * 500)
    assert done.returncode == 1 and "100 lines of input in a row were not moves" in done.stderr


@pytest.mark.timeout(400)  # the first use compiles the search
def test_a_hint_gives_the_best_moves_with_their_values(args):
    pytest.importorskip("numba")
    done = scopa(*args, "--seed", SEED, input="hint\nresign\n", timeout=360)
    assert re.search(r"Hint: [34]\) 7♦ takes \S+ +\d+% to win, [+-]\d\.\d points", done.stdout), done.stdout
    assert done.stdout.count("% to win") == 3


def test_a_match_that_was_left_is_resumed_where_it_stood(args):
    left = scopa(*args, "--seed", SEED, "--target", 1, input="1\nquit\n")
    command = re.search(r"To go on: scopa (.*)", left.stderr)[1].split()
    resumed = scopa(*command, input=ALWAYS_FIRST)
    assert (left.returncode, resumed.returncode) == (0, 0)
    assert "turn 3/36" in resumed.stdout and "turn 1/36" not in resumed.stdout
    assert "took A♦+A♠ with 2♠" in resumed.stdout and RESULT.search(resumed.stdout)


def test_ctrl_c_keeps_the_match(args, at_pipe):
    person = at_pipe(*args)
    person.sees("Your turn")
    person.process.send_signal(signal.SIGINT)
    assert person.ends() == 130
    (match,) = map(json.loads, scopa("matches", *args[1:5], "--mine", "--json").stdout.splitlines())
    assert match["status"] == "playing" and f"--resume {match['id']}" in person.text


def test_a_clock_that_runs_out_ends_the_wait_for_input(args, at_pipe):
    person = at_pipe(*args, "--clock", "1s", "--seed", SEED)
    assert person.ends() == 0 and "You ran out of time" in person.text


def test_a_reader_that_goes_away_ends_the_game_quietly(args):
    done = subprocess.run(
        ["sh", "-c", 'yes 1 | "$@" | head -n 1', "sh", SCOPA, *args, "--target", "50"],
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert len(done.stdout.splitlines()) == 1
    assert done.stderr.startswith("The match is kept") and "Error" not in done.stderr


def test_the_game_goes_on_through_a_restart_of_the_server(start_server, at_pipe):
    server = start_server("--bots", "greedy")
    person = at_pipe("play", "--server", server.address, "--vs", "greedy", "--target", 1)
    person.sees("Your turn")
    server.kill()
    person.types(ALWAYS_FIRST).sees("Reconnecting")
    server.start()
    assert person.ends() == 0 and RESULT.search(person.text)
    assert re.findall(r"^ +(\d+)  \w+ (?:laid|took)", person.text, re.MULTILINE)[:36] == [
        str(turn) for turn in range(1, 37)
    ]


def test_an_unreachable_server_is_one_line():
    done = scopa("play", "--server", address := f"127.0.0.1:{free_port()}")
    assert done.returncode == 1
    assert done.stderr == f"scopa: cannot reach a Scopa server at {address}: nothing is listening there\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--rules briscola", "choose from family, classic"),
        ("--rules scientifico --kings-redeal", "kings_redeal needs cards dealt to the table"),
        (
            "--vs kasparov",
            "--vs takes easy, medium, hard, expert, random, greedy, file.py:Class or stdio:COMMAND",
        ),
        ("--vs easy --vs easy", "family has 2 seats, too few for 2 opponents"),
        ("--clock soon", "written 5m+3 or 90s, not 'soon'"),
        ("--clock 5+3", "write 5m for minutes, or 5s for seconds"),
        ("--join abc", "add --server"),
        ("scopone", "did you mean --vs, --rules or --resume?"),
        (
            "--record no/such/folder.jsonl",
            "cannot write no/such/folder.jsonl: there is no directory",
        ),
        ("--vs mybot.py:MyBot", "there is no Python file 'mybot.py'"),
        ("--vs stdio:", "give the command too"),
        ("--vs stdio:./bot --server 127.0.0.1:1", "scopa bot --strategy stdio:./bot"),
        ("--resume", "there is no unfinished match on this computer"),
    ],
)
def test_a_wrong_flag_is_one_line_with_the_cause(flags, message):
    done = scopa("play", *flags.split())
    assert done.returncode and message in done.stderr and len(done.stderr.splitlines()) == 1


def test_a_bot_that_cannot_play_the_rules_is_refused(expert_lacks_games):
    done = scopa("play", "--vs", "expert", "--rules", "cirulla")
    assert (done.returncode, done.stderr) == (2, "scopa: expert cannot play cirulla\n")
