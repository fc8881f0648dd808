"""People find each other on a server, play, and are watched."""

import asyncio
import contextlib
import json
import re
import signal
from itertools import starmap

import pytest

from scopa.cli.game.lobby import Lobby
from scopa.cli.game.match_request import MatchRequest, seated_after
from scopa.cli.game.terminal import Terminal
from scopa.client import connect
from scopa.engine import Rules
from tests.cli.people import ALWAYS_FIRST, RESULT
from tests.client.support import player
from tests.harness import scopa, unique, wait_until


@pytest.fixture
def names():
    return unique("ada"), unique("bo"), unique("cy")


@pytest.fixture
def play(server, at_pipe):
    return lambda name, *flags: at_pipe("play", "--server", server.address, "--name", name, *flags)


def finish(*people):
    for person in people:
        person.types(ALWAYS_FIRST)
    assert [person.ends() for person in people] == [0] * len(people)
    assert len({RESULT.search(person.text)[0].partition(",")[2] for person in people}) == 1


def matches_of(server, name):
    listing = scopa("matches", "--server", server.address, "--mine", "--name", name, "--json")
    return list(map(json.loads, listing.stdout.splitlines()))


def test_two_newcomers_who_name_each_other_meet_in_one_match(server, play, names):
    ada, bo, _ = names
    finish(play(ada, "--vs", bo.upper(), "--target", 1), play(bo, "--vs", ada, "--target", 1))
    assert [match["termination"] for match in matches_of(server, ada) if match["totals"]] == ["score"]


def test_of_two_challenges_that_cross_one_gives_way(server, play, names):
    ada, bo, _ = names
    matches_of(server, bo)  # which registers the name
    first = play(ada, "--vs", bo)
    first.sees(f"Waiting for {bo}")
    # bo insists on other rules and ada on none, so both challenge, and it is ada who moves over.
    finish(first, play(bo, "--vs", ada, "--rules", "assi", "--target", 1))
    assert f"Seats  {bo} against you" in first.text
    assert f"Accepted {bo}'s challenge to assi, target 1." in first.text
    assert [match["termination"] for match in matches_of(server, ada)] == ["score", "cancelled"]


@pytest.mark.parametrize("preset", ["family", "trio"])
async def test_people_who_challenge_each_other_at_the_same_instant_meet_in_one_match(server, names, preset):
    rules = Rules.of(preset)
    names = names[: rules.seats]

    def find(seat, client):
        request = MatchRequest(rules, True, seated_after(names, seat), None, False, False, None)
        return Lobby(client, names[seat], Terminal()).find(request)

    async with contextlib.AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(connect(server.address)) for _ in names]
        for client, name in zip(clients, names, strict=True):
            await client.register(name)
        for _ in range(10):
            found = await asyncio.wait_for(asyncio.gather(*starmap(find, enumerate(clients))), 30)
            assert len({snapshot.match.id for snapshot in found}) == 1 and found[0].view
            await clients[0].resign(found[0].match.id)


def test_people_who_name_nobody_meet_in_the_queue(play, names):
    finish(*(play(name, "--rules", "trio", "--target", 1, "--clock", "9m+1") for name in names))


def test_a_challenge_reaches_somebody_who_is_queueing_and_a_resignation_shows_at_once(play, names):
    ada, bo, _ = names
    queueing = play(ada, "--target", 7)
    queueing.sees("Waiting for another player")
    challenger = play(bo, "--vs", ada, "--target", 7)
    mover = wait_until(
        lambda: next((each for each in (queueing, challenger) if "Your turn" in each.text), None)
    )
    other = challenger if mover is queueing else queueing
    mover.types("1\n")
    other.types("resign\n")
    assert (mover.ends(), other.ends()) == (0, 0)
    assert "resigned. You win the match." in mover.text


def test_a_private_match_is_joined_by_its_id_and_hidden_from_others(server, play, names):
    ada, bo, _ = names
    host = play(ada, "--private", "--target", 1)
    match_id = host.sees(r"--join (\w+)")[1]
    finish(host, play(bo, "--join", match_id))
    assert match_id not in scopa("matches", "--server", server.address).stdout
    assert scopa("export", match_id, "--server", server.address).returncode == 1
    record = scopa("export", match_id, "--server", server.address, "--name", bo)
    assert json.loads(record.stdout)["players"] == [ada, bo]


def test_giving_up_waiting_withdraws_the_match(server, play, names):
    host = play(names[0], "--open")
    host.sees("Waiting for another player")
    host.process.send_signal(signal.SIGINT)
    assert host.ends() == 130
    assert [match["termination"] for match in matches_of(server, names[0])] == ["cancelled"]


def test_a_level_means_the_servers_bot_of_that_strength(server, play, names):
    finish(person := play(names[0], "--vs", "Easy"))
    assert "easy laid" in person.text and "random" not in person.text
    assert "random" in json.dumps(matches_of(server, names[0]))


def test_an_opponent_who_never_comes_is_an_error_that_lists_the_bots(play, names):
    person = play(names[0], "--vs", "gredy")
    assert person.ends() == 1 and "this server's bots are random, greedy" in person.text.splitlines()[-1]


def test_a_spectator_sees_every_move_and_no_hand(server, play, at_pipe, at_terminal, names):
    player = play(names[0], "--vs", "greedy", "--rules", "pairs", "--target", 1)
    player.sees("Your turn")
    (match,) = matches_of(server, names[0])
    table = scopa("matches", "--server", server.address).stdout
    assert re.search(
        rf"^{match['id']} .* pairs +playing +{names[0]}, greedy, greedy, greedy$", table, re.MULTILINE
    )
    watcher = at_pipe("watch", "--server", server.address)  # the newest
    screen = at_terminal("watch", match["id"], "--server", server.address, "--pace", 0)
    watcher.sees("Deal 1")
    screen.sees(f"Waiting for {names[0]}")
    assert "Table" in screen.text and "Hand" not in screen.text
    finish(player)
    assert (watcher.ends(), screen.ends()) == (0, 0)
    assert RESULT.search(screen.text) and RESULT.search(watcher.text)
    assert "  36  " in watcher.text and f"{names[0]} & greedy 3" in watcher.text
    late = scopa("watch", match["id"], "--server", server.address)
    assert late.stdout.splitlines()[-1] == watcher.text.splitlines()[-1]


async def test_a_person_confirms_the_start_of_their_lasting_invitation(server, at_pipe):
    async with player(server.address) as host, player(server.address) as friend:
        match_id = (await host.create_match(wait_timeout=60)).match.id
        person = at_pipe("play", "--server", server.address, "--token", host.token, "--join", match_id)
        person.sees("Waiting for another player")
        await friend.join_match(match_id)
        person.sees("deal 1")
        await friend.resign(match_id)
        assert (await friend.get_match(match_id)).match.outcome.winner == 0
