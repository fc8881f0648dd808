"""The administrator's calls."""

import contextlib
import math
from collections.abc import AsyncGenerator, Mapping

from scopa.client.connection import Connection, new_request_id
from scopa.client.ladders import Ladder, decode_ladder
from scopa.client.messages import decode_match, encode_time_control
from scopa.client.players import PlayerAdmin
from scopa.client.values import MatchInfo, ResultsPage, TimeControl
from scopa.engine import PRESETS, Rules
from scopa.v1 import admin_service_pb2 as pb
from scopa.wire.rules import encode_rule_options


class AdminClient(PlayerAdmin):
    """`Client.admin`, for a client that connected with the administrator's token."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        super().__init__(connection)

    async def create_player(
        self, name: str, *, external_id: str = "", display_name: str = "", lifetime: float | None = None
    ) -> str:
        """Create a player, even where registration is closed, and give their token.

        If `name` is empty the server makes one up. `lifetime` is the token's, in seconds.
        """
        request = pb.CreatePlayerRequest(
            name=name,
            request_id=new_request_id(),
            external_id=external_id,
            display_name=display_name,
            token_lifetime_seconds=_whole_seconds(lifetime),
        )
        return (await self._call("AdminService/CreatePlayer", request, pb.CreatePlayerResponse)).token

    async def create_token(self, name: str, *, lifetime: float | None = None) -> str:
        """Give a further token for a player."""
        request = pb.CreateTokenRequest(
            name=name, request_id=new_request_id(), token_lifetime_seconds=_whole_seconds(lifetime)
        )
        return (await self._call("AdminService/CreateToken", request, pb.CreateTokenResponse)).token

    async def revoke_tokens(self, name: str) -> None:
        """Revoke every token of a player, and end their streams."""
        await self._call(
            "AdminService/RevokeTokens", pb.RevokeTokensRequest(name=name), pb.RevokeTokensResponse
        )

    async def start_match(
        self,
        *players: str,
        rules: Rules = PRESETS["family"],
        time_control: TimeControl | None = None,
        private: bool = False,
        labels: Mapping[str, str] | None = None,
        request_id: str | None = None,
    ) -> MatchInfo:
        """Seat a player, by name or external id, or a house bot in each seat. The match starts at once.

        Give a `request_id` of your own to get the same match again after your program has restarted.
        """
        request = pb.StartMatchRequest(
            request_id=request_id or new_request_id(),
            players=players,
            rules=encode_rule_options(rules),
            labels=labels,
            time_control=encode_time_control(time_control),
            private=private,
        )
        return decode_match(
            (await self._call("AdminService/StartMatch", request, pb.StartMatchResponse)).match
        )

    async def list_results(self, cursor: str = "", *, page_size: int = 0) -> ResultsPage:
        """The next finished matches after `cursor`, or none if there are no more for now."""
        request = pb.ListResultsRequest(cursor=cursor, page_size=page_size)
        page = await self._call("AdminService/ListResults", request, pb.ListResultsResponse)
        return ResultsPage(tuple(map(decode_match, page.matches)), page.next_cursor)

    async def watch_results(self, cursor: str = "") -> AsyncGenerator[ResultsPage, None]:
        """Every finished match after `cursor`, once, and then each further one as it ends."""
        request = pb.WatchResultsRequest(cursor=cursor)
        stream = self._connection.stream(
            "AdminService/WatchResults", lambda: request, pb.WatchResultsResponse
        )
        async with contextlib.aclosing(stream):
            async for page in stream:
                if page.matches:
                    request.cursor = page.next_cursor
                    yield ResultsPage(tuple(map(decode_match, page.matches)), page.next_cursor)

    async def abort_match(self, match_id: str, detail: str = "") -> None:
        """End a match with no winner."""
        request = pb.AbortMatchRequest(match_id=match_id, detail=detail)
        await self._call("AdminService/AbortMatch", request, pb.AbortMatchResponse)

    async def ladders(self) -> AsyncGenerator[tuple[str, Ladder | None], None]:
        """Each ladder that a player has created and that is not over: its id, and the ladder without ratings.

        The ladder is None if the server cannot read it. `Client.ladders.stop` ends any of them.
        """
        request = pb.ListLaddersRequest()
        async for page in self._pages("AdminService/ListLadders", request, pb.ListLaddersResponse):
            for message in page.ladders:
                yield message.id, decode_ladder(message) if message.HasField("rules") else None

    async def remove_entrant(self, name: str, preset: str = "family") -> Ladder:
        """Take a player and their results out of a preset's standing ladder. They may join it again."""
        request = pb.RemoveEntrantRequest(preset=preset, name=name, request_id=new_request_id())
        return decode_ladder(
            (await self._call("AdminService/RemoveEntrant", request, pb.RemoveEntrantResponse)).ladder
        )

    async def reset_ladder(self, preset: str = "family") -> Ladder:
        """Clear the ratings and counts of a preset's standing ladder. Its entrants stay."""
        request = pb.ResetLadderRequest(preset=preset, request_id=new_request_id())
        return decode_ladder(
            (await self._call("AdminService/ResetLadder", request, pb.ResetLadderResponse)).ladder
        )


def _whole_seconds(lifetime: float | None) -> int:
    if lifetime is not None and lifetime <= 0:
        raise ValueError(f"a token's lifetime must be above 0 seconds, not {lifetime}")
    return math.ceil(lifetime or 0)
