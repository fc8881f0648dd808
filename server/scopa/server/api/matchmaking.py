"""The handler of AdminService.StartMatch."""

from scopa.server.api import requests
from scopa.server.api.call import Call, uninterrupted
from scopa.server.api.labels import labels_of
from scopa.server.store.requests import recall
from scopa.v1 import admin_service_pb2 as pb


@uninterrupted
async def start_match(call: Call, request: pb.StartMatchRequest) -> pb.StartMatchResponse:
    core, caller = call.core, call.caller.key
    rules, clock = requests.rules_of(request.rules), requests.time_control_of(request)
    if len(request.players) != rules.seats:
        raise requests.invalid(f"{rules.preset} needs {rules.seats} players, not {len(request.players)}")
    if not all(player.strip() for player in request.players):
        raise requests.invalid("every seat needs a player, and one of `players` is empty")
    labels, identity = labels_of(request.labels), requests.identity_of(caller, request)
    # A retry gets its match even if one of the players has been suspended or deleted since.
    if earlier := await core.database.read(recall, identity):
        loaded = (await core.committer.submit(caller, earlier)).loaded
    else:
        players = await core.players.names_of(request.players, create=bool(core.settings.jwt_keys))
        core.house_bots.require_able(players, rules)
        spec = core.lobby.new_spec(rules, players, clock, private=request.private, labels=labels)
        loaded = await core.lobby.start(caller, identity, spec)
    return pb.StartMatchResponse(match=loaded.snapshot(None, core.clock.now()).match)
