"""The WatchMatch stream, and who may see a match."""

from scopa.server.api.authentication import Caller
from scopa.server.api.call import Call
from scopa.server.api.channel import Channel
from scopa.server.matches import decisions
from scopa.server.matches.loaded import Follower, LoadedMatch
from scopa.v1 import game_service_pb2 as pb


async def watch_match(call: Call, request: pb.WatchMatchRequest, channel: Channel) -> None:
    with call.streams.open(call.caller, "WatchMatch") as stream:
        loaded = await visible_match(call, request.match_id)

        def on_change(changed: LoadedMatch) -> None:
            if not _may_see(call.caller, changed):
                stream.close(decisions.not_found(changed.id))
            elif changed.state.outcome:
                stream.close()

        follower = Follower(call.caller.player, stream.send, on_change)
        after = request.after_sequence if request.HasField("after_sequence") else None
        loaded.follow(follower, after, call.core.clock.now())
        try:
            await stream.write_to(channel, call.core.settings.heartbeat)
        finally:
            loaded.followers.discard(follower)


async def visible_match(call: Call, match_id: str) -> LoadedMatch:
    """The match in its latest state. One that is hidden from the caller is refused as not found."""
    loaded = (await call.core.committer.submit(match_id, decisions.no_change)).loaded
    if not _may_see(call.caller, loaded):
        raise decisions.not_found(match_id)
    return loaded


def _may_see(caller: Caller, loaded: LoadedMatch) -> bool:
    return not loaded.state.spec.private or caller.admin or caller.player in loaded.state.players
