"""A backend in the storm: it ends matches all the time on every replica, and its consumer keeps crashing."""

import asyncio
import contextlib
import subprocess
import sys

from scopa.client import connect
from tests.faults import results_consumer
from tests.faults.checker import sql
from tests.harness import ADMIN_TOKEN, SCOPA, SERVER_PROGRAM, eventually, unique


class Backend:
    def __init__(self, address, servers, database, directory):
        self._address, self._servers, self._database = address, servers, database
        self._store = directory / "consumer.db"
        self._ended, self._stopping = [], False  # the matches that it has started and aborted
        self._consumer, self._counts_at_crashes = None, []

    @contextlib.asynccontextmanager
    async def running(self):
        """Checks the feed at the end of the block."""
        if SERVER_PROGRAM != SCOPA:  # another version, which may have no results feed
            yield
            return
        sql(self._store, results_consumer.TABLE)
        self._start_consumer()
        try:
            async with contextlib.AsyncExitStack() as stack, asyncio.TaskGroup() as tasks:
                for server in self._servers:
                    connection = connect(server.address, token=ADMIN_TOKEN, patience=None)
                    client = await stack.enter_async_context(connection)
                    await client.admin.create_player(name := unique("backend"))
                    tasks.create_task(self._end_matches(client.admin, name))
                tasks.create_task(self._keep_crashing())
                await eventually(lambda: self._counts_at_crashes, 90)
                yield
                self._stopping = True
            await self._check()
        finally:
            self._kill_consumer()

    async def _keep_crashing(self):
        """After more results each time, because starting a process takes the storm's CPU."""
        count, step = 0, 2
        while not self._stopping:
            await asyncio.sleep(0.1)
            assert self._consumer.poll() is None, "the consumer has failed"
            if len(self._consumed()) >= count + step:
                self._kill_consumer()
                count, step = len(self._consumed()), min(2 * step, 150)
                self._counts_at_crashes.append(count)
                self._start_consumer()

    def _start_consumer(self):
        mode = ("stream", "pages")[len(self._counts_at_crashes) % 2]
        arguments = self._address, ADMIN_TOKEN, self._store, mode
        self._consumer = subprocess.Popen([sys.executable, results_consumer.__file__, *arguments])

    def _kill_consumer(self):
        self._consumer.kill()
        self._consumer.wait()

    def _consumed(self):
        return [match_id for (match_id,) in sql(self._store, "SELECT match_id FROM results ORDER BY rowid")]

    async def _end_matches(self, admin, player):
        while not self._stopping:
            match = await admin.start_match(player, player, labels={"storm": player})
            await admin.abort_match(match.id)
            self._ended.append(match.id)
            await asyncio.sleep(0.1)

    async def _check(self):
        finished = {
            match_id for (match_id,) in sql(self._database, "SELECT id FROM matches WHERE status = 3")
        }
        await eventually(lambda: self._consumer.poll() or finished <= set(self._consumed()), 90)
        assert self._consumer.poll() is None, "the consumer has failed"
        consumed = self._consumed()
        print(
            f"the results feed: {len(consumed)} results, and the consumer was killed after"
            f" {self._counts_at_crashes} of them"
        )
        assert len(set(consumed)) == len(consumed), "a result came twice"
        for server in self._servers:
            assert (await _whole_feed(server))[: len(consumed)] == consumed
        labelled = [
            match_id
            for (match_id,) in sql(self._database, "SELECT match_id FROM match_labels WHERE name = 'storm'")
        ]
        assert sorted(labelled) == sorted(self._ended), "a retry of StartMatch started another match"
        assert finished.issuperset(self._ended)


async def _whole_feed(server):
    ids, cursor = [], ""
    async with connect(server.address, token=ADMIN_TOKEN) as client:
        while (page := await client.admin.list_results(cursor, page_size=500)).matches:
            ids, cursor = ids + [match.id for match in page.matches], page.next_cursor
    return ids
