"""The handlers of AdminService. admin_service.proto says what each call does."""

from functools import partial

from scopa.server.api import display_names, requests
from scopa.server.api.call import Call
from scopa.server.api.ladder_messages import encode_ladder
from scopa.server.api.player_messages import encode_time
from scopa.server.api.streams import Streams
from scopa.server.core import Core
from scopa.server.errors import Reason, Refusal
from scopa.server.ladders import transaction
from scopa.server.matches import decisions, unreadable
from scopa.server.players.registry import wait_out_second
from scopa.server.store import Transaction
from scopa.server.text import one_line, valid_display_name
from scopa.v1 import admin_service_pb2 as pb
from scopa.v1.ladder_pb2 import Ladder


async def create_player(call: Call, request: pb.CreatePlayerRequest) -> pb.CreatePlayerResponse:
    make_up_name = not request.name.strip() and (
        request.external_id or valid_display_name(request.display_name)
    )
    name, token, expires_ms = await call.core.players.register(
        None if make_up_name else request.name,
        request.request_id,
        request.external_id,
        request.display_name,
        request.token_lifetime_seconds,
    )
    return pb.CreatePlayerResponse(name=name, token=token, expire_time=encode_time(expires_ms))


async def create_token(call: Call, request: pb.CreateTokenRequest) -> pb.CreateTokenResponse:
    name, token, expires_ms = await call.core.players.create_token(
        request.name, request.request_id, request.token_lifetime_seconds
    )
    return pb.CreateTokenResponse(name=name, token=token, expire_time=encode_time(expires_ms))


async def revoke_tokens(call: Call, request: pb.RevokeTokensRequest) -> pb.RevokeTokensResponse:
    player = await call.core.players.revoke_tokens(request.name)
    await call.core.lobby.withdraw(player.name, "was signed out")
    await enforce_revocations(call.core, call.streams)
    await wait_out_second(player)
    return pb.RevokeTokensResponse()


async def abort_match(call: Call, request: pb.AbortMatchRequest) -> pb.AbortMatchResponse:
    detail = one_line(request.detail) or "aborted by the administrator"
    core = call.core
    try:
        await core.committer.submit(call.caller.key, request.match_id, partial(decisions.abort, detail))
    except Refusal as refusal:
        if refusal.reason is not Reason.MATCH_UNREADABLE:
            raise
        await core.database.write(_abort_unreadable, request.match_id, detail, core.clock.now())
    return pb.AbortMatchResponse()


def _abort_unreadable(tx: Transaction, match_id: str, detail: str, now: int) -> None:
    if ladder_id := unreadable.abort(tx, match_id, detail, now):
        transaction.record_abort(tx, ladder_id, match_id)


async def list_ladders(call: Call, request: pb.ListLaddersRequest) -> pb.ListLaddersResponse:
    size = requests.page_size_of(request.page_size, call.core.settings.limits.max_page_size)
    found = await call.core.ladders.open_ladders(call.caller.key, requests.page_token_of(request), size)
    response = pb.ListLaddersResponse(
        ladders=[
            encode_ladder(standings) if standings else Ladder(id=key) for key, standings in found.items()
        ],
        next_page_token=max(found) if len(found) == size else "",
    )
    await display_names.add_to_ladders(call, response.ladders)
    return response


async def enforce_revocations(core: Core, streams: Streams) -> None:
    """End this server's streams whose tokens have been revoked, on any replica."""
    streams.end_revoked(await core.players.forget_revoked(core.clock.now()))
