"""The work of a query on PostgreSQL does not grow with other players' matches."""

import contextlib

import pytest

from scopa.server.store import matches, open_database
from scopa.server.store.specs import Status

_ROWS_READ = "SELECT pg_stat_get_xact_tuples_returned(CAST('seats_by_player' AS regclass))"


def add_seats(tx):
    rows = (
        f"SELECT 'match' || n, 'busy' || mod(n, 12), 1, {Status.PLAYING:d} FROM generate_series(1, 6000) AS n"
    )
    tx.execute(f"INSERT INTO seats {rows}")
    tx.execute(f"INSERT INTO seats VALUES ('own', 'zoe', 1, {Status.PLAYING:d})")
    tx.execute("ANALYZE seats")


@pytest.mark.parametrize("query", [matches.count_joined, matches.unfinished])
async def test_a_players_seats_are_found_without_reading_those_of_busy_players(postgres, query):
    def rows_read(tx):
        [(before,)] = tx.execute(_ROWS_READ)
        assert len(query(tx, ["zoe"])) == 1
        return tx.execute(_ROWS_READ)[0][0] - before

    with contextlib.closing(open_database(postgres.new_database())) as database:
        await database.write(add_seats)
        assert 1 <= await database.write(rows_read) < 10
