"""`scopa play` without `--server`: starts a private server with bots, and plays a match on it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from scopa.bot import StrategyError, strategy_name
from scopa.bot.compiled import NEED_NUMBA, has_numba, is_compiled
from scopa.bot.loading import COMPILED
from scopa.bot.support import UnsupportedRulesError, built_in_supports, require_built_in_support
from scopa.cli.connection import as_spectator
from scopa.cli.errors import CommandError
from scopa.cli.game.lobby import Lobby
from scopa.cli.game.match_request import MatchRequest
from scopa.cli.game.own_bots import OwnBot, is_own_bot, log_file, own_bots, register, running
from scopa.cli.game.player import Player
from scopa.cli.game.record_file import append_record
from scopa.cli.game.saved import (
    SavedMatch,
    database_in,
    find_saved,
    keep_record,
    match_folder,
    remember,
    saved_matches,
)
from scopa.cli.game.session import PlayOptions, open_terminal, play_to_end, rematch_request, wants_rematch
from scopa.cli.game.terminal import Terminal, tell, wrapped
from scopa.cli.game.terms import duration
from scopa.cli.player_names import login_name
from scopa.cli.processes import COMPILING_NOTICE, FOR_PEOPLE, local_server
from scopa.cli.remote import Remote
from scopa.client import Client, Snapshot
from scopa.engine import Rules, format_record
from scopa.engine.names import name_key

_LEVELS = "easy, medium, hard, expert, random, greedy, file.py:Class or stdio:COMMAND"
_SLOW_START = 4  # seconds after which the person is told why they wait
_START_PATIENCE, _COMPILE_PATIENCE = 60, 300  # seconds for a bot to take its seat
_SERVER_PATIENCE = 3
_SECONDS_TO_WATCH = 120  # for the end of the bots' compilation


async def play_locally(options: PlayOptions, request: MatchRequest, resume: str | None) -> None:
    """`resume` is a match's id, or empty for the newest unfinished one."""
    terminal, notice = open_terminal(options), ""
    saved = None if resume is None else _to_resume(resume)
    if saved:
        request = request._replace(opponents=tuple(saved.opponents or saved.players[1:]))
    elif request.opponents:
        _check_support([_bot(each) for each in request.opponents if not is_own_bot(each)], request.rules)
    else:
        bot, notice = _default_bot(request.rules)
        request = request._replace(opponents=(bot,))
    own = [OwnBot(*fields) for fields in saved.own_bots] if saved else own_bots(request.opponents)
    while rematch := await _play_one(terminal, options, request, own, saved, notice):
        if not await wants_rematch(terminal):
            return
        request, saved, notice = rematch, None, ""


async def _play_one(
    terminal: Terminal,
    options: PlayOptions,
    request: MatchRequest,
    own: list[OwnBot],
    saved: SavedMatch | None,
    notice: str,
) -> MatchRequest | None:
    """Play `saved`, or else a new match. Gives the rematch to offer, if there is one."""
    own_names = {word: bot.name for bot in own for word in (bot.spec, bot.name)}  # a rematch gives names
    bots = tuple(own_names.get(each) or _bot(each) for each in request.opponents)
    # A script waits for the compiler, so that a seed always gives the same match.
    compiling = terminal.attended and not set(bots).isdisjoint(COMPILED) and not is_compiled()
    if notice := COMPILING_NOTICE if compiling else notice:
        tell(notice)
    with match_folder(saved) as folder:
        async with (
            _private_server(folder, sorted(set(bots) - set(own_names.values())), compiling) as address,
            as_spectator(Remote(address), patience=_SERVER_PATIENCE, on_outage=None) as client,
            running(own := own if saved else [await register(bot, address) for bot in own], address, folder),
        ):
            if saved:
                client.use_token(saved.token)
                snapshot = await client.get_match(saved.id)
            else:
                name = (options.name or login_name()).strip()
                token = await client.register("you" if name_key(name) in bots else name)
                snapshot = await _start(client, terminal, request._replace(opponents=bots, private=True))
                saved = remember(folder, snapshot.match, token, request.opponents, own)
            player = Player(client, snapshot, terminal, options.pace, request.opponents)
            player.notice = wrapped(notice, "yellow") if notice else []
            player.compilation = asyncio.create_task(_watch_compilation(player)) if compiling else None
            try:
                if not await play_to_end(player, options):
                    return None
            finally:
                if player.compilation:
                    player.compilation.cancel()
            keep_record(saved, record := await client.export_record(saved.id))
    if options.record:
        append_record(options.record, saved.id, format_record(record))
    for log in (log_file(folder, bot) for bot in own):
        if log.stat().st_size:
            tell(f"What {log.stem} printed is in {log}")
    tell(f"To see it again: scopa replay {saved.id}")
    return rematch_request(player)


