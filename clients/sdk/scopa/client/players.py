"""The administrator's calls for looking after players, and their values."""

from collections.abc import AsyncGenerator, Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from scopa.client.connection import Connection, new_request_id
from scopa.v1 import admin_service_pb2 as pb
from scopa.v1 import player_pb2


class PlayerTotals(NamedTuple):
    """Aborted and cancelled matches do not count."""

    matches: int
    wins: int
    losses: int
    forfeits: int  # the losses in which the player resigned or forfeited
    points: int


class PlayerInfo(NamedTuple):
    name: str
    external_id: str
    display_name: str
    house_bot: bool
    suspended: bool
    being_deleted: bool
    created: datetime | None
    totals: dict[str, PlayerTotals]  # by preset


class PlayerAdmin:
    """The part of `Client.admin` that looks after players. Each `name` is a name or an external id."""

    def __init__(self, connection: Connection) -> None:
        self._call, self._pages = connection.call, connection.pages

    async def get_player(self, name: str) -> PlayerInfo:
        request = pb.GetPlayerRequest(name=name)
        return _decode((await self._call("AdminService/GetPlayer", request, pb.GetPlayerResponse)).player)

    async def list_players(self) -> AsyncGenerator[PlayerInfo, None]:
        """All players, in the order of their names. Pages are fetched as they are needed."""
        request = pb.ListPlayersRequest()
        async for page in self._pages("AdminService/ListPlayers", request, pb.ListPlayersResponse):
            for message in page.players:
                yield _decode(message)

    async def set_display_name(self, name: str, display_name: str) -> None:
        request = pb.SetDisplayNameRequest(name=name, display_name=display_name)
        await self._call("AdminService/SetDisplayName", request, pb.SetDisplayNameResponse)

    async def suspend_player(self, name: str) -> None:
        """Refuse a player's calls, end their streams, and stop their ladders."""
        request = pb.SuspendPlayerRequest(name=name)
        await self._call("AdminService/SuspendPlayer", request, pb.SuspendPlayerResponse)

    async def restore_player(self, name: str) -> None:
        """End a suspension."""
        request = pb.RestorePlayerRequest(name=name)
        await self._call("AdminService/RestorePlayer", request, pb.RestorePlayerResponse)

    async def delete_player(self, name: str) -> None:
        """Forfeit a player's matches, and replace their names and words everywhere. It cannot be undone."""
        request = pb.DeletePlayerRequest(name=name, request_id=new_request_id())
        await self._call("AdminService/DeletePlayer", request, pb.DeletePlayerResponse)


def _decode(message: player_pb2.Player) -> PlayerInfo:
    return PlayerInfo(
        name=message.name,
        external_id=message.external_id,
        display_name=message.display_name,
        house_bot=message.house_bot,
        suspended=message.suspended,
        being_deleted=message.being_deleted,
        created=message.create_time.ToDatetime(UTC) if message.HasField("create_time") else None,
        totals=decode_totals(message.totals),
    )


def decode_totals(messages: Iterable[player_pb2.PlayerTotals]) -> dict[str, PlayerTotals]:
    return {
        each.preset: PlayerTotals(*(getattr(each, name) for name in PlayerTotals._fields))
        for each in messages
    }
