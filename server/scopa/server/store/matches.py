"""Queries on matches. The primary key of `commands` is the only lock that a match has."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from scopa.server.store.database import Rewound, Row, Transaction
from scopa.server.store.rows import (
    Command,
    Spec,
    Status,
    Summary,
    dump_spec,
    dump_summary,
    load_spec,
    load_summary,
)

_to_json = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
_UNFINISHED = f"({Status.WAITING:d}, {Status.PLAYING:d})"


class Standing(NamedTuple):
    """A match's row, as its log now has it."""

    spec: Spec
    summary: Summary
    check_at: int | None  # no time-out can come before this; None once it is over


def insert(tx: Transaction, matches: Sequence[tuple[Standing, Sequence[Command]]]) -> set[str]:
    """Add matches with their first commands. Gives the ids of those whose queue or ladder slot was free."""
    given = tx.rows(
        *("id TEXT", "spec TEXT", "private INTEGER", "sealed INTEGER", "queue TEXT", "ladder_id TEXT"),
        *("ladder_slot BIGINT", "status INTEGER", "summary TEXT", "check_at BIGINT"),
    )
    rows = [
        (
            *(spec.id, dump_spec(spec), int(spec.private), int(spec.sealed), spec.queue, spec.ladder_id),
            *(spec.ladder_slot, summary.status, dump_summary(summary), check_at),
        )
        for (spec, summary, check_at), _ in matches
    ]
    sql = f"INSERT INTO matches SELECT *, NULL FROM {given} WHERE true ON CONFLICT DO NOTHING RETURNING id"
    added = {match_id for (match_id,) in tx.execute(sql, _to_json(rows))}
    kept = [(standing, log) for standing, log in matches if standing.spec.id in added]
    _insert_seats(tx, [standing for standing, _ in kept])
    append(tx, [(each.spec.id, n, *command) for each, log in kept for n, command in enumerate(log)])
    return added


def append(tx: Transaction, entries: Sequence[Row]) -> set[str]:
    """Add (match id, position, *command) entries. Gives the ids of the matches whose position was free."""
    columns = "match_id TEXT", "position INTEGER", "at BIGINT", "kind TEXT", "seat INTEGER", "data TEXT"
    return tx.insert_new("commands", columns, entries)


def confirm(tx: Transaction, tips: Sequence[tuple[str, int, int]]) -> None:
    """Raise Rewound unless each (match id, position, time) is stored: a log must never get a gap."""
    given = tx.rows("id TEXT", "position INTEGER", "at BIGINT")
    stored_at = "SELECT issued_at FROM commands WHERE match_id = given.id AND position = given.position"
    if tips and tx.execute(f"SELECT 1 FROM {given} WHERE coalesce(({stored_at}), -1) <> at", _to_json(tips)):
        raise Rewound


def update(tx: Transaction, standings: Sequence[Standing]) -> None:
    """Bring the rows and seats of these matches up to their logs."""
    rows = [(spec.id, summary.status, dump_summary(summary), due) for spec, summary, due in standings]
    tx.execute(
        f"""UPDATE matches SET status = given.status, summary = given.summary, check_at = given.check_at,
            queue = CASE WHEN given.status = {Status.WAITING:d} THEN queue END,
            ended_ms = CASE WHEN given.status = {Status.FINISHED:d} THEN {tx.now_ms} END
        FROM {tx.rows("id TEXT", "status INTEGER", "summary TEXT", "check_at BIGINT")}
        WHERE matches.id = given.id""",
        _to_json(rows),
    )
    tx.execute(f"DELETE FROM seats WHERE match_id IN {_ids(tx)}", _column(row[0] for row in rows))
    _insert_seats(tx, standings)


def _insert_seats(tx: Transaction, standings: Sequence[Standing]) -> None:
    seats = {
        (spec.id, player, int(joined), summary.status)
        for spec, summary, _ in standings
        for player, joined in zip(summary.players, summary.joined, strict=True)
        if player
    }
    given = tx.rows("match_id TEXT", "player TEXT", "joined INTEGER", "status INTEGER")
    tx.execute(f"INSERT INTO seats SELECT * FROM {given}", _to_json(list(seats)))


