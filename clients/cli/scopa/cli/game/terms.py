"""Everything that a person agrees to by taking a seat in a match."""

from collections.abc import Sequence

from scopa.cli.game.rulebook import title
from scopa.cli.game.terminal import WIDTH, wrapped
from scopa.client import MatchInfo, TimeControl
from scopa.engine.display_names import in_full

_LABEL = 7
_NO_LIMIT = 30 * 86400  # a limit for one turn that is too long to be worth a mention


def terms(match: MatchInfo, players: Sequence[str], me: str | None, turn_limit: float) -> list[str]:
    """The lines to show. `players` are the names to show, and `turn_limit` is the server's, in seconds."""
    me, players = _in_full(match, players, me)
    creator = "you" if players[0] == me else players[0] or "its creator"
    rules = match.rules
    lines = {
        "Rules": title(rules) + ("" if "target" in rules.overrides else f", target {rules.target}"),
        "Seats": _seats(players, me, rules.sides),
        "Clock": _clock(match.time_control),
        "Turn": _turn_limit(match),
        "Limit": f"a turn that takes {duration(turn_limit)} loses the match"
        if turn_limit < _NO_LIMIT
        else "",
        "Cards": f"{creator} chose the seed, and so can know every card"
        if match.seed_chosen
        else "shuffled in secret by the server",
        "Watch": "private: only its players can see it" if match.private else "public: anyone can watch",
        "Ladder": f"it counts for {match.ladder_id}" if match.ladder_id else "",
        "Moves": "an illegal move loses the match" if match.illegal_move_forfeits else "",
    }
    return [
        f"  {'' if number else label:{_LABEL}}{part.plain}"
        for label, text in lines.items()
        if text
        for number, part in enumerate(wrapped(text, width=WIDTH - _LABEL - 2))
    ]


def named_in_full(match: MatchInfo, seat: int) -> str:
    """Always with the unique name, because a display name could imitate that of somebody who is not here."""
    return in_full(match.players[seat], match.display_names[seat] if match.display_names else "")


def _in_full(match: MatchInfo, players: Sequence[str], me: str | None) -> tuple[str | None, list[str]]:
    full = {player: named_in_full(match, seat) for seat, player in enumerate(match.players)}
    return me and full.get(me, me), [full.get(player, player) for player in players]


def duration(seconds: float) -> str:
    units = {"day": 86400, "hour": 3600, "minute": 60}
    unit = next((name for name, size in units.items() if seconds and seconds % size == 0), "second")
    count = seconds / units.get(unit, 1)
    return f"{count:g} {unit}{'s' * (count != 1)}"


def _clock(clock: TimeControl | None) -> str:
    if clock is None or not clock.reserve:
        return "none"
    increment = f", plus {duration(clock.increment)} a move" if clock.increment else ""
    return f"{duration(clock.reserve)} each{increment}; running out loses the match"


def _turn_limit(match: MatchInfo) -> str:
    if not (match.time_control and match.time_control.turn_limit):
        return ""
    unless = ", unless a partner plays on" if match.rules.seats > match.rules.sides else ""
    limit = duration(match.time_control.turn_limit)
    return f"after {limit} a move is made for you; missing three turns in a row loses the match{unless}"


def _seats(players: Sequence[str], me: str | None, side_count: int) -> str:
    """Somebody who has no seat yet is shown in the first open one, which is the one that they would get.

    A player with several seats has the number of each after their name, as on the board.
    """
    names = [
        "you" if name == me else f"{name} {seat}" if name and players.count(name) > 1 else name
        for seat, name in enumerate(players, 1)
    ]
    if me and me not in players and "" in names:
        names[names.index("")] = "you"
    sides = (names[side::side_count] for side in range(side_count))
    return " against ".join(" & ".join(name or "(open)" for name in side) for side in sides)
