"""The server's real parts in the test's own process, without a transport or periodic tasks."""

import asyncio
import contextlib

from scopa.engine import PRESETS
from scopa.server.core import Core
from scopa.server.settings import Settings
from scopa.server.store import open_database, players


@contextlib.asynccontextmanager
async def running_core(database):
    core = Core(Settings(), open_database(database))
    running = asyncio.create_task(core.committer.run())
    yield core
    running.cancel()
    await asyncio.gather(running, return_exceptions=True)
    core.database.close()


async def start(core, player="a", clock=None, **options):
    await core.database.write(players.add, players.Player(player, player, "salt"))
    spec = core.lobby.new_spec(PRESETS["family"], [player] * 2, clock, **options)
    return await core.lobby.create(player, None, spec)
