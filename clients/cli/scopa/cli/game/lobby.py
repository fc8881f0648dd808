"""From the request to play to a match that has started: challenges, invitations and the queue."""

import asyncio
import contextlib
import time
from typing import NamedTuple

from scopa.bot.loading import LEVELS
from scopa.cli.errors import CommandError
from scopa.cli.game.rulebook import title
from scopa.cli.game.terminal import tell
from scopa.client import Client, MatchInfo, MatchStatus, ScopaError, Snapshot, TimeControl
from scopa.engine import Rules

_POLL = 0.5
_NEWCOMER_PATIENCE = 5  # seconds that a script waits for an opponent who has not registered yet
_LEAVE_PATIENCE = 2
_GONE = ("MATCH_OVER", "MATCH_FULL", "MATCH_NOT_FOUND")


class MatchRequest(NamedTuple):
    """The match that the flags ask for."""

    rules: Rules
    particular: bool  # a flag chose rules or a clock, so that a challenge to anything else will not do
    opponents: tuple[str, ...]
    clock: TimeControl | None
    private: bool
    open_seats: bool
    seed: int | None

    @property
    def invitees(self) -> tuple[str, ...]:
        """The last opponent takes the seats that are left, unless they are to stay open."""
        spare = 0 if self.open_seats else self.rules.seats - 1 - len(self.opponents)
        return self.opponents + self.opponents[-1:] * spare

    @property
    def queues(self) -> bool:
        return not (self.opponents or self.private or self.open_seats or self.seed is not None)

    def wants(self, challenge: MatchInfo) -> bool:
        """Whether it comes from somebody whom the person would play."""
        return self.queues or challenge.players[0].lower() in map(str.lower, self.opponents)

    def accepts(self, challenge: MatchInfo) -> bool:
        if (self.private and not challenge.private) or (self.queues and challenge.seed_chosen):
            return False
        return self.wants(challenge) and (not self.particular or self.is_met_by(challenge))

    def is_met_by(self, match: MatchInfo) -> bool:
        return (match.rules, match.time_control) == (self.rules, self.clock)


async def create(client: Client, request: MatchRequest) -> Snapshot:
    return await client.create_match(
        *request.invitees,
        rules=request.rules,
        time_control=request.clock,
        private=request.private,
        seed=request.seed,
    )


async def find_table(client: Client, request: MatchRequest, attended: bool) -> Snapshot:
    """Accept a challenge that fits, or else make one or queue, and wait for the start."""
    me = await client.whoami()
    if me.lower() in map(str.lower, request.opponents):
        raise CommandError(
            f"you are {me} on this server: to play yourself, give one terminal another --name", 2
        )
    async for match in client.list_matches(mine=True, statuses=[MatchStatus.WAITING]):
        if _invites(match, me) and request.accepts(match) and (joined := await _accept(client, match)):
            return await wait_for_start(client, joined)
    if left := await anext(client.list_matches(mine=True, statuses=[MatchStatus.PLAYING]), None):
        tell(f"You have an unfinished match ({', '.join(left.players)}): add --resume to go on with it.")
    if request.queues:
        mine = await client.find_match(rules=request.rules, time_control=request.clock)
    else:
        mine = await _challenge(client, request, attended)
    return await wait_for_start(client, mine, request)


async def _challenge(client: Client, request: MatchRequest, attended: bool) -> Snapshot:
    """Two friends who name each other for the first time cannot both have registered first, so this waits."""
    since = None
    while True:
        try:
            return await create(client, request)
        except ScopaError as error:
            if error.reason != "PLAYER_NOT_FOUND":
                raise
            levels = {level: bot for level, bot in LEVELS.items() if bot in client.info.house_bots}
            if (
                meant := tuple(levels.get(name.lower(), name) for name in request.opponents)
            ) != request.opponents:
                request = request._replace(opponents=meant)
                continue
            bots = ", ".join(client.info.house_bots)
            problem = f"{error}" + (f" (this server's bots are {bots})" if bots else "")
            if since is None:
                since = time.monotonic()
                tell(f"{problem}. Waiting for them to arrive; Ctrl-C gives up.")
            elif not attended and time.monotonic() - since > _NEWCOMER_PATIENCE:
                raise CommandError(problem) from None
            await asyncio.sleep(_POLL)


