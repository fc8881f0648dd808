"""Plays a strategy on a server: every match of one player, at once."""

import asyncio
import functools
import threading
from collections.abc import Callable, Iterable

import structlog

from scopa.bot.admission import Admission, MatchLimits
from scopa.bot.choosing import Chooser, StrategyFailure, objection
from scopa.bot.strategy import Strategy
from scopa.bot.support import require_support
from scopa.bot.worker_threads import WorkerThreads
from scopa.client import Client, MatchLost, Play, ScopaError, Snapshot, Update
from scopa.engine import MatchEnded, MatchStarted, Move, Rules, TurnStarted, View

# The clock, an opponent's resignation or another process of the same player acted first.
_HARMLESS_REFUSALS = ("TURN_ALREADY_PLAYED", "MATCH_OVER")


async def run_bot(
    client: Client,
    new_strategy: Callable[[], Strategy],
    *,
    queues: Iterable[Rules] = (),
    max_concurrent: int | None = None,
    max_matches: int | None = None,
    stop: asyncio.Event | None = None,
    patience: float = 120,
) -> None:
    """Accept challenges and play. For each of `queues`, also look for opponents.

    `new_strategy` is called once for each match and seat. A strategy that fails resigns its match. A
    challenge to rules that it does not support is declined, and a queue for such rules raises ValueError.

    At most `max_concurrent` matches are in play at once, and further challenges wait. Once `max_matches` have
    started, or `stop` is set, the bot takes no more, finishes those in play and returns. A match that has
    waited `patience` seconds for another player no longer counts as in play. Cancelling stops the bot at
    once. However it stops, it leaves its queues.
    """
    limits, queues = MatchLimits(max_concurrent, max_matches, patience), list(queues)
    for rules in queues:
        require_support(new_strategy, rules)
    async with client.play(turns_only=True) as session:
        bot = _Bot(client, session, await client.whoami(), new_strategy, queues, limits)
        await bot.admission.load_unfinished()
        playing = asyncio.create_task(bot.play())
        admitting = asyncio.create_task(bot.admission.run(stop or asyncio.Event()))
        try:
            await next(asyncio.as_completed([playing, admitting]))
        finally:
            for task in (admitting, playing):  # in this order, because leaving a queue needs the stream
                task.cancel()
                await asyncio.gather(task, return_exceptions=True)


class _BotMatch:
    """The bot's part in one match."""

    def __init__(self, match_id: str, new_strategy: Callable[[], Strategy]) -> None:
        self.match_id = match_id
        self.view: View | None = None  # the turn to answer
        self.chooser = Chooser(new_strategy)
        # Another process of this player may answer a turn, so the next can come during `choose`.
        self.choosing = threading.Lock()


class _Bot:
    def __init__(
        self,
        client: Client,
        session: Play,
        player: str,
        new_strategy: Callable[[], Strategy],
        queues: Iterable[Rules],
        limits: MatchLimits,
    ) -> None:
        self.admission = Admission(
            client,
            session,
            player,
            queues,
            limits,
            functools.partial(objection, new_strategy),
            self._log_refusal,
        )
        self._session, self._new_strategy = session, new_strategy
        self._log = structlog.get_logger().bind(player=player)
        self._matches: dict[str, _BotMatch] = {}
        self._workers = WorkerThreads(self._choose, self._send)

    async def play(self) -> None:
        self._log.info("bot ready")
        try:
            while True:
                for update in await self._session.receive():
                    self._handle(update)
        finally:
            self._matches.clear()
            self._workers.close()

    def _handle(self, update: Update) -> None:
        match, _, event = update
        if isinstance(event, TurnStarted):
            self._take_turn(match.id, event.view)
            return
        if isinstance(event, MatchLost):
            self.admission.forget(match.id)
        else:
            self.admission.observe(match, event if isinstance(event, Snapshot) else None)
        if isinstance(event, Snapshot) and not match.outcome:
            if event.view and event.view.legal_moves:
                self._take_turn(match.id, event.view)
        elif isinstance(event, MatchStarted):
            self._log.info("match started", match=match.id, players=", ".join(match.players))
        elif isinstance(event, MatchEnded | MatchLost | Snapshot):
            if state := self._matches.pop(match.id, None):
                state.view = None
                state.chooser.end_match()
            if outcome := match.outcome:
                self._log.info(
                    "match ended",
                    match=match.id,
                    by=str(outcome.termination),
                    winner=outcome.winner,
                    totals=match.totals,
                )

    def _take_turn(self, match_id: str, view: View) -> None:
        if not (state := self._matches.get(match_id)):
            state = self._matches[match_id] = _BotMatch(match_id, self._new_strategy)
        self.admission.set_turn(match_id, ours=True)
        state.view = view
        self._workers.submit((state, view))

    def _choose(self, turn: tuple[_BotMatch, View]) -> Move | StrategyFailure | None:
        """Runs on a worker thread. Gives None for a turn that has passed."""
        state, view = turn
        with state.choosing:
            if state.view is not view:
                return None
            return state.chooser.choose(view)

    def _send(self, turn: tuple[_BotMatch, View], choice: Move | StrategyFailure | None) -> None:
        state, view = turn
        if isinstance(choice, StrategyFailure):  # even if its clock has run out meanwhile
            self._log_fault(state.match_id, view, choice)
        if choice is None or state.view is not view:
            return
        self.admission.set_turn(state.match_id, ours=False)
        if isinstance(choice, Move):
            reply = self._session.make_move(state.match_id, view.turn, choice)
        else:
            reply = self._session.resign(state.match_id, choice.resignation(view), seat=view.seat)
        reply.add_done_callback(functools.partial(self._on_reply, state.match_id))

    def _log_fault(self, match_id: str, view: View, fault: StrategyFailure) -> None:
        self._log.error(
            "strategy failed",
            match=match_id,
            cause=fault.summary,
            position=str(view),
            legal_moves=" ".join(map(str, view.legal_moves[:20])),
            **({"exception": fault.trace} if fault.trace else {}),
        )

    def _on_reply(self, match_id: str, reply: asyncio.Future[int]) -> None:
        error = None if reply.cancelled() else reply.exception()
        if isinstance(error, ScopaError):
            self._log_refusal(match_id, error)

    def _log_refusal(self, match_id: str, error: ScopaError) -> None:
        if error.reason not in _HARMLESS_REFUSALS:
            self._log.warning("refused", match=match_id, reason=error.reason, cause=error.message)
