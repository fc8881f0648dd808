"""What a transport provides to a streaming handler."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from google.protobuf.message import Message

from scopa.server.pacing import Cost

# Deals with a request without waiting, or returns False to leave it to the task that reads.
Shortcut = Callable[[bytes], bool]


class ClientGone(Exception):
    """The client has closed the connection or cancelled the call."""


class Channel(Protocol):
    """Carries serialized protobuf messages. `read` and `write` can raise ClientGone.

    Waking a task costs a good part of a move, so a channel may offer a way to read and to write without one.
    """

    @property
    def write_now(self) -> Callable[[bytes], bool] | None:
        """Sends a response without waiting, or returns False and sends nothing. None if it never can."""

    @property
    def write_cost(self) -> float:
        """Rough seconds of CPU for sending a response."""

    async def read(self, shortcut: Shortcut | None = None) -> bytes | None:
        """The next request, or None once the client has sent its last.

        While it waits, it may pass requests to `shortcut`. It then returns the first that is declined.
        """

    async def write(self, response: bytes) -> None:
        """Send a response. It waits while the client is not reading. Only one write may run at a time."""


class Encoding(Protocol):
    """Another form of messages than protobuf's binary one. The work of converting is charged to `caller`."""

    async def decode(self, kind: type[Message], data: bytes, caller: str) -> bytes:
        """To the binary form. Raises Refusal."""

    async def encode(self, kind: type[Message], data: bytes, caller: str) -> bytes:
        """From the binary form."""


class EncodedChannel(NamedTuple):
    """The binary messages of a call whose client uses `encoding`."""

    channel: Channel
    encoding: Encoding
    request: type[Message]
    response: type[Message]
    caller: str

    @property
    def write_now(self) -> None:
        return None

    @property
    def write_cost(self) -> float:
        return Cost.MESSAGE

    async def read(self, shortcut: Shortcut | None = None) -> bytes | None:
        data = await self.channel.read()
        return None if data is None else await self.encoding.decode(self.request, data, self.caller)

    async def write(self, response: bytes) -> None:
        await self.channel.write(await self.encoding.encode(self.response, response, self.caller))
