"""Shows lines of text: redrawn in place on a terminal that is large enough, and otherwise scrolling.

The terminal stays in its ordinary line mode, so editing keys work and a crash leaves nothing to restore.
"""

import contextlib
import functools
import locale
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

import scopa.engine.text
from scopa.cli.game.deck import FRENCH, FRENCH_CARD, Deck
from scopa.cli.game.keyboard import Keyboard
from scopa.engine import Card

WIDTH = 79  # writing in the 80th column makes some terminals wrap
HEIGHT = 22  # the prompt and the footer take the other two of 24 rows
YES, NO, QUIT = ("y", "yes", "si", "sì"), ("n", "no"), ("q", "quit", "exit")

_ASCII = str.maketrans("♦♥♠♣┌┐└┘─│▒►·…×", "DHSC++++-|#>-~x")
_SAVE_CURSOR, _RESTORE_CURSOR, _ERASE_BELOW = "\x1b7", "\x1b8", "\x1b[J"
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_RIGHT_TO_LEFT_WORDS = re.compile(rf"{_RIGHT_TO_LEFT}(?:[\d._-]* ?{_RIGHT_TO_LEFT}|\d)*")

# On a screen, a character that was removed is shown as a question mark.
printable = functools.partial(scopa.engine.text.printable, substitute="?")


def wrapped(text: Text | str, style: str = "", width: int = WIDTH) -> list[Text]:
    """`text` in lines of at most `width` columns. A plain string is made printable first."""
    whole = Text.assemble(printable(text) if isinstance(text, str) else text, style=style)
    lines = [whole] if whole.cell_len <= width else list(whole.wrap(Console(), width))
    for line in lines:
        line.rstrip()
    return lines


def cell(text: Text | str, width: int, style: str = "") -> Text:
    """`text` cut or padded to `width` columns."""
    fitted = Text.assemble(text, style=style)
    fitted.truncate(width, overflow="ellipsis", pad=True)
    return fitted


def tell(message: str) -> None:
    """Print progress or advice to standard error, apart from the command's result."""
    print(printable(message), file=sys.stderr, flush=True)


