"""Interleavings that are too narrow to hit from outside, on the server's real parts in one process."""

import asyncio
from functools import partial

import pytest

from scopa.engine import PRESETS, Move
from scopa.server.core import Core
from scopa.server.errors import Reason, Refusal
from scopa.server.matches import decisions
from scopa.server.settings import Settings
from scopa.server.store import matches, open_database
from scopa.server.store.entries import Played


@pytest.fixture
async def core(tmp_path):
    core = Core(Settings(), open_database(str(tmp_path / "scopa.db")))
    running = asyncio.create_task(core.committer.run())
    yield core
    running.cancel()
    core.database.close()


async def start(core, **options):
    return await core.lobby.create("a", None, core.lobby.new_spec(PRESETS["family"], "aa", None, **options))


async def test_a_match_is_not_evicted_under_a_request_that_waits_for_anothers_load(core):
    loaded = await start(core)
    loaded.last_used -= 60
    looks = [core.committer.submit(each, decisions.no_change) for each in (loaded.state.spec.id, "0" * 20)]
    results = asyncio.gather(*looks, return_exceptions=True)
    while not results.done():
        await asyncio.sleep(0)
        await asyncio.sleep(0)
        core.committer.evict_idle(30)
    assert results.result()[0].loaded.state == loaded.state


async def test_an_illegal_move_that_forfeits_gets_its_first_answer_again(core):
    loaded = await start(core, illegal_move_forfeits=True)
    illegal = partial(decisions.move, "a", 1, Move(loaded.state.match.deal.table[0]))
    for _ in range(2):
        with pytest.raises(Refusal) as caught:
            await core.committer.submit(loaded.state.spec.id, illegal)
        assert caught.value.reason is Reason.CARD_NOT_IN_HAND
        assert loaded.state.outcome.termination == "illegal_move"


async def test_a_damaged_log_costs_only_its_own_match(core):
    damaged, sound = [(await start(core)).state.spec.id for _ in range(2)]
    await core.database.write(matches.append, [(damaged, 1, Played(0, 0, Move.parse("KDxKH+KS")))])
    core.committer.matches.clear()
    looks = [core.committer.submit(each, decisions.no_change) for each in (damaged, sound)]
    refusal, done = await asyncio.gather(*looks, return_exceptions=True)
    assert (refusal.reason, done.loaded.state.spec.id) == (Reason.MATCH_NOT_FOUND, sound)
