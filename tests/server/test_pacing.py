import asyncio
import time
from collections import Counter
from types import SimpleNamespace

import pytest

from scopa.server.api import call_queue
from scopa.server.pacing import Pacer
from tests.harness import eventually

PIECE = 0.0005


async def test_a_caller_who_has_been_idle_never_waits_behind_a_flood():
    pacer = Pacer()
    flood = asyncio.gather(*(pacer.wait("flood", PIECE) for _ in range(100)))
    await asyncio.sleep(0)
    assert not pacer.admit("flood", PIECE)
    assert pacer.admit("bystander", PIECE)
    await flood


async def test_busy_callers_take_turns_and_each_keeps_its_order():
    pacer, order = Pacer(), []

    async def work(caller, number):
        await pacer.wait(caller, PIECE)
        order.append((caller, number))

    await asyncio.gather(*(work("large", n) for n in range(200)), *(work("small", n) for n in range(20)))
    assert order.index(("small", 19)) < 50
    assert [number for caller, number in order if caller == "large"] == list(range(200))


async def test_one_pass_of_the_event_loop_runs_little_background_work():
    pacer, passes, done = Pacer(), 0, Counter()

    async def work():
        await pacer.wait("flood", PIECE)
        done[passes] += 1

    flood = asyncio.gather(*(work() for _ in range(200)))
    while not flood.done():
        await asyncio.sleep(0)
        passes += 1
    assert max(done.values()) <= 11  # after a slow pass it catches up on 5 ms of work at most


async def test_work_that_takes_far_longer_than_its_estimate_still_lets_others_run():
    pacer, passes, done = Pacer(), 0, Counter()

    async def work():
        async for _ in pacer.each("flood", PIECE, range(20)):
            time.sleep(10 * PIECE)
            done[passes] += 1

    flood = asyncio.create_task(work())
    while not flood.done():
        await asyncio.sleep(0)
        passes += 1
    assert list(done.values()) == [1] * 20


async def test_work_that_is_cancelled_while_it_waits_holds_up_nothing():
    pacer = Pacer()
    pacer.enqueue("flood", PIECE, lambda: True)  # so that the next two have to wait
    cancelled, kept = (asyncio.create_task(pacer.wait("flood", cost)) for cost in (3600, PIECE))
    await asyncio.sleep(0)
    cancelled.cancel()
    assert await asyncio.wait_for(kept, 30) is None


async def test_a_callers_calls_run_a_few_at_a_time_and_only_so_many_may_wait(monkeypatch):
    monkeypatch.setattr(call_queue, "MAX_WAITING", 20)
    queue, running, finish = call_queue.CallQueue(Pacer()), [], asyncio.Event()

    async def call(caller):
        async with queue.turn(caller, "List", 4, 0):
            running.append(caller)
            await finish.wait()

    calls = asyncio.gather(*map(call, ["flood"] * 30 + ["bystander"]), return_exceptions=True)
    await eventually(lambda: "bystander" in running)
    assert running == ["flood"] * 4 + ["bystander"]
    finish.set()
    assert [error.reason.name for error in await calls if error] == ["RATE_LIMITED"] * 6


def test_the_background_gets_less_while_the_process_has_no_idle_time(monkeypatch):
    clock = SimpleNamespace(now=0.0, cpu=0.0)
    readings = SimpleNamespace(monotonic=lambda: clock.now, process_time=lambda: clock.cpu)
    monkeypatch.setattr("scopa.server.pacing.time", readings)
    pacer = Pacer()

    def busy_share(real_cost):
        """Over one second of pieces that are estimated at 0.1 ms."""
        cpu, end = clock.cpu, clock.now + 1
        while clock.now < end:
            spent = real_cost if pacer._admit_to_idle_background(0.0001) else 0
            clock.cpu += spent
            clock.now += spent or 0.00005
        return clock.cpu - cpu

    assert busy_share(0.0001) == pytest.approx(0.5, abs=0.02)
    assert busy_share(0.0004) == pytest.approx(0.75, abs=0.05)
    assert busy_share(0.0001) == pytest.approx(0.5, abs=0.02)
