"""The one task that changes matches: decide, append, commit, and only then answer and publish.

It works in rounds. Each round commits all the waiting proposals in one transaction. Nothing else changes
a match's state, so there are no locks, and a caller who is cancelled cannot leave a change half done.
"""

import asyncio
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from scopa.server import metrics
from scopa.server.errors import Refusal
from scopa.server.logs import log
from scopa.server.matches import decisions
from scopa.server.matches.clock import ServiceClock
from scopa.server.matches.decisions import Decision
from scopa.server.matches.ids import is_id
from scopa.server.matches.inbox import Inbox
from scopa.server.matches.loaded import LoadedMatch
from scopa.server.matches.state import Events, State
from scopa.server.store import Database, StoreError, Transaction
from scopa.server.store import matches as stored
from scopa.server.store.database import CommitsLost
from scopa.server.store.entries import Entry, Joined, Played
from scopa.server.store.matches import LastEntry
from scopa.server.store.specs import Spec


@dataclass(slots=True)
class Done:
    loaded: LoadedMatch
    sequence: int  # of the first event that the request caused


@dataclass(slots=True)
class Proposal:
    match_id: str
    decide: Decision
    answer: Callable[[Done | Exception], None]
    in_same_transaction: Callable[[Transaction], object] | None = None  # commits with the entry


@dataclass(slots=True)
class _Step:
    proposal: Proposal
    loaded: LoadedMatch
    entry: Entry
    state: State
    events: Events
    refusal: Refusal | None


