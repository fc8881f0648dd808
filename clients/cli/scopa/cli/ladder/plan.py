"""The ladder that the command line asks for, checked before anything starts."""

import hashlib
import math
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from scopa.bot import BUILT_IN, StrategyError, strategy_name
from scopa.bot.hosting.environment import bot_environment
from scopa.bot.hosting.process import BotProcess
from scopa.bot.loading import check_class_is_named
from scopa.bot.program import Program
from scopa.cli.errors import CommandError
from scopa.cli.player_names import NAME_RULE, as_name, is_bot_name, log_path
from scopa.cli.processes import scopa_command
from scopa.cli.remote import Remote
from scopa.client import TimeControl
from scopa.client.ladders import Sprt
from scopa.engine import PRESETS, Rules
from scopa.engine.names import name_key, normal_name

_KINDS = "a built-in bot, file.py:Class, stdio:COMMAND, exec:COMMAND or, with --server, player:NAME"
_MAX_BOTS, _MAX_PAIRS = 32, 500_000  # as on a server


class Bot(NamedTuple):
    name: str  # in the results
    kind: str  # "strategy", "stdio", "exec" or "player"
    spec: str  # the strategy, the command or the player's name

    def files(self) -> list[Path]:
        """The strategy's Python file, or the programs and scripts that the command names."""
        if self.kind == "strategy":
            words = [self.spec.rpartition(":")[0].strip()]
        else:
            words = [word.strip("'\"") for word in self.spec.split()] if self.kind != "player" else []
        return [Path(each) for each in map(os.path.expanduser, words) if os.path.isfile(each)]  # noqa: PTH113

    def program(self, seed: int | None) -> Program:
        """For a private ladder."""
        try:
            return (Program.stdio if self.kind == "stdio" else Program.strategy)(self.spec, seed)
        except StrategyError as error:  # its file has gone since the ladder was interrupted
            raise CommandError(str(error), 2) from None

    def process(self, remote: Remote, seed: int | None, folder: Path | None, logs: Path | None) -> BotProcess:
        """A process that plays as the owner of `remote.token`, in `folder`, with its log in `logs`."""
        strategy = f"stdio:{self.spec}" if self.kind == "stdio" else self.spec
        command, variables = scopa_command("bot", f"--strategy={strategy}"), remote.environment()
        if seed is not None:
            command.append(f"--seed={seed}")
            variables["SCOPA_BOT_SEED"] = str(seed)
        return BotProcess(
            ["/bin/sh", "-c", self.spec] if self.kind == "exec" else command,
            bot_environment(remote.address, variables),
            folder=folder,
            log=log_path(logs, self.name) if logs else None,
        )


class Plan(NamedTuple):
    bots: tuple[Bot, ...]
    rules: Rules
    clock: TimeControl | None
    pairs: int
    gauntlet: bool
    sprt: Sprt | None
    seed: int | None  # None if every match has a secret seed of its own
    concurrency: int
    patience: float
    fresh_decks: bool = False
    untrusted: bool = False
    listed: bool = False

    def seed_for(self, bot: Bot) -> int | None:
        """A seed for each bot, from which it cannot work out the ladder's seed, and so the decks."""
        if self.seed is None:
            return None
        digest = hashlib.sha256(f"bot/{self.bots.index(bot)}/{self.seed}".encode()).digest()
        return int.from_bytes(digest[:4]) >> 1


def parse_bots(words: Sequence[str], shared: bool) -> tuple[Bot, ...]:
    """When two bots would have the same name, the later one gets a number."""
    if len(words) > _MAX_BOTS:
        raise CommandError(f"a ladder takes at most {_MAX_BOTS} bots, not {len(words)}", 2)
    bots: dict[str, Bot] = {}
    for word in words:
        bot = _parse_bot(word.strip(), shared)
        name, copy = bot.name, 1
        while name_key(name) in bots:
            copy += 1
            name = f"{bot.name}-{copy}"
        bots[name_key(name)] = bot._replace(name=name)
    return tuple(bots.values())


