"""Rewrites messages for a screen, on which cards have suit symbols and turns count within their deal."""

import re

from scopa.engine.cards import Card
from scopa.engine.match import Outcome, Termination
from scopa.engine.rules import Rules

_NOTATION = re.compile(r"(?<![\dA-Za-wyz])[A2-7JQK][DHSC](?![\dA-Za-wyz])")
# Version 1.0 counted the turn in both of these through the match.
_SERVERS_TURN = re.compile(r"on turn (\d{1,9})\b(?! of deal)")
_POSITIONS_TURN = re.compile(r"(?<=, turn )\d{1,9}(?=, seat \d: hand )")  # in `str(view)`


def with_symbols(message: str) -> str:
    """A message from the engine or the server, with each card such as 4H written as 4♥."""
    return _NOTATION.sub(lambda found: found[0][0] + Card(found[0]).suit.symbol, message)


def detail_to_show(outcome: Outcome, rules: Rules) -> str:
    """The outcome's detail. It is rewritten if the server wrote it, or if a bot gave its position in it.

    Any other detail is a player's own words, in which AS need not be a card.
    """

    def deal_and_turn(found: re.Match[str]) -> str:
        deal, turn = divmod(int(found[1]) - 1, rules.turns)
        return f"on turn {turn + 1} of deal {deal + 1}"

    if outcome.termination in (Termination.TIME, Termination.ILLEGAL_MOVE):
        return with_symbols(_SERVERS_TURN.sub(deal_and_turn, outcome.detail))
    detail, positions = _POSITIONS_TURN.subn(
        lambda found: str((int(found[0]) - 1) % rules.turns + 1), outcome.detail
    )
    return with_symbols(detail) if positions else detail
