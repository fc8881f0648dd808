"""The engine's events, with the scores and outcomes in them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from scopa.engine import (
    Card,
    Category,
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
    Termination,
    TurnStarted,
)
from scopa.engine.events import AutomaticMovePlayed
from scopa.engine.scoring import categories_of, primiera_value
from scopa.v1 import events_pb2, match_pb2, score_pb2
from scopa.wire.cards import decode_cards, decode_move, encode_cards, encode_move
from scopa.wire.enums import CATEGORY, TERMINATION
from scopa.wire.view import decode_declaration, decode_opening, decode_view, encode_view

# Logs and records keep only the sentence that the server wrote about an ending, so its cause is read from
# that. The first pattern that matches the start of the detail counts.
_CAUSES = (
    (Termination.SCORE, "cappotto", match_pb2.CAUSE_CAPPOTTO),
    (Termination.CANCELLED, "the seats were not filled", match_pb2.CAUSE_NOT_FILLED),
    (Termination.CANCELLED, r"\S+ declined", match_pb2.CAUSE_DECLINED),
    (Termination.CANCELLED, r"\S+ left: went away while waiting", match_pb2.CAUSE_WENT_AWAY),
    (Termination.CANCELLED, r"\S+ left", match_pb2.CAUSE_LEFT),
    (Termination.ABANDONED, r"\S+ did not move", match_pb2.CAUSE_IDLE),
    (Termination.ABANDONED, r"\S+ missed", match_pb2.CAUSE_MISSED_TURNS),
    (Termination.ABANDONED, "the player was deleted", match_pb2.CAUSE_PLAYER_DELETED),
)


def encode_event(event: Event) -> events_pb2.Event:
    """The message without its match id and sequence, which are the server's to add."""
    message = events_pb2.Event()
    match event:
        case TurnStarted(view):
            message.turn_started.view.CopyFrom(encode_view(view))
        case MovePlayed():
            message.move_played.CopyFrom(encode_move_played(event))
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
            return decode_move_played(message.move_played)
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


def encode_move_played(event: MovePlayed) -> events_pb2.MovePlayed:
    turn, seat, move, sweep = event
    return events_pb2.MovePlayed(
        turn=turn, seat=seat, move=encode_move(move), sweep=sweep, automatic=event.automatic
    )


def decode_move_played(message: events_pb2.MovePlayed) -> MovePlayed:
    kind = AutomaticMovePlayed if message.automatic else MovePlayed
    return kind(message.turn, message.seat, decode_move(message.move), message.sweep)


@lru_cache(maxsize=256)
def encode_categories(rules: Rules) -> tuple[score_pb2.Category.ValueType, ...]:
    return tuple(map(CATEGORY.encode, categories_of(rules)))


def encode_score(score: DealScore) -> score_pb2.DealScore:
    message = score_pb2.DealScore(points=score.points)
    for best in score.primiera_cards:
        message.primiera_cards.add(cards=encode_cards(best))
    for category, counts, points in score.categories:
        message.categories.add(category=CATEGORY.encode(category), counts=counts, points=points)
        if category is Category.PRIMIERA:
            for best in score.primiera_cards:
                message.primiera_values.add(values=map(primiera_value, best))
    return message


def encode_deal_ended(event: DealEnded) -> events_pb2.DealEnded:
    return events_pb2.DealEnded(
        deal_number=event.deal_number,
        leftovers=encode_cards(event.leftovers),
        leftovers_side=event.leftovers_side,
        score=encode_score(event.score),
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
        cause=_cause(outcome),
    )


def _cause(outcome: Outcome) -> match_pb2.Cause.ValueType:
    for termination, pattern, cause in _CAUSES:
        if termination is outcome.termination and re.match(pattern, outcome.detail):
            return cause
    return match_pb2.CAUSE_UNSPECIFIED


def decode_outcome(message: match_pb2.Outcome) -> Outcome:
    return Outcome(
        TERMINATION.decode(message.termination),
        message.winner if message.HasField("winner") else None,
        message.seat if message.HasField("seat") else None,
        message.detail,
    )
