"""Sorts a ladder's forfeits by bot, cause and reason."""

import re
from collections.abc import Iterable

from scopa.client.ladders import LadderResult
from scopa.engine import Outcome, Termination

_CRASH, _TIME, _ILLEGAL_MOVE = "Crashed", "Ran out of time", "Made an illegal move"
_BY_TERMINATION = {
    Termination.CRASH: _CRASH,
    Termination.TIME: _TIME,
    Termination.ABANDONED: _TIME,
    Termination.ILLEGAL_MOVE: _ILLEGAL_MOVE,
    Termination.RESIGNATION: "Resigned",
}
# A termination is often too coarse: a strategy that fails resigns, and on a server so does a stdio bot.
# The first words of the detail then give the real cause.
_BY_DETAIL = {
    r"the strategy('s supports_rules)? raised ": "Raised an exception",
    r"the strategy chose the illegal move |it answered |it printed two moves ": _ILLEGAL_MOVE,
    r"the strategy returned ": "Returned something that is not a move",
    r"\S+ cannot play ": "Cannot play these rules",
    r"it went over its limit ": "Went over a limit",
    r"it waits for more input ": "Did not answer",
    r"its time ran out": _TIME,
    r"(its process exited with code 1: )?cannot load |it did not (load|read its input) ": "Did not start",
    r"not connected ": "Was not connected",
    r"its process ": _CRASH,
}
# What differs from one match to the next when the same thing goes wrong: the position, cards and numbers.
# The line of an exception stays, since another line is another mistake.
_PARTICULARS = re.compile(r"; \w+, deal \d.*|\b[A2-7JQK][DHSC](x\S+)?\b|(?<!line )(?<!code )\b\d+")


def cause_of(outcome: Outcome) -> str:
    """The title of a forfeit."""
    by_detail = (cause for start, cause in _BY_DETAIL.items() if re.match(start, outcome.detail))
    return next(by_detail, None) or _BY_TERMINATION.get(outcome.termination, "Forfeited")


def loser_of(result: LadderResult) -> str:
    return result.players[1 - (result.outcome.winner or 0)]


def winner_of(result: LadderResult) -> str:
    return result.players[result.outcome.winner or 0]


def is_forfeit(result: LadderResult) -> bool:
    return result.outcome.termination is not Termination.SCORE


def by_bot_and_cause(results: Iterable[LadderResult]) -> dict[str, dict[str, list[LadderResult]]]:
    """The forfeits among `results`."""
    found: dict[str, dict[str, list[LadderResult]]] = {}
    for result in filter(is_forfeit, results):
        found.setdefault(loser_of(result), {}).setdefault(cause_of(result.outcome), []).append(result)
    return found


def by_reason(forfeits: Iterable[LadderResult]) -> list[list[LadderResult]]:
    """Groups of forfeits whose details say the same but for particulars. The largest comes first."""
    groups: dict[str, list[LadderResult]] = {}
    for result in forfeits:
        groups.setdefault(_PARTICULARS.sub("", result.outcome.detail), []).append(result)
    return sorted(groups.values(), key=len, reverse=True)
