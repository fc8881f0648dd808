"""What happened between two states of a match, as one viewer is told it."""

from typing import NamedTuple

from scopa.engine.cards import Card
from scopa.engine.deal import Deal
from scopa.engine.match import Match, Outcome
from scopa.engine.moves import Move
from scopa.engine.scoring import DealScore
from scopa.engine.shuffle import draw_for_dealer
from scopa.engine.view import View


class MatchStarted(NamedTuple):
    dealer: int
    draws: tuple[tuple[int, Card], ...]  # (seat, card) of the draw for dealer, in order


class DealStarted(NamedTuple):
    deal_number: int
    dealer: int
    table: tuple[Card, ...]


class TurnStarted(NamedTuple):
    view: View


class MovePlayed(NamedTuple):
    turn: int
    seat: int
    move: Move
    sweep: bool


class DealEnded(NamedTuple):
    deal_number: int
    leftovers: tuple[Card, ...]
    leftovers_side: int | None  # None when nothing was left
    score: DealScore
    totals: tuple[int, ...]

    @staticmethod
    def of(deal: Deal, deal_number: int, earlier_totals: tuple[int, ...]) -> "DealEnded":
        score = deal.score()
        totals = tuple(map(sum, zip(earlier_totals, score.points, strict=True)))
        return DealEnded(
            deal_number, deal.leftovers, deal.leftovers_side if deal.leftovers else None, score, totals
        )


class MatchEnded(NamedTuple):
    outcome: Outcome
    totals: tuple[int, ...]


Event = MatchStarted | DealStarted | TurnStarted | MovePlayed | DealEnded | MatchEnded


def events_between(before: Match | None, after: Match, seat: int | None = None) -> list[Event]:
    """The events of one step (from None, of the start). Viewers differ only in the view of a turn."""
    events: list[Event] = []
    if before is None:
        draws = draw_for_dealer(after.rules, after.seed)[1] if after.seed else ()
        events.append(MatchStarted(after.deal.dealer, draws))
    elif (was := before.deal).legal_moves and len(after.deal.plays) != len(was.plays):
        deal = after.deal if after.deal_number == before.deal_number else after.earlier_deals[-1]
        events.append(MovePlayed(before.turn, was.to_move, deal.plays[-1], deal.sweeps != was.sweeps))
        if not deal.legal_moves:
            events.append(DealEnded.of(deal, before.deal_number, before.totals))
    if before is None or after.deal_number != before.deal_number:
        events.append(DealStarted(after.deal_number, after.deal.dealer, after.deal.table))
    if after.outcome:
        events.append(MatchEnded(after.outcome, after.totals))
    elif after.deal.legal_moves:
        events.append(TurnStarted(after.view(seat)))
    return events
