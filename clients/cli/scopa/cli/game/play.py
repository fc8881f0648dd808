"""`scopa play`: finds the match, on a server of its own or another, and sits the person down at it."""

import asyncio
import contextlib
import importlib.util
import os
from collections.abc import AsyncIterator
from pathlib import Path
from typing import NamedTuple

from scopa.bot import StrategyError, strategy_name
from scopa.cli.connection import as_player, as_spectator
from scopa.cli.errors import CommandError
from scopa.cli.game import lobby
from scopa.cli.game.lobby import MatchRequest
from scopa.cli.game.player import Player
from scopa.cli.game.saved import (
    SavedMatch,
    database_in,
    find_saved,
    keep_record,
    match_folder,
    remember,
    saved_matches,
)
from scopa.cli.game.terminal import Terminal, tell
from scopa.cli.player_names import login_name
from scopa.cli.processes import local_server
from scopa.cli.remote import Remote
from scopa.client import Client, MatchStatus, Snapshot
from scopa.engine import Record, format_record

_LEVELS = "easy, medium, hard, expert, random or greedy"
_COMPILED = ("hard", "expert")
_SLOW_START = 4  # seconds after which the person is told why
_OWN_SERVER = ("--idle-timeout=49d", "--drain-delay=0")  # a bot will wait for as long as the server can
_OWN_SERVER_PATIENCE = 3


class PlayOptions(NamedTuple):
    """The flags that are about the person and not the match."""

    name: str | None
    pace: float
    record: Path | None


async def play_remotely(
    remote: Remote, options: PlayOptions, request: MatchRequest, join: str | None, resume: str | None
) -> None:
    """`resume` is a match's id, or empty for the newest unfinished one."""
    _check_writable(options.record)
    terminal = Terminal()
    async with as_player(remote, options.name, on_outage=terminal.report_outage) as client:
        if join is not None:
            snapshot = await lobby.wait_for_start(client, await client.join_match(join.strip()))
        elif resume is not None:
            snapshot = await lobby.wait_for_start(client, await _unfinished(client, resume.strip()))
        else:
            snapshot = await lobby.find_table(client, request, terminal.attended)
        again = f" --server {remote.address} --name {await client.whoami()}"
        if await _sit(client, snapshot, terminal, options.pace, again) and options.record:
            _append(options.record, await client.export_record(snapshot.match.id))


async def _unfinished(client: Client, match_id: str) -> Snapshot:
    me = await client.whoami()
    if not match_id:
        async for match in client.list_matches(mine=True, statuses=[MatchStatus.PLAYING]):
            return await client.get_match(match.id)
        raise CommandError(f"{me} has no unfinished match on this server")
    snapshot = await client.get_match(match_id)
    if me not in snapshot.match.players:
        raise CommandError(f"{me} does not play in that match: check --name, or use `scopa watch`")
    return await client.join_match(match_id) if snapshot.invited else snapshot


async def play_locally(options: PlayOptions, request: MatchRequest, resume: str | None) -> None:
    _check_writable(options.record)
    terminal = Terminal()
    saved = None if resume is None else _left_behind(resume)
    request = request._replace(opponents=_bots(tuple(saved.players[1:]) if saved else request.opponents))
    bots = sorted(set(request.opponents))
    with match_folder(saved) as folder:
        async with (
            _own_server(folder, bots) as address,
            as_spectator(Remote(address), patience=_OWN_SERVER_PATIENCE, on_outage=None) as client,
        ):
            if saved:
                client.use_token(saved.token)
                snapshot = await client.get_match(saved.id)
            else:
                name = (options.name or login_name()).strip()
                token = await client.register("you" if name.lower() in bots else name)
                snapshot = await _start_against_bots(client, request)
                saved = remember(folder, snapshot.match, token)
            if await _sit(client, snapshot, terminal, options.pace, ""):
                keep_record(saved, record := await client.export_record(saved.id))
                if options.record:
                    _append(options.record, record)
                tell(f"To see it again: scopa replay {options.record or saved.id}")


@contextlib.asynccontextmanager
async def _own_server(folder: Path, bots: list[str]) -> AsyncIterator[str]:
    try:
        async with local_server(database_in(folder), bots, *_OWN_SERVER) as address:
            yield address
    except CommandError as error:
        if "another server is using it" in str(error):
            raise CommandError("that match is being played in another terminal") from None
        raise


def _left_behind(match_id: str) -> SavedMatch:
    if match_id:
        if (saved := find_saved(match_id)).is_over:
            raise CommandError(f"that match is over: see it with `scopa replay {saved.id}`")
        return saved
    for saved in saved_matches():
        if not saved.is_over:
            return saved
    raise CommandError("there is no unfinished match on this computer; for one on a server, add --server")


def _bots(names: tuple[str, ...]) -> tuple[str, ...]:
    if not names:
        if importlib.util.find_spec("numba"):
            return ("expert",)
        tell("Playing greedy. For stronger bots, run pip install -e '.[expert]' in the Scopa checkout.")
        return ("greedy",)
    if own := next((name for name in names if ".py" in name), None):
        raise CommandError(
            f"to play your own bot, run `make serve` and `scopa bot --strategy {own} --name mybot`, "
            "and then play with --server 127.0.0.1:50051 --vs mybot",
            2,
        )
    try:
        bots = tuple(map(strategy_name, names))
    except StrategyError as error:
        if any(name.strip().lower() in _COMPILED for name in names):
            raise CommandError(str(error), 2) from None
        bots = ()
    if not bots:
        raise CommandError(f"without --server, --vs takes {_LEVELS}, not {', '.join(map(repr, names))}", 2)
    return bots


async def _start_against_bots(client: Client, request: MatchRequest) -> Snapshot:
    note = "Waiting for the bot."
    if set(request.opponents) & set(_COMPILED):
        note += " The first time, it compiles for up to a minute or so."
    timer = asyncio.get_running_loop().call_later(_SLOW_START, tell, note)
    try:
        return await lobby.wait_for_start(client, await lobby.create(client, request))
    finally:
        timer.cancel()


async def _sit(client: Client, snapshot: Snapshot, terminal: Terminal, pace: float, again: str) -> bool:
    """Play until the match is over, which gives True, or the person leaves."""
    player = Player(client, snapshot, terminal, pace)
    try:
        await player.run()
    finally:
        if not player.state.end:
            tell(f"The match is kept. To go on: scopa play --resume {snapshot.match.id}{again}")
            if again:
                minutes = client.info.limits.idle_timeout / 60
                limit = (
                    "your clock runs out" if snapshot.match.time_control else f"you take {minutes:g} minutes"
                )
                tell(f"You forfeit it if {limit} on your turn.")
    return player.state.end is not None


def _check_writable(path: Path | None) -> None:
    """Before the match, when it costs the person nothing."""
    if path is None:
        return
    if path.is_dir():
        cause = "it is a directory"
    elif not path.parent.is_dir():
        cause = f"there is no directory {path.parent}"
    elif not os.access(path if path.exists() else path.parent, os.W_OK):
        cause = "you may not write there"
    else:
        return
    raise CommandError(f"cannot write a record to {path}: {cause}", 2)


def _append(path: Path, record: Record) -> None:
    try:
        with path.open("a", encoding="utf-8") as file:
            file.write(format_record(record) + "\n")
    except OSError as error:
        again = f"`scopa export {record.match_id}` gives the record"
        raise CommandError(f"cannot write {path}: {error.strerror}; {again}") from None