def explain_numbered_names(bots: Sequence[Bot]) -> list[str]:
    """Says which is which, where different bots have names such as `bot` and `bot-2`."""
    by_name: defaultdict[str, list[Bot]] = defaultdict(list)
    for bot in bots:
        by_name[name_key(re.sub(r"-\d+$", "", bot.name))].append(bot)
    return [
        f"{bot.name} is {bot.spec}"
        for alike in by_name.values()
        if len({bot.spec for bot in alike}) > 1
        for bot in alike
    ]


def _parse_bot(word: str, shared: bool) -> Bot:
    name, named, rest = word.partition("=")
    if not named or ":" in name or "/" in name:
        return _unnamed_bot(word, shared)
    if not is_bot_name(name := normal_name(name)):
        raise CommandError(f"{word!r} does not start with a bot's name: that is {NAME_RULE}", 2)
    return _unnamed_bot(rest.strip(), shared)._replace(name=name)


def _unnamed_bot(word: str, shared: bool) -> Bot:
    prefix, _, rest = word.partition(":")
    kind, rest = prefix.strip().lower(), rest.strip()
    if kind in ("stdio", "exec", "player") and not rest:
        raise CommandError(f"{word!r} is incomplete: a bot is {_KINDS}", 2)
    if kind == "stdio":
        return Bot(as_name(Program.stdio(rest).name), kind, rest)
    if kind == "exec":
        return Bot(_name_of_command(rest), kind, rest)
    if kind == "player":
        if not shared:
            raise CommandError(f"{word!r} needs --server, to say where that player is connected", 2)
        return Bot(normal_name(rest), kind, rest)
    try:
        check_class_is_named(word)
        return Bot(as_name(strategy_name(word)), "strategy", word)
    except StrategyError as error:
        if ":" in word or word.lower().endswith(".py") or word.lower() in BUILT_IN:
            raise CommandError(str(error), 2) from None
        if not shared:
            raise CommandError(
                f"unknown bot {word!r}: give {_KINDS}. Built in: {', '.join(BUILT_IN)}", 2
            ) from None
        return Bot(normal_name(word), "player", word)


def _name_of_command(command: str) -> str:
    """Its first script, as "bot" for `node bot.js`, or else its program."""
    paths = [PurePath(word.strip("'\"")) for word in command.split() if not word.startswith("-")]
    scripts = [path for path in paths if path.suffix[1:].isalpha()]
    return as_name((scripts or paths or [PurePath("bot")])[0].stem)


def needs_server(bots: Sequence[Bot], shared_server: str | None) -> bool:
    return bool(shared_server) or any(bot.kind == "exec" for bot in bots)


def check(plan: Plan) -> Plan:
    if len(plan.bots) < 2:
        raise CommandError("a ladder needs two bots or more, as in: scopa ladder greedy random", 2)
    if plan.sprt and len(plan.bots) != 2:
        raise CommandError("--sprt compares two bots: name the new one first, and then the baseline", 2)
    if plan.sprt and not -1000 <= plan.sprt.elo0 < plan.sprt.elo1 <= 1000:
        raise CommandError(
            "--sprt takes two leads from -1000 to 1000 Elo, the lower first, as: --sprt 0 20", 2
        )
    if plan.untrusted and plan.seed is not None:
        raise CommandError("untrusted bots take no seed: one that guessed it would know every deck", 2)
    if plan.untrusted and not plan.clock:
        raise CommandError("untrusted bots need a clock: without one, a bot could stall the ladder", 2)
    if plan.untrusted and (name := next((bot.name for bot in plan.bots if bot.kind == "exec"), None)):
        raise CommandError(
            f"--untrusted takes no exec: bot, which needs the network: make {name} a stdio: bot or a class", 2
        )
    players = len(plan.bots)
    if plan.pairs > (most := _MAX_PAIRS // (players - 1 if plan.gauntlet else math.comb(players, 2))):
        raise CommandError(f"with {players} bots, --pairs is from 1 to {most}, not {plan.pairs}")
    if not (math.isfinite(plan.patience) and 1 <= plan.patience <= 86400):
        raise CommandError("--patience is from 1 to 86400 seconds", 2)
    return plan


def two_sided(rules: Rules) -> Rules:
    if rules.sides != 2:
        choices = ", ".join(name for name, preset in PRESETS.items() if preset.sides == 2)
        raise CommandError(
            f"a ladder needs two sides, and {rules.preset} has {rules.sides}: choose from {choices}", 2
        )
    return rules
