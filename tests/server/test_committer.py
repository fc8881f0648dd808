"""Races and amounts of work that cannot be seen from outside, on the server's real parts in one process."""

import asyncio
import gc
import time
from functools import partial

import pytest

from scopa.engine import Move, Rules
from scopa.server.errors import Reason, Refusal
from scopa.server.matches import decisions
from scopa.server.matches.loaded import Follower, LoadedMatch
from scopa.server.matches.periodic import PeriodicTasks
from scopa.server.matches.state import State
from scopa.server.store import matches
from scopa.server.store.entries import Joined, Played
from scopa.server.store.specs import TimeControl
from tests.harness import eventually
from tests.server.in_process import running_core, start


@pytest.fixture
async def core(tmp_path):
    async with running_core(str(tmp_path / "scopa.db")) as core:
        yield core


@pytest.fixture
def replayed(monkeypatch):
    """The entries that have been applied to any match, as a measure of the work done."""
    entries, apply = [], State.apply
    monkeypatch.setattr(State, "apply", lambda state, entry: entries.append(entry) or apply(state, entry))
    return entries


def next_move(loaded):
    state = loaded.state
    return partial(decisions.move, state.players[0], state.turn, state.match.legal_moves[0])


async def store_finished(core, count):
    """Long matches that are in the database only. Returns their ids, and the length of each one's log."""
    specs = [core.lobby.new_spec(Rules.of(target=41), "aa", None, seed=bytes(32)) for _ in range(count)]
    played = LoadedMatch(specs[0], [Joined(0, 0, "a")])
    while not played.state.outcome:
        played.extend([Played(0, played.state.to_move, played.state.match.legal_moves[0])])
    await core.database.write(
        matches.insert, [(each, played.state.row._replace(id=each.id), played.log) for each in specs]
    )
    return [spec.id for spec in specs], len(played.log)


def after_each_read(core, action):
    """Run `action` between the end of the next read and the moment when its caller sees the result."""
    read = core.database.read

    async def slow_read(*args):
        core.database.read = read
        result = await read(*args)
        await action()
        return result

    core.database.read = slow_read


async def test_a_bystanders_move_and_load_do_not_wait_for_another_callers_replays(core, replayed):
    ids, length = await store_finished(core, 30)
    playing, evicted = await start(core, "b"), (await start(core, "b")).id
    core.committer.cache.remove(evicted)
    replayed.clear()
    flood = asyncio.gather(*(core.committer.submit("a", each) for each in ids))
    await eventually(lambda: replayed)
    before = len(replayed)
    await core.committer.submit("b", playing.id, next_move(playing))
    await core.committer.submit("b", evicted)
    assert len(replayed) < len(ids) * length / 2, f"{len(replayed) - before} entries were replayed meanwhile"
    assert [done.loaded.id for done in await flood] == ids


async def test_a_match_at_the_end_of_anothers_queue_is_loaded_at_once_for_its_own_player(core, replayed):
    ids, length = await store_finished(core, 30)
    replayed.clear()
    flood = asyncio.gather(*(core.committer.submit("a", each) for each in ids))
    await eventually(lambda: replayed)
    await core.committer.submit("b", ids[-1])
    assert len(replayed) < len(ids) * length / 2
    await flood


async def test_replaying_and_sending_a_long_history_never_holds_the_event_loop(core, replayed):
    [match_id], length = await store_finished(core, 1)
    frames, most = [], 0

    async def watch():
        loaded = (await core.committer.submit("a", match_id)).loaded
        await loaded.follow(Follower("a", None, frames.append, lambda _: None), 0, core.pacer, core.clock.now)

    watching = asyncio.create_task(watch())
    while not watching.done():
        replayed.clear()
        await asyncio.sleep(0)
        most = max(most, len(replayed))
    assert len(frames) == length > 400
    assert most <= 200  # what an idle caller may do at once, and one piece more


async def test_a_history_catches_up_with_moves_that_are_made_while_it_is_sent(core):
    loaded, frames = await start(core), []
    for _ in range(30):
        await core.committer.submit("a", loaded.id, next_move(loaded))
    await core.pacer.wait("slow", 0.05)  # from here on, this caller's work has to wait
    await core.pacer.wait("slow", 0.05)
    follower = Follower("slow", None, frames.append, lambda _: None)
    following = asyncio.create_task(loaded.follow(follower, 0, core.pacer, core.clock.now))
    for _ in range(3):
        await core.committer.submit("a", loaded.id, next_move(loaded))
    await following
    assert len(frames) == len(loaded.log)


async def test_a_match_is_not_evicted_while_anything_refers_to_it(core):
    held, dropped = await start(core), (await start(core)).id
    await core.clock.tick()  # until its next transaction, a database thread refers to the last one's result
    core.committer.cache.evict_idle(-1)
    gc.collect()
    assert core.committer.cache.ids() == [held.id]
    await core.committer.submit("a", held.id, next_move(held))
    assert held.state.turn == 2
    assert (await core.committer.submit("a", dropped)).loaded.state.turn == 1


