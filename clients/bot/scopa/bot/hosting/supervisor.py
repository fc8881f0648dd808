"""The one loop that keeps bots running."""

import asyncio
from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Protocol, Self

from scopa.bot.hosting.process import BotProcess

Bots = Mapping[str, BotProcess]  # by player


class Action(Enum):
    START = auto()  # a bot that is running is stopped first
    STOP = auto()


class Policy(Protocol):
    """Decides when each bot is started, restarted and stopped."""

    interval: float  # seconds between reviews

    async def review(self, bots: Bots) -> Mapping[str, Action] | None:
        """What to do now, by player, or None when the bots are no longer needed."""
        ...


class Supervisor:
    """Use it in an `async with`, at the end of which every bot is stopped.

    `on_start` is given the player and the id of each new process.
    """

    def __init__(self, bots: Bots, on_start: Callable[[str, int], None] | None = None) -> None:
        self._bots, self._on_start = bots, on_start

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(bot.stop() for bot in self._bots.values()))

    async def run(self, policy: Policy) -> None:
        while (actions := await policy.review(self._bots)) is not None:
            for player, action in actions.items():
                await self._bots[player].stop()
                if action is Action.START:
                    process = await self._bots[player].start()
                    if self._on_start:
                        self._on_start(player, process.pid)
            await asyncio.sleep(policy.interval)
