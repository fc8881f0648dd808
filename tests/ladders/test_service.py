"""LadderService on a real server, with bots in this process."""

import asyncio
import contextlib
from functools import partial

import pytest

from scopa.bot import Greedy, run_bot
from scopa.client import MatchStatus, ScopaError, TimeControl, connect
from scopa.client.ladders import Crash, LadderFormat, LadderStatus, Sprt
from scopa.engine import DECK, Move, Rules, Termination
from tests.harness import ADMIN_TOKEN, eventually, unique

SHORT = Rules.of(target=1)


@pytest.fixture
async def player():
    """`await player(server)` gives a client with a `name`. With `bot=True` it plays by itself."""
    async with contextlib.AsyncExitStack() as stack:

        async def new(server, bot=False):
            client = await stack.enter_async_context(connect(server.address))
            client.name = unique("entrant")
            await client.register(client.name)
            if bot:
                client.task = asyncio.create_task(run_bot(client, Greedy))
                stack.push_async_callback(asyncio.wait, [client.task])
                stack.callback(client.task.cancel)
            return client

        yield new


async def until(client, ladder, condition=lambda ladder: ladder.is_over):
    async def check():
        return condition(found := await client.ladders.get(ladder.id)) and found

    return await eventually(check, timeout=90)


async def next_match(client):
    async def unfinished():
        statuses = [MatchStatus.WAITING, MatchStatus.PLAYING]
        return [match async for match in client.list_matches(mine=True, statuses=statuses)]

    return (await eventually(unfinished))[0]


async def refusal(call):
    with pytest.raises(ScopaError) as raised:
        await call
    return raised.value.reason


def entrant(ladder, client):
    return next(each for each in ladder.entrants if each.player == client.name)


async def test_connected_bots_play_a_ladder_by_accepting_its_matches(server, player):
    creator = await player(server)
    rules = Rules.of("scopone", target=1)
    ladder = await until(creator, await creator.ladders.create("GREEDY", "random", pairs=2, rules=rules))
    assert (ladder.status, ladder.matches_settled) == (LadderStatus.FINISHED, 4)
    records = [
        await creator.export_record(each.match_id) async for each in creator.ladders.results(ladder.id)
    ]
    assert [record.players for record in records] == [("greedy", "random") * 2, ("random", "greedy") * 2] * 2
    assert records[0].seed == records[1].seed != records[2].seed == records[3].seed
    wins = sum(record.players[record.referee().outcome.winner] == "greedy" for record in records)
    assert ladder.pairings[0][:4] == ("greedy", "random", wins, 4 - wins)
    points = sum(sum(record.referee().totals) for record in records)
    assert sum(sum(each.points.values()) for each in ladder.entrants) == points
    moves = sum(len(deal.plays) for record in records for deal in record.deals)
    assert sum(each.thinking.moves for each in ladder.entrants) == moves


async def test_nobody_is_seated_without_consent_and_declining_withdraws(server, player):
    creator, named = await player(server), await player(server)
    async with named.play():
        ladder = await creator.ladders.create(named.name, "greedy", pairs=3000)
        match = await next_match(named)
        assert (match.status, match.seats[0].joined, match.ladder_id) == (
            MatchStatus.WAITING,
            False,
            ladder.id,
        )
        await named.leave_match(match.id)
        ladder = await until(creator, ladder)
    assert (entrant(ladder, named).walkovers, entrant(ladder, named).wins) == (6000, 0)
    assert await refusal(named.ladders.join(ladder.id)) == "LADDER_OVER"


