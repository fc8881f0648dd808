"""Runs a round robin or a gauntlet: supervises the bots' processes, and writes the results."""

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
from scopa.cli.ladder import outputs, screen
from scopa.cli.ladder.outputs import Outputs
from scopa.cli.ladder.plan import Bot
from scopa.cli.ladder.registration import enter
from scopa.cli.ladder.saved import Saved
from scopa.cli.remote import Remote
from scopa.client import Client, Policy
from scopa.client.ladders import Ladder, LadderStatus, SprtVerdict

_EXIT_CODES = {SprtVerdict.H1: 0, SprtVerdict.H0: 3, SprtVerdict.UNDECIDED: 4}
_OLD_SERVER_EXIT = 15  # seconds that the server of a killed run may take to release its database


async def run_ladder(
    saved: Saved, remote: Remote, admin_token: str | None, wanted: Outputs, seed_given: bool = False
) -> int:
    """Gives the exit code. The saved run is deleted unless there is something to resume."""
    try:
        async with _server(saved, remote) as remote, as_spectator(remote) as client:
            if not saved.ladder_id:
                _check_policy(client.info.policy, seed_given)
            ladder, bots = await enter(client, saved, remote.token, admin_token if saved.server else None)
            names = {player: bot.name for player, bot in bots.items()}
            if saved.server:
                screen.note(f"ladder {ladder.id} on {saved.server}")
            if waited_for := _yet_to_agree(client, ladder, bots):
                screen.note(
                    f"{', '.join(waited_for)} must agree within {saved.plan.patience:g} s, "
                    f"with: scopa bot --ladder {ladder.id}"
                )
            ladder = await _supervise(client, saved, ladder, bots, remote, wanted.logs)
            await outputs.write(wanted, client, summary.relabel(ladder, names), saved.plan, names)
    except BaseException:
        if saved.ladder_id:
            screen.note("The ladder is kept. To continue it, add --resume to the same command.")
        else:
            saved.discard()
        raise
    saved.discard()
    if ladder.status is LadderStatus.STOPPED:
        causes = "".join(
            f"; {each.player} {each.withdrawal}"
            for each in ladder.entrants
            if each.withdrawal and not each.joined
        )
        raise CommandError(f"the ladder was stopped on the server before its end{causes}")
    return _EXIT_CODES[ladder.sprt.verdict] if ladder.sprt else 0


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
