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
from scopa.client import Client
from scopa.client.ladders import Ladder, LadderStatus, SprtVerdict

_EXIT_CODES = {SprtVerdict.H1: 0, SprtVerdict.H0: 3, SprtVerdict.UNDECIDED: 4}
_OLD_SERVER_EXIT = 15  # seconds that the server of a killed run may take to release its database


async def run_ladder(saved: Saved, remote: Remote, admin_token: str | None, wanted: Outputs) -> int:
    """Gives the exit code. The saved run is deleted unless there is something to resume."""
    try:
        async with _server(saved, remote) as remote, as_spectator(remote) as client:
            ladder, bots = await enter(client, saved, remote.token, admin_token if saved.server else None)
            names = {player: bot.name for player, bot in bots.items()}
            if saved.server:
                screen.note(f"ladder {ladder.id} on {saved.server}")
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
        raise CommandError("the ladder was stopped on the server before its end")
    return _EXIT_CODES[ladder.sprt.verdict] if ladder.sprt else 0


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
                on_progress=lambda ladder: show(summary.relabel(ladder, names)),
                on_fault=lambda player, fault: screen.note(f"{names[player]}: {fault}"),
            )
            policy = LadderPolicy(client, ladder, observer)
            await supervisor.run(policy)
    return policy.ladder
