"""The stored formats of a match: log entries, specs, summaries and the names of queues.

Every stored name is written out here, so renaming something in the code cannot change the database.
During an upgrade an older replica reads what a newer one writes, so a new field must be left out
whenever it has its default value. tests/server/test_stored_formats.py holds examples of each format.
"""

import dataclasses
import json
from functools import lru_cache
from operator import index
from typing import Any, assert_never

from scopa.engine import Move, Outcome, Rules, Termination
from scopa.server.store.entries import Ended, Entry, Invited, Joined, Left, Opened, Played
from scopa.server.store.notifications import EntryColumns
from scopa.server.store.specs import Labels, Spec, Summary, TimeControl

to_json = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode

# The fields of Rules are public API and never change their names or defaults, so they serve as stored names.
_DEFAULT_RULES: dict[str, Any] = {
    field.name: field.default for field in dataclasses.fields(Rules) if field.init
}
_RULES_ALWAYS_STORED = ("preset", "capture", "leftovers")  # version 1.0 cannot read a spec without these
_parse_move = lru_cache(maxsize=1 << 12)(Move.parse)

KINDS_WITH_PLAYER = ("join", "invite")  # the data of these entries is a name


class UnknownName(ValueError):
    """A newer version may have written it. The message holds no secret, so it may be logged."""


def encode_entry(entry: Entry) -> EntryColumns:
    if isinstance(entry, Played):  # nearly every entry, and `match` is several times slower
        at, mover, move, waived_ms, automatic = entry[:]  # the slice is a plain tuple, which unpacks faster
        return at, "automatic move" if automatic else "move", mover, move.notation, waived_ms
    match entry:
        case Opened(at):
            return at, "open", None, "", None
        case Joined(at, seat, player):
            return at, "join", seat, player, None
        case Invited(at, seat, player):
            return at, "invite", seat, player, None
        case Left(at, seat):
            return at, "leave", seat, "", None
        case Ended(at, termination, seat, detail):
            return at, termination.value, seat, detail, None
    assert_never(entry)


def decode_entry(at: int, kind: str, seat: int | None, data: str, waived: int | None) -> Entry:
    """Raises ValueError for a row that this version does not understand."""
    match kind, seat:
        case "move", int():
            return Played(at, seat, _parse_move(data), waived or 0)
        case "automatic move", int():
            return Played(at, seat, _parse_move(data), waived or 0, automatic=True)
        case "join", int():
            return Joined(at, seat, data)
        case "invite", int():
            return Invited(at, seat, data)
        case "leave", int():
            return Left(at, seat)
        case "open", None:
            return Opened(at)
    return Ended(at, Termination(kind), seat, data)


def encode_spec(spec: Spec) -> str:
    """`id`, `labels` and `withheld` are left out: they have columns of their own."""
    optional = {"unlisted": spec.unlisted, "lasting": spec.lasting, "rematch_of": spec.rematch_of}
    return to_json(
        {
            "created_ms": spec.created_ms,
            "rules": _encode_rules(spec.rules),
            "seed": spec.seed.hex(),
            "reserved": spec.reserved,
            "time_control": encode_time_control(spec.time_control),
            "wait_timeout_ms": spec.wait_timeout_ms,
            "idle_timeout_ms": spec.idle_timeout_ms,
            "private": spec.private,
            "seed_chosen": spec.seed_chosen,
            "illegal_move_forfeits": spec.illegal_move_forfeits,
            "queue": spec.queue,
            "ladder_id": spec.ladder_id,
            "ladder_slot": spec.ladder_slot,
            **{name: value for name, value in optional.items() if value},
        }
    )


def decode_spec(
    match_id: str, text: str, withheld: int, labels: str | None = None, *, skip_unknown: bool = False
) -> Spec:
    """Raises ValueError for an unknown rule or field. `skip_unknown` is for lists, never for play."""
    fields = json.loads(text)
    rules = {
        name: value
        for name, value in fields.pop("rules").items()
        if name in _DEFAULT_RULES or not skip_unknown
    }
    spec = Spec(
        id=match_id,
        created_ms=index(fields.pop("created_ms")),
        rules=_decode_rules(**rules),
        seed=bytes.fromhex(fields.pop("seed")),
        reserved=tuple(fields.pop("reserved")),
        time_control=decode_time_control(fields.pop("time_control")),
        wait_timeout_ms=index(fields.pop("wait_timeout_ms")),
        idle_timeout_ms=index(fields.pop("idle_timeout_ms")),
        private=fields.pop("private"),
        unlisted=fields.pop("unlisted", False),
        lasting=fields.pop("lasting", False),
        rematch_of=fields.pop("rematch_of", ""),
        seed_chosen=fields.pop("seed_chosen"),
        illegal_move_forfeits=fields.pop("illegal_move_forfeits"),
        queue=fields.pop("queue"),
        ladder_id=fields.pop("ladder_id"),
        ladder_slot=fields.pop("ladder_slot"),
        labels=decode_labels(labels),
        withheld=bool(withheld),
    )
    if fields and not skip_unknown:
        raise UnknownName(f"the spec has the unknown field {min(fields)!r}")
    return spec


def encode_labels(labels: Labels) -> str | None:
    return to_json(dict(labels)) if labels else None


def decode_labels(text: str | None) -> Labels:
    return tuple(json.loads(text).items()) if text else ()


def encode_summary(summary: Summary) -> str:
    outcome = summary.outcome
    return to_json(
        {
            "players": summary.players,
            "joined": summary.joined,
            "outcome": outcome and [outcome.termination.value, outcome.winner, outcome.seat, outcome.detail],
            "totals": summary.totals,
        }
    )


def decode_summary(text: str) -> Summary:
    fields, outcome = json.loads(text), None
    if fields["outcome"]:
        termination, winner, seat, detail = fields["outcome"]
        outcome = Outcome(Termination(termination), winner, seat, detail)
    return Summary(tuple(fields["players"]), tuple(fields["joined"]), outcome, tuple(fields["totals"]))


def encode_time_control(clock: TimeControl | None) -> list[int] | None:
    if clock and clock.turn_limit_ms:
        return [clock.reserve_ms, clock.increment_ms, clock.turn_limit_ms]
    return [clock.reserve_ms, clock.increment_ms] if clock else None


def decode_time_control(stored: list[int] | None) -> TimeControl | None:
    if not stored:
        return None
    turn_limit_ms = index(stored[2]) if len(stored) > 2 else 0
    return TimeControl(
        reserve_ms=index(stored[0]), increment_ms=index(stored[1]), turn_limit_ms=turn_limit_ms
    )


def queue_name(rules: Rules, clock: TimeControl | None) -> str:
    """The same text on every version, or players on different replicas would not find each other."""
    return json.dumps([rules.preset, rules.overrides, encode_time_control(clock)], sort_keys=True)


@lru_cache(maxsize=64)
def _encode_rules(rules: Rules) -> dict[str, Any]:
    """Compared with the defaults of Rules and not with the preset, so that a preset may change later."""
    return {
        name: getattr(rules, name)
        for name, default in _DEFAULT_RULES.items()
        if name in _RULES_ALWAYS_STORED or getattr(rules, name) != default
    }


@lru_cache(maxsize=64)
def _decode_rules(*, preset: str, **stored: Any) -> Rules:
    if unknown := stored.keys() - _DEFAULT_RULES.keys():
        raise UnknownName(f"the rule {min(unknown)!r} is unknown")
    typed = {name: type(_DEFAULT_RULES[name])(value) for name, value in stored.items()}  # restores enums
    return Rules(preset=preset, **typed)
