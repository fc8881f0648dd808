"""Finds a bot's answers among the lines that it prints."""

import re

from scopa.bot.stdio.faults import BotFault, FaultKind
from scopa.bot.stdio.log import BotLog
from scopa.engine import AmbiguousMoveError, IllegalMoveError, Move, NotationError, View
from scopa.engine.errors import quote

_MOST_BYTES, _MOST_LINES = 1 << 20, 10_000  # on standard output in one turn
_TOO_MUCH = "it went over its limit of 1 MiB or 10,000 lines of output on stdout in one turn"
_LONGEST_MOVE = 400  # characters; no longer line is parsed
_AROUND_A_MOVE = " \t\r\0\x1a\ufeff\"'`"
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_TAKES = re.compile(r"x|×|take", re.IGNORECASE)
_RESIGNATION = re.compile(r"resign(?:[:\s]+(.*))?", re.IGNORECASE)


class Answers:
    """Reads the standard output of one process. A line that is not a move goes to the log."""

    def __init__(self, log: BotLog) -> None:
        self._log = log
        self._unread = b""
        self._bytes_this_turn = self._lines_this_turn = 0
        self._last_ignored = ""  # line of this turn
        self._last_move: Move | None = None
        self._last_choices: tuple[Move, ...] = ()

    def start_turn(self) -> None:
        """Raises BotFault if more moves came with the last answer."""
        while (line := self._next_line()) is not None:
            if (move := self._parse(line)) and move != self._last_move:
                raise self._answered_twice(move)
        self._bytes_this_turn = self._lines_this_turn = 0
        self._last_ignored = ""

    def feed(self, data: bytes, view: View) -> Move | None:
        """The answer to `view`, if `data` completes it. Raises BotFault."""
        self._unread += data
        self._bytes_this_turn += len(data)
        while (line := self._next_line()) is not None:
            if move := self._answer(line, view):
                self._last_move, self._last_choices = move, view.legal_moves
                return move
        if self._bytes_this_turn > _MOST_BYTES:
            raise BotFault(FaultKind.LIMIT, _TOO_MUCH)
        return None

    def mistake(self) -> str | None:
        """What the bot printed in this turn in place of an answer."""
        unfinished = self._unread.decode(errors="replace").strip()
        if unfinished and self._last_ignored.startswith(unfinished) and self._last_ignored != unfinished:
            return f"it printed {quote(self._last_ignored)}: leave out the prompt, and print only a move"
        if unfinished:
            return f"it printed {quote(unfinished)} with no newline after it"
        if self._last_ignored:
            return f"it printed {quote(self._last_ignored)}, which is not a move"
        return None

    def _next_line(self) -> str | None:
        line, newline, rest = self._unread.partition(b"\n")
        if not newline:
            return None
        self._unread = rest
        self._lines_this_turn += 1
        if self._lines_this_turn > _MOST_LINES:
            raise BotFault(FaultKind.LIMIT, _TOO_MUCH)
        return line.decode(errors="replace")

    def _answer(self, line: str, view: View) -> Move | None:
        for legal in view.legal_moves:
            if legal.notation == line:
                return legal
        if not (move := self._parse(line)):
            return None
        try:
            return view.parse_move(move.notation)
        except (AmbiguousMoveError, IllegalMoveError) as error:
            if move == self._last_move:  # printed twice
                return None
            if move in self._last_choices and move.card not in view.hand:
                raise self._answered_twice(move) from None
            raise BotFault(
                FaultKind.ILLEGAL, f"it answered {move}, which is not one of legal_moves ({error})"
            ) from None

    def _parse(self, line: str) -> Move | None:
        text = _COLOUR.sub("", line).strip(_AROUND_A_MOVE)
        if resignation := _RESIGNATION.fullmatch(text):
            raise BotFault(FaultKind.RESIGNED, resignation[1] or "it resigned")
        if 1 < len(text) <= _LONGEST_MOVE:
            try:
                move = Move.parse(text)
            except NotationError:
                pass
            else:
                if not move.captures or _TAKES.search(text):  # or else it is a list, such as a hand
                    return move
        self._last_ignored = text or self._last_ignored
        self._log.write(f"{line}\n".encode())
        return None

    def _answered_twice(self, move: Move) -> BotFault:
        return BotFault(
            FaultKind.ILLEGAL,
            f"it printed two moves for one turn, {self._last_move} and {move}: debug prints belong on stderr",
        )
