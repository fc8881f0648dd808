"""Unguessable ids that sort by age, so lists are in order, and live matches are adjacent in an index."""

import re
import secrets

_DIGITS = "0123456789abcdefghjkmnpqrstvwxyz"
_ID = re.compile(f"[{_DIGITS}]{{20}}")
AFTER_ALL = "z" * 20


def new_id(now_ms: int) -> str:
    """45 bits of time, then 55 random bits."""
    number = now_ms << 55 | secrets.randbits(55)
    return "".join(_DIGITS[number >> shift & 31] for shift in range(95, -5, -5))


def created_ms(an_id: str) -> int:
    return sum(_DIGITS.index(digit) << 5 * place for place, digit in enumerate(reversed(an_id[:9])))


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None
