"""`scopa play --server`: finds or resumes a match on a server, and plays it."""

import shlex
from collections.abc import Sequence

from scopa.cli.connection import as_player
from scopa.cli.errors import CommandError
from scopa.cli.game.lobby import Lobby, MatchCancelledError
from scopa.cli.game.match_request import MatchRequest, names_as_typed
from scopa.cli.game.own_bots import is_own_bot
from scopa.cli.game.player import Player
from scopa.cli.game.record_file import append_record
from scopa.cli.game.session import PlayOptions, open_terminal, play_to_end, rematch_request, wants_rematch
from scopa.cli.game.terminal import tell
from scopa.cli.game.terms import duration
from scopa.cli.remote import Remote
from scopa.client import Client, MatchInfo, MatchStatus, TimeControl


async def play_remotely(
    remote: Remote, options: PlayOptions, request: MatchRequest, join: str | None, resume: str | None
) -> None:
    """`resume` is a match's id, or empty for the newest unfinished one."""
    if own := next(filter(is_own_bot, request.opponents), None):
        advice = f"put your bot on it with `scopa bot --strategy {shlex.quote(own)} --name NAME`"
        raise CommandError(f"with --server, --vs takes a player's name: {advice}", 2)
    terminal = open_terminal(options)
    async with as_player(remote, options.name, on_outage=terminal.report_outage) as client:
        me = await client.whoami()
        lobby = Lobby(client, me, terminal)
        if join is not None:
            snapshot = await lobby.join(join.strip())
        elif resume is not None:
            match = await _to_resume(client, me, resume.strip())
            waiting = match.status is MatchStatus.WAITING
            snapshot = await (lobby.join(match.id) if waiting else client.get_match(match.id))
        elif client.info.policy.creating_matches:
            snapshot = await lobby.find(request)
        else:
            snapshot = await lobby.wait_to_be_seated(request)
        while True:
            match = snapshot.match
            if snapshot.view is None:
                raise CommandError("that match was cancelled before it started")
            player = Player(client, snapshot, terminal, options.pace, request.opponents)
            flags = _resume_flags(remote, me, match, request.opponents)
            if not await play_to_end(player, options, flags, _forfeit_warning(client, match)):
                return
            if options.record:
                append_record(options.record, match.id, await client.export_record_line(match.id))
            if not (client.info.policy.creating_matches and (rematch := rematch_request(player))):
                return
            if not await wants_rematch(terminal):
                await lobby.decline_rematch(rematch)
                return
            try:
                request, snapshot = rematch, await lobby.find(rematch)
            except MatchCancelledError as error:
                tell(f"There is no rematch: {error}.")
                return


async def _to_resume(client: Client, me: str, match_id: str) -> MatchInfo:
    if not match_id:
        async for match in client.list_matches(mine=True, statuses=[MatchStatus.PLAYING]):
            return match
        raise CommandError(f"{me} has no unfinished match on this server")
    match = (await client.get_match(match_id)).match
    if me not in match.players:
        raise CommandError(f"{me} does not play in that match: check --name, or use `scopa watch`")
    return match


def _resume_flags(remote: Remote, me: str, match: MatchInfo, opponents: Sequence[str]) -> list[str]:
    """The flags that bring this player back to this server. A token is secret, so it is not printed."""
    flags = ["--server", remote.address, "--name", me, *["--tls"] * remote.tls]
    files = {"--tls-ca": remote.tls_ca, "--tls-cert": remote.tls_cert, "--tls-key": remote.tls_key}
    flags += [word for flag, path in files.items() if path for word in (flag, str(path))]
    if names_as_typed(match.players, opponents) != match.players:
        names = list(opponents)
        while names[-2:-1] == names[-1:]:  # the last --vs takes all the seats that are left
            names.pop()
        flags += [word for name in names for word in ("--vs", name)]
    return flags


def _forfeit_warning(client: Client, match: MatchInfo) -> str:
    limit = f"you take {duration(client.info.limits.idle_timeout)}"
    reserve, _, turn_limit = match.time_control or TimeControl()
    if turn_limit:
        return f"A move is made for you after {duration(turn_limit)}. Missing three in a row can forfeit it."
    return f"You forfeit it if {'your clock runs out, or ' * bool(reserve)}{limit} on your turn."
