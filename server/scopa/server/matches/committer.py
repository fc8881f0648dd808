"""The one task that changes matches: decide, append, commit, and only then answer and publish.

It works in rounds. Each round commits a group of proposals in one transaction. Nothing else appends to a
match, so there are no locks, and a caller who is cancelled cannot leave a change half done.
"""

import asyncio
import time
from collections.abc import Callable, Collection, Iterable
from contextvars import copy_context
from functools import partial

from scopa.server import metrics, tracing
from scopa.server.errors import Refusal
from scopa.server.logs import log
from scopa.server.matches import decisions
from scopa.server.matches.cache import MatchCache
from scopa.server.matches.clock import ServiceClock
from scopa.server.matches.decisions import Decision
from scopa.server.matches.ids import created_ms, is_id
from scopa.server.matches.inbox import Inbox
from scopa.server.matches.loaded import LoadedMatch
from scopa.server.matches.loader import Load, Loader
from scopa.server.matches.proposals import OTHER_WEIGHT, Done, Proposal
from scopa.server.matches.state import State
from scopa.server.matches.steps import (
    Step,
    last_entry,
    moved,
    notification,
    read_new_entries,
    write,
    write_moves,
)
from scopa.server.matches.unreadable import UnreadableMatches
from scopa.server.pacing import Pacer
from scopa.server.store import Database, StoreError, Transaction, codec
from scopa.server.store.database import CommitsLost
from scopa.server.store.entries import Entry, Played
from scopa.server.store.notifications import EntryColumns, Moved

_FOLLOWERS_PER_WEIGHT = 16  # sending a move to this many streams costs as much as committing it
# The longest pause of the clocks, in seconds: while any match waits to be loaded, and while players are
# resuming matches that have a clock. Any caller can make a match load, so the first limit is short.
_PAUSE_FOR_LOADS, _PAUSE_FOR_PLAYERS = 30, 300
_LONGEST_TIME_OUT_DELAY = 5  # seconds, or a player could put off their own time-out with a backlog
_LADDERS_PER_ROUND = 2  # a match's ending rewrites its whole ladder, which takes milliseconds


