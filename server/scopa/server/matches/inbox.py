"""Gathers proposals into groups for the committer.

A round has a fixed cost of about twenty moves, so groups should be large. Everybody waits for the round
that is running, so no caller may make a group much larger.
"""

import asyncio
import math
from collections import deque
from itertools import chain
from operator import attrgetter

from scopa.server.matches.proposals import Proposal

SHARED_WEIGHT = 256  # the total weight that a round takes beyond one proposal from each caller
# A bystander has one proposal, and is not among the callers remembered to have had many. Their round takes
# less, and so do the next few, because the next bystander would wait for whichever round is running.
SHARED_BESIDE_BYSTANDERS, _SMALL_ROUNDS = 48, 6
_MANY, _CALLERS_REMEMBERED = 16, 64
_BUSY, _AMPLE = 16, 96  # group sizes: from which the inbox waits for more, and the most that it waits for
_LINGER = 0.004  # seconds
_by_arrival, _weight = attrgetter("received"), attrgetter("weight")


class Inbox:
    """A quiet server takes each proposal at once. A busy one briefly waits for a group of the usual size."""

    def __init__(self) -> None:
        self._queues: dict[str, deque[Proposal]] = {}  # by caller
        self._count = 0
        self._ready = asyncio.Event()
        self._enough = 1
        self._usual = 0.0  # the size of recent groups
        self._small_rounds_left = 0
        self._had_many: set[str] = set()

    def oldest(self, caller: str) -> float:
        """When the first of a caller's waiting proposals was received."""
        return self._queues[caller][0].received if caller in self._queues else math.inf

    def put(self, proposal: Proposal) -> None:
        queue = self._queues.get(proposal.caller)
        if queue is None:
            queue = self._queues[proposal.caller] = deque()
        queue.append(proposal)
        self._count += 1
        if self._count == self._enough:
            self._ready.set()

    def put_back(self, proposals: list[Proposal]) -> None:
        """Put proposals ahead of all that their callers have sent since."""
        for proposal in reversed(proposals):
            self._queues.setdefault(proposal.caller, deque()).appendleft(proposal)
        self._count += len(proposals)
        if proposals:
            self._ready.set()

    def wake(self) -> None:
        """Make `take` return, even with nothing."""
        self._ready.set()

    async def take(self) -> list[Proposal]:
        """The next group, in order of arrival. Every waiting caller has a proposal in it."""
        if self._ready.is_set():
            await asyncio.sleep(0)  # a round that commits nothing would not let other tasks run otherwise
        await self._ready.wait()
        if self._usual >= _BUSY and self._count < int(self._usual):
            await self._linger()
        if self._count == len(self._queues):
            group, self._queues = [queue[0] for queue in self._queues.values()], {}
        else:
            group = self._take_fair_shares(self._shared_weight())
        self._count -= len(group)
        if not self._count:
            self._ready.clear()
        self._usual = min(0.9 * max(len(group), self._usual), _AMPLE)
        return sorted(group, key=_by_arrival)

    def _shared_weight(self) -> int:
        if len(self._had_many) > _CALLERS_REMEMBERED:
            self._had_many.clear()
        self._small_rounds_left -= 1
        for caller, queue in self._queues.items():
            if len(queue) >= _MANY:
                self._had_many.add(caller)
            elif len(queue) == 1 and caller not in self._had_many:
                self._small_rounds_left = _SMALL_ROUNDS
        return SHARED_BESIDE_BYSTANDERS if self._small_rounds_left > 0 else SHARED_WEIGHT

    def _take_fair_shares(self, left: int) -> list[Proposal]:
        """Take one proposal of every caller, and share the weight `left` among those who have more."""
        if self._count <= left:
            group = [*chain.from_iterable(self._queues.values())]
            if sum(map(_weight, group)) <= left:
                self._queues = {}
                return group
        group = [queue.popleft() for queue in self._queues.values()]
        longer = [queue for queue in self._queues.values() if queue]
        for served, queue in enumerate(sorted(longer, key=len)):  # what one leaves unused goes to the next
            keep = left - left // (len(longer) - served)
            while queue and left - queue[0].weight >= keep:
                left -= queue[0].weight
                group.append(queue.popleft())
        self._queues = {queue[0].caller: queue for queue in longer if queue}
        return group

    async def _linger(self) -> None:
        self._ready.clear()
        self._enough = int(self._usual)
        timer = asyncio.get_running_loop().call_later(_LINGER, self._ready.set)
        try:
            await self._ready.wait()
        finally:
            timer.cancel()
            self._enough = 1
