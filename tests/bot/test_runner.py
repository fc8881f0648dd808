import asyncio
import contextlib
import sys
import threading

import pytest

from scopa.bot import Greedy, Random, run_bot
from scopa.client import connect
from scopa.engine import Move, Rules, Termination
from tests.client.support import outcomes, play_out, player
from tests.harness import eventually

SHORT = Rules.of(target=1)
MARKED = Rules.of(target=2)  # the matches in which a strategy misbehaves


@contextlib.asynccontextmanager
async def running(client, new_strategy, **options):
    task = asyncio.create_task(run_bot(client, new_strategy, **options))
    yield
    assert not task.done(), task.exception()
    task.cancel()
    await asyncio.wait([task])


@contextlib.asynccontextmanager
async def against(server, new_strategy):
    """A bot's name, and the client and session of its opponent."""
    async with (
        player(server.address) as bot,
        running(bot, new_strategy),
        player(server.address) as client,
        client.play() as session,
    ):
        yield bot.name, client, session


@pytest.mark.parametrize(
    ("fault", "detail"),
    [
        (lambda view: 1 / 0, "raised ZeroDivisionError: division by zero (test_runner.py, line "),
        (lambda view: sys.exit("\x1b[2Jbye\n" * 200), "raised SystemExit: [2Jbye"),
        (lambda view: Move(view.unseen[0]), "chose the illegal move"),
        (lambda view: None, "returned None, not one of view.legal_moves"),
        (lambda view: view.hand[0], "returned Card("),
    ],
)
async def test_a_faulty_strategy_costs_only_that_match(server, capsys, fault, detail):
    class Faulty(Greedy):
        def choose(self, view):
            return fault(view) if view.rules == MARKED else super().choose(view)

    async with against(server, Faulty) as (bot, client, session):
        bad, good = [(await client.create_match(bot, rules=rules)).match.id for rules in (MARKED, SHORT)]
        ended = outcomes(await play_out(session, 2))
    assert ended[good].termination is Termination.SCORE
    assert ended[bad][:3] == (Termination.RESIGNATION, 0, 1)
    assert detail in ended[bad].detail
    assert "seat 1: hand " in ended[bad].detail


async def test_a_strategy_that_cannot_be_made_resigns(server):
    async with against(server, lambda: {}["weights"]) as (bot, client, session):
        await client.create_match(bot)
        assert "raised KeyError: 'weights'" in (await play_out(session))[-1].match.outcome.detail


@pytest.mark.parametrize("spinning", [False, True])
async def test_a_hung_match_holds_up_no_other(server, spinning):
    hung, released = threading.Event(), threading.Event()

    class Hangs(Greedy):
        def choose(self, view):
            if view.rules == MARKED:
                hung.set()
                while not (released.is_set() if spinning else released.wait()):
                    pass
            return super().choose(view)

    async with against(server, Hangs) as (bot, client, session):
        try:
            await client.create_match(bot, bot, bot, rules=Rules.of("pairs", target=1))
            await client.create_match(bot, rules=MARKED)
            quick = outcomes(await play_out(session))
            assert hung.is_set()
        finally:
            released.set()
        assert len(quick | outcomes(await play_out(session))) == 2


async def test_each_match_and_seat_has_its_own_strategy(server):
    seats = []

    class Remembers(Random):
        def __init__(self):
            super().__init__()
            seats.append(seen := set())
            self.seen = seen

        def choose(self, view):
            self.seen.add(view.seat)
            return super().choose(view)

    async with against(server, Remembers) as (bot, client, session):
        for _ in range(2):
            await client.create_match(bot, bot, bot, rules=Rules.of("scopone", target=1))
        await play_out(session, 2)
    assert sorted(map(tuple, seats)) == [(1,), (1,), (2,), (2,), (3,), (3,)]


async def test_two_runners_can_be_one_player(server, capsys):
    async with (
        player(server.address) as one,
        connect(server.address, token=one.token) as two,
        running(one, Random),
        running(two, Random),
        player(server.address) as client,
        client.play() as session,
    ):
        for _ in range(5):
            await client.create_match(one.name, rules=SHORT)
        ended = outcomes(await play_out(session, 5))
    assert {outcome.termination for outcome in ended.values()} == {Termination.SCORE}
    assert "refused" not in "".join(capsys.readouterr())


async def test_bots_in_a_queue_play_match_after_match(server):
    queues = [Rules.of("assi", target=1, re_bello=True)]

    async def several_finished():
        return len([match async for match in one.list_matches(mine=True) if match.outcome]) >= 2

    async with (
        player(server.address) as one,
        player(server.address) as two,
        running(one, Greedy, queues=queues),
        running(two, Random, queues=queues),
    ):
        assert await eventually(several_finished)


async def test_a_bot_in_too_many_matches_accepts_when_it_has_room(start_server):
    server = start_server("--max-matches-per-player", 1)
    async with (
        against(server, Greedy) as (bot, first, one),
        player(server.address) as second,
        second.play() as two,
    ):
        for client in (first, second):
            await client.create_match(bot, rules=SHORT)
        for updates in await asyncio.gather(play_out(one), play_out(two)):
            assert updates[-1].match.outcome.termination is Termination.SCORE
