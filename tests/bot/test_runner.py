import asyncio
import contextlib
import sys
import threading

import pytest

from scopa.bot import Greedy, Random, run_bot
from scopa.client import MatchStatus, connect
from scopa.engine import Move, Rules, Termination
from tests.client.support import outcomes, play_out, player
from tests.harness import eventually

WAITING, PLAYING, FINISHED = MatchStatus.WAITING, MatchStatus.PLAYING, MatchStatus.FINISHED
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


async def statuses(client):
    """Of the player's matches, oldest first."""
    return [match.status async for match in client.list_matches(mine=True)][::-1]


async def becomes(client, *wanted):
    async def reached():
        return await statuses(client) == list(wanted)

    await eventually(reached)


async def challenge(client, bot, count):
    matches = []
    for _ in range(count):
        matches.append((await client.create_match(bot.name, rules=SHORT)).match.id)
        await asyncio.sleep(0.002)  # matches are listed by the millisecond of their creation
    return matches


async def stays(client, *wanted):
    """Once the bot has reached that state, and had time to go beyond it."""
    await becomes(client, *wanted)
    await asyncio.sleep(0.3)
    assert await statuses(client) == list(wanted)


async def test_challenges_past_the_limit_wait_their_turn_even_after_a_restart(server):
    async with player(server.address) as bot, player(server.address) as client:
        async with running(bot, Greedy, max_concurrent=2):
            first, *_ = await challenge(client, bot, 4)
            await stays(bot, PLAYING, PLAYING, WAITING, WAITING)
        async with running(bot, Greedy, max_concurrent=2):
            await stays(bot, PLAYING, PLAYING, WAITING, WAITING)
            await client.resign(first)
            await stays(bot, FINISHED, PLAYING, PLAYING, WAITING)


async def test_a_bot_returns_after_its_last_match_and_a_cancelled_one_does_not_count(server):
    async with player(server.address) as bot, player(server.address) as client, client.play() as session:
        task = asyncio.create_task(run_bot(bot, Greedy, max_matches=2))
        unfilled = (await client.create_match(bot.name, rules=Rules.of("trio"))).match.id
        await anext(client.watch(unfilled, after_sequence=1))  # the bot has joined
        await client.leave_match(unfilled)
        await challenge(client, bot, 3)
        await play_out(session, 3)
        await task
        assert await statuses(bot) == [FINISHED, FINISHED, FINISHED, WAITING]


async def test_a_bot_that_is_told_to_stop_leaves_the_queue_and_finishes_its_match(server):
    stop = asyncio.Event()
    async with player(server.address) as bot, player(server.address) as client:
        task = asyncio.create_task(run_bot(bot, Greedy, queues=[Rules.of(target=71)], stop=stop))
        await becomes(bot, WAITING)
        [match_id] = await challenge(client, bot, 1)
        await becomes(bot, WAITING, PLAYING)
        stop.set()
        await becomes(bot, FINISHED, PLAYING)
        await challenge(client, bot, 1)
        async with client.play() as session:
            assert outcomes(await play_out(session))[match_id].termination is Termination.SCORE
        await task
        assert await statuses(bot) == [FINISHED, FINISHED, WAITING]


async def test_an_opponent_who_walks_away_neither_holds_a_place_nor_delays_the_stop(server):
    async with player(server.address) as bot, player(server.address) as client:
        await challenge(client, bot, 2)
        await run_bot(bot, Greedy, max_concurrent=1, max_matches=2, patience=0.2)
        assert await statuses(bot) == [PLAYING, PLAYING]


async def test_a_bot_queues_again_when_its_opponent_walks_away(server):
    rules = Rules.of(target=72)
    async with player(server.address) as bot, running(bot, Greedy, queues=[rules]):
        for before in ([], [PLAYING]):
            await becomes(bot, *before, WAITING)
            async with player(server.address) as client:
                assert bot.name in (await client.find_match(rules=rules)).match.players


async def test_a_place_in_a_queue_is_given_up_for_a_challenger(server):
    async with (
        player(server.address) as bot,
        running(bot, Greedy, queues=[Rules.of(target=73)], max_concurrent=1),
        player(server.address) as client,
    ):
        await becomes(bot, WAITING)
        [match_id] = await challenge(client, bot, 1)
        await stays(bot, FINISHED, PLAYING)
        await client.resign(match_id)
        await becomes(bot, FINISHED, FINISHED, WAITING)


async def test_a_bot_that_is_cancelled_at_any_moment_leaves_no_place_in_a_queue(server):
    async with player(server.address) as bot:
        for delay in range(20):
            async with running(bot, Greedy, queues=[Rules.of(target=74), Rules.of("trio", target=74)]):
                await asyncio.sleep(delay / 1000)
            assert WAITING not in await statuses(bot)


@pytest.mark.parametrize("limit", [{"max_matches": 0}, {"max_concurrent": -1}, {"patience": 0}])
async def test_a_limit_that_allows_no_play_is_refused(server, limit):
    async with player(server.address) as bot:
        with pytest.raises(ValueError, match="must be"):
            await run_bot(bot, Greedy, **limit)


class Picky(Greedy):
    @staticmethod
    def supports_rules(rules):
        return {"family": True, "classic": False}[rules.preset]


async def test_rules_that_a_strategy_does_not_support_are_refused_with_the_reason(server):
    async with against(server, Picky) as (bot, client, session):
        presets = ("classic", "assi", "family")
        made = [(await client.create_match(bot, rules=Rules.of(each, target=1))).match.id for each in presets]
        unsupported, unanswered, played = map(outcomes(await play_out(session, 3)).get, made)
        with pytest.raises(ValueError, match="Picky cannot play classic"):
            await run_bot(client, Picky, queues=[Rules.of("classic")])
    assert unsupported.termination is Termination.CANCELLED
    assert "Picky cannot play classic" in unsupported.detail
    assert "supports_rules raised KeyError" in unanswered.detail
    assert played.termination is Termination.SCORE


async def test_a_bot_that_is_seated_under_rules_that_it_does_not_support_resigns(server):
    async with (
        player(server.address) as bot,
        running(bot, Picky),
        player(server.address) as client,
        client.play() as session,
    ):
        await client.join_match((await bot.create_match(rules=Rules.of("classic"))).match.id)
        outcome = (await play_out(session))[-1].match.outcome
    assert outcome.detail.startswith("Picky cannot play classic")
