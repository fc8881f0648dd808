"""The WatchMatch stream, and who may see a match."""

from scopa.server.api.authentication import Caller
from scopa.server.api.call import Call
from scopa.server.api.channel import Channel
from scopa.server.matches import decisions
from scopa.server.matches.loaded import Follower, LoadedMatch
from scopa.server.matches.state import State
from scopa.v1 import game_service_pb2 as pb

_STARTED_AT_ONCE = 8  # of one caller's streams, so that their finished matches are not all in memory together


async def watch_match(call: Call, request: pb.WatchMatchRequest, channel: Channel) -> None:
    caller, core = call.caller, call.core
    followed: list[LoadedMatch] = []  # the match while it is followed, which keeps it in memory
    with call.streams.open(caller, call.usage, "WatchMatch") as stream:

        def on_change(loaded: LoadedMatch) -> None:
            followed[:] = [loaded]
            stream.spectator = caller.player not in loaded.state.players
            if not may_see(caller, loaded.state):
                stream.close(decisions.not_found(loaded.id))
            elif loaded.state.outcome or loaded.lost:
                stream.close(loaded.lost)
            if stream.closed:
                followed.pop().followers.discard(follower)

        follower = Follower(caller.key, caller.player, stream.send, on_change)
        seated: str | None = None  # the caller, once this stream counts as their connection
        after = request.after_sequence if request.HasField("after_sequence") else None
        try:
            async with core.pacer.at_most(_STARTED_AT_ONCE, (caller.key, "WatchMatch")):
                await (await visible_match(call, request.match_id)).follow(
                    follower, after, core.pacer, core.clock.now
                )
            if followed and not stream.spectator and (seated := caller.player):
                core.presence.stream_opened(seated)
            await stream.write_to(channel, core.settings.heartbeat)
        finally:
            if seated:
                core.presence.stream_closed(seated, lost=bool(followed))
            for loaded in followed:
                loaded.followers.discard(follower)


async def visible_match(call: Call, match_id: str) -> LoadedMatch:
    """The match in its latest state. One that is hidden from the caller is refused as not found."""
    loaded = (await call.core.committer.submit(call.caller.key, match_id)).loaded
    if not may_see(call.caller, loaded.state):
        raise decisions.not_found(match_id)
    return loaded


def may_see(caller: Caller, state: State) -> bool:
    return not state.spec.private or caller.admin or caller.player in state.players
