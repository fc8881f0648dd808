"""The screen and the files that a ladder's results are written to."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from scopa.bot.report import exports, page
from scopa.bot.report.summary import LadderReport
from scopa.cli.errors import CommandError
from scopa.cli.ladder import screen
from scopa.cli.ladder.plan import Bot
from scopa.cli.output_files import check_writable, holds_data, replacing
from scopa.cli.player_names import log_path
from scopa.engine import format_record


class Outputs(NamedTuple):
    json: bool
    csv: Path | None
    matches_csv: Path | None
    records: Path | None
    report: Path | None
    show: tuple[int, ...]  # the matches for the report's viewer
    logs: Path | None = None

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.csv, self.matches_csv, self.records, self.report) if path]

    @property
    def paths(self) -> list[Path]:
        """The files, and the folder of logs."""
        return [*self.files, self.logs] if self.logs else self.files

    def log_of(self, name: str) -> Path | None:
        return self.logs and log_path(self.logs.absolute(), name)

    def check(self, bots: Sequence[Bot]) -> None:
        """Fail before the ladder starts if an output cannot be written."""
        try:
            if self.logs:
                self.logs.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CommandError(f"cannot keep logs in {self.logs}: {error.strerror}", 2) from None
        for path in self.files:
            check_writable(path)
            if path.exists() and any(path.samefile(file) for bot in bots for file in bot.files()):
                raise CommandError(f"cannot write {path}: that would replace a file of one of the bots", 2)
            if holds_data(path) and not os.access(path.resolve().parent, os.W_OK):
                cause = "its directory is read-only, so what it holds cannot be set aside"
                raise CommandError(f"cannot write {path}: {cause}", 2)
        if len({path.resolve() for path in self.files}) < len(self.files):
            raise CommandError("two outputs name the same file", 2)


def write(outputs: Outputs, report: LadderReport) -> None:
    ladder, results, for_people = report.ladder, report.results, report.for_people()
    if outputs.json:
        print(exports.as_json(ladder, results, report.seed, report.budget), flush=True)
    else:
        screen.show(screen.final(for_people))
    if outputs.csv:
        _write_file(outputs.csv, [exports.standings_csv(ladder)])
    if outputs.matches_csv:
        _write_file(outputs.matches_csv, [exports.matches_csv(results, paired=not ladder.fresh_decks)])
    if outputs.records:
        records = filter(None, map(report.record_of, results))
        _write_file(outputs.records, (format_record(record) + "\n" for record in records))
    if outputs.report:
        if missing := sorted(set(outputs.show).difference(result.number for result in results)):
            screen.note(f"--show: no match was played with the number {', '.join(map(str, missing))}")
        _write_file(outputs.report, [page.render(for_people, outputs.show)])


def _write_file(path: Path, parts: Iterable[str]) -> None:
    with replacing(path, on_set_aside=lambda old: screen.note(f"The earlier {path} is now {old}.")) as file:
        file.writelines(parts)
