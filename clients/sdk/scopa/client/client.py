"""The calls of the game service."""

import contextlib
import math
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterable, Mapping

from scopa.client.admin import AdminClient
from scopa.client.connection import Connection, new_request_id
from scopa.client.errors import ScopaError
from scopa.client.ladders import LadderClient
from scopa.client.messages import (
    STATUS,
    decode_match,
    decode_server_info,
    decode_snapshot,
    encode_requested_clock,
    encode_requested_rules,
    require_known,
)
from scopa.client.play import MAX_DETAIL, Play
from scopa.client.players import PlayerTotals, decode_totals
from scopa.client.tls import Tls
from scopa.client.tracker import MatchCursor, Tracker
from scopa.client.values import MatchInfo, MatchStatus, ServerInfo, Snapshot, TimeControl, Update
from scopa.engine import PRESETS, Move, Record, Rules, parse_records
from scopa.engine.shuffle import new_seed
from scopa.v1 import game_service_pb2 as pb
from scopa.wire.cards import encode_move


@contextlib.asynccontextmanager
async def connect(
    address: str,
    *,
    token: str | None = None,
    tls: Tls | None = None,
    patience: float | None = 60,
    on_outage: Callable[[ScopaError | None], None] | None = None,
    renew_token: Callable[[], Awaitable[str]] | None = None,
) -> AsyncIterator["Client"]:
    """A client of the server at HOST:PORT, for the length of an `async with`.

    If no server answers, this raises ScopaError at once. If the server goes away later, calls wait for it
    for `patience` seconds, or for ever if that is None. `on_outage` is called with the error when the
    server goes away, and with None when it is back. `renew_token` is called for a new token when the
    server says that the token has expired; calls and streams then go on.
    Raises ValueError for a malformed address, token or TLS file.
    """
    connection = Connection(address, tls, patience, on_outage, renew_token)
    try:
        request = pb.GetServerInfoRequest(all_rules=True)
        info = await connection.call("GameService/GetServerInfo", request, pb.GetServerInfoResponse)
        connection.use_token(token)
        yield Client(connection, decode_server_info(info))
    finally:
        await connection.close()


