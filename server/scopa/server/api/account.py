"""The handlers with which players register, and see and change their own details."""

from scopa.server.api.call import Call, uninterrupted
from scopa.server.api.player_messages import encode_totals
from scopa.server.errors import Reason, Refusal
from scopa.server.players import lookup
from scopa.server.store import totals
from scopa.server.store.players import Player
from scopa.v1 import game_service_pb2 as pb


async def register(call: Call, request: pb.RegisterRequest) -> pb.RegisterResponse:
    if not call.core.settings.open_registration:
        raise Refusal(
            Reason.REGISTRATION_CLOSED, "registration is closed here: ask the administrator for a token"
        )
    call.rates.registrations.take(call.caller.key)
    wanted = None if request.make_up_name and not request.name.strip() else request.name
    name, token, _ = await call.core.players.register(
        wanted, request.request_id, display_name=request.display_name
    )
    return pb.RegisterResponse(name=name, token=token)


async def get_caller(call: Call, request: pb.GetCallerRequest) -> pb.GetCallerResponse:
    player = await _player(call)
    response = pb.GetCallerResponse(
        name=player.name,
        display_name=player.display_name or "",
        external_id=player.external_id or "",
        may_change_display_name=_may_change_display_name(call, player),
    )
    if request.totals:
        await call.core.results.catch_up()
        by_player = await call.core.database.read(totals.read, [player.name])
        response.totals.extend(encode_totals(by_player[player.name]))
    return response


@uninterrupted
async def change_display_name(
    call: Call, request: pb.ChangeDisplayNameRequest
) -> pb.ChangeDisplayNameResponse:
    player = await _player(call)
    if not _may_change_display_name(call, player):
        raise Refusal(
            Reason.NOT_ALLOWED, "your display name comes from this server's backend: change it there"
        )
    shown = await call.core.players.set_display_name(lookup.NAME_PREFIX + player.name, request.display_name)
    return pb.ChangeDisplayNameResponse(display_name=shown)


async def _player(call: Call) -> Player:
    return await call.core.database.read(lookup.by_name, call.caller.require_player())


def _may_change_display_name(call: Call, player: Player) -> bool:
    return call.core.settings.allowed.own_display_names and not player.external_id
