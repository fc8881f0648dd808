import asyncio
from collections import Counter

import pytest

from scopa.server.matches import inbox as module
from scopa.server.matches.inbox import SHARED_BESIDE_BYSTANDERS, SHARED_WEIGHT, Inbox
from scopa.server.matches.proposals import Proposal


@pytest.fixture
def endless_lingering(monkeypatch):
    monkeypatch.setattr(module, "_LINGER", 3600)


def proposal(number, caller=None, weight=1):
    """Received at the time `number`, by default from a caller of its own."""
    return Proposal(caller or f"caller{number}", number, "match", None, None, weight)


async def take(inbox):
    return [each.received for each in await inbox.take()]


async def after_a_group_of(size):
    inbox = Inbox()
    for number in range(size):
        inbox.put(proposal(number))
    assert await take(inbox) == list(range(size))
    return inbox


async def test_a_quiet_server_takes_a_lone_request_at_once(endless_lingering):
    inbox = await after_a_group_of(10)
    inbox.put(proposal(2, "anna"))
    inbox.put_back([proposal(1, "anna")])
    assert (inbox.oldest("anna"), await take(inbox)) == (1, [1, 2])


async def test_a_busy_server_waits_for_nearly_as_many_as_before(endless_lingering):
    inbox = await after_a_group_of(50)
    taking = asyncio.create_task(take(inbox))
    for number in range(45):
        await asyncio.sleep(0)
        assert not taking.done()
        inbox.put(proposal(number))
    assert await taking == list(range(45))


async def test_it_stops_waiting_when_the_load_has_gone(monkeypatch):
    inbox = await after_a_group_of(5000)
    for number in range(20):
        inbox.put(proposal(number))
        assert await take(inbox) == [number]
    monkeypatch.setattr(module, "_LINGER", 3600)
    inbox.put(proposal(0))
    assert await take(inbox) == [0]


@pytest.mark.parametrize("weight", [1, 6, 1000])
async def test_a_bystander_is_in_the_next_round_and_no_flood_makes_that_round_large(weight):
    inbox, taken = Inbox(), []
    for number in range(400):
        inbox.put(proposal(number, f"flood{number % 2}", weight))
    while len(taken) < 400:
        inbox.put(proposal(1000, "bystander"))
        group = await inbox.take()
        assert Counter(each.caller for each in group)["bystander"] == 1
        assert sum(each.weight for each in group) <= SHARED_BESIDE_BYSTANDERS + 2 * weight + 1
        taken += [each.received for each in group if each.caller != "bystander"]
    assert [number for number in taken if number % 2] == list(range(1, 400, 2))


async def test_rounds_stay_small_for_a_while_after_a_bystander():
    inbox = Inbox()
    for number in range(2000):
        inbox.put(proposal(number, "flood"))
    inbox.put(proposal(0, "bystander"))
    await inbox.take()
    sizes = [len(await inbox.take()) - 1 for _ in range(7)]
    assert sizes == [SHARED_BESIDE_BYSTANDERS] * 5 + [SHARED_WEIGHT] * 2


async def test_a_caller_who_has_had_many_is_no_bystander():
    inbox = Inbox()
    for number in range(100):
        inbox.put(proposal(number, "bot"))
    await inbox.take()
    for number in range(2000):
        inbox.put(proposal(number, "flood"))
    inbox.put(proposal(0, "bot"))
    assert len(await inbox.take()) == SHARED_WEIGHT + 2
