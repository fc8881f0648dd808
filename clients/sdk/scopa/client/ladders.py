"""Ladders. ladder.proto says what each field means; here times are in seconds."""

from collections.abc import AsyncGenerator, Iterable
from enum import StrEnum
from typing import NamedTuple

from scopa.client.connection import Connection, new_request_id
from scopa.client.messages import (
    decode_match,
    decode_time_control,
    encode_requested_rules,
    encode_time_control,
    require_known,
)
from scopa.client.values import MatchInfo, ServerInfo, TimeControl
from scopa.engine import PRESETS, Category, Outcome, Rules
from scopa.engine.shuffle import new_seed
from scopa.v1 import ladder_pb2
from scopa.v1 import ladder_service_pb2 as pb
from scopa.wire.enums import CATEGORY, EnumCodec
from scopa.wire.events import decode_outcome
from scopa.wire.rules import decode_rules

__all__ = [
    "Crash",
    "Entrant",
    "Estimate",
    "Ladder",
    "LadderClient",
    "LadderFormat",
    "LadderResult",
    "LadderStatus",
    "Pairing",
    "Sprt",
    "SprtProgress",
    "SprtVerdict",
    "Thinking",
]


class LadderFormat(StrEnum):
    ROUND_ROBIN = "round_robin"
    GAUNTLET = "gauntlet"
    STANDING = "standing"


