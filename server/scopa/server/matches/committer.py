"""The one task that changes matches: decide, append, commit, and only then answer and publish.

It works in rounds, each of which commits all that is waiting. Because nothing else touches a room's
state there are no locks, and a caller who is cancelled cannot leave a command half done.
"""

import asyncio
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scopa.server import metrics
from scopa.server.errors import Refusal
from scopa.server.logs import log
from scopa.server.matches import decisions
from scopa.server.matches.clock import ServiceClock
from scopa.server.matches.ids import is_id
from scopa.server.matches.inbox import Inbox
from scopa.server.matches.room import Room
from scopa.server.matches.state import Events, State
from scopa.server.store import Database, StoreError, Transaction
from scopa.server.store import matches as stored
from scopa.server.store.database import Rewound, Row
from scopa.server.store.rows import Command, Spec

Decision = Callable[[State, int], Command | int]
_Tips = list[tuple[str, int, int]]


@dataclass(slots=True)
class Done:
    room: Room
    sequence: int  # of the first event that the request caused


class Ending(NamedTuple):
    state: State
    log: Sequence[Command]


@dataclass(slots=True)
class Proposal:
    match_id: str
    decide: Decision
    answer: Callable[[Done | Exception], None]
    along: Callable[[Transaction], object] | None = None  # commits with the command


@dataclass(slots=True)
class _Step:
    proposal: Proposal
    room: Room
    command: Command
    state: State
    events: Events
    refusal: Refusal | None


