"""Starts each ladder's next matches, and ends the matches that its fault rules have decided to end.

Every replica does this for every active ladder. No leader is needed: the ladder's lock makes replicas take
turns, and a repeated step finds nothing left to do.
"""

import asyncio
import time
from collections.abc import Container
from functools import partial
from random import Random

from scopa.engine import Termination
from scopa.server.ladders import faults, permanent, schedule, transaction
from scopa.server.ladders.state import Fixture, Format, Ladder, Ruling, Status
from scopa.server.matches.clock import ServiceClock
from scopa.server.matches.committer import Committer
from scopa.server.matches.feeds import Feeds
from scopa.server.matches.loaded import LoadedMatch
from scopa.server.matches.lobby import Lobby
from scopa.server.matches.state import State
from scopa.server.settings import Limits
from scopa.server.store import Database, Transaction, matches
from scopa.server.store import ladders as stored
from scopa.server.store.entries import Ended, Entry
from scopa.server.store.specs import Spec

TICK = 1.0  # seconds; a permanent ladder starts its matches only this often
BATCH = 0.05  # seconds between steps, so that one step handles many ended matches
_ABANDONED_MS = 30 * 86400 * 1000  # a ladder that is paused for this long is stopped


class LadderScheduler:
    def __init__(
        self,
        database: Database,
        committer: Committer,
        feeds: Feeds,
        lobby: Lobby,
        clock: ServiceClock,
        limits: Limits,
    ) -> None:
        self._database, self._committer, self._feeds = database, committer, feeds
        self._lobby, self._clock, self._limits = lobby, clock, limits
        self._due: set[str] = set()
        self._work = asyncio.Event()
        committer.on_ending.append(transaction.record_endings)
        committer.on_committed.append(self._on_committed)

    def wake(self, ladder_id: str) -> None:
        self._due.add(ladder_id)
        self._work.set()

    async def tick(self) -> None:
        """Wake every active ladder: time has passed, and other replicas may have changed it."""
        for ladder_id in await self._database.read(stored.active, self._clock.now()):
            self.wake(ladder_id)

    async def step(self) -> None:
        """Advance the ladders that have been woken. One that fails is woken again by the next tick."""
        await self._work.wait()
        self._work.clear()
        due, self._due = self._due, set()
        failures = await asyncio.gather(*map(self._advance, due), return_exceptions=True)
        for failure in filter(None, failures):
            raise failure

    async def prune(self, retention: float | None) -> None:
        for ladder_id in await self._database.read(stored.abandoned, self._clock.now() - _ABANDONED_MS):
            await self._database.write(_stop, ladder_id)
        if retention is not None:
            while await self._database.write(stored.prune, round(1000 * (time.time() - retention))):
                pass

    def _on_committed(self, entry: Entry, state: State) -> None:
        ladder_id = state.spec.ladder_id
        if state.outcome and ladder_id and not permanent.empty_ladder(ladder_id):
            self.wake(ladder_id)

    async def _advance(self, ladder_id: str) -> None:
        ladder, started, more = await self._database.write(self._schedule, ladder_id, self._feeds.connected)
        self._lobby.announce(started)
        if more:
            self.wake(ladder_id)
        rulings = [
            (fixture.match_id, partial(_enforce, fixture.ruling))
            for fixture in ladder.fixtures
            if fixture.ruling
        ]
        await asyncio.gather(*(self._committer.submit(*ruling) for ruling in rulings))

    def _schedule(
        self, tx: Transaction, ladder_id: str, connected: Container[str]
    ) -> tuple[Ladder, list[LoadedMatch], bool]:
        with transaction.ladder_transaction(tx, ladder_id) as ladder:
            now, settled = self._clock.now() / 1000, ladder.settled
            schedule.mark_connected(ladder, connected, now)
            if ladder.terms.format is Format.PERMANENT:
                fixtures = permanent.start_fixtures(ladder, now, Random())
            else:
                faults.withdraw_absentees(ladder, now)
                held, limit = matches.count_joined(tx, ladder.entrants), self._limits.max_matches_per_player
                fixtures = schedule.start_fixtures(
                    ladder, now, {each: limit - held[each] for each in ladder.entrants}
                )
            joined = [player for player, entrant in ladder.entrants.items() if entrant.joined]
            started = (
                self._lobby.insert(tx, [self._spec(ladder, fixture) for fixture in fixtures], joined)
                if fixtures
                else []
            )
        return ladder, started, ladder.settled > settled  # walkovers are settled a batch at a time

    def _spec(self, ladder: Ladder, fixture: Fixture) -> Spec:
        terms = ladder.terms
        ladder.matches_created += 1
        spec = self._lobby.new_spec(
            terms.rules,
            fixture.players * (terms.rules.seats // 2),
            terms.clock,
            schedule.seed_of(ladder, fixture),
            seed_chosen=terms.seed_chosen,
            illegal_move_forfeits=True,
            ladder_id=ladder.id,
            ladder_slot=ladder.matches_created,
            withheld=terms.format is not Format.PERMANENT,
        )
        fixture.match_id = spec.id
        if spec.withheld:
            fixture.withheld.append(spec.id)
        return spec


def _stop(tx: Transaction, ladder_id: str) -> None:
    with transaction.ladder_transaction(tx, ladder_id) as ladder:
        ladder.end = ladder.end or Status.STOPPED


def _enforce(ruling: Ruling, state: State, now: int) -> Entry | int:
    if state.outcome:
        return state.sequence
    if ruling.side is None or state.match is None:
        return Ended(now, Termination.ABORTED, None, ruling.detail)
    return Ended(now, Termination.CRASH, ruling.side, ruling.detail)  # seat n is on side n
