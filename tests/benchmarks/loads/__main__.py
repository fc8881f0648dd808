"""Sends one load: python -m tests.benchmarks.loads NAME SCALE SECONDS ADDRESS HTTP_ADDRESS

The process prepares the load and prints a line. After a line of input it sends the load, and prints a line of
JSON, after SECONDS at the latest. It then keeps its streams open until its input ends.
"""

import asyncio
import json
import math
import os
import resource
import sys
import time

import uvloop

from tests.benchmarks.caller import Caller
from tests.benchmarks.loads import LOADS
from tests.benchmarks.loads.ladders import running_ladders

_PREPARING_SECONDS = 900


async def main(name, scale, seconds, address, http_address):
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    caller, size = await Caller(address).register(), math.ceil(LOADS[name].size * float(scale))
    caller.http_address = http_address
    steps = LOADS[name].run(caller, size)
    await asyncio.wait_for(anext(steps), _PREPARING_SECONDS)
    caller.refusals.clear()
    print("prepared", flush=True)
    await asyncio.to_thread(sys.stdin.readline)
    started, sending = time.perf_counter(), asyncio.ensure_future(anext(steps))
    await asyncio.wait([sending], timeout=float(seconds))
    if sending.done():
        sending.result()
    report = {
        "seconds": time.perf_counter() - started,
        "finished": sending.done(),
        "refusals": caller.refusals,
    }
    print(json.dumps(report), flush=True)
    await asyncio.to_thread(sys.stdin.read)
    await asyncio.gather(*(caller.StopLadder(ladder_id=each) for each in running_ladders))
    os._exit(0)


if __name__ == "__main__":
    uvloop.run(main(*sys.argv[1:]))
