"""A consumer of the results feed, as a program: ADDRESS TOKEN FILE pages|stream.

It stores each result together with its cursor in the SQLite FILE. It has no other defence against a repeat.
"""

import asyncio
import contextlib
import sqlite3
import sys

from scopa.client import ScopaError, connect

TABLE = "CREATE TABLE results (match_id TEXT, cursor TEXT)"


async def _pages(client, cursor):
    while True:
        page = await client.admin.list_results(cursor, page_size=20)
        yield page
        cursor = page.next_cursor
        if not page.matches:
            await asyncio.sleep(0.1)


async def consume(address, token, path, mode):
    store = sqlite3.connect(path)
    store.execute("PRAGMA synchronous = OFF")  # the process is killed, but not the machine
    [(cursor,)] = store.execute("SELECT cursor FROM results ORDER BY rowid DESC LIMIT 1").fetchall() or [
        ("",)
    ]
    async with contextlib.AsyncExitStack() as stack:
        while True:
            with contextlib.suppress(ScopaError):  # until a server is up
                client = await stack.enter_async_context(connect(address, token=token, patience=None))
                break
            await asyncio.sleep(0.1)
        async for page in _pages(client, cursor) if mode == "pages" else client.admin.watch_results(cursor):
            with store:
                rows = [(match.id, page.next_cursor) for match in page.matches]
                store.executemany("INSERT INTO results VALUES (?, ?)", rows)


if __name__ == "__main__":
    asyncio.run(consume(*sys.argv[1:]))
