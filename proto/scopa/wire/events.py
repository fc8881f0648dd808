"""The engine's events, with the scores and outcomes in them."""

from collections.abc import Sequence

from scopa.engine import (
    Card,
    CategoryScore,
    DealEnded,
    DealScore,
    DealStarted,
    Event,
    HandDeclared,
    MatchEnded,
    MatchStarted,
    MovePlayed,
    OpeningCaptured,
    Outcome,
    Rules,
    TurnStarted,
)
from scopa.engine.events import AutomaticMovePlayed
from scopa.v1 import cards_pb2, events_pb2, match_pb2, score_pb2
from scopa.wire.cards import decode_cards, decode_move, encode_cards, encode_move
from scopa.wire.enums import CATEGORY, TERMINATION
from scopa.wire.view import decode_declaration, decode_opening, decode_view, encode_view


def encode_event(event: Event) -> events_pb2.Event:
    """The message without its match id and sequence, which are the server's to add."""
    message = events_pb2.Event()
    match event:
        case TurnStarted(view):
            message.turn_started.view.CopyFrom(encode_view(view))
        case MovePlayed(turn, seat, move, sweep):
            played = events_pb2.MovePlayed(turn=turn, seat=seat, move=encode_move(move), sweep=sweep)
            played.automatic = event.automatic
            message.move_played.CopyFrom(played)
        case MatchStarted(dealer, draws):
            message.match_started.dealer = dealer
            for seat, card in draws:
                message.match_started.draws.add(seat=seat, card=card)
        case DealStarted(number, dealer, table):
            started = events_pb2.DealStarted(deal_number=number, dealer=dealer, table=encode_cards(table))
            message.deal_started.CopyFrom(started)
        case OpeningCaptured():
            message.opening_captured.CopyFrom(match_pb2.OpeningCaptured(**event._asdict()))
        case HandDeclared():
            message.hand_declared.CopyFrom(match_pb2.HandDeclared(**event._asdict()))
        case DealEnded():
            message.deal_ended.CopyFrom(encode_deal_ended(event))
        case MatchEnded(outcome, totals):
            message.match_ended.outcome.CopyFrom(encode_outcome(outcome, totals))
    return message


def decode_event(message: events_pb2.Event, rules: Rules) -> Event | None:
    """None for a kind that the engine does not know."""
    match message.WhichOneof("kind"):
        case "turn_started":
            return TurnStarted(decode_view(message.turn_started.view, rules))
        case "move_played":
            played = message.move_played
            kind = AutomaticMovePlayed if played.automatic else MovePlayed
            return kind(played.turn, played.seat, decode_move(played.move), played.sweep)
        case "match_started":
            draws = tuple((draw.seat, Card(draw.card)) for draw in message.match_started.draws)
            return MatchStarted(message.match_started.dealer, draws)
        case "deal_started":
            started = message.deal_started
            return DealStarted(started.deal_number, started.dealer, decode_cards(started.table))
        case "opening_captured":
            return decode_opening(message.opening_captured)
        case "hand_declared":
            return decode_declaration(message.hand_declared)
        case "deal_ended":
            return decode_deal_ended(message.deal_ended)
        case "match_ended":
            outcome = message.match_ended.outcome
            return MatchEnded(decode_outcome(outcome), tuple(outcome.totals))
    return None


def encode_deal_ended(event: DealEnded) -> events_pb2.DealEnded:
    score = score_pb2.DealScore(
        categories=[
            score_pb2.CategoryScore(category=CATEGORY.encode(category), counts=counts, points=points)
            for category, counts, points in event.score.categories
        ],
        primiera_cards=[cards_pb2.Cards(cards=encode_cards(best)) for best in event.score.primiera_cards],
        points=event.score.points,
    )
    return events_pb2.DealEnded(
        deal_number=event.deal_number,
        leftovers=encode_cards(event.leftovers),
        leftovers_side=event.leftovers_side,
        score=score,
        totals=event.totals,
    )


def decode_deal_ended(message: events_pb2.DealEnded) -> DealEnded:
    score = DealScore(
        tuple(
            CategoryScore(CATEGORY.decode(line.category), tuple(line.counts), tuple(line.points))
            for line in message.score.categories
        ),
        tuple(decode_cards(best.cards) for best in message.score.primiera_cards),
        tuple(message.score.points),
    )
    side = message.leftovers_side if message.HasField("leftovers_side") else None
    return DealEnded(message.deal_number, decode_cards(message.leftovers), side, score, tuple(message.totals))


def encode_outcome(outcome: Outcome, totals: Sequence[int]) -> match_pb2.Outcome:
    return match_pb2.Outcome(
        termination=TERMINATION.encode(outcome.termination),
        winner=outcome.winner,
        seat=outcome.seat,
        detail=outcome.detail,
        totals=totals,
    )


def decode_outcome(message: match_pb2.Outcome) -> Outcome:
    return Outcome(
        TERMINATION.decode(message.termination),
        message.winner if message.HasField("winner") else None,
        message.seat if message.HasField("seat") else None,
        message.detail,
    )
