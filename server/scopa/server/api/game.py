"""The handlers that create, list and play matches. game_service.proto says what each call does."""

from collections.abc import Sequence
from functools import partial

from scopa.engine import PRESETS, Rules
from scopa.server.api import requests
from scopa.server.api.call import Call, uninterrupted
from scopa.server.api.labels import labels_of
from scopa.server.api.match_lists import encode_page
from scopa.server.api.moves import observe_move
from scopa.server.api.watch import may_see, visible_match
from scopa.server.core import VERSION
from scopa.server.errors import Reason, Refusal
from scopa.server.matches import decisions, ids
from scopa.server.matches.loaded import LoadedMatch
from scopa.server.matches.proposals import MOVE_WEIGHT
from scopa.server.players import lookup
from scopa.server.settings import Settings
from scopa.server.store import matches as stored
from scopa.server.store import search
from scopa.server.store.specs import Spec, Status, Summary
from scopa.server.text import one_line
from scopa.v1 import game_service_pb2 as pb
from scopa.v1.events_pb2 import Snapshot
from scopa.wire.cards import encode_move
from scopa.wire.events import encode_categories, encode_score
from scopa.wire.rules import encode_rules, is_basic

_MAX_STATUSES = 100


async def get_server_info(call: Call, request: pb.GetServerInfoRequest) -> pb.GetServerInfoResponse:
    settings, limits = call.core.settings, call.core.settings.limits
    presets = [rules for rules in PRESETS.values() if request.all_rules or is_basic(rules)]
    return pb.GetServerInfoResponse(
        version=VERSION,
        presets=map(encode_rules, presets),
        preset_details=[
            pb.PresetDetails(
                preset=rules.preset,
                categories=encode_categories(rules),
                house_bots=call.core.house_bots.able_to_play(rules),
            )
            for rules in presets
        ],
        limits=pb.Limits(
            max_request_bytes=limits.max_request_bytes,
            max_name_length=limits.max_name_length,
            max_matches_per_player=limits.max_matches_per_player,
            max_streams_per_player=limits.max_streams_per_player,
            max_requests_per_second=limits.max_requests_per_second,
            max_registrations_per_minute=limits.max_registrations_per_minute,
            max_page_size=limits.max_page_size,
            max_stream_backlog_bytes=limits.max_stream_backlog_bytes,
            wait_timeout_ms=round(limits.wait_timeout * 1000),
            idle_timeout_ms=round(limits.idle_timeout * 1000),
            max_wait_timeout_ms=requests.max_wait_timeout_ms(limits),
        ),
        open_registration=settings.open_registration,
        house_bots=settings.house_bots,
        policy=_encode_policy(settings),
    )


def _encode_policy(settings: Settings) -> pb.Policy:
    allowed = settings.allowed
    return pb.Policy(
        name=settings.policy,
        creating_matches=allowed.creating_matches,
        chosen_seeds=allowed.chosen_seeds,
        both_sides=allowed.both_sides,
        ladders_without_consent=allowed.ladders_without_consent,
        look_alike_names=allowed.look_alike_names,
        max_house_bot_pairs=allowed.max_house_bot_pairs or 0,
        max_invitations=allowed.max_invitations or 0,
        max_house_bot_matches=allowed.max_house_bot_matches or 0,
        longest_silence_ms=round((allowed.longest_silence or 0) * 1000),
    )


@uninterrupted
async def create_match(call: Call, request: pb.CreateMatchRequest) -> pb.CreateMatchResponse:
    player, lobby = call.caller.require_player(), call.core.lobby
    settings = call.core.settings
    settings.allowed.require_creating_matches()
    rules, seed = requests.rules_of(request.rules), requests.seed_of(request.seed)
    settings.allowed.require_seed(seed)
    if len(request.invitees) >= rules.seats:
        raise requests.invalid(f"{rules.preset} has seats for you and at most {rules.seats - 1} invited")
    identity, clock = requests.identity_of(player, request), requests.time_control_of(request)
    reserved = player, *await call.core.players.resolve(list(request.invitees))
    _require_seating(call, reserved, rules)
    spec = lobby.new_spec(
        rules,
        reserved,
        clock,
        seed,
        requests.wait_timeout_of(request, settings.limits),
        private=request.private,
        unlisted=request.unlisted,
        seed_chosen=bool(seed),
    )
    return pb.CreateMatchResponse(snapshot=await _snapshot(call, await lobby.create(player, identity, spec)))


@uninterrupted
async def find_match(call: Call, request: pb.FindMatchRequest) -> pb.FindMatchResponse:
    player, rules = call.caller.require_player(), requests.rules_of(request.rules)
    call.core.settings.allowed.require_creating_matches()
    identity, clock = requests.identity_of(player, request), requests.time_control_of(request)
    loaded = await call.core.lobby.find(player, identity, rules, clock)
    return pb.FindMatchResponse(snapshot=await _snapshot(call, loaded))


@uninterrupted
async def join_match(call: Call, request: pb.JoinMatchRequest) -> pb.JoinMatchResponse:
    player = call.caller.require_player()
    [result] = await call.core.lobby.join(player, [requests.wanted_seat(request)], may_wait=True)
    if isinstance(result, BaseException):
        raise result
    return pb.JoinMatchResponse(snapshot=await _snapshot(call, result.loaded))


