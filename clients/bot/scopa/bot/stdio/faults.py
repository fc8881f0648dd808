"""The ways in which a stdio bot loses a match without playing it out."""

from enum import Enum, auto

from scopa.engine.text import one_line

_LONGEST_REASON = 500  # characters


class FaultKind(Enum):
    CRASH = auto()  # its process ended
    TIMEOUT = auto()
    ILLEGAL = auto()  # its answer was a move, but not one of the legal ones
    LIMIT = auto()  # of memory, processes, output or CPU
    RESIGNED = auto()


class BotFault(Exception):
    def __init__(self, kind: FaultKind, reason: str) -> None:
        self.kind, self.reason = kind, one_line(reason[:_LONGEST_REASON])
        super().__init__(kind, self.reason)

    def __str__(self) -> str:
        return self.reason
