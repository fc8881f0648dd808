"""The keys under which results are kept. Two things with the same key are the same version."""

import hashlib
import json
from dataclasses import asdict
from importlib.metadata import version

from scopa.cli.competition.definition import Competition, Entry


def bot_version(entry: Entry, files: str = "") -> str:
    """`files` is its folder's fingerprint. The name counts, because two entrants may hand in the same bot."""
    return _digest(*entry.bot, entry.build, files if entry.folder else version("scopa"))


def build_version(competition: Competition, bot: str) -> str:
    """A build is never shared between a sandbox and the open machine, where it could have read anything."""
    limits = [asdict(competition.build_limits), competition.build_seconds]
    return _digest(bot, competition.plan.untrusted, limits)


def terms_version(competition: Competition) -> str:
    """Of everything, apart from the two bots, that can change who wins a match."""
    plan = competition.plan
    clock = plan.clock and [float(plan.clock.reserve), float(plan.clock.increment)]
    limits = asdict(competition.limits) if plan.untrusted else None
    return _digest(plan.rules.as_options(), clock, float(plan.patience), limits, plan.fresh_decks, plan.seed)


def pair_seed(seed: int, first: str, second: str, number: int) -> bytes:
    """The source of the decks of two bots' `number`th pair, whichever run plays it."""
    return bytes.fromhex(_digest(seed, sorted([first, second]), number))


def _digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]