class Committer:
    def __init__(self, database: Database, clock: ServiceClock) -> None:
        self._database, self._clock = database, clock
        self.matches: dict[str, LoadedMatch] = {}  # unfinished matches: a cache, and nothing that matters
        self.on_ending: list[
            Callable[[Transaction, list[State], int], None]
        ] = []  # in the ending transaction
        self.on_committed: list[Callable[[Entry, State], None]] = []  # after any entry but a mere move
        self._inbox: Inbox[Proposal] = Inbox()
        self._stale: set[str] = set()  # matches whose log may be longer in the store

    def propose(self, proposal: Proposal) -> None:
        """Those for one match are answered in order."""
        self._inbox.put(proposal)

    async def submit(
        self,
        match_id: str,
        decide: Decision,
        in_same_transaction: Callable[[Transaction], object] | None = None,
    ) -> Done:
        future: asyncio.Future[Done | Exception] = asyncio.get_running_loop().create_future()
        self.propose(
            Proposal(
                match_id,
                decide,
                lambda result: None if future.done() else future.set_result(result),
                in_same_transaction,
            )
        )
        result = await future
        if isinstance(result, Exception):
            raise result
        return result

    def adopt(self, loaded: LoadedMatch) -> None:
        """Take in a match that has just been stored, unless another replica may have added to it."""
        if not self._database.shared:
            self.matches.setdefault(loaded.id, loaded)

    def refresh(self, match_ids: Iterable[str]) -> None:
        """Read what others may have appended to those of these matches that are in memory."""
        self._stale.update(match_ids)  # all of them, because one may be on its way into memory
        if self._stale:
            self._inbox.wake()

    def evict_idle(self, seconds: float) -> None:
        oldest = time.monotonic() - seconds
        for match_id in [
            key for key, loaded in self.matches.items() if not loaded.followers and loaded.last_used < oldest
        ]:
            del self.matches[match_id]

    async def run(self) -> None:
        while True:
            proposals = await self._inbox.take()
            try:
                read = await self._read(proposals)
            except Exception as error:
                self._fail(proposals, error)
                continue
            steps, later = self._decide(proposals, read)
            if steps:
                later = await self._commit(steps) + later
            self._inbox.put_back(later)

    async def _read(self, proposals: list[Proposal]) -> dict[str, LoadedMatch]:
        """Load the matches that are missing, and catch up on the stale. Returns the rooms now up to date."""
        matches, used = self.matches, time.monotonic()
        read = {match_id: matches[match_id] for match_id in self._stale if match_id in matches}
        known = {match_id: len(loaded.log) for match_id, loaded in read.items()}
        for proposal in proposals:
            if loaded := matches.get(proposal.match_id):
                loaded.last_used = used  # so that it is not evicted before it is decided on
            elif is_id(proposal.match_id):
                known[proposal.match_id] = 0
        self._stale.clear()
        if not known:
            return read
        try:
            specs, logs = await self._database.read(_read_logs, known, self._last_entries(read.values()))
        except StoreError:
            self._stale.update(read)
            raise
        matches.update(read)  # one that was evicted meanwhile must not gain followers who then hear nothing
        for match_id, entries in logs.items():
            if match_id in read:
                loaded = read[match_id]
                for entry in entries:
                    loaded.advance(entry, *loaded.state.apply(entry))
                self._drop_if_over(loaded)
            elif match_id in specs:
                try:
                    loaded = read[match_id] = LoadedMatch(specs[match_id], entries)
                except Exception as error:  # one damaged log must not stop the others
                    log.error("a match cannot be replayed", match=match_id, cause=type(error).__name__)
                    continue
                if not loaded.state.outcome:
                    matches[match_id] = loaded
                await asyncio.sleep(0)  # after a restart there are thousands to replay
        return read

    def _decide(
        self, proposals: list[Proposal], read: dict[str, LoadedMatch]
    ) -> tuple[list[_Step], list[Proposal]]:
        """Answer what needs no entry. Returns at most one step a match, and what has to wait."""
        steps: list[_Step] = []
        later: list[Proposal] = []
        busy: set[str] = set()
        now = self._clock.now()
        for proposal in proposals:
            match_id = proposal.match_id
            loaded = self.matches.get(match_id) or read.get(match_id)
            if match_id in busy:
                later.append(proposal)
            elif loaded is None:
                proposal.answer(decisions.not_found(match_id))
            else:
                result = _try(proposal, loaded, now)
                if isinstance(result, _Step):
                    steps.append(result)
                    busy.add(match_id)
                elif self._database.shared and match_id not in read:
                    # Another replica may be ahead. A stale append fails on the primary key, but a stale
                    # reply would go unnoticed, so reload first.
                    self._stale.add(match_id)
                    later.append(proposal)
                    busy.add(match_id)
                else:
                    proposal.answer(result)
        return steps, later

    async def _commit(self, steps: list[_Step]) -> list[Proposal]:
        """Returns the proposals that another replica got ahead of, to be decided again."""
        started = time.perf_counter()
        entries = [(step.proposal.match_id, len(step.loaded.log), step.entry) for step in steps]
        row_changes = [step for step in steps if not isinstance(step.entry, Played) or step.state.outcome]
        last_entries = self._last_entries(step.loaded for step in steps)
        try:
            appended = await self._database.write(self._write, entries, row_changes, last_entries)
        except Exception as error:
            self._stale.update(step.proposal.match_id for step in steps)  # it may have committed after all
            self._fail([step.proposal for step in steps], error)
            return []
        metrics.COMMIT_DURATION.observe(time.perf_counter() - started)
        outraced, moves = [], 0
        for step in steps:
            proposal, loaded = step.proposal, step.loaded
            if proposal.match_id in appended:
                done = Done(loaded, loaded.state.sequence + 1)
                loaded.advance(step.entry, step.state, step.events)
                proposal.answer(step.refusal or done)
                moves += isinstance(step.entry, Played)
            else:
                self._stale.add(proposal.match_id)
                outraced.append(proposal)
        metrics.MOVES.inc(moves)
        for step in row_changes:
            if step.proposal.match_id in appended:
                self._drop_if_over(step.loaded)
                for listener in self.on_committed:
                    listener(step.entry, step.state)
        return outraced

    def _write(
        self,
        tx: Transaction,
        entries: Sequence[tuple[str, int, Entry]],
        row_changes: list[_Step],
        last_entries: list[LastEntry],
    ) -> set[str]:
        stored.require_stored(tx, last_entries)
        appended = stored.append(tx, entries)
        row_changes = [step for step in row_changes if step.proposal.match_id in appended]
        if row_changes:
            stored.update(tx, [step.state.row for step in row_changes])
        for step in row_changes:
            if step.proposal.in_same_transaction:
                step.proposal.in_same_transaction(tx)
        if endings := [each.state for each in row_changes if each.state.outcome]:
            for hook in self.on_ending:
                hook(tx, endings, self._clock.now())
        joins = [
            f"{each.proposal.match_id} {each.entry.player}"
            for each in row_changes
            if isinstance(each.entry, Joined)
        ]
        tx.notify([*appended, *joins])
        return appended

    def _last_entries(self, matches: Iterable[LoadedMatch]) -> list[LastEntry]:
        """The last entry of each, to be confirmed in a database that can be swapped under a server."""
        if not self._database.shared:
            return []
        return [LastEntry(loaded.id, len(loaded.log) - 1, loaded.log[-1].at) for loaded in matches]

    def _drop_if_over(self, loaded: LoadedMatch) -> None:
        if loaded.state.outcome:
            self.matches.pop(loaded.id, None)

    def _fail(self, proposals: list[Proposal], error: Exception) -> None:
        if not isinstance(error, Refusal):
            log.error("a round of entries failed", exc_info=error)
        for proposal in proposals:
            proposal.answer(error)
        if isinstance(error, CommitsLost):
            raise error  # only a restart is sure to forget all that was lost


def _read_logs(
    tx: Transaction, known: dict[str, int], last_entries: list[LastEntry]
) -> tuple[dict[str, Spec], dict[str, list[Entry]]]:
    stored.require_stored(tx, last_entries)
    return stored.read_logs(tx, known)


def _try(proposal: Proposal, loaded: LoadedMatch, now: int) -> _Step | Done | Exception:
    state, refusal = loaded.state, None
    try:
        try:
            # Replicas read the clock a little apart, but time in a log never runs backwards.
            last = loaded.log[-1].at
            result = proposal.decide(state, now if now > last else last)
        except decisions.Forfeit as forfeit:
            result, refusal = forfeit.entry, forfeit
        if isinstance(result, int):
            return Done(loaded, result)
        state, events = state.apply(result)
        return _Step(proposal, loaded, result, state, events, refusal)
    except Exception as error:  # a fault in one match must not stop the others
        return error
