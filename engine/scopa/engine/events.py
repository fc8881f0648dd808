"""What happened between two states of a match, as one viewer sees it."""

from typing import NamedTuple

from scopa.engine.announcements import HandDeclared, OpeningCaptured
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
    table: tuple[Card, ...]  # as dealt, before any opening capture


class TurnStarted(NamedTuple):
    view: View


class MovePlayed(NamedTuple):
    turn: int
    seat: int
    move: Move
    sweep: bool

    @property
    def automatic(self) -> bool:
        """Whether a server chose the move, because the turn reached its time limit."""
        return isinstance(self, AutomaticMovePlayed)


class AutomaticMovePlayed(MovePlayed):
    """A subclass and not a fifth field, so that programs can still unpack a MovePlayed into four."""

    __slots__ = ()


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


Event = (
    MatchStarted
    | DealStarted
    | OpeningCaptured
    | HandDeclared
    | TurnStarted
    | MovePlayed
    | DealEnded
    | MatchEnded
)


def events_between(before: Match | None, after: Match, seat: int | None = None) -> list[Event]:
    """The events of one step, or of the start if `before` is None. Only TurnStarted differs by viewer."""
    events = shared_events(before, after)
    if after.to_move is not None:
        events.append(TurnStarted(after.view(seat)))
    return events


def shared_events(before: Match | None, after: Match) -> list[Event]:
    """`events_between` without its TurnStarted: the events that are the same for every viewer."""
    deal = after.deal
    if before is None:
        draws = draw_for_dealer(after.rules, after.seed)[1] if after.seed else ()
        return [MatchStarted(deal.dealer, draws), *_deal_events(after), *_ending(after)]
    was, same_deal = before.deal, after.deal_number == before.deal_number
    events: list[Event] = []
    if was.legal_moves and len(deal.plays) != len(was.plays):
        moved = deal if same_deal else after.earlier_deals[-1]
        fields = before.turn, was.to_move, moved.plays[-1], moved.sweeps != was.sweeps
        events.append(tuple.__new__(MovePlayed, fields))  # half the cost of the constructor
        if not moved.legal_moves:
            events.append(DealEnded.of(moved, before.deal_number, before.totals))
    events += deal.declarations[len(was.declarations) :] if same_deal else _deal_events(after)
    return events + _ending(after) if after.outcome else events


def _deal_events(match: Match) -> list[Event]:
    """What happens in a new deal before its first turn."""
    deal, opening = match.deal, match.deal.opening
    started = DealStarted(match.deal_number, deal.dealer, opening.cards if opening else deal.table)
    return [started, *([opening] if opening else []), *deal.declarations]


def _ending(match: Match) -> list[Event]:
    return [MatchEnded(match.outcome, match.totals)] if match.outcome else []
