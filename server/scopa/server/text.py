"""Users' text, checked before it is kept or shown to others."""

from scopa.engine import names
from scopa.engine.errors import quote
from scopa.engine.text import printable
from scopa.server.errors import Reason, Refusal

_MAX_DETAIL = 500


def name_key(name: str) -> str:
    """The key under which a name is stored. It is safe to look up, whatever `name` holds."""
    return names.name_key(one_line(name))


def valid_name(name: str, max_length: int) -> str:
    """`name` as it is stored. Its letters may be of any script."""
    tidy = names.normal_name(name.strip()[: 4 * max_length])
    if not names.is_name(tidy) or len(tidy) > max_length:
        raise Refusal(
            Reason.INVALID_NAME,
            f"{quote(name)} cannot be a name: use 1 to {max_length} letters, digits, '_', '-' and '.', "
            "starting with a letter or digit",
        )
    return tidy


def one_line(text: str) -> str:
    """`text` cut short, without line breaks or control characters."""
    return " ".join(printable(text[:_MAX_DETAIL]).split())
