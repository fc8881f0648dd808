"""Queries on matches. The table `commands` holds their logs.

A match needs no lock: the primary key of `commands` accepts only one entry for each position in a log.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product
from types import MappingProxyType
from typing import Any, NamedTuple

from scopa.server.store import codec
from scopa.server.store.codec import to_json
from scopa.server.store.database import CommitsLost, Transaction
from scopa.server.store.entries import Entry
from scopa.server.store.notifications import EntryColumns, Moved
from scopa.server.store.specs import MatchRow, Spec, Status, Summary

_UNFINISHED = f"({Status.WAITING:d}, {Status.PLAYING:d})"
LISTED_COLUMNS = "id, spec, sealed, summary, labels, ended_ms"  # those of a ListedMatch
SCANNED_FOR_PLAYER = 1000  # how many of a ladder's matches one page looks through for those of a player
_GAP: EntryColumns = 0, "(missing)", None, "", None  # stands in after a missing entry, and cannot be decoded
_LOG_COLUMNS = (
    *("match_id TEXT", "position INTEGER", "at BIGINT", "kind TEXT", "seat INTEGER", "data TEXT"),
    "waived BIGINT",
)


class LastEntry(NamedTuple):
    """Identifies the newest entry that a replica has seen of a match."""

    match_id: str
    position: int
    at: int


class StoredMatch(NamedTuple):
    """Not decoded yet, so that a match that cannot be decoded fails no other in the same query."""

    id: str
    spec: str
    withheld: int
    log: list[EntryColumns]
    labels: str | None
    ended_ms: int | None
    display_names: Mapping[str, str] = MappingProxyType({})


class ListedMatch(NamedTuple):
    """Not decoded yet, as StoredMatch."""

    id: str
    spec: str
    withheld: int
    summary: str
    labels: str | None
    ended_ms: int | None


def insert(tx: Transaction, matches: Sequence[tuple[Spec, MatchRow, Sequence[Entry]]]) -> set[str]:
    """Add matches with their first entries. Returns the ids of those whose queue or ladder slot was free."""
    given = tx.rows(
        *("id TEXT", "spec TEXT", "private INTEGER", "sealed INTEGER", "queue TEXT", "ladder_id TEXT"),
        *("ladder_slot BIGINT", "status INTEGER", "summary TEXT", "check_at BIGINT"),
        *("ended_ms BIGINT", "labels TEXT"),
    )
    rows = [
        (
            *(spec.id, codec.encode_spec(spec), int(spec.private or spec.unlisted), int(spec.withheld)),
            *(spec.queue, spec.ladder_id, spec.ladder_slot, summary.status, codec.encode_summary(summary)),
            *(check_at, None, codec.encode_labels(spec.labels)),
        )
        for spec, (_, summary, check_at, _), _ in matches
    ]
    sql = f"INSERT INTO matches SELECT * FROM {given} WHERE true ON CONFLICT DO NOTHING RETURNING id"
    added = {match_id for (match_id,) in tx.execute(sql, to_json(rows))}
    kept = [(row, log) for _, row, log in matches if row.id in added]
    _insert_seats(tx, [row for row, _ in kept])
    if labels := [(*label, spec.id) for spec, _, _ in matches if spec.id in added for label in spec.labels]:
        given = tx.rows("name TEXT", "value TEXT", "match_id TEXT")
        tx.execute(f"INSERT INTO match_labels SELECT * FROM {given}", to_json(labels))
    append(tx, [(row.id, position, entry) for row, log in kept for position, entry in enumerate(log)])
    return added


def append(tx: Transaction, entries: Iterable[tuple[str, int, Entry]]) -> set[str]:
    """Add (match id, position, entry) to logs. Returns the ids of the matches whose position was free."""
    rows = [each[:2] + codec.encode_entry(each[2]) for each in entries]
    return tx.insert_new("commands", _LOG_COLUMNS, rows)


def append_moves(tx: Transaction, moves: Sequence[Moved]) -> set[str]:
    """As `append`, but as a whole transaction, and only after an entry that the database still has."""
    previous = (
        "SELECT issued_at FROM commands WHERE match_id = given.match_id AND position = given.position - 1"
    )
    sql = f"""INSERT INTO commands SELECT match_id, position, at, kind, seat, data, waived
        FROM {tx.rows(*_LOG_COLUMNS, "previous_at BIGINT")} WHERE ({previous}) = previous_at
        ON CONFLICT DO NOTHING RETURNING match_id"""
    # Sorted, so that every replica takes its locks in the same order, and two groups cannot deadlock.
    rows = [(move.match_id, move.position, *move.entry, move.previous[0]) for move in sorted(moves)]
    return {match_id for (match_id,) in tx.execute_alone((sql, to_json(rows)))[0]}


def poll(
    tx: Transaction, entries: Sequence[LastEntry], players: Collection[str]
) -> tuple[list[str], list[tuple[str, str, int]]]:
    """The ids of the matches whose logs do not end with these entries, and what `unfinished` gives."""
    is_last = """SELECT position = given.position AND issued_at = given.at FROM commands
        WHERE match_id = given.id ORDER BY commands.position DESC LIMIT 1"""
    given = tx.rows("id TEXT", "position INTEGER", "at BIGINT")
    changed, seats = tx.execute_alone(
        (f"SELECT id FROM {given} WHERE ({is_last}) IS NOT TRUE", to_json(entries)),
        (_unfinished(tx), _column(players)),
    )
    return [match_id for (match_id,) in changed], seats


def require_stored(tx: Transaction, entries: Sequence[LastEntry]) -> None:
    """Raise CommitsLost if the database has lost one of these: appending after it would leave a gap."""
    given = tx.rows("id TEXT", "position INTEGER", "at BIGINT")
    stored_at = "SELECT issued_at FROM commands WHERE match_id = given.id AND position = given.position"
    sql = f"SELECT 1 FROM {given} WHERE coalesce(({stored_at}), -1) <> at"
    if entries and tx.execute(sql, to_json(entries)):
        raise CommitsLost


def update(tx: Transaction, matches: Sequence[MatchRow]) -> None:
    """Rewrite the rows and the seats of these matches."""
    rows = [(key, summary.status, codec.encode_summary(summary), due) for key, summary, due, _ in matches]
    tx.execute(
        f"""UPDATE matches SET status = given.status, summary = given.summary, check_at = given.check_at,
            queue = CASE WHEN given.status = {Status.WAITING:d} THEN queue END,
            ended_ms = CASE WHEN given.status = {Status.FINISHED:d} THEN {tx.now_ms} END
        FROM {tx.rows("id TEXT", "status INTEGER", "summary TEXT", "check_at BIGINT")}
        WHERE matches.id = given.id""",
        to_json(rows),
    )
    tx.execute(f"DELETE FROM seats WHERE match_id IN {_ids(tx)}", _column(row[0] for row in rows))
    _insert_seats(tx, matches)


def _insert_seats(tx: Transaction, matches: Sequence[MatchRow]) -> None:
    seats = {
        (match_id, player, int(joined or player in joined_earlier), summary.status)
        for match_id, summary, _, joined_earlier in matches
        for player, joined in zip(summary.players, summary.joined, strict=True)
        if player
    }
    given = tx.rows("match_id TEXT", "player TEXT", "joined INTEGER", "status INTEGER")
    tx.execute(f"INSERT INTO seats SELECT * FROM {given}", to_json(list(seats)))


def read_logs(tx: Transaction, known: Mapping[str, int]) -> dict[str, list[EntryColumns]]:
    """`known` says how many entries of each match the caller has. Returns the further ones, undecoded."""
    logs: dict[str, list[EntryColumns]] = {}
    sql = f"""SELECT match_id, position, issued_at, kind, seat, data, waived
        FROM {tx.rows("id TEXT", "known INTEGER")} CROSS JOIN commands
        WHERE match_id = given.id AND position >= given.known"""
    for row in sorted(tx.execute_alone((sql, to_json(list(known.items()))))[0]):
        log = logs.setdefault(row[0], [])
        log.append(row[2:] if row[1] == known[row[0]] + len(log) else _GAP)
    return logs


def read_logs_after(tx: Transaction, entries: Sequence[LastEntry]) -> dict[str, list[EntryColumns]]:
    """The entries that follow these, undecoded. Raises CommitsLost as `require_stored` does."""
    logs = read_logs(tx, {each.match_id: each.position for each in entries})
    for match_id, _, at in entries:
        if (log := logs.get(match_id)) is None or log[0] is _GAP or log.pop(0)[0] != at:
            raise CommitsLost
    return logs


def read_matches(tx: Transaction, match_ids: Sequence[str], enough_entries: int) -> list[StoredMatch | None]:
    """The first of these matches, until their logs add up to `enough_entries`. None means no such match."""
    length = "SELECT max(position) + 1 FROM commands WHERE match_id = matches.id"
    columns = f"id, spec, sealed, coalesce(({length}), 0), labels, ended_ms"
    sql = f"SELECT {columns} FROM matches WHERE id IN {_ids(tx)}"
    rows = {row[0]: row for row in tx.execute(sql, _column(match_ids))}
    count = entries = 0
    while count < len(match_ids) and entries < enough_entries:
        entries += rows[match_ids[count]][3] if match_ids[count] in rows else 0
        count += 1
    logs = read_logs(tx, {each: 0 for each in match_ids[:count] if each in rows}) if entries else {}
    return [
        StoredMatch(each, rows[each][1], rows[each][2], logs[each], *rows[each][4:]) if each in logs else None
        for each in match_ids[:count]
    ]


def read_end(tx: Transaction, match_id: str) -> tuple[Summary, str | None, LastEntry]:
    """A match's summary, its ladder and its last entry, without decoding its spec or its log.

    A damaged summary is given as an empty one.
    """
    [(summary, ladder_id, position, at)] = tx.execute(
        """SELECT summary, ladder_id, position, issued_at FROM matches JOIN commands ON match_id = id
        WHERE id = ? ORDER BY position DESC LIMIT 1""",
        match_id,
    )
    try:
        decoded = codec.decode_summary(summary)
    except (ValueError, LookupError, TypeError):
        decoded = Summary((), (), None, ())
    return decoded, ladder_id, LastEntry(match_id, position, at)


def page(
    tx: Transaction,
    player: str | None,
    statuses: Iterable[Status],
    before: str,
    size: int,
    private: bool = False,
) -> list[ListedMatch]:
    """The newest matches with an id below `before`.

    With a `player`, only theirs. Without one, all public matches, and with `private` also the private
    and the unlisted ones.
    """
    columns = f"SELECT {LISTED_COLUMNS}"
    owners: Sequence[object]
    if player is None:
        sql = f"{columns} FROM matches WHERE private = ? AND status = ? AND id < ? ORDER BY id DESC LIMIT ?"
        owners = [0, 1] if private else [0]
    else:
        sql = f"""{columns} FROM seats CROSS JOIN matches WHERE id = match_id
            AND player = ? AND seats.status = ? AND match_id < ? ORDER BY match_id DESC LIMIT ?"""
        owners = [player]
    # One query for each status, so that each reads an index in order. A match's status only ever rises, so
    # asking for the lowest first cannot miss a match that changes status between two queries.
    rows: dict[str, Any] = {}
    for status, owner in product(sorted(statuses), owners):
        rows |= {row[0]: row for row in tx.execute(sql, owner, int(status), before, size)}
    return [ListedMatch(*row) for row in sorted(rows.values(), reverse=True)[:size]]


def page_in_ladder(
    tx: Transaction, ladder_id: str, player: str, among: Iterable[str] | None, before_slot: int, size: int
) -> tuple[list[ListedMatch], int | None]:
    """A ladder's newest matches below a slot, and the slot to go on from if there may be more.

    With a `player`, only theirs; the page can then be short. With `among`, only matches with these ids.
    """
    scanned = max(SCANNED_FOR_PLAYER if player else 0, size + 1)
    seated = "SELECT 1 FROM seats WHERE match_id = matches.id AND player = ?"
    columns = f"SELECT ladder_slot, id, ({seated}) FROM matches"
    if among is None:
        sql = f"{columns} WHERE ladder_id = ? AND ladder_slot < ? ORDER BY ladder_slot DESC LIMIT ?"
        rows = tx.execute(sql, player, ladder_id, before_slot, scanned)
    else:
        rows = tx.execute(f"{columns} WHERE id IN {_ids(tx)}", player, _column(among))
        rows = sorted((row for row in rows if row[0] < before_slot), reverse=True)
    wanted = [(slot, match_id) for slot, match_id, is_seated in rows if is_seated or not player]
    go_on = wanted[size - 1][0] if len(wanted) > size else rows[-1][0] if len(rows) == scanned else None
    slots = {match_id: slot for slot, match_id in wanted[:size]}
    found = tx.execute(f"SELECT {LISTED_COLUMNS} FROM matches WHERE id IN {_ids(tx)}", _column(slots))
    return sorted((ListedMatch(*row) for row in found), key=lambda match: -slots[match.id]), go_on


def unfinished(tx: Transaction, players: Collection[str]) -> list[tuple[str, str, int]]:
    """(player, match id, joined) for each unfinished match that one of `players` sits in or is invited to."""
    return tx.execute(_unfinished(tx), _column(players))


def _unfinished(tx: Transaction) -> str:
    return (
        f"SELECT player, match_id, joined FROM seats WHERE player IN {_ids(tx)} AND status IN {_UNFINISHED}"
    )


def players_of(tx: Transaction, match_ids: Iterable[str]) -> list[tuple[str, str]]:
    """(match id, player) for each player who sits in one of these matches or is invited to it."""
    return tx.execute(f"SELECT match_id, player FROM seats WHERE match_id IN {_ids(tx)}", _column(match_ids))


def count_joined(tx: Transaction, players: Collection[str]) -> dict[str, int]:
    """How many unfinished matches each of `players` has joined."""
    sql = f"""SELECT player, count(*) FROM seats
        WHERE player IN {_ids(tx)} AND status IN {_UNFINISHED} AND joined = 1 GROUP BY player"""
    return dict.fromkeys(players, 0) | dict(tx.execute(sql, _column(players)))


def others_seated_with(tx: Transaction, player: str) -> list[tuple[str, str, int]]:
    """(match id, player, joined) of the others in a player's unfinished matches, outside ladders."""
    return tx.execute(
        f"""SELECT id, other.player, other.joined
        FROM seats AS own CROSS JOIN matches CROSS JOIN seats AS other
        WHERE own.player = ? AND own.status IN {_UNFINISHED} AND own.joined = 1 AND id = own.match_id
            AND ladder_id IS NULL AND other.match_id = id AND other.player <> own.player""",
        player,
    )


