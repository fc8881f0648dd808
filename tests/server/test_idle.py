"""What a replica costs while nothing happens, which is multiplied by the number of replicas."""

import asyncio

from scopa.server.api.dispatch import Dispatcher
from scopa.server.core import Core
from scopa.server.settings import Settings
from scopa.server.store import open_database
from tests.harness import eventually


async def test_an_idle_server_makes_no_query_but_its_tick(database):
    async def counted(threads, work):
        transactions.append(work)
        return await run(threads, work)

    async def counted_tick(*args):
        await tick(*args)
        counts.append(len(transactions))

    core, transactions, counts = Core(Settings(), open_database(database)), [], []
    Dispatcher(core)  # which adds the search for revoked tokens
    core.periodic_tasks = [(0, task) for seconds, task in core.periodic_tasks if seconds < 5]
    run, tick = core.database._run, core.clock.tick
    core.database._run, core.clock.tick = counted, counted_tick
    running = asyncio.create_task(core.run(lambda _: asyncio.sleep(0)))
    # After the first runs, in which presence is read and the results feed is set up.
    await eventually(lambda: len(counts) > 4 and counts[-1] - counts[-4] == 3)
    running.cancel()
    await asyncio.wait([running])
    core.database.close()
