"""Requests about ladders: who may make each, and what it changes."""

import asyncio
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from scopa.engine.errors import quote
from scopa.server.errors import Reason, Refusal
from scopa.server.house_bots import HouseBots
from scopa.server.ladders import faults, permanent, transaction
from scopa.server.ladders.ratings import Rating
from scopa.server.ladders.results import ratings_of
from scopa.server.ladders.scheduler import LadderScheduler
from scopa.server.ladders.state import Entrant, Format, Ladder, NumberedResult, Standings, Status, Terms
from scopa.server.logs import log
from scopa.server.matches.clock import ServiceClock
from scopa.server.matches.ids import new_id
from scopa.server.matches.proposals import SERVER
from scopa.server.pacing import Cost, Pacer
from scopa.server.players import lookup
from scopa.server.store import Database, StoreError, Transaction, requests
from scopa.server.store import ladders as stored
from scopa.server.store.requests import Request
from scopa.server.text import name_key

MAX_OPEN_LADDERS = 8  # for each creator
_CACHED_RATINGS = 64


class Crash(NamedTuple):
    player: str
    faults: int  # the entrant's count when the process started
    detail: str


class _Rated(NamedTuple):
    ratings: dict[str, Rating]
    tallies: transaction.Tallies
    settled: int
    entrants: set[str]
    running_since: float
    fresh_until: float

    def is_good_for(self, ladder: Ladder) -> bool:
        if self.entrants != ladder.entrants.keys():  # such as after a deletion, which renames an entrant
            return False
        if self.running_since != ladder.running_since:  # such as after a reset
            return False
        return self.settled == ladder.settled or (not ladder.end and time.monotonic() < self.fresh_until)


