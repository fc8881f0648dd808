"""Gathers requests into groups, because a round costs as much as twenty moves however few it has."""

import asyncio
from typing import Generic, TypeVar

_T = TypeVar("_T")

_BUSY, _AMPLE = 16, 96  # sizes of a group
_LINGER = 0.004  # seconds


class Inbox(Generic[_T]):
    """A quiet server takes each request at once. A busy one waits a moment for a group like its last few."""

    def __init__(self) -> None:
        self._items: list[_T] = []
        self._ready = asyncio.Event()
        self._enough = 1
        self._usual = 0.0

    def put(self, item: _T) -> None:
        self._items.append(item)
        if len(self._items) == self._enough:
            self._ready.set()

    def put_back(self, items: list[_T]) -> None:
        """Ahead of all that has come since they were taken."""
        if items:
            self._items[:0] = items
            self._ready.set()

    def wake(self) -> None:
        """Have `take` return, even with nothing."""
        self._ready.set()

    async def take(self) -> list[_T]:
        await self._ready.wait()
        if self._usual >= _BUSY and len(self._items) < int(self._usual):
            await self._linger()
        self._ready.clear()
        items, self._items = self._items, []
        self._usual = min(0.9 * max(len(items), self._usual), _AMPLE)
        return items

    async def _linger(self) -> None:
        self._ready.clear()
        self._enough = int(self._usual)
        timer = asyncio.get_running_loop().call_later(_LINGER, self._ready.set)
        try:
            await self._ready.wait()
        finally:
            timer.cancel()
            self._enough = 1
