"""The quick way to read and write a frame agrees with the websockets library."""

import random

import pytest
from websockets.frames import Frame, Opcode

from scopa.server.transport.http.websocket_frames import FrameParser, frame


def sent(payload, opcode=Opcode.BINARY, fin=True):
    return Frame(opcode, payload, fin).serialize(mask=True)


def messages_in(pieces, max_size=1 << 20):
    parser, messages = FrameParser(max_size), []
    for piece in pieces:
        message = parser.only_message(piece)
        messages += parser.messages(piece) if message is None else [message]
    return messages


@pytest.mark.parametrize("size", [0, 1, 125, 126, 65535, 65536])
def test_a_frame_is_the_librarys(size):
    payload = bytes(size)
    assert frame(Opcode.TEXT, payload) == Frame(Opcode.TEXT, payload).serialize(mask=False)


def test_the_messages_are_those_that_were_sent_however_the_bytes_arrive():
    rng, expected, pieces = random.Random(1), [], []
    for _ in range(500):
        expected.append(payload := rng.randbytes(rng.choice([0, 1, 4, 40, 125, 126, 300])))
        frames = [sent(payload)]
        if rng.random() < 0.2:
            frames = [
                sent(payload[:3], fin=False),
                sent(b"ping", Opcode.PING),
                sent(payload[3:], Opcode.CONT),
            ]
        for data in frames:
            cut = rng.choice([0, 0, rng.randrange(len(data))])
            pieces += filter(None, [data[:cut], data[cut:]])
    assert messages_in(pieces) == expected


def test_short_messages_skip_the_library_again_after_a_long_one_and_a_ping():
    parser = FrameParser(1 << 20)
    assert parser.messages(sent(bytes(70_000)) + sent(b"", Opcode.PONG)) == [bytes(70_000)]
    assert parser.only_message(sent(b"\0move")) == b"\0move"


def test_a_part_of_a_message_is_never_taken_for_a_frame():
    inner = sent(b"inner")
    unmasked = bytes([0x82, 0x80 | len(inner), 0, 0, 0, 0])
    assert messages_in([unmasked, inner]) == [inner]


@pytest.mark.parametrize(
    "before",
    [sent(b"", fin=False), sent(b"", Opcode.CLOSE), sent(b"", Opcode.CONT), sent(bytes(11))],
    ids=["a fragment", "a close", "a broken frame", "a message over the limit"],
)
def test_no_message_follows(before):
    assert messages_in([before, sent(b"late")], max_size=10) == []
