"""A match: deals until one side has won."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from scopa.engine.cards import Card
from scopa.engine.deal import Deal
from scopa.engine.errors import IllegalMoveError, Violation
from scopa.engine.moves import Move
from scopa.engine.rules import PRESETS, Rules
from scopa.engine.scoring import leader, side_with_all_diamonds
from scopa.engine.shuffle import deck_for, draw_for_dealer, new_seed
from scopa.engine.view import View

_CAPPOTTO = "cappotto: all ten diamonds"


class Termination(StrEnum):
    """How a match ended, apart from who won."""

    SCORE = "score"  # it was played to its end: a side reached the target, or made a cappotto
    RESIGNATION = "resignation"
    TIME = "time"  # a clock ran out
    ILLEGAL_MOVE = "illegal_move"  # in a match where that forfeits
    ABANDONED = "abandoned"  # a turn went unanswered for the server's idle limit
    ABORTED = "aborted"  # stopped by the administrator or a ladder; nobody wins
    CANCELLED = "cancelled"  # it never started; nobody wins
    CRASH = "crash"  # in a ladder, a bot's process ended or it stayed away


class Outcome(NamedTuple):
    termination: Termination
    winner: int | None = None  # a side
    seat: int | None = None  # who resigned, forfeited or cancelled
    detail: str = ""


class Match(NamedTuple):
    """The whole state of a match, secrets included. Give a player `view(seat)`, never this."""

    deal: Deal  # the deal in play, or the last one
    seed: bytes | None  # None when the decks are given one by one
    deal_number: int
    totals: tuple[int, ...]  # by side
    earlier_deals: tuple[Deal, ...] = ()
    outcome: Outcome | None = None

    @staticmethod
    def start(rules: Rules = PRESETS["family"], seed: bytes | int | None = None) -> Match:
        """Draw for dealer and deal. The same seed (a number or 32 bytes) gives the same cards."""
        seed = new_seed(seed)
        dealer, _ = draw_for_dealer(rules, seed)
        return Match(Deal.start(rules, deck_for(rules, seed, 1), dealer), seed, 1, (0,) * rules.sides)

    @staticmethod
    def from_deck(rules: Rules, deck: Iterable[Card], dealer: int) -> Match:
        """A match on a given deck. After each deal it waits for `next_deal`."""
        return Match(Deal.start(rules, deck, dealer), None, 1, (0,) * rules.sides)

    @property
    def rules(self) -> Rules:
        return self.deal.rules

    @property
    def deals(self) -> tuple[Deal, ...]:
        return (*self.earlier_deals, self.deal)

    @property
    def turn(self) -> int:
        """The number of the next move, from 1 and counted through the whole match."""
        return (self.deal_number - 1) * self.deal.rules.turns + len(self.deal.plays) + 1

    @property
    def to_move(self) -> int | None:
        return self.deal.to_move if self.deal.legal_moves and not self.outcome else None

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        return () if self.outcome else self.deal.legal_moves

    def play(self, move: Move) -> Match:
        """The match after `move`, scored and dealt again if that ends a deal. Raises IllegalMoveError."""
        if self.outcome:
            self._require_unfinished()
        deal = self.deal.play(move)
        if deal.legal_moves:
            return tuple.__new__(Match, (deal,) + self[1:])  # noqa: RUF005 - quicker than unpacking
        totals = tuple(map(sum, zip(self.totals, deal.score().points, strict=True)))
        scored = self._replace(deal=deal, totals=totals)
        if deal.rules.cappotto and (winner := side_with_all_diamonds(deal.piles)) is not None:
            return scored._replace(outcome=Outcome(Termination.SCORE, winner, detail=_CAPPOTTO))
        winner = leader(totals)
        if winner is not None and totals[winner] >= deal.rules.target:
            return scored._replace(outcome=Outcome(Termination.SCORE, winner))
        if self.seed is None:
            return scored
        return scored.next_deal(deck_for(deal.rules, self.seed, self.deal_number + 1))

    def next_deal(self, deck: Iterable[Card]) -> Match:
        """Start the next deal, with the next dealer, in a match made by `from_deck`."""
        self._require_unfinished()
        if not self.deal.is_over:
            raise ValueError(f"deal {self.deal_number} is not over")
        deal = Deal.start(self.rules, deck, (self.deal.dealer + 1) % self.rules.seats)
        return Match(deal, self.seed, self.deal_number + 1, self.totals, self.deals)

    def forfeit(
        self, seat: int, termination: Termination = Termination.RESIGNATION, detail: str = ""
    ) -> Match:
        """End the match against the side of `seat`.

        Of the other sides the one with most points wins; if they are level, nobody does.
        """
        self._require_unfinished()
        self._require_seat(seat)
        loser = self.rules.side_of(seat)
        winner = leader([-1 if side == loser else total for side, total in enumerate(self.totals)])
        return self._replace(outcome=Outcome(termination, winner, seat, detail))

    def abort(self, detail: str = "") -> Match:
        """End the match with no winner."""
        self._require_unfinished()
        return self._replace(outcome=Outcome(Termination.ABORTED, detail=detail))

    def view(self, seat: int | None = None, clocks: tuple[float, ...] = ()) -> View:
        """What `seat` may see, or with None a spectator. The engine keeps no clocks, and passes these on."""
        if seat is not None:
            self._require_seat(seat)
        deal, to_move = self.deal, self.to_move
        # For speed, this works out `turn` and `stock_size` itself, and skips the named tuple's constructor.
        turns, played, hand_sizes = deal.rules.turns, len(deal.plays), tuple(map(len, deal.hands))
        fields = (
            deal.rules,
            seat,
            self.deal_number,
            (self.deal_number - 1) * turns + played + 1,
            deal.dealer,
            to_move,
            () if seat is None else deal.hands[seat],
            hand_sizes,
            turns - played - sum(hand_sizes),
            deal.table,
            deal.piles,
            deal.sweeps,
            self.totals,
            deal.plays,
            deal.legal_moves if seat is not None and seat == to_move else (),
            clocks,
            deal.opening,
            deal.declarations,
            deal.shown_hands,
            deal.wild_value,
        )
        return tuple.__new__(View, fields)

    def _require_unfinished(self) -> None:
        if self.outcome:
            raise IllegalMoveError("the match is over", Violation.MATCH_OVER)

    def _require_seat(self, seat: int) -> None:
        if not 0 <= seat < self.deal.rules.seats:
            raise ValueError(f"a seat is from 0 to {self.rules.seats - 1}, not {seat}")

    def __repr__(self) -> str:
        state = self.outcome or f"turn {self.turn}"
        return f"<Match of {self.rules.preset}, {'-'.join(map(str, self.totals))}, {state}>"
