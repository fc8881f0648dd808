"""The rules of Scopa: pure, immutable, and standard library only.

>>> match = Match.start(Rules.of("classic"), seed=1)
>>> while not match.outcome:
...     match = match.play(match.legal_moves[0])
>>> max(match.totals) >= 11
True
"""

from scopa.engine.announcements import HandDeclared, OpeningCaptured
from scopa.engine.captures import legal_moves
from scopa.engine.cards import DECK, WILD_CARD, Card, Suit, format_cards, parse_cards
from scopa.engine.deal import Deal
from scopa.engine.errors import (
    IllegalMoveError,
    NotationError,
    RecordError,
    RulesError,
    Violation,
)
from scopa.engine.events import (
    DealEnded,
    DealStarted,
    Event,
    MatchEnded,
    MatchStarted,
    MovePlayed,
    TurnStarted,
    events_between,
)
from scopa.engine.match import Match, Outcome, Termination
from scopa.engine.moves import AmbiguousMoveError, Move
from scopa.engine.record import Record, RecordedDeal
from scopa.engine.record_format import format_record, parse_records
from scopa.engine.rules import PRESETS, Capture, Leftovers, Opening, Rules
from scopa.engine.sampling import sample_match
from scopa.engine.scoring import Category, CategoryScore, DealScore, primiera_value, score_deal
from scopa.engine.view import View

__all__ = [
    "DECK",
    "PRESETS",
    "WILD_CARD",
    "AmbiguousMoveError",
    "Capture",
    "Card",
    "Category",
    "CategoryScore",
    "Deal",
    "DealEnded",
    "DealScore",
    "DealStarted",
    "Event",
    "HandDeclared",
    "IllegalMoveError",
    "Leftovers",
    "Match",
    "MatchEnded",
    "MatchStarted",
    "Move",
    "MovePlayed",
    "NotationError",
    "Opening",
    "OpeningCaptured",
    "Outcome",
    "Record",
    "RecordError",
    "RecordedDeal",
    "Rules",
    "RulesError",
    "Suit",
    "Termination",
    "TurnStarted",
    "View",
    "Violation",
    "events_between",
    "format_cards",
    "format_record",
    "legal_moves",
    "parse_cards",
    "parse_records",
    "primiera_value",
    "sample_match",
    "score_deal",
]
