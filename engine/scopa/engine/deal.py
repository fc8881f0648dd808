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

_ALL = frozenset(DECK)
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
    legal_moves: tuple[Move, ...]
    leftovers: tuple[Card, ...] = ()
    leftovers_side: int | None = None  # who takes the leftovers, as things stand

    @staticmethod
    def start(rules: Rules, deck: Iterable[Card], dealer: int) -> Deal:
        """Deal the first hands and the table from `deck`, top first."""
        cards = tuple(deck)
        if len(cards) != len(DECK) or set(cards) != _ALL:
            raise ValueError(_deck_fault(cards))
        if not 0 <= dealer < rules.seats:
            raise ValueError(f"the dealer must be a seat from 0 to {rules.seats - 1}, not {dealer}")
        dealt = rules.seats * rules.hand_size
        table = mask_of(cards[dealt : dealt + rules.table_size])
        hands, first = _hands(rules, cards, dealer, 0), (dealer + 1) % rules.seats
        piles, sweeps = ((),) * rules.sides, (0,) * rules.sides
        legal = MOVES_OF[rules.capture](hands[first], table)
        return Deal(rules, cards, dealer, first, hands, table, piles, sweeps, (), legal)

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

    def play(self, move: Move) -> Deal:
        """The deal after `move`. Raises IllegalMoveError."""
        # The slice is a plain tuple, which unpacks more quickly.
        rules, deck, dealer, seat, hands, table, piles, sweeps, plays, legal, leftovers, taker = self[:]
        if move not in legal:
            raise self.refusal(move)
        card, hand = move.card, hands[seat]

        plays += (move,)
        last_turn = False
        if seat != dealer or len(hand) > 1:
            kept, held = [*hand], [*hands]
            kept.remove(card)
            held[seat] = tuple(kept)
            hands = tuple(held)
        else:
            hands = _hands(rules, deck, dealer, rules.table_size + len(plays))
            last_turn = not hands[seat]

        if move.captures:
            table ^= move._mask
            taker = seat % rules.sides
            won = [*piles]
            won[taker] += (card,) + move.captures  # noqa: RUF005 - quicker than unpacking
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
        legal = MOVES_OF[rules.capture](hands[seat], table)
        return _make(
            Deal, (rules, deck, dealer, seat, hands, table, piles, sweeps, plays, legal, leftovers, taker)
        )

    def refusal(self, move: Move) -> IllegalMoveError:
        """The error that explains why `move`, which is not in `legal_moves`, is illegal."""
        if self.is_over:
            return IllegalMoveError("the deal is over", Violation.MATCH_OVER)
        return refusal(self.rules, self.hands[self.to_move], self.table_mask, move)

    def score(self) -> DealScore:
        """The score sheet of what has been captured so far."""
        return score_deal(self.rules, self.piles, self.sweeps)

    def __repr__(self) -> str:
        return f"<Deal of {self.rules.preset}, {len(self.plays)} played, table {format_cards(self.table)}>"


def _hands(rules: Rules, deck: tuple[Card, ...], dealer: int, top: int) -> tuple[tuple[Card, ...], ...]:
    """Hands from `deck[top:]`, dealt one card at a time and starting after the dealer."""
    seats = rules.seats
    end = top + seats * rules.hand_size
    hands: tuple[tuple[Card, ...], ...] = ()
    for seat in range(seats):
        hands += (tuple(sorted(deck[top + (seat - dealer - 1) % seats : end : seats])),)
    return hands


def _deck_fault(cards: tuple[Card, ...]) -> str:
    faults = [f"it has {len(cards)} cards"] if len(cards) != len(DECK) else []
    if twice := [card for card in DECK if cards.count(card) > 1]:
        faults.append(f"it repeats {format_cards(twice)}")
    if missing := sorted(_ALL.difference(cards)):
        faults.append(f"it lacks {format_cards(missing)}")
    return f"a deck is the forty cards once each, but {' and '.join(faults)}"
