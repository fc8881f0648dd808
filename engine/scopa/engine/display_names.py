"""Chooses what to call players on a screen, given their unique names and their display names."""

import unicodedata
from collections.abc import Sequence
from itertools import zip_longest

from scopa.engine.names import name_key, plain_key
from scopa.engine.text import one_line

_ALIKE = str.maketrans("i1|0", "lllo", "_")
_SCREEN_WORDS = ("you",)  # what a screen calls its viewer


def shown_names(players: Sequence[str], display_names: Sequence[str]) -> tuple[str, ...]:
    """For each player, their display name or else their name. `display_names` may be shorter, or empty.

    A display name that could be mistaken for another of these players has the name beside it.
    """
    if not any(display_names):
        return tuple(players)
    shown = {player: one_line(name) for player, name in zip_longest(players, display_names, fillvalue="")}
    outlines = {player: _outline(name) for player, name in shown.items() if name}
    others = [*outlines.items(), *((player, _outline(player)) for player in (*shown, *_SCREEN_WORDS))]

    def choose(player: str) -> str:
        if player not in outlines:
            return player
        own = outlines[player]
        confusable = any(other != player and _look_alike(own, outline) for other, outline in others)
        # With a bracket, it could imitate another player's `in_full`.
        return in_full(player, shown[player]) if confusable or "(" in own or not own else shown[player]

    return tuple(map(choose, players))


def in_full(player: str, display_name: str) -> str:
    """Such as `Kovács Éva (eva7)`. Use it where it matters who exactly somebody is."""
    return f"{one_line(display_name)} ({player})" if display_name not in ("", player) else player


def _outline(name: str) -> str:
    """Without case, accents and separators, and with one spelling for Latin letters that look the same."""
    return plain_key(name_key(name)).replace("rn", "m").translate(_ALIKE)


def _look_alike(one: str, other: str) -> bool:
    """Letters of different scripts are taken to look the same, as Latin `a` and Cyrillic `а` do."""
    return len(one) == len(other) and all(
        a == b or _script(a) != _script(b) for a, b in zip(one, other, strict=True)
    )


def _script(character: str) -> str:
    """Such as CYRILLIC: the first word of the character's Unicode name."""
    return "LATIN" if character.isascii() else unicodedata.name(character, "").partition(" ")[0]