async def wait_for_start(client: Client, snapshot: Snapshot, request: MatchRequest | None = None) -> Snapshot:
    """The match once every seat is taken. With `request`, a challenge that fits may take its place.

    Whoever gives up waiting leaves the match, so that nobody joins it later to find an empty chair.
    """
    if snapshot.match.status is MatchStatus.WAITING:
        try:
            snapshot = await _wait(client, snapshot.match, request)
        except asyncio.CancelledError:
            with contextlib.suppress(ScopaError, TimeoutError):
                await asyncio.wait_for(client.leave_match(snapshot.match.id), _LEAVE_PATIENCE)
            raise
        if snapshot.match.status is MatchStatus.WAITING:
            return await wait_for_start(client, snapshot)
    if snapshot.view is None:
        detail = snapshot.match.outcome.detail if snapshot.match.outcome else ""
        raise CommandError("the match was cancelled before it started" + (f": {detail}" if detail else ""))
    return snapshot


async def _wait(client: Client, mine: MatchInfo, request: MatchRequest | None) -> Snapshot:
    """Until `mine` starts or ends, or a better match has been joined."""
    me, told = await client.whoami(), ""
    async with client.play() as session:
        # A match that ended before the stream opened would never be heard of on it.
        if (now := await client.get_match(mine.id)).match.status is not MatchStatus.WAITING:
            return now
        async for match, _, event in session:
            if match.id == mine.id:
                if match.status is not MatchStatus.WAITING:
                    return await client.get_match(mine.id)
                if told != (told := _waiting_for(match, me, client.info.house_bots)) and told:
                    tell(told)
                    tell(f"A player can take a seat with --join {match.id}")
            elif request and isinstance(event, Snapshot) and _invites(match, me) and request.wants(match):
                if not request.accepts(match):
                    tell(f"{match.players[0]} challenges you to {title(match.rules)}: use --join {match.id}")
                elif _gives_way(mine, match, request) and await _leave(client, mine):
                    return await _accept(client, match) or await find_table(client, request, attended=True)
    raise AssertionError("a session ends only with an error")


def _gives_way(mine: MatchInfo, theirs: MatchInfo, request: MatchRequest) -> bool:
    """When two challenge each other at once, exactly one must give way: the later, if both could."""
    same = request.is_met_by(theirs) and mine.private == theirs.private
    return request.queues or not same or (theirs.created, theirs.id) < (mine.created, mine.id)


def _invites(match: MatchInfo, me: str) -> bool:
    return not match.outcome and any(seat.player == me and not seat.joined for seat in match.seats)


async def _accept(client: Client, match: MatchInfo) -> Snapshot | None:
    try:
        snapshot = await client.join_match(match.id)
    except ScopaError as error:
        if error.reason in _GONE:
            return None
        raise
    tell(f"Accepted {match.players[0]}'s challenge to {title(match.rules)}.")
    return snapshot


async def _leave(client: Client, match: MatchInfo) -> bool:
    try:
        await client.leave_match(match.id)
    except ScopaError as error:
        if error.reason in ("MATCH_STARTED", "MATCH_OVER"):
            return False
        raise
    return True


def _waiting_for(match: MatchInfo, me: str, bots: tuple[str, ...]) -> str:
    absent = [seat.player for seat in match.seats if not seat.joined]
    names = [name for name in dict.fromkeys(absent) if name and name not in bots]
    if seats := absent.count(""):
        names.append("another player" if seats == 1 else f"{seats} more players")
    return f"You are {me}. Waiting for {' and '.join(names)}; Ctrl-C gives up." if names else ""
