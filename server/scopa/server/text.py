"""Users' text, checked before it is kept or shown to others."""

import unicodedata

from scopa.engine import names
from scopa.engine.errors import quote
from scopa.engine.text import printable
from scopa.server.errors import Reason, Refusal

MAX_EXTERNAL_ID = 255  # OpenID Connect's limit on `sub`
_MAX_DETAIL, _MAX_DISPLAY_NAME = 500, 64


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


def is_external_id(text: str) -> bool:
    """Any text that a database can store. It is compared exactly."""
    return 0 < len(text) <= MAX_EXTERNAL_ID and not any(c == "\0" or "\ud800" <= c <= "\udfff" for c in text)


def valid_external_id(text: str) -> str:
    if not is_external_id(text) or text.isspace():
        message = f"{quote(text)} cannot be an external id: use text of 1 to {MAX_EXTERNAL_ID} characters"
        raise Refusal(Reason.INVALID_REQUEST, message)
    return text


def valid_display_name(text: str) -> str:
    if len(unicodedata.normalize("NFC", one_line(text))) > _MAX_DISPLAY_NAME:
        raise Refusal(Reason.INVALID_NAME, f"a display name has at most {_MAX_DISPLAY_NAME} characters")
    return tidy_display_name(text)


def tidy_display_name(text: str) -> str:
    """One line of printable text, cut short if need be."""
    return unicodedata.normalize("NFC", one_line(text))[:_MAX_DISPLAY_NAME].rstrip()


def one_line(text: str) -> str:
    """`text` cut short, without line breaks or control characters."""
    return " ".join(printable(text[:_MAX_DETAIL]).split())
