"""Who plays whom, on which decks, and when."""

import hmac
import itertools
import secrets
from collections import Counter
from collections.abc import Container, Iterator, Mapping

from scopa.server.ladders.state import Format, Game, Ladder, Result, Status

_MAX_OPEN_GAMES = 1024  # how far play may run ahead of counting


def pairings(ladder: Ladder) -> list[tuple[str, str]]:
    everyone = list(itertools.combinations(ladder.entrants, 2))
    return everyone[: len(ladder.entrants) - 1] if ladder.terms.format is Format.GAUNTLET else everyone


def planned(ladder: Ladder) -> int:
    return 2 * ladder.terms.pairs * len(pairings(ladder))


def seed_of(ladder: Ladder, game: Game) -> bytes:
    """The same for both legs of a pair, and no clue to any other pair."""
    if ladder.terms.format is Format.STANDING:
        return secrets.token_bytes(32)
    return hmac.digest(bytes.fromhex(ladder.terms.seed), b"pair/%d" % ((game.number + 1) // 2), "sha256")


def mark_connected(ladder: Ladder, connected: Container[str], now: float) -> None:
    for player, entrant in ladder.entrants.items():
        fresh = entrant.seen is not None and now - entrant.seen < 0.5  # so that an idle step writes nothing
        if not fresh and now >= entrant.unseen_until and player in connected:
            entrant.seen = now


def start_games(ladder: Ladder, now: float, spare: Mapping[str, int]) -> list[Game]:
    """Mark as playing, and give, the games that can start now. Walkovers get their result.

    `spare` is how many more matches the server allows each player.
    """
    if ladder.status(now) is not Status.RUNNING:
        return []

    playing = [game for game in ladder.games if game.playing]
    already = len(playing)
    load = Counter(player for game in playing for player in game.players)
    room = {
        player: min(entrant.window, load[player] + spare[player]) if entrant.is_connected(now) else 0
        for player, entrant in ladder.entrants.items()
    }
    for game in ladder.games:
        for player in game.alone if game.result is None else ():
            room[player] = min(room[player], 1)
        for player in game.players if game.in_doubt else ():
            room[player] = 0

    blocked = 0
    waiting = [game for game in ladder.games if game.is_waiting]
    for game in itertools.chain(waiting, _draw(ladder)):
        present = [side for side, player in enumerate(game.players) if not ladder.entrants[player].withdrawal]
        if len(present) < 2:
            game.result = Result(present[0] if present else None)
        elif len(playing) < ladder.terms.concurrency and all(
            load[each] < room[each] for each in game.players
        ):
            start(ladder, game)
            playing.append(game)
            load.update(game.players)
        elif (blocked := blocked + 1) > 2 * len(ladder.entrants):  # look past busy entrants, but not far
            break
    for game in playing:
        game.crowded = [player for player in game.players if load[player] > 1 or player in game.crowded]
    return playing[already:]


def _draw(ladder: Ladder) -> Iterator[Game]:
    """The next games, in rounds of one pair for each pairing, so that early standings are balanced."""
    everyone, total = pairings(ladder), planned(ladder)
    while ladder.drawn < total and len(ladder.games) < _MAX_OPEN_GAMES:
        a, b = everyone[ladder.drawn // 2 % len(everyone)]
        legs = [Game(ladder.drawn + 1, [a, b]), Game(ladder.drawn + 2, [b, a])]
        ladder.games += legs
        ladder.drawn += 2
        yield from legs


def start(ladder: Ladder, game: Game) -> None:
    game.playing = True
    game.crowded = []
    game.faults = [ladder.entrants[player].faults for player in game.players]
