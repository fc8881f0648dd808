"""Runs a bot as a process of its own."""

import gc

from scopa.bot import StrategyError, load_strategy, run_bot, strategy_name
from scopa.cli.connection import as_player, run
from scopa.cli.errors import CommandError
from scopa.cli.player_names import as_name
from scopa.cli.remote import Remote
from scopa.client import ScopaError
from scopa.engine import Rules, RulesError
from scopa.server.logs import log


def serve_bot(remote: Remote, name: str | None, spec: str, seed: int | None, queues: list[str]) -> None:
    try:
        rules = [Rules.of(preset) for preset in queues]
        new_strategy = load_strategy(spec, seed)
    except (RulesError, StrategyError) as error:
        raise CommandError(str(error), 2) from None
    if not (name or remote.token):
        name = as_name(strategy_name(spec))
    gc.freeze()  # what is loaded by now stays, so collections need not go through it
    gc.set_threshold(20_000)  # views die young and by themselves, so collecting often finds nothing

    async def main() -> None:
        async with as_player(remote, name, patience=None, on_outage=_log_outage) as client:
            await run_bot(client, new_strategy, queues=rules)

    run(main(), until_stopped=True)


def _log_outage(error: ScopaError | None) -> None:
    if error:
        log.warning("reconnecting", cause=str(error))
    else:
        log.info("reconnected")
