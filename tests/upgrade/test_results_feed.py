"""The results feed has the matches of a released replica, from before the migration and from after it."""

from tests.faults.checker import sql
from tests.harness import ADMIN_TOKEN, wait_until
from tests.server.calls import Caller, register
from tests.server.test_results import ids, read_all

COPIES = 250  # several transactions' worth, all with one end time


def resigned(player):
    match_id = player.CreateMatch(invitees=[player.name]).snapshot.match.id
    player.Resign(match_id=match_id)
    return match_id


def test_a_released_replicas_results_are_in_the_feed(start_replica):
    old = start_replica(released=True)
    anna = register(old)
    before = resigned(anna)
    sql(
        old.database,
        f"""INSERT INTO matches (id, spec, private, sealed, status, summary, ended_ms)
        SELECT lpad(n::text, 20, '0'), spec, 0, 0, status, summary, ended_ms - 1
        FROM matches, generate_series(1, {COPIES}) AS n WHERE id = '{before}'""",
    )
    admin = Caller(start_replica(released=False), ADMIN_TOKEN)
    during = resigned(anna)
    wait_until(lambda: during in ids(read_all(admin, page_size=500)[0]))
    matches, cursor = read_all(admin, page_size=100)
    assert sorted(ids(matches[:COPIES])) == [f"{n:020}" for n in range(1, COPIES + 1)]
    assert ids(matches[COPIES:]) == [before, during]

    labelled = admin.StartMatch(players=[anna.name] * 2, labels={"cup": "1"}).match.id
    anna.Resign(match_id=labelled)  # on the released replica
    [result], _ = read_all(admin, cursor)
    assert (result.id, result.labels) == (labelled, {"cup": "1"})
