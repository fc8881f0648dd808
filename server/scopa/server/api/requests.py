"""The fields of requests, checked and turned into the server's own values."""

import re
from functools import partial
from typing import Any, TypeVar

from google.protobuf.message import DecodeError, Message

from scopa.engine import NotationError, Rules
from scopa.server.errors import Reason, Refusal
from scopa.server.matches import decisions, ids
from scopa.server.matches.decisions import Decision
from scopa.server.matches.lobby import WantedSeat
from scopa.server.setting_types import DAY
from scopa.server.settings import Limits
from scopa.server.store.requests import Request
from scopa.server.store.specs import TimeControl
from scopa.server.text import one_line
from scopa.v1 import game_service_pb2 as pb
from scopa.v1 import rules_pb2
from scopa.wire.cards import decode_move
from scopa.wire.rules import decode_rule_options

_M = TypeVar("_M", bound=Message)
_SHORTEST_TURN_LIMIT_MS = 100


def decode(kind: type[_M], data: bytes) -> _M:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise invalid(f"the request is not a {kind.DESCRIPTOR.full_name}") from None


def invalid(message: str) -> Refusal:
    return Refusal(Reason.INVALID_REQUEST, message)


def rules_of(options: rules_pb2.RuleOptions) -> Rules:
    try:
        return decode_rule_options(options)
    except ValueError as error:
        raise Refusal(Reason.INVALID_RULES, str(error)) from None


def time_control_of(request: Any) -> TimeControl | None:
    if not request.HasField("time_control"):
        return None
    given = request.time_control
    if not given.reserve_ms and (given.increment_ms or not given.turn_limit_ms):
        raise invalid(
            "time_control needs a reserve_ms of at least 1, or only a turn_limit_ms; unset means no clock"
        )
    if 0 < given.turn_limit_ms < _SHORTEST_TURN_LIMIT_MS:
        raise invalid(f"turn_limit_ms is at least {_SHORTEST_TURN_LIMIT_MS}, or 0 for no limit")
    return TimeControl(given.reserve_ms, given.increment_ms, given.turn_limit_ms)


def max_wait_timeout_ms(limits: Limits) -> int:
    return round(1000 * max(DAY, limits.wait_timeout))


def wait_timeout_of(request: pb.CreateMatchRequest, limits: Limits) -> int:
    if request.wait_timeout_ms > (most := max_wait_timeout_ms(limits)):
        raise invalid(f"wait_timeout_ms is at most {most}, not {request.wait_timeout_ms}")
    return request.wait_timeout_ms


def wanted_seat(request: pb.JoinMatchRequest) -> WantedSeat:
    return WantedSeat(request.match_id, request.seat if request.HasField("seat") else None)


def seed_of(text: str) -> bytes | None:
    if text and not re.fullmatch("[0-9a-fA-F]{64}", text):
        raise invalid("a seed is 64 hexadecimal digits")
    return bytes.fromhex(text) or None


def identity_of(player: str, request: Any) -> Request | None:
    """What identifies a request that has a `request_id`, so that a retry of it is recognised."""
    content = request.DESCRIPTOR.name.encode() + request.SerializeToString(deterministic=True)
    return Request.of(player, request.request_id, content)


def page_size_of(requested: int, limit: int) -> int:
    if requested > limit:
        raise invalid(f"page_size is {requested}, and the limit is {limit}")
    return requested or min(50, limit)


def page_token_of(request: Any) -> str:
    """For a list whose tokens are ids."""
    token: str = request.page_token
    if token and not ids.is_id(token):
        raise invalid("page_token is not the next_page_token of a list")
    return token


def move_decision(player: str, request: pb.MakeMoveRequest) -> Decision:
    turn = request.turn
    if not turn:
        raise invalid("turn is missing: send the turn of the view that the move answers")
    try:
        return partial(decisions.move, player, turn, decode_move(request.move))
    except NotationError as error:
        raise invalid(str(error) if request.move.card else "the move has no card") from None


def resign_decision(player: str, request: pb.ResignRequest) -> Decision:
    seat = request.seat if request.HasField("seat") else None
    return partial(decisions.resign, player, seat, one_line(request.detail))
