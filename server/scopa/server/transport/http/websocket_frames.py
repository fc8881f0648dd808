"""WebSocket frames. The websockets library handles all but the commonest case, for which it is too slow.

RFC 6455, section 5.2, has the format: a byte with the FIN bit and the opcode, a byte with the mask bit and a
length, two or eight more bytes for a longer length, a client's mask of four bytes, and the payload.
"""

from functools import lru_cache

from websockets.frames import Frame, Opcode
from websockets.protocol import Protocol, Side

_FIN = _MASKED = 0x80
_WHOLE_BINARY = _FIN | Opcode.BINARY
_SHORT, _MEDIUM = 125, 0xFFFF  # the longest payloads whose length takes no more bytes, and two more
_MASK_SIZE = 4


def frame(opcode: int, message: bytes) -> bytes:
    """A whole message from the server."""
    return _header(opcode, len(message)) + message


@lru_cache(maxsize=1024)
def _header(opcode: int, size: int) -> bytes:
    if size <= _SHORT:
        return b"%c%c" % (_FIN | opcode, size)
    if size <= _MEDIUM:
        return b"%c\x7e%b" % (_FIN | opcode, size.to_bytes(2))
    return b"%c\x7f%b" % (_FIN | opcode, size.to_bytes(8))


class FrameParser(Protocol):
    """Finds the messages in a client's bytes. What `only_message` declines must go to `messages`."""

    def __init__(self, max_size: int) -> None:
        super().__init__(Side.SERVER, max_size=max_size)
        self._longest_short = min(_SHORT, max_size)
        self._fragments: bytearray | None = None  # of a message that has begun
        # Bytes that the library was given beyond its last whole frame. After a frame that failed, or whose
        # length was written with more bytes than it needs, this is never 0 again.
        self._unparsed = 0

    def only_message(self, data: bytes) -> bytes | None:
        """The message, if `data` is exactly one that is short and binary, and nothing else has begun."""
        size = len(data) - 2 - _MASK_SIZE
        if not 0 <= size <= self._longest_short or data[0] != _WHOLE_BINARY or data[1] != _MASKED | size:
            return None
        if self._unparsed or self._fragments is not None or self.close_rcvd:
            return None
        mask = (data[2:6] * (_SHORT // _MASK_SIZE + 1))[:size]
        return (int.from_bytes(data[6:]) ^ int.from_bytes(mask)).to_bytes(size)

    def messages(self, data: bytes) -> list[bytes]:
        """Those that `data` completes. The library answers control frames: see `data_to_send`."""
        self._unparsed += len(data)
        self.receive_data(data)
        messages = []
        for each in self.events_received():
            assert isinstance(each, Frame)
            self._unparsed -= len(_header(each.opcode, len(each.data))) + _MASK_SIZE + len(each.data)
            if each.opcode <= Opcode.BINARY:
                self._fragments = self._fragments or bytearray()
                self._fragments += each.data
                if each.fin:
                    messages.append(bytes(self._fragments))
                    self._fragments = None
            each.data = b""  # the library keeps its last frame for as long as the socket is idle
        return messages