class Client:
    """Get one from `connect`. Every call is retried safely, and raises ScopaError when it is refused."""

    def __init__(self, connection: Connection, info: ServerInfo) -> None:
        self.info = info
        self.admin = AdminClient(connection)
        self.ladders = LadderClient(connection, info)
        self._connection = connection
        self._call = connection.call
        self._name: str | None = None

    async def register(
        self, name: str | None, *, request_id: str | None = None, display_name: str = ""
    ) -> str:
        """Create a player and act as them from now on. Gives the token to connect with next time.

        If `name` is None, the server makes one up. The same secret `request_id` gets the same token again.
        """
        require_known(self.info, display_name=display_name)
        request = pb.RegisterRequest(
            name=name or "",
            request_id=request_id or new_request_id(),
            display_name=display_name,
            make_up_name=name is None,
        )
        token = (await self._call("GameService/Register", request, pb.RegisterResponse)).token
        self.use_token(token)
        return token

    def use_token(self, token: str | None) -> None:
        """Act as another player from now on, or with None as a spectator."""
        self._connection.use_token(token)
        self._name = None

    async def whoami(self) -> str:
        """The name of the player whose token this client has."""
        if self._name is None:
            request = pb.GetCallerRequest()
            self._name = (await self._call("GameService/GetCaller", request, pb.GetCallerResponse)).name
        return self._name

    async def change_display_name(self, display_name: str) -> None:
        """Set what people see in place of this player's name. Empty for none."""
        request = pb.ChangeDisplayNameRequest(display_name=display_name)
        await self._call("GameService/ChangeDisplayName", request, pb.ChangeDisplayNameResponse)

    async def totals(self) -> dict[str, PlayerTotals]:
        """This player's, by preset."""
        require_known(self.info, totals=True)
        request = pb.GetCallerRequest(totals=True)
        return decode_totals(
            (await self._call("GameService/GetCaller", request, pb.GetCallerResponse)).totals
        )

    async def create_match(
        self,
        *invitees: str,
        rules: Rules = PRESETS["family"],
        time_control: TimeControl | None = None,
        private: bool = False,
        seed: bytes | int | None = None,
        unlisted: bool = False,
        wait_timeout: float | None = None,
    ) -> Snapshot:
        """Sit in seat 0 of a new match, and invite players to the next seats. Other seats are open.

        A `seed` gives the cards that `Match.start` gives for it. A `wait_timeout` of up to a day makes a
        lasting invitation: nobody loses their seat by going away, and the start needs `join_match` again.
        """
        require_known(self.info, unlisted=unlisted, wait_timeout=wait_timeout)
        request = pb.CreateMatchRequest(
            request_id=new_request_id(),
            rules=encode_requested_rules(rules, self.info),
            time_control=encode_requested_clock(time_control, self.info),
            invitees=invitees,
            private=private,
            seed="" if seed is None else new_seed(seed).hex(),
            unlisted=unlisted,
            wait_timeout_ms=math.ceil(1000 * (wait_timeout or 0)),
        )
        return decode_snapshot(
            (await self._call("GameService/CreateMatch", request, pb.CreateMatchResponse)).snapshot
        )

    async def find_match(
        self, *, rules: Rules = PRESETS["family"], time_control: TimeControl | None = None
    ) -> Snapshot:
        """Queue for opponents who want the same rules and clock. The match may still be waiting."""
        request = pb.FindMatchRequest(
            request_id=new_request_id(),
            rules=encode_requested_rules(rules, self.info),
            time_control=encode_requested_clock(time_control, self.info),
        )
        return decode_snapshot(
            (await self._call("GameService/FindMatch", request, pb.FindMatchResponse)).snapshot
        )

    async def join_match(self, match_id: str, *, seat: int | None = None) -> Snapshot:
        """Accept an invitation, or take an open seat: `seat`, or else the first."""
        require_known(self.info, seat=seat is not None)
        request = pb.JoinMatchRequest(match_id=match_id, seat=seat)
        return decode_snapshot(
            (await self._call("GameService/JoinMatch", request, pb.JoinMatchResponse)).snapshot
        )

    async def invite_to_seat(self, match_id: str, seat: int, player: str) -> Snapshot:
        """As the creator of a waiting match, give an open seat to a player or a house bot."""
        request = pb.InviteToSeatRequest(match_id=match_id, seat=seat, player=player)
        return decode_snapshot(
            (await self._call("GameService/InviteToSeat", request, pb.InviteToSeatResponse)).snapshot
        )

    async def rematch(self, match_id: str) -> Snapshot:
        """Offer or accept another match like one that is over. All its players get the same new match."""
        request = pb.RematchRequest(match_id=match_id)
        return decode_snapshot(
            (await self._call("GameService/Rematch", request, pb.RematchResponse)).snapshot
        )

    async def leave_match(self, match_id: str, detail: str = "") -> None:
        """Leave a match that has not started, or decline an invitation. `detail` tells the others why."""
        await self._call(
            "GameService/LeaveMatch",
            pb.LeaveMatchRequest(match_id=match_id, detail=detail[:MAX_DETAIL]),
            pb.LeaveMatchResponse,
        )

    async def list_matches(
        self,
        *,
        mine: bool = False,
        statuses: Iterable[MatchStatus] = (),
        player: str = "",
        labels: Mapping[str, str] | None = None,
        open_seat: bool = False,
    ) -> AsyncGenerator[MatchInfo, None]:
        """Matches, newest first. Pages are fetched as they are needed.

        The administrator can ask for those of one `player`, and for those with all of some `labels`.
        With `open_seat`, only the waiting matches that anyone may join.
        """
        require_known(self.info, open_seat=open_seat)
        request = pb.ListMatchesRequest(
            mine=mine,
            statuses=[STATUS.encode(status) for status in statuses],
            all_rules=True,
            player=player,
            labels=labels,
            open_seat=open_seat,
        )
        async for page in self._connection.pages("GameService/ListMatches", request, pb.ListMatchesResponse):
            for match in page.matches:
                yield decode_match(match)

    async def get_match(self, match_id: str) -> Snapshot:
        request = pb.GetMatchRequest(match_id=match_id)
        return decode_snapshot(
            (await self._call("GameService/GetMatch", request, pb.GetMatchResponse)).snapshot
        )

    async def make_move(self, match_id: str, turn: int, move: Move) -> int:
        """Play `move` on `turn`, taken from the view. Gives the sequence number of the MovePlayed event."""
        request = pb.MakeMoveRequest(match_id=match_id, turn=turn, move=encode_move(move))
        return (await self._call("GameService/MakeMove", request, pb.MakeMoveResponse)).sequence

    async def resign(self, match_id: str, detail: str = "", *, seat: int | None = None) -> int:
        """Resign the match. Gives the sequence number of the MatchEnded event."""
        request = pb.ResignRequest(match_id=match_id, detail=detail[:MAX_DETAIL], seat=seat)
        return (await self._call("GameService/Resign", request, pb.ResignResponse)).sequence

    async def export_record(self, match_id: str) -> Record:
        """The record of a finished match. Raises RecordError if it has rules that this version lacks."""
        return next(parse_records(await self.export_record_line(match_id)))

    async def export_record_line(self, match_id: str) -> str:
        """The record as the server wrote it, whatever its rules: a line of JSON, without the newline."""
        request = pb.ExportRecordRequest(match_id=match_id)
        return (await self._call("GameService/ExportRecord", request, pb.ExportRecordResponse)).record

    async def watch(
        self, match_id: str, *, after_sequence: int | None = None, presence: bool = False
    ) -> AsyncGenerator[Update, None]:
        """Follow one match to its end, as a player or a spectator: a snapshot, and then each event.

        With `after_sequence` there is no snapshot, and 0 gives every event. The `match` of a past
        event may then show a later state, such as players who joined after it.
        With `presence`, there is also a Presence whenever a player goes away or comes back.
        """
        tracker = Tracker(presence=presence)
        if after_sequence is not None:
            match = (await self.get_match(match_id)).match
            if match.outcome:
                match = match._replace(status=MatchStatus.WAITING, outcome=None, totals=())
            tracker.cursors[match.id] = MatchCursor(match, after_sequence)

        def request() -> pb.WatchMatchRequest:
            tracker.resuming()
            cursor = next(iter(tracker.cursors.values()), None)
            return pb.WatchMatchRequest(match_id=match_id, after_sequence=cursor.sequence if cursor else None)

        stream = self._connection.stream("GameService/WatchMatch", request, pb.WatchMatchResponse)
        async with contextlib.aclosing(stream):
            async for response in stream:
                for update in tracker.read(response.updates):
                    yield update
                    if update.match.outcome:
                        return

    @contextlib.asynccontextmanager
    async def play(self, *, turns_only: bool = False, presence: bool = False) -> AsyncIterator[Play]:
        """A session that carries all of this player's matches, for the length of an `async with`.

        `turns_only` is cheaper, and enough for a bot: it leaves out moves, deals and other players' turns.
        `presence` is as for `watch`.
        """
        session = Play(self._connection, await self.whoami(), Tracker(turns_only, presence))
        try:
            await session._open()
            yield session
        finally:
            await session._close()
