"""Brings matches into memory. Replaying a log is slow, so it happens outside the committer, in pieces."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice, zip_longest

from scopa.server.errors import Refusal
from scopa.server.logs import log
from scopa.server.matches import decisions
from scopa.server.matches.loaded import LoadedMatch
from scopa.server.matches.proposals import Proposal
from scopa.server.matches.unreadable import UnreadableMatches
from scopa.server.pacing import Cost, Pacer
from scopa.server.players import lookup
from scopa.server.store import Database, Transaction, codec
from scopa.server.store import matches as stored
from scopa.server.store.matches import StoredMatch

_MATCHES_PER_READ, _ENTRIES_PER_READ = 256, 1500


@dataclass(slots=True, eq=False)
class Load:
    match_id: str
    proposals: list[Proposal] = field(default_factory=list)  # those that wait for it, in order
    callers: set[str] = field(default_factory=set)  # it is queued for each, so none waits behind another
    started: float = field(default_factory=time.monotonic)  # its log is read after this
    changed: bool = False  # the log may have grown since it was read


class Loader:
    def __init__(
        self,
        database: Database,
        pacer: Pacer,
        unreadable: UnreadableMatches,
        on_replayed: Callable[[], None],
    ) -> None:
        self._database, self._pacer, self._unreadable = database, pacer, unreadable
        self._on_replayed = on_replayed
        self._replayed: list[tuple[Load, LoadedMatch]] = []
        self.loads: dict[str, Load] = {}  # unfinished, by match id
        self._queues: dict[str, deque[Load]] = {}  # by caller, in the order that they are served
        self._replaying: set[str] = set()  # callers whose logs are being replayed; their next read waits
        self._work = asyncio.Event()

    def load_for(self, proposal: Proposal) -> None:
        """Load the proposal's match. If that is not possible, answer the proposal with the error."""
        if refusal := self._unreadable.refusal(proposal.match_id):
            proposal.answer(refusal)
            return
        load = self.loads.get(proposal.match_id)
        if load is None:
            load = self.loads[proposal.match_id] = Load(proposal.match_id)
        load.proposals.append(proposal)
        if proposal.caller not in load.callers:
            load.callers.add(proposal.caller)
            self._queues.setdefault(proposal.caller, deque()).append(load)
            self._work.set()

    def hand_over(self, take: Callable[[Load, LoadedMatch], None]) -> None:
        """Finish the loads whose matches have been replayed. Until then, proposals can still join them."""
        replayed, self._replayed = self._replayed, []
        for load, loaded in replayed:
            if self._finish(load):
                take(load, loaded)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as replays:
            while True:
                await self._work.wait()
                self._work.clear()
                for caller, batch in (await self._read()).items():
                    self._replaying.add(caller)
                    replays.create_task(self._replay_all(caller, batch))

    async def _read(self) -> dict[str, list[tuple[Load, StoredMatch | None]]]:
        """Read the next matches of all callers in one transaction, one of each caller's in turn."""
        callers = list(
            islice((each for each in self._queues if each not in self._replaying), _MATCHES_PER_READ)
        )
        if not callers:
            return {}
        share = _MATCHES_PER_READ // len(callers)
        turns = zip_longest(
            *([(each, load) for load in islice(self._queues[each], share)] for each in callers)
        )
        wanted = [pair for turn in turns for pair in turn if pair]
        self._work.set()
        try:
            ids = [load.match_id for _, load in wanted]
            found = await self._database.read(_read_matches, ids)
        except Exception as error:
            if not isinstance(error, Refusal):
                log.exception("matches could not be read")
            for load in list(self.loads.values()):
                self._fail(load, error)
            self._queues.clear()
            return {}
        batches: dict[str, list[tuple[Load, StoredMatch | None]]] = {}
        for (caller, load), match in zip(wanted, found, strict=False):
            batches.setdefault(caller, []).append((load, match))
            queue = self._queues.pop(caller)
            queue.popleft()
            if queue:
                self._queues[caller] = queue
        return batches

    async def _replay_all(self, caller: str, batch: list[tuple[Load, StoredMatch | None]]) -> None:
        for load, match in batch:
            await self._pacer.wait(caller, Cost.MATCH if match else Cost.ROW)
            if match is None:
                self._fail(load, decisions.not_found(load.match_id))
            elif self.loads.get(load.match_id) is load:
                try:
                    loaded = await self._replay(caller, match)
                except Exception as error:  # whatever is wrong with this match must not stop the others
                    self._fail(load, self._unreadable.add(load.match_id, error))
                else:
                    self._replayed.append((load, loaded))
                    self._on_replayed()
        self._replaying.remove(caller)
        self._work.set()

    async def _replay(self, caller: str, match: StoredMatch) -> LoadedMatch:
        loaded = LoadedMatch(codec.decode_spec(match.id, match.spec, match.withheld, match.labels))
        loaded.display_names.update(match.display_names)
        async for columns in self._pacer.each(caller, Cost.ENTRY, match.log):
            loaded.extend([codec.decode_entry(*columns)])
        loaded.ended_ms = match.ended_ms or loaded.ended_ms
        return loaded

    def _fail(self, load: Load, error: Exception) -> None:
        if self._finish(load):
            for proposal in load.proposals:
                proposal.answer(error)

    def _finish(self, load: Load) -> bool:
        """False if it is finished already, because it was also in another caller's queue."""
        if self.loads.get(load.match_id) is not load:
            return False
        del self.loads[load.match_id]
        return True


def _read_matches(tx: Transaction, match_ids: list[str]) -> list[StoredMatch | None]:
    found = stored.read_matches(tx, match_ids, _ENTRIES_PER_READ)
    if shown := lookup.display_names_by_match(tx, [match.id for match in found if match]):
        return [match and match._replace(display_names=shown.get(match.id, {})) for match in found]
    return found
