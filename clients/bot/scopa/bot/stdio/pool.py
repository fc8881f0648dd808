"""A stdio bot as a strategy, so that it can play on a server. Each match and seat borrows a process."""

import contextlib
import threading
from collections import deque
from typing import BinaryIO

from scopa.bot.choosing import BorrowedStrategy, ResignError
from scopa.bot.program import Program
from scopa.bot.stdio.faults import BotFault
from scopa.bot.stdio.piped_bot import PipedBot
from scopa.engine import Move, View

_TURN_WITHOUT_CLOCK = 60.0  # seconds
_PAST_THE_CLOCK = 1.0  # seconds that we wait after a clock has run out, so that the server judges it first
_START_CHECK = 0.3  # seconds


class BotPool:
    def __init__(self, program: Program, log: BinaryIO) -> None:
        self._program, self._log = program, log
        self._idle: deque[PipedBot] = deque()

    def start(self) -> None:
        """Starts one process ahead of the first match. Raises BotFault if it ends at once."""
        bot = self.take()
        bot.check_starts(_START_CHECK)
        self.put_back(bot)

    def new_strategy(self) -> "_PooledStrategy":
        return _PooledStrategy(self)

    def take(self) -> PipedBot:
        with contextlib.suppress(IndexError):
            return self._idle.pop()
        return PipedBot(self._program, log=self._log)

    def put_back(self, bot: PipedBot) -> None:
        self._idle.append(bot)

    def close(self) -> None:
        """Processes that are still in a match end when this process does."""
        while self._idle:
            self._idle.pop().stop()


class _PooledStrategy(BorrowedStrategy):
    def __init__(self, pool: BotPool) -> None:
        self._pool = pool
        self._lock = threading.Lock()
        self._bot: PipedBot | None = None  # between its turns
        self._released = False

    def choose(self, view: View) -> Move:
        with self._lock:
            bot, self._bot = self._bot, None
        if not bot:
            bot = self._pool.take()
            bot.new_match()
        timeout = view.clocks[view.seat or 0] + _PAST_THE_CLOCK if view.clocks else _TURN_WITHOUT_CLOCK
        try:
            return bot.ask(view, timeout).move
        except BotFault as fault:
            raise ResignError(fault.reason) from None
        finally:
            self._bot = bot
            if self._released:
                self.release()

    def release(self) -> None:
        with self._lock:
            bot, self._bot, self._released = self._bot, None, True
        if bot:
            self._pool.put_back(bot)
