"""One run of the bot under test: its process, its proxy, and the opponent who plays it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from scopa.bot.hosting.process import BotProcess
from scopa.cli.check.http_proxy import HttpProxy
from scopa.cli.check.proxy import Proxy
from scopa.client import Client, ScopaError, Snapshot
from scopa.engine import Rules, Termination, TurnStarted, View

ONE_DEAL = Rules.of(target=1)

# A correct bot can get these, by answering a turn again after it reconnects.
_HARMLESS = ("TURN_ALREADY_PLAYED", "MATCH_OVER")
_MISTAKES = (
    *("CARD_NOT_IN_HAND", "CARD_NOT_ON_TABLE", "CAPTURE_REQUIRED", "SINGLE_CARD_FIRST", "INVALID_CAPTURE"),
    *(
        "NOT_YOUR_TURN",
        "TURN_NOT_REACHED",
        "INVALID_REQUEST",
        "TOKEN_MISSING",
        "TOKEN_INVALID",
        "CURSOR_AHEAD",
    ),
)
_START_UP = 3  # the bot may take this many timeouts to connect, in case it has to compile first


class Failure(Exception):
    """Why the bot did not pass."""


class Declined(Failure):
    """The bot declined an invitation."""


class Skipped(Failure):
    """Why a check does not apply to this bot. It counts as neither passed nor failed."""


class BotUnderTest:
    process: BotProcess

    def __init__(self, server: str, opponent: Client, client: Client, timeout: float) -> None:
        self.proxy = Proxy(server, self._refused)
        self.http_proxy = HttpProxy(self.proxy)
        self.opponent = opponent
        self.client = client  # the checker's own, with the bot's token
        self._timeout = timeout
        self._refusal: ScopaError | None = None

    async def start(self) -> None:
        self.proxy.called.clear()
        await self.process.start()
        async with self._within(
            _START_UP * self._timeout, "it did not call SCOPA_SERVER or SCOPA_HTTP_SERVER"
        ):
            await self.proxy.called.wait()

    async def fault(self) -> Failure:
        """Waits until the bot has ended, or done something that a correct bot never does."""
        while not (self.wrong_request() or self.process.crash):
            await asyncio.sleep(0.02)
        return self.wrong_request() or Failure(f"{self.process.crash}{self._hint_from_calls()}")

    def wrong_request(self) -> Failure | None:
        if self._refusal and self._refusal.reason in _MISTAKES:
            return Failure(f"it was refused with {self._refusal.reason}: {self._refusal}")
        return None

    async def challenge(self, seed: int, rules: Rules = ONE_DEAL) -> str:
        """Invite the bot to the seats of side 1. Gives the match's id."""
        names = [await client.whoami() for client in (self.opponent, self.client)]
        invitees = [names[rules.side_of(seat)] for seat in range(1, rules.seats)]
        return (await self.opponent.create_match(*invitees, rules=rules, seed=seed)).match.id

    async def wait(self, match_id: str, hint: str = "") -> View | None:
        """Let the bot play until it is the opponent's turn, and give their view; or None at the end."""
        try:
            async with (
                self._within(self._timeout, ""),
                contextlib.aclosing(self.opponent.watch(match_id)) as updates,
            ):
                async for match, _, event in updates:
                    if isinstance(event, Snapshot | TurnStarted) and event.view and event.view.legal_moves:
                        return event.view
                    if (outcome := match.outcome) and outcome.termination is not Termination.SCORE:
                        break
                else:
                    return None
        except Failure as late:
            view = (await self.client.get_match(match_id)).view
            missed = f"it did not move ({view})" if view else "it did not accept the invitation"
            raise Failure(f"{missed}{late}" + (f"; {hint}" if hint else "")) from None
        detail = f": {outcome.detail}" if outcome.detail else ""
        if outcome.termination is Termination.CANCELLED:
            raise Declined(f"it declined the invitation{detail}")
        raise Failure(f"it resigned{detail}")

    async def move(self, match_id: str, hint: str = "") -> bool:
        """Wait for the opponent's turn, and take as many cards as possible. False when the match is over."""
        view = await self.wait(match_id, hint)
        if view:
            move = max(view.legal_moves, key=lambda move: len(move.captures))
            await self.opponent.make_move(match_id, view.turn, move)
        return view is not None

    async def play(self, match_id: str, moves: int = 1000, hint: str = "") -> None:
        """That many of the opponent's moves and the bot's answers, or by default the whole match."""
        for _ in range(moves):
            if not await self.move(match_id, hint):
                return
        await self.wait(match_id, hint)

    @contextlib.asynccontextmanager
    async def _within(self, seconds: float, missed: str) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(seconds):
                yield
        except TimeoutError:
            raise Failure(f"{missed} within {seconds:g} s{self._hint_from_calls()}") from None

    def _hint_from_calls(self) -> str:
        if error := self._refusal:
            return f"; it was last refused with {error.reason or error.code.name}: {error}"
        if self.proxy.called.is_set() and not self.proxy.got_request:
            return "; on Play the client speaks first, so send a request, even an empty one"
        return ""

    def _refused(self, error: ScopaError) -> None:
        known = self._refusal and (self._refusal.reason in _MISTAKES or error.reason in _HARMLESS)
        self._refusal = self._refusal if known else error
