"""The handlers of LadderService. ladder_service.proto says what each call does."""

import math
import re

from scopa.engine import PRESETS, Rules
from scopa.engine.shuffle import new_seed
from scopa.server.api import display_names, requests
from scopa.server.api.call import Call
from scopa.server.api.ladder_messages import encode_ladder, encode_result
from scopa.server.api.match_lists import encode_page
from scopa.server.errors import Reason, Refusal
from scopa.server.ladders import permanent, transaction
from scopa.server.ladders.requests import Crash, entrant_named
from scopa.server.ladders.sprt import Sprt
from scopa.server.ladders.state import Format, Terms
from scopa.server.matches import ids
from scopa.server.pacing import Cost
from scopa.server.store import ladders as stored
from scopa.server.store import matches
from scopa.server.text import one_line
from scopa.v1 import ladder_pb2, rules_pb2
from scopa.v1 import ladder_service_pb2 as pb

_MAX_PLAYERS, _MAX_PAIRS, _MAX_CONCURRENCY, _MAX_ELO = 32, 500_000, 256, 1000
_DEFAULT_CONCURRENCY, _DEFAULT_PATIENCE = 128, 30
_SCAN_COST = matches.SCANNED_FOR_PLAYER * Cost.ROW / 10  # of looking for one player's matches
_CREATABLE_FORMATS = {
    ladder_pb2.LADDER_FORMAT_UNSPECIFIED: Format.ROUND_ROBIN,
    ladder_pb2.LADDER_FORMAT_ROUND_ROBIN: Format.ROUND_ROBIN,
    ladder_pb2.LADDER_FORMAT_GAUNTLET: Format.GAUNTLET,
}


async def create_ladder(call: Call, request: pb.CreateLadderRequest) -> pb.CreateLadderResponse:
    creator, terms = call.caller.require_player(), _terms_of(request)
    allowed = call.core.settings.allowed
    allowed.require_creating_matches()
    allowed.require_seed(requests.seed_of(request.seed))
    players = await call.core.players.resolve(list(request.players))
    if "" in players or len(set(players)) < len(players):
        raise requests.invalid("name each player once: a bot that plays itself needs two players")
    house = [player in call.core.settings.house_bots for player in players]
    pairings = house[0] * sum(house[1:]) if terms.format is Format.GAUNTLET else math.comb(sum(house), 2)
    allowed.require_house_bot_pairs(pairings * terms.pairs)
    ladder_id = await call.core.ladders.create(
        creator, requests.identity_of(creator, request), terms, players
    )
    return pb.CreateLadderResponse(ladder=await rated_ladder(call, ladder_id))


async def join_ladder(call: Call, request: pb.JoinLadderRequest) -> pb.JoinLadderResponse:
    player = call.caller.require_player()
    call.core.settings.allowed.require_creating_matches()
    await call.core.ladders.join(request.ladder_id, player)
    return pb.JoinLadderResponse()


async def leave_ladder(call: Call, request: pb.LeaveLadderRequest) -> pb.LeaveLadderResponse:
    await call.core.ladders.leave(request.ladder_id, call.caller.require_player(), one_line(request.detail))
    return pb.LeaveLadderResponse()


async def stop_ladder(call: Call, request: pb.StopLadderRequest) -> pb.StopLadderResponse:
    await call.core.ladders.stop(
        request.ladder_id, None if call.caller.admin else call.caller.require_player()
    )
    return pb.StopLadderResponse()


async def supervise_ladder(call: Call, request: pb.SuperviseLadderRequest) -> pb.SuperviseLadderResponse:
    player = call.caller.require_player()
    if not request.run or len(request.crashes) > _MAX_PLAYERS:
        raise requests.invalid("run starts at 1, and crashes has at most one for each entrant")
    crashes = [
        Crash(each.player, each.faults, one_line(each.detail) or "crashed") for each in request.crashes
    ]
    await call.core.ladders.supervise(request.ladder_id, player, request.run, crashes)
    return pb.SuperviseLadderResponse(ladder=await rated_ladder(call, request.ladder_id))


async def get_ladder(call: Call, request: pb.GetLadderRequest) -> pb.GetLadderResponse:
    return pb.GetLadderResponse(ladder=await rated_ladder(call, request.ladder_id))


async def get_leaderboard(call: Call, request: pb.GetLeaderboardRequest) -> pb.GetLeaderboardResponse:
    return pb.GetLeaderboardResponse(ladder=await rated_ladder(call, standing_id(request.preset)))


async def list_results(call: Call, request: pb.ListLadderResultsRequest) -> pb.ListLadderResultsResponse:
    size = requests.page_size_of(request.page_size, call.core.settings.limits.max_page_size)
    found = await call.core.ladders.results(request.ladder_id, _number_in(request.page_token), size + 1)
    paced = call.core.pacer.each(call.caller.key, Cost.ROW, found[:size])
    return pb.ListLadderResultsResponse(
        results=[encode_result(each) async for each in paced],
        next_page_token=str(found[size - 1].number) if len(found) > size else "",
    )


