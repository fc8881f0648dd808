"""Makes up a unique name for a player who was given none."""

import base64
import hashlib
import re
from collections.abc import Iterator

from scopa.engine.names import is_name, is_name_character, name_key, plain_key

_ATTEMPTS = 20
_SUFFIX_LENGTH = 5


def made_up_names(display_name: str, seed: str, max_length: int) -> Iterator[str]:
    """Names to try in turn, such as `kovacs_eva-k3x7q`. The same arguments give the same names.

    Nothing is taken from the external id, which may be private, such as an email address. The suffix is
    always there, so that a provider's user cannot take a name such as `expert` or `admin`.
    """
    letters = "".join(filter(is_name_character, plain_key(name_key(display_name))))
    stem = re.sub("_+", "_", letters).strip("_")[: max(0, max_length - _SUFFIX_LENGTH - 1)].rstrip("_")
    stem = name_key(stem) if is_name(stem) else "player"
    for attempt in range(_ATTEMPTS):
        digest = hashlib.sha256(f"{attempt} {seed}".encode()).digest()
        suffix = base64.b32encode(digest).decode().lower()[: min(_SUFFIX_LENGTH, max_length)]
        yield name if len(name := f"{stem}-{suffix}") <= max_length else suffix
