"""One deal, from the deck to the last card."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, TypeVar

from scopa.engine.announcements import (
    HandDeclared,
    OpeningCaptured,
    declaration,
    declared_points,
    opening_capture,
)
from scopa.engine.captures import moves_on, refusal, takes_all_by_ace
from scopa.engine.cards import DECK, WILD_CARD, Card, cards_of, format_cards, mask_of, value_of
from scopa.engine.errors import IllegalMoveError, Violation
from scopa.engine.moves import Move
from scopa.engine.rules import CAPTURES_WITH_ACE_RULE, Leftovers, Opening, Rules
from scopa.engine.scoring import DealScore, score_deal

_T = TypeVar("_T")
_ALL = frozenset(DECK)
_make = tuple.__new__  # half the cost of a named tuple's constructor, which every move would pay
_score = lru_cache(maxsize=8)(score_deal)  # a deal is scored when it ends, and again for its event


class Deal(NamedTuple):
    """The whole state of a deal, hidden cards included. `hands` is by seat; `piles` and `sweeps` by side."""

    rules: Rules
    deck: tuple[Card, ...]
    dealer: int
    to_move: int
    hands: tuple[tuple[Card, ...], ...]
    table_mask: int
    piles: tuple[tuple[Card, ...], ...]
    sweeps: tuple[int, ...]
    plays: tuple[Move, ...]
    legal_moves: tuple[Move, ...]
    leftovers: tuple[Card, ...] = ()
    leftovers_side: int | None = None  # the side that captured last; at the end, who gets the leftovers
    opening: OpeningCaptured | None = None
    declarations: tuple[HandDeclared, ...] = ()  # in the order that they were made
    wild_value: int | None = None  # what 7H counts while it is in a hand or on the table, if not 7

    @staticmethod
    def start(rules: Rules, deck: Iterable[Card], dealer: int) -> Deal:
        """Deal the first hands and the table from `deck`, top first."""
        cards = tuple(deck)
        if len(cards) != len(DECK) or _ALL.difference(cards):
            raise ValueError(_deck_fault(cards))
        if not 0 <= dealer < rules.seats:
            raise ValueError(f"the dealer must be a seat from 0 to {rules.seats - 1}, not {dealer}")
        dealt = rules.seats * rules.hand_size
        table = mask_of(cards[dealt : dealt + rules.table_size])
        hands, first = _hands(rules, cards, dealer, 0), (dealer + 1) % rules.seats
        piles, sweeps = ((),) * rules.sides, (0,) * rules.sides
        legal = moves_on(rules.capture, hands[first], table, None)
        deal = Deal(rules, cards, dealer, first, hands, table, piles, sweeps, (), legal)
        if rules.opening is not Opening.NONE:
            deal = deal._after_opening()
        return deal._after_declarations() if rules.declarations else deal

    @property
    def table(self) -> tuple[Card, ...]:
        return cards_of(self.table_mask)

    @property
    def is_over(self) -> bool:
        return not self.legal_moves

    @property
    def stock_size(self) -> int:
        """The number of cards not dealt yet."""
        return self.rules.turns - len(self.plays) - sum(map(len, self.hands))

    @property
    def shown_hands(self) -> tuple[tuple[Card, ...], ...]:
        """By seat, what is still held of a declared hand. Empty until some hand has declared."""
        if not self.declarations:
            return ()
        declared = {card for each in self.declarations for card in each.cards}
        return tuple(hand if declared.issuperset(hand) else () for hand in self.hands)

    @property
    def sweeping_moves(self) -> tuple[Move, ...]:
        """The legal moves that would score a sweep."""
        taking_all = (move for move in self.legal_moves if len(move.captures) == self.table_mask.bit_count())
        return tuple(move for move in taking_all if self.play(move).sweeps != self.sweeps)

    def play(self, move: Move) -> Deal:
        """The deal after `move`. Raises IllegalMoveError."""
        (
            rules, deck, dealer, seat, hands, table, piles, sweeps, plays, legal, leftovers, taker,
            opening, declarations, wild_value,
        ) = self[:]  # the slice is a plain tuple, which unpacks faster  # fmt: skip
        for each in legal:  # nearly always `move` is one of these very objects, and `==` is far slower
            if each is move:
                break
        else:
            if move not in legal:
                raise self.refusal(move)
        card, hand = move.card, hands[seat]

        plays += (move,)
        last_turn = declaring = False
        if seat != dealer or len(hand) > 1:
            held = [*hands]
            if card is hand[0]:  # most cards are at one end of the hand, and a slice is faster than a list
                held[seat] = hand[1:]
            elif card is hand[-1]:
                held[seat] = hand[:-1]
            else:
                kept = [*hand]
                kept.remove(card)
                held[seat] = tuple(kept)
            hands = tuple(held)
        else:
            hands = _hands(rules, deck, dealer, rules.table_size + len(plays))
            last_turn = not hands[seat]
            declaring = rules.declarations and not last_turn

        if move.captures:
            table ^= move._mask
            taker = seat % rules.sides
            won = [*piles]
            won[taker] += (card,) + move.captures  # noqa: RUF005 - quicker than unpacking
            piles = tuple(won)
            if not table and self._is_sweep(card, last_turn):
                sweeps = _replaced(sweeps, taker, sweeps[taker] + 1)
            if wild_value and WILD_CARD in piles[taker]:
                wild_value = None
        else:
            table |= 1 << card

        if last_turn:
            if taker is None or rules.leftovers is Leftovers.LAST_PLAYER:
                taker = seat % rules.sides
            leftovers, table, wild_value = cards_of(table), 0, None
            piles = _replaced(piles, taker, piles[taker] + leftovers)
        seat = (seat + 1) % rules.seats
        legal = moves_on(rules.capture, hands[seat], table, wild_value)
        deal = _make(Deal, (
            rules, deck, dealer, seat, hands, table, piles, sweeps, plays, legal, leftovers, taker,
            opening, declarations, wild_value,
        ))  # fmt: skip
        return deal._after_declarations() if declaring else deal

    def refusal(self, move: Move) -> IllegalMoveError:
        """The error that explains why `move`, which is not in `legal_moves`, is illegal."""
        if self.is_over:
            return IllegalMoveError("the deal is over", Violation.MATCH_OVER)
        return refusal(self.rules, self.hands[self.to_move], self.table_mask, move, self.wild_value)

    def score(self) -> DealScore:
        """The score sheet of what has been captured so far."""
        declared = tuple(declared_points(self.rules, self.declarations)) if self.declarations else ()
        return _score(self.rules, self.piles, self.sweeps, declared)

    def _is_sweep(self, card: Card, last_turn: bool) -> bool:
        """Whether `card` scores a sweep by taking the whole table."""
        rules = self.rules
        if last_turn and not rules.last_sweep:
            return False
        if rules.ace_sweeps or rules.capture not in CAPTURES_WITH_ACE_RULE:
            return True
        return not takes_all_by_ace(
            rules.capture, value_of(card, self.wild_value), self.table_mask, self.wild_value
        )

    def _after_opening(self) -> Deal:
        """This new deal once the dealer has taken the table, if the rules give it to them."""
        opening = opening_capture(self.rules, self.dealer, self.table)
        if opening is None:
            return self
        side = self.rules.side_of(self.dealer)
        return self._replace(
            opening=opening,
            table_mask=0,
            piles=_replaced(self.piles, side, opening.cards),
            sweeps=_replaced(self.sweeps, side, opening.sweeps),
            leftovers_side=side,
            legal_moves=moves_on(self.rules.capture, self.hands[self.to_move], 0, None),
        )

    def _after_declarations(self) -> Deal:
        """This deal once its newly dealt hands have declared, in the order of play."""
        rules, declarations, wild_value = self.rules, self.declarations, self.wild_value
        for step in range(rules.seats):
            seat = (self.to_move + step) % rules.seats
            if declared := declaration(rules, seat, self.hands[seat]):
                declarations += (declared,)
                wild_value = declared.wild_value or wild_value
        legal = moves_on(rules.capture, self.hands[self.to_move], self.table_mask, wild_value)
        return self._replace(declarations=declarations, wild_value=wild_value, legal_moves=legal)

    def __repr__(self) -> str:
        return f"<Deal of {self.rules.preset}, {len(self.plays)} played, table {format_cards(self.table)}>"


def _hands(rules: Rules, deck: tuple[Card, ...], dealer: int, top: int) -> tuple[tuple[Card, ...], ...]:
    """Hands from `deck[top:]`, dealt one card at a time and starting after the dealer."""
    seats = rules.seats
    end = top + seats * rules.hand_size
    hands: tuple[tuple[Card, ...], ...] = ()
    for seat in range(seats):
        hand = [*deck[top + (seat - dealer - 1) % seats : end : seats]]
        hand.sort()  # faster than `sorted`
        hands += (tuple(hand),)
    return hands


def _replaced(values: tuple[_T, ...], index: int, value: _T) -> tuple[_T, ...]:
    return (*values[:index], value, *values[index + 1 :])


def _deck_fault(cards: tuple[Card, ...]) -> str:
    faults = [f"it has {len(cards)} cards"] if len(cards) != len(DECK) else []
    if twice := [card for card in DECK if cards.count(card) > 1]:
        faults.append(f"it repeats {format_cards(twice)}")
    if missing := sorted(_ALL.difference(cards)):
        faults.append(f"it lacks {format_cards(missing)}")
    return f"a deck is the forty cards once each, but {' and '.join(faults)}"
