"""LadderService. ladder_service.proto says what each call does."""

import math
import re

from scopa.engine import PRESETS, Rules
from scopa.engine.shuffle import new_seed
from scopa.server.api import requests
from scopa.server.api.callers import Caller
from scopa.server.api.ladder_messages import FORMAT, encode_ladder, encode_result
from scopa.server.core import Core
from scopa.server.errors import Reason, Refusal
from scopa.server.ladders import standing
from scopa.server.ladders.desk import Crash
from scopa.server.ladders.sprt import Sprt
from scopa.server.ladders.state import Format, Terms
from scopa.server.text import one_line
from scopa.v1 import ladder_pb2, rules_pb2
from scopa.v1 import ladder_service_pb2 as pb

_MAX_PLAYERS, _MAX_PAIRS, _MAX_CONCURRENCY, _MAX_ELO = 32, 500_000, 256, 1000
_CONCURRENCY, _PATIENCE = 128, 30


class LadderService:
    def __init__(self, core: Core) -> None:
        self._core, self._desk = core, core.ladders

    async def create_ladder(self, caller: Caller, request: pb.CreateLadderRequest) -> pb.CreateLadderResponse:
        creator, terms = caller.require_player(), _terms_of(request)
        players = await self._core.players.resolve(list(request.players))
        if "" in players or len(set(players)) < len(players):
            raise requests.invalid("name each player once: a bot that plays itself needs two players")
        ladder_id = await self._desk.create(creator, requests.identity_of(creator, request), terms, players)
        return pb.CreateLadderResponse(ladder=await self._ladder(ladder_id))

    async def join_ladder(self, caller: Caller, request: pb.JoinLadderRequest) -> pb.JoinLadderResponse:
        await self._desk.join(request.ladder_id, caller.require_player())
        return pb.JoinLadderResponse()

    async def leave_ladder(self, caller: Caller, request: pb.LeaveLadderRequest) -> pb.LeaveLadderResponse:
        await self._desk.leave(request.ladder_id, caller.require_player(), one_line(request.detail))
        return pb.LeaveLadderResponse()

    async def stop_ladder(self, caller: Caller, request: pb.StopLadderRequest) -> pb.StopLadderResponse:
        await self._desk.stop(request.ladder_id, None if caller.admin else caller.require_player())
        return pb.StopLadderResponse()

    async def supervise_ladder(
        self, caller: Caller, request: pb.SuperviseLadderRequest
    ) -> pb.SuperviseLadderResponse:
        player = caller.require_player()
        if not request.run or len(request.crashes) > _MAX_PLAYERS:
            raise requests.invalid("run starts at 1, and crashes has at most one for each entrant")
        crashes = [
            Crash(each.player, each.faults, one_line(each.detail) or "crashed") for each in request.crashes
        ]
        await self._desk.supervise(request.ladder_id, player, request.run, crashes)
        return pb.SuperviseLadderResponse(ladder=await self._ladder(request.ladder_id))

    async def get_ladder(self, caller: Caller, request: pb.GetLadderRequest) -> pb.GetLadderResponse:
        return pb.GetLadderResponse(ladder=await self._ladder(request.ladder_id))

    async def get_leaderboard(
        self, caller: Caller, request: pb.GetLeaderboardRequest
    ) -> pb.GetLeaderboardResponse:
        rules = _two_sided(rules_pb2.RuleOptions(preset=request.preset))
        return pb.GetLeaderboardResponse(ladder=await self._ladder(standing.id_for(rules.preset)))

    async def list_ladder_results(
        self, caller: Caller, request: pb.ListLadderResultsRequest
    ) -> pb.ListLadderResultsResponse:
        size = requests.page_size_of(request.page_size, self._core.settings.limits.max_page_size)
        if not re.fullmatch("[0-9]{0,9}", request.page_token):
            raise requests.invalid("page_token is not the next_page_token of a list")
        found = await self._desk.results(request.ladder_id, int(request.page_token or 0), size + 1)
        return pb.ListLadderResultsResponse(
            results=map(encode_result, found[:size]),
            next_page_token=str(found[size - 1].number) if len(found) > size else "",
        )

    async def _ladder(self, ladder_id: str) -> ladder_pb2.Ladder:
        return encode_ladder(await self._desk.standings(ladder_id))


def _terms_of(request: pb.CreateLadderRequest) -> Terms:
    if request.format and not (
        FORMAT.knows(request.format) and FORMAT.decode(request.format) is not Format.STANDING
    ):
        raise requests.invalid("format is a round robin or a gauntlet")
    kind = FORMAT.decode(request.format) if request.format else Format.ROUND_ROBIN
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
    seed = requests.seed_of(request.seed)
    return Terms(
        format=kind,
        rules=_two_sided(request.rules),
        clock=requests.time_control_of(request),
        pairs=request.pairs,
        seed=new_seed(seed).hex(),
        seed_chosen=bool(seed),
        concurrency=request.concurrency or _CONCURRENCY,
        sprt=_sprt_of(request.sprt) if request.HasField("sprt") else None,
        patience=request.patience_ms / 1000 or _PATIENCE,
        supervised=request.supervised,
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