async def test_an_illegal_move_forfeits_and_a_leg_stays_sealed_until_its_twin_is_over(server, player):
    cheat, honest = await player(server), await player(server)
    ladder = await honest.ladders.create(cheat.name, honest.name, pairs=1, seed=7)
    for client in (cheat, honest):
        await client.ladders.join(ladder.id)
    async with cheat.play(), honest.play():
        first = await next_match(cheat)
        view = (await cheat.get_match(first.id)).view
        if not view.legal_moves:
            await honest.make_move(first.id, 1, (await honest.get_match(first.id)).view.legal_moves[0])
            view = (await cheat.get_match(first.id)).view
        stolen = next(card for card in DECK if card not in view.hand)
        assert await refusal(cheat.make_move(first.id, view.turn, Move(stolen))) == "CARD_NOT_IN_HAND"

        second = await next_match(cheat)
        assert first.seed_chosen and second.seed_hash == first.seed_hash
        assert (await cheat.get_match(first.id)).seed is None
        assert await refusal(cheat.export_record(first.id)) == "RECORD_NOT_READY"
        await cheat.resign(second.id, "no more")
    assert (await cheat.export_record(first.id)).outcome.termination is Termination.ILLEGAL_MOVE
    reasons = [each.outcome.detail async for each in cheat.ladders.results(ladder.id)]
    assert str(stolen) in reasons[0] and reasons[1] == "no more"


async def test_a_clock_that_runs_out_while_the_supervisor_is_gone_does_not_count(server, player):
    host = await player(server)
    options = {"pairs": 1, "supervised": True, "time_control": TimeControl(0.3)}
    other = await player(server)
    ladder = await host.ladders.create(host.name, other.name, **options)
    for client in (host, other):
        await client.ladders.join(ladder.id)
    assert ladder.status is LadderStatus.PAUSED
    async with host.play(), other.play():
        await host.ladders.supervise(ladder.id, 1)

        async def timed_out():
            return [each async for each in host.list_matches(mine=True, statuses=[MatchStatus.FINISHED])]

        assert (await eventually(timed_out))[0].outcome.termination is Termination.TIME
    assert sum(each.faults for each in (await host.ladders.supervise(ladder.id, 2)).entrants) == 0
    assert await refusal(host.ladders.supervise(ladder.id, 1)) == "NOT_LADDER_CREATOR"
    for _ in range(2):  # a report that is sent again counts once
        ladder = await host.ladders.supervise(ladder.id, 2, [Crash(host.name, 0, "fell over")])
    assert entrant(ladder, host).faults == 1
    await host.ladders.stop(ladder.id)


async def test_creating_is_idempotent_and_limited_and_stopping_frees_a_place(server, player):
    creator, stranger = await player(server), await player(server)

    def create(request_id, pairs=1):
        return creator.ladders.create("greedy", "random", pairs=pairs, supervised=True, request_id=request_id)

    ladders = await asyncio.gather(*(create(f"request-{number % 8}") for number in range(16)))
    assert len({ladder.id for ladder in ladders}) == 8
    assert await refusal(create("request-0", pairs=2)) == "REQUEST_ID_REUSED"
    assert await refusal(create("one-more")) == "TOO_MANY_LADDERS"
    assert await refusal(stranger.ladders.stop(ladders[0].id)) == "NOT_LADDER_CREATOR"
    assert await refusal(stranger.ladders.supervise(ladders[0].id, 1)) == "NOT_LADDER_CREATOR"
    assert await refusal(stranger.ladders.join(ladders[0].id)) == "NOT_ENTERED"
    stranger.use_token(ADMIN_TOKEN)
    await stranger.ladders.stop(ladders[0].id)
    assert (
        await refusal(stranger.ladders.stop((await stranger.ladders.leaderboard()).id))
        == "NOT_LADDER_CREATOR"
    )
    assert (await create("one-more")).id not in {ladder.id for ladder in ladders}


async def test_stopping_aborts_the_matches_in_play_and_reveals_them(server, player):
    idle = await player(server)
    async with idle.play():
        ladder = await idle.ladders.create(idle.name, "greedy", pairs=5, supervised=True)
        await idle.ladders.join(ladder.id)
        await idle.ladders.supervise(ladder.id, 1)
        match = await next_match(idle)
        async for update in idle.watch(match.id):
            if update.match.status is MatchStatus.PLAYING:
                await idle.ladders.stop(ladder.id)
    assert (await idle.export_record(match.id)).outcome.termination is Termination.ABORTED
    assert (await idle.ladders.get(ladder.id)).status is LadderStatus.STOPPED


