"""Gets a player into a match that has started, through a challenge, an open seat or the queue."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable
from typing import TypeVar

from scopa.bot.loading import LEVELS
from scopa.cli.errors import CommandError
from scopa.cli.game.match_request import MatchRequest
from scopa.cli.game.rulebook import title
from scopa.cli.game.terminal import QUIT, Terminal, tell
from scopa.cli.game.terms import named_in_full, terms
from scopa.client import Client, MatchInfo, MatchStatus, ScopaError, Snapshot
from scopa.engine.names import name_key

_T = TypeVar("_T")
_POLL = 0.5
_NEWCOMER_PATIENCE = 5  # seconds that a script waits for an opponent who has not registered yet
_LEAVE_PATIENCE = 2
_GONE = ("MATCH_OVER", "MATCH_FULL", "MATCH_NOT_FOUND")


class MatchCancelledError(CommandError):
    """The match was cancelled before it started."""


class LeftLobbyError(CommandError):
    """The person chose not to play, which is no failure."""

    def __init__(self) -> None:
        super().__init__("you left before the match started", exit_code=0)


class Lobby:
    """`me` is the name of the client's player."""

    def __init__(self, client: Client, me: str, terminal: Terminal) -> None:
        self._client, self._me, self._terminal = client, me, terminal

    async def find(self, request: MatchRequest) -> Snapshot:
        """Accept a challenge that fits, or else make one or queue, and wait for the start."""
        if name_key(self._me) in map(name_key, request.opponents):
            advice = "to play yourself, give one terminal another --name"
            raise CommandError(f"you are {self._me} on this server: {advice}", 2)
        while True:
            try:
                return await self._find_once(request)
            except MatchCancelledError:
                # When three challenge each other at once, the one that I accepted may give way to another.
                if not any(map(request.allows, await self._challenges())):
                    raise

    async def _find_once(self, request: MatchRequest) -> Snapshot:
        for match in await self._challenges():
            if request.allows(match) and (joined := await self._answer(match, request)):
                return await self.wait_for_start(joined)
        if left := await anext(self._client.list_matches(mine=True, statuses=[MatchStatus.PLAYING]), None):
            players = ", ".join(left.shown_names)
            tell(f"You have an unfinished match ({players}): add --resume to go on with it.")
        if request.queues:
            mine = await self._client.find_match(rules=request.rules, time_control=request.clock)
        else:
            mine = await self._challenge(request)
        return await self.wait_for_start(mine, request)

    async def wait_to_be_seated(self, request: MatchRequest) -> Snapshot:
        """On a server whose backend starts all matches: the player's current match, or else their next."""
        if request.insists or not request.queues:
            raise CommandError(
                "only this server's backend starts matches: leave out the flags that choose one", 2
            )

        async def seated() -> Snapshot:
            async with self._client.play() as session:
                async for match, _, _ in session:
                    if match.status is MatchStatus.PLAYING:
                        return await self._client.get_match(match.id)
            raise AssertionError("a session ends only with an error")

        tell(f"You are {self._me}. Waiting for this server's backend to start your match; Ctrl-C gives up.")
        return await self._unless_quit(seated())

    async def join(self, match_id: str) -> Snapshot:
        """Take a seat in a match, once its terms are shown and, at a terminal, accepted."""
        try:
            match = (await self._client.get_match(match_id)).match
        except ScopaError as error:
            if error.reason != "MATCH_NOT_FOUND":
                raise
            return await self._join_unseen(match_id)
        seated = any(seat.player == self._me and seat.joined for seat in match.seats)
        has_seat = self._invites_me(match) or "" in match.players
        if match.status is MatchStatus.WAITING and has_seat and not seated:
            self._show_terms(f"{named_in_full(match, 0) or 'Its creator'} offers this match:", match)
            await self._require_yes("Take a seat?")
        return await self.wait_for_start(await self._client.join_match(match_id))

    async def _join_unseen(self, match_id: str) -> Snapshot:
        """A server of version 1.0 hides a private match even from somebody who has its id."""
        await self._require_yes("That id is wrong, or the match's terms are hidden. Try to join it?")
        snapshot = await self._client.join_match(match_id)
        self._show_terms("You have joined this match:", snapshot.match)
        return await self.wait_for_start(snapshot)

    async def create(self, request: MatchRequest) -> Snapshot:
        return await self._client.create_match(
            *request.invitees,
            rules=request.rules,
            time_control=request.clock,
            private=request.private,
            seed=request.seed,
        )

    async def decline_rematch(self, rematch: MatchRequest) -> None:
        """If another player has asked for it already, they need wait no longer."""
        for match in await self._challenges():
            if rematch.describes(match, self._me):
                await self._leave(match)

    async def _challenges(self) -> list[MatchInfo]:
        waiting = self._client.list_matches(mine=True, statuses=[MatchStatus.WAITING])
        return [match async for match in waiting if self._invites_me(match)]

    async def _challenge(self, request: MatchRequest) -> Snapshot:
        """Waits for an opponent who is not registered: of two newcomers, one always arrives first."""
        house_bots, since = self._client.info.house_bots, None
        levels = {level: bot for level, bot in LEVELS.items() if bot in house_bots}
        while True:
            try:
                return await self.create(request)
            except ScopaError as error:
                if error.reason != "PLAYER_NOT_FOUND":
                    raise
                meant = tuple(levels.get(name_key(name), name) for name in request.opponents)
                if meant != request.opponents:
                    request = request._replace(opponents=meant)
                    continue
                bots = f"; this server's bots are {', '.join(house_bots)}" if house_bots else ""
                if since is None:
                    since = time.monotonic()
                    tell(f"{error}{bots}")
                    tell("Waiting for them to arrive; Ctrl-C gives up.")
                elif not self._terminal.attended and time.monotonic() - since > _NEWCOMER_PATIENCE:
                    raise CommandError(f"{error}{bots}") from None
                await self._unless_quit(asyncio.sleep(_POLL))

    async def wait_for_start(self, snapshot: Snapshot, request: MatchRequest | None = None) -> Snapshot:
        """The match once every seat is taken. With `request`, a challenge that fits may take its place.

        Whoever gives up waiting leaves the match, so that it cannot start without them.
        """
        if snapshot.match.status is MatchStatus.WAITING:
            try:
                found = await self._unless_quit(self._wait(snapshot.match, request))
                if isinstance(found, Snapshot) and found.invited:  # a lasting invitation asks again
                    await self._require_yes("Every seat is taken. Start?")
            except (asyncio.CancelledError, LeftLobbyError):
                with contextlib.suppress(ScopaError, TimeoutError):
                    await asyncio.wait_for(self._leave(snapshot.match), _LEAVE_PATIENCE)
                raise
            if isinstance(found, MatchInfo):
                assert request
                joined = await self._answer(found, request)
                return await (self.wait_for_start(joined) if joined else self.find(request))
            if found.invited:
                return await self.wait_for_start(await self._client.join_match(found.match.id))
            snapshot = found
        if snapshot.view is None:
            detail = snapshot.match.outcome.detail if snapshot.match.outcome else ""
            raise MatchCancelledError(
                "the match was cancelled before it started" + (detail and f": {detail}")
            )
        return snapshot

    async def _unless_quit(self, waiting: Awaitable[_T]) -> _T:
        """Reads the keyboard meanwhile. Otherwise a Ctrl-D typed now would act only once the match starts."""

        async def until_quit() -> None:
            while (line := await self._terminal.keyboard.read()) and line.text.lower() not in QUIT:
                pass

        if not self._terminal.attended:
            return await waiting
        result, listening = asyncio.ensure_future(waiting), asyncio.ensure_future(until_quit())
        try:
            done, _ = await asyncio.wait([result, listening], return_when=asyncio.FIRST_COMPLETED)
        finally:
            result.cancel()
            listening.cancel()
            await asyncio.wait([result, listening])
        if listening in done:
            raise LeftLobbyError
        return result.result()

    async def _wait(self, mine: MatchInfo, request: MatchRequest | None) -> Snapshot | MatchInfo:
        """Gives `mine` once it starts, ends or invites me again; or leaves it for a challenge to answer."""
        client, told = self._client, ""
        async with client.play() as session:
            # The stream says nothing about a match that ended before it opened, so check for that.
            if (now := await client.get_match(mine.id)).match.status is not MatchStatus.WAITING:
                return now
            async for match, _, event in session:
                if match.id == mine.id:
                    if self._invites_me(match):
                        return await client.get_match(mine.id)
                    if match.status is not MatchStatus.WAITING:
                        if told:
                            self._terminal.ring()
                        return await client.get_match(mine.id)
                    if (news := self._waiting_for(match)) and news != told:
                        tell(told := news)
                        tell(f"A player can take a seat with --join {match.id}")
                elif request and isinstance(event, Snapshot) and self._invites_me(match):
                    if request.allows(match):
                        if _gives_way(mine, match, request) and await self._leave(mine):
                            return match
                    elif request.wants_challenger(match):
                        challenge = f"{named_in_full(match, 0)} challenges you to {title(match.rules)}"
                        tell(f"{challenge}, on other terms than yours: --join {match.id} shows them")
        raise AssertionError("a session ends only with an error")

    async def _answer(self, challenge: MatchInfo, request: MatchRequest) -> Snapshot | None:
        """Accept or decline it. Gives None if it was declined, or has been withdrawn meanwhile."""
        challenger = named_in_full(challenge, 0)
        self._show_terms(f"{challenger} challenges you:", challenge)
        if not (request.describes(challenge, self._me) or await self._confirm("Accept?")):
            await self._leave(challenge)
            tell(f"Declined {challenger}'s challenge.")
            return None
        try:
            snapshot = await self._client.join_match(challenge.id)
        except ScopaError as error:
            if error.reason not in _GONE:
                raise
            tell(f"{challenger}'s challenge has been withdrawn.")
            return None
        tell(f"Accepted {challenger}'s challenge to {title(challenge.rules)}.")
        return snapshot

    def _show_terms(self, heading: str, match: MatchInfo) -> None:
        for line in (heading, *terms(match, match.players, self._me, self._client.info.limits.idle_timeout)):
            tell(line)

    async def _confirm(self, question: str) -> bool:
        """A pipe is not asked, because each of its lines is meant for a turn."""
        if not self._terminal.attended:
            return True
        self._terminal.ring()
        if (answer := await self._terminal.ask(question)) is None:
            raise LeftLobbyError
        return answer

    async def _require_yes(self, question: str) -> None:
        if not await self._confirm(question):
            raise LeftLobbyError

    async def _leave(self, match: MatchInfo) -> bool:
        """Gives False if it is too late to leave."""
        try:
            await self._client.leave_match(match.id)
        except ScopaError as error:
            if error.reason in ("MATCH_STARTED", "MATCH_OVER"):
                return False
            raise
        return True

    def _invites_me(self, match: MatchInfo) -> bool:
        return not match.outcome and any(seat.player == self._me and not seat.joined for seat in match.seats)

    def _waiting_for(self, match: MatchInfo) -> str:
        absent = [named_in_full(match, number) for number, seat in enumerate(match.seats) if not seat.joined]
        names = [name for name in dict.fromkeys(absent) if name and name not in self._client.info.house_bots]
        if seats := absent.count(""):
            names.append("another player" if seats == 1 else f"{seats} more players")
        return f"You are {self._me}. Waiting for {' and '.join(names)}; Ctrl-C gives up." if names else ""


def _gives_way(mine: MatchInfo, theirs: MatchInfo, request: MatchRequest) -> bool:
    """Whether to withdraw my challenge for theirs. If both players would take either, the earlier stays."""
    same = request.has_terms_of(theirs) and mine.private == theirs.private
    return request.queues or not same or (theirs.created, theirs.id) < (mine.created, mine.id)
