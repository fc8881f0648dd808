"""Runs a ladder on a server: supervises the bots' processes, and writes the results."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Mapping
from pathlib import Path

from scopa.bot.hosting.policies import LadderObserver, LadderPolicy
from scopa.bot.hosting.supervisor import Supervisor
from scopa.bot.report import summary
from scopa.cli import processes
from scopa.cli.connection import as_spectator
from scopa.cli.errors import CommandError
from scopa.cli.ladder import screen, served_results
from scopa.cli.ladder.outputs import Outputs
from scopa.cli.ladder.plan import Bot
from scopa.cli.ladder.registration import enter
from scopa.cli.ladder.saved import Saved
from scopa.cli.remote import Remote
from scopa.client import Client, Policy, ScopaError
from scopa.client.ladders import Ladder, LadderStatus

_ANSWER_TIMEOUT = 5  # seconds that Ctrl-C waits for the server, to write the results so far
_OLD_SERVER_EXIT = 15  # seconds that the server of a killed run may take to release its database


async def run_on_server(
    saved: Saved, remote: Remote, admin_token: str | None, wanted: Outputs, seed_given: bool
) -> Ladder:
    plan = saved.plan
    async with _server(saved, remote) as remote, as_spectator(remote) as client:
        if not saved.ladder_id:
            _check_policy(client.info.policy, seed_given)
        ladder, bots = await enter(client, saved, remote.token, admin_token if saved.server else None)
        names = {player: bot.name for player, bot in bots.items()}
        first = next((player for player, bot in bots.items() if bot == plan.bots[0]), plan.bots[0].name)
        if saved.server:
            screen.note(f"ladder {ladder.id} on {saved.server}")
        if waited_for := _yet_to_agree(client, ladder, bots):
            screen.note(
                f"{', '.join(waited_for)} must agree within {plan.patience:g} s, "
                f"with: scopa bot --ladder {ladder.id}"
            )
        try:
            ladder = await _supervise(client, saved, ladder, bots, remote, wanted.logs)
        except asyncio.CancelledError:
            with contextlib.suppress(TimeoutError, ScopaError):
                ladder = await asyncio.wait_for(client.ladders.get(ladder.id), _ANSWER_TIMEOUT)
                if ladder.pairings:
                    paused = ladder if ladder.is_over else ladder._replace(status=LadderStatus.PAUSED)
                    await served_results.write(wanted, client, paused, first, names, plan.seed)
            raise
        await served_results.write(wanted, client, ladder, first, names, plan.seed)
    return ladder


def _check_policy(policy: Policy, seed_given: bool) -> None:
    """Before any bot is registered, because a name cannot be given back."""
    if not policy.creating_matches:
        raise CommandError("only this server's backend starts matches: run the ladder without --server")
    if not policy.chosen_seeds:
        if seed_given:
            raise CommandError("this server allows no chosen seed: leave out --seed, or --server")
        screen.note("This server shuffles in secret, so the seed fixes only the built-in bots' choices.")


def _yet_to_agree(client: Client, ladder: Ladder, bots: Mapping[str, Bot]) -> list[str]:
    if client.info.policy.ladders_without_consent:
        return []
    agreed = {
        ladder.creator,
        *client.info.house_bots,
        *(each.player for each in ladder.entrants if each.joined),
    }
    return [player for player, bot in bots.items() if bot.kind == "player" and player not in agreed]


@contextlib.asynccontextmanager
async def _server(saved: Saved, remote: Remote) -> AsyncIterator[Remote]:
    if saved.server:
        yield remote._replace(server=saved.server)
        return
    deadline = time.monotonic() + _OLD_SERVER_EXIT * bool(saved.ladder_id)
    async with contextlib.AsyncExitStack() as stack:
        while True:
            try:
                address = await stack.enter_async_context(processes.local_server(saved.folder / "scopa.db"))
                break
            except CommandError:
                if time.monotonic() > deadline:
                    raise
        yield Remote(address)


async def _supervise(
    client: Client, saved: Saved, ladder: Ladder, bots: Mapping[str, Bot], remote: Remote, logs: Path | None
) -> Ladder:
    """Host the bots until the ladder is over, and give its final state."""
    plan, folder = saved.plan, Path(saved.directory)
    names = {player: bot.name for player, bot in bots.items()}
    hosted = {
        player: bot.process(remote._replace(token=saved.tokens[player]), plan.seed_for(bot), folder, logs)
        for player, bot in bots.items()
        if bot.kind != "player"
    }
    async with Supervisor(hosted) as supervisor:
        with screen.progress(plan.bots[0].name) as show:
            observer = LadderObserver(
                on_progress=lambda ladder: show(summary.for_people(summary.relabel(ladder, names))),
                on_fault=lambda player, fault: screen.note(f"{names[player]}: {fault}"),
            )
            policy = LadderPolicy(client, ladder, observer)
            await supervisor.run(policy)
    return policy.ladder
