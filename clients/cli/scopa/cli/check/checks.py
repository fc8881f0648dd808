"""The checks. Each docstring is shown in the report."""

import asyncio
from collections.abc import Awaitable, Callable

from scopa.cli.check.bot_under_test import ONE_DEAL, BotUnderTest, Declined, Skipped
from scopa.engine import Rules

# Seeds that force a situation on the bot, which is in seat 1.
BOT_LEADS = 0
ONLY_CHOICES = 1496  # each of its cards can take two different sums
ONLY_SWEEPS = 65514  # each of its cards clears the table
OPPONENT_SWEEPS = 848  # the opponent's lead clears the table
OPENING_AND_WILD_CARD = 1607  # in cirulla, the dealer captures the table and the bot declares with 7H

_AT_ONCE = 10
_DOWNTIME = 0.5  # seconds


async def match(bot: BotUnderTest) -> None:
    """accepts an invitation, plays to the end, and then plays another"""
    await bot.play(await bot.challenge(BOT_LEADS, Rules.of(target=5)))
    await bot.play(await bot.challenge(BOT_LEADS), 1, "a bot goes on after a match ends")


async def seat_zero(bot: BotUnderTest) -> None:
    """plays from seat 0, in a match that it was put in"""
    created = await bot.client.create_match(await bot.opponent.whoami(), rules=ONE_DEAL, seed=BOT_LEADS)
    await bot.opponent.join_match(created.match.id)
    await bot.play(created.match.id, 2, "it is your turn whenever legal_moves is not empty")


async def choice(bot: BotUnderTest) -> None:
    """chooses among several captures"""
    await bot.play(await bot.challenge(ONLY_CHOICES), 1)


async def sweep(bot: BotUnderTest) -> None:
    """makes a sweep, and plays to an empty table after its opponent's"""
    await bot.play(await bot.challenge(ONLY_SWEEPS), 1)
    await bot.play(await bot.challenge(OPPONENT_SWEEPS), 1, "the table can be empty")


async def two_seats(bot: BotUnderTest) -> None:
    """holds both seats of a partnership"""
    match_id = await bot.challenge(BOT_LEADS, Rules.of("pairs"))
    await bot.play(match_id, 4, "each view is that of your seat that is to move")


async def all_rules(bot: BotUnderTest) -> None:
    """plays cirulla, and three of six seats, if it sets all_rules"""
    await bot.play(await bot.challenge(BOT_LEADS), 1)
    if not bot.proxy.got_all_rules:
        raise Skipped("it does not set all_rules, so it is invited only to the basic presets")
    try:
        match_id = await bot.challenge(OPENING_AND_WILD_CARD, Rules.of("cirulla"))
        await bot.play(match_id, 4, "other events can come between a move and the next turn")
        await bot.play(await bot.challenge(BOT_LEADS, Rules.of("six")), 4, "a match can have six seats")
    except Declined as declined:
        raise Skipped(str(declined)) from None


async def many_matches(bot: BotUnderTest) -> None:
    """plays ten matches at once"""
    matches = [await bot.challenge(seed) for seed in range(_AT_ONCE)]
    for _ in range(2):
        for match_id in matches:
            await bot.move(match_id, "no match may wait for another")
    for match_id in matches:
        await bot.wait(match_id, "no match may wait for another")


async def unknown_event(bot: BotUnderTest) -> None:
    """skips events, updates and fields that it does not know"""
    await bot.play(await bot.challenge(BOT_LEADS), 3, "skip what you do not know, but keep its sequence")


async def dropped_stream(bot: BotUnderTest) -> None:
    """reconnects, and finds the turn that it missed"""
    match_id = await _miss_a_turn(bot)
    bot.proxy.drop()
    await bot.play(match_id, 1, "after UNAVAILABLE, open the stream again")


async def lost_move(bot: BotUnderTest) -> None:
    """moves again when its move never arrived"""
    match_id = await _started_match(bot)
    bot.proxy.lose_next_move = True
    await bot.play(match_id, 2, "after UNAVAILABLE, send an unanswered move again")


async def silent_stream(bot: BotUnderTest) -> None:
    """reconnects when the heartbeats stop"""
    await bot.play(await _miss_a_turn(bot), 1, "reconnect after three times Heartbeat.interval_ms of silence")


async def server_restart(bot: BotUnderTest) -> None:
    """waits for a server that goes away and comes back"""
    match_id = await _started_match(bot)
    await bot.http_proxy.stop()
    await bot.proxy.stop()
    await bot.move(match_id)
    await asyncio.sleep(_DOWNTIME)
    await bot.proxy.start()
    await bot.http_proxy.start()
    await bot.play(match_id, 1, "keep trying, with a backoff of at most a few seconds")


async def bot_restart(bot: BotUnderTest) -> None:
    """picks its match up when it is started again"""
    match_id = await _started_match(bot)
    await bot.process.stop()
    await bot.move(match_id)
    await bot.start()
    await bot.play(match_id, 1, "a snapshot's view can ask for a move too")


async def _started_match(bot: BotUnderTest) -> str:
    """A match in which the bot has moved, and it is the opponent's turn."""
    match_id = await bot.challenge(BOT_LEADS)
    await bot.play(match_id, 1)
    return match_id


async def _miss_a_turn(bot: BotUnderTest) -> str:
    match_id = await _started_match(bot)
    bot.proxy.silence()
    await bot.move(match_id)
    return match_id


CHECKS: dict[str, Callable[[BotUnderTest], Awaitable[None]]] = {
    check.__name__.replace("_", "-"): check
    for check in (
        match,
        seat_zero,
        choice,
        sweep,
        two_seats,
        all_rules,
        many_matches,
        unknown_event,
        dropped_stream,
        lost_move,
        silent_stream,
        server_restart,
        bot_restart,
    )
}
