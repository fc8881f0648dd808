"""json_format.MessageToDict, several times faster for the kinds of field that a move's events have."""

from collections.abc import Callable
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

_Convert = Callable[[Any], Any]

_UNCHANGED = (
    FieldDescriptor.TYPE_BOOL,
    FieldDescriptor.TYPE_INT32,
    FieldDescriptor.TYPE_STRING,
    FieldDescriptor.TYPE_UINT32,
)

_members: dict[FieldDescriptor, tuple[str, _Convert | None]] = {}  # each field's name and converter


def to_dict(message: Message) -> dict[str, Any]:
    members = {}
    for field, value in message.ListFields():
        name, convert = _members.get(field) or _members.setdefault(
            field, (field.json_name, _converter(field))
        )
        members[name] = convert(value) if convert else value
    return members


def holds_objects(field: FieldDescriptor) -> bool:
    """Whether its values are ordinary messages. Maps and protobuf's own types have special forms in JSON."""
    inner = field.message_type
    return bool(inner and not inner.GetOptions().map_entry and inner.file.package != "google.protobuf")


def _converter(field: Any) -> _Convert | None:
    if field.type in _UNCHANGED:
        return (lambda values: values[:]) if field.is_repeated else None
    if holds_objects(field):
        return (lambda values: list(map(to_dict, values[:]))) if field.is_repeated else to_dict
    if field.enum_type:
        name_of = {each.number: each.name for each in reversed(field.enum_type.values)}.get
        if field.is_repeated:
            return lambda values: [name_of(number, number) for number in values[:]]
        return lambda number: name_of(number, number)
    kind = GetMessageClass(field.containing_type)
    return lambda value: json_format.MessageToDict(kind(**{field.name: value}))[field.json_name]
