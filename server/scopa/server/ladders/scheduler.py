"""Starts each ladder's next matches, and ends the matches that its fault rules have decided to end.

Every replica does this for every active ladder. No leader is needed: the ladder's lock admits one replica
at a time, and a repeated step finds nothing left to do.
"""

import asyncio
import contextlib
import time
from collections.abc import Container
from functools import partial
from random import Random

from scopa.engine import Termination
from scopa.server.errors import Refusal
from scopa.server.ladders import consent, faults, permanent, schedule, transaction
from scopa.server.ladders.state import Fixture, Format, Ladder, Ruling
from scopa.server.logs import log
from scopa.server.matches.clock import ServiceClock
from scopa.server.matches.committer import Committer
from scopa.server.matches.decisions import Moment
from scopa.server.matches.feeds import Feeds
from scopa.server.matches.loaded import LoadedMatch
from scopa.server.matches.lobby import Lobby
from scopa.server.matches.proposals import SERVER
from scopa.server.matches.state import State
from scopa.server.pacing import Pacer
from scopa.server.settings import Settings
from scopa.server.store import Database, Transaction, matches
from scopa.server.store import ladders as stored
from scopa.server.store.entries import Ended, Entry
from scopa.server.store.specs import Spec

TICK = 1.0  # seconds; a permanent ladder looks for idle players only this often
_SECONDS_PER_MATCH = 0.01  # so the ladders of one creator start at most 100 matches a second
_BATCH = 0.05  # seconds between a ladder's steps, so that one step handles many ended matches
HOUSE_BOT_MATCHES = 8  # that a house bot plays at once, in all the ladders of one creator together
_ABANDONED_MS = 30 * 86400 * 1000  # a ladder that is paused for this long is stopped


