"""The table of loads."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple


class Load(NamedTuple):
    run: Callable
    size: int
    description: str  # with {} for the size
    long_matches: bool  # whether VETERAN needs one for each unit of size
    house_bots: bool
    http: bool = False  # whether it needs the HTTP port


LOADS = {}


def load(size, long_matches=False, house_bots=False, http=False):
    def register(run):
        LOADS[run.__name__] = Load(run, size, run.__doc__, long_matches, house_bots, http)
        return run

    return register


@load(2)
async def quiet(caller, size):
    """nothing, for {} seconds"""
    yield
    await asyncio.sleep(size)
    yield
