"""Users' text, checked before it is kept or shown to others."""

import re
import unicodedata

from scopa.engine.errors import quote
from scopa.engine.text import printable
from scopa.server.errors import Reason, Refusal

_NAME = re.compile(r"[^\W_][\w.-]*")
_MAX_DETAIL = 500


def name_key(name: str) -> str:
    """What makes two names the same. Safe to look up, whatever `name` holds."""
    return one_line(unicodedata.normalize("NFKC", name[:1000])).casefold()


def valid_name(name: str, max_length: int) -> str:
    """`name` as it is kept. Its letters may be of any script."""
    tidy = unicodedata.normalize("NFKC", name.strip()[: 4 * max_length])
    if not _NAME.fullmatch(tidy) or len(tidy) > max_length:
        raise Refusal(
            Reason.INVALID_NAME,
            f"{quote(name)} cannot be a name: use 1 to {max_length} letters, digits, '_', '-' and '.', "
            "starting with a letter or digit",
        )
    return tidy


def one_line(text: str) -> str:
    """`text` cut short, without line breaks or control characters."""
    return " ".join(printable(text[:_MAX_DETAIL]).split())
