"""Plays a strategy on a server: every match of one player, at once."""

import asyncio
import functools
import reprlib
import threading
import traceback
from collections.abc import Callable, Iterable
from typing import NamedTuple

import structlog

from scopa.bot.loading import describe
from scopa.bot.strategy import Strategy
from scopa.bot.thinking import Thinkers
from scopa.client import Client, MatchLost, Play, ScopaError, Snapshot, Update
from scopa.engine import IllegalMoveError, MatchEnded, MatchStarted, Move, Rules, TurnStarted, View
from scopa.engine.text import one_line

# The clock, an opponent's resignation or another process of the same player got there first.
_OVERTAKEN = ("TURN_ALREADY_PLAYED", "MATCH_OVER")
_FULL_PAUSE = 1.0  # seconds before a player who is in too many matches tries again


async def run_bot(
    client: Client, new_strategy: Callable[[], Strategy], *, queues: Iterable[Rules] = ()
) -> None:
    """Accept every challenge and play, until cancelled. For each of `queues`, also look for opponents.

    `new_strategy` is called once for each match and seat. A strategy that fails resigns its match.
    """
    async with client.play(turns_only=True) as session:
        bot = _Bot(await client.whoami(), session, new_strategy)
        tasks = [
            asyncio.create_task(each) for each in (bot.play(), *(_queue(client, rules) for rules in queues))
        ]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)


async def _queue(client: Client, rules: Rules) -> None:
    while True:
        try:
            snapshot = await client.find_match(rules=rules)
            async for _ in client.watch(snapshot.match.id):
                pass
        except ScopaError as error:
            if error.reason not in ("TOO_MANY_MATCHES", "MATCH_NOT_FOUND", "CURSOR_AHEAD"):
                raise
            await asyncio.sleep(_FULL_PAUSE)


class _Table:
    """The bot's part in one match."""

    def __init__(self, match_id: str) -> None:
        self.match_id = match_id
        self.view: View | None = None  # the turn to answer
        self.strategies: dict[int | None, Strategy] = {}  # by seat
        self.thinking = threading.Lock()  # a turn can be overtaken while a strategy is still at it


class _Fault(NamedTuple):
    summary: str
    trace: str = ""


class _Bot:
    def __init__(self, player: str, session: Play, new_strategy: Callable[[], Strategy]) -> None:
        self._session, self._new_strategy = session, new_strategy
        self._log = structlog.get_logger().bind(player=player)
        self._tables: dict[str, _Table] = {}
        self._thinkers = Thinkers(self._think, self._act)

    async def play(self) -> None:
        self._log.info("bot ready")
        try:
            while True:
                for update in await self._session.receive():
                    self._handle(update)
        finally:
            self._tables.clear()
            self._thinkers.close()

    def _handle(self, update: Update) -> None:
        match, _, event = update
        if isinstance(event, TurnStarted):
            self._take_turn(match.id, event.view)
        elif isinstance(event, Snapshot) and not match.outcome:
            self._tables.setdefault(match.id, _Table(match.id))
            if event.invited:
                self._join(match.id)
            if event.view and event.view.legal_moves:
                self._take_turn(match.id, event.view)
        elif isinstance(event, MatchStarted):
            self._log.info("match started", match=match.id, players=", ".join(match.players))
        elif isinstance(event, MatchEnded | MatchLost | Snapshot):
            if table := self._tables.pop(match.id, None):
                table.view = None
            if outcome := match.outcome:
                self._log.info(
                    "match ended",
                    match=match.id,
                    by=str(outcome.termination),
                    winner=outcome.winner,
                    totals=match.totals,
                )

    def _take_turn(self, match_id: str, view: View) -> None:
        table = self._tables[match_id]
        table.view = view
        self._thinkers.submit((table, view))

    def _think(self, turn: tuple[_Table, View]) -> Move | _Fault | None:
        """On a thread."""
        table, view = turn
        with table.thinking:
            if table.view is not view:
                return None
            try:
                if view.seat not in table.strategies:
                    table.strategies[view.seat] = self._new_strategy()
                return _checked(view, table.strategies[view.seat].choose(view))
            except BaseException as error:  # even sys.exit() costs only this match
                return _Fault(f"the strategy raised {describe(error)}", traceback.format_exc())

    def _act(self, turn: tuple[_Table, View], choice: Move | _Fault | None) -> None:
        table, view = turn
        if choice is None or table.view is not view:
            return
        if isinstance(choice, Move):
            reply = self._session.make_move(table.match_id, view.turn, choice)
        else:
            self._report(table.match_id, view, choice)
            reply = self._session.resign(
                table.match_id, one_line(f"{choice.summary}; {view}"), seat=view.seat
            )
        reply.add_done_callback(functools.partial(self._answered, table.match_id))

    def _report(self, match_id: str, view: View, fault: _Fault) -> None:
        self._log.error(
            "strategy failed",
            match=match_id,
            cause=fault.summary,
            position=str(view),
            legal_moves=" ".join(map(str, view.legal_moves[:20])),
            **({"exception": fault.trace} if fault.trace else {}),
        )

    def _join(self, match_id: str) -> None:
        if match_id in self._tables:
            self._session.join_match(match_id).add_done_callback(functools.partial(self._answered, match_id))

    def _answered(self, match_id: str, reply: asyncio.Future[int]) -> None:
        error = None if reply.cancelled() else reply.exception()
        if not isinstance(error, ScopaError) or error.reason in _OVERTAKEN:
            return
        if error.reason == "TOO_MANY_MATCHES":
            asyncio.get_running_loop().call_later(_FULL_PAUSE, self._join, match_id)
        else:
            self._log.warning("refused", match=match_id, reason=error.reason, cause=error.message)


def _checked(view: View, choice: object) -> Move | _Fault:
    if not isinstance(choice, Move):
        return _Fault(f"the strategy returned {reprlib.repr(choice)}, not one of view.legal_moves")
    try:
        return view.check(choice)
    except IllegalMoveError as error:
        return _Fault(f"the strategy chose the illegal move {choice} ({error})")