async def test_bad_requests_are_refused_with_their_reason(server, player):
    ladders, two = (await player(server)).ladders, ("greedy", "random")
    for reason, call in [
        ("INVALID_REQUEST", ladders.create("greedy", pairs=1)),
        ("INVALID_REQUEST", ladders.create("greedy", "Greedy", pairs=1)),
        ("INVALID_REQUEST", ladders.create("greedy", "", pairs=1)),
        ("INVALID_REQUEST", ladders.create(*two, pairs=0)),
        ("INVALID_REQUEST", ladders.create(*two, pairs=500_001)),
        ("INVALID_REQUEST", ladders.create(*two, pairs=1, concurrency=257)),
        ("INVALID_REQUEST", ladders.create(*two, pairs=1, format=LadderFormat.STANDING)),
        ("INVALID_REQUEST", ladders.create(*two, pairs=1, sprt=Sprt(5, 5))),
        ("INVALID_REQUEST", ladders.create(*two, pairs=1, sprt=Sprt(0, float("nan")))),
        ("INVALID_REQUEST", ladders.create(*two, pairs=1, sprt=Sprt(0, 5, alpha=0.5))),
        ("INVALID_RULES", ladders.create(*two, pairs=1, rules=Rules.of("trio"))),
        ("INVALID_RULES", ladders.leaderboard("trio")),
        ("PLAYER_NOT_FOUND", ladders.create("greedy", "<script>", pairs=1)),
        ("LADDER_NOT_FOUND", ladders.get("\0")),
        ("LADDER_NOT_FOUND", ladders.join("standing-trio")),
        ("LADDER_NOT_FOUND", ladders.leave("0" * 20)),
    ]:
        assert await refusal(call) == reason


async def test_standings_outlast_retention_and_a_restart(start_server, database, player):
    server = start_server("--retention", "100ms", "--max-page-size", 1, database=database)
    one, two = await player(server, bot=True), await player(server, bot=True)
    board = await one.ladders.leaderboard("Classic")
    for client in (one, two):
        await client.ladders.join(board.id)
    ladder = await until(one, await one.ladders.create(one.name, two.name, pairs=2, rules=SHORT))
    await until(one, board, lambda board: board.matches_settled)
    await one.ladders.leave(board.id)

    async def pruned():
        return not [each async for each in one.list_matches()] + [
            each async for each in one.ladders.results(ladder.id)
        ]

    await eventually(pruned, timeout=90)
    board = await one.ladders.get(board.id)
    server.kill()
    await asyncio.to_thread(server.start)
    for before in (ladder, board):
        after = await one.ladders.get(before.id)
        assert [each[:5] for each in after.entrants] == [each[:5] for each in before.entrants]
        assert after.entrants[0].rating and after.entrants[0].matches == after.matches_settled


async def test_a_cappotto_on_fewer_points_is_a_win_and_no_forfeit(server, player):
    first, second = [await player(server) for _ in range(2)]
    bots = [asyncio.create_task(run_bot(each, partial(Greedy, 1))) for each in (first, second)]
    rules = Rules.of("cirulla", target=1)
    try:
        ladder = await until(
            first, await first.ladders.create(first.name, second.name, pairs=1, rules=rules, seed=14550)
        )
    finally:
        for bot in bots:
            bot.cancel()
        await asyncio.wait(bots)
    for result in (results := [each async for each in first.ladders.results(ladder.id)]):
        assert "cappotto" in result.outcome.detail and result.totals[result.outcome.winner] < max(
            result.totals
        )
        assert (await first.export_record(result.match_id)).referee().outcome == result.outcome
    assert len(results) == 2
    for each in ladder.entrants:
        assert (each.wins, each.forfeits, each.points["grande"], each.points["piccola"]) == (1, 0, 5, 7)
        assert each.points["declarations"] and sum(each.points.values()) == sum(results[0].totals)
