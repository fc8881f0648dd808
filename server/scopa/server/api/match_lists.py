"""Turns a page of stored matches into messages."""

from collections.abc import Callable, Sequence

from scopa.server.api import display_names
from scopa.server.api.call import Call
from scopa.server.matches import unreadable
from scopa.server.matches.messages import cost_of_each, encode_match
from scopa.server.store import codec
from scopa.server.store.matches import ListedMatch
from scopa.server.store.specs import Spec, Summary
from scopa.v1 import match_pb2


async def encode_page(
    call: Call, found: Sequence[ListedMatch], wanted: Callable[[Spec, Summary], bool] = lambda *_: True
) -> list[match_pb2.Match]:
    messages = []
    async for match in call.core.pacer.each(call.caller.key, cost_of_each(found), found):
        try:
            spec = codec.decode_spec(match.id, match.spec, match.withheld, match.labels, skip_unknown=True)
            if wanted(spec, summary := codec.decode_summary(match.summary)):
                messages.append(encode_match(spec, summary, match.ended_ms))
        except Exception as error:  # one damaged match must not hide the others
            unreadable.report(match.id, error)
    await display_names.add_to_matches(call, messages)
    return messages
