"""A match's state and events as messages, for one viewer."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from scopa.engine import DealEnded, Event, MatchEnded, Rules
from scopa.engine.shuffle import hash_seed
from scopa.server.matches.state import PlayerInvited, PlayerJoined, PlayerLeft, SeatEvent, State
from scopa.server.pacing import Cost
from scopa.server.store import codec
from scopa.server.store.matches import ListedMatch
from scopa.server.store.specs import Spec, Summary
from scopa.v1 import events_pb2, match_pb2, rules_pb2
from scopa.wire.events import (
    encode_categories,
    encode_deal_ended,
    encode_event,
    encode_move_played,
    encode_outcome,
)
from scopa.wire.rules import encode_rules
from scopa.wire.view import encode_view


def encode_match(spec: Spec, summary: Summary, ended_ms: int | None = None) -> match_pb2.Match:
    message = match_pb2.Match(
        id=spec.id,
        status=match_pb2.MatchStatus.ValueType(summary.status),
        time_control=spec.time_control and rules_pb2.TimeControl(**spec.time_control._asdict()),
        seats=[
            match_pb2.Seat(player=player, side=spec.rules.side_of(seat), joined=summary.joined[seat])
            for seat, player in enumerate(summary.players)
        ],
        outcome=summary.outcome and encode_outcome(summary.outcome, summary.totals),
        private=spec.private,
        seed_hash=hash_seed(spec.seed),
        seed_chosen=spec.seed_chosen,
        illegal_move_forfeits=spec.illegal_move_forfeits,
        ladder_id=spec.ladder_id or "",
        labels=dict(spec.labels),
        wait_timeout_ms=spec.wait_timeout_ms if spec.lasting else 0,
        unlisted=spec.unlisted,
        rematch_of=spec.rematch_of,
        from_queue=bool(spec.queue),
    )
    message.MergeFrom(_rules_of_match(spec.rules))
    message.create_time.FromMilliseconds(spec.created_ms)
    if ended_ms is not None:
        message.end_time.FromMilliseconds(ended_ms)
    return message


@lru_cache(maxsize=256)
def _rules_of_match(rules: Rules) -> match_pb2.Match:
    return match_pb2.Match(rules=encode_rules(rules), categories=encode_categories(rules))


def cost_of_each(matches: Iterable[ListedMatch]) -> float:
    """Of making the message of one of these matches."""
    return Cost.LISTED_MATCH + Cost.LABELS * any(match.labels for match in matches)


def encode_listed_match(match: ListedMatch) -> match_pb2.Match:
    """Raises an exception of any kind for a damaged match."""
    spec = codec.decode_spec(match.id, match.spec, match.withheld, match.labels, skip_unknown=True)
    return encode_match(spec, codec.decode_summary(match.summary), match.ended_ms)


def encode_snapshot(
    state: State, player: str | None, turn_ms: int, ended_ms: int | None = None
) -> events_pb2.Snapshot:
    view = state.view(state.seat_of(player))
    message = events_pb2.Snapshot(
        match=encode_match(state.spec, state.summary, ended_ms),
        sequence=state.sequence,
        view=view and encode_view(view),
        invited=state.is_invited(player),
        seed=_revealed_seed(state),
        automatic_turns=state.automatic_turns,
        last_move=state.last_move and encode_move_played(state.last_move),
    )
    if state.match:
        totals = (0,) * state.spec.rules.sides
        for number, deal in enumerate(state.match.deals, 1):
            if deal.is_over:
                ended = DealEnded.of(deal, number, totals)
                message.deals.append(encode_deal_ended(ended))
                totals = ended.totals
        if not state.outcome:
            message.turn_elapsed_ms = min(turn_ms, state.spec.idle_timeout_ms)
    return message


def encode_other_event(
    state: State, event: Event | SeatEvent, display_names: Mapping[str, str]
) -> events_pb2.Event:
    """An event that is the same for every viewer, without its match id and sequence."""
    if isinstance(event, PlayerJoined):
        joined = events_pb2.PlayerJoined(**event._asdict(), display_name=display_names.get(event.player, ""))
        return events_pb2.Event(player_joined=joined)
    if isinstance(event, PlayerInvited):
        shown = display_names.get(event.player, "")
        return events_pb2.Event(
            player_invited=events_pb2.PlayerInvited(**event._asdict(), display_name=shown)
        )
    if isinstance(event, PlayerLeft):
        return events_pb2.Event(player_left=events_pb2.PlayerLeft(**event._asdict()))
    message = encode_event(event)
    if (
        isinstance(event, MatchEnded) and not state.spec.ladder_id
    ):  # its seed is released later, but events never change
        message.match_ended.seed = _revealed_seed(state)
    return message


def _revealed_seed(state: State) -> str:
    return state.spec.seed.hex() if state.outcome and not state.spec.withheld else ""
