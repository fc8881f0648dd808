"""Messages as protobuf's JSON. Converting is done in Python, so a large message goes in paced pieces."""

import json
import re
from collections.abc import Iterator
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message

from scopa.server.api.requests import invalid
from scopa.server.pacing import Pacer
from scopa.server.settings import Limits
from scopa.server.text import one_line
from scopa.server.transport.http.json_values import holds_objects, to_dict

_BYTES_PER_MARK = 32  # a request has at most one comma or opening bracket for this many bytes of the limit
_MAX_PART = 500  # values in an item of one of a request's own lists, or in all its other fields together
_MAX_DEPTH = 20
_PIECE_VALUES, _PIECE_BYTES = 100, 1024  # converted at a time, from JSON and to it
_LARGE_REQUEST = 1 << 12  # bytes; parsed, a request can take many times its size, so these go one at a time

# Rough seconds of CPU.
_TEXT_BYTE_COST, _MARK_COST, _VALUE_COST, _MESSAGE_BYTE_COST = 0.003e-6, 0.2e-6, 5e-6, 0.35e-6

_write = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class JsonEncoding:
    def __init__(self, pacer: Pacer, limits: Limits) -> None:
        self._pacer = pacer
        self._max_marks = max(limits.max_request_bytes, Limits.max_request_bytes) // _BYTES_PER_MARK

    async def decode(self, kind: type[Message], data: bytes, caller: str) -> bytes:
        if len(data) < _LARGE_REQUEST:
            return await self._decode(kind, data, caller)
        async with self._pacer.at_most(1, (caller, "large JSON")):
            await self._pacer.wait(caller, _TEXT_BYTE_COST * len(data))
            return await self._decode(kind, data, caller)

    async def encode(self, kind: type[Message], data: bytes, caller: str) -> bytes:
        parts: list[bytes] = []
        await self._encode(kind.FromString(data), caller, parts)
        return b"".join(parts)

    async def _decode(self, kind: type[Message], data: bytes, caller: str) -> bytes:
        marks = sum(map(data.count, (b",", b"[", b"{")))
        if marks > self._max_marks:
            raise invalid(f"a JSON request may have {self._max_marks} commas and opening brackets")
        await self._pacer.wait(caller, _MARK_COST * marks)
        parts = []  # joined, serialized messages are one message with the items of all their lists
        for piece, values in _pieces(_parse(data)):
            await self._pacer.wait(caller, _VALUE_COST * values)
            parts.append(_serialize(kind, piece))
        return b"".join(parts)

    async def _encode(self, message: Message, caller: str, parts: list[bytes]) -> None:
        """Append the JSON of `message` to `parts`. A large message is emptied on the way."""
        size = message.ByteSize()
        await self._pacer.wait(caller, _MESSAGE_BYTE_COST * min(size, _PIECE_BYTES))
        if size <= _PIECE_BYTES:
            parts.append(_write(to_dict(message)).encode())
            return
        separator = b"{"
        for field, value in message.ListFields():
            if not holds_objects(field):
                continue
            parts.append(b'%b"%b":%b' % (separator, field.json_name.encode(), b"[" * field.is_repeated))
            for index, item in enumerate(value if field.is_repeated else [value]):
                parts.append(b"," if index else b"")
                await self._encode(item, caller, parts)
            parts.append(b"]" * field.is_repeated)
            message.ClearField(field.name)
            separator = b","
        rest = _write(to_dict(message)).encode()
        parts.append(b"}" if rest == b"{}" and separator == b"," else separator + rest[1:])


def _parse(data: bytes) -> dict[str, Any]:
    try:
        document = json.loads(data or b"{}", object_pairs_hook=_without_repeats)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise invalid(f"the request is not JSON: {one_line(str(error))}") from None
    if not isinstance(document, dict):
        raise invalid("the request is JSON, but not an object")
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        repeated = next(
            name for (name, _), kept in zip(pairs, [*members, None], strict=False) if name != kept
        )
        raise invalid(f'the field "{one_line(repeated[:100])}" is given twice')
    return members


def _pieces(document: dict[str, Any]) -> Iterator[tuple[dict[str, Any], int]]:
    """Small documents that add up to `document`, each with the number of its values."""
    _require_small(len(document))
    lists = {name: value for name, value in document.items() if isinstance(value, list) and len(value) > 1}
    others = {name: value for name, value in document.items() if name not in lists}
    yield others, _count_values(others)
    for name, items in lists.items():
        start = values = 0
        for end, item in enumerate(items, 1):
            values += _count_values(item)
            if values >= _PIECE_VALUES or end == len(items):
                yield {name: items[start:end]}, values
                start, values = end, 0


def _count_values(value: object) -> int:
    count, level = 1, [value]
    for _ in range(_MAX_DEPTH):
        below: list[object] = []
        for each in level:
            if isinstance(each, dict | list):
                _require_small(count := count + len(each))
                below += each.values() if isinstance(each, dict) else each
        if not (level := below):
            return count
    raise _too_deep()


def _require_small(values: int) -> None:
    if values > _MAX_PART:
        raise invalid(
            f"in JSON, a request's fields, or an item of one of its lists, may hold {_MAX_PART} values"
        )


def _too_deep() -> Exception:
    return invalid(f"the JSON is nested more than {_MAX_DEPTH} deep")


def _serialize(kind: type[Message], document: dict[str, Any]) -> bytes:
    try:
        return json_format.ParseDict(document, kind()).SerializeToString()
    except Exception as error:  # as in json_format.Parse: odd values raise more than ParseError
        # The library names every field on the way in. Only the last is kept, to fit a WebSocket's close.
        cause = re.sub(r"^(Failed to parse \w+ field: )+(?=Failed|Message type)", "", str(error)[:1000])
        raise invalid(one_line(cause)[:400].rstrip(".")) from None
