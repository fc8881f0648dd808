"""The match that the flags of `scopa play` ask for, and how it compares with other people's challenges."""

from collections.abc import Sequence
from typing import NamedTuple

from scopa.bot.loading import LEVELS
from scopa.client import MatchInfo, TimeControl
from scopa.engine import Rules
from scopa.engine.names import name_key


class MatchRequest(NamedTuple):
    rules: Rules
    insists: bool  # a flag chose rules or a clock, so a challenge must have exactly those
    opponents: tuple[str, ...]  # as they were typed
    clock: TimeControl | None
    private: bool
    open_seats: bool
    seed: int | None

    @staticmethod
    def rematch(match: MatchInfo, opponents: Sequence[str]) -> "MatchRequest":
        """The same match again, but with new cards even if its seed was chosen."""
        return MatchRequest(
            match.rules, True, tuple(opponents), match.time_control, match.private, False, None
        )

    @property
    def invitees(self) -> tuple[str, ...]:
        """The last opponent takes the seats that are left, unless they are to stay open."""
        spare = 0 if self.open_seats else self.rules.seats - 1 - len(self.opponents)
        return self.opponents + self.opponents[-1:] * spare

    @property
    def queues(self) -> bool:
        return not (self.opponents or self.private or self.open_seats or self.seed is not None)

    def wants_challenger(self, challenge: MatchInfo) -> bool:
        return self.queues or name_key(challenge.players[0]) in map(name_key, self.opponents)

    def allows(self, challenge: MatchInfo) -> bool:
        """Whether no flag rules the challenge out."""
        if (self.private and not challenge.private) or (self.queues and challenge.seed_chosen):
            return False
        return self.wants_challenger(challenge) and (not self.insists or self.has_terms_of(challenge))

    def has_terms_of(self, match: MatchInfo) -> bool:
        return (match.rules, match.time_control) == (self.rules, self.clock)

    def describes(self, challenge: MatchInfo, me: str) -> bool:
        """Whether the challenge is exactly what was asked for, so that the person need not be asked again."""
        if challenge.seed_chosen or challenge.illegal_move_forfeits or challenge.ladder_id:
            return False
        others = list(map(name_key, seated_after(challenge.players, challenge.players.index(me))))
        same_seats = self.queues or others == list(map(name_key, self.invitees))
        return same_seats and self.has_terms_of(challenge) and challenge.private == self.private


def seated_after(players: Sequence[str], seat: int) -> tuple[str, ...]:
    """The players of the other seats, in the order of play."""
    return (*players[seat + 1 :], *players[:seat])


def names_as_typed(players: Sequence[str], opponents: Sequence[str]) -> tuple[str, ...]:
    """`players`, with each bot that `--vs` named by its level, such as easy, called by that level."""
    typed = ["", *map(name_key, opponents)]
    levels = (typed[min(seat, len(typed) - 1)] for seat in range(len(players)))
    return tuple(
        level if LEVELS.get(level) == name else name for name, level in zip(players, levels, strict=True)
    )