@uninterrupted
async def invite_to_seat(call: Call, request: pb.InviteToSeatRequest) -> pb.InviteToSeatResponse:
    creator = call.caller.require_player()
    call.core.settings.allowed.require_creating_matches()
    [player] = await call.core.players.resolve([request.player])
    if not player:
        raise requests.invalid("player is missing: name the player or house bot to invite")
    rules = (await visible_match(call, request.match_id)).state.spec.rules
    call.core.house_bots.require_able([player], rules)
    loaded = await call.core.lobby.invite(creator, request.match_id, request.seat, player)
    return pb.InviteToSeatResponse(snapshot=await _snapshot(call, loaded))


@uninterrupted
async def rematch(call: Call, request: pb.RematchRequest) -> pb.RematchResponse:
    player = call.caller.require_player()
    call.core.settings.allowed.require_creating_matches()
    state = (await visible_match(call, request.match_id)).state
    decisions.require_seated(player, state)
    if state.spec.ladder_id:
        raise Refusal(Reason.NOT_ALLOWED, "a ladder's match has no rematch: the ladder chooses who plays")
    if not state.outcome:
        raise Refusal(Reason.MATCH_NOT_OVER, "the match is not over yet")
    if "" in state.players:
        raise Refusal(Reason.MATCH_NOT_STARTED, "the match never had all its players, so it has no rematch")
    _require_seating(call, state.players, state.spec.rules)
    return pb.RematchResponse(snapshot=await _snapshot(call, await call.core.lobby.rematch(player, state)))


async def leave_match(call: Call, request: pb.LeaveMatchRequest) -> pb.LeaveMatchResponse:
    decide = partial(decisions.leave, call.caller.require_player(), one_line(request.detail))
    await call.core.committer.submit(call.caller.key, request.match_id, decide)
    return pb.LeaveMatchResponse()


async def list_matches(call: Call, request: pb.ListMatchesRequest) -> pb.ListMatchesResponse:
    player = call.caller.require_player() if request.mine else None
    size = requests.page_size_of(request.page_size, call.core.settings.limits.max_page_size)
    if len(request.statuses) > _MAX_STATUSES or not set(request.statuses) <= set(Status):
        raise requests.invalid("statuses may hold only waiting, playing and finished")
    statuses = set(map(Status, request.statuses)) or set(Status)
    if request.open_seat:
        statuses &= {Status.WAITING}
    before = requests.page_token_of(request) or ids.AFTER_ALL
    database, admin = call.core.database, call.caller.admin
    if request.player or request.labels:
        call.caller.require_admin()
    if request.player:
        player = (await database.read(lookup.by_name_or_id, request.player)).name
    if labels := labels_of(request.labels):
        found, token = await database.read(search.labelled, labels, player, statuses, before, size)
    else:
        found = await database.read(stored.page, player, statuses, before, size + 1, admin)
        token = found[size - 1].id if len(found) > size else ""

    def wanted(spec: Spec, summary: Summary) -> bool:
        return (request.all_rules or is_basic(spec.rules)) and (
            "" in summary.players or not request.open_seat
        )

    return pb.ListMatchesResponse(
        matches=await encode_page(call, found[:size], wanted), next_page_token=token
    )


async def get_match(call: Call, request: pb.GetMatchRequest) -> pb.GetMatchResponse:
    loaded = (await call.core.committer.submit(call.caller.key, request.match_id)).loaded
    state = loaded.state
    # Whoever has the id of a private match can take its open seat, so they may first see what it is.
    may_join = call.caller.player and "" in state.players and not state.outcome
    if not (may_join or may_see(call.caller, state)):
        raise decisions.not_found(request.match_id)
    response = pb.GetMatchResponse(snapshot=await _snapshot(call, loaded))
    state = loaded.state  # that of the snapshot, which may have had to wait
    if request.hints and state.match and not state.outcome:
        deal = state.match.deal
        response.score_so_far.CopyFrom(encode_score(deal.score()))
        if state.players[state.to_move] == call.caller.player:
            response.sweeping_moves.extend(map(encode_move, deal.sweeping_moves))
    return response


async def make_move(call: Call, request: pb.MakeMoveRequest) -> pb.MakeMoveResponse:
    player, received = call.caller.require_player(), call.received
    try:
        decide = requests.move_decision(player, request)
        done = await call.core.committer.submit(
            player, request.match_id, decide, received=received, weight=MOVE_WEIGHT
        )
    except Refusal as refusal:
        observe_move(player, request.match_id, received, refusal)
        raise
    observe_move(player, request.match_id, received, done)
    return pb.MakeMoveResponse(sequence=done.sequence)


async def resign(call: Call, request: pb.ResignRequest) -> pb.ResignResponse:
    decide = requests.resign_decision(call.caller.require_player(), request)
    done = await call.core.committer.submit(call.caller.key, request.match_id, decide)
    return pb.ResignResponse(sequence=done.sequence)


def _require_seating(call: Call, players: Sequence[str], rules: Rules) -> None:
    call.core.house_bots.require_able(players, rules)
    call.core.settings.allowed.require_seats(players, rules.sides, call.core.settings.house_bots)


async def _snapshot(call: Call, loaded: LoadedMatch) -> Snapshot:
    await call.core.pacer.wait(call.caller.key, loaded.cost_of_deals)
    return loaded.snapshot(call.caller.player, call.core.clock.now())