async def _watch_compilation(player: Player) -> None:
    """Say when the bots have compiled the expert. If they have nowhere to save it, this never sees that."""
    for _ in range(_SECONDS_TO_WATCH):
        await asyncio.sleep(1)
        if is_compiled():
            player.notice = []
            if not player.note:
                player.say("The hard and expert bots are compiled, and now play at full strength.")
            return


@contextlib.asynccontextmanager
async def _private_server(folder: Path, bots: list[str], compiling: bool) -> AsyncIterator[str]:
    try:
        async with local_server(
            database_in(folder), bots, *FOR_PEOPLE, greedy_while_compiling=compiling
        ) as address:
            yield address
    except CommandError as error:
        if "another server is using it" in str(error):
            raise CommandError("that match is being played in another terminal") from None
        raise


def _to_resume(match_id: str) -> SavedMatch:
    if match_id:
        if (saved := find_saved(match_id)).is_over:
            raise CommandError(f"that match is over: see it with `scopa replay {saved.id}`")
        return saved
    for saved in saved_matches():
        if not saved.is_over:
            return saved
    raise CommandError("there is no unfinished match on this computer; for one on a server, add --server")


def _default_bot(rules: Rules) -> tuple[str, str]:
    """The strongest bot that can play, and a notice for the person if that is not the expert."""
    if not built_in_supports("expert", rules):
        return "greedy", "Playing greedy, because the expert cannot play these rules."
    if not has_numba():
        return "greedy", f"Playing greedy, because the stronger bots {NEED_NUMBA}."
    return "expert", ""


def _bot(name: str) -> str:
    try:
        return strategy_name(name)
    except StrategyError as error:
        if name_key(name) in COMPILED:
            raise CommandError(str(error), 2) from None  # it says what to install
        raise CommandError(f"without --server, --vs takes {_LEVELS}, not {name!r}", 2) from None


def _check_support(bots: Sequence[str], rules: Rules) -> None:
    try:
        for bot in bots:
            require_built_in_support(bot, rules)
    except UnsupportedRulesError as error:
        raise CommandError(str(error), 2) from None


async def _start(client: Client, terminal: Terminal, request: MatchRequest) -> Snapshot:
    compiled = [bot for bot in request.opponents if bot in COMPILED]
    note = "Waiting for the bot." + " The first time, it compiles for up to a minute or so." * bool(compiled)
    patience = _COMPILE_PATIENCE if compiled else _START_PATIENCE
    lobby = Lobby(client, await client.whoami(), terminal)
    timer = asyncio.get_running_loop().call_later(_SLOW_START, tell, note)
    try:
        async with asyncio.timeout(patience):
            return await lobby.wait_for_start(await lobby.create(request))
    except TimeoutError:
        advice = f"`scopa bot --strategy {(compiled or request.opponents)[0]}` may show why"
        raise CommandError(f"the bot did not start within {duration(patience)}: {advice}") from None
    finally:
        timer.cancel()
