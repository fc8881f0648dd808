"""Finds the players whom a user may have meant: `Niccolò` for `niccolo`, or `Anna_Maria` for `Anna Maria`.

Two names are similar if they differ only in accents, apostrophes and the sign between their words. Only exact
keys are stored, so the search moves through their index in order, and after each key jumps to the next text
that could be similar. It therefore reads only a few keys, however many players there are.
"""

import bisect
import functools
import unicodedata
from collections.abc import Callable, Iterator

_MAX_LOOKUPS = 60
_PUNCTUATION = {" ": "_", "-": "_", ".": "_", "'": "", "’": ""}
# Letters that Unicode does not write as a base letter with an accent.
_PLAIN_LETTERS = str.maketrans(
    {"æ": "ae", "ð": "d", "đ": "d", "ħ": "h", "ı": "i", "ł": "l", "ø": "o", "œ": "oe", "þ": "th", "ŧ": "t"}
)
_LAST_ACCENTED = 0x30FF  # the end of Katakana; later scripts have no accented letters in everyday use


def similar_keys(key: str, first_key_from: Callable[[str], str | None]) -> Iterator[str]:
    """The stored keys that are similar to `key`, in order.

    `first_key_from(text)` gives the smallest stored key that is not less than `text`.
    """
    wanted = plain(key)
    start = _next_candidate("", wanted) if wanted else None
    for _ in range(_MAX_LOOKUPS):
        found = None if start is None else first_key_from(start)
        if found is None:
            return
        if plain(found) == wanted:
            yield found
        start = _next_candidate(found, wanted)


def plain(key: str) -> str:
    """`key` without accents and apostrophes, and with `_` between its words."""
    forms = _plain_forms()
    return "".join(forms.get(character, character) for character in key)


def _next_candidate(key: str, wanted: str) -> str | None:
    """The first text after `key` with which a spelling of `wanted` can start."""
    for length in range(len(key), -1, -1):
        done = plain(key[:length])
        if wanted.startswith(done):
            choices = _first_characters(wanted[len(done) :][:2])
            later = bisect.bisect_right(choices, key[length : length + 1])
            if later < len(choices):
                return key[:length] + choices[later]
    return None


@functools.lru_cache(maxsize=1024)
def _first_characters(start: str) -> list[str]:
    """In order, the characters that can come first in a text whose plain form begins with `start`."""
    return sorted({*start[:1], *(each for each, form in _plain_forms().items() if start.startswith(form))})


@functools.cache
def _plain_forms() -> dict[str, str]:
    """The plain form of each character that has another: at most two letters, or none."""
    forms = dict(_PUNCTUATION)
    for character in map(chr, range(0x80, _LAST_ACCENTED + 1)):
        parts = unicodedata.normalize("NFD", character)
        form = "".join(each for each in parts if not unicodedata.combining(each)).translate(_PLAIN_LETTERS)
        if form != character and len(form) <= 2:
            forms[character] = form
    return forms
