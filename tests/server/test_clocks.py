import signal
import time

import pytest

from scopa.engine import Termination
from scopa.server.matches import ids
from scopa.server.store.specs import TimeControl
from scopa.wire.events import decode_outcome
from tests.faults.checker import sql
from tests.harness import wait_until
from tests.server.calls import Table, refused, register
from tests.server.in_process import running_core, start


def outcome_of(player, match_id):
    return decode_outcome(player.events(match_id)[-1].match_ended.outcome)


def test_a_clock_that_runs_out_forfeits_and_says_so(anna, bruno):
    table = Table(anna, bruno, time_control={"reserve_ms": 200})
    seat = table.game.to_move
    detail = f"{table.mover.name} ran out of time on turn 1 of deal 1"
    assert outcome_of(anna, table.id) == (Termination.TIME, 1 - seat, seat, detail)
    with refused("MATCH_OVER"):
        table.mover.MakeMove(**table.next_move())


def test_a_move_costs_its_thinking_time_and_earns_the_increment(anna, bruno):
    table = Table(anna, bruno, time_control={"reserve_ms": 60_000, "increment_ms": 100_000})
    seat = table.game.to_move
    wait_until(lambda: anna.snapshot(table.id).turn_elapsed_ms >= 100)
    table.play(1)
    clocks = anna.snapshot(table.id).view.clocks_ms
    assert 100_000 < clocks[seat] <= 159_900 and clocks[1 - seat] == 60_000


@pytest.mark.every_transport("connect")
def test_a_time_out_comes_on_a_later_turn_too(anna, bruno):
    table = Table(anna, bruno, time_control={"reserve_ms": 2000, "increment_ms": 100})
    table.play(2)
    assert outcome_of(anna, table.id).detail.endswith("on turn 3 of deal 1")


def test_unattended_matches_end_leave_memory_and_are_pruned(start_server, database):
    server = start_server("--wait-timeout", 2, "--idle-timeout", 0.5, "--retention", "1s", database=database)
    anna = register(server)
    waiting, table = anna.CreateMatch().snapshot.match.id, Table(anna, anna)
    assert outcome_of(anna, table.id).termination is Termination.ABANDONED
    assert outcome_of(anna, waiting) == (
        Termination.CANCELLED,
        None,
        None,
        "the seats were not filled within 2 s",
    )
    metrics = server.metrics()
    assert metrics["scopa_live_matches"] == 0
    assert metrics['scopa_matches_ended_total{termination="abandoned"}'] == 1
    wait_until(lambda: not anna.ListMatches(mine=True).matches)
    with refused("MATCH_NOT_FOUND"):
        anna.snapshot(table.id)


def test_time_when_the_service_was_down_is_charged_to_nobody(start_server, database):
    server = start_server(database=database)
    anna = register(server)
    table, started = Table(anna, anna, time_control={"reserve_ms": 2500}), time.monotonic()
    server.kill()
    time.sleep(max(0, started + 3 - time.monotonic()))  # the outage itself, longer than the clock
    server.start()
    table.players = [anna.on(server)] * 2
    table.play(1)
    assert min(table.mover.snapshot(table.id).view.clocks_ms) > 1000


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=["killed", "stopped"])
def test_clocks_pause_while_the_players_of_a_lost_replica_reconnect(start_server, postgres, how):
    database = postgres.new_database()
    lost, other = start_server(database=database), start_server(database=database)
    anna = register(other)
    Table(anna, anna)
    paused = "SELECT wall_ms > extract(epoch FROM clock_timestamp()) * 1000 FROM clock"
    wait_until(lambda: sql(database, paused) == [(False,)])
    lost.stop(how)
    wait_until(lambda: sql(database, paused) == [(True,)])
    wait_until(lambda: sql(database, "SELECT count(*) FROM replicas") == [(1,)])


async def test_a_pause_lasts_while_the_matches_from_before_it_are_being_loaded(tmp_path):
    def is_paused_for(tx):
        return tx.execute(f"SELECT wall_ms - {tx.now_ms} FROM clock")[0][0]

    async with running_core(str(tmp_path / "scopa.db")) as core:
        match_id = (await start(core, clock=TimeControl(1000, 0))).id
    async with running_core(str(tmp_path / "scopa.db")) as core:
        await core.clock.tick()  # the first tick after a start pauses the clocks
        await core.database.write(lambda tx: tx.execute(f"UPDATE clock SET wall_ms = {tx.now_ms} + 1000"))
        await core.committer.submit("a", match_id)
        await core.clock.tick()
        assert await core.database.read(is_paused_for) > 1000


def test_an_id_tells_when_its_match_was_created():
    assert ids.created_ms(ids.new_id(1_798_210_405_123)) == 1_798_210_405_123
