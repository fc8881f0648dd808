"""Rewrites messages as a later server might send them: with events, updates and fields that v1 lacks.

An unknown event comes before each real one. To keep the numbers free of gaps, event N becomes 2N.
"""

from collections.abc import Iterator
from typing import Any

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from scopa.v1 import events_pb2, game_service_pb2

_UNKNOWN_FIELD = b"\xc2\x3e\x02\x08\x01"  # number 1000, holding a small message
_METHODS = {
    f"/scopa.v1.GameService/{method.name}": method
    for method in game_service_pb2.DESCRIPTOR.services_by_name["GameService"].methods
}


def request(method: str, data: bytes) -> bytes:
    if method not in _METHODS:
        return data
    message = GetMessageClass(_METHODS[method].input_type).FromString(data)
    for part in _parts(message):
        if getattr(part, "after_sequence", 0):
            part.after_sequence //= 2
    return message.SerializeToString()


def response(method: str, data: bytes) -> bytes:
    if method not in _METHODS:
        return data
    message: Any = GetMessageClass(_METHODS[method].output_type).FromString(data)
    for part in list(_parts(message)):
        if getattr(part, "sequence", 0):
            part.sequence *= 2
        if part.DESCRIPTOR.name in ("Snapshot", "View"):
            part.MergeFromString(_UNKNOWN_FIELD)
    if hasattr(message, "updates"):
        updates = [each for update in message.updates for each in (_unknown_before(update), update)]
        message.ClearField("updates")
        message.updates.extend(updates)
    return bytes(message.SerializeToString())


def json_object(members: dict[str, Any]) -> dict[str, Any]:
    """For each object of a JSON response: add a member where `response` adds an unknown field."""
    unknown_kinds = [each for each in members.get("updates", ()) if not each]
    if members.get("event", {}).keys() == {"matchId", "sequence"}:
        unknown_kinds.append(members["event"])
    for each in (*unknown_kinds, *(members[name] for name in ("snapshot", "view") if name in members)):
        each["addedLater"] = {"count": 1}
    return members


def _unknown_before(update: events_pb2.Update) -> events_pb2.Update:
    if not update.HasField("event"):
        return events_pb2.Update.FromString(_UNKNOWN_FIELD)
    event = events_pb2.Event.FromString(_UNKNOWN_FIELD)
    event.match_id, event.sequence = update.event.match_id, update.event.sequence - 1
    return events_pb2.Update(event=event)


def _parts(message: Message) -> Iterator[Any]:
    """The message and every message in it."""
    yield message
    for field, value in message.ListFields():
        if field.message_type:
            for each in [value] if isinstance(value, Message) else value:
                yield from _parts(each)
