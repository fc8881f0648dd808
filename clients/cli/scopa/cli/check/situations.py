"""The checks. Each docstring is shown in the report."""

import asyncio
from collections.abc import Awaitable, Callable

from scopa.cli.check.trial import ONE_DEAL, Trial
from scopa.engine import Rules

# Seeds that leave the bot, in seat 1, no way round a situation.
BOT_LEADS = 0
ONLY_CHOICES = 1496  # each of its cards can take two different sums
ONLY_SWEEPS = 65514  # each of its cards clears the table
OPPONENT_SWEEPS = 848  # the opponent's lead clears the table

_AT_ONCE = 10
_DOWNTIME = 0.5  # seconds


async def match(trial: Trial) -> None:
    """accepts an invitation, plays to the end, and then plays another"""
    await trial.play(await trial.challenge(BOT_LEADS, Rules.of(target=5)))
    await trial.play(await trial.challenge(BOT_LEADS), 1, "a bot goes on after a match ends")


async def seat_zero(trial: Trial) -> None:
    """plays from seat 0, in a match that it was put in"""
    created = await trial.bot.create_match(await trial.opponent.whoami(), rules=ONE_DEAL, seed=BOT_LEADS)
    await trial.opponent.join_match(created.match.id)
    await trial.play(created.match.id, 2, "it is your turn whenever legal_moves is not empty")


async def choice(trial: Trial) -> None:
    """chooses among several captures"""
    await trial.play(await trial.challenge(ONLY_CHOICES), 1)


async def sweep(trial: Trial) -> None:
    """makes a sweep, and plays to an empty table after its opponent's"""
    await trial.play(await trial.challenge(ONLY_SWEEPS), 1)
    await trial.play(await trial.challenge(OPPONENT_SWEEPS), 1, "the table can be empty")


async def two_seats(trial: Trial) -> None:
    """holds both seats of a partnership"""
    match_id = await trial.challenge(BOT_LEADS, Rules.of("pairs"))
    await trial.play(match_id, 4, "each view is that of your seat that is to move")


async def many_matches(trial: Trial) -> None:
    """plays ten matches at once"""
    matches = [await trial.challenge(seed) for seed in range(_AT_ONCE)]
    for _ in range(2):
        for match_id in matches:
            await trial.move(match_id, "no match may wait for another")
    for match_id in matches:
        await trial.wait(match_id, "no match may wait for another")


async def unknown_event(trial: Trial) -> None:
    """skips events, updates and fields that it does not know"""
    await trial.play(await trial.challenge(BOT_LEADS), 3, "skip what you do not know, but keep its sequence")


async def dropped_stream(trial: Trial) -> None:
    """reconnects, and finds the turn that it missed"""
    match_id = await _miss_a_turn(trial)
    trial.proxy.drop()
    await trial.play(match_id, 1, "after UNAVAILABLE, open the stream again")


async def lost_move(trial: Trial) -> None:
    """moves again when its move never arrived"""
    match_id = await _under_way(trial)
    trial.proxy.lose_next_move = True
    await trial.play(match_id, 2, "after UNAVAILABLE, send an unanswered move again")


async def silent_stream(trial: Trial) -> None:
    """reconnects when the heartbeats stop"""
    await trial.play(
        await _miss_a_turn(trial), 1, "reconnect after three times Heartbeat.interval_ms of silence"
    )


async def server_restart(trial: Trial) -> None:
    """waits for a server that goes away and comes back"""
    match_id = await _under_way(trial)
    await trial.proxy.stop()
    await trial.move(match_id)
    await asyncio.sleep(_DOWNTIME)
    await trial.proxy.start()
    await trial.play(match_id, 1, "keep trying, with a backoff of at most a few seconds")


async def bot_restart(trial: Trial) -> None:
    """picks its match up when it is started again"""
    match_id = await _under_way(trial)
    await trial.host.stop()
    await trial.move(match_id)
    await trial.start_bot()
    await trial.play(match_id, 1, "a snapshot's view can ask for a move too")


async def _under_way(trial: Trial) -> str:
    """A match in which the bot has moved, and the opponent is to."""
    match_id = await trial.challenge(BOT_LEADS)
    await trial.play(match_id, 1)
    return match_id


async def _miss_a_turn(trial: Trial) -> str:
    match_id = await _under_way(trial)
    trial.proxy.silence()
    await trial.move(match_id)
    return match_id


CHECKS: dict[str, Callable[[Trial], Awaitable[None]]] = {
    check.__name__.replace("_", "-"): check
    for check in (
        match,
        seat_zero,
        choice,
        sweep,
        two_seats,
        many_matches,
        unknown_event,
        dropped_stream,
        lost_move,
        silent_stream,
        server_restart,
        bot_restart,
    )
}
