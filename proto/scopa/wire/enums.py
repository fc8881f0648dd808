"""Enums. A member has the same name in Python and in the protocol, apart from the protocol's prefix."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, Generic, TypeVar

from scopa.engine import Category, Termination
from scopa.v1 import match_pb2, score_pb2

_E = TypeVar("_E", bound=StrEnum)


class EnumCodec(Generic[_E]):
    def __init__(self, members: Iterable[_E], wire_enum: Any) -> None:
        prefix = wire_enum.Name(0).removesuffix("UNSPECIFIED")
        self._name = prefix.lower().rstrip("_")
        self._numbers = {member: wire_enum.Value(prefix + member.name) for member in members}
        self._members = {number: member for member, number in self._numbers.items()}

    def encode(self, member: _E) -> Any:
        return self._numbers[member]

    def decode(self, number: int) -> _E:
        """A value from a later version becomes one that equals no member, and reads as `unknown_N`."""
        if number in self._members:
            return self._members[number]
        unknown = str.__new__(type(next(iter(self._numbers))), f"unknown_{number}")
        unknown._name_, unknown._value_ = unknown.upper(), f"unknown_{number}"
        return unknown

    def require(self, number: int) -> _E:
        """For a request. Raises ValueError, with the valid choices."""
        if number not in self._members:
            choices = ", ".join(member.name.lower() for member in self._numbers)
            raise ValueError(f"unknown {self._name} {number}: choose from {choices}")
        return self._members[number]

    def knows(self, number: int) -> bool:
        return number in self._members


CATEGORY = EnumCodec(Category, score_pb2.Category)
TERMINATION = EnumCodec(Termination, match_pb2.Termination)
