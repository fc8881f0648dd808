"""Players as messages."""

from collections.abc import Mapping

from google.protobuf.timestamp_pb2 import Timestamp

from scopa.server.store.players import Player
from scopa.server.store.totals import Totals
from scopa.v1 import player_pb2 as pb


def encode_player(player: Player, totals: Mapping[str, Totals]) -> pb.Player:
    return pb.Player(
        name=player.name,
        external_id=player.external_id or "",
        display_name=player.display_name or "",
        house_bot=player.house,
        suspended=bool(player.suspended_ms),
        being_deleted=bool(player.placeholder),
        create_time=encode_time(player.created_ms),
        totals=encode_totals(totals),
    )


def encode_totals(totals: Mapping[str, Totals]) -> list[pb.PlayerTotals]:
    return [pb.PlayerTotals(preset=preset, **each._asdict()) for preset, each in totals.items()]


def encode_time(unix_ms: int | None) -> Timestamp | None:
    return Timestamp(seconds=unix_ms // 1000, nanos=unix_ms % 1000 * 1_000_000) if unix_ms else None
