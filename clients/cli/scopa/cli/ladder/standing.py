"""The standing ladders: showing a leaderboard, and keeping bots in one."""

import asyncio
import contextlib
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from scopa.cli.connection import as_player, as_spectator
from scopa.cli.errors import CommandError
from scopa.cli.ladder import exports, screen, summary
from scopa.cli.ladder.hosting import Host
from scopa.cli.ladder.plan import Bot
from scopa.cli.remote import Remote
from scopa.cli.tokens import sign_in
from scopa.client import Client, MatchStatus, ScopaError
from scopa.client.ladders import Ladder
from scopa.engine.text import printable

_POLL = 0.5  # seconds
_LAST_MATCHES = 10  # seconds to finish them in, once the bots have left
_STEADY = 60  # seconds of running after which a bot's earlier crashes are forgotten
_MAX_CRASHES = 3


async def leaderboard(
    remote: Remote, preset: str, join: str | None, leave: str | None, as_json: bool
) -> None:
    async with as_player(remote, join or leave) if join or leave else as_spectator(remote) as client:
        ladder = await client.ladders.leaderboard(preset)
        if join or leave:
            await (client.ladders.join if join else client.ladders.leave)(ladder.id)
            ladder = await client.ladders.get(ladder.id)
        _show(ladder, as_json)


async def keep_in(remote: Remote, bots: Sequence[Bot], preset: str, logs: Path | None, as_json: bool) -> None:
    """Run the bots in a standing ladder until cancelled, and then take them out."""
    if any(bot.kind == "player" for bot in bots):
        raise CommandError("a player who is connected already joins with: scopa leaderboard --join NAME", 2)
    if remote.token and len(bots) > 1:
        raise CommandError("a token (--token or SCOPA_TOKEN) is one player's, so it takes one bot", 2)
    async with as_spectator(remote, patience=None) as client:
        ladder = await client.ladders.leaderboard(preset)
        tokens: dict[str, str] = {}
        hosts: dict[str, Host] = {}
        for bot in bots:
            token = remote.token or await _sign_in(client, remote, bot)
            player = await client.whoami()
            tokens[player], hosts[player] = (
                token,
                Host(bot, remote._replace(token=token), None, Path.cwd(), logs),
            )
        try:
            for player, token in tokens.items():
                client.use_token(token)
                await client.ladders.join(ladder.id)
                await hosts[player].start()
            screen.note(
                f"{', '.join(hosts)} joined the standing {ladder.rules.preset} ladder. Ctrl-C leaves it."
            )
            await _watch(client, ladder.id, hosts)
        finally:
            try:
                with contextlib.suppress(TimeoutError, ScopaError):
                    async with asyncio.timeout(_LAST_MATCHES):
                        await _leave(client, ladder.id, tokens)
                        _show(await client.ladders.get(ladder.id), as_json)
            finally:
                await asyncio.gather(*(host.stop() for host in hosts.values()))


async def _sign_in(client: Client, remote: Remote, bot: Bot) -> str:
    try:
        return await sign_in(client, remote.address, bot.name)
    except CommandError as error:  # here a name is given otherwise
        raise CommandError(str(error).replace("with --name", f"as NAME={bot.spec}")) from None


async def _watch(client: Client, ladder_id: str, hosts: Mapping[str, Host]) -> None:
    """Restart a bot that crashes or hangs, and give up on one that keeps doing so."""
    faults: dict[str, int] = {}
    crashes: dict[str, list[float]] = {player: [] for player in hosts}
    with screen.progress("") as show:
        while True:
            ladder = await client.ladders.get(ladder_id)
            show(ladder)
            for entrant in ladder.entrants:
                player, host, now = entrant.player, hosts.get(entrant.player), time.monotonic()
                if host and entrant.withdrawal:
                    raise CommandError(printable(f"{player} is withdrawn: {entrant.withdrawal}"))
                if host and (host.crash or faults.setdefault(player, entrant.faults) < entrant.faults):
                    faults[player] = entrant.faults
                    crashes[player] = [each for each in (*crashes[player], now) if now - each < _STEADY]
                    why = f"{player}: {host.crash or 'its clock ran out'}"
                    if len(crashes[player]) >= _MAX_CRASHES:
                        raise CommandError(why)
                    screen.note(f"{why}; restarting it")
                    await host.stop()
                    await host.start()
            await asyncio.sleep(_POLL)


async def _leave(client: Client, ladder_id: str, tokens: Mapping[str, str]) -> None:
    """And wait for the matches in play, which would otherwise be lost on time."""
    for token in tokens.values():
        client.use_token(token)
        await client.ladders.leave(ladder_id)
    for token in tokens.values():
        client.use_token(token)
        while ladder_id in [
            match.ladder_id async for match in client.list_matches(mine=True, statuses=[MatchStatus.PLAYING])
        ]:
            await asyncio.sleep(0.1)


def _show(ladder: Ladder, as_json: bool) -> None:
    if as_json:
        print(exports.as_json(ladder))
    elif not ladder.entrants:
        print(f"Nobody is in the {ladder.rules.preset} ladder yet. To enter: scopa ladder --standing BOT")
    else:
        lines = screen.table(ladder)
        states = ["left" if each.withdrawal else "" if each.connected else "away" for each in ladder.entrants]
        rows = [f"{line}  {state}".rstrip() for line, state in zip(lines, ["", *states], strict=True)]
        screen.show([f"{ladder.matches_settled:,} matches: {summary.terms(ladder)}", "", *rows])
