"""The work of `scopa bot`: loads a strategy, connects, and plays."""

import asyncio
import atexit
import contextlib
import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

from scopa.bot import Strategy, StrategyError, load_strategy, run_bot, strategy_name
from scopa.bot.compiled import is_compiled
from scopa.bot.loading import COMPILED
from scopa.bot.program import Program, stdio_command
from scopa.bot.quick_start import load_in_background
from scopa.bot.support import UnsupportedRulesError, require_support
from scopa.cli.connection import as_player, run
from scopa.cli.errors import CommandError
from scopa.cli.player_names import as_name
from scopa.cli.processes import GREEDY_WHILE_COMPILING
from scopa.cli.remote import Remote
from scopa.client import ScopaError
from scopa.engine import Rules, RulesError
from scopa.server.logs import log

_STDIO_MATCHES = 16  # at once by default, because each takes a process


class BotOptions(NamedTuple):
    strategy: str
    name: str | None
    seed: int | None
    queues: list[str]  # presets
    max_concurrent: int | None
    max_matches: int | None
    patience: float
    drain: bool
    ladder: str | None = None


def serve_bot(remote: Remote, options: BotOptions) -> None:
    atexit.unregister(gc.freeze)  # a strategy may count on the last collection to close its files
    with contextlib.ExitStack() as stack:
        try:
            rules = [Rules.of(preset) for preset in options.queues]
            if (command := stdio_command(options.strategy)) is None:
                new_strategy, name = _load(options), strategy_name(options.strategy)
            else:
                program = Program.stdio(command, options.seed)
                new_strategy, name = stack.enter_context(_stdio_strategy(program)), program.name
                options = options._replace(max_concurrent=options.max_concurrent or _STDIO_MATCHES)
            for each in rules:
                require_support(new_strategy, each, name)
        except (RulesError, StrategyError, UnsupportedRulesError) as error:
            raise CommandError(str(error), 2) from None
        _serve(remote, options, rules, new_strategy, name)


def _load(options: BotOptions) -> Callable[[], Strategy]:
    if strategy_name(options.strategy) in COMPILED and not is_compiled():
        log.warning("compiling the search, which takes about 20 seconds")
        if os.environ.get(GREEDY_WHILE_COMPILING):
            return load_in_background(options.strategy, options.seed)
    return load_strategy(options.strategy, options.seed)


@contextlib.contextmanager
def _stdio_strategy(program: Program) -> Iterator[Callable[[], Strategy]]:
    from scopa.bot.stdio import BotFault
    from scopa.bot.stdio.pool import BotPool

    with contextlib.closing(BotPool(program, sys.stderr.buffer)) as pool:
        try:
            pool.start()
        except BotFault as fault:
            raise CommandError(f"the bot did not start: {fault}", 2) from None
        yield pool.new_strategy


def _serve(
    remote: Remote,
    options: BotOptions,
    rules: list[Rules],
    new_strategy: Callable[[], Strategy],
    own_name: str,
) -> None:
    name = options.name or (None if remote.token else as_name(own_name))
    if options.max_concurrent and options.max_concurrent < len(rules):
        raise CommandError(f"--max-concurrent must be {len(rules)} or more: each --queue takes one place", 2)
    if not options.patience > 0:
        raise CommandError("--patience must be more than 0 seconds", 2)
    gc.freeze()  # what is loaded by now is never freed, so garbage collection can skip it
    gc.set_threshold(20_000)  # reference counting frees the views, so frequent collection finds nothing
    stop = asyncio.Event()

    def drain() -> None:
        log.warning("stopping after the matches in play")
        stop.set()

    async def main() -> None:
        if hasattr(signal, "SIGUSR1"):
            asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, drain)
        async with as_player(remote, name, patience=None, on_outage=_log_outage) as client:
            if rules and not client.info.policy.creating_matches:
                raise CommandError("only this server's backend starts matches: leave out --queue", 2)
            if options.ladder:
                await client.ladders.join(options.ladder.strip())
            await run_bot(
                client,
                new_strategy,
                queues=rules,
                max_concurrent=options.max_concurrent,
                max_matches=options.max_matches,
                stop=stop,
                patience=options.patience,
            )

    run(main(), until_stopped=True, stop_gently=drain if options.drain else None)


def _log_outage(error: ScopaError | None) -> None:
    if error:
        log.warning("reconnecting", cause=str(error))
    else:
        log.info("reconnected")
