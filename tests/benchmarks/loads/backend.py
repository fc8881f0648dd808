"""What a backend sends with the admin token."""

from tests.benchmarks.caller import flood
from tests.benchmarks.loads.registry import load
from tests.harness import ADMIN_TOKEN

_LABELS = {f"key{n}": "v" * 120 for n in range(16)}  # about as large as labels can be


async def _start_matches(admin, player, count):
    answers = await flood(count, lambda _: admin.StartMatch(players=[player.name] * 2, labels=_LABELS))
    return [answer.match.id for answer in answers if answer]


@load(1000)
async def start(caller, size):
    """{} calls of StartMatch, each with 16 labels"""
    yield
    await _start_matches(caller.connect(token=ADMIN_TOKEN), caller, size)
    yield


@load(100)
async def results(caller, size):
    """{} calls of ListResults for 500"""
    admin = caller.connect(token=ADMIN_TOKEN)
    ids = await _start_matches(admin, caller, 500)
    await flood(len(ids), lambda n: admin.AbortMatch(match_id=ids[n]))
    yield
    await flood(size, lambda _: admin.ListResults(page_size=500))
    yield


@load(100)
async def list_labelled(caller, size):
    """{} calls of ListMatches for 500, by 16 labels"""
    admin = caller.connect(token=ADMIN_TOKEN)
    await _start_matches(admin, caller, 500)
    yield
    await flood(size, lambda _: admin.ListMatches(labels=_LABELS, page_size=500))
    yield


@load(2000)
async def delete_player(caller, size):
    """DeletePlayer for a player with {} running matches"""
    admin = caller.connect(token=ADMIN_TOKEN)
    await _start_matches(admin, caller, size)
    yield
    await flood(1, lambda _: admin.DeletePlayer(name=caller.name))
    yield


@load(100)
async def list_players(caller, size):
    """{} calls of ListPlayers for 500"""
    admin = caller.connect(token=ADMIN_TOKEN)
    await flood(500, lambda n: admin.CreatePlayer(display_name=f"Player {n}"))
    yield
    await flood(size, lambda _: admin.ListPlayers(page_size=500))
    yield
