"""Who plays whom, on which decks, and when."""

import hmac
import itertools
import secrets
from collections import Counter
from collections.abc import Container, Iterator, Mapping

from scopa.server.ladders.state import Fixture, Format, Ladder, Result, Status, Terms

MAX_STARTED_AT_ONCE = 8  # fixtures, so that the transaction that creates their matches is short
MAX_OPEN_FIXTURES = 1024  # scheduled but not yet counted


def pairings(ladder: Ladder) -> list[tuple[str, str]]:
    everyone = list(itertools.combinations(ladder.entrants, 2))
    return everyone[: len(ladder.entrants) - 1] if ladder.terms.format is Format.GAUNTLET else everyone


def planned(ladder: Ladder) -> int:
    return 2 * ladder.terms.pairs * len(pairings(ladder))


def seed_of(terms: Terms, number: int) -> bytes:
    """The seed of a fixture. Both legs of a pair get the same, and no seed reveals anything about another.

    A single match gets a random seed, even when it is played again, unless the ladder's seed was chosen.
    """
    if not (terms.has_pairs or terms.seed_chosen):
        return secrets.token_bytes(32)
    label = b"pair/%d" % ((number + 1) // 2) if terms.has_pairs else b"match/%d" % number
    return hmac.digest(bytes.fromhex(terms.seed), label, "sha256")


def mark_connected(ladder: Ladder, connected: Container[str], now: float) -> None:
    for player, entrant in ladder.entrants.items():
        # A recent `last_seen` is left as it is, so that a step with nothing else to do writes nothing.
        fresh = entrant.last_seen is not None and now - entrant.last_seen < 0.5
        if not fresh and now >= entrant.ignore_streams_until and player in connected:
            entrant.last_seen = now


def start_fixtures(ladder: Ladder, now: float, spare: Mapping[str, int]) -> list[Fixture]:
    """Mark the fixtures that can start now as playing, and return them. Walkovers get their result.

    `spare` is how many more matches the server allows each player.
    """
    if ladder.status(now) is not Status.RUNNING:
        return []

    playing = [fixture for fixture in ladder.fixtures if fixture.playing]
    already = len(playing)
    most = min(ladder.terms.concurrency, already + MAX_STARTED_AT_ONCE)
    load = Counter(player for fixture in playing for player in fixture.players)
    allowed = {
        player: min(entrant.max_matches, load[player] + spare[player]) if entrant.is_connected(now) else 0
        for player, entrant in ladder.entrants.items()
    }
    for fixture in ladder.fixtures:
        for player in fixture.must_play_alone if fixture.result is None else ():
            allowed[player] = min(allowed[player], 1)
        for player in fixture.players if fixture.time_out_undecided else ():
            allowed[player] = 0

    blocked = 0
    waiting = [fixture for fixture in ladder.fixtures if fixture.is_waiting]
    for fixture in itertools.chain(waiting, _new_fixtures(ladder)):
        if unplayed := walkover(ladder, fixture):
            fixture.result = unplayed
        elif len(playing) < most and all(load[each] < allowed[each] for each in fixture.players):
            start(ladder, fixture)
            playing.append(fixture)
            load.update(fixture.players)
        elif (blocked := blocked + 1) > 2 * len(ladder.entrants):  # skip busy entrants, up to a limit
            break
    for fixture in playing:
        fixture.had_other_matches = [
            player for player in fixture.players if load[player] > 1 or player in fixture.had_other_matches
        ]
    return playing[already:]


def _new_fixtures(ladder: Ladder) -> Iterator[Fixture]:
    for pairing in remaining_pairings(ladder):
        if len(ladder.fixtures) >= MAX_OPEN_FIXTURES:
            return
        legs = next_two(ladder, *pairing)
        ladder.fixtures += legs
        yield from legs


def remaining_pairings(ladder: Ladder) -> Iterator[tuple[str, str]]:
    """Who plays each pair that is not scheduled yet. The pairings take turns, to balance early standings."""
    everyone = pairings(ladder)
    return (everyone[pair % len(everyone)] for pair in range(ladder.scheduled // 2, planned(ladder) // 2))


def next_two(ladder: Ladder, a: str, b: str) -> list[Fixture]:
    """Schedule two fixtures, with the sides swapped."""
    ladder.scheduled += 2
    return [Fixture(ladder.scheduled - 1, [a, b]), Fixture(ladder.scheduled, [b, a])]


def walkover(ladder: Ladder, fixture: Fixture) -> Result | None:
    """The fixture's result if one of its players has withdrawn."""
    present = [side for side, player in enumerate(fixture.players) if not ladder.entrants[player].withdrawal]
    return Result(present[0] if present else None) if len(present) < 2 else None


def start(ladder: Ladder, fixture: Fixture) -> None:
    fixture.playing = True
    fixture.had_other_matches = []
    fixture.faults = [ladder.entrants[player].faults for player in fixture.players]
