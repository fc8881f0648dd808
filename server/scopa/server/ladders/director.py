"""Keeps ladders moving: starts their next matches, and ends those that have been ruled on.

Every replica does this for every active ladder. The ladder's lock puts their steps in order, and a step
that is repeated finds nothing left to do, so there is no leader.
"""

import asyncio
import time
from collections.abc import Container
from functools import partial
from random import Random

from scopa.engine import Termination
from scopa.server.ladders import faults, ledger, schedule, standing
from scopa.server.ladders.state import Format, Game, Ladder, Ruling, Status
from scopa.server.matches.clock import ServiceClock
from scopa.server.matches.committer import Committer
from scopa.server.matches.feeds import Feeds
from scopa.server.matches.lobby import Lobby
from scopa.server.matches.room import Room
from scopa.server.matches.state import State
from scopa.server.settings import Limits
from scopa.server.store import Database, Transaction
from scopa.server.store import ladders as stored
from scopa.server.store.rows import Command, Spec

TICK = 1.0  # seconds; it sets the pace of a standing ladder, too
BATCH = 0.05  # seconds for which ended matches are gathered, so that one step replaces many
_ABANDONED_MS = 30 * 86400 * 1000  # of pause, after which a ladder is stopped


class Director:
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
        committer.on_ending.append(ledger.take_endings)
        committer.on_committed.append(self._on_committed)

    def wake(self, ladder_id: str) -> None:
        self._due.add(ladder_id)
        self._work.set()

    async def tick(self) -> None:
        """Find what has fallen due with time, or on another replica."""
        for ladder_id in await self._database.read(stored.active, self._clock.now()):
            self.wake(ladder_id)

    async def step(self) -> None:
        """Wait for work, and do it. What fails is found again by the tick."""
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

    def _on_committed(self, command: Command, state: State) -> None:
        if state.outcome and state.spec.ladder_id and state.spec.sealed:  # a standing ladder awaits the tick
            self.wake(state.spec.ladder_id)

    async def _advance(self, ladder_id: str) -> None:
        ladder, started, more = await self._database.write(self._schedule, ladder_id, self._feeds.connected)
        self._lobby.announce(started)
        if more:
            self.wake(ladder_id)
        rulings = [(game.match_id, partial(_enforce, game.ruling)) for game in ladder.games if game.ruling]
        await asyncio.gather(*(self._committer.submit(*ruling) for ruling in rulings))

    def _schedule(
        self, tx: Transaction, ladder_id: str, connected: Container[str]
    ) -> tuple[Ladder, list[Room], bool]:
        with ledger.changing(tx, ladder_id) as ladder:
            now, settled = self._clock.now() / 1000, ladder.settled
            schedule.mark_connected(ladder, connected, now)
            if ladder.terms.format is Format.STANDING:
                games = standing.start_games(ladder, now, Random())
            else:
                faults.withdraw_absentees(ladder, now)
                held, limit = stored.count_matches(tx, ladder.entrants), self._limits.max_matches_per_player
                games = schedule.start_games(
                    ladder, now, {each: limit - held.get(each, 0) for each in ladder.entrants}
                )
            joined = [player for player, entrant in ladder.entrants.items() if entrant.joined]
            started = (
                self._lobby.insert(tx, [self._spec(ladder, game) for game in games], joined) if games else []
            )
        return ladder, started, ladder.settled > settled  # walkovers are settled a batch at a time

    def _spec(self, ladder: Ladder, game: Game) -> Spec:
        terms = ladder.terms
        ladder.slots += 1
        spec = self._lobby.new_spec(
            terms.rules,
            game.players * (terms.rules.seats // 2),
            terms.clock,
            schedule.seed_of(ladder, game),
            seed_chosen=terms.seed_chosen,
            illegal_move_forfeits=True,
            ladder_id=ladder.id,
            ladder_slot=ladder.slots,
            sealed=terms.format is not Format.STANDING,
        )
        game.match_id = spec.id
        if spec.sealed:
            game.sealed.append(spec.id)
        return spec


def _stop(tx: Transaction, ladder_id: str) -> None:
    with ledger.changing(tx, ladder_id) as ladder:
        ladder.end = ladder.end or Status.STOPPED


def _enforce(ruling: Ruling, state: State, now: int) -> Command | int:
    if state.outcome:
        return state.sequence
    if ruling.side is None or state.game is None:
        return Command(now, Termination.ABORTED, None, ruling.detail)
    return Command(now, Termination.CRASH, ruling.side, ruling.detail)  # seat n is on side n
