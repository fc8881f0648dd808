"""Messages to the client's values, and back."""

from datetime import UTC

from scopa.client.values import Limits, MatchInfo, MatchStatus, Seat, ServerInfo, Snapshot, TimeControl
from scopa.v1 import events_pb2, game_service_pb2, match_pb2, rules_pb2
from scopa.wire.enums import EnumCodec
from scopa.wire.events import decode_deal_ended, decode_outcome
from scopa.wire.rules import decode_rules
from scopa.wire.view import decode_view

STATUS = EnumCodec(MatchStatus, match_pb2.MatchStatus)


def encode_time_control(control: TimeControl | None) -> rules_pb2.TimeControl | None:
    if control is None:
        return None
    return rules_pb2.TimeControl(
        reserve_ms=round(control.reserve * 1000), increment_ms=round(control.increment * 1000)
    )


def decode_time_control(message: rules_pb2.TimeControl) -> TimeControl | None:
    return TimeControl(message.reserve_ms / 1000, message.increment_ms / 1000) if message.reserve_ms else None


def decode_match(message: match_pb2.Match) -> MatchInfo:
    return MatchInfo(
        id=message.id,
        status=STATUS.decode(message.status),
        rules=decode_rules(message.rules),
        time_control=decode_time_control(message.time_control),
        seats=tuple(Seat(seat.player, seat.side, seat.joined) for seat in message.seats),
        outcome=decode_outcome(message.outcome) if message.HasField("outcome") else None,
        totals=tuple(message.outcome.totals),
        created=message.create_time.ToDatetime(UTC),
        private=message.private,
        seed_hash=message.seed_hash,
        seed_chosen=message.seed_chosen,
        illegal_move_forfeits=message.illegal_move_forfeits,
        ladder_id=message.ladder_id,
    )


def decode_snapshot(message: events_pb2.Snapshot) -> Snapshot:
    match = decode_match(message.match)
    return Snapshot(
        match=match,
        sequence=message.sequence,
        view=decode_view(message.view, match.rules) if message.HasField("view") else None,
        deals=tuple(map(decode_deal_ended, message.deals)),
        invited=message.invited,
        turn_elapsed=message.turn_elapsed_ms / 1000,
        seed=bytes.fromhex(message.seed) or None,
    )


def decode_server_info(message: game_service_pb2.GetServerInfoResponse) -> ServerInfo:
    limits = message.limits
    return ServerInfo(
        version=message.version,
        # A newer server may offer presets that this client could not request.
        presets=tuple(rules for rules in map(decode_rules, message.presets) if not rules.partly_unknown),
        limits=Limits(
            **{name: getattr(limits, name) for name in Limits._fields if name.startswith("max_")},
            wait_timeout=limits.wait_timeout_ms / 1000,
            idle_timeout=limits.idle_timeout_ms / 1000,
        ),
        open_registration=message.open_registration,
        house_bots=tuple(message.house_bots),
    )
