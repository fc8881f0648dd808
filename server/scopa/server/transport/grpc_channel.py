"""The messages of one gRPC call."""

import asyncio
from collections.abc import Coroutine
from typing import Any, cast

import grpc

from scopa.server.api.channel import ClientGone, Shortcut
from scopa.server.pacing import Cost

_LARGEST_IMMEDIATE_WRITE = 1 << 12  # bytes; gRPC keeps the message in memory until the next write


class GrpcChannel:
    """gRPC's write is a coroutine, which starts the send and then waits for it to complete.

    A task would have to wake twice for that. `write_now` runs the first half at once, and leaves the second
    until the next write. So `finish_write` must be awaited before the call ends.
    """

    __slots__ = ("_completion", "_context", "_write")
    write_cost = Cost.MESSAGE

    def __init__(self, context: grpc.aio.ServicerContext[Any, Any]) -> None:
        self._context = context
        self._write: Coroutine[Any, None, None] | None = None  # started by `write_now`, and not finished
        self._completion: asyncio.Future[None]  # what that write waits for

    async def read(self, shortcut: Shortcut | None = None) -> bytes | None:
        try:
            while isinstance(request := await self._context.read(), bytes):
                if not (shortcut and shortcut(request)):
                    return request
                del request  # so that an idle stream does not keep it in memory
        except grpc.aio.BaseError:
            raise ClientGone from None
        return None

    def write_now(self, response: bytes) -> bool:
        if len(response) > _LARGEST_IMMEDIATE_WRITE:
            return False
        try:
            if self._write and self._completion.done():
                self._resume()
            if self._write:
                return False
            self._write = cast(Coroutine[Any, None, None], self._context.write(response))
            self._resume()
        except ClientGone:
            return False  # `write` raises it again
        return True

    async def write(self, response: bytes) -> None:
        await self.finish_write()
        try:
            await self._context.write(response)
        except grpc.aio.BaseError:
            raise ClientGone from None

    async def finish_write(self) -> None:
        while self._write:
            if not self._completion.done():
                await asyncio.wait([self._completion])  # the write itself is already awaiting it
            self._resume()

    def abandon_write(self) -> None:
        """Keep asyncio from logging the failure of a write that nobody will wait for."""
        if self._write and not (self._completion.cancel() or self._completion.cancelled()):
            self._completion.exception()

    def _resume(self) -> None:
        """Run the write until it waits or ends."""
        write, self._write = self._write, None
        assert write
        try:
            self._completion, self._write = write.send(None), write
        except StopIteration:
            pass
        except grpc.aio.BaseError:
            raise ClientGone from None
