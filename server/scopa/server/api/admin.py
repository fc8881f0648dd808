"""The handlers of AdminService. admin_service.proto says what each call does."""

from functools import partial

from scopa.server.api import display_names, requests
from scopa.server.api.call import Call, uninterrupted
from scopa.server.api.ladder_messages import encode_ladder
from scopa.server.api.ladders import rated_ladder, standing_id
from scopa.server.api.player_messages import encode_time
from scopa.server.api.streams import Streams
from scopa.server.core import Core
from scopa.server.errors import Reason, Refusal
from scopa.server.ladders import transaction
from scopa.server.logs import log
from scopa.server.matches import decisions, unreadable
from scopa.server.players.registry import wait_out_second
from scopa.server.store import StoreError, Transaction
from scopa.server.store import ladders as stored
from scopa.server.store.agenda import Agenda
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
    ladder_ids = await call.core.database.read(stored.open_ids, requests.page_token_of(request), size)
    found = await call.core.ladders.unrated(call.caller.key, ladder_ids)
    response = pb.ListLaddersResponse(
        ladders=[
            encode_ladder(standings) if standings else Ladder(id=key) for key, standings in found.items()
        ],
        next_page_token=max(found) if len(found) == size else "",
    )
    await display_names.add_to_ladders(call, response.ladders)
    return response


@uninterrupted
async def remove_entrant(call: Call, request: pb.RemoveEntrantRequest) -> pb.RemoveEntrantResponse:
    ladder_id, identity = standing_id(request.preset), requests.identity_of(call.caller.key, request)
    match_ids = await call.core.ladders.remove_entrant(ladder_id, identity, request.name)
    await _abort_all(call, match_ids, "the administrator removed one of its players from the ladder")
    log.info("entrant removed", ladder=ladder_id)
    return pb.RemoveEntrantResponse(ladder=await rated_ladder(call, ladder_id))


@uninterrupted
async def reset_ladder(call: Call, request: pb.ResetLadderRequest) -> pb.ResetLadderResponse:
    ladder_id, identity = standing_id(request.preset), requests.identity_of(call.caller.key, request)
    match_ids = await call.core.ladders.reset(ladder_id, identity)
    await _abort_all(call, match_ids, "the administrator reset the ladder")
    log.info("ladder reset", ladder=ladder_id)
    return pb.ResetLadderResponse(ladder=await rated_ladder(call, ladder_id))


async def _abort_all(call: Call, match_ids: list[str], detail: str) -> None:
    for match_id in match_ids:
        try:
            await call.core.committer.submit(call.caller.key, match_id, partial(decisions.abort, detail))
        except StoreError:
            raise
        except Refusal:
            pass  # it has ended meanwhile


async def enforce_revocations(core: Core, streams: Streams, agenda: Agenda | None = None) -> None:
    """End this server's streams whose tokens have been revoked, on any replica.

    An `agenda` can save the query, but it misses what was revoked since the last tick.
    """
    streams.end_revoked(await core.players.forget_revoked(core.clock.now(), agenda))