async def list_public_ladders(
    call: Call, request: pb.ListPublicLaddersRequest
) -> pb.ListPublicLaddersResponse:
    size = requests.page_size_of(request.page_size, call.core.settings.limits.max_page_size)
    before = requests.page_token_of(request)
    listed = await call.core.database.read(stored.listed_ids, before or ids.AFTER_ALL, size + 1)
    standing = [] if before else permanent.all_ids()
    response = pb.ListPublicLaddersResponse(next_page_token=listed[size - 1] if len(listed) > size else "")
    for ladder_id in [*standing, *listed[:size]]:
        [found] = (await call.core.ladders.unrated(call.caller.key, [ladder_id])).values()
        if found and found.ladder.entrants:
            await display_names.add_to_ladders(call, [ladder := encode_ladder(found)])
            response.ladders.append(ladder)
    return response


async def list_matches(call: Call, request: pb.ListLadderMatchesRequest) -> pb.ListLadderMatchesResponse:
    size = requests.page_size_of(request.page_size, call.core.settings.limits.max_page_size)
    before, database = _number_in(request.page_token) or stored.FOREVER, call.core.database
    ladder = await database.read(transaction.read, request.ladder_id)
    player = request.player and entrant_named(ladder, request.player)
    among = [each.match_id for each in ladder.fixtures if each.playing] if request.unfinished else None
    await call.core.pacer.wait(call.caller.key, transaction.cost_of(ladder) + _SCAN_COST * bool(player))
    found, go_on = await database.read(matches.page_in_ladder, ladder.id, player, among, before, size)
    return pb.ListLadderMatchesResponse(
        matches=await encode_page(call, found), next_page_token=str(go_on or "")
    )


def standing_id(preset: str) -> str:
    return permanent.id_for(_two_sided(rules_pb2.RuleOptions(preset=preset)).preset)


def _number_in(page_token: str) -> int:
    if not re.fullmatch("[0-9]{0,9}", page_token):
        raise requests.invalid("page_token is not the next_page_token of a list")
    return int(page_token or 0)


async def rated_ladder(call: Call, ladder_id: str) -> ladder_pb2.Ladder:
    ladder = encode_ladder(await call.core.ladders.standings(call.caller.key, ladder_id))
    await display_names.add_to_ladders(call, [ladder])
    return ladder


def _terms_of(request: pb.CreateLadderRequest) -> Terms:
    kind = _CREATABLE_FORMATS.get(request.format)
    if kind is None:
        raise requests.invalid("format is a round robin or a gauntlet")
    players = len(request.players)
    if not 2 <= players <= _MAX_PLAYERS:
        raise requests.invalid(f"a ladder has from 2 to {_MAX_PLAYERS} players, not {players}")
    most = _MAX_PAIRS // (players - 1 if kind is Format.GAUNTLET else math.comb(players, 2))
    if not 1 <= request.pairs <= most:
        raise requests.invalid(f"with {players} players, pairs is from 1 to {most}, not {request.pairs}")
    if request.concurrency > _MAX_CONCURRENCY:
        raise requests.invalid(f"concurrency is at most {_MAX_CONCURRENCY}, not {request.concurrency}")
    if request.HasField("sprt") and players != 2:
        raise requests.invalid(f"an SPRT compares two players, not {players}")
    if request.time_control.turn_limit_ms:
        raise requests.invalid("a ladder takes no turn_limit_ms: it rates only its players' own moves")
    seed = requests.seed_of(request.seed)
    return Terms(
        format=kind,
        rules=_two_sided(request.rules),
        clock=requests.time_control_of(request),
        pairs=request.pairs,
        seed=new_seed(seed).hex(),
        seed_chosen=bool(seed),
        concurrency=request.concurrency or _DEFAULT_CONCURRENCY,
        sprt=_sprt_of(request.sprt) if request.HasField("sprt") else None,
        patience=request.patience_ms / 1000 or _DEFAULT_PATIENCE,
        supervised=request.supervised,
        fresh_decks=request.fresh_decks,
        listed=request.listed,
    )


def _sprt_of(test: ladder_pb2.Sprt) -> Sprt:
    if not -_MAX_ELO <= test.elo0 < test.elo1 <= _MAX_ELO:
        raise requests.invalid(f"an SPRT needs elo0 below elo1, both from {-_MAX_ELO} to {_MAX_ELO}")
    if not (0 <= test.alpha < 0.5 and 0 <= test.beta < 0.5):
        raise requests.invalid("an SPRT's alpha and beta are above 0 and below 0.5")
    usual = Sprt(test.elo0, test.elo1)
    return usual._replace(alpha=test.alpha or usual.alpha, beta=test.beta or usual.beta)


def _two_sided(options: rules_pb2.RuleOptions) -> Rules:
    rules = requests.rules_of(options)
    if rules.sides != 2:
        choices = ", ".join(name for name, preset in PRESETS.items() if preset.sides == 2)
        raise Refusal(
            Reason.INVALID_RULES,
            f"a ladder needs two sides, and {rules.preset} has {rules.sides}: choose from {choices}",
        )
    return rules