def queued(tx: Transaction, queue: str) -> str | None:
    """The id of the match that is waiting for players in a queue."""
    return next((each for (each,) in tx.execute("SELECT id FROM matches WHERE queue = ?", queue)), None)


def remove_from_queue(tx: Transaction, match_id: str) -> None:
    tx.execute("UPDATE matches SET queue = NULL WHERE id = ?", match_id)


def release_ladder(tx: Transaction, ladder_id: str) -> list[str]:
    """Stop withholding every match of a ladder. Returns the ids of those that are unfinished."""
    tx.execute("UPDATE matches SET sealed = 0 WHERE ladder_id = ? AND sealed = 1", ladder_id)
    rows = tx.execute(f"SELECT id FROM matches WHERE ladder_id = ? AND status IN {_UNFINISHED}", ladder_id)
    return [match_id for (match_id,) in rows]


def due(tx: Transaction, service_at: int, limit: int) -> list[str]:
    """The matches that may have timed out by now."""
    sql = "SELECT id FROM matches WHERE check_at <= ? ORDER BY check_at LIMIT ?"
    return [match_id for (match_id,) in tx.execute(sql, service_at, limit)]


def postpone(tx: Transaction, checks: Iterable[tuple[str, Status, int]]) -> None:
    """Set when to look for each match's time-out next, unless its status has changed meanwhile."""
    tx.execute(
        f"""UPDATE matches SET check_at = given.check_at
        FROM {tx.rows("id TEXT", "status INTEGER", "check_at BIGINT")}
        WHERE matches.id = given.id AND matches.status = given.status""",
        to_json(sorted(checks)),
    )


def stop_withholding(tx: Transaction, match_ids: Iterable[str]) -> None:
    tx.execute(f"UPDATE matches SET sealed = 0 WHERE id IN {_ids(tx)}", _column(match_ids))


def prune(tx: Transaction, ended_before_ms: int, limit: int) -> int:
    """Delete the oldest finished matches, and return how many.

    A match stays while its record is withheld, and until the results feed has counted it.
    """
    old = "SELECT id FROM matches WHERE ended_ms < ? AND sealed = 0 ORDER BY ended_ms LIMIT ?"
    counted = "(SELECT position FROM results WHERE match_id = matches.id) IS NOT NULL"
    sql = f"DELETE FROM matches WHERE id IN ({old}) AND {counted} RETURNING id"
    rows = tx.execute(sql, ended_before_ms, limit)
    for table in ("seats", "former_seats", "commands"):
        tx.execute(f"DELETE FROM {table} WHERE match_id IN {_ids(tx)}", to_json(rows))
    return len(rows)


def _ids(tx: Transaction) -> str:
    """SQL for a list of texts, whose one parameter is made by `_column`."""
    return f"(SELECT id FROM {tx.rows('id TEXT')})"


def _column(values: Iterable[str]) -> str:
    return to_json([(value,) for value in values])
