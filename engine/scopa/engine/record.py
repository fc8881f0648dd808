"""A match record, and the referee that replays one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scopa.engine.cards import Card
from scopa.engine.errors import RecordError
from scopa.engine.match import Match, Outcome, Termination
from scopa.engine.moves import Move
from scopa.engine.rules import Rules
from scopa.engine.shuffle import deck_for, draw_for_dealer, hash_seed, redeal_cause


class RecordedDeal(NamedTuple):
    deck: tuple[Card, ...]
    plays: tuple[Move, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """Everything needed to play a match again. docs/records.md gives the file format."""

    rules: Rules
    players: tuple[str, ...]  # by seat
    display_names: tuple[str, ...] = ()  # by seat, with "" for a player who has none; empty if none has
    first_dealer: int
    deals: tuple[RecordedDeal, ...]
    match_id: str | None = None
    seed: bytes | None = None
    seed_hash: str | None = None
    outcome: Outcome | None = None
    automatic_turns: tuple[int, ...] = ()  # those that a server played, counted from 1 through the match
    line: int | None = field(default=None, compare=False)  # where it starts in its file

    @staticmethod
    def of(
        match: Match, players: Sequence[str], match_id: str | None = None, display_names: Sequence[str] = ()
    ) -> Record:
        """The record of `match` so far. It holds the decks and the seed."""
        return Record(
            rules=match.rules,
            players=tuple(players),
            display_names=tuple(display_names) if any(display_names) else (),
            first_dealer=match.deals[0].dealer,
            deals=tuple(RecordedDeal(deal.deck, deal.plays) for deal in match.deals),
            match_id=match_id,
            seed=match.seed,
            seed_hash=hash_seed(match.seed) if match.seed else None,
            outcome=match.outcome,
        )

    def replay(self) -> Iterator[Match]:
        """Every state in order: each new deal, each move, and an early ending. Raises RecordError."""
        self._check_seed()
        match = None
        for number, (deck, plays) in enumerate(self.deals, 1):
            turn = None
            try:
                if match is None:
                    match = Match.from_deck(self.rules, deck, self.first_dealer)
                else:
                    match = match.next_deal(deck)
                self._check_deck(number, deck)
                yield match
                for turn, move in enumerate(plays, 1):  # noqa: B007 - the error below names the turn
                    match = match.play(move)
                    yield match
            except ValueError as error:
                raise RecordError(str(error), self.line, number, turn) from None
        if match is None:
            raise RecordError("the record has no deals", self.line)
        if (ended := self._ended(match)) is not match:
            yield ended

    def referee(self) -> Match:
        """The last state, once every move, the seed and the outcome are checked. Raises RecordError."""
        *_, last = self.replay()
        return last

    def _check_seed(self) -> None:
        if self.seed is None:
            return
        if self.seed_hash is not None and hash_seed(self.seed) != self.seed_hash:
            raise RecordError("the seed does not match its published hash", self.line)
        dealer, _ = draw_for_dealer(self.rules, self.seed)
        if dealer != self.first_dealer:
            raise RecordError(f"the seed makes seat {dealer} deal first, not {self.first_dealer}", self.line)

    def _check_deck(self, number: int, deck: tuple[Card, ...]) -> None:
        if cause := redeal_cause(self.rules, deck):
            raise ValueError(f"the table has {cause}, so these rules deal it again")
        if self.seed is not None and deck != deck_for(self.rules, self.seed, number):
            raise ValueError("the deck is not the one that the seed gives")

    def _ended(self, match: Match) -> Match:
        claimed = self.outcome
        if claimed is None:
            return match
        if match.outcome is None and claimed.termination is not Termination.SCORE:
            if claimed.termination in (Termination.ABORTED, Termination.CANCELLED):
                match = match.abort(claimed.detail)
            elif claimed.seat is not None and 0 <= claimed.seat < self.rules.seats:
                match = match.forfeit(claimed.seat, claimed.termination, claimed.detail)
            else:
                raise RecordError(f"an ending by {claimed.termination} needs the seat at fault", self.line)
        if match.outcome is None or match.outcome[:2] != claimed[:2]:
            found = _describe(match.outcome) if match.outcome else "no result yet"
            raise RecordError(f"the record claims {_describe(claimed)}, but play gives {found}", self.line)
        return match


def _describe(outcome: Outcome) -> str:
    winner = "no winner" if outcome.winner is None else f"a win for side {outcome.winner}"
    return f"{winner} ({outcome.termination})"
