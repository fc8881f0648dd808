"""Shows a permanent ladder, and keeps bots in one. The API and the manual call it a standing ladder."""

import asyncio
import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from scopa.bot.hosting.policies import LadderObserver, PermanentLadderPolicy
from scopa.bot.hosting.process import BotProcess
from scopa.bot.hosting.supervisor import Supervisor
from scopa.bot.report import exports, summary
from scopa.cli.connection import as_player, as_spectator
from scopa.cli.errors import CommandError
from scopa.cli.ladder import screen
from scopa.cli.ladder.plan import Bot
from scopa.cli.remote import Remote
from scopa.cli.tokens import sign_in
from scopa.client import Client, MatchStatus, ScopaError
from scopa.client.ladders import Ladder
from scopa.engine.names import are_similar, name_key

_FINISH_TIMEOUT = 10  # seconds for the matches in play to end, once the bots have left the ladder


async def leaderboard(
    remote: Remote, preset: str, join: str | None, leave: str | None, as_json: bool
) -> None:
    if leave:
        await _check_spelling(remote, preset, leave)
    async with contextlib.AsyncExitStack() as stack:
        try:
            name = join or leave
            client = await stack.enter_async_context(
                as_player(remote, name) if name else as_spectator(remote)
            )
        except CommandError as error:  # `scopa leaderboard` has no --name
            raise CommandError(
                str(error).replace("choose another with --name, or ", ""), error.exit_code
            ) from None
        ladder = await client.ladders.leaderboard(preset)
        if name:
            await (client.ladders.join if join else client.ladders.leave)(ladder.id)
            ladder = await client.ladders.get(ladder.id)
        show(ladder, as_json)


async def _check_spelling(remote: Remote, preset: str, name: str) -> None:
    """Refuse a near miss of an entrant's name, which would otherwise be registered as a new player."""
    async with as_spectator(remote) as client:
        players = [entrant.player for entrant in (await client.ladders.leaderboard(preset)).entrants]
    similar = [player for player in players if are_similar(player, name)]
    if similar and name_key(name) not in map(name_key, players):
        raise CommandError(f"{name} is not in this ladder (did you mean {similar[0]}?)")


async def play_in_permanent_ladder(
    remote: Remote, bots: Sequence[Bot], preset: str, logs: Path | None, as_json: bool
) -> None:
    """Run the bots in a permanent ladder until cancelled, and then take them out."""
    if any(bot.kind == "player" for bot in bots):
        raise CommandError("a player who is connected already joins with: scopa leaderboard --join NAME", 2)
    if remote.token and len(bots) > 1:
        raise CommandError("a token (--token or SCOPA_TOKEN) is one player's, so it takes one bot", 2)
    async with as_spectator(remote, patience=None) as client:
        ladder = await client.ladders.leaderboard(preset)
        tokens: dict[str, str] = {}
        hosted: dict[str, BotProcess] = {}
        for bot in bots:
            token = remote.token or await _sign_in(client, remote, bot)
            player = await client.whoami()
            tokens[player] = token
            hosted[player] = bot.process(remote._replace(token=token), None, None, logs)
        async with Supervisor(hosted) as supervisor:
            try:
                for token in tokens.values():
                    client.use_token(token)
                    await client.ladders.join(ladder.id)
                screen.note(
                    f"{', '.join(hosted)} joined the standing {ladder.rules.preset} ladder. Ctrl-C leaves it."
                )
                with screen.progress("") as draw:
                    observer = LadderObserver(draw, lambda player, fault: screen.note(f"{player}: {fault}"))
                    await supervisor.run(PermanentLadderPolicy(client, ladder.id, observer))
            finally:
                with contextlib.suppress(TimeoutError, ScopaError):
                    async with asyncio.timeout(_FINISH_TIMEOUT):
                        await _leave(client, ladder.id, tokens)
                        show(await client.ladders.get(ladder.id), as_json)


async def _sign_in(client: Client, remote: Remote, bot: Bot) -> str:
    try:
        return await sign_in(client, remote.address, bot.name)
    except CommandError as error:  # `scopa ladder` has no --name
        raise CommandError(str(error).replace("with --name", f"as NAME={bot.spec}")) from None


async def _leave(client: Client, ladder_id: str, tokens: Mapping[str, str]) -> None:
    """Leave the ladder, and wait for the matches in play, which would otherwise be lost on time."""
    for token in tokens.values():
        client.use_token(token)
        await client.ladders.leave(ladder_id)
    for token in tokens.values():
        client.use_token(token)
        while ladder_id in [
            match.ladder_id async for match in client.list_matches(mine=True, statuses=[MatchStatus.PLAYING])
        ]:
            await asyncio.sleep(0.1)


def show(ladder: Ladder, as_json: bool) -> None:
    if as_json:
        print(exports.as_json(ladder))
    elif not ladder.entrants:
        print(f"Nobody is in the {ladder.rules.preset} ladder yet. To enter: scopa ladder --standing BOT")
    else:
        lines = screen.table(ladder)
        states = ["left" if each.withdrawal else "" if each.connected else "away" for each in ladder.entrants]
        rows = [f"{line}  {state}".rstrip() for line, state in zip(lines, ["", *states], strict=True)]
        screen.show([summary.heading(ladder), "", *rows])
