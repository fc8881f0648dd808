"""What `scopa play` does in the same way for a match on this computer and for one on a server."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from scopa.cli.game.deck import DECKS
from scopa.cli.game.match_request import MatchRequest, seated_after
from scopa.cli.game.player import Player
from scopa.cli.game.record_file import check_appendable
from scopa.cli.game.terminal import Terminal, tell


class PlayOptions(NamedTuple):
    """The flags that concern the person and not the match."""

    name: str | None
    pace: float
    record: Path | None
    deck: str


def open_terminal(options: PlayOptions) -> Terminal:
    """Checks the options first, so that a wrong one is reported before any match starts."""
    if options.record:
        check_appendable(options.record)
    return Terminal(DECKS[options.deck])


async def play_to_end(
    player: Player, options: PlayOptions, flags: Sequence[str] = (), warning: str = ""
) -> bool:
    """Gives whether the match is over. If the person leaves first, it prints how to resume with `flags`."""
    try:
        await player.run()
    finally:
        if not player.state.end:
            command = ["scopa", "play", "--resume", player.match.id, *flags]
            command += ["--record", str(options.record)] if options.record else []
            command += ["--deck", options.deck] if options.deck != "french" else []
            tell(f"The match is kept. To go on: {' '.join(map(_quoted, command))}")
            if warning:
                tell(warning)
    return player.state.end is not None


def rematch_request(player: Player) -> MatchRequest | None:
    """The finished match over again, or None where a rematch is not offered."""
    state, match = player.state, player.match
    if not player.terminal.attended or match.ladder_id or match.rules.partly_unknown or state.seat is None:
        return None
    if match.players.count(match.players[state.seat]) > 1:  # `scopa play` cannot ask for several seats
        return None
    return MatchRequest.rematch(match, seated_after(state.players, state.seat))


async def wants_rematch(terminal: Terminal) -> bool:
    return bool(await terminal.ask("Rematch?", enter_is_no=True))


def _quoted(word: str) -> str:
    """Like `shlex.quote`, but a name such as Niccolò is left without quotes."""
    return word if word.isalnum() else shlex.quote(word)
