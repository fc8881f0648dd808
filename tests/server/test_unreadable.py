"""A stored match or ladder that the server cannot read costs only itself."""

import pytest

from scopa.v1 import match_pb2
from tests.faults.checker import sql
from tests.harness import ADMIN_TOKEN, scopa, wait_until
from tests.server.calls import Caller, PlayStream, Table, refused, register

UNKNOWN_RULE = """'"preset"', '"future":1,"preset"'"""  # arguments of SQL's replace
DAMAGE = {
    "unknown rule": f"UPDATE matches SET spec = replace(spec, {UNKNOWN_RULE}) WHERE id = '{{}}'",
    "broken spec": "UPDATE matches SET spec = '[' WHERE id = '{}'",
    "broken row": "UPDATE matches SET spec = '[', summary = '[' WHERE id = '{}'",
    "no time": "UPDATE matches SET spec = replace(spec, '86400000', 'null') WHERE id = '{}'",
    "missing entry": "DELETE FROM commands WHERE position = 2 AND match_id = '{}'",
    "unknown entry": "UPDATE commands SET kind = 'future' WHERE position = 2 AND match_id = '{}'",
    "illegal move": "UPDATE commands SET data = 'KDxKH+KS' WHERE position = 2 AND match_id = '{}'",
}


def test_damaged_matches_stop_no_time_out_list_or_stream_and_can_be_aborted(start_server, database):
    server = start_server(database=database)
    anna = register(server)
    damaged = {name: Table(anna, anna, time_control={"reserve_ms": 3000}) for name in DAMAGE}
    for table in damaged.values():
        table.play(3)
    sound = Table(anna, anna, time_control={"reserve_ms": 3000})
    queued = register(server).FindMatch().snapshot.match.id
    server.kill()
    sql(database, DAMAGE["unknown rule"].format(queued))
    for name, table in damaged.items():
        sql(database, DAMAGE[name].format(table.id))
    anna, admin = anna.on(server.start()), Caller(server, ADMIN_TOKEN)

    with PlayStream(anna) as stream:
        stream.until(lambda: stream.has("match_ended"))
    assert [each.snapshot.match.id for each in stream.updates if each.HasField("snapshot")] == [sound.id]
    assert stream.updates[-1].event.match_ended.outcome.termination == match_pb2.TERMINATION_TIME
    for table in damaged.values():
        with refused("MATCH_UNREADABLE", "damaged"):
            anna.MakeMove(**table.next_move())
        for _ in range(2):
            admin.AbortMatch(match_id=table.id)
    endings = {each.id: each.outcome.termination for each in anna.ListMatches(mine=True).matches}
    for name in ("broken spec", "broken row", "no time"):
        del damaged[name]  # lists leave these out
    aborted = {table.id: match_pb2.TERMINATION_ABORTED for table in damaged.values()}
    assert endings == aborted | {sound.id: match_pb2.TERMINATION_TIME}
    assert sql(database, "SELECT id FROM matches WHERE check_at IS NOT NULL") == [(queued,)]
    assert server.metrics()["scopa_unreadable_total"] == len(DAMAGE)
    assert "the rule 'future' is unknown" in [line.get("cause") for line in server.log()]
    assert anna.FindMatch().snapshot.match.id != queued
    admin.AbortMatch(match_id=queued)


def test_followers_are_told_when_a_newer_replica_appends_what_this_one_cannot_read(start_server, postgres):
    server = start_server(database=postgres.new_database())
    anna = register(server)
    lost, sound = Table(anna, anna), Table(anna, anna)
    watch = anna.WatchMatch(match_id=lost.id)
    next(watch)
    with PlayStream(anna) as stream:
        stream.until(lambda: len(stream.updates) == 2)
        sql(server.database, f"INSERT INTO commands VALUES ('{lost.id}', 1, 0, 'future', 0, '')")
        stream.until(lambda: stream.replies)
        assert (stream.replies[0].match_id, stream.replies[0].error.reason) == (lost.id, "MATCH_UNREADABLE")
        assert sound.play(1)
    with refused("MATCH_UNREADABLE"):
        list(watch)


@pytest.mark.parametrize("damage", ["'{'", f"replace(state, {UNKNOWN_RULE})"])
def test_a_damaged_ladder_stops_no_match_and_no_other_ladder_and_can_be_stopped(start_server, damage):
    server = start_server()
    anna, bruno = register(server), register(server)
    terms = {"players": [anna.name, bruno.name], "pairs": 1}
    with PlayStream(anna) as stream, PlayStream(bruno):
        damaged = anna.CreateLadder(**terms).ladder.id
        stream.until(lambda: stream.updates)
        sql(server.database, f"UPDATE ladders SET state = {damage}")
        anna.LeaveMatch(match_id=stream.updates[0].snapshot.match.id)
        stream.until(lambda: stream.has("match_ended"))
        sound = anna.CreateLadder(**terms).ladder.id
        stream.until(lambda: stream.updates[-1].snapshot.match.ladder_id == sound)
    with refused("LADDER_UNREADABLE"):
        anna.GetLadder(ladder_id=damaged)

    def admin(*args):
        return scopa("admin", *args, "--server", server.address, "--admin-token", ADMIN_TOKEN)

    assert admin("list-ladders").stdout.splitlines() == [
        f"{damaged}  unreadable",
        f"{sound}  running  by {anna.name}  0 of 2 matches  {anna.name}, {bruno.name}",
    ]
    assert admin("stop-ladder", damaged).returncode == 0
    left = f"SELECT count(*) FROM matches WHERE ladder_id = '{damaged}' AND (sealed = 1 OR status < 3)"
    assert sql(server.database, left) == [(0,)]
    assert [each.id for each in Caller(server, ADMIN_TOKEN).ListLadders().ladders] == [sound]
    wait_until(lambda: server.metrics()["scopa_unreadable_total"] == 1)
    assert [line["event"] for line in server.log() if line["level"] == "error"] == ["a ladder cannot be read"]
