"""What is stored of a match: its spec, its log of commands, and a summary for lists."""

import json
from dataclasses import asdict, dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

from scopa.engine import Capture, Leftovers, Outcome, Rules, Termination


class TimeControl(NamedTuple):
    reserve_ms: int
    increment_ms: int


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Spec:
    """All that is fixed when a match is created."""

    id: str
    created_ms: int
    rules: Rules
    seed: bytes
    reserved: tuple[str, ...]  # by seat: who it is kept for, or "" if it is open
    time_control: TimeControl | None
    wait_timeout_ms: int
    idle_timeout_ms: int
    private: bool = False
    seed_chosen: bool = False
    illegal_move_forfeits: bool = False
    queue: str | None = None  # only one match waits in each queue
    ladder_id: str | None = None
    ladder_slot: int | None = None  # only one match has each slot of a ladder
    sealed: bool = False  # seed and record are withheld; the one field that changes later


class Command(NamedTuple):
    """An entry of a match's log.

    `kind` is "join" (`data` is the player), "leave", "move" (`data` is the move), or the Termination
    with which it ends the match (`data` is the detail). "open" begins a log in which nobody has joined yet.
    """

    at: int  # service time
    kind: str
    seat: int | None
    data: str = ""


class Status(IntEnum):
    WAITING = 1
    PLAYING = 2
    FINISHED = 3


class Summary(NamedTuple):
    """What lists need of the log, written in the same transaction as the command that changes it."""

    players: tuple[str, ...]  # by seat; "" while it is open
    joined: tuple[bool, ...]
    outcome: Outcome | None
    totals: tuple[int, ...]  # of a finished match

    @property
    def status(self) -> Status:
        return Status.FINISHED if self.outcome else Status.PLAYING if all(self.joined) else Status.WAITING


def dump_spec(spec: Spec) -> str:
    fields = {name: getattr(spec, name) for name in spec.__slots__ if name not in ("id", "sealed")}
    return _dump(fields | {"rules": _rules_fields(spec.rules), "seed": spec.seed.hex()})


def load_spec(match_id: str, text: str, sealed: int) -> Spec:
    fields = json.loads(text)
    clock = fields["time_control"]
    fields |= {
        "rules": _rules(**fields["rules"]),
        "seed": bytes.fromhex(fields["seed"]),
        "reserved": tuple(fields["reserved"]),
        "time_control": clock and TimeControl(*clock),
    }
    return Spec(id=match_id, sealed=bool(sealed), **fields)


def dump_summary(summary: Summary) -> str:
    return _dump(summary._asdict())


def load_summary(text: str) -> Summary:
    fields = json.loads(text)
    ending = fields["outcome"]
    outcome = Outcome(Termination(ending[0]), *ending[1:]) if ending else None
    return Summary(tuple(fields["players"]), tuple(fields["joined"]), outcome, tuple(fields["totals"]))


def _dump(fields: dict[str, Any]) -> str:
    return json.dumps(fields, separators=(",", ":"))


@lru_cache(maxsize=64)
def _rules_fields(rules: Rules) -> dict[str, Any]:
    return asdict(rules)


@lru_cache(maxsize=64)
def _rules(*, capture: str, leftovers: str, **rest: Any) -> Rules:
    return Rules(capture=Capture(capture), leftovers=Leftovers(leftovers), **rest)
