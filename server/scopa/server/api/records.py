"""The handlers that show every card of a finished match."""

from dataclasses import replace
from itertools import islice

from scopa.engine import Match, Record, format_record
from scopa.server.api import display_names, requests
from scopa.server.api.call import Call
from scopa.server.api.watch import visible_match
from scopa.server.errors import Reason, Refusal
from scopa.server.matches.loaded import LoadedMatch
from scopa.server.matches.messages import encode_match
from scopa.server.pacing import Cost
from scopa.v1 import game_service_pb2 as pb
from scopa.wire.replay import encode_step, steps_by_deal

_DEALS_AT_ONCE = 10
_STEP_COST = 3 * Cost.ROW  # of making one step of a replay, and sending it


async def export_record(call: Call, request: pb.ExportRecordRequest) -> pb.ExportRecordResponse:
    loaded, match = await _finished(call, request.match_id)
    state = loaded.state
    shown = [loaded.display_names.get(player, "") for player in state.players]
    record = Record.of(match, state.players, state.spec.id, shown)
    return pb.ExportRecordResponse(
        record=format_record(replace(record, automatic_turns=state.automatic_turns))
    )


async def get_replay(call: Call, request: pb.GetReplayRequest) -> pb.GetReplayResponse:
    loaded, match = await _finished(call, request.match_id)
    first, count = request.first_deal or 1, match.deal_number
    if first > count:
        raise requests.invalid(f"first_deal is {first}, and the match's last deal is {count}")
    response = pb.GetReplayResponse(
        next_deal=first + _DEALS_AT_ONCE if first + _DEALS_AT_ONCE <= count else 0
    )
    response.replay.match.CopyFrom(encode_match(loaded.state.spec, loaded.state.summary, loaded.ended_ms))
    await display_names.add_to_matches(call, [response.replay.match])
    response.replay.deal_count = count
    for number, steps in islice(steps_by_deal(match, loaded.state.automatic_turns, first), _DEALS_AT_ONCE):
        deal = response.replay.deals.add(deal_number=number)
        async for step in call.core.pacer.each(call.caller.key, _STEP_COST, steps):
            deal.steps.append(encode_step(step))
    return response


async def _finished(call: Call, match_id: str) -> tuple[LoadedMatch, Match]:
    """A match whose cards are no secret any more. The caller is charged for going through its deals."""
    loaded = await visible_match(call, match_id)
    state = loaded.state
    if not state.outcome:
        raise Refusal(Reason.RECORD_NOT_READY, "the match is not over, and its record would show every card")
    if not state.match:
        raise Refusal(Reason.MATCH_NOT_STARTED, "the match never started, so it has no record")
    if state.spec.withheld:
        raise Refusal(Reason.RECORD_NOT_READY, "another match of its ladder still depends on these cards")
    await call.core.pacer.wait(call.caller.key, loaded.cost_of_deals)
    return loaded, state.match
