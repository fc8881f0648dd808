"""What a transport provides to a streaming handler."""

from typing import NamedTuple, Protocol

from google.protobuf.message import Message


class ClientGone(Exception):
    """The client has closed the connection or cancelled the call."""


class Channel(Protocol):
    """Carries serialized protobuf messages. Both methods can raise ClientGone."""

    async def read(self) -> bytes | None:
        """The next request, or None once the client has sent its last."""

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

    async def read(self) -> bytes | None:
        data = await self.channel.read()
        return None if data is None else await self.encoding.decode(self.request, data, self.caller)

    async def write(self, response: bytes) -> None:
        await self.channel.write(await self.encoding.encode(self.response, response, self.caller))
