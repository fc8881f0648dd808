"""Guests, lasting invitations, rematches and public ladders, through the SDK and its bots."""

import asyncio

from scopa.bot import Greedy, run_bot
from scopa.client import MatchStatus, PlayerInvited, connect
from scopa.engine import Rules
from tests.client.support import player
from tests.harness import eventually


async def test_a_guest_fills_a_partnership_and_plays_a_rematch(server):
    async with connect(server.address) as host, player(server.address) as friend:
        await host.register(None)
        await host.change_display_name("Éva")
        match = (await host.create_match(rules=Rules.of("scopone"), wait_timeout=3600)).match
        assert (match.wait_timeout, host.info.limits.max_wait_timeout) == (3600, 86_400)
        assert match.id in [each.id async for each in friend.list_matches(open_seat=True)]
        await friend.join_match(match.id, seat=2)
        async with host.play() as session:
            await anext(session)
            for seat in (1, 3):
                await host.invite_to_seat(match.id, seat, "greedy")
            while (update := await anext(session)).event != PlayerInvited(0, await host.whoami()):
                pass
            assert update.match == (await anext(session)).match and update.match.display_names[0] == "Éva"
            await session.join_match(match.id)
        await friend.resign(match.id)
        assert (await host.totals())["scopone"].losses == 1
        offer, answer = await host.rematch(match.id), await friend.rematch(match.id)
        assert (answer.match.id, answer.match.rematch_of) == (offer.match.id, match.id)


async def test_a_bot_that_has_joined_a_lasting_invitation_confirms_the_start(server):
    async with player(server.address) as bot, player(server.address) as friend:
        match_id = (await bot.create_match(wait_timeout=60)).match.id
        running = asyncio.create_task(run_bot(bot, Greedy, max_concurrent=1))
        async for update in friend.watch(match_id):
            if update.match.status is MatchStatus.PLAYING:
                break
            await friend.join_match(match_id)
        running.cancel()
        await asyncio.wait([running])


async def test_a_listed_ladder_leads_to_its_matches(server):
    async with player(server.address) as client:
        options = {"pairs": 1, "rules": Rules.of(target=1), "listed": True, "fresh_decks": True}
        ladder = await client.ladders.create("greedy", "random", **options)
        assert [each.fresh_decks async for each in client.ladders.public() if each.id == ladder.id] == [True]

        async def matches():
            return [each async for each in client.ladders.matches(ladder.id, player="greedy")]

        assert {match.ladder_id for match in await eventually(matches)} == {ladder.id}
