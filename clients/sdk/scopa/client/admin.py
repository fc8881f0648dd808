"""The administrator's calls."""

from collections.abc import AsyncGenerator

from scopa.client.connection import Connection, new_request_id
from scopa.client.ladders import Ladder, decode_ladder
from scopa.v1 import admin_service_pb2 as pb


class AdminClient:
    """`Client.admin`, for a client that connected with the administrator's token."""

    def __init__(self, connection: Connection) -> None:
        self._call = connection.call

    async def create_player(self, name: str) -> str:
        """Create a player, even where registration is closed, and give their token."""
        request = pb.CreatePlayerRequest(name=name, request_id=new_request_id())
        return (await self._call("AdminService/CreatePlayer", request, pb.CreatePlayerResponse)).token

    async def create_token(self, name: str) -> str:
        """Give a further token for a player."""
        request = pb.CreateTokenRequest(name=name, request_id=new_request_id())
        return (await self._call("AdminService/CreateToken", request, pb.CreateTokenResponse)).token

    async def revoke_tokens(self, name: str) -> None:
        """Revoke every token of a player, and end their streams."""
        await self._call(
            "AdminService/RevokeTokens", pb.RevokeTokensRequest(name=name), pb.RevokeTokensResponse
        )

    async def abort_match(self, match_id: str, detail: str = "") -> None:
        """End a match with no winner."""
        request = pb.AbortMatchRequest(match_id=match_id, detail=detail)
        await self._call("AdminService/AbortMatch", request, pb.AbortMatchResponse)

    async def ladders(self) -> AsyncGenerator[tuple[str, Ladder | None], None]:
        """Each ladder that a player has created and that is not over: its id, and the ladder without ratings.

        The ladder is None if the server cannot read it. `Client.ladders.stop` ends any of them.
        """
        request = pb.ListLaddersRequest()
        while True:
            page = await self._call("AdminService/ListLadders", request, pb.ListLaddersResponse)
            for message in page.ladders:
                yield message.id, decode_ladder(message) if message.HasField("rules") else None
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token
