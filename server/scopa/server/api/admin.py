"""AdminService. admin_service.proto says what each call does."""

from functools import partial

from scopa.server.api.callers import Caller
from scopa.server.api.streams import Streams
from scopa.server.core import Core
from scopa.server.matches import decisions
from scopa.server.text import one_line
from scopa.v1 import admin_service_pb2 as pb


class AdminService:
    def __init__(self, core: Core, streams: Streams) -> None:
        self._core, self._streams = core, streams

    async def create_player(self, caller: Caller, request: pb.CreatePlayerRequest) -> pb.CreatePlayerResponse:
        caller.require_admin()
        name, token = await self._core.players.register(request.name, request.request_id)
        return pb.CreatePlayerResponse(name=name, token=token)

    async def create_token(self, caller: Caller, request: pb.CreateTokenRequest) -> pb.CreateTokenResponse:
        caller.require_admin()
        name, token = await self._core.players.create_token(request.name, request.request_id)
        return pb.CreateTokenResponse(name=name, token=token)

    async def revoke_tokens(self, caller: Caller, request: pb.RevokeTokensRequest) -> pb.RevokeTokensResponse:
        caller.require_admin()
        await self._core.players.revoke_tokens(request.name)
        await self.enforce_revocations()
        return pb.RevokeTokensResponse()

    async def abort_match(self, caller: Caller, request: pb.AbortMatchRequest) -> pb.AbortMatchResponse:
        caller.require_admin()
        detail = one_line(request.detail) or "aborted by the administrator"
        await self._core.committer.submit(request.match_id, partial(decisions.abort, detail))
        return pb.AbortMatchResponse()

    async def enforce_revocations(self) -> None:
        self._streams.end_revoked(await self._core.players.forget_revoked(self._core.clock.now()))
