"""Players on short clocks who think for exactly the increment, so that only the service uses up their time.

They have a process of their own, because the storm's process is too busy to answer promptly.
"""

import asyncio
import multiprocessing
import random

from scopa.client import TimeControl
from scopa.engine import Termination, TurnStarted
from tests.faults.crowd import Crowd

CLOCK = TimeControl(5, 0.25)
_NAMES = [f"prompt{number}" for number in range(12)]
_SPAWN = multiprocessing.get_context("spawn")


class _Progress:
    """Memory that both processes share."""

    def __init__(self):
        self.moves = _SPAWN.RawArray("i", len(_NAMES))  # by player
        self.least_left = _SPAWN.RawValue("d", CLOCK.reserve)  # on any clock, at the start of any turn
        self.clocks_running = _SPAWN.RawValue("b")  # whether the last move was charged its thinking time
        self.finishing = _SPAWN.RawValue("b")


class PromptPlayers:
    """Six pairs who play one match after another, for the length of a `with`."""

    def __init__(self, addresses, rules, seed):
        self.evidence, self._progress = None, _Progress()
        self._results, self._sender = _SPAWN.Pipe(duplex=False)
        self._process = _SPAWN.Process(
            target=_play, args=(addresses, rules, seed, self._progress, self._sender)
        )

    def __enter__(self):
        self._process.start()
        self._sender.close()
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.join()

    @property
    def least_left(self):
        return self._progress.least_left.value

    @property
    def clocks_running(self):
        return bool(self._progress.clocks_running.value)

    def forget_clocks(self):
        """Count the clocks as stopped until a move shows that they run."""
        self._progress.clocks_running.value = False

    async def each_has_moved(self, times):
        moves = self._progress.moves
        wanted = [count + times for count in moves]
        while any(count < least for count, least in zip(moves, wanted, strict=True)):
            assert self._process.is_alive(), "the prompt players have failed"
            await asyncio.sleep(0.02)

    async def finish(self):
        """Play the current matches out without thinking, and fetch the evidence."""
        self._progress.finishing.value = True
        self.evidence = await asyncio.to_thread(self._results.recv)


def _play(addresses, rules, seed, progress, results):
    crowd = _PromptCrowd(addresses, rules, seed, progress)
    asyncio.run(crowd.play())
    results.send(crowd.evidence)


class _PromptCrowd(Crowd):
    def __init__(self, addresses, rules, seed, progress):
        super().__init__(addresses, rules, CLOCK, seed, _NAMES)
        self._progress, self._left = progress, {}  # by player: the time on their clock

    async def _play_matches(self):
        async def rematch(host, guest, chance):
            while True:
                await self._play_match(host, guest, chance.randbytes(32))
                if self._progress.finishing.value:
                    return

        pairs = zip(_NAMES[::2], _NAMES[1::2], strict=True)
        await asyncio.gather(*(rematch(*pair, random.Random(self._chance.random())) for pair in pairs))

    def _receive(self, sender, name, update):
        super()._receive(sender, name, update)
        (match, _, event), progress = update, self._progress
        if match.outcome:
            self._left.pop(name, None)
            if match.outcome.termination is Termination.TIME:
                progress.least_left.value = 0
        elif isinstance(event, TurnStarted):
            view = event.view
            before, left = self._left.get(name), view.clocks[view.seat]
            self._left[name], progress.least_left.value = left, min(progress.least_left.value, left)
            if before is not None and view.to_move != view.seat:
                progress.moves[_NAMES.index(name)] += 1
                progress.clocks_running.value = left < before + CLOCK.increment / 2

    async def _request(self, send):
        await asyncio.sleep(0 if self._progress.finishing.value else CLOCK.increment)
        return await send()
