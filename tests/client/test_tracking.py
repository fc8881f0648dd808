import asyncio

from scopa.client import connect
from scopa.client.messages import decode_match
from scopa.engine import PRESETS, Capture, Termination
from scopa.v1 import match_pb2
from scopa.wire.rules import encode_rules
from tests.harness import unique
from tests.server.calls import Caller, register


def test_enum_values_of_a_later_version_are_carried_as_unknown():
    message = match_pb2.Match(
        status=9, rules=encode_rules(PRESETS["family"]), outcome={"termination": 99, "winner": 1}
    )
    message.rules.capture = 7
    match = decode_match(message)
    assert (match.status, match.rules.capture, match.outcome.termination) == (
        "unknown_9",
        "unknown_7",
        "unknown_99",
    )
    assert match.outcome.winner == 1 and isinstance(match.outcome.termination, Termination)
    assert match.rules.capture not in list(Capture)


async def test_a_match_that_is_left_and_joined_again_is_still_followed(server):
    host = register(server)
    match_id = host.CreateMatch(rules={"preset": "trio"}).snapshot.match.id
    async with connect(server.address) as client:
        guest = Caller(server, await client.register(unique()))
        guest.JoinMatch(match_id=match_id)
        async with client.play() as session, asyncio.timeout(30):
            await session.receive()
            for _ in range(5):  # these calls block the loop, so that their updates arrive together
                guest.LeaveMatch(match_id=match_id)
                guest.JoinMatch(match_id=match_id)
            host.LeaveMatch(match_id=match_id)
            async for update in session:
                if update.match.outcome:
                    break
    assert update.match.outcome.termination is Termination.CANCELLED
