"""What one viewer may see of a match."""

from typing import NamedTuple

from scopa.engine.announcements import HandDeclared, OpeningCaptured, declared_points
from scopa.engine.captures import refusal
from scopa.engine.cards import DECK, WILD_CARD, Card, format_cards, mask_of, value_of
from scopa.engine.moves import AmbiguousMoveError, Move
from scopa.engine.rules import Rules
from scopa.engine.scoring import DealScore, score_deal


class View(NamedTuple):
    """All that the viewer may see, which is enough to choose a move."""

    rules: Rules
    seat: int | None  # the viewer; None for a spectator
    deal_number: int  # from 1
    turn: int  # from 1, counted through the whole match
    dealer: int
    to_move: int | None  # None when the match is over
    hand: tuple[Card, ...]  # the viewer's, lowest first
    hand_sizes: tuple[int, ...]  # by seat
    stock_size: int
    table: tuple[Card, ...]  # lowest first
    piles: tuple[tuple[Card, ...], ...]  # captured in this deal, by side
    sweeps: tuple[int, ...]  # in this deal, by side
    totals: tuple[int, ...]  # points from finished deals, by side
    plays: tuple[Move, ...]  # this deal's moves so far; see `seat_of_play`
    legal_moves: tuple[Move, ...]  # empty unless the viewer is to move
    clocks: tuple[float, ...] = ()  # seconds left, by seat; empty without a clock
    opening: OpeningCaptured | None = None  # of this deal
    declarations: tuple[HandDeclared, ...] = ()  # of this deal so far
    shown_hands: tuple[tuple[Card, ...], ...] = ()  # by seat, what is held of a declared hand; () before any
    wild_value: int | None = None  # what 7H counts while it is in a hand or on the table, if not 7

    @property
    def side(self) -> int | None:
        return None if self.seat is None else self.rules.side_of(self.seat)

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The cards in other hands or in the stock, apart from shown hands."""
        seen = set(self.hand).union(self.table, *self.piles, *self.shown_hands)
        return tuple(card for card in DECK if card not in seen)

    def value_of(self, card: Card) -> int:
        """What `card` counts in a capture now. That is `card.value`, except for a wild 7H."""
        return value_of(card, self.wild_value)

    def score(self) -> DealScore:
        """The score sheet of what has been captured and declared in this deal so far."""
        return score_deal(self.rules, self.piles, self.sweeps, declared_points(self.rules, self.declarations))

    def seat_of_play(self, index: int) -> int:
        """The seat that made `plays[index]`, for an index from 0."""
        return (self.dealer + 1 + index) % self.rules.seats

    def check(self, move: Move) -> Move:
        """`move` itself if it is legal for the viewer now. Raises IllegalMoveError."""
        if move in self.legal_moves:
            return move
        if not self.legal_moves:
            raise ValueError("it is not your turn")
        raise refusal(self.rules, self.hand, mask_of(self.table), move, self.wild_value)

    def parse_move(self, text: str) -> Move:
        """The legal move that a person means by `text`; a card alone will do when it has one move.

        Raises NotationError, IllegalMoveError or AmbiguousMoveError.
        """
        move = Move.parse(text)
        choices = () if move.captures else tuple(each for each in self.legal_moves if each.card == move.card)
        if len(choices) > 1:
            raise AmbiguousMoveError(choices)
        return choices[0] if choices else self.check(move)

    def __str__(self) -> str:
        """The position, with the turn counted within the deal, as on screens."""
        turn = min(len(self.plays) + 1, self.rules.turns)
        wild = f", {WILD_CARD} counts {self.wild_value}" if self.wild_value else ""
        return (
            f"{self.rules.preset}, deal {self.deal_number}, turn {turn}, seat {self.seat}: "
            f"hand {format_cards(self.hand) or '-'}, table {format_cards(self.table) or '-'}{wild}"
        )
