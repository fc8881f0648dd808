"""The files that a finished ladder is written to."""

import asyncio
import dataclasses
from collections.abc import AsyncIterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from scopa.bot.report import exports, page, summary, viewer
from scopa.cli.errors import CommandError
from scopa.cli.ladder import screen
from scopa.cli.ladder.plan import Bot, Plan
from scopa.cli.output_files import check_writable, replacing
from scopa.client import Client, ScopaError
from scopa.client.ladders import Ladder, LadderResult
from scopa.engine import Record, format_record

_AT_ONCE = 32  # records being fetched


class Outputs(NamedTuple):
    json: bool
    csv: Path | None
    matches_csv: Path | None
    records: Path | None
    report: Path | None
    show: tuple[int, ...]  # the matches for the report's viewer
    logs: Path | None

    def check(self, bots: Sequence[Bot]) -> None:
        """Fail before the ladder starts if an output cannot be written."""
        try:
            if self.logs:
                self.logs.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CommandError(f"cannot keep logs in {self.logs}: {error.strerror}", 2) from None
        paths = [path for path in (self.csv, self.matches_csv, self.records, self.report) if path]
        for path in paths:
            check_writable(path)
            if path.exists() and any(path.samefile(file) for bot in bots for file in bot.files()):
                raise CommandError(f"cannot write {path}: that would replace a file of one of the bots", 2)
        if len({path.resolve() for path in paths}) < len(paths):
            raise CommandError("two outputs name the same file", 2)


async def write(
    outputs: Outputs, client: Client, ladder: Ladder, plan: Plan, names: Mapping[str, str]
) -> None:
    """`ladder` already has the bots' names. `names` gives the bot's name for each player on the server."""
    results = summary.relabel_results([each async for each in client.ladders.results(ladder.id)], names)
    shown_names, shown_ladder = summary.names_for_people(ladder), summary.for_people(ladder)
    shown_results = summary.relabel_results(results, shown_names)
    candidate = shown_names.get(plan.bots[0].name, plan.bots[0].name)
    if outputs.json:
        print(exports.as_json(ladder, results, plan.seed), flush=True)
    else:
        screen.show(screen.final(shown_ladder, shown_results, plan.seed, candidate))
    if outputs.csv:
        with replacing(outputs.csv) as file:
            file.write(exports.standings_csv(ladder))
    if outputs.matches_csv:
        with replacing(outputs.matches_csv) as file:
            file.write(exports.matches_csv(results))
    if outputs.records:
        with replacing(outputs.records) as file:
            async for _, record in _records(client, results, names):
                file.write(format_record(record) + "\n")
    if outputs.report:
        chosen = viewer.choose(shown_results, outputs.show)
        if missing := sorted(set(outputs.show) - {result.number for result in chosen}):
            screen.note(f"--show: no match was played with the number {', '.join(map(str, missing))}")
        in_report = {player: shown_names.get(name, name) for player, name in names.items()}
        shown = [viewer.replay(*each) async for each in _records(client, chosen, in_report)]
        with replacing(outputs.report) as file:
            file.write(page.render(shown_ladder, shown_results, shown, plan.seed, candidate))


async def _records(
    client: Client, results: Sequence[LadderResult], names: Mapping[str, str]
) -> AsyncIterator[tuple[LadderResult, Record]]:
    async def fetch(result: LadderResult, tries: int = 3) -> Record | None:
        try:
            return await client.export_record(result.match_id)
        except ScopaError as error:
            if error.reason == "RECORD_NOT_READY" and tries:  # a replica can be a moment behind
                return await fetch(result, tries - 1)
            if error.reason != "MATCH_NOT_FOUND":
                raise
            return None

    pruned = 0
    for start in range(0, len(results), _AT_ONCE):
        batch = results[start : start + _AT_ONCE]
        for result, record in zip(batch, await asyncio.gather(*map(fetch, batch)), strict=True):
            if record:
                yield (
                    result,
                    dataclasses.replace(
                        record, players=tuple(names.get(each, each) for each in record.players)
                    ),
                )
            else:
                pruned += 1
    if pruned:
        screen.note(f"the server has pruned the records of {pruned:,} matches")