class Committer:
    def __init__(self, database: Database, clock: ServiceClock, pacer: Pacer) -> None:
        self._database, self._clock = database, clock
        self.cache, self.unreadable = MatchCache(), UnreadableMatches()
        # Called with the matches that a transaction ends, inside it, and with the service time.
        self.on_ending: list[Callable[[Transaction, list[State], int], None]] = []
        # Called after the commit of any entry but a move that leaves the match in play.
        self.on_committed: list[Callable[[Entry, State], None]] = []
        self._inbox = Inbox()
        self._loader = Loader(database, pacer, self.unreadable, self._inbox.wake)
        self._stale: set[str] = set()  # matches whose log may be longer in the database
        self._in_transaction: Collection[str] = ()  # matches that must not change until it has ended
        self._commit_seconds = 0.0  # a moving average

    @property
    def usual_delay(self) -> float:
        """Seconds that it may take a move to be committed, and read by another replica."""
        return 3 * self._commit_seconds

    def propose(self, proposal: Proposal) -> None:
        """A caller's proposals for one match are answered in order."""
        if loaded := self.cache.get(proposal.match_id):
            proposal.weight += len(loaded.followers) // _FOLLOWERS_PER_WEIGHT
        if tracing.tracer:
            context, answer = copy_context(), proposal.answer
            proposal.context, proposal.answer = context, lambda result: context.run(answer, result)
        self._inbox.put(proposal)

    async def submit(
        self,
        caller: str,
        match_id: str,
        decide: Decision = decisions.no_change,
        *,
        received: float | None = None,
        weight: int = OTHER_WEIGHT,
        in_same_transaction: Callable[[Transaction], object] | None = None,
    ) -> Done:
        """Propose, and wait for the answer. Without `decide`, it gets the match in its latest state."""
        future: asyncio.Future[Done] = asyncio.get_running_loop().create_future()
        received = received or time.monotonic()
        self.propose(
            Proposal(
                caller, received, match_id, decide, partial(_settle, future), weight, in_same_transaction
            )
        )
        try:
            return await future
        finally:
            del future  # an error's traceback refers to this frame, so this would be a reference cycle

    def extend_pause_for_loads(self) -> None:
        if self._loader.loads:
            self._clock.extend_pause(created_ms(min(self._loader.loads)), _PAUSE_FOR_LOADS)  # ids sort by age

    def adopt(self, loaded: LoadedMatch) -> None:
        """Keep a match that has just been stored, unless another replica may have added to it already."""
        if not self._database.shared and loaded.id not in self._loader.loads:
            self.cache.add(loaded)

    def refresh(self, match_ids: Iterable[str]) -> None:
        """Read what others may have appended to these matches, if they are in memory or being loaded."""
        for match_id in match_ids:
            if self.cache.get(match_id):
                self._stale.add(match_id)
                self._inbox.wake()
            elif load := self._loader.loads.get(match_id):
                load.changed = True

    def take_move(self, move: Moved) -> None:
        """Apply another replica's move without reading it, if it follows the last entry known here."""
        loaded = self.cache.get(move.match_id)
        if loaded and move.position < len(loaded.log):
            return
        if (
            loaded
            and (move.position, move.previous) == (len(loaded.log), codec.encode_entry(loaded.log[-1]))
            and loaded.id not in self._in_transaction
        ):
            self._extend(loaded, [move.entry])
        else:
            self.refresh([move.match_id])

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._loader.run())
            while True:
                self._loader.hand_over(self._on_loaded)  # between rounds, to keep proposals in order
                await self._round(await self._inbox.take())

    async def _round(self, proposals: list[Proposal]) -> None:
        try:
            await self._catch_up()
        except Exception as error:
            self._fail(proposals, error)
            return
        steps, later = self._decide(proposals)
        if steps:
            self._in_transaction = {step.loaded.id for step in steps} if self._database.shared else ()
            later = await self._commit(steps) + later
            self._in_transaction = ()
        self._inbox.put_back(later)

    def _on_loaded(self, load: Load, loaded: LoadedMatch) -> None:
        state, now = loaded.state, self._clock.now()
        loaded.up_to_date_at = load.started
        if not state.outcome:
            assert state.since is not None
            # Nothing records when a server first showed this turn, so assume the usual delay.
            loaded.shown_at -= max(0, (now - state.since) / 1000 - self.usual_delay)
            if state.spec.time_control and not load.callers.isdisjoint(state.players):
                self._clock.extend_pause(state.spec.created_ms, _PAUSE_FOR_PLAYERS)
            loaded = self.cache.add(loaded)
            if load.changed:
                self.refresh([loaded.id])
        for proposal in load.proposals:
            proposal.loaded = loaded
        self._inbox.put_back(load.proposals)

    async def _catch_up(self) -> None:
        """Read and apply the entries that the stale matches lack."""
        stale = list(filter(None, map(self.cache.get, self._stale)))
        self._stale.clear()
        if not stale:
            return
        started = time.monotonic()
        self._in_transaction = {each.id for each in stale}
        try:
            logs, shown = await self._database.read(read_new_entries, [last_entry(each) for each in stale])
        except StoreError:
            self._stale.update(self._in_transaction)
            raise
        finally:
            self._in_transaction = ()
        for loaded in stale:
            loaded.display_names.update(shown.get(loaded.id, ()))
            self._extend(loaded, logs[loaded.id])
            loaded.up_to_date_at = started

    def _decide(self, proposals: list[Proposal]) -> tuple[list[Step], list[Proposal]]:
        """Answer the proposals that need no entry. Returns one step per match at most, and those deferred."""
        steps: list[Step] = []
        later: list[Proposal] = []
        busy: set[str] = set()  # matches whose further proposals must wait for the next round
        ladders: set[str] = set()  # those with a match that ends in this round
        now, used = self._clock.now(), time.monotonic()
        for proposal in proposals:
            match_id = proposal.match_id
            if match_id in busy:
                later.append(proposal)
                continue
            loaded = self.cache.get(match_id) or _loaded_for(proposal)
            if loaded is None:
                self._load(proposal)
                continue
            loaded.last_used = used
            if proposal.decide is decisions.expire and loaded.state.match:
                # The player's move may have arrived in time, and be waiting behind their other proposals.
                oldest = self._inbox.oldest(loaded.state.players[loaded.state.to_move])
                proposal.received = max(min(proposal.received, oldest), used - _LONGEST_TIME_OUT_DELAY)
            result = _try(proposal, loaded, now)
            if isinstance(result, Step):
                busy.add(match_id)
                if result.state.outcome and (ladder_id := result.state.spec.ladder_id):
                    if len(ladders) >= _LADDERS_PER_ROUND and ladder_id not in ladders:
                        later.append(proposal)
                        continue
                    ladders.add(ladder_id)
                steps.append(result)
            elif (
                self._database.shared
                and loaded.up_to_date_at < proposal.received
                and not loaded.state.outcome
            ):
                # Another replica may be ahead. A stale append fails on the primary key, but a stale reply
                # would go unnoticed, so reload first.
                self._stale.add(match_id)
                busy.add(match_id)
                later.append(proposal)
            else:
                proposal.answer(result)
        return steps, later

    def _load(self, proposal: Proposal) -> None:
        if is_id(proposal.match_id):
            self._loader.load_for(proposal)
        else:
            proposal.answer(decisions.not_found(proposal.match_id))

    async def _commit(self, steps: list[Step]) -> list[Proposal]:
        """Returns the proposals that must be decided again, because another replica appended first."""
        started = time.monotonic()
        row_changes = [step for step in steps if not isinstance(step.entry, Played) or step.state.outcome]
        try:
            appended = await self._write(steps, row_changes)
        except Exception as error:
            _trace_commit(steps, started, failed=True)
            if len(steps) > 1 and not isinstance(error, StoreError):  # bisect to find the failing step
                half = len(steps) // 2
                return await self._commit(steps[:half]) + await self._commit(steps[half:])
            self._stale.update(step.loaded.id for step in steps)  # it may have committed after all
            self._fail([step.proposal for step in steps], error)
            return []
        _trace_commit(steps, started, failed=False)
        metrics.COMMIT_DURATION.observe(took := time.monotonic() - started)
        self._commit_seconds += (took - self._commit_seconds) / 4

        again, moves = [], 0
        for step in steps:
            proposal, loaded = step.proposal, step.loaded
            if loaded.id in appended:
                done = Done(loaded, loaded.state.sequence + 1)
                loaded.advance(step.entry, step.state, step.events)
                proposal.answer(step.refusal or done)
                moves += isinstance(step.entry, Played)
            else:
                self._stale.add(loaded.id)
                again.append(proposal)
        metrics.MOVES.inc(moves)
        for step in row_changes:
            if step.loaded.id in appended:
                self._drop_if_over(step.loaded)
                for listener in self.on_committed:
                    if context := step.proposal.context:  # so that what it logs carries the trace id
                        context.run(listener, step.entry, step.state)
                    else:
                        listener(step.entry, step.state)
        return again

    async def _write(self, steps: list[Step], row_changes: list[Step]) -> set[str]:
        database = self._database
        if database.shared and not row_changes:
            return await database.write(write_moves, [moved(step) for step in steps])
        entries = [(step.loaded.id, len(step.loaded.log), step.entry) for step in steps]
        shared = steps if database.shared else ()  # only then can there be other replicas, or a failover
        last_entries = [last_entry(step.loaded) for step in shared]
        notifications = [notification(step) for step in shared]
        return await database.write(
            write, entries, row_changes, last_entries, notifications, self._on_endings
        )

    def _on_endings(self, tx: Transaction, endings: list[State]) -> None:
        for hook in self.on_ending:
            hook(tx, endings, self._clock.now())

    def _extend(self, loaded: LoadedMatch, entries: Iterable[EntryColumns]) -> None:
        try:
            loaded.extend(codec.decode_entry(*columns) for columns in entries)
        except Exception as error:  # whatever is wrong with this match must not stop the others
            self.cache.remove(loaded.id)
            loaded.lose(self.unreadable.add(loaded.id, error))
        self._drop_if_over(loaded)

    def _drop_if_over(self, loaded: LoadedMatch) -> None:
        if loaded.state.outcome:
            self.cache.remove(loaded.id)

    def _fail(self, proposals: list[Proposal], error: Exception) -> None:
        if not isinstance(error, Refusal):
            log.error("a round of the committer failed", exc_info=error)
        for proposal in proposals:
            proposal.answer(error)
        if isinstance(error, CommitsLost):
            raise error  # this stops the server, since only a restart is sure to forget what was lost


