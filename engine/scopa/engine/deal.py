"""One deal, from the deck to the last card."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from scopa.engine.captures import MOVES_OF, refusal, takes_all_by_ace
from scopa.engine.cards import DECK, Card, cards_of, format_cards, mask_of
from scopa.engine.errors import IllegalMoveError, Violation
from scopa.engine.moves import Move
from scopa.engine.rules import Leftovers, Rules
from scopa.engine.scoring import DealScore, score_deal

_ALL = mask_of(DECK)
_make = tuple.__new__  # half the cost of a named tuple's constructor, on the hottest line of the engine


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
    leftovers: tuple[Card, ...] = ()
    leftovers_side: int | None = None  # who takes the leftovers, as things stand

    @staticmethod
    def start(rules: Rules, deck: Iterable[Card], dealer: int) -> Deal:
        """Deal the first hands and the table from `deck`, top first."""
        cards = tuple(deck)
        if len(cards) != len(DECK) or mask_of(cards) != _ALL:
            raise ValueError(_deck_fault(cards))
        if not 0 <= dealer < rules.seats:
            raise ValueError(f"the dealer must be a seat from 0 to {rules.seats - 1}, not {dealer}")
        dealt = rules.seats * rules.hand_size
        table = mask_of(cards[dealt : dealt + rules.table_size])
        hands, first = _hands(rules, cards, dealer, 0), (dealer + 1) % rules.seats
        return Deal(rules, cards, dealer, first, hands, table, ((),) * rules.sides, (0,) * rules.sides, ())

    @property
    def table(self) -> tuple[Card, ...]:
        return cards_of(self.table_mask)

    @property
    def is_over(self) -> bool:
        return not self.hands[self.to_move]

    @property
    def stock_size(self) -> int:
        """The number of cards not dealt yet."""
        return self.rules.turns - len(self.plays) - sum(map(len, self.hands))

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        moves_of, table = MOVES_OF[self.rules.capture], self.table_mask
        moves: tuple[Move, ...] = ()
        for card in self.hands[self.to_move]:
            moves += moves_of(card, table)
        return moves

    def check(self, move: Move) -> None:
        """Raise IllegalMoveError unless `move` is legal."""
        hand = self.hands[self.to_move]
        if not hand:
            raise IllegalMoveError("the deal is over", Violation.MATCH_OVER)
        if move.card not in hand or move not in MOVES_OF[self.rules.capture](move.card, self.table_mask):
            raise refusal(self.rules, hand, self.table_mask, move)

    def play(self, move: Move) -> Deal:
        """The deal after `move`. Raises IllegalMoveError."""
        rules, deck, dealer, seat, hands, table, piles, sweeps, plays, leftovers, taker = self
        card, hand = move.card, hands[seat]
        self.check(move)

        plays += (move,)
        last_turn = False
        if seat != dealer or len(hand) > 1:
            place, held = hand.index(card), list(hands)
            held[seat] = hand[:place] + hand[place + 1 :]
            hands = tuple(held)
        else:
            hands = _hands(rules, deck, dealer, rules.table_size + len(plays))
            last_turn = not hands[seat]

        if move._mask:
            table ^= move._mask
            taker = seat % rules.sides
            won = list(piles)
            won[taker] += (card, *move.captures)
            piles = tuple(won)
            if not table and not last_turn and not takes_all_by_ace(rules, move):
                sweeps = (*sweeps[:taker], sweeps[taker] + 1, *sweeps[taker + 1 :])
        else:
            table |= 1 << card

        if last_turn:
            if taker is None or rules.leftovers is Leftovers.LAST_PLAYER:
                taker = seat % rules.sides
            leftovers, table = cards_of(table), 0
            piles = (*piles[:taker], piles[taker] + leftovers, *piles[taker + 1 :])
        seat = (seat + 1) % rules.seats
        return _make(Deal, (rules, deck, dealer, seat, hands, table, piles, sweeps, plays, leftovers, taker))

    def score(self) -> DealScore:
        """The score sheet of what has been captured so far."""
        return score_deal(self.rules, self.piles, self.sweeps)

    def __repr__(self) -> str:
        return f"<Deal of {self.rules.preset}, {len(self.plays)} played, table {format_cards(self.table)}>"


def _hands(rules: Rules, deck: tuple[Card, ...], dealer: int, top: int) -> tuple[tuple[Card, ...], ...]:
    """Hands from `deck[top:]`, dealt one card at a time and starting after the dealer."""
    seats = rules.seats
    end = top + seats * rules.hand_size
    return tuple(
        [tuple(sorted(deck[top + (seat - dealer - 1) % seats : end : seats])) for seat in range(seats)]
    )


def _deck_fault(cards: tuple[Card, ...]) -> str:
    faults = [f"it has {len(cards)} cards"] if len(cards) != len(DECK) else []
    if twice := [card for card in DECK if cards.count(card) > 1]:
        faults.append(f"it repeats {format_cards(twice)}")
    if missing := cards_of(_ALL & ~mask_of(cards)):
        faults.append(f"it lacks {format_cards(missing)}")
    return f"a deck is the forty cards once each, but {' and '.join(faults)}"
