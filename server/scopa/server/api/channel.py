"""What a transport provides to a streaming handler."""

from typing import Protocol


class ClientGone(Exception):
    """The client has closed the connection or cancelled the call."""


class Channel(Protocol):
    """Carries serialized protobuf messages. Both methods can raise ClientGone."""

    async def read(self) -> bytes | None:
        """The next request, or None once the client has sent its last."""

    async def write(self, response: bytes) -> None:
        """Send a response. It waits while the client is not reading. Only one write may run at a time."""