class LadderStatus(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    STOPPED = "stopped"


class SprtVerdict(StrEnum):
    UNDECIDED = "undecided"
    H0 = "h0"
    H1 = "h1"


class Estimate(NamedTuple):
    """Elo points, with their 95% interval."""

    value: float
    low: float
    high: float


class Thinking(NamedTuple):
    moves: int
    mean: float
    longest: float


class Entrant(NamedTuple):
    player: str
    rating: Estimate | None  # None before a first result
    lead: Estimate | None  # over the next entrant
    matches: int
    wins: int
    forfeits: int
    walkovers: int
    last_forfeit: str
    joined: bool
    connected: bool
    withdrawal: str  # why the entrant was withdrawn, or empty
    faults: int
    deals: int
    points: dict[Category, int]
    thinking: Thinking
    thinking_alone: Thinking
    display_name: str = ""
    never_played: bool = False  # they have not played a card, and so have no rating


class Pairing(NamedTuple):
    player: str
    opponent: str
    wins: int
    losses: int
    pairs_won: int
    pairs_split: int
    pairs_lost: int


class Sprt(NamedTuple):
    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05


class SprtProgress(NamedTuple):
    test: Sprt
    llr: float
    lower_bound: float
    upper_bound: float
    verdict: SprtVerdict


class Ladder(NamedTuple):
    id: str
    format: LadderFormat
    status: LadderStatus
    rules: Rules
    time_control: TimeControl | None
    creator: str
    matches_planned: int
    matches_settled: int
    entrants: tuple[Entrant, ...]  # best first
    pairings: tuple[Pairing, ...]
    sprt: SprtProgress | None
    run: int
    fresh_decks: bool = False
    listed: bool = False

    @property
    def is_over(self) -> bool:
        return self.status in (LadderStatus.FINISHED, LadderStatus.STOPPED)


class LadderResult(NamedTuple):
    number: int
    match_id: str
    players: tuple[str, ...]  # by side
    outcome: Outcome
    totals: tuple[int, ...]


class Crash(NamedTuple):
    player: str
    faults: int  # `Entrant.faults` when the process was started
    detail: str


_FORMAT = EnumCodec(LadderFormat, ladder_pb2.LadderFormat)
_STATUS = EnumCodec(LadderStatus, ladder_pb2.LadderStatus)
_VERDICT = EnumCodec(SprtVerdict, ladder_pb2.SprtVerdict)


class LadderClient:
    """`Client.ladders`."""

    def __init__(self, connection: Connection, server: ServerInfo) -> None:
        self._call, self._pages, self._server = connection.call, connection.pages, server

    async def create(
        self,
        *players: str,
        pairs: int,
        format: LadderFormat = LadderFormat.ROUND_ROBIN,
        rules: Rules = PRESETS["family"],
        time_control: TimeControl | None = None,
        seed: bytes | int | None = None,
        concurrency: int = 0,
        sprt: Sprt | None = None,
        patience: float = 0,
        supervised: bool = False,
        request_id: str | None = None,
        fresh_decks: bool = False,
        listed: bool = False,
    ) -> Ladder:
        """Start a round robin or a gauntlet. The same `request_id` gets the same ladder again."""
        require_known(self._server, fresh_decks=fresh_decks, listed=listed)
        request = pb.CreateLadderRequest(
            request_id=request_id or new_request_id(),
            format=_FORMAT.encode(format),
            players=players,
            rules=encode_requested_rules(rules, self._server),
            time_control=encode_time_control(time_control),
            pairs=pairs,
            seed="" if seed is None else new_seed(seed).hex(),
            concurrency=concurrency,
            sprt=ladder_pb2.Sprt(**sprt._asdict()) if sprt else None,
            patience_ms=round(patience * 1000),
            supervised=supervised,
            fresh_decks=fresh_decks,
            listed=listed,
        )
        return decode_ladder(
            (await self._call("LadderService/CreateLadder", request, pb.CreateLadderResponse)).ladder
        )

    async def join(self, ladder_id: str) -> None:
        """Agree to be seated in the ladder's matches."""
        request = pb.JoinLadderRequest(ladder_id=ladder_id)
        await self._call("LadderService/JoinLadder", request, pb.JoinLadderResponse)

    async def leave(self, ladder_id: str, detail: str = "") -> None:
        request = pb.LeaveLadderRequest(ladder_id=ladder_id, detail=detail)
        await self._call("LadderService/LeaveLadder", request, pb.LeaveLadderResponse)

    async def stop(self, ladder_id: str) -> None:
        """End a ladder for good, as its creator or the administrator."""
        request = pb.StopLadderRequest(ladder_id=ladder_id)
        await self._call("LadderService/StopLadder", request, pb.StopLadderResponse)

    async def supervise(self, ladder_id: str, run: int, crashes: Iterable[Crash] = ()) -> Ladder:
        """Keep a supervised ladder going. Call it a few times a second."""
        request = pb.SuperviseLadderRequest(
            ladder_id=ladder_id, run=run, crashes=[pb.Crash(**crash._asdict()) for crash in crashes]
        )
        response = await self._call("LadderService/SuperviseLadder", request, pb.SuperviseLadderResponse)
        return decode_ladder(response.ladder)

    async def get(self, ladder_id: str) -> Ladder:
        request = pb.GetLadderRequest(ladder_id=ladder_id)
        return decode_ladder(
            (await self._call("LadderService/GetLadder", request, pb.GetLadderResponse)).ladder
        )

    async def leaderboard(self, preset: str = "family") -> Ladder:
        """The standing ladder of a preset."""
        request = pb.GetLeaderboardRequest(preset=preset)
        response = await self._call("LadderService/GetLeaderboard", request, pb.GetLeaderboardResponse)
        return decode_ladder(response.ladder)

    async def results(self, ladder_id: str) -> AsyncGenerator[LadderResult, None]:
        """The played matches that count, in the order of the schedule."""
        request = pb.ListLadderResultsRequest(
            ladder_id=ladder_id, page_size=self._server.limits.max_page_size
        )
        async for page in self._pages(
            "LadderService/ListLadderResults", request, pb.ListLadderResultsResponse
        ):
            for each in page.results:
                outcome, totals = decode_outcome(each.outcome), tuple(each.outcome.totals)
                yield LadderResult(each.number, each.match_id, tuple(each.players), outcome, totals)

    async def matches(
        self, ladder_id: str, *, player: str = "", unfinished: bool = False
    ) -> AsyncGenerator[MatchInfo, None]:
        """The matches of any ladder, newest first, also those in play and those that were aborted."""
        request = pb.ListLadderMatchesRequest(ladder_id=ladder_id, player=player, unfinished=unfinished)
        async for page in self._pages(
            "LadderService/ListLadderMatches", request, pb.ListLadderMatchesResponse
        ):
            for match in page.matches:
                yield decode_match(match)

    async def public(self) -> AsyncGenerator[Ladder, None]:
        """The standing ladders that have entrants, and those created as `listed`, without ratings."""
        request = pb.ListPublicLaddersRequest()
        async for page in self._pages(
            "LadderService/ListPublicLadders", request, pb.ListPublicLaddersResponse
        ):
            for ladder in page.ladders:
                yield decode_ladder(ladder)


def decode_ladder(message: ladder_pb2.Ladder) -> Ladder:
    return Ladder(
        id=message.id,
        format=_FORMAT.decode(message.format),
        status=_STATUS.decode(message.status),
        rules=decode_rules(message.rules),
        time_control=decode_time_control(message.time_control),
        creator=message.creator,
        matches_planned=message.matches_planned,
        matches_settled=message.matches_settled,
        entrants=tuple(map(_entrant, message.entrants)),
        pairings=tuple(
            Pairing(*(getattr(each, name) for name in Pairing._fields)) for each in message.pairings
        ),
        sprt=_progress(message.sprt) if message.HasField("sprt") else None,
        run=message.run,
        fresh_decks=message.fresh_decks,
        listed=message.listed,
    )


def _entrant(message: ladder_pb2.Entrant) -> Entrant:
    return Entrant(*(getattr(message, name) for name in Entrant._fields))._replace(
        rating=_estimate(message.rating) if message.HasField("rating") else None,
        lead=_estimate(message.lead) if message.HasField("lead") else None,
        points={CATEGORY.decode(each.category): each.points for each in message.points},
        thinking=_thinking(message.thinking),
        thinking_alone=_thinking(message.thinking_alone),
    )


def _estimate(message: ladder_pb2.Estimate) -> Estimate:
    return Estimate(message.value, message.low, message.high)


def _thinking(message: ladder_pb2.Thinking) -> Thinking:
    return Thinking(message.moves, message.mean_ms / 1000, message.longest_ms / 1000)


def _progress(message: ladder_pb2.SprtProgress) -> SprtProgress:
    test = Sprt(message.test.elo0, message.test.elo1, message.test.alpha, message.test.beta)
    verdict = _VERDICT.decode(message.verdict)
    return SprtProgress(test, message.llr, message.lower_bound, message.upper_bound, verdict)
