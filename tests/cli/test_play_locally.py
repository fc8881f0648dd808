"""`scopa play` without --server, which starts a server and bots of its own."""

import json
import re
import subprocess

import pytest

from scopa.bot.expert import warm_up
from scopa.cli.errors import CommandError
from scopa.cli.game import local_play
from scopa.cli.game.match_request import MatchRequest
from scopa.cli.game.terminal import Terminal
from scopa.engine import Rules
from tests.cli.people import ALWAYS_FIRST, RESULT
from tests.client.support import player
from tests.harness import scopa, wait_until


def listed():
    return list(map(json.loads, scopa("matches", "--json").stdout.splitlines()))


def processes():
    table = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,stat="], capture_output=True, text=True).stdout
    return {
        int(pid): int(parent) for pid, parent, state in map(str.split, table.splitlines()) if state[0] != "Z"
    }


def descendants(root):
    parents = processes()
    children = {pid for pid in parents if parents[pid] == root}
    return children | {pid for pid in parents if parents[pid] in children}


def test_bots_fill_the_other_seats_and_the_finished_match_can_be_replayed(state_home):
    done = scopa(
        "play", "--vs", "Easy", "--vs", "medium", "--rules", "scopone", "--name", "ada", input=ALWAYS_FIRST
    )
    assert done.returncode == 0 and RESULT.search(done.stdout)
    (match,) = listed()
    assert (match["players"], match["termination"]) == (["ada", "random", "greedy", "greedy"], "score")
    verdict = json.loads(scopa("replay", "-", "--json", input=scopa("export", match["id"]).stdout).stdout)
    assert (verdict["totals"], verdict["seed_verified"]) == (match["totals"], True)
    replayed = scopa("replay", match["id"].upper()).stdout
    assert "The seed matches its published hash" in replayed
    for shown in (done.stdout, replayed, scopa("matches").stdout):
        assert "easy" in shown and "medium" in shown and "random" not in shown
    assert not list(state_home.rglob("*.sqlite*"))


def test_the_default_bot_is_greedy_where_the_expert_cannot_play_and_a_rematch_is_offered(
    expert_lacks_games, at_terminal
):
    person = at_terminal("play", "--rules", "six", "--seed", 1, "--pace", 0)
    person.sees("(?s)Your turn.*Playing greedy, because the expert cannot play these rules.*^>$")
    assert person.text.startswith("Scopa  six") and "greedy 2 & 4 & 6" in person.text
    person.types("hint\n").sees("to greedy")
    person.types("resign\n").sees("for your whole team")
    person.types("y\n").sees("Rematch")
    person.types("y\n").sees("(?s)Lowest card deals.*^>$")  # a chosen seed would show its warning instead
    assert person.types("quit\n").ends() == 0
    assert [(match["preset"], match["status"]) for match in listed()] == [
        ("six", "playing"),
        ("six", "finished"),
    ]


def test_a_person_plays_at_once_while_the_expert_compiles(at_start, at_terminal, tmp_path):
    at_start(
        f"from scopa.bot import compiled; compiled._folders = lambda: [compiled.Path({str(tmp_path)!r})]"
    )
    person = at_terminal("play", "--seed", 52, "--pace", 0)
    person.sees("(?s)turn 1/36.*Your turn.*being compiled.*^>$")
    person.types("71\n").sees("turn 3/36")
    assert not list(tmp_path.glob("evaluate_moves*"))
    assert person.types("quit\n").ends() == 0


def test_a_hint_waits_for_the_bots_compilation_and_the_person_is_told_when_that_ends(
    at_start, at_terminal, tmp_path
):
    warm_up()  # so a hint that did not wait would be the expert's
    done = tmp_path / "compiled"
    at_start(f"from scopa.bot import compiled; compiled.is_compiled = compiled.Path({str(done)!r}).exists")
    person = at_terminal("play", "--seed", 52, "--pace", 0)
    person.sees("(?s)Your turn.*being compiled.*^>$")
    person.types("hint\n").sees(r"to greedy \(the expert is being compiled")
    person.types("71\n").sees("(?s)turn 3/36.*Your turn")
    done.touch()
    person.sees("now play at full strength")
    person.types("hint\n").sees("% to win")
    assert person.types("quit\n").ends() == 0


def test_two_games_run_at_once_and_one_that_is_killed_can_be_resumed(at_pipe):
    first = at_pipe("play", "--vs", "greedy", "--seed", 52, "--target", 1).types("1\n")
    first.sees("turn 3/36")
    second = scopa("play", "--vs", "greedy", "--target", 1, input=ALWAYS_FIRST)
    assert second.returncode == 0 and RESULT.search(second.stdout)

    twice = scopa("play", "--resume")
    assert twice.returncode == 1 and "is being played in another terminal" in twice.stderr

    server_and_bot = descendants(first.process.pid)
    assert len(server_and_bot) == 2
    first.process.kill()
    wait_until(lambda: not server_and_bot & set(processes()))
    resumed = scopa("play", "--resume", input=ALWAYS_FIRST)
    assert resumed.returncode == 0 and RESULT.search(resumed.stdout)
    assert re.search(r"turn (\d+)/36", resumed.stdout)[1] == "3"
    assert [match["status"] for match in listed()] == ["finished", "finished"]


async def test_a_bot_that_never_takes_its_seat_is_an_error_and_not_a_wait(server, monkeypatch):
    monkeypatch.setattr(local_play, "_START_PATIENCE", 0.2)
    async with player(server.address) as person, player(server.address) as absent:
        request = MatchRequest(Rules.of(), False, (absent.name,), None, True, False, None)
        with pytest.raises(CommandError, match="the bot did not start within"):
            await local_play._start(person, Terminal(), request)
