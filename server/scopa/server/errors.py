"""How the server says no."""

from enum import Enum, auto


class StartupError(Exception):
    """The server cannot run as configured. The message names the cause."""


class Reason(Enum):
    """The ErrorReason values of errors.proto, which documents them."""

    INVALID_REQUEST = auto()
    INVALID_NAME = auto()
    INVALID_RULES = auto()
    REQUEST_ID_REUSED = auto()
    CURSOR_AHEAD = auto()
    TOKEN_MISSING = auto()
    TOKEN_INVALID = auto()
    ADMIN_ONLY = auto()
    REGISTRATION_CLOSED = auto()
    NOT_SEATED = auto()
    NAME_TAKEN = auto()
    PLAYER_NOT_FOUND = auto()
    MATCH_NOT_FOUND = auto()
    MATCH_FULL = auto()
    MATCH_NOT_STARTED = auto()
    MATCH_STARTED = auto()
    MATCH_OVER = auto()
    RECORD_NOT_READY = auto()
    NOT_YOUR_TURN = auto()
    TURN_ALREADY_PLAYED = auto()
    TURN_NOT_REACHED = auto()
    CARD_NOT_IN_HAND = auto()
    CARD_NOT_ON_TABLE = auto()
    CAPTURE_REQUIRED = auto()
    SINGLE_CARD_FIRST = auto()
    INVALID_CAPTURE = auto()
    RATE_LIMITED = auto()
    TOO_MANY_MATCHES = auto()
    TOO_MANY_STREAMS = auto()
    DRAINING = auto()
    STORE_UNAVAILABLE = auto()
    SLOW_READER = auto()
    LADDER_NOT_FOUND = auto()
    NOT_ENTERED = auto()
    NOT_LADDER_CREATOR = auto()
    LADDER_OVER = auto()
    LADDER_FULL = auto()
    TOO_MANY_LADDERS = auto()


class Refusal(Exception):
    """A request is refused. The message can name the caller's cards, so it is never logged."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason
