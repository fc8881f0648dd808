"""Creating matches, joining them, and finding one through a queue."""

import asyncio
import time
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

from scopa.engine import Rules
from scopa.engine.shuffle import new_seed
from scopa.server.errors import Reason, Refusal
from scopa.server.logs import log
from scopa.server.matches import decisions, invitations
from scopa.server.matches.clock import ServiceClock
from scopa.server.matches.committer import Committer
from scopa.server.matches.decisions import Decision, Moment
from scopa.server.matches.feeds import Feeds
from scopa.server.matches.ids import is_id, new_id
from scopa.server.matches.loaded import LoadedMatch
from scopa.server.matches.match_counts import MatchCounts
from scopa.server.matches.presence import Presence
from scopa.server.matches.proposals import SERVER, Done
from scopa.server.matches.state import State
from scopa.server.pacing import Cost, Pacer
from scopa.server.players import lookup
from scopa.server.settings import Settings
from scopa.server.store import Database, StoreError, Transaction, presence, requests
from scopa.server.store import matches as stored
from scopa.server.store.codec import queue_name
from scopa.server.store.entries import Entry, Joined, Opened
from scopa.server.store.notifications import Changed
from scopa.server.store.requests import Request
from scopa.server.store.specs import Spec, TimeControl

_QUEUES = "(queues)"  # the caller of a join from a queue, so that the queue waits for no player's backlog
_REMATCHES = "(rematches)"  # stands for the caller in the request id of a rematch


class WantedSeat(NamedTuple):
    match_id: str
    seat: int | None = None  # None for any


class _QueueTaken(Exception):
    """Another replica has just started a match in this queue."""


