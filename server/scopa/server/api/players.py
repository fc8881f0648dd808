"""The administrator's handlers for looking after players. admin_service.proto says what each call does."""

import base64

from scopa.server.api import requests
from scopa.server.api.admin import enforce_revocations
from scopa.server.api.call import Call, uninterrupted
from scopa.server.api.player_messages import encode_player
from scopa.server.logs import log
from scopa.server.moderation import suspension
from scopa.server.moderation.steps import Steps
from scopa.server.pacing import Cost
from scopa.server.players import lookup
from scopa.server.players.registry import wait_out_second
from scopa.server.store import players as stored
from scopa.server.store import totals
from scopa.v1 import admin_service_pb2 as pb
from scopa.v1 import player_pb2


async def get_player(call: Call, request: pb.GetPlayerRequest) -> pb.GetPlayerResponse:
    return pb.GetPlayerResponse(player=await _player(call, request.name))


async def list_players(call: Call, request: pb.ListPlayersRequest) -> pb.ListPlayersResponse:
    size = requests.page_size_of(request.page_size, call.core.settings.limits.max_page_size)
    found = await call.core.database.read(stored.page, _key_of(request.page_token), size + 1)
    last_key = found[size - 1].name_key if len(found) > size else ""
    return pb.ListPlayersResponse(
        players=await _with_totals(call, found[:size]),
        next_page_token=base64.b16encode(last_key.encode()).decode(),
    )


async def set_display_name(call: Call, request: pb.SetDisplayNameRequest) -> pb.SetDisplayNameResponse:
    await call.core.players.set_display_name(request.name, request.display_name)
    return pb.SetDisplayNameResponse(player=await _player(call, request.name))


@uninterrupted
async def suspend_player(call: Call, request: pb.SuspendPlayerRequest) -> pb.SuspendPlayerResponse:
    core = call.core
    player = await core.database.write(suspension.suspend, request.name)
    log.info("player suspended", player=player.name)
    await enforce_revocations(core, call.streams)
    await Steps(core.database, core.pacer, player).leave_ladders("the player was suspended")
    await core.lobby.withdraw(player.name, "")
    return pb.SuspendPlayerResponse(player=await _player(call, request.name))


async def restore_player(call: Call, request: pb.RestorePlayerRequest) -> pb.RestorePlayerResponse:
    player = await call.core.database.write(suspension.restore, request.name)
    log.info("player restored", player=player.name)
    return pb.RestorePlayerResponse(player=await _player(call, request.name))


async def delete_player(call: Call, request: pb.DeletePlayerRequest) -> pb.DeletePlayerResponse:
    """If the caller hangs up, `Deletions.resume` goes on."""
    deletions = call.core.deletions
    if player := await deletions.begin(request.name, requests.identity_of(call.caller.key, request)):
        await enforce_revocations(call.core, call.streams)
        await deletions.finish(player)
        await wait_out_second(player)
    return pb.DeletePlayerResponse()


async def _player(call: Call, name_or_id: str) -> player_pb2.Player:
    [message] = await _with_totals(call, [await call.core.database.read(lookup.by_name_or_id, name_or_id)])
    return message


async def _with_totals(call: Call, players: list[stored.Player]) -> list[player_pb2.Player]:
    await call.core.results.catch_up()
    by_player = await call.core.database.read(totals.read, [player.name for player in players])
    paced = call.core.pacer.each(call.caller.key, Cost.ROW, players)
    return [encode_player(player, by_player[player.name]) async for player in paced]


def _key_of(page_token: str) -> str:
    try:
        key = base64.b16decode(page_token).decode()
    except ValueError:
        key = "\0"
    if "\0" in key:
        raise requests.invalid("page_token is not the next_page_token of a list")
    return key
