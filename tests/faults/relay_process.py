"""The process behind relay.Relay: python relay_process.py PORT TARGET_PORT

Each line of input names a method of Link, and is answered with the number of round trips so far.
"""

import asyncio
import contextlib
import os
import socket
import struct
import sys
import time


class Link:
    def __init__(self, target_port):
        self.round_trips = 0
        self._target_port, self._delay, self._resetting = target_port, 0.0, False
        self._open, self._writers = asyncio.Event(), set()

    def slow_down(self, seconds):
        self._delay = float(seconds)

    def cut_silently(self):
        self._open.clear()

    def cut_by_reset(self):
        self._resetting = True
        for writer in self._writers:
            _reset(writer)

    def restore(self):
        self._delay, self._resetting = 0.0, False
        self._open.set()

    def count(self):
        """Changes nothing."""

    async def connect(self, from_client, to_client):
        answered = True

        def on_data(by_client):
            nonlocal answered
            self.round_trips += by_client and answered
            answered = not by_client

        await self._open.wait()
        try:
            if self._resetting:
                raise ConnectionResetError
            from_target, to_target = await asyncio.open_connection("127.0.0.1", self._target_port)
        except OSError:
            _reset(to_client)
            return
        self._writers |= {to_client, to_target}
        await asyncio.gather(
            self._copy(from_client, to_target, lambda: on_data(True)),
            self._copy(from_target, to_client, lambda: on_data(False)),
        )
        self._writers -= {to_client, to_target}

    async def _copy(self, reader, writer, on_data):
        in_transit = asyncio.Queue()

        async def read():
            with contextlib.suppress(OSError):
                while data := await reader.read(1 << 16):
                    on_data()
                    in_transit.put_nowait((time.monotonic() + self._delay, data))
            in_transit.put_nowait((0, b""))

        async def write():
            while True:
                due, data = await in_transit.get()
                if (early := due - time.monotonic()) > 0:
                    await asyncio.sleep(early)
                await self._open.wait()
                if not data or writer.is_closing():
                    return writer.close()
                writer.write(data)

        await asyncio.gather(read(), write())


def _reset(writer):
    with contextlib.suppress(OSError):
        no_lingering = struct.pack("ii", 1, 0)  # makes the close send RST
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, no_lingering)
    writer.transport.abort()


async def main(port, target_port):
    link = Link(target_port)
    await asyncio.start_server(link.connect, "127.0.0.1", port)
    while line := await asyncio.to_thread(sys.stdin.readline):
        method, *arguments = line.split()
        getattr(link, method)(*arguments)
        print(link.round_trips, flush=True)
    os._exit(0)


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
