"""Finds the players whom a user may have meant: `Niccolò` for `niccolo`, or `Anna_Maria` for `Anna Maria`.

Two names are similar if they have the same `plain_key`. Only exact keys are stored, so the search moves
through their index in order, and after each key jumps to the next text that could be similar. It therefore
reads only a few keys, however many players there are.
"""

import bisect
import functools
from collections.abc import Callable, Iterator

from scopa.engine.names import plain_forms, plain_key

_MAX_LOOKUPS = 60


def similar_keys(key: str, first_key_from: Callable[[str], str | None]) -> Iterator[str]:
    """The stored keys that are similar to `key`, in order.

    `first_key_from(text)` gives the smallest stored key that is not less than `text`.
    """
    wanted = plain_key(key)
    start = _next_candidate("", wanted) if wanted else None
    for _ in range(_MAX_LOOKUPS):
        found = None if start is None else first_key_from(start)
        if found is None:
            return
        if plain_key(found) == wanted:
            yield found
        start = _next_candidate(found, wanted)


def _next_candidate(key: str, wanted: str) -> str | None:
    """The first text after `key` with which a spelling of `wanted` can start."""
    for length in range(len(key), -1, -1):
        done = plain_key(key[:length])
        if wanted.startswith(done):
            choices = _first_characters(wanted[len(done) :][:2])
            later = bisect.bisect_right(choices, key[length : length + 1])
            if later < len(choices):
                return key[:length] + choices[later]
    return None


@functools.lru_cache(maxsize=1024)
def _first_characters(start: str) -> list[str]:
    """In order, the characters that can come first in a text whose plain form begins with `start`."""
    return sorted({*start[:1], *(each for each, form in plain_forms().items() if start.startswith(form))})
