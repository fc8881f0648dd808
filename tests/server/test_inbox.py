import asyncio

import pytest

from scopa.server.matches import inbox as module
from scopa.server.matches.inbox import Inbox


@pytest.fixture
def endless_lingering(monkeypatch):
    monkeypatch.setattr(module, "_LINGER", 3600)


async def after_a_group_of(size):
    inbox = Inbox()
    for item in range(size):
        inbox.put(item)
    assert await inbox.take() == list(range(size))
    return inbox


async def test_a_quiet_server_takes_a_lone_request_at_once(endless_lingering):
    inbox = await after_a_group_of(10)
    inbox.put("late")
    inbox.put_back(["early"])
    assert await inbox.take() == ["early", "late"]


async def test_a_busy_server_waits_for_nearly_as_many_as_before(endless_lingering):
    inbox = await after_a_group_of(50)
    taking = asyncio.create_task(inbox.take())
    for item in range(45):
        await asyncio.sleep(0)
        assert not taking.done()
        inbox.put(item)
    assert await taking == list(range(45))


async def test_it_stops_waiting_when_the_load_has_gone(monkeypatch):
    inbox = await after_a_group_of(5000)
    for item in range(20):
        inbox.put(item)
        assert await inbox.take() == [item]
    monkeypatch.setattr(module, "_LINGER", 3600)
    inbox.put("lone")
    assert await inbox.take() == ["lone"]
