"""The handlers of AdminService. admin_service.proto says what each call does."""

from functools import partial

from scopa.server.api.call import Call
from scopa.server.api.streams import Streams
from scopa.server.core import Core
from scopa.server.matches import decisions
from scopa.server.text import one_line
from scopa.v1 import admin_service_pb2 as pb


async def create_player(call: Call, request: pb.CreatePlayerRequest) -> pb.CreatePlayerResponse:
    name, token = await call.core.players.register(request.name, request.request_id)
    return pb.CreatePlayerResponse(name=name, token=token)


async def create_token(call: Call, request: pb.CreateTokenRequest) -> pb.CreateTokenResponse:
    name, token = await call.core.players.create_token(request.name, request.request_id)
    return pb.CreateTokenResponse(name=name, token=token)


async def revoke_tokens(call: Call, request: pb.RevokeTokensRequest) -> pb.RevokeTokensResponse:
    await call.core.players.revoke_tokens(request.name)
    await enforce_revocations(call.core, call.streams)
    return pb.RevokeTokensResponse()


async def abort_match(call: Call, request: pb.AbortMatchRequest) -> pb.AbortMatchResponse:
    detail = one_line(request.detail) or "aborted by the administrator"
    await call.core.committer.submit(request.match_id, partial(decisions.abort, detail))
    return pb.AbortMatchResponse()


async def enforce_revocations(core: Core, streams: Streams) -> None:
    """End this server's streams whose tokens have been revoked, on any replica."""
    streams.end_revoked(await core.players.forget_revoked(core.clock.now()))
