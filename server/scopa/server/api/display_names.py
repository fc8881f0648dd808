"""Adds players' display names to messages that were made from stored names."""

from collections.abc import Collection, Iterable

from scopa.server.api.call import Call
from scopa.server.players import lookup
from scopa.v1 import ladder_pb2, match_pb2


async def of(call: Call, names: Iterable[str]) -> dict[str, str]:
    """By name, for those players who have one."""
    distinct = set(names)
    return await call.core.database.read(lookup.display_names, distinct) if distinct else {}


async def add_to_matches(call: Call, matches: Collection[match_pb2.Match]) -> None:
    await _add(call, [seat for match in matches for seat in match.seats])


async def add_to_ladders(call: Call, ladders: Collection[ladder_pb2.Ladder]) -> None:
    await _add(call, [entrant for ladder in ladders for entrant in ladder.entrants])


async def _add(call: Call, messages: Collection[match_pb2.Seat | ladder_pb2.Entrant]) -> None:
    if found := await of(call, (message.player for message in messages)):
        for message in messages:
            message.display_name = found.get(message.player, "")
