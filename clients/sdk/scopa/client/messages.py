"""Converts between protocol messages and the client's values."""

from datetime import UTC

from grpc import StatusCode

from scopa.client.errors import ScopaError
from scopa.client.values import (
    Labels,
    Limits,
    MatchInfo,
    MatchStatus,
    Policy,
    Seat,
    ServerInfo,
    Snapshot,
    TimeControl,
)
from scopa.engine import Rules
from scopa.v1 import events_pb2, game_service_pb2, match_pb2, rules_pb2
from scopa.wire.enums import EnumCodec
from scopa.wire.events import decode_deal_ended, decode_move_played, decode_outcome
from scopa.wire.rules import decode_rules, encode_rule_options, is_basic
from scopa.wire.view import decode_view

STATUS = EnumCodec(MatchStatus, match_pb2.MatchStatus)


def encode_requested_rules(rules: Rules, server: ServerInfo) -> rules_pb2.RuleOptions:
    """Raises RulesError for rules that no request can state, and ScopaError for those that `server` lacks."""
    options = encode_rule_options(rules)
    # Version 1.0 ignores an option that it does not know, and would start a match without it.
    if not is_basic(rules) and all(map(is_basic, server.presets)):
        raise ScopaError(
            StatusCode.INVALID_ARGUMENT,
            "INVALID_RULES",
            "this server's version of Scopa is too old for these rules",
        )
    return options


def encode_requested_clock(control: TimeControl | None, server: ServerInfo) -> rules_pb2.TimeControl | None:
    """Raises ScopaError for a turn limit that `server` would ignore."""
    require_known(server, turn_limit=control and control.turn_limit)
    return encode_time_control(control)


def require_known(server: ServerInfo, **options: object) -> None:
    """Raise ScopaError if any of these options is set and `server` is of version 1.0, which ignores them."""
    for name, value in options.items():
        if value and not server.turn_limits:
            message = f"this server's version of Scopa is too old for the option {name}"
            raise ScopaError(StatusCode.INVALID_ARGUMENT, "INVALID_REQUEST", message)


def encode_time_control(control: TimeControl | None) -> rules_pb2.TimeControl | None:
    if control is None:
        return None
    return rules_pb2.TimeControl(
        reserve_ms=round(control.reserve * 1000),
        increment_ms=round(control.increment * 1000),
        turn_limit_ms=round(control.turn_limit * 1000),
    )


def decode_time_control(message: rules_pb2.TimeControl) -> TimeControl | None:
    if not (message.reserve_ms or message.turn_limit_ms):
        return None
    return TimeControl(message.reserve_ms / 1000, message.increment_ms / 1000, message.turn_limit_ms / 1000)


def decode_match(message: match_pb2.Match) -> MatchInfo:
    display_names = tuple(seat.display_name for seat in message.seats)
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
        labels=Labels(message.labels),
        ended=message.end_time.ToDatetime(UTC) if message.HasField("end_time") else None,
        display_names=display_names if any(display_names) else (),
        wait_timeout=message.wait_timeout_ms / 1000 or None,
        unlisted=message.unlisted,
        rematch_of=message.rematch_of,
        from_queue=message.from_queue,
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
        away_seats=tuple(message.away_seats),
        automatic_turns=tuple(message.automatic_turns),
        last_move=decode_move_played(message.last_move) if message.HasField("last_move") else None,
    )


def decode_server_info(message: game_service_pb2.GetServerInfoResponse) -> ServerInfo:
    limits = message.limits
    return ServerInfo(
        version=message.version,
        # A newer server may offer presets that this client could not request.
        presets=tuple(rules for rules in map(decode_rules, message.presets) if not rules.partly_unknown),
        limits=Limits(
            **{name: getattr(limits, name) for name in Limits._fields if not name.endswith("_timeout")},
            wait_timeout=limits.wait_timeout_ms / 1000,
            idle_timeout=limits.idle_timeout_ms / 1000,
            max_wait_timeout=limits.max_wait_timeout_ms / 1000,
        ),
        open_registration=message.open_registration,
        house_bots=tuple(message.house_bots),
        policy=_decode_policy(message.policy) if message.HasField("policy") else Policy(),
        turn_limits=message.HasField("policy"),  # both came with the same version
    )


def _decode_policy(message: game_service_pb2.Policy) -> Policy:
    return Policy(
        name=message.name,
        creating_matches=message.creating_matches,
        chosen_seeds=message.chosen_seeds,
        both_sides=message.both_sides,
        ladders_without_consent=message.ladders_without_consent,
        look_alike_names=message.look_alike_names,
        max_house_bot_pairs=message.max_house_bot_pairs or None,
        max_invitations=message.max_invitations or None,
        max_house_bot_matches=message.max_house_bot_matches or None,
        longest_silence=message.longest_silence_ms / 1000 or None,
    )
