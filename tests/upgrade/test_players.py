"""Totals and deletion cover what a released replica wrote, before the migration and after it."""

from tests.harness import ADMIN_TOKEN
from tests.server.calls import Caller, Table, refused, register
from tests.server.test_deletion import NAME, WORDS, tables_with_a_trace


def test_a_player_of_a_released_replica_is_counted_and_deleted(start_replica):
    old = start_replica(released=True)
    zoe, bruno = register(old, NAME), register(old)
    before = Table(zoe, bruno)
    zoe.Resign(match_id=before.id, detail=WORDS)
    left = bruno.CreateMatch(rules={"preset": "scopone"}).snapshot.match.id
    zoe.JoinMatch(match_id=left)
    zoe.LeaveMatch(match_id=left)
    bruno.LeaveMatch(match_id=left)
    bruno.CreateLadder(players=[NAME, bruno.name], pairs=1)
    admin = Caller(start_replica(released=False), ADMIN_TOKEN)
    bruno.Resign(match_id=Table(zoe, bruno).id)
    [totals] = admin.GetPlayer(name=NAME).player.totals
    assert (totals.matches, totals.wins, totals.forfeits) == (2, 1, 1)

    admin.DeletePlayer(name=NAME)
    assert tables_with_a_trace(old.database) == set()
    assert "deleted~" in bruno.ExportRecord(match_id=before.id).record  # on the released replica
    with refused("TOKEN_INVALID"):
        zoe.GetCaller()
