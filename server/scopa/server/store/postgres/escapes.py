"""Keeps any text in a database whose encoding lacks some characters, such as LATIN1.

Such a character is stored as DEL and six hexadecimal digits. Version 1.0 accepted these databases, and never
stored a DEL, because it removes control characters from users' text.
"""

import re

_MARK = "\x7f"
_ESCAPABLE = re.compile("[^\x00-\x7e]")
_ESCAPE = re.compile(f"{_MARK}([0-9a-f]{{6}})")


def escape(text: str, codec: str) -> str:
    """`text` with only characters that the Python `codec` has."""

    def stored(match: re.Match[str]) -> str:
        char = match[0]
        fits = char != _MARK and char.encode(codec, "ignore").decode(codec) == char
        return char if fits else f"{_MARK}{ord(char):06x}"

    return _ESCAPABLE.sub(stored, text)


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
