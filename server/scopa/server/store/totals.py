"""Each player's totals by preset. A match is added once, when it enters the results feed."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scopa.engine import Termination
from scopa.server.store.codec import decode_summary, to_json
from scopa.server.store.database import Transaction
from scopa.server.store.matches import ListedMatch


class Totals(NamedTuple):
    """Also the columns of `player_totals`. player.proto says what each counts."""

    matches: int = 0
    wins: int = 0
    losses: int = 0
    forfeits: int = 0
    points: int = 0


def add(tx: Transaction, matches: Iterable[ListedMatch]) -> None:
    added: dict[tuple[str, str], list[Totals]] = defaultdict(list)
    for match in matches:
        try:
            counted = list(_count(match))
        except (ValueError, LookupError, TypeError, ZeroDivisionError):  # a damaged match counts for nobody
            continue
        for player, preset, totals in counted:
            added[player, preset].append(totals)
    given = tx.rows("player TEXT", "preset TEXT", *(f"{name} BIGINT" for name in Totals._fields))
    sums = ", ".join(f"{name} = player_totals.{name} + excluded.{name}" for name in Totals._fields)
    tx.execute(
        f"""INSERT INTO player_totals SELECT * FROM {given} WHERE true
        ON CONFLICT (player, preset) DO UPDATE SET {sums}""",
        to_json([(*key, *map(sum, zip(*each, strict=True))) for key, each in added.items()]),
    )


def read(tx: Transaction, players: Iterable[str]) -> dict[str, dict[str, Totals]]:
    """By player and preset."""
    sql = f"""SELECT player, preset, {", ".join(Totals._fields)} FROM player_totals
        WHERE player IN (SELECT id FROM {tx.rows("id TEXT")}) ORDER BY player, preset"""
    found: dict[str, dict[str, Totals]] = defaultdict(dict)
    for player, preset, *counts in tx.execute(sql, to_json([(each,) for each in players])):
        found[player][preset] = Totals(*counts)
    return found


def delete(tx: Transaction, player: str) -> None:
    tx.execute("DELETE FROM player_totals WHERE player = ?", player)


def _count(match: ListedMatch) -> Iterator[tuple[str, str, Totals]]:
    preset = str(json.loads(match.spec)["rules"]["preset"])
    players, _, outcome, points = decode_summary(match.summary)
    if not outcome or outcome.termination in (Termination.ABORTED, Termination.CANCELLED):
        return
    forfeited_side = None if outcome.seat is None else outcome.seat % len(points)
    for player in set(players):
        side, *other_sides = {seat % len(points) for seat, name in enumerate(players) if name == player}
        if other_sides:  # they played against themselves
            yield player, preset, Totals(matches=1)
        else:
            lost = side == forfeited_side or outcome.winner not in (None, side)
            forfeited = outcome.seat is not None and players[outcome.seat] == player
            yield player, preset, Totals(1, side == outcome.winner, lost, forfeited, int(points[side]))