class LadderRequests:
    def __init__(
        self,
        database: Database,
        scheduler: LadderScheduler,
        clock: ServiceClock,
        pacer: Pacer,
        house_bots: HouseBots,
    ) -> None:
        self._database, self._scheduler, self._clock, self._house_bots = (
            database,
            scheduler,
            clock,
            house_bots,
        )
        self._rated: dict[str, _Rated] = {}
        self._pacer = pacer

    async def create(
        self, creator: str, request: Request | None, terms: Terms, players: Sequence[str]
    ) -> str:
        self._house_bots.require_able(players, terms.rules)
        ladder_id = new_id(time.time_ns() // 1_000_000)
        ladder = Ladder(ladder_id, creator, terms, {player: Entrant() for player in players}, self._now())

        def add(tx: Transaction) -> str:
            if not requests.remember(tx, request, ladder_id):
                return requests.recall(tx, request) or ladder_id
            stored.lock_creator(tx, name_key(creator))
            if stored.count_open(tx, creator) >= MAX_OPEN_LADDERS:
                raise Refusal(
                    Reason.TOO_MANY_LADDERS, f"you have {MAX_OPEN_LADDERS} ladders that are not over"
                )
            lookup.require_may_play(tx, [creator, *players])
            transaction.add(tx, ladder)
            return ladder_id

        created = await self._database.write(add)
        if created == ladder_id:
            log.info("ladder created", ladder=created, player=creator, players=players, pairs=terms.pairs)
        self._scheduler.wake(created, creator)
        return created

    async def join(self, ladder_id: str, player: str) -> None:
        def enter(tx: Transaction, ladder: Ladder) -> None:
            lookup.require_may_play(tx, [player])
            if ladder.terms.format is Format.PERMANENT:
                house_bots = self._house_bots.able_to_play(ladder.terms.rules)
                for dropped in permanent.admit(ladder, player, house_bots, self._now()):
                    stored.delete_tallies(tx, ladder_id, dropped)
            elif (entrant := ladder.entrants.get(player)) is None:
                raise Refusal(Reason.NOT_ENTERED, "this ladder does not name you as an entrant")
            elif entrant.withdrawal or (ladder.end and not entrant.joined):
                raise Refusal(
                    Reason.LADDER_OVER, "the ladder is over" if ladder.end else "you have withdrawn"
                )
            else:
                entrant.joined = True

        await self._change(player, ladder_id, enter)

    async def leave(self, ladder_id: str, player: str, detail: str) -> None:
        def withdraw(tx: Transaction, ladder: Ladder) -> None:
            if player in ladder.entrants and not ladder.end:
                faults.withdraw(ladder, player, detail or "left the ladder")

        await self._change(player, ladder_id, withdraw)

    async def stop(self, ladder_id: str, player: str | None) -> None:
        """`player` is None for the administrator."""

        def end(tx: Transaction, ladder: Ladder) -> None:
            _require_creator(ladder, player or ladder.creator)
            ladder.end = ladder.end or Status.STOPPED

        try:
            await self._change(player or SERVER, ladder_id, end)
        except transaction.UnreadableLadder:
            if player:
                raise
            await self._scheduler.stop(ladder_id)

    async def supervise(self, ladder_id: str, player: str, run: int, crashes: Sequence[Crash]) -> None:
        def record(tx: Transaction, ladder: Ladder) -> None:
            _require_creator(ladder, player)
            if not ladder.terms.supervised:
                raise Refusal(Reason.INVALID_REQUEST, "this ladder was not created as a supervised one")
            if run < ladder.run:
                raise Refusal(Reason.NOT_LADDER_CREATOR, f"run {ladder.run} has taken this ladder over")
            if ladder.end:
                return
            now = self._now()
            faults.supervise(ladder, run, now)
            for name, earlier, detail in crashes:
                entrant = ladder.entrants.get(name)
                if entrant and entrant.faults == earlier and not entrant.withdrawal:
                    faults.record_fault(ladder, name, detail, faults.CRASH_PENALTY, now)
            faults.decide_time_outs(ladder, now)

        await self._change(player, ladder_id, record)

    async def remove_entrant(self, ladder_id: str, request: Request | None, name_or_id: str) -> list[str]:
        """For a permanent ladder. Returns the matches that the caller has to abort, as does `reset`."""

        def remove(tx: Transaction, ladder: Ladder) -> list[str]:
            found = lookup.find(tx, name_or_id)
            player = entrant_named(ladder, found.name if found else name_or_id)
            _, tallies = transaction.read_with_tallies(tx, ladder_id)
            stored.delete_tallies(tx, ladder_id, player)
            return permanent.remove(ladder, player, tallies, self._now())

        return await self._change_once(ladder_id, request, remove)

    async def reset(self, ladder_id: str, request: Request | None) -> list[str]:
        def clear(tx: Transaction, ladder: Ladder) -> list[str]:
            stored.clear_tallies(tx, ladder_id)
            return permanent.reset(ladder, self._now())

        return await self._change_once(ladder_id, request, clear)

    async def standings(self, caller: str, ladder_id: str) -> Standings:
        ladder = await self._database.read(transaction.read, ladder_id)
        async with self._pacer.at_most(1, (ladder_id, "rating")):
            rated = self._rated.get(ladder_id)
            if not rated or not rated.is_good_for(ladder):
                ladder, tallies = await self._database.read(transaction.read_with_tallies, ladder_id)
                rated = await asyncio.to_thread(_rate, tallies, ladder)
                self._rated.pop(ladder_id, None)
                self._rated[ladder_id] = rated
                if len(self._rated) > _CACHED_RATINGS:
                    del self._rated[next(iter(self._rated))]
        tallies = rated.tallies
        if ladder.terms.format is Format.PERMANENT:  # it shows no pairings
            tallies = {}
        elif rated.settled != ladder.settled:  # ratings may lag, but pairings are always exact
            ladder, tallies = await self._database.read(transaction.read_with_tallies, ladder_id)
        await self._pacer.wait(
            caller, transaction.cost_of(ladder) + Cost.ROW * (len(ladder.entrants) + len(tallies) / 4)
        )
        return Standings(ladder, tallies, rated.ratings, self._now())

    async def unrated(self, caller: str, ladder_ids: Iterable[str]) -> dict[str, Standings | None]:
        """Without ratings, by id. None stands for a ladder that cannot be read, or has just been pruned."""
        found: dict[str, Standings | None] = {}
        for ladder_id in ladder_ids:
            try:
                ladder = await self._database.read(transaction.read, ladder_id)
            except StoreError:
                raise
            except Refusal:
                found[ladder_id] = None
            else:
                await self._pacer.wait(caller, transaction.cost_of(ladder))
                found[ladder_id] = Standings(ladder, {}, {}, self._now())
        return found

    async def results(self, ladder_id: str, after: int, size: int) -> list[NumberedResult]:
        return await self._database.read(transaction.read_results, ladder_id, after, size)

    async def _change_once(
        self, ladder_id: str, request: Request | None, change: Callable[[Transaction, Ladder], list[str]]
    ) -> list[str]:
        """A retry changes nothing, and gets the same match ids again."""

        def apply(tx: Transaction) -> list[str]:
            with transaction.ladder_transaction(tx, ladder_id) as ladder:
                if (earlier := requests.recall(tx, request)) is not None:
                    return earlier.split()
                match_ids = change(tx, ladder)
                requests.remember(tx, request, " ".join(match_ids))
            return match_ids

        return await self._database.write(apply)

    async def _change(
        self, caller: str, ladder_id: str, change: Callable[[Transaction, Ladder], None]
    ) -> None:
        def apply(tx: Transaction) -> Ladder:
            with transaction.ladder_transaction(tx, ladder_id) as ladder:
                change(tx, ladder)
            return ladder

        ladder = await self._database.write(apply)
        if ladder.terms.format is not Format.PERMANENT:
            self._scheduler.wake(ladder_id, ladder.creator)
        await self._pacer.wait(caller, transaction.cost_of(ladder))

    def _now(self) -> float:
        return self._clock.now() / 1000


def _rate(tallies: transaction.Tallies, ladder: Ladder) -> _Rated:
    """The result is cached for twenty times as long as it took, which limits rating to 5% of a core."""
    started = time.thread_time()
    ratings = ratings_of(ladder, tallies)
    fresh_until = time.monotonic() + 20 * (time.thread_time() - started)
    return _Rated(ratings, tallies, ladder.settled, set(ladder.entrants), ladder.running_since, fresh_until)


def entrant_named(ladder: Ladder, name: str) -> str:
    """The entrant's name as it was registered."""
    for player in ladder.entrants:
        if name_key(player) == name_key(name):
            return player
    raise Refusal(Reason.NOT_ENTERED, f"this ladder has no entrant {quote(name)}")


def _require_creator(ladder: Ladder, player: str) -> None:
    if not player or player != ladder.creator:
        why = (
            "only the ladder's creator may do this" if ladder.creator else "a standing ladder runs by itself"
        )
        raise Refusal(Reason.NOT_LADDER_CREATOR, why)