class Committer:
    def __init__(self, database: Database, clock: ServiceClock) -> None:
        self._database, self._clock = database, clock
        self.rooms: dict[str, Room] = {}  # unfinished matches: a cache, and nothing that matters
        self.on_ending: list[Callable[[Transaction, list[Ending]], None]] = []  # in the ending transaction
        self.on_committed: list[Callable[[Command, State], None]] = []  # after any command but a mere move
        self._inbox: Inbox[Proposal] = Inbox()
        self._stale: set[str] = set()  # matches whose log may be longer in the store

    def propose(self, proposal: Proposal) -> None:
        """Those for one match are answered in order."""
        self._inbox.put(proposal)

    async def submit(
        self, match_id: str, decide: Decision, along: Callable[[Transaction], object] | None = None
    ) -> Done:
        future: asyncio.Future[Done | Exception] = asyncio.get_running_loop().create_future()
        self.propose(
            Proposal(
                match_id, decide, lambda result: None if future.done() else future.set_result(result), along
            )
        )
        result = await future
        if isinstance(result, Exception):
            raise result
        return result

    def adopt(self, room: Room) -> None:
        """Take in a match that has just been stored, unless another replica may have added to it."""
        if not self._database.shared:
            self.rooms.setdefault(room.state.spec.id, room)

    def refresh(self, match_ids: Iterable[str]) -> None:
        """Read what others may have appended to those of these matches that are in memory."""
        self._stale.update(match_ids)  # all of them, because one may be on its way into memory
        if self._stale:
            self._inbox.wake()

    def evict_idle(self, seconds: float) -> None:
        oldest = time.monotonic() - seconds
        for match_id in [
            key for key, room in self.rooms.items() if not room.followers and room.used < oldest
        ]:
            del self.rooms[match_id]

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

    async def _read(self, proposals: list[Proposal]) -> dict[str, Room]:
        """Load the matches that are missing, and catch up on the stale. Gives the rooms now up to date."""
        rooms, used = self.rooms, time.monotonic()
        read = {match_id: rooms[match_id] for match_id in self._stale if match_id in rooms}
        known = {match_id: len(room.log) for match_id, room in read.items()}
        for proposal in proposals:
            if room := rooms.get(proposal.match_id):
                room.used = used  # so that it is not evicted before it is decided on
            elif is_id(proposal.match_id):
                known[proposal.match_id] = 0
        self._stale.clear()
        if not known:
            return read
        try:
            specs, logs = await self._database.read(_read_logs, known, self._tips(read.values()))
        except StoreError:
            self._stale.update(read)
            raise
        rooms.update(read)  # one that was evicted meanwhile must not gain followers who then hear nothing
        for match_id, commands in logs.items():
            if match_id in read:
                room = read[match_id]
                for command in commands:
                    room.advance(command, *room.state.apply(command))
                self._drop_if_over(room)
            elif match_id in specs:
                try:
                    room = read[match_id] = Room(specs[match_id], commands)
                except Exception as error:  # one damaged log must not stop the others
                    log.error("a match cannot be replayed", match=match_id, cause=type(error).__name__)
                    continue
                if not room.state.outcome:
                    rooms[match_id] = room
                await asyncio.sleep(0)  # after a restart there are thousands to replay
        return read

    def _decide(self, proposals: list[Proposal], read: dict[str, Room]) -> tuple[list[_Step], list[Proposal]]:
        """Answer what needs no command. Gives at most one step a match, and what has to wait."""
        steps: list[_Step] = []
        later: list[Proposal] = []
        busy: set[str] = set()
        now = self._clock.now()
        for proposal in proposals:
            match_id = proposal.match_id
            room = self.rooms.get(match_id) or read.get(match_id)
            if match_id in busy:
                later.append(proposal)
            elif room is None:
                proposal.answer(decisions.not_found(match_id))
            else:
                result = _try(proposal, room, now)
                if isinstance(result, _Step):
                    steps.append(result)
                    busy.add(match_id)
                elif self._database.shared and match_id not in read:
                    # The store catches a command made on old news, but nothing would catch an answer.
                    self._stale.add(match_id)
                    later.append(proposal)
                    busy.add(match_id)
                else:
                    proposal.answer(result)
        return steps, later

    async def _commit(self, steps: list[_Step]) -> list[Proposal]:
        """Gives the proposals that another replica got ahead of, to be decided again."""
        started = time.perf_counter()
        entries = [(step.proposal.match_id, len(step.room.log), *step.command) for step in steps]
        notable = [step for step in steps if step.command.kind != "move" or step.state.outcome]
        tips = self._tips(step.room for step in steps)
        try:
            appended = await self._database.write(self._write, entries, notable, tips)
        except Exception as error:
            self._stale.update(step.proposal.match_id for step in steps)  # it may have committed after all
            self._fail([step.proposal for step in steps], error)
            return []
        metrics.COMMIT_DURATION.observe(time.perf_counter() - started)
        overtaken, moves = [], 0
        for step in steps:
            proposal, room = step.proposal, step.room
            if proposal.match_id in appended:
                done = Done(room, room.state.sequence + 1)
                room.advance(step.command, step.state, step.events)
                proposal.answer(step.refusal or done)
                moves += step.command.kind == "move"
            else:
                self._stale.add(proposal.match_id)
                overtaken.append(proposal)
        metrics.MOVES.inc(moves)
        for step in notable:
            if step.proposal.match_id in appended:
                self._drop_if_over(step.room)
                for listener in self.on_committed:
                    listener(step.command, step.state)
        return overtaken

    def _write(self, tx: Transaction, entries: Sequence[Row], notable: list[_Step], tips: _Tips) -> set[str]:
        stored.confirm(tx, tips)
        appended = stored.append(tx, entries)
        notable = [step for step in notable if step.proposal.match_id in appended]
        if notable:
            stored.update(tx, [step.state.standing for step in notable])
        for step in notable:
            if step.proposal.along:
                step.proposal.along(tx)
        if endings := [
            Ending(each.state, [*each.room.log, each.command]) for each in notable if each.state.outcome
        ]:
            for hook in self.on_ending:
                hook(tx, endings)
        joins = [
            f"{each.proposal.match_id} {each.command.data}" for each in notable if each.command.kind == "join"
        ]
        tx.hint([*appended, *joins])
        return appended

    def _tips(self, rooms: Iterable[Room]) -> _Tips:
        """The last command of each, to be confirmed in a database that can be swapped under a server."""
        if not self._database.shared:
            return []
        return [(room.state.spec.id, len(room.log) - 1, room.log[-1].at) for room in rooms]

    def _drop_if_over(self, room: Room) -> None:
        if room.state.outcome:
            self.rooms.pop(room.state.spec.id, None)

    def _fail(self, proposals: list[Proposal], error: Exception) -> None:
        if not isinstance(error, Refusal):
            log.error("a round of commands failed", exc_info=error)
        for proposal in proposals:
            proposal.answer(error)
        if isinstance(error, Rewound):
            raise error  # only a restart is sure to forget all that was lost


def _read_logs(
    tx: Transaction, known: dict[str, int], tips: _Tips
) -> tuple[dict[str, Spec], dict[str, list[Command]]]:
    stored.confirm(tx, tips)
    return stored.read_logs(tx, known)


def _try(proposal: Proposal, room: Room, now: int) -> _Step | Done | Exception:
    state, refusal = room.state, None
    try:
        try:
            # Replicas read the clock a little apart, but time in a log never runs backwards.
            last = room.log[-1].at
            result = proposal.decide(state, now if now > last else last)
        except decisions.Forfeit as forfeit:
            result, refusal = forfeit.command, forfeit
        if isinstance(result, int):
            return Done(room, result)
        state, events = state.apply(result)
        return _Step(proposal, room, result, state, events, refusal)
    except Exception as error:  # a fault in one match must not stop the others
        return error
