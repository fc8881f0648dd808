"""The handlers of the results feed. admin_service.proto says what each call does."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from scopa.server.api import display_names, requests
from scopa.server.api.call import Call
from scopa.server.api.channel import Channel
from scopa.server.api.streams import Stream
from scopa.server.matches import unreadable
from scopa.server.matches.messages import cost_of_each, encode_listed_match
from scopa.server.matches.results import ResultsPage
from scopa.server.pacing import Cost
from scopa.server.store import codec
from scopa.server.store.matches import ListedMatch
from scopa.v1 import admin_service_pb2 as pb
from scopa.v1 import match_pb2
from scopa.wire.events import encode_outcome

_MAX_RESPONSE = 1 << 21  # bytes; half of what clients accept by default
_STREAMED_AT_ONCE = 100


async def list_results(call: Call, request: pb.ListResultsRequest) -> pb.ListResultsResponse:
    size = requests.page_size_of(request.page_size, call.core.settings.limits.max_page_size)
    await call.core.results.catch_up()
    page = await call.core.results.read(request.cursor, size)
    response, length = pb.ListResultsResponse(next_cursor=page.start), 0
    async for match, cursor in _paced(call, page):
        response.matches.append(message := _encode(call, match))
        response.next_cursor = cursor
        if (length := length + message.ByteSize()) > _MAX_RESPONSE:
            break
    await display_names.add_to_matches(call, response.matches)
    return response


async def watch_results(call: Call, request: pb.WatchResultsRequest, channel: Channel) -> None:
    with call.streams.open(call.caller, call.usage, "WatchResults") as stream:
        first = await _read(call, request.cursor)  # a bad cursor is refused before anything is sent
        sender = asyncio.create_task(_send_results(call, stream, first))
        try:
            await stream.write_to(channel, call.core.settings.heartbeat)
        finally:
            sender.cancel()


async def _send_results(call: Call, stream: Stream, page: ResultsPage) -> None:
    """The stream joins waiting frames into one response, whose cursor is that of the last frame."""
    try:
        while True:
            cursor = page.start
            messages = [_encode(call, match) async for match, _ in _paced(call, page)]
            await display_names.add_to_matches(call, messages)
            for message, (_, cursor) in zip(messages, page.results, strict=True):
                await stream.drained()
                response = pb.WatchResultsResponse(matches=[message], next_cursor=cursor)
                stream.send(response.SerializeToString())
            if len(page.results) < _STREAMED_AT_ONCE:
                await call.core.results.wait_for_more(page)
            page = await _read(call, cursor)
    except Exception as error:
        stream.close(error)


async def _read(call: Call, cursor: str) -> ResultsPage:
    async with call.core.pacer.at_most(1, (call.caller.key, "WatchResults")):
        await call.core.pacer.wait(call.caller.key, Cost.CALL)
        return await call.core.results.read(cursor, _STREAMED_AT_ONCE)


def _paced(call: Call, page: ResultsPage) -> AsyncIterator[tuple[ListedMatch, str]]:
    return call.core.pacer.each(
        call.caller.key, cost_of_each(match for match, _ in page.results), page.results
    )


def _encode(call: Call, match: ListedMatch) -> match_pb2.Match:
    """A damaged match is a result too, with as much as can be read of it."""
    try:
        return encode_listed_match(match)
    except Exception as error:
        unreadable.report(match.id, error)
    message = match_pb2.Match(id=match.id, status=match_pb2.MATCH_STATUS_FINISHED)
    message.end_time.FromMilliseconds(match.ended_ms or 0)
    with contextlib.suppress(Exception):
        message.labels.update(codec.decode_labels(match.labels))
    with contextlib.suppress(Exception):
        summary = codec.decode_summary(match.summary)
        message.seats.extend(match_pb2.Seat(player=player) for player in summary.players)
        if summary.outcome:
            message.outcome.CopyFrom(encode_outcome(summary.outcome, summary.totals))
    return message