class Terminal:
    def __init__(self, deck: Deck = FRENCH) -> None:
        self.deck, self.keyboard = deck, Keyboard()
        self.attended = os.isatty(0)  # a person types the input
        self.interactive = self.attended and os.isatty(1)  # and reads the output
        self._console = Console(soft_wrap=True, markup=False, highlight=False, emoji=False)
        # In the C locale Python writes UTF-8 regardless, which the terminal may not understand.
        encodings = [self._console.encoding] + [locale.getencoding()] * (os.name != "nt")
        self._unicode = all(name.lower().startswith("utf") for name in encodings)
        self._rows: list[str] = []  # what is on the screen, while it is drawn in place
        self._size = self._console.size
        self._used = 0  # how many of the rows have content
        self._warning = ""

    @property
    def in_place(self) -> bool:
        width, height = self._console.size
        fits = width > WIDTH and height >= HEIGHT + 2
        return fits and self.interactive and not self._console.is_dumb_terminal

    @property
    def is_drawn(self) -> bool:
        return bool(self._rows)

    def print(self, lines: Sequence[Text]) -> None:
        self.stop_drawing()
        self._write("\n".join(map(self._render, lines)) + "\n")

    def draw(self, lines: Sequence[Text], footer: str) -> None:
        """Repaint the rows that have changed, leaving the prompt and what is being typed alone."""
        frame = [*lines[:HEIGHT], *[Text()] * (HEIGHT - len(lines))]
        frame += [Text("> "), Text(self._warning, "bold red") if self._warning else Text(footer, "dim")]
        rows = [self._render(cell(line, WIDTH)) for line in frame]
        if not self._rows:
            self._write("\n" * (self._console.height - 1))  # moves earlier output into the scrollback
        elif self._size != self._console.size:
            self.expire_input()  # the repaint would hide a half-typed line
        whole = len(self._rows) != len(rows) or self._size != self._console.size
        changes = "".join(
            f"{_go_to(number)}\x1b[2K{row}"
            for number, row in enumerate(rows)
            if whole or row != self._rows[number]
        )
        if whole:
            self._write(_go_to(0) + _ERASE_BELOW + changes + _go_to(HEIGHT, column=2))
        elif changes:
            self._write(_SAVE_CURSOR + changes + _RESTORE_CURSOR)
        self._rows, self._size, self._used = rows, self._console.size, min(len(lines), HEIGHT)

    def invalidate(self) -> None:
        """Have the next `draw` repaint everything, as is needed once a line has been entered."""
        del self._rows[1:]

    def expire_input(self) -> bool:
        """Mark all input so far as meant for an earlier screen. Gives whether a half-typed line is lost."""
        if cleared := self.keyboard.mark_early():
            self.invalidate()
        return cleared

    def stop_drawing(self) -> None:
        """The last screen stays, and the cursor goes under it."""
        if self._rows:
            self._rows = []
            self._write(_go_to(self._used) + _ERASE_BELOW)

    @contextlib.contextmanager
    def drawing(self) -> Iterator[None]:
        try:
            yield
        finally:
            with contextlib.suppress(OSError):  # the terminal may be gone
                self.stop_drawing()

    async def ask(self, question: str, enter_is_no: bool = False) -> bool | None:
        """The person's yes or no, or None if they quit. What was typed before the question is dropped."""
        self.keyboard.discard()
        while True:
            print(question, "[y/N] " if enter_is_no else "[y/n] ", end="", file=sys.stderr, flush=True)
            line = None
            try:
                line = await self.keyboard.read()
            finally:
                if line is None:  # Ctrl-C and Ctrl-D leave the cursor after the question
                    tell("")
            if line is None or (answer := line.text.lower()) in QUIT:
                return None
            if answer in YES + NO or (enter_is_no and not answer):
                return answer in YES

    def ring(self) -> None:
        """Sound the terminal's bell, for a person who has looked away while waiting."""
        if self.interactive:
            self._write("\a")

    def report_outage(self, error: Exception | None) -> None:
        self._warning = printable(f"Reconnecting: {error}") if error else ""
        if not self._rows:
            tell(self._warning or "Connected again.")

    def _render(self, line: Text) -> str:
        if self.deck is not FRENCH:
            line = replaced(line, FRENCH_CARD, self._respelled)
        if self._console.is_terminal:
            line = replaced(line, _RIGHT_TO_LEFT_WORDS, _with_direction_mark)
        if not self._console.color_system:
            return line.plain.rstrip()
        line = line.copy()
        line.rstrip()
        with self._console.capture() as capture:
            self._console.print(line, end="")
        return capture.get()

    def _respelled(self, french: Text) -> Text:
        card = Card(french.plain)
        return Text(self.deck.spell(card), f"bold {self.deck.colour(card)}")

    def _write(self, text: str) -> None:
        encoding = self._console.encoding
        if not self._unicode:
            text, encoding = "".join(map(_as_ascii, text.translate(_ASCII))), "ascii"
        print(text.encode(encoding, "replace").decode(encoding), end="", flush=True)


def replaced(line: Text, pattern: re.Pattern[str], replace: Callable[[Text], Text]) -> Text:
    """`line` with each match of `pattern` replaced. The rest keeps its styles."""
    if not (edges := [edge for found in pattern.finditer(line.plain) for edge in found.span()]):
        return line
    parts = enumerate(line.divide(edges))
    return Text.assemble(*(replace(part) if place % 2 else part for place, part in parts))


def _with_direction_mark(words: Text) -> Text:
    """Without a left-to-right mark after a Hebrew or Arabic name, the numbers that follow it are reversed."""
    return Text.assemble(words, ("\N{LEFT-TO-RIGHT MARK}", "dim"))


def _as_ascii(character: str) -> str:
    """The letter without its accent, or else question marks of the same width."""
    base = unicodedata.normalize("NFD", character)[0]
    return base if base.isascii() else "?" * cell_len(character)


def _go_to(row: int, column: int = 0) -> str:
    return f"\x1b[{row + 1};{column + 1}H"