async def test_a_match_that_is_evicted_while_it_is_read_still_gets_its_entries(core):
    match_id, frames = (await start(core)).id, []

    async def evict():
        core.committer.cache.evict_idle(-1)

    after_each_read(core, evict)
    core.committer.refresh([match_id])
    loaded = (await core.committer.submit("a", match_id)).loaded
    await loaded.follow(Follower("a", "a", frames.append, lambda _: None), None, core.pacer, core.clock.now)
    await core.committer.submit("a", match_id, next_move(loaded))
    assert len(frames) == 2


async def test_a_notification_that_comes_while_its_match_is_being_loaded_is_not_lost(postgres):
    url = postgres.new_database()
    async with running_core(url) as here, running_core(url) as there:
        theirs = await start(there)

        async def move_and_notify():
            await there.committer.submit("a", theirs.id, next_move(theirs))
            here.committer.refresh([theirs.id])

        after_each_read(here, move_and_notify)
        ours = (await here.committer.submit("a", theirs.id)).loaded
        assert await eventually(lambda: ours.state.turn == 2, timeout=10)


async def test_a_move_that_arrived_in_time_beats_a_time_out_however_long_it_waits_in_the_server(core):
    await core.clock.tick()
    loaded = await start(core, clock=TimeControl(50, 60_000))
    received = loaded.shown_at + 0.01
    await eventually(lambda: core.clock.now() > loaded.state.since + 100)
    for _ in range(1000):  # so that the move needs several rounds to get to the front
        asyncio.ensure_future(core.committer.submit("a", loaded.id, received=received))  # noqa: RUF006
    move = asyncio.ensure_future(core.committer.submit("a", loaded.id, next_move(loaded), received=received))
    await asyncio.sleep(0)
    await PeriodicTasks(core.database, core.committer, core.clock).expire()
    await move
    assert loaded.log[1].at - loaded.log[0].at - loaded.log[1].waived_ms in (9, 10)


async def test_a_slow_commit_is_not_charged_to_the_next_player(core):
    await core.clock.tick()
    loaded = await start(core, clock=TimeControl(60_000, 0))
    await core.committer.submit("a", loaded.id, next_move(loaded))
    slow = {"in_same_transaction": lambda tx: time.sleep(0.2)}
    other = await start(core, "b")
    resign = core.committer.submit("b", other.id, partial(decisions.resign, "b", None, ""), **slow)
    await asyncio.gather(resign, core.committer.submit("a", loaded.id, next_move(loaded)))
    seat, left = loaded.state.to_move, loaded.state.clocks[loaded.state.to_move]
    await core.committer.submit("a", loaded.id, next_move(loaded), received=loaded.shown_at)
    assert loaded.log[-1].waived_ms >= 200
    assert loaded.state.clocks[seat] == left


async def test_an_illegal_move_that_forfeits_gets_its_first_answer_again(core):
    loaded = await start(core, illegal_move_forfeits=True)
    illegal = partial(decisions.move, "a", 1, Move(loaded.state.match.deal.table[0]))
    for _ in range(2):
        with pytest.raises(Refusal) as caught:
            await core.committer.submit("a", loaded.id, illegal)
        assert caught.value.reason is Reason.CARD_NOT_IN_HAND
        assert loaded.state.outcome.termination == "illegal_move"


async def test_a_write_that_fails_costs_only_its_own_request_in_the_group(core):
    group = [await start(core) for _ in range(7)]
    resign = partial(decisions.resign, "a", None, "")
    broken = {"in_same_transaction": lambda tx: tx.execute("SELECT * FROM nowhere")}
    tries = (
        core.committer.submit("a", each.id, resign, **broken if each is group[2] else {}) for each in group
    )
    results = await asyncio.gather(*tries, return_exceptions=True)
    assert [isinstance(result, Exception) for result in results] == [each is group[2] for each in group]
    assert [bool(each.state.outcome) for each in group] == [each is not group[2] for each in group]


async def test_another_players_backlog_does_not_put_off_a_time_out(core):
    await core.clock.tick()
    loaded, other = await start(core, clock=TimeControl(50, 0)), await start(core, "b")
    await eventually(lambda: core.clock.now() > loaded.state.since + 100)
    backlog = asyncio.gather(*(core.committer.submit("b", other.id, received=1) for _ in range(2000)))
    await asyncio.sleep(0)
    await PeriodicTasks(core.database, core.committer, core.clock).expire()
    assert loaded.state.outcome.termination == "time"
    await backlog


async def test_proposals_for_a_match_keep_their_order_when_its_load_ends_during_a_round(core):
    other, loaded = await start(core), await start(core)
    move, match_id = next_move(loaded), loaded.id
    core.committer.cache.remove(match_id)
    submitted = []

    async def resign_during_a_slow_round():
        after_each_read(core, lambda: asyncio.sleep(0.1))  # the load ends meanwhile
        core.committer.refresh([other.id])
        resign = partial(decisions.resign, "a", None, "")
        submitted.append(asyncio.ensure_future(core.committer.submit("a", match_id, resign)))
        await asyncio.sleep(0.01)

    after_each_read(core, resign_during_a_slow_round)
    assert (await core.committer.submit("a", match_id, move)).sequence < (await submitted[0]).sequence
