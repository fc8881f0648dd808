"""The connection that watches PostgreSQL."""

import asyncio

from scopa.server.store.postgres.listener import Listener
from tests.server.in_process import running_core


async def test_it_stops_even_if_the_answer_to_a_ping_arrives_as_the_connection_closes(postgres, monkeypatch):
    ping, answered, delivered = Listener._backend_of, asyncio.Event(), asyncio.Event()

    async def delayed_ping(self, connection):
        backend = await ping(self, connection)
        answered.set()
        await delivered.wait()
        return backend

    monkeypatch.setattr(Listener, "_backend_of", delayed_ping)
    async with running_core(postgres.new_database()) as core:
        listening = asyncio.create_task(core.database.listen(None))
        await answered.wait()
        listening.cancel()
        delivered.set()
        await asyncio.wait([listening], timeout=10)
        assert listening.cancelled()