def _trace_commit(steps: list[Step], started: float, failed: bool) -> None:
    """One transaction serves many calls, so each of their traces gets a span of it."""
    if tracing.tracer:
        seconds = time.monotonic() - started
        for step in steps:
            if context := step.proposal.context:
                context.run(tracing.tracer.record_commit, seconds, failed, step.loaded.id, len(steps))


def _settle(future: asyncio.Future[Done], result: Done | Exception) -> None:
    if future.done():
        return
    if isinstance(result, Exception):
        future.set_exception(result)
    else:
        future.set_result(result)


def _loaded_for(proposal: Proposal) -> LoadedMatch | None:
    """The finished match that was loaded for a proposal. The cache keeps only unfinished ones."""
    loaded = proposal.loaded
    if loaded is None or not loaded.state.outcome:
        return None
    may_have_changed = loaded.state.spec.withheld and loaded.up_to_date_at < proposal.received
    return None if may_have_changed else loaded


def _try(proposal: Proposal, loaded: LoadedMatch, now: int) -> Step | Done | Exception:
    state, refusal = loaded.state, None
    try:
        try:
            result = proposal.decide(state, loaded.moment(now, proposal.received))
        except decisions.Forfeit as forfeit:
            result, refusal = forfeit.entry, forfeit.with_traceback(None)
        if isinstance(result, int):
            return Done(loaded, result)
        state, events = state.apply(result)
        return Step(proposal, loaded, result, state, events, refusal)
    except Refusal as refused:
        return refused.with_traceback(None)  # a traceback would keep the whole match in memory
    except Exception as error:  # a fault in one match must not stop the others
        return error