class Lobby:
    def __init__(
        self,
        database: Database,
        committer: Committer,
        feeds: Feeds,
        presence: Presence,
        clock: ServiceClock,
        pacer: Pacer,
        settings: Settings,
    ) -> None:
        self._database, self._committer, self._feeds = database, committer, feeds
        self._clock, self._limits, self._house_bots = clock, settings.limits, settings.house_bots
        self._pacer, self._presence, self._allowed = pacer, presence, settings.allowed
        self._counts = MatchCounts(settings.limits.max_matches_per_player)

    def new_spec(
        self,
        rules: Rules,
        reserved: Sequence[str],
        time_control: TimeControl | None,
        seed: bytes | None = None,
        wait_timeout_ms: int = 0,
        **options: Any,
    ) -> Spec:
        """A spec with a new id and this server's time-outs. Seats past `reserved` are open.

        With a `wait_timeout_ms` of its own, it is a lasting invitation.
        """
        now_ms = time.time_ns() // 1_000_000
        return Spec(
            id=new_id(now_ms),
            created_ms=now_ms,
            rules=rules,
            seed=new_seed(seed),
            reserved=(*reserved, *[""] * (rules.seats - len(reserved))),
            time_control=time_control,
            wait_timeout_ms=wait_timeout_ms or round(self._limits.wait_timeout * 1000),
            lasting=bool(wait_timeout_ms),
            idle_timeout_ms=round(self._limits.idle_timeout * 1000),
            **options,
        )

    def insert(self, tx: Transaction, specs: Sequence[Spec], joiners: Collection[str]) -> list[LoadedMatch]:
        """Store new matches. Each of `joiners` takes the seats reserved for them or, in a queue, seat 0.

        Returns the matches whose queue or ladder slot was free. Pass them to `announce` after the commit.
        """
        now, matches = self._clock.now(), []
        for spec in specs:
            players = [name for name in joiners if spec.queue or name in spec.reserved]
            seats = {name: spec.reserved.index(name) if name in spec.reserved else 0 for name in players}
            joins: list[Entry] = [Joined(now, seat, name) for name, seat in seats.items()]
            matches.append(LoadedMatch(spec, joins or [Opened(now)]))
        _check_players(tx, matches)
        added = stored.insert(tx, [(loaded.state.spec, loaded.state.row, loaded.log) for loaded in matches])
        matches = [loaded for loaded in matches if loaded.id in added]
        tx.notify(Changed(loaded.id, tuple({*loaded.state.players} - {""})) for loaded in matches)
        return matches

    def announce(self, matches: Sequence[LoadedMatch]) -> None:
        for loaded in matches:
            spec, players = loaded.state.spec, loaded.state.players
            log.info("match created", match=spec.id, rules=spec.rules.preset, players=players)
            self._committer.adopt(loaded)
            self._feeds.announce(spec.id, players)

    async def create(self, player: str, request: Request | None, spec: Spec) -> LoadedMatch:
        async with self._lock(player):
            return await self._create(player, request, spec)

    async def start(self, caller: str, request: Request | None, spec: Spec) -> LoadedMatch:
        """Create a match in which every seat is taken at once."""
        players = list(dict.fromkeys(spec.reserved))

        def add(tx: Transaction) -> tuple[str, list[LoadedMatch]]:
            if not requests.remember(tx, request, spec.id):
                return requests.recall(tx, request) or spec.id, []
            limited = [player for player in players if player not in self._house_bots]
            for player in limited:
                self._require_below_limit(self._counts.count(tx, player), f"{player} is")
            matches = self.insert(tx, [spec], players)
            self._presence.expect(tx, limited)
            return spec.id, matches

        match_id, matches = await self._database.write(add)
        self.announce(matches)
        return matches[0] if matches else await self._open(caller, match_id)

    async def find(
        self, player: str, request: Request | None, rules: Rules, clock: TimeControl | None
    ) -> LoadedMatch:
        queue = queue_name(rules, clock)
        if waiting := await self._database.read(stored.queued, queue):
            await self._remove_gone(player, [waiting], may_wait=True)  # outside the lock, as it can wait
        async with self._lock(player), self._lock(("queue", queue)):
            while True:
                # The queue is read first. If a retry of this request on another replica has just filled
                # the queue's match, the second read is then sure to find its result.
                waiting, earlier = await self._database.read(
                    lambda tx: (stored.queued(tx, queue), requests.recall(tx, request))
                )
                if earlier:
                    break
                try:
                    if waiting is None:
                        return await self._create(
                            player, request, self.new_spec(rules, (), clock, queue=queue)
                        )
                    return await self._join_queued(player, request, waiting)
                except _QueueTaken:
                    continue
        return await self._open(player, earlier)  # outside the lock, as it may wait behind the player's work

    async def join(
        self, player: str, seats: Sequence[WantedSeat], may_wait: bool = False
    ) -> list[Done | BaseException]:
        """Join several matches in one commit. Returns each one's result.

        A Play stream must not set `may_wait`, or a player who drops their connection could delay its moves.
        """
        await self._remove_gone(player, [each.match_id for each in seats], may_wait)
        async with self._lock(player):
            decide = await self._limited_join(player, len(seats))
            joins = (
                self._committer.submit(player, match_id, partial(decide, wanted_seat=seat))
                for match_id, seat in seats
            )
            return await asyncio.gather(*joins, return_exceptions=True)

    async def invite(self, creator: str, match_id: str, seat: int, player: str) -> LoadedMatch:
        decide = partial(decisions.invite, creator, seat, player, player in self._house_bots)
        async with self._lock(creator):
            state = (await self._open(creator, match_id)).state
            if not isinstance(decide(state, Moment(0, 0)), int):  # a retry must not be refused by a limit
                new = {player} - {*state.players}
                await self._database.read(
                    invitations.require_room, creator, match_id, new, self._allowed, self._house_bots
                )
            return (await self._committer.submit(creator, match_id, decide)).loaded

    async def rematch(self, player: str, earlier: State) -> LoadedMatch:
        """Create the rematch or, if another player has, join it."""
        before = earlier.spec
        spec = self.new_spec(
            before.rules,
            earlier.players,
            before.time_control,
            private=before.private,
            unlisted=before.unlisted,
            rematch_of=before.id if earlier.match else before.rematch_of or before.id,
        )
        # Every player's call counts as the same request, so only the first creates a match.
        loaded = await self.create(player, Request.of(_REMATCHES, before.id, b""), spec)
        if not loaded.state.is_invited(player):
            return loaded
        [result] = await self.join(player, [WantedSeat(loaded.id)], may_wait=True)
        if isinstance(result, Refusal) and result.reason is Reason.MATCH_OVER:
            return await self._open(player, loaded.id)
        if isinstance(result, BaseException):
            raise result
        return result.loaded

    async def withdraw(self, player: str, detail: str) -> None:
        """Take a player out of every match in which they are waiting."""
        for match_id in await self._database.read(presence.waiting_in, player):
            await self._remove(SERVER, match_id, partial(decisions.leave, player, detail))

    async def update_display_name(self, player: str) -> None:
        """Give a player's new display name to their unfinished matches that this replica has in memory."""
        shown, seats = await self._database.read(
            lambda tx: (lookup.display_names(tx, [player]), stored.unfinished(tx, [player]))
        )
        await self._pacer.wait(player, Cost.CALL + Cost.COMMAND * len(seats))
        for _, match_id, _ in seats:
            if loaded := self._committer.cache.get(match_id):
                loaded.display_names[player] = shown.get(player, "")

    async def _remove_gone(self, newcomer: str, match_ids: Sequence[str], may_wait: bool) -> None:
        """A player who went away keeps their seat only until somebody else comes."""
        uncertain = [each for each in match_ids if is_id(each) and not self._all_connected(each)]
        gone = await self._presence.gone_from(uncertain, newcomer, may_wait) if uncertain else []
        await asyncio.gather(
            *(
                self._remove(newcomer, each.match_id, partial(decisions.remove_gone, each.player, newcomer))
                for each in gone
            )
        )

    def _all_connected(self, match_id: str) -> bool:
        """Whether every seat belongs to a player who has a Play stream on this replica."""
        loaded = self._committer.cache.get(match_id)
        return loaded is not None and all(each in self._feeds.connected for each in loaded.state.players)

    async def _remove(self, caller: str, match_id: str, decide: Decision) -> None:
        try:
            await self._committer.submit(caller, match_id, decide)
        except StoreError:
            raise
        except Refusal:
            pass  # the match has started or ended meanwhile, or has no seat for the newcomer

    async def _create(self, player: str, request: Request | None, spec: Spec) -> LoadedMatch:
        def add(tx: Transaction) -> tuple[str, list[LoadedMatch]]:
            if not requests.remember(tx, request, spec.id):
                return requests.recall(tx, request) or spec.id, []
            self._require_below_limit(self._counts.count(tx, player))
            invitees = {*spec.reserved} - {"", player}
            invitations.require_room(tx, player, spec.id, invitees, self._allowed, self._house_bots)
            if matches := self.insert(tx, [spec], [player]):
                return spec.id, matches
            raise _QueueTaken

        match_id, matches = await self._database.write(add)
        self.announce(matches)
        return matches[0] if matches else await self._open(player, match_id)

    async def _join_queued(self, player: str, request: Request | None, match_id: str) -> LoadedMatch:
        remember = partial(requests.remember, request=request, result=match_id)
        try:
            done = await self._committer.submit(
                _QUEUES, match_id, await self._limited_join(player), in_same_transaction=remember
            )
        except Refusal as refusal:
            if refusal.reason is Reason.MATCH_UNREADABLE:
                await self._database.write(stored.remove_from_queue, match_id)
            if refusal.reason in (Reason.MATCH_FULL, Reason.MATCH_OVER, Reason.MATCH_UNREADABLE):
                raise _QueueTaken from None
            raise
        if request:  # for a player who had joined already there was no commit, so nothing is stored yet
            await self._database.write(remember)
        return done.loaded

    async def _limited_join(self, player: str, matches: int = 1) -> Callable[..., Entry | int]:
        """A decision that also takes the `wanted_seat` of `decisions.join`."""
        # A house bot has no limit on its matches, or one player's challenges could use it all up.
        if player in self._house_bots:
            return partial(decisions.join, player)
        joined = self._counts.estimate(player, matches)
        if joined is None:
            joined = await self._database.read(self._counts.count, player, matches)
        return partial(self._join, player, joined, set())

    def _join(
        self,
        player: str,
        joined: int,
        admitted: set[str],
        state: State,
        now: Moment,
        wanted_seat: int | None = None,
    ) -> Entry | int:
        result = decisions.join(player, state, now, wanted_seat)
        if isinstance(result, Joined) and state.spec.id not in admitted and not state.has_joined(player):
            self._require_below_limit(joined + len(admitted))
            admitted.add(state.spec.id)
        return result

    def _require_below_limit(self, joined: int, who_is: str = "you are") -> None:
        if joined >= (limit := self._limits.max_matches_per_player):
            raise Refusal(
                Reason.TOO_MANY_MATCHES, f"{who_is} in {limit} unfinished matches, which is the limit"
            )

    async def _open(self, player: str, match_id: str) -> LoadedMatch:
        return (await self._committer.submit(player, match_id)).loaded

    def _lock(self, key: object) -> asyncio.Semaphore:
        """One for each player, so that two requests cannot both pass their limit, and one for each queue."""
        return self._pacer.at_most(1, ("lobby", key))


def _check_players(tx: Transaction, matches: Sequence[LoadedMatch]) -> None:
    """Refuse new matches with a suspended or deleted player, and give the matches their display names.

    A ladder's are not refused, because such a player is withdrawn from the ladder first.
    """
    names = {player for loaded in matches for player in loaded.state.players}
    in_ladder = all(loaded.state.spec.ladder_id for loaded in matches)
    shown = lookup.display_names(tx, names) if in_ladder else lookup.require_may_play(tx, names)
    for loaded in matches:
        loaded.display_names.update({name: shown[name] for name in loaded.state.players if name in shown})
