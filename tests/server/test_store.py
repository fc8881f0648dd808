"""One suite for both databases."""

import asyncio
import contextlib
import dataclasses
import time

import pytest

from scopa.engine import Rules, Termination
from scopa.engine.shuffle import new_seed
from scopa.server.errors import Refusal
from scopa.server.matches.ids import AFTER_ALL, new_id
from scopa.server.matches.loaded import LoadedMatch
from scopa.server.store import (
    QueryError,
    clock,
    codec,
    matches,
    open_database,
    players,
    requests,
    results,
    schema,
)
from scopa.server.store.entries import Ended, Joined
from scopa.server.store.specs import Spec, Status, TimeControl

JOINS = [Joined(5, 0, "anna"), Joined(6, 1, "Niccolò")]
RESIGN = Ended(7, Termination.RESIGNATION, 0, "it's 100% over? \"sì\" \\ '; DROP TABLE matches; --")


@pytest.fixture
def store(database):
    opened = open_database(database)
    yield opened
    opened.close()


def spec_of(number=1, **fields):
    return Spec(
        id=new_id(number),
        created_ms=number,
        rules=Rules.of("assi", target=21),
        seed=new_seed(number),
        reserved=("anna", "Niccolò"),
        time_control=TimeControl(1000, 10),
        wait_timeout_ms=50,
        idle_timeout_ms=2000,
        **fields,
    )


async def add(store, spec, log=JOINS):
    return await store.write(matches.insert, [(spec, LoadedMatch(spec, log).state.row, log)])


async def read(store, match_id):
    [match] = await store.read(matches.read_matches, [match_id], 1)
    return codec.decode_spec(*match[:3]), [codec.decode_entry(*columns) for columns in match.log]


async def finish(store, spec):
    await store.write(matches.append, [(spec.id, 2, RESIGN)])
    await store.write(matches.update, [LoadedMatch(spec, [*JOINS, RESIGN]).state.row])


async def test_a_match_comes_back_as_it_was_written(store):
    spec = spec_of(private=True, withheld=True, ladder_id="l", ladder_slot=2**40)
    await add(store, spec)
    await finish(store, spec)
    assert await read(store, spec.id) == (spec, [*JOINS, RESIGN])
    assert await store.read(matches.read_logs, {spec.id: 2, "x": 0}) == {
        spec.id: [codec.encode_entry(RESIGN)]
    }
    [listed] = await store.read(matches.page, "anna", Status, AFTER_ALL, 10)
    assert codec.decode_spec(*listed[:3]) == spec
    assert codec.decode_summary(listed.summary).outcome.detail == RESIGN.detail


async def test_one_read_of_matches_stops_when_it_has_enough_entries(store):
    specs = [spec_of(number) for number in range(4)]
    for spec in specs:
        await add(store, spec)
    found = await store.read(matches.read_matches, ["absent", *(spec.id for spec in specs)], 3)
    assert [match and match.id for match in found] == [None, specs[0].id, specs[1].id]


async def test_a_position_takes_one_command_and_the_rest_of_the_group_commits(store):
    first, second = spec_of(1), spec_of(2)
    await add(store, first)
    await add(store, second)
    rivals = [store.write(matches.append, [(first.id, 2, RESIGN._replace(at=at))]) for at in range(8)]
    assert sum(map(len, await asyncio.gather(*rivals))) == 1
    assert await store.write(matches.append, [(first.id, 2, RESIGN), (second.id, 2, RESIGN)]) == {second.id}


async def test_a_large_group_takes_exactly_the_free_positions(store):
    entries = [(f"m{number:03}", 0, RESIGN) for number in range(130)]
    taken = [entries[number] for number in (0, 1, 17, 39, 40, 57, 58, 129)]
    await store.write(matches.append, taken)
    free = {entry[0] for entry in entries if entry not in taken}
    assert await store.write(matches.append, entries) == free
    assert await store.write(lambda tx: tx.execute("SELECT count(*) FROM commands")) == [(130,)]


async def test_postgresql_reads_only_the_commands_that_are_asked_for(postgres):
    entries = [(f"m{match}", position, RESIGN) for match in range(100) for position in range(50)]
    fetched = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'commands'"

    def catch_up(tx):
        [(before,)] = tx.execute(fetched)
        logs = matches.read_logs(tx, {f"m{match}": 49 for match in range(60)})
        return len(logs), tx.execute(fetched)[0][0] - before

    with contextlib.closing(open_database(postgres.new_database())) as store:
        await store.write(matches.append, entries)
        await store.write(lambda tx: tx.execute("ANALYZE commands"))
        assert await store.write(catch_up) == (60, 60)


