import psycopg
import pytest

from scopa.v1 import match_pb2
from tests.faults.checker import sql
from tests.harness import ADMIN_TOKEN, wait_until
from tests.server.calls import Caller, refused, register

RESULTS_TOKEN = "a-results-token-for-tests"


def finished(admin, player, **fields):
    match = admin.StartMatch(players=[player.name] * 2, **fields).match
    player.Resign(match_id=match.id)
    return match.id


def read_all(reader, cursor="", page_size=2):
    matches = []
    while True:
        page = reader.ListResults(cursor=cursor, page_size=page_size)
        assert page.next_cursor
        matches, cursor = [*matches, *page.matches], page.next_cursor
        if not page.matches:
            return matches, cursor


def ids(matches):
    return [match.id for match in matches]


def test_every_ending_is_a_result_once_in_pages_and_streams_and_after_a_crash(start_server, database):
    server = start_server("--results-token", RESULTS_TOKEN, database=database)
    admin, reader, anna = Caller(server, ADMIN_TOKEN), Caller(server, RESULTS_TOKEN), register(server)
    nothing, start = read_all(reader)
    assert nothing == []
    stream = reader.WatchResults(cursor=start)
    running, aborted, damaged = (
        admin.StartMatch(players=[anna.name] * 2, labels={"n": str(n)}).match.id for n in range(3)
    )
    resigned = finished(admin, anna, private=True, labels={"città": "Forlì"})
    assert ids(read_all(reader)[0]) == [resigned]  # at once
    admin.AbortMatch(match_id=aborted)
    cancelled = anna.CreateMatch().snapshot.match.id
    anna.LeaveMatch(match_id=cancelled)

    matches, cursor = read_all(reader)
    assert sorted(ids(matches)) == sorted([resigned, aborted, cancelled])
    assert matches == [admin.snapshot(each).match for each in ids(matches)]
    assert all(each.end_time.ToMilliseconds() >= each.create_time.ToMilliseconds() for each in matches)
    assert not admin.snapshot(running).match.HasField("end_time")
    streamed = []
    while len(streamed) < len(matches):
        streamed += (response := next(stream)).matches
    assert (streamed, response.next_cursor) == (matches, cursor)

    server.kill()
    sql(database, f"UPDATE matches SET spec = 'damaged' WHERE id = '{damaged}'")
    server.start()
    admin, reader = admin.on(server), reader.on(server)
    admin.AbortMatch(match_id=damaged)
    [last], _ = read_all(reader, cursor)
    assert (last.id, last.labels, last.HasField("rules")) == (damaged, {"n": "2"}, False)
    assert last.outcome.termination == match_pb2.TERMINATION_ABORTED
    assert read_all(reader, start)[0] == [*matches, last]

    for call in (reader.ListMatches, reader.StartMatch, reader.GetCaller, anna.on(server).ListResults):
        with refused("ADMIN_ONLY"):
            call()
    with refused("TOKEN_MISSING"):
        Caller(server).ListResults()
    with refused("INVALID_REQUEST", "cursor"):
        reader.ListResults(cursor=running)
    for foreign in (f"r99-{resigned}", f"r1-{running}"):
        with refused("CURSOR_AHEAD", "backup"):
            next(reader.WatchResults(cursor=foreign))


def test_a_cursor_that_retention_has_passed_is_refused(start_server, database):
    server = start_server("--retention", "1s", database=database)
    admin, anna = Caller(server, ADMIN_TOKEN), register(server)
    _, start = read_all(admin)
    finished(admin, anna, labels={"a": "b"})
    [_], cursor = read_all(admin)
    wait_until(lambda: not admin.ListResults().matches)
    with refused("CURSOR_EXPIRED", "retention"):
        admin.ListResults(cursor=start)
    restart = admin.ListResults().next_cursor
    later = finished(admin, anna)
    for each in (cursor, restart, ""):
        assert ids(admin.ListResults(cursor=each).matches) == [later]


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_an_ending_that_commits_late_is_not_skipped(start_server, database):
    server = start_server(database=database)
    admin, anna = Caller(server, ADMIN_TOKEN), register(server)
    slow = admin.StartMatch(players=[anna.name] * 2).match.id
    with psycopg.connect(database) as replica:
        replica.execute("UPDATE matches SET status = 3, ended_ms = 1 WHERE id = %s", [slow])
        quick = finished(admin, anna)
        matches, cursor = read_all(admin)
        assert ids(matches) == [quick]
    assert ids(read_all(admin, cursor)[0]) == [slow]
