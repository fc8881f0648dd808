"""The queries that find a player in matches and ladders, and rewrite them when the player is deleted.

`seats` has a match's present players. Somebody who left before the start is only in its log, which has no
index by name, so `former_seats` lists those. It is filled when a match enters the results feed and, for
unfinished matches, by each deletion.
"""

from collections.abc import Iterable
from typing import NamedTuple

from scopa.server.store.codec import KINDS_WITH_PLAYER, to_json
from scopa.server.store.database import Transaction
from scopa.server.store.specs import Status

# Nobody has left a match if no leave is among this many first entries, and the last of them is past the wait
# for players. Without later invitations and confirmations, that wait has fewer entries than this.
_FIRST_ENTRIES = 8
_WITH_PLAYER = f"kind IN {KINDS_WITH_PLAYER}"
_CONTAINS = "replace({0}, ?, '') <> {0}"  # unlike LIKE, it needs no escapes and is the same in both dialects


class MatchText(NamedTuple):
    id: str
    spec: str
    summary: str
    labels: str | None


def note_former_players(tx: Transaction, match_ids: Iterable[str]) -> None:
    """The subqueries make each step read a few rows by primary key."""
    left = f"""SELECT 1 FROM commands WHERE match_id = given.id AND position < {_FIRST_ENTRIES}
        AND (kind = 'leave' OR (position = {_FIRST_ENTRIES - 1} AND {_WITH_PLAYER})) LIMIT 1"""
    sql = f"SELECT id FROM {tx.rows('id TEXT')} WHERE ({left}) IS NOT NULL"
    for (match_id,) in tx.execute(sql, to_json([(each,) for each in match_ids])):
        tx.execute(
            f"""INSERT INTO former_seats SELECT DISTINCT match_id, data FROM commands
            WHERE match_id = ? AND {_WITH_PLAYER} ON CONFLICT DO NOTHING""",
            match_id,
        )


def unfinished_ids(tx: Transaction, private: int, status: Status, after: str, size: int) -> list[str]:
    sql = "SELECT id FROM matches WHERE private = ? AND status = ? AND id > ? ORDER BY id LIMIT ?"
    return [each for (each,) in tx.execute(sql, private, int(status), after, size)]


def seated_in(tx: Transaction, player: str, statuses: Iterable[Status], size: int) -> list[str]:
    listed = ", ".join(f"{status:d}" for status in statuses)
    sql = f"SELECT match_id FROM seats WHERE player = ? AND status IN ({listed}) LIMIT ?"
    return [each for (each,) in tx.execute(sql, player, size)]


def formerly_seated_in(tx: Transaction, player: str, size: int) -> list[str]:
    sql = "SELECT match_id FROM former_seats WHERE player = ? LIMIT ?"
    return [each for (each,) in tx.execute(sql, player, size)]


def crashes_in_ladder(tx: Transaction, ladder_id: str, slots: range) -> list[str]:
    sql = f"""SELECT id FROM matches
        WHERE ladder_id = ? AND ladder_slot >= ? AND ladder_slot < ? AND {_CONTAINS.format("summary")}"""
    return [each for (each,) in tx.execute(sql, ladder_id, slots.start, slots.stop, '"crash"')]


def read_text(tx: Transaction, match_id: str) -> MatchText | None:
    rows = tx.execute("SELECT id, spec, summary, labels FROM matches WHERE id = ?", match_id)
    return next((MatchText(*row) for row in rows), None)


def write_text(tx: Transaction, match: MatchText) -> None:
    tx.execute("UPDATE matches SET spec = ?, summary = ?, labels = ? WHERE id = ?", *match[1:], match.id)


def index_labels(tx: Transaction, match_id: str, labels: dict[str, str]) -> None:
    tx.execute("DELETE FROM match_labels WHERE match_id = ?", match_id)
    for name, value in labels.items():
        tx.execute("INSERT INTO match_labels VALUES (?, ?, ?)", name, value, match_id)


def entries_with_text(tx: Transaction, match_id: str) -> list[tuple[int, str, int | None, str]]:
    """The position, kind, seat and data of each join and invitation, and of an ending that has a detail."""
    sql = """SELECT position, kind, seat, data FROM commands
        WHERE match_id = ? AND kind NOT IN ('move', 'automatic move') AND data <> ''"""
    return tx.execute(sql, match_id)


def write_entry_text(tx: Transaction, match_id: str, position: int, data: str) -> None:
    tx.execute("UPDATE commands SET data = ? WHERE match_id = ? AND position = ?", data, match_id, position)


def rename_seats(tx: Transaction, match_id: str, player: str, placeholder: str) -> None:
    tx.execute("UPDATE seats SET player = ? WHERE match_id = ? AND player = ?", placeholder, match_id, player)
    tx.execute("DELETE FROM former_seats WHERE match_id = ? AND player = ?", match_id, player)


def ladders_naming(tx: Transaction, names: list[str], after: str, size: int) -> list[tuple[str, bool]]:
    """The next ladders, each with whether its state holds one of these names as a JSON string."""
    test = " OR ".join([_CONTAINS.format("state")] * len(names))
    sql = f"SELECT id, {test} FROM ladders WHERE id > ? ORDER BY id LIMIT ?"
    return tx.execute(sql, *map(to_json, names), after, size)


def write_ladder_text(tx: Transaction, ladder_id: str, state: str) -> None:
    tx.execute("UPDATE ladders SET state = ? WHERE id = ?", state, ladder_id)


def rename_in_tallies(tx: Transaction, ladder_id: str, player: str, placeholder: str) -> None:
    for column in ("player", "opponent"):
        sql = f"UPDATE ladder_tallies SET {column} = ? WHERE ladder_id = ? AND {column} = ?"
        tx.execute(sql, placeholder, ladder_id, player)


def write_ladder_result(tx: Transaction, ladder_id: str, number: int, result: str) -> None:
    sql = "UPDATE ladder_results SET result = ? WHERE ladder_id = ? AND number = ?"
    tx.execute(sql, result, ladder_id, number)


def forget_presence(tx: Transaction, player: str) -> None:
    for table in ("connections", "presence"):
        tx.execute(f"DELETE FROM {table} WHERE player = ?", player)
