"""When to restart a bot: a server's own, one in a ladder, and one in a permanent ladder."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from scopa.bot.hosting.process import BotProcess, HostingError
from scopa.bot.hosting.supervisor import Action, Bots
from scopa.client import Client
from scopa.client.ladders import Crash, Ladder

_MAX_FAULTS, _FAULT_WINDOW = 3, 60  # a bot leaves a permanent ladder at this many faults in this many seconds


@dataclass
class AlwaysRestart:
    """Restarts a bot whenever it ends, for ever. `on_exit` is given the player and the exit code."""

    on_exit: Callable[[str, int | None], None]
    interval: float = 2

    async def review(self, bots: Bots) -> dict[str, Action]:
        for player, bot in bots.items():
            if bot.process and bot.crash:
                self.on_exit(player, bot.process.returncode)
        return {player: Action.START for player, bot in bots.items() if bot.crash or not bot.process}


@dataclass
class LadderObserver:
    """Is told how a ladder is going."""

    on_progress: Callable[[Ladder], None]
    on_fault: Callable[[str, str], None]  # the player, and what happened to their bot


class LadderPolicy:
    """For a round robin or a gauntlet, until it is over.

    It reports crashes to the server, which judges them and time-outs as faults. Each new fault restarts the
    bot, unless the server has withdrawn it.
    """

    interval = 0.25

    def __init__(self, client: Client, ladder: Ladder, observer: LadderObserver) -> None:
        self.ladder = ladder  # as the server last gave it
        self._client, self._observer = client, observer
        self._run = ladder.run + 1
        self._faults_at_start: dict[str, int] = {}

    async def review(self, bots: Bots) -> dict[str, Action] | None:
        crashes = [
            Crash(each, self._faults_at_start[each], bot.crash) for each, bot in bots.items() if bot.crash
        ]
        self.ladder = await self._client.ladders.supervise(self.ladder.id, self._run, crashes)
        if self.ladder.is_over:
            return None
        self._observer.on_progress(self.ladder)
        actions = {}
        for entrant in self.ladder.entrants:
            player = entrant.player
            if player in bots and self._faults_at_start.get(player) != entrant.faults:
                if player in self._faults_at_start:
                    sequel = "it is withdrawn" if entrant.withdrawal else "restarting it"
                    self._observer.on_fault(player, f"{_fault(bots[player])}; {sequel}")
                self._faults_at_start[player] = entrant.faults
                actions[player] = Action.STOP if entrant.withdrawal else Action.START
        return actions


class PermanentLadderPolicy:
    """Restarts a bot that crashes or runs out of time. Raises HostingError for one that keeps doing so."""

    interval = 0.5

    def __init__(self, client: Client, ladder_id: str, observer: LadderObserver) -> None:
        self._client, self._ladder_id, self._observer = client, ladder_id, observer
        self._faults_at_start: dict[str, int] = {}
        self._fault_times: dict[str, list[float]] = defaultdict(list)

    async def review(self, bots: Bots) -> dict[str, Action]:
        ladder = await self._client.ladders.get(self._ladder_id)
        self._observer.on_progress(ladder)
        actions = {}
        for entrant in (each for each in ladder.entrants if each.player in bots):
            player, bot = entrant.player, bots[entrant.player]
            if entrant.withdrawal:
                raise HostingError(f"{player} is withdrawn: {entrant.withdrawal}")
            if bot.process:
                if not bot.crash and entrant.faults <= self._faults_at_start[player]:
                    continue
                self._count_fault(player, _fault(bot))
            self._faults_at_start[player] = entrant.faults
            actions[player] = Action.START
        return actions

    def _count_fault(self, player: str, fault: str) -> None:
        now = time.monotonic()
        recent = [each for each in (*self._fault_times[player], now) if now - each < _FAULT_WINDOW]
        if len(recent) >= _MAX_FAULTS:
            raise HostingError(f"{player}: {fault}")
        self._fault_times[player] = recent
        self._observer.on_fault(player, f"{fault}; restarting it")


def _fault(bot: BotProcess) -> str:
    return bot.crash or "its clock ran out"
