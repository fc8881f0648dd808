"""Runs a round robin or a gauntlet: supervises the bots' processes, and writes the results."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Mapping
from pathlib import Path

from scopa.cli import processes
from scopa.cli.connection import as_spectator
from scopa.cli.errors import CommandError
from scopa.cli.ladder import outputs, screen, summary
from scopa.cli.ladder.entry import enter
from scopa.cli.ladder.hosting import Host
from scopa.cli.ladder.outputs import Outputs
from scopa.cli.ladder.plan import Bot
from scopa.cli.ladder.saved import Saved
from scopa.cli.remote import Remote
from scopa.client import Client
from scopa.client.ladders import Crash, Ladder, LadderStatus, SprtVerdict

_EXIT_CODES = {SprtVerdict.H1: 0, SprtVerdict.H0: 3, SprtVerdict.UNDECIDED: 4}
_POLL = 0.25  # seconds
_OLD_SERVER_GONE = 15  # seconds that the server of a killed run may take to let go of its database


async def run_ladder(saved: Saved, remote: Remote, admin_token: str | None, wanted: Outputs) -> int:
    """Gives the exit code. What is saved outlives this only if there is something to resume."""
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
            screen.note("The ladder is kept. To take it up again, add --resume to the same command.")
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
    deadline = time.monotonic() + _OLD_SERVER_GONE * bool(saved.ladder_id)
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
    """Until the ladder is over. The server judges every fault; this reports crashes and restarts bots."""
    plan, run, folder = saved.plan, ladder.run + 1, Path(saved.directory)
    names = {player: bot.name for player, bot in bots.items()}
    hosts = {
        player: Host(bot, remote._replace(token=saved.tokens[player]), plan.seed_for(bot), folder, logs)
        for player, bot in bots.items()
        if bot.kind != "player"
    }
    started_after: dict[str, int] = {}  # how many faults
    try:
        with screen.progress(plan.bots[0].name) as show:
            while True:
                crashes = [
                    Crash(each, started_after[each], host.crash) for each, host in hosts.items() if host.crash
                ]
                ladder = await client.ladders.supervise(ladder.id, run, crashes)
                if ladder.is_over:
                    return ladder
                show(summary.relabel(ladder, names))
                for entrant in ladder.entrants:
                    player, host = entrant.player, hosts.get(entrant.player)
                    if host and started_after.get(player) != entrant.faults:
                        if player in started_after:
                            sequel = "it is withdrawn" if entrant.withdrawal else "restarting it"
                            screen.note(f"{names[player]}: {host.crash or 'its clock ran out'}; {sequel}")
                        started_after[player] = entrant.faults
                        await host.stop()
                        if not entrant.withdrawal:
                            await host.start()
                await asyncio.sleep(_POLL)
    finally:
        await asyncio.gather(*(host.stop() for host in hosts.values()))
