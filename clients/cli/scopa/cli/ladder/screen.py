"""Standings and progress in a terminal, or in a log."""

import contextlib
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from rich.cells import cell_len

from scopa.bot.report import summary
from scopa.client.ladders import Ladder
from scopa.engine.text import printable

_LOG_EVERY = 10  # seconds between lines, when stderr is not a terminal
_FORFEITS_SHOWN = 3  # for each bot


def table(ladder: Ladder) -> list[str]:
    rows: list[tuple[str, ...]] = [("#", *summary.HEADINGS)]
    rows += [
        (str(rank) if entrant.rating else "-", *summary.row(entrant))
        for rank, entrant in enumerate(summary.for_people(ladder).entrants, 1)
    ]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell + " " * (width - cell_len(cell)) if column == 1 else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    ]


def final(report: summary.LadderReport) -> list[str]:
    ladder, results = report.ladder, report.results
    lines = [summary.heading(ladder, report.seed, report.budget), "", *table(ladder), ""]
    lines += summary.conclusions(ladder)
    if ladder.sprt:
        lines.append(summary.sprt_line(ladder.sprt, report.candidate))
    counts: Counter[str] = Counter()
    faults = []
    for forfeit in summary.forfeits(results):
        counts[forfeit.bot] += 1
        if counts[forfeit.bot] <= _FORFEITS_SHOWN:
            faults.append(f"{forfeit.bot} forfeited match {forfeit.number}: {forfeit.reason}")
    faults += [
        f"{bot} forfeited {count - _FORFEITS_SHOWN:,} more; --json and --matches-csv list them all."
        for bot, count in counts.items()
        if count > _FORFEITS_SHOWN
    ]
    faults += summary.fault_lines(ladder)
    return [*lines, "", *faults] if faults else lines


def show(lines: Sequence[str]) -> None:
    text, encoding = "\n".join(map(printable, lines)).rstrip(), sys.stdout.encoding
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)  # a name may not fit it


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


@contextlib.contextmanager
def progress(candidate: str) -> Iterator[Callable[[Ladder], None]]:
    """Gives a function that shows each new state of the ladder."""
    if not sys.stderr.isatty():
        yield _logger()
        return
    # Imported here, because they are slow to import and only a terminal needs them.
    from rich.console import Console, Group
    from rich.live import Live
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn
    from rich.text import Text

    console = Console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), "matches", TimeElapsedColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=console)
    task = bar.add_task("", total=None)

    def draw(ladder: Ladder) -> None:
        bar.update(task, total=_expected(ladder), completed=ladder.matches_settled)
        lines = [*table(ladder)[: max(3, console.height - 5)], _waiting(ladder)]
        if ladder.sprt:
            lines.append(summary.sprt_line(ladder.sprt, candidate))
        text = Text("\n".join(printable(line) for line in lines if line), no_wrap=True)
        live.update(Group(bar, text), refresh=True)

    with Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False) as live:
        yield draw


def _logger() -> Callable[[Ladder], None]:
    last = time.monotonic()

    def log(ladder: Ladder) -> None:
        nonlocal last
        if time.monotonic() - last >= _LOG_EVERY:
            last = time.monotonic()
            planned = f" of {ladder.matches_planned:,}" if _expected(ladder) else ""
            rated = [
                f"{each.player} {summary.signed(each.rating.value)}"
                for each in ladder.entrants
                if each.rating
            ]
            llr = f"LLR {ladder.sprt.llr:.2f}" if ladder.sprt else ""
            parts = (
                f"{ladder.matches_settled:,}{planned} matches",
                ", ".join(rated[:8]),
                llr,
                _waiting(ladder),
            )
            note("; ".join(filter(None, parts)))

    return log


def _expected(ladder: Ladder) -> int | None:
    """How many matches to expect, if that is known. An SPRT seldom plays its whole schedule."""
    return None if ladder.sprt else ladder.matches_planned or None


def _waiting(ladder: Ladder) -> str:
    absent = [each.player for each in ladder.entrants if not (each.connected or each.withdrawal)]
    return f"waiting for {', '.join(absent)} to connect" if absent and ladder.matches_planned else ""
