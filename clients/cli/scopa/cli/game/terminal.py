"""Where lines are shown: in place on a terminal that is large enough, and otherwise one after another.

The terminal stays in its ordinary line mode, so editing keys work and a crash has nothing to restore.
"""

import contextlib
import functools
import locale
import os
import sys
import textwrap
from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text

import scopa.engine.text

WIDTH = 79  # writing in the 80th column makes some terminals wrap
HEIGHT = 22  # then come the prompt and the footer

_ASCII = str.maketrans("♦♥♠♣┌┐└┘─│▒►·…", "DHSC++++-|#>-~")
_SAVE_CURSOR, _RESTORE_CURSOR, _ERASE_BELOW = "\x1b7", "\x1b8", "\x1b[J"


# On a screen, a character that was removed is shown as a question mark.
printable = functools.partial(scopa.engine.text.printable, substitute="?")


def wrapped(text: str, style: str = "") -> list[Text]:
    return [Text(line, style) for line in textwrap.wrap(printable(text), WIDTH)]


def cell(text: Text | str, width: int, style: str = "") -> Text:
    """`text` cut or padded to `width` columns."""
    fitted = Text.assemble(text, style=style)
    fitted.truncate(width, overflow="ellipsis", pad=True)
    return fitted


def tell(message: str) -> None:
    """Progress and advice, which are no part of a command's result."""
    print(printable(message), file=sys.stderr, flush=True)


class Terminal:
    def __init__(self) -> None:
        self._console = Console(soft_wrap=True, markup=False, highlight=False, emoji=False)
        # In the C locale Python writes UTF-8 regardless, which the terminal may not understand.
        encodings = [self._console.encoding] + [locale.getencoding()] * (os.name != "nt")
        self._unicode = all(name.lower().startswith("utf") for name in encodings)
        self.attended = os.isatty(0)  # a person types the input
        self._addressable = self.attended and os.isatty(1) and not self._console.is_dumb_terminal
        self._rows: list[str] = []  # what is on the screen, while it is drawn in place
        self._size = self._console.size
        self._used = 0
        self._warning = ""

    @property
    def in_place(self) -> bool:
        width, height = self._console.size
        return self._addressable and width > WIDTH and height >= HEIGHT + 2

    @property
    def is_drawn(self) -> bool:
        return bool(self._rows)

    def print(self, lines: Sequence[Text]) -> None:
        self.release()
        self._write("\n".join(map(self._render, lines)) + "\n")

    def draw(self, lines: Sequence[Text], footer: str) -> None:
        """Repaint the rows that have changed, leaving the prompt and what is being typed alone."""
        frame = [*lines[:HEIGHT], *[Text()] * (HEIGHT - len(lines))]
        frame += [Text("> "), Text(self._warning, "bold red") if self._warning else Text(footer, "dim")]
        rows = [self._render(cell(line, WIDTH)) for line in frame]
        if not self._rows:
            self._write("\n" * (self._console.height - 1))  # scrolls what was there out of harm's way
        fresh = len(self._rows) != len(rows) or self._size != self._console.size
        changes = "".join(
            f"{_go_to(number)}\x1b[2K{row}"
            for number, row in enumerate(rows)
            if fresh or row != self._rows[number]
        )
        if fresh:
            self._write(_go_to(0) + _ERASE_BELOW + changes + _go_to(HEIGHT, column=2))
        elif changes:
            self._write(_SAVE_CURSOR + changes + _RESTORE_CURSOR)
        self._rows, self._size, self._used = rows, self._console.size, min(len(lines), HEIGHT)

    def smudge(self) -> None:
        """Have the next `draw` repaint everything, as is needed once a line has been entered."""
        del self._rows[1:]

    def release(self) -> None:
        """Stop drawing in place. The last picture stays, and the cursor goes under it."""
        if self._rows:
            self._rows = []
            self._write(_go_to(self._used) + _ERASE_BELOW)

    @contextlib.contextmanager
    def drawing(self) -> Iterator[None]:
        try:
            yield
        finally:
            with contextlib.suppress(OSError):  # the terminal may be gone
                self.release()

    def report_outage(self, error: Exception | None) -> None:
        self._warning = printable(f"Reconnecting: {error}") if error else ""
        if not self._rows:
            tell(self._warning or "Connected again.")

    def _render(self, line: Text) -> str:
        if not self._console.color_system:
            return line.plain.rstrip()
        line = line.copy()
        line.rstrip()
        with self._console.capture() as capture:
            self._console.print(line, end="")
        return capture.get()

    def _write(self, text: str) -> None:
        encoding = self._console.encoding
        if not self._unicode:
            text, encoding = text.translate(_ASCII), "ascii"
        print(text.encode(encoding, "replace").decode(encoding), end="", flush=True)


def _go_to(row: int, column: int = 0) -> str:
    return f"\x1b[{row + 1};{column + 1}H"
