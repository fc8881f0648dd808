"""The work of `scopa bot`: loads a strategy, connects, and plays."""

import asyncio
import gc
import signal
from typing import NamedTuple

from scopa.bot import StrategyError, load_strategy, run_bot, strategy_name
from scopa.bot.support import UnsupportedRulesError, require_support
from scopa.cli.connection import as_player, run
from scopa.cli.errors import CommandError
from scopa.cli.player_names import as_name
from scopa.cli.remote import Remote
from scopa.client import ScopaError
from scopa.engine import Rules, RulesError
from scopa.server.logs import log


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
    name, spec = options.name, options.strategy
    try:
        rules = [Rules.of(preset) for preset in options.queues]
        new_strategy = load_strategy(spec, options.seed)
        for each in rules:
            require_support(new_strategy, each, strategy_name(spec))
    except (RulesError, StrategyError, UnsupportedRulesError) as error:
        raise CommandError(str(error), 2) from None
    if not (name or remote.token):
        name = as_name(strategy_name(spec))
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
