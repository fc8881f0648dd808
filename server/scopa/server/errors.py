"""The errors that the server reports to callers and to its operator."""

from enum import Enum, IntEnum
from typing import Self


class StartupError(Exception):
    """The server cannot run as configured. The message names the cause."""


class Code(IntEnum):
    """The status codes that the server uses, numbered as in google.rpc.Code."""

    OK = 0
    CANCELLED = 1
    INVALID_ARGUMENT = 3
    NOT_FOUND = 5
    ALREADY_EXISTS = 6
    PERMISSION_DENIED = 7
    RESOURCE_EXHAUSTED = 8
    FAILED_PRECONDITION = 9
    OUT_OF_RANGE = 11
    INTERNAL = 13
    UNAVAILABLE = 14
    UNAUTHENTICATED = 16


class Reason(Enum):
    """Each ErrorReason of errors.proto, which documents them, with its status code."""

    code: Code

    def __new__(cls, code: Code) -> Self:
        reason = object.__new__(cls)
        reason._value_ = len(cls.__members__)  # unique, or Enum would merge reasons with the same code
        reason.code = code
        return reason

    INVALID_REQUEST = Code.INVALID_ARGUMENT
    INVALID_NAME = Code.INVALID_ARGUMENT
    INVALID_RULES = Code.INVALID_ARGUMENT
    REQUEST_ID_REUSED = Code.INVALID_ARGUMENT
    CURSOR_AHEAD = Code.OUT_OF_RANGE
    CURSOR_EXPIRED = Code.OUT_OF_RANGE
    TOKEN_MISSING = Code.UNAUTHENTICATED
    TOKEN_INVALID = Code.UNAUTHENTICATED
    TOKEN_EXPIRED = Code.UNAUTHENTICATED
    PLAYER_SUSPENDED = Code.PERMISSION_DENIED
    ADMIN_ONLY = Code.PERMISSION_DENIED
    REGISTRATION_CLOSED = Code.PERMISSION_DENIED
    NOT_SEATED = Code.PERMISSION_DENIED
    NAME_TAKEN = Code.ALREADY_EXISTS
    EXTERNAL_ID_TAKEN = Code.ALREADY_EXISTS
    PLAYER_NOT_FOUND = Code.NOT_FOUND
    MATCH_NOT_FOUND = Code.NOT_FOUND
    MATCH_FULL = Code.FAILED_PRECONDITION
    MATCH_NOT_STARTED = Code.FAILED_PRECONDITION
    MATCH_STARTED = Code.FAILED_PRECONDITION
    MATCH_OVER = Code.FAILED_PRECONDITION
    RECORD_NOT_READY = Code.FAILED_PRECONDITION
    MATCH_UNREADABLE = Code.FAILED_PRECONDITION
    MATCH_NOT_OVER = Code.FAILED_PRECONDITION
    NOT_MATCH_CREATOR = Code.PERMISSION_DENIED
    ALREADY_SEATED = Code.FAILED_PRECONDITION
    NOT_YOUR_TURN = Code.FAILED_PRECONDITION
    TURN_ALREADY_PLAYED = Code.FAILED_PRECONDITION
    TURN_NOT_REACHED = Code.FAILED_PRECONDITION
    CARD_NOT_IN_HAND = Code.INVALID_ARGUMENT
    CARD_NOT_ON_TABLE = Code.INVALID_ARGUMENT
    CAPTURE_REQUIRED = Code.INVALID_ARGUMENT
    SINGLE_CARD_FIRST = Code.INVALID_ARGUMENT
    INVALID_CAPTURE = Code.INVALID_ARGUMENT
    RATE_LIMITED = Code.RESOURCE_EXHAUSTED
    TOO_MANY_MATCHES = Code.RESOURCE_EXHAUSTED
    TOO_MANY_STREAMS = Code.RESOURCE_EXHAUSTED
    DRAINING = Code.UNAVAILABLE
    STORE_UNAVAILABLE = Code.UNAVAILABLE
    KEYS_UNAVAILABLE = Code.UNAVAILABLE
    SLOW_READER = Code.UNAVAILABLE
    LADDER_NOT_FOUND = Code.NOT_FOUND
    NOT_ENTERED = Code.PERMISSION_DENIED
    NOT_LADDER_CREATOR = Code.PERMISSION_DENIED
    LADDER_OVER = Code.FAILED_PRECONDITION
    LADDER_FULL = Code.RESOURCE_EXHAUSTED
    LADDER_UNREADABLE = Code.FAILED_PRECONDITION
    TOO_MANY_LADDERS = Code.RESOURCE_EXHAUSTED
    NOT_ALLOWED = Code.PERMISSION_DENIED
    TOO_MANY_INVITATIONS = Code.RESOURCE_EXHAUSTED


class Refusal(Exception):
    """A request is refused. The message can name the caller's cards, so it is never logged."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason
