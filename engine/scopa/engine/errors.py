"""What the engine refuses, and why. Every message is a sentence for a player."""

from enum import StrEnum


class NotationError(ValueError):
    """The text is not a card or a move."""


class RulesError(ValueError):
    """No such preset, option or combination."""


class Violation(StrEnum):
    """The rule that an illegal move breaks."""

    MATCH_OVER = "match_over"
    CARD_NOT_IN_HAND = "card_not_in_hand"
    CARD_NOT_ON_TABLE = "card_not_on_table"
    CAPTURE_REQUIRED = "capture_required"
    SINGLE_CARD_FIRST = "single_card_first"
    INVALID_CAPTURE = "invalid_capture"


class IllegalMoveError(ValueError):
    """A well-formed move that the rules do not allow here."""

    def __init__(self, message: str, violation: Violation) -> None:
        super().__init__(message, violation)
        self.violation = violation

    def __str__(self) -> str:
        return str(self.args[0])


class RecordError(ValueError):
    """A match record that cannot be read or breaks the rules. Lines, deals and turns count from 1."""

    def __init__(
        self, cause: str, line: int | None = None, deal: int | None = None, turn: int | None = None
    ) -> None:
        super().__init__(cause, line, deal, turn)
        self.cause, self.line, self.deal, self.turn = cause, line, deal, turn

    def __str__(self) -> str:
        places = {"line": self.line, "deal": self.deal, "turn": self.turn}
        where = ", ".join(f"{name} {number}" for name, number in places.items() if number)
        return f"{where}: {self.cause}" if where else self.cause


def quote(value: object) -> str:
    """A user's input, made short and printable for an error message."""
    text = repr(value[:100] if isinstance(value, str) else value)
    return text if len(text) <= 40 else text[:37] + "..."
