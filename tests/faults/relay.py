"""A TCP relay on loopback that stands for the network between a test's server and its PostgreSQL."""

import asyncio
import contextlib
import socket
import struct
import threading
from urllib.parse import urlsplit

from tests.harness import free_port


class Relay:
    """Passes connections on to a local port for the length of a `with`. It runs on a thread of its own."""

    def __init__(self, target_port, delay=0.0):
        self.port, self.target_port = free_port(), target_port
        self.delay = delay  # seconds, in each direction
        self.round_trips = 0  # how often a client has sent something after an answer, or as its first data
        self._refusing, self._open = False, asyncio.Event()
        self._writers = set()

    def __enter__(self):
        started = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve(started)], daemon=True)
        self._thread.start()
        assert started.wait(30)
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join(30)

    def url(self, database):
        """The URL that reaches a database through this relay."""
        return database.replace(f":{urlsplit(database).port}/", f":{self.port}/")

    def cut_silently(self):
        """Connections stay open and new ones are accepted, but no data passes, and no close."""
        self._loop.call_soon_threadsafe(self._open.clear)

    def cut_by_reset(self):
        """Every connection is reset, and so is each new one."""
        self._refusing = True
        self._loop.call_soon_threadsafe(self._reset_all)

    def restore(self):
        """End a cut or a delay. Data that was held up arrives late, as it does when TCP sends it again."""
        self._refusing, self.delay = False, 0.0
        self._loop.call_soon_threadsafe(self._open.set)

    async def _serve(self, started):
        self._loop, self._stopping = asyncio.get_running_loop(), asyncio.Event()
        self._open.set()
        server = await asyncio.start_server(self._connect, "127.0.0.1", self.port)
        started.set()
        await self._stopping.wait()
        server.close()
        self._reset_all()

    def _reset_all(self):
        for writer in self._writers:
            _reset(writer)

    async def _connect(self, from_client, to_client):
        writers, answered = {to_client}, True

        def on_data(by_client):
            nonlocal answered
            self.round_trips += by_client and answered
            answered = not by_client

        self._writers.add(to_client)
        try:
            with contextlib.suppress(OSError, asyncio.CancelledError):
                await self._open.wait()
                if self._refusing:
                    return _reset(to_client)
                from_target, to_target = await asyncio.open_connection("127.0.0.1", self.target_port)
                writers.add(to_target)
                self._writers.add(to_target)
                await asyncio.gather(
                    self._copy(from_client, to_target, lambda: on_data(True)),
                    self._copy(from_target, to_client, lambda: on_data(False)),
                )
        finally:
            self._writers -= writers
            for writer in writers:
                writer.close()

    async def _copy(self, reader, writer, on_data):
        in_transit = asyncio.Queue()

        async def read():
            with contextlib.suppress(OSError):
                while data := await reader.read(1 << 16):
                    on_data()
                    in_transit.put_nowait((self._loop.time() + self.delay, data))
            in_transit.put_nowait((0, b""))

        async def write():
            while True:
                due, data = await in_transit.get()
                await asyncio.sleep(max(0, due - self._loop.time()))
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
