"""Checks the labels that a backend puts on a match, or looks for."""

from collections.abc import Mapping

from scopa.engine.errors import quote
from scopa.engine.text import printable
from scopa.server.api.requests import invalid
from scopa.server.store.specs import Labels

_MAX_COUNT, _MAX_KEY, _MAX_VALUE = 16, 64, 256  # labels, and characters
_MAX_BYTES = 2048  # of all keys and values together, because every snapshot of the match carries them


def labels_of(labels: Mapping[str, str]) -> Labels:
    if len(labels) > _MAX_COUNT:
        raise invalid(f"there are {len(labels)} labels, and the limit is {_MAX_COUNT}")
    for key, value in labels.items():
        if not 0 < len(key) <= _MAX_KEY:
            raise invalid(f"a label's key has 1 to {_MAX_KEY} characters, and {quote(key)} has {len(key)}")
        if len(value) > _MAX_VALUE:
            raise invalid(
                f"the label {quote(key)} has {len(value)} characters, and the limit is {_MAX_VALUE}"
            )
        if printable(key + value) != key + value:
            raise invalid(f"the label {quote(key)} has a control character or a line break")
    if (size := sum(len((key + value).encode()) for key, value in labels.items())) > _MAX_BYTES:
        raise invalid(f"the labels have {size} bytes together, and the limit is {_MAX_BYTES}")
    return tuple(sorted(labels.items()))
