"""Which rules the house bots can play. The code that starts the server supplies this, as it has the bots."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from scopa.engine import Rules
from scopa.server.errors import Reason, Refusal

# Given a house bot's name and some rules: why it cannot play them, or None if it can.
Objection = Callable[[str, Rules], str | None]


class HouseBots(NamedTuple):
    names: Sequence[str]
    objection: Objection | None = None  # None if they all play any rules

    def able_to_play(self, rules: Rules) -> list[str]:
        return [name for name in self.names if not (self.objection and self.objection(name, rules))]

    def require_able(self, players: Iterable[str], rules: Rules) -> None:
        """Refuse `players` if one of them is a house bot that cannot play `rules`."""
        for player in players:
            if self.objection and player in self.names and (cause := self.objection(player, rules)):
                able = ", ".join(self.able_to_play(rules))
                raise Refusal(Reason.INVALID_RULES, f"{cause}; bots here that can: {able}" if able else cause)
