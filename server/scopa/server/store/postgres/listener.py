"""The connection that receives other replicas' notifications, and notices when PostgreSQL has gone silent."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from typing import Any

import psycopg

from scopa.server.logs import log
from scopa.server.store.database import Database, StoreError, Transaction
from scopa.server.store.postgres.connection import CHANNEL, Link, shut_down
from scopa.server.store.postgres.escapes import unescape

_STEP = 0.25  # seconds
_PING_AFTER = 0.5  # seconds without an answer on any connection
_SILENT_STEPS = 8  # counted, not timed, so that a stall of our own event loop is not taken for silence
_POOLER_PROBES = 5
_BACKEND = "SELECT pg_backend_pid()"


class Listener:
    def __init__(self, database: Database, link: Link, on_notifications: Callable[[list[str]], None]) -> None:
        self._database, self._link, self._on_notifications = database, link, on_notifications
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
            await asyncio.wait([receiving], timeout=_STEP)
            silent_steps = silent_steps + 1 if self._link.answered_at == answered_at else 0
            if silent_steps == _SILENT_STEPS:
                self._link.generation += 1
                self._database.fail_transactions(f"no answer in {_SILENT_STEPS * _STEP:g} seconds")

    async def _receive(self, connection: psycopg.AsyncConnection[Any]) -> None:
        if await self._has_own_session(connection):
            await connection.execute(f"LISTEN {CHANNEL}")
        elif not self._warned:
            self._warned = True
            log.warning("the database is pooled by transaction, so other replicas' moves arrive by polling")
        while True:
            async for notice in connection.notifies(timeout=_STEP):
                sender, *lines = unescape(notice.payload).split("\n")
                if notice.channel == CHANNEL and sender != self._link.replica:
                    self._on_notifications(lines)
            if time.monotonic() > self._link.answered_at + _PING_AFTER:
                await self._backend_of(connection)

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
        [(backend,)] = await (await connection.execute(_BACKEND)).fetchall()
        self._link.answered_at = time.monotonic()
        return int(backend)


def _backend(tx: Transaction) -> int:
    return int(tx.execute(_BACKEND)[0][0])
