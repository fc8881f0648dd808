"""Floods of unary calls, 500 at a time."""

import asyncio

from tests.benchmarks.caller import ANY_MOVE, flood
from tests.benchmarks.loads.registry import LOADS, Load, load


def _flood_load(name, size, description, call, matches=1):
    """The calls are about so many `matches`, or with None one each."""

    async def run(caller, size):
        ids = await caller.create_matches(matches or size)
        yield
        await flood(size, lambda n: call(caller, ids[n % len(ids)], n))
        yield

    LOADS[name] = Load(run, size, f"{{}} calls of {description}", long_matches=False, house_bots=False)


async def _with_unknown_token(caller, _, number):
    with caller.counting_refusals():
        call = caller.channel.unary_unary("/scopa.v1.GameService/GetCaller")
        await call(b"", metadata=[("authorization", f"Bearer unknown{number}")])


_flood_load("server_info", 3000, "GetServerInfo", lambda caller, id_, n: caller.GetServerInfo())
_flood_load("register", 900, "Register", lambda caller, id_, n: caller.Register(name=f"{caller.name}-{n}"))
_flood_load("unknown_tokens", 3000, "GetCaller with unknown tokens", _with_unknown_token)
_flood_load("create", 1900, "CreateMatch", lambda caller, id_, n: caller.CreateMatch(invitees=[caller.name]))
_flood_load(
    "find", 1900, "FindMatch", lambda caller, id_, n: caller.FindMatch(time_control={"reserve_ms": n + 1})
)
_flood_load("get", 3000, "GetMatch", lambda caller, id_, n: caller.GetMatch(match_id=id_))
_flood_load(
    "get_unknown", 3000, "GetMatch for no match", lambda caller, id_, n: caller.GetMatch(match_id=f"{n:020}")
)
_flood_load(
    "wrong_moves",
    3000,
    "MakeMove that are refused",
    lambda caller, id_, n: caller.MakeMove(match_id=id_, turn=2, move=ANY_MOVE),
)
_flood_load("resign", 1900, "Resign", lambda caller, id_, n: caller.Resign(match_id=id_), matches=None)
_flood_load(
    "list", 100, "ListMatches for 500", lambda caller, id_, n: caller.ListMatches(page_size=500), matches=600
)
_flood_load(
    "list_mine",
    100,
    "ListMatches for 500 of one's own",
    lambda caller, id_, n: caller.ListMatches(mine=True, page_size=500),
    matches=600,
)


@load(1000)
async def join_and_leave(caller, size):
    """{} joins and leaves of one match, which is then watched 100 times from sequence 0"""
    guest = await caller.register()
    [match_id] = await caller.create_matches(1, invitees=[], rules={"preset": "scopone"})
    yield
    for _ in range(size):
        await guest.JoinMatch(match_id=match_id)
        await guest.LeaveMatch(match_id=match_id)
    await caller.LeaveMatch(match_id=match_id)
    await asyncio.gather(*(caller.watch(match_id, after_sequence=0) for _ in range(100)))
    yield
