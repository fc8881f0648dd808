"""The connection that receives other replicas' notifications, and notices when PostgreSQL has gone silent."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from typing import Any

import psycopg

from scopa.server.logs import log
from scopa.server.store.database import Database, StoreError, Transaction
from scopa.server.store.notifications import Notification
from scopa.server.store.postgres import payloads
from scopa.server.store.postgres.connection import BACKEND, Link, shut_down
from scopa.server.store.postgres.escapes import unescape

_STEP = 0.25  # seconds
_PING_AFTER = 0.5  # seconds without an answer on any connection
_SILENT_STEPS = 8  # counted, not timed, so that a stall of our own event loop is not taken for silence
_POOLER_PROBES = 5


class Listener:
    """Without `on_notification` it does not listen, and only watches for silence."""

    def __init__(
        self, database: Database, link: Link, on_notification: Callable[[Notification], None] | None
    ) -> None:
        self._database, self._link, self._on_notification = database, link, on_notification
        self._quiet = asyncio.Event()  # set when a ping is due
        self._warned = False

    async def run(self) -> None:
        """Until cancelled. Polling makes up for the notifications that are missed between two connections."""
        while True:
            with contextlib.suppress(psycopg.Error, StoreError):
                await self._use_one_connection()
            await asyncio.sleep(_STEP)

    async def _use_one_connection(self) -> None:
        generation = self._link.generation
        connection = await psycopg.AsyncConnection.connect(
            self._link.conninfo, autocommit=True, prepare_threshold=None
        )
        receiving = asyncio.create_task(self._receive(connection))
        try:
            await self._watch(receiving, generation)
        finally:
            shut_down(connection)
            self._quiet.set()  # so that `receiving` meets the closed connection
            [error] = await asyncio.gather(receiving, return_exceptions=True)
            await connection.close()
        if error:
            raise error

    async def _watch(self, receiving: asyncio.Task[None], generation: int) -> None:
        """Return when the connection has failed or is out of date, or when nothing answers.

        A slow statement or a wait for a lock is not silence, because the ping is answered meanwhile.
        """
        silent_steps = 0
        while not receiving.done() and generation == self._link.generation:
            answered_at = self._link.answered_at
            await asyncio.sleep(_STEP)
            if self._is_quiet():
                self._quiet.set()
            silent_steps = silent_steps + 1 if self._link.answered_at == answered_at else 0
            if silent_steps == _SILENT_STEPS:
                self._link.generation += 1
                self._database.fail_transactions(f"no answer in {_SILENT_STEPS * _STEP:g} seconds")

    async def _receive(self, connection: psycopg.AsyncConnection[Any]) -> None:
        if self._on_notification and await self._has_own_session(connection):
            await self._listen(connection, self._on_notification)
        if self._on_notification and not self._warned:
            self._warned = True
            log.warning(
                "the database is pooled by transaction, so other replicas' moves arrive by polling: "
                "give the replicas --broker"
            )
        connection.add_notify_handler(lambda _: None)  # or psycopg would keep a pooler's stray ones
        while await self._quiet.wait():
            self._quiet.clear()  # before the ping, during which it may be set to end this loop
            await self._backend_of(connection)

    async def _listen(
        self, connection: psycopg.AsyncConnection[Any], on_notification: Callable[[Notification], None]
    ) -> None:
        await connection.execute(f"LISTEN {payloads.CHANNEL}")
        while True:
            async for notice in connection.notifies(timeout=_STEP):
                sender, notifications = payloads.decode(unescape(notice.payload))
                if notice.channel == payloads.CHANNEL and sender != self._link.replica:
                    for each in notifications:
                        on_notification(each)
            if self._is_quiet():
                await self._backend_of(connection)

    def _is_quiet(self) -> bool:
        return time.monotonic() > self._link.answered_at + _PING_AFTER

    async def _has_own_session(self, connection: psycopg.AsyncConnection[Any]) -> bool:
        """False behind a pooler that lends a session for one transaction at a time.

        There LISTEN would stay on the session, and its notifications would go to whoever borrows it next.
        """
        backend = await self._backend_of(connection)
        if backend == connection.info.backend_pid:  # a pooler would have announced a number of its own
            return True
        for _ in range(_POOLER_PROBES):
            if (
                await self._backend_of(connection) != backend
                or await self._database.read(_backend) == backend
            ):
                return False
        return True

    async def _backend_of(self, connection: psycopg.AsyncConnection[Any]) -> int:
        [(backend,)] = await (await connection.execute(BACKEND)).fetchall()
        self._link.answered_at = time.monotonic()
        return int(backend)


def _backend(tx: Transaction) -> int:
    return int(tx.execute(BACKEND)[0][0])