async def test_a_failed_transaction_leaves_nothing(store):
    def half_done(tx):
        players.add(tx, players.Player("anna", "anna", "salt"))
        tx.execute("SELECT * FROM nowhere")

    with pytest.raises(QueryError):
        await store.write(half_done)
    assert await store.read(players.find, "anna") is None


async def test_a_queue_and_a_ladder_slot_hold_one_match(store):
    waiting = spec_of(1, queue="q")
    assert await add(store, waiting, JOINS[:1])
    assert not await add(store, spec_of(2, queue="q"), JOINS[:1])
    assert await store.read(matches.queued, "q") == waiting.id
    await store.write(matches.update, [LoadedMatch(waiting, JOINS).state.row])
    assert await store.read(matches.queued, "q") is None
    assert await add(store, spec_of(3, ladder_id="l", ladder_slot=0))
    assert not await add(store, spec_of(4, ladder_id="l", ladder_slot=0))
    assert await store.read(matches.count_joined, ["anna", "nobody"]) == {"anna": 2, "nobody": 0}


async def test_a_late_postponement_cannot_hide_an_earlier_deadline(store):
    spec = spec_of()
    await add(store, spec)
    assert await store.read(matches.due, 1005, 10) == []
    await store.write(matches.postpone, [(spec.id, Status.WAITING, 9999)])
    assert await store.read(matches.due, 1006, 10) == [spec.id]
    await finish(store, spec)
    assert await store.read(matches.due, 10**12, 10) == []


async def test_pruning_takes_only_finished_matches_whose_records_are_out(store):
    live, done = spec_of(1), spec_of(2)
    withheld = dataclasses.replace(spec_of(3), withheld=True)
    for spec in (live, done, withheld):
        await add(store, spec)
    for spec in (done, withheld):
        await finish(store, spec)
    assert (
        await store.write(matches.prune, round(time.time() * 1000) + 60_000, 10) == 0
    )  # not in the feed yet
    await store.write(results.add_pending, 10)
    assert await store.write(matches.prune, round(time.time() * 1000) - 60_000, 10) == 0
    assert await store.write(matches.prune, round(time.time() * 1000) + 60_000, 10) == 1
    for table in ("seats", "commands"):
        rows = await store.read(lambda tx, table=table: tx.execute(f"SELECT DISTINCT match_id FROM {table}"))
        assert sorted(rows) == [(live.id,), (withheld.id,)]


async def test_a_request_id_keeps_its_first_result_for_a_day(store):
    request = requests.Request.of("anna", "id\0", b"content")
    assert await store.write(requests.remember, request, "first")
    assert not await store.write(requests.remember, request, "second")
    assert await store.read(requests.recall, requests.Request.of("bruno", "id\0", b"content")) is None
    with pytest.raises(Refusal, match="different request"):
        await store.read(requests.recall, requests.Request.of("anna", "id\0", b"other"))
    for hours, kept in [(23, "first"), (25, None)]:
        await store.write(requests.forget_old, round((time.time() + hours * 3600) * 1000))
        assert await store.read(requests.recall, request) == kept


@pytest.mark.parametrize("gap", [60_000, -60_000])
async def test_service_time_leaves_out_an_outage_and_a_clock_set_back(store, gap):
    await add(store, spec_of())
    await store.write(
        lambda tx: tx.execute(f"UPDATE clock SET service_at = 7, wall_ms = {tx.now_ms} - ?", gap)
    )
    assert (await store.write(clock.tick, "replica", clock.Replica(), 750, False))[:2] == (7, False)


async def test_migrations_run_once_and_keep_what_is_there(store, database, monkeypatch):
    spec = spec_of()
    await add(store, spec)
    store.close()
    monkeypatch.setattr(
        schema, "MIGRATIONS", [*schema.MIGRATIONS, "ALTER TABLE players ADD COLUMN extra TEXT"]
    )
    for _ in range(2):
        upgraded = open_database(database)
        assert await upgraded.read(lambda tx: tx.execute("SELECT extra FROM players")) == []
        assert await read(upgraded, spec.id) == (spec, JOINS)
        upgraded.close()
