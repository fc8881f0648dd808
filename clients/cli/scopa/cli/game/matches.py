"""Looking at matches: `scopa matches`, `scopa watch` and `scopa export`."""

import contextlib
import json
from collections.abc import AsyncIterator
from datetime import datetime
from itertools import zip_longest
from typing import Any

from rich.cells import cell_len
from rich.text import Text

from scopa.cli.connection import as_player, as_spectator
from scopa.cli.errors import CommandError
from scopa.cli.game.deck import DECKS
from scopa.cli.game.match_request import names_as_typed
from scopa.cli.game.record_file import prepare_stdout
from scopa.cli.game.saved import SavedMatch, find_saved, saved_matches
from scopa.cli.game.spectator import Spectator
from scopa.cli.game.terminal import Terminal, cell, printable, tell
from scopa.cli.remote import Remote
from scopa.client import Client, MatchInfo, MatchStatus
from scopa.engine import RecordError, parse_records
from scopa.engine.display_names import in_full, shown_names

_MOST_COMPARED = 300  # names in a list; the time to compare them grows with the square of their number


def _connected(
    remote: Remote, name: str | None, **options: Any
) -> contextlib.AbstractAsyncContextManager[Client]:
    """Signs in only if `name` is given, because looking at matches should register no player."""
    return as_player(remote, name, **options) if name else as_spectator(remote, **options)


async def watch(remote: Remote, name: str | None, match_id: str | None, pace: float, deck: str) -> None:
    terminal = Terminal(DECKS[deck])
    async with _connected(remote, name, on_outage=terminal.report_outage) as client:
        if match_id is None:
            newest = await anext(client.list_matches(statuses=[MatchStatus.PLAYING]), None)
            if newest is None:
                raise CommandError(f"no match is being played at {remote.address}")
            match_id = newest.id
        snapshot = await client.get_match(match_id.strip())
        if snapshot.match.status is MatchStatus.WAITING:
            tell("The match is waiting for its players.")
        await Spectator(client, snapshot, terminal, pace).run()


async def export_remote(remote: Remote, name: str | None, match_id: str) -> None:
    async with _connected(remote, name) as client:
        line = await client.export_record_line(match_id.strip())
    prepare_stdout()
    print(printable(line))


def export_saved(match_id: str) -> None:
    record = find_saved(match_id).read_record()
    prepare_stdout()
    print(record.decode(errors="replace"), end="")


async def list_remote(remote: Remote, name: str | None, mine: bool, limit: int, as_json: bool) -> None:
    async with as_player(remote, name) if mine else _connected(remote, name) as client:
        await print_matches(client.list_matches(mine=mine), limit, as_json)


async def print_matches(matches: AsyncIterator[MatchInfo], limit: int, as_json: bool) -> None:
    rows = []
    async for match in matches:
        rows.append(remote_row(match))
        if len(rows) == limit:
            break
    _print(rows, as_json)


def list_saved(limit: int, as_json: bool) -> None:
    _print([_saved_row(saved, as_json) for saved in saved_matches()[:limit]], as_json)
    tell("These are the matches on this computer. For those of a server, add --server.")


def remote_row(match: MatchInfo) -> dict[str, Any]:
    return {
        "id": match.id,
        "created": match.created.isoformat(),
        "preset": match.rules.preset,
        "players": match.players,
        **({"display_names": match.display_names} if match.display_names else {}),
        "status": match.status,
        "totals": match.totals,
        "winner": match.outcome.winner if match.outcome else None,
        "termination": match.outcome.termination if match.outcome else None,
        "ended": match.ended and match.ended.isoformat(),
        "labels": match.labels,
    }


def _saved_row(saved: SavedMatch, as_json: bool) -> dict[str, Any]:
    row: dict[str, Any] = {name: getattr(saved, name) for name in ("id", "created", "preset", "players")}
    if not as_json:
        row["players"] = names_as_typed(saved.players, saved.opponents)
    row |= {
        "status": "finished" if saved.is_over else "playing",
        "totals": (),
        "winner": None,
        "termination": None,
    }
    with contextlib.suppress(OSError, RecordError, StopIteration):
        match = next(parse_records(saved.record_file.read_bytes())).referee()
        if outcome := match.outcome:
            row |= {"totals": match.totals, "winner": outcome.winner, "termination": outcome.termination}
    return row


def _print(rows: list[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        prepare_stdout()
        for row in rows:
            print(json.dumps(row))
        return
    if not rows:
        tell("No matches yet.")
        return
    names = _names_in_list(rows)
    table = [
        ["ID", "CREATED", "RULES", "STATE", "PLAYERS"],
        *([*map(printable, _cells(row, names))] for row in rows),
    ]
    widths = [max(map(cell_len, column)) + 2 for column in zip(*table, strict=True)]
    lines = [Text.assemble(*map(cell, row, widths)) for row in table]
    lines[0].stylize("dim")
    Terminal().print(lines)


def _names_in_list(rows: list[dict[str, Any]]) -> dict[str, str]:
    """What to call each player, so that two are told apart even if they are in different matches."""
    given = {
        player: display_name
        for row in reversed(rows)  # the newest match has the latest display name
        for player, display_name in zip_longest(row["players"], row.get("display_names", ()), fillvalue="")
    }
    if len(given) > _MOST_COMPARED:
        return {player: in_full(player, display_name) for player, display_name in given.items()}
    return dict(zip(given, shown_names(list(given), list(given.values())), strict=True))


def _cells(row: dict[str, Any], names: dict[str, str]) -> tuple[str, ...]:
    created = datetime.fromisoformat(row["created"]).astimezone().strftime("%b %d %H:%M")
    state = row["termination"] or row["status"]
    if state == "score":
        state = "-".join(map(str, row["totals"]))
    return (
        row["id"],
        created,
        row["preset"],
        state,
        ", ".join(names[player] or "(open)" for player in row["players"]),
    )
