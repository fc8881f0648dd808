"""Fetches the results of a ladder from a server, and writes them."""

import asyncio
import pickle
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence

from scopa.bot.report.summary import LadderReport, PointsByPairing
from scopa.cli.connection import as_spectator
from scopa.cli.errors import CommandError
from scopa.cli.ladder import outputs, permanent, screen
from scopa.cli.ladder.outputs import Outputs
from scopa.cli.remote import Remote
from scopa.client import Client, ScopaError
from scopa.client.ladders import Ladder, LadderFormat, LadderResult
from scopa.engine import Record
from scopa.server.ladders.results import result_of

_AT_ONCE = 32  # records being fetched


async def show_ladder(remote: Remote, ladder_id: str, wanted: Outputs) -> None:
    async with as_spectator(remote) as client:
        ladder = await client.ladders.get(ladder_id)
        if ladder.format is not LadderFormat.STANDING:
            first = (ladder.pairings or ladder.entrants)[0].player  # pairings are in the order of entry
            await write(wanted, client, ladder, first, {}, seed=None)
        elif wanted.files:
            raise CommandError("a standing ladder has only its table: use --json to save that", 2)
        else:
            permanent.show(ladder, wanted.json)


async def write(
    wanted: Outputs,
    client: Client,
    ladder: Ladder,
    candidate: str,
    names: Mapping[str, str],
    seed: int | None,
) -> None:
    """`names` gives the bot's name for each player on the server."""
    results = [each async for each in client.ladders.results(ladder.id)]
    points, offsets = PointsByPairing(), {}
    with tempfile.TemporaryFile() as records:  # a long ladder's would not fit in memory
        if wanted.records or wanted.report:
            async for result, record in _records(client, results):
                offsets[result.number] = records.tell()
                pickle.dump(record, records)
                if wanted.report:
                    scored = result_of(result.match_id, record.referee())
                    points.add(result.players, scored.deals, scored.points)

        def record_of(result: LadderResult) -> Record | None:
            if result.number not in offsets:
                return None
            records.seek(offsets[result.number])
            found: Record = pickle.load(records)
            return found

        outputs.write(
            wanted, LadderReport(ladder, results, seed, candidate, points, record_of).relabel(names)
        )


async def _records(
    client: Client, results: Sequence[LadderResult]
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
                yield result, record
            else:
                pruned += 1
    if pruned:
        screen.note(f"the server has pruned the records of {pruned:,} matches")
