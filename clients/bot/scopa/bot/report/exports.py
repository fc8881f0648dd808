"""A ladder as JSON and CSV."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from typing import Any

from scopa.bot.report import summary
from scopa.client.ladders import Entrant, Estimate, Ladder, LadderResult, Thinking
from scopa.engine.text import printable

_STANDINGS = ("bot", "rating", "low", "high", "wins", "matches", "forfeits", "walkovers", "withdrawal")
_MATCHES = ("number", "pair", "side_0", "side_1", "winner", "points_0", "points_1", "termination", "detail")


def as_json(
    ladder: Ladder,
    results: list[LadderResult] | None = None,
    seed: int | None = None,
    budget: int | None = None,
) -> str:
    fields: dict[str, Any] = {
        "ladder_id": ladder.id,
        "format": summary.format_of(ladder, budget),
        **({"budget": budget} if budget else {}),
        "status": ladder.status,
        "rules": {"preset": ladder.rules.preset, "target": ladder.rules.target, **ladder.rules.overrides},
        "clock": (clock := ladder.time_control) and {"reserve": clock.reserve, "increment": clock.increment},
        "fresh_decks": ladder.fresh_decks,
        "matches": ladder.matches_settled,
        "standings": [_standing(entrant) for entrant in ladder.entrants],
    }
    if results is not None:
        fields["seed"] = seed
        fields["pairings"] = [
            dict(zip(("bot", *each._fields[1:]), each, strict=True)) for each in ladder.pairings
        ]
        fields["sprt"] = ladder.sprt and {**ladder.sprt._asdict(), "test": ladder.sprt.test._asdict()}
        fields["forfeits"] = [forfeit._asdict() for forfeit in summary.forfeits(results)]
        # These vary from run to run, so they stay out of the standings, which a seed repeats exactly.
        fields["faults"] = {each.player: each.faults for each in ladder.entrants}
        fields["thinking"] = {
            each.player: {"all": _thinking(each.thinking), "alone": _thinking(each.thinking_alone)}
            for each in ladder.entrants
        }
    return json.dumps(fields, indent=2)


def standings_csv(ladder: Ladder) -> str:
    return _csv(_STANDINGS, ([each[name] for name in _STANDINGS] for each in map(_standing, ladder.entrants)))


def matches_csv(results: list[LadderResult], paired: bool = True) -> str:
    def row(result: LadderResult) -> list[object]:
        number, match_id, players, (termination, winner, _, detail), totals = result
        pair = (number + 1) // 2 if paired else None
        return [number, pair, *players, players[winner or 0], *totals, termination, detail, match_id]

    return _csv((*_MATCHES, "match_id"), map(row, results))


def _standing(entrant: Entrant) -> dict[str, Any]:
    rating, low, high = _rounded(entrant.rating).values() if entrant.rating else (None, None, None)
    return {
        "bot": entrant.player,
        **({"display_name": entrant.display_name} if entrant.display_name else {}),
        "rating": rating,
        "low": low,
        "high": high,
        "wins": entrant.wins,
        "matches": entrant.matches,
        "lead": entrant.lead and _rounded(entrant.lead),
        "forfeits": entrant.forfeits,
        "walkovers": entrant.walkovers,
        "last_forfeit": entrant.last_forfeit or None,
        "withdrawal": entrant.withdrawal or None,
        "never_played": summary.never_played(entrant),
        "deals": entrant.deals,
        "points": entrant.points,
    }


def _rounded(estimate: Estimate) -> dict[str, float]:
    return {name: round(elo, 1) + 0.0 for name, elo in estimate._asdict().items()}  # + 0.0 turns -0.0 to 0.0


def _thinking(thinking: Thinking) -> dict[str, float]:
    moves, mean, longest = thinking
    return {"moves": moves, "mean_ms": round(1000 * mean, 2), "longest_ms": round(1000 * longest, 2)}


def _csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(headings)
    writer.writerows([_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue()


def _as_text(cell: str) -> str:
    """`cell`, quoted if a spreadsheet would run it as a formula."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
