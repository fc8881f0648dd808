"""The results feed: keeps it up to date, and reads it by cursor. store/results.py explains its order."""

import asyncio
import contextlib
import re
from collections.abc import Callable
from typing import NamedTuple

from scopa.server.errors import Reason, Refusal
from scopa.server.pacing import Cost, Pacer
from scopa.server.store import Database, Transaction
from scopa.server.store import results as stored
from scopa.server.store.agenda import Agenda
from scopa.server.store.matches import ListedMatch

_ADDED_AT_ONCE = 50  # few enough that moves do not wait long behind them
_LONGEST_CATCH_UP = 1  # seconds for which a reader waits while a large backlog is numbered
# A result's number and its match. The match tells whether this database gave out the cursor.
_CURSOR = re.compile(r"r([0-9]{1,18})-([0-9a-z]{20})?")


class ResultsPage(NamedTuple):
    start: str  # the cursor before the first result
    results: list[tuple[ListedMatch, str]]  # each with the cursor after it
    newest: int  # for `wait_for_more`


class Results:
    def __init__(self, database: Database, pacer: Pacer) -> None:
        self._database, self._pacer = database, pacer
        # Called once for every finished match, in the transaction that adds it to the feed.
        self.on_added: list[Callable[[Transaction, list[ListedMatch]], None]] = []
        self._adding = asyncio.Lock()
        self._newest, self._changed = 0, asyncio.Event()

    async def update(self) -> None:
        """Add every match that has ended so far, and wake the readers who wait for one."""
        async with self._adding:
            newest, more = await self._database.read(stored.progress)
            self._note_newest(newest)
            while more:
                count, more = await self._database.write(self._add_pending)
                self._note_newest((await self._database.read(stored.progress)).newest)
                await self._pacer.wait("(results)", count * Cost.ROW)

    async def follow(self, agenda: Agenda | None) -> None:
        """As `update`, but with no query if the last tick found nothing to add."""
        if not agenda or agenda.results_pending:
            await self.update()
        elif agenda.newest_result > self._newest:
            self._note_newest(agenda.newest_result)

    async def catch_up(self) -> None:
        """Call before a read, so that it includes the matches that the caller knows to have ended."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_CATCH_UP):
                await self.update()

    async def read(self, cursor: str, size: int) -> ResultsPage:
        """Up to `size` results after `cursor`. An empty cursor is the start of what retention has kept."""
        if not cursor:
            page = await self._database.read(stored.page, None, size)
            return _with_cursors(_cursor(page.pruned, ""), page.results, page.newest)
        if not (parts := _CURSOR.fullmatch(cursor)):
            raise Refusal(Reason.INVALID_REQUEST, "cursor is not a next_cursor of the results feed")
        position, match_id = int(parts[1]), parts[2]
        page = await self._database.read(stored.page, position, size + 1)
        if position < page.pruned:
            raise Refusal(
                Reason.CURSOR_EXPIRED,
                "retention has deleted results after this cursor: an empty cursor gives those that are left",
            )
        if position > page.pruned and [(n, each.id) for n, each in page.results[:1]] != [
            (position, match_id)
        ]:
            raise Refusal(
                Reason.CURSOR_AHEAD,
                "this database has no result at this cursor: it is another one, or a backup was restored",
            )
        return _with_cursors(
            cursor, [each for each in page.results if each[0] > position][:size], page.newest
        )

    async def wait_for_more(self, page: ResultsPage) -> None:
        """Return when the feed has grown since `page` was read."""
        while self._newest <= page.newest:
            await self._changed.wait()

    def _add_pending(self, tx: Transaction) -> tuple[int, bool]:
        matches, more = stored.add_pending(tx, _ADDED_AT_ONCE)
        if matches:
            for hook in self.on_added:
                hook(tx, matches)
        return len(matches), more

    def _note_newest(self, newest: int) -> None:
        if newest != self._newest:
            self._newest = newest
            self._changed.set()
            self._changed = asyncio.Event()


def _with_cursors(start: str, results: list[tuple[int, ListedMatch]], newest: int) -> ResultsPage:
    return ResultsPage(start, [(match, _cursor(position, match.id)) for position, match in results], newest)


def _cursor(position: int, match_id: str) -> str:
    return f"r{position}-{match_id}"