class LadderScheduler:
    def __init__(
        self,
        database: Database,
        committer: Committer,
        feeds: Feeds,
        lobby: Lobby,
        clock: ServiceClock,
        pacer: Pacer,
        settings: Settings,
    ) -> None:
        self._database, self._committer, self._feeds = database, committer, feeds
        self._lobby, self._clock, self._pacer, self._settings = lobby, clock, pacer, settings
        self._creators: dict[str, str | None] = {}  # by active ladder
        self._due: set[str] = set()
        self._advancing: set[str] = set()
        self._work = asyncio.Event()
        committer.on_ending.append(transaction.record_endings)
        committer.on_committed.append(self._on_committed)

    def wake(self, ladder_id: str, creator: str | None = None) -> None:
        if creator:
            self._creators[ladder_id] = creator
        self._due.add(ladder_id)
        self._work.set()

    async def tick(self) -> None:
        """Wake every active ladder: time has passed, and other replicas may have changed it."""
        self._creators = await self._database.read(stored.active, self._clock.now())
        for ladder_id in self._creators:
            self.wake(ladder_id)

    async def run(self) -> None:
        """Advance each ladder that is woken, in a task of its own, so that none waits for another."""
        async with asyncio.TaskGroup() as tasks:
            while True:
                await self._work.wait()
                self._work.clear()
                for ladder_id in self._due - self._advancing:
                    self._advancing.add(ladder_id)
                    tasks.create_task(self._advance_while_due(ladder_id))

    async def stop(self, ladder_id: str) -> None:
        """Stop a ladder, even one that cannot be read."""
        abort = partial(_enforce, Ruling(None, "its ladder is over"))
        for match_id in await self._database.write(transaction.stop, ladder_id):
            with contextlib.suppress(Refusal):
                await self._committer.submit(SERVER, match_id, abort)

    async def prune(self, retention: float | None) -> None:
        for ladder_id in await self._database.read(stored.abandoned, self._clock.now() - _ABANDONED_MS):
            await self.stop(ladder_id)
        if retention is not None:
            while await self._database.write(stored.prune, round(1000 * (time.time() - retention))):
                pass

    def _on_committed(self, entry: Entry, state: State) -> None:
        ladder_id = state.spec.ladder_id
        if state.outcome and ladder_id and not permanent.empty_ladder(ladder_id):
            self.wake(ladder_id)

    async def _advance_while_due(self, ladder_id: str) -> None:
        """After a failure, the next tick wakes the ladder again."""
        while ladder_id in self._due:
            self._due.remove(ladder_id)
            try:
                await self._advance(ladder_id)
            except Refusal:
                pass  # an outage or unreadable data, which is logged where it is found
            except Exception:
                log.exception("a ladder could not be advanced", ladder=ladder_id)
            await asyncio.sleep(_BATCH)
        self._advancing.remove(ladder_id)

    async def _advance(self, ladder_id: str) -> None:
        """A creator's ladders advance one at a time, and their work counts as the creator's."""
        creator = self._creators.get(ladder_id) or ladder_id
        async with self._pacer.at_most(1, (creator, "scheduler")):
            ladder, started, more = await self._database.write(
                self._schedule, ladder_id, self._feeds.connected
            )
            self._lobby.announce(started)
            self._creators[ladder_id] = ladder.creator
            await self._pacer.wait((creator, "scheduler"), transaction.cost_of(ladder))
            await asyncio.sleep(_SECONDS_PER_MATCH * len(started))
        if more:
            self.wake(ladder_id)
        rulings = {each.match_id: partial(_enforce, each.ruling) for each in ladder.fixtures if each.ruling}
        await asyncio.gather(*(self._committer.submit(creator, *ruling) for ruling in rulings.items()))

    def _schedule(
        self, tx: Transaction, ladder_id: str, connected: Container[str]
    ) -> tuple[Ladder, list[LoadedMatch], bool]:
        """Returns the ladder, the matches that were started, and whether another step may find more to do."""
        with transaction.ladder_transaction(tx, ladder_id) as ladder:
            now, settled = self._clock.now() / 1000, ladder.settled
            schedule.mark_connected(ladder, connected, now)
            if ladder.terms.format is Format.PERMANENT:
                fixtures = permanent.start_fixtures(ladder, now, Random())
            elif not self._settings.allowed.ladders_without_consent and consent.await_consent(
                ladder, self._settings.house_bots, now
            ):
                fixtures = []
            else:
                faults.withdraw_absentees(ladder, now)
                fixtures = schedule.start_fixtures(ladder, now, self._spare_matches(tx, ladder))
            joined = [player for player, entrant in ladder.entrants.items() if entrant.joined]
            specs = [self._spec(ladder, fixture) for fixture in fixtures]
            started = self._lobby.insert(tx, specs, joined) if specs else []
        return ladder, started, ladder.settled > settled or len(started) == schedule.MAX_STARTED_AT_ONCE

    def _spare_matches(self, tx: Transaction, ladder: Ladder) -> dict[str, int]:
        """How many more matches of this ladder the server allows each entrant just now."""
        house_bots = [player for player in ladder.entrants if player in self._settings.house_bots]
        joined = matches.count_joined(tx, [player for player in ladder.entrants if player not in house_bots])
        spare = {
            player: self._settings.limits.max_matches_per_player - count for player, count in joined.items()
        }
        if house_bots:  # their matches outside this creator's ladders do not count
            share = max(1, HOUSE_BOT_MATCHES // max(1, stored.count_open(tx, ladder.creator)))
            for bot in house_bots:
                spare[bot] = share - sum(each.playing and bot in each.players for each in ladder.fixtures)
        return spare

    def _spec(self, ladder: Ladder, fixture: Fixture) -> Spec:
        terms = ladder.terms
        ladder.matches_created += 1
        spec = self._lobby.new_spec(
            terms.rules,
            fixture.players * (terms.rules.seats // 2),
            terms.clock,
            schedule.seed_of(terms, fixture.number),
            seed_chosen=terms.seed_chosen,
            illegal_move_forfeits=True,
            ladder_id=ladder.id,
            ladder_slot=ladder.matches_created,
            withheld=terms.has_pairs,
        )
        fixture.match_id = spec.id
        if spec.withheld:
            fixture.withheld.append(spec.id)
        return spec


def _enforce(ruling: Ruling, state: State, now: Moment) -> Entry | int:
    if state.outcome:
        return state.sequence
    if ruling.side is None or state.match is None:
        return Ended(now.at, Termination.ABORTED, None, ruling.detail)
    return Ended(now.at, Termination.CRASH, ruling.side, ruling.detail)  # seat n is on side n
