"""Turns matches into frames for the page to step through, so that the page needs no rules."""

from collections.abc import Collection, Iterable
from typing import Any

from scopa.client.ladders import LadderResult
from scopa.engine import Card, HandDeclared, Match, OpeningCaptured, Record, Termination
from scopa.engine.cards import WILD_CARD
from scopa.engine.wording import detail_to_show

_SHOWN = 24
_FORFEITS_SHOWN = 8


def choose(results: list[LadderResult], numbers: Collection[int]) -> list[LadderResult]:
    """`numbers`, or by default the first forfeits, the closest and widest wins and the first pairs."""
    if numbers:
        return [result for result in results if result.number in numbers]
    forfeits = [result for result in results if result.outcome.termination is not Termination.SCORE]
    scored = [result for result in results if result.outcome.termination is Termination.SCORE]
    by_margin = sorted(
        scored, key=lambda result: (max(result.totals) - min(result.totals), -sum(result.totals))
    )
    wanted = [*forfeits[:_FORFEITS_SHOWN], *by_margin[:1], *by_margin[-1:], *scored[:_SHOWN]]
    return sorted(list(dict.fromkeys(wanted))[:_SHOWN])


def replay(result: LadderResult, record: Record) -> dict[str, Any]:
    states = list(record.replay())
    (first, second), totals, termination = result.players, result.totals, result.outcome.termination
    ending = "" if termination is Termination.SCORE else f" ({termination.replace('_', ' ')})"
    return {
        "number": result.number,
        "title": f"Match {result.number}: {first} {totals[0]}–{totals[1]} {second}{ending}",
        "seats": _seats(record),
        "frames": [
            _frame(record, before, after) for before, after in zip([None, *states], states, strict=False)
        ],
    }


def _seats(record: Record) -> list[str]:
    partners = record.rules.seats > record.rules.sides
    return [f"{player} (seat {seat})" if partners else player for seat, player in enumerate(record.players)]


def _frame(record: Record, before: Match | None, match: Match) -> dict[str, Any]:
    deal, players, seats = match.deal, record.players, _seats(record)
    played, notes = None, []
    if before is None or before.deal_number != match.deal_number:
        notes.append(f"{seats[deal.dealer]} deals.")
        if opening := deal.opening:
            notes.append(_opening_note(opening, seats))
        notes += _declaration_notes(deal.declarations, seats)
    elif before.turn != match.turn:
        played = deal.plays[-1]
        action = f"takes {_cards(played.captures)} with" if played.captures else "lays down"
        sweep = " Scopa!" if deal.sweeps != before.deal.sweeps else ""
        notes.append(f"{seats[before.deal.to_move]} {action} {_cards([played.card])}.{sweep}")
        notes += _declaration_notes(deal.declarations[len(before.deal.declarations) :], seats)
        if deal.is_over:
            notes += _score_notes(match, players)
    if wild_value := match.view(None).wild_value:
        notes.append(f"{_cards([WILD_CARD])} is wild: it counts {wild_value} until it is captured.")
    if match.outcome and match.outcome.winner is not None:
        if match.outcome.seat is not None:
            reason = detail_to_show(match.outcome, match.rules) or match.outcome.termination
            notes.append(f"{players[match.outcome.seat]} forfeits: {reason}.")
        elif match.outcome.detail:
            notes.append(f"The match is over: {match.outcome.detail}.")
        notes.append(f"{players[match.outcome.winner]} wins the match.")
    turn = f"turn {len(deal.plays)}" if played else f"before turn {len(deal.plays) + 1}"
    return {
        "place": f"Deal {match.deal_number}, {turn}",
        "toMove": match.to_move,
        "hands": [_cards(hand) for hand in deal.hands],
        "table": _cards(deal.table),
        "played": _cards([played.card]) if played else "",
        "status": [
            f"points {match.totals[side]} · cards {len(deal.piles[side])} · sweeps {deal.sweeps[side]}"
            for side in map(match.rules.side_of, range(len(players)))
        ],
        "notes": notes,
    }


def _opening_note(opening: OpeningCaptured, seats: list[str]) -> str:
    wild = f", with {_cards([WILD_CARD])} counting {opening.wild_value}" if opening.wild_value else ""
    score = "15: a sweep" if opening.sweeps == 1 else f"{15 * opening.sweeps}: {opening.sweeps} sweeps"
    return (
        f"{seats[opening.seat]} takes the table as dealt: {_cards(opening.cards)}{wild}. That makes {score}."
    )


def _declaration_notes(declarations: Iterable[HandDeclared], seats: list[str]) -> list[str]:
    return [
        f"{seats[each.seat]} declares {_cards(each.cards)} for {each.points} points"
        + (f", with {_cards([WILD_CARD])} counting {each.wild_value}." if each.wild_value else ".")
        for each in declarations
    ]


def _score_notes(match: Match, players: tuple[str, ...]) -> list[str]:
    deal, score = match.deal, match.deal.score()
    notes = []
    if deal.leftovers and deal.leftovers_side is not None:
        notes.append(f"{players[deal.leftovers_side]} gets the leftovers, {_cards(deal.leftovers)}.")
    for side, points in enumerate(score.points):
        parts = [
            f"{line.category.replace('_', ' ')} {line.points[side]}"
            for line in score.categories
            if line.points[side]
        ]
        notes.append(f"{players[side]} scores {points}" + (f": {', '.join(parts)}." if parts else "."))
    return notes


def _cards(cards: Iterable[Card]) -> str:
    return " ".join(card.rank + card.suit.symbol for card in cards)