def read_logs(tx: Transaction, known: Mapping[str, int]) -> tuple[dict[str, Spec], dict[str, list[Command]]]:
    """The commands of each match past the number known, and the specs of those of which none are."""
    logs: dict[str, list[Command]] = {}
    for match_id, _, *command in sorted(
        tx.execute(
            f"""SELECT match_id, position, issued_at, kind, seat, data
            FROM {tx.rows("id TEXT", "known INTEGER")} CROSS JOIN commands
            WHERE match_id = given.id AND position >= given.known""",
            _to_json(list(known.items())),
        )
    ):
        logs.setdefault(match_id, []).append(Command(*command))
    new = [match_id for match_id in logs if not known[match_id]]
    rows = new and tx.execute(f"SELECT id, spec, sealed FROM matches WHERE id IN {_ids(tx)}", _column(new))
    return {row[0]: load_spec(*row) for row in rows}, logs


def page(
    tx: Transaction,
    player: str | None,
    statuses: Iterable[Status],
    before: str,
    size: int,
    private: bool = False,
) -> list[tuple[Spec, Summary]]:
    """The newest matches with an id below `before`: a player's own, or all, `private` ones if asked."""
    columns = "SELECT id, spec, sealed, summary"
    owners: Sequence[object]
    if player is None:
        sql = f"{columns} FROM matches WHERE private = ? AND status = ? AND id < ? ORDER BY id DESC LIMIT ?"
        owners = [0, 1] if private else [0]
    else:
        sql = f"""{columns} FROM seats CROSS JOIN matches WHERE id = match_id
            AND player = ? AND seats.status = ? AND match_id < ? ORDER BY match_id DESC LIMIT ?"""
        owners = [player]
    # A query for each status walks an index in order. Matches only move on, so in this order none is missed.
    rows: dict[str, Any] = {}
    for status, owner in product(sorted(statuses), owners):
        rows |= {row[0]: row for row in tx.execute(sql, owner, int(status), before, size)}
    newest = sorted(rows.values(), reverse=True)[:size]
    return [
        (load_spec(match_id, spec, sealed), load_summary(text)) for match_id, spec, sealed, text in newest
    ]


def unfinished(tx: Transaction, players: Collection[str]) -> list[tuple[str, str]]:
    """(player, match id) for each unfinished match that one of `players` sits in or is invited to."""
    sql = f"SELECT player, match_id FROM seats WHERE player IN {_ids(tx)} AND status IN {_UNFINISHED}"
    return tx.execute(sql, _column(players))


def count_joined(tx: Transaction, player: str) -> int:
    sql = f"SELECT count(*) FROM seats WHERE player = ? AND status IN {_UNFINISHED} AND joined = 1"
    return int(tx.execute(sql, player)[0][0])


def queued(tx: Transaction, queue: str) -> str | None:
    return next((each for (each,) in tx.execute("SELECT id FROM matches WHERE queue = ?", queue)), None)


def due(tx: Transaction, service_at: int, limit: int) -> list[str]:
    sql = "SELECT id FROM matches WHERE check_at <= ? ORDER BY check_at LIMIT ?"
    return [match_id for (match_id,) in tx.execute(sql, service_at, limit)]


def postpone(tx: Transaction, checks: Iterable[tuple[str, Status, int]]) -> None:
    """Move the next look at each match's clocks, unless its status has changed meanwhile."""
    tx.execute(
        f"""UPDATE matches SET check_at = given.check_at
        FROM {tx.rows("id TEXT", "status INTEGER", "check_at BIGINT")}
        WHERE matches.id = given.id AND matches.status = given.status""",
        _to_json(sorted(checks)),
    )


def prune(tx: Transaction, ended_before_ms: int, limit: int) -> int:
    """Delete the oldest finished matches, but none whose record is still withheld. Gives how many."""
    old = "SELECT id FROM matches WHERE ended_ms < ? AND sealed = 0 ORDER BY ended_ms LIMIT ?"
    rows = tx.execute(f"DELETE FROM matches WHERE id IN ({old}) RETURNING id", ended_before_ms, limit)
    for table in ("seats", "commands"):
        tx.execute(f"DELETE FROM {table} WHERE match_id IN {_ids(tx)}", _to_json(rows))
    return len(rows)


def _ids(tx: Transaction) -> str:
    return f"(SELECT id FROM {tx.rows('id TEXT')})"


def _column(values: Iterable[str]) -> str:
    return _to_json([(value,) for value in values])
