"""A program written against the released SDK, which makes every call and prints each result as a line.

    python sdk_tour.py HOST_SERVER GUEST_SERVER ADMIN_TOKEN

The two players use one server each. Names, ids and times are masked, so all runs print the same lines.
"""

import asyncio
import re
import secrets
import sys

from scopa.client import MatchStatus, ScopaError, Snapshot, TimeControl, connect
from scopa.client.ladders import LadderFormat, Sprt
from scopa.engine import PRESETS, Move, Rules, TurnStarted

SUFFIX = secrets.token_hex(4)
HOST, GUEST, MEMBER = (name + SUFFIX for name in ("Niccolò", "guest", "member"))
SHORT = Rules.of(target=1)
MASKS = {
    SUFFIX: "",
    r"\b(id|match_id|ladder_id)='[^']+'": "ID",
    r"datetime\.datetime\(.*?\)": "DATE",
    r"\b(turn_elapsed|mean|longest)=[\d.e-]+": "SECONDS",
    r"\bclocks=\([^)]+\)": "CLOCKS",
    r"(?<=\.\d{4})\d+": "",  # digits that depend on the order of a sum
    r"on turn \d+( of deal \d+)?": "on TURN",  # a sentence for people, which may be reworded
}


def show(label, value):
    text = repr(value)
    for pattern, mask in MASKS.items():
        text = re.sub(pattern, mask, text)
    print(f"{label}: {text}")


async def refused(label, call):
    try:
        await call
    except ScopaError as error:
        show(label, (error.code.name, error.reason))
    else:
        show(label, "accepted")


async def play_out(session, matches=1):
    """Accept invitations and play the first legal move, until that many matches have ended."""
    while matches:
        match, _, event = await anext(session)
        if isinstance(event, Snapshot) and event.invited:
            await session.join_match(match.id)
        elif isinstance(event, Snapshot | TurnStarted) and event.view and event.view.legal_moves:
            await session.make_move(match.id, event.view.turn, event.view.legal_moves[0])
        matches -= match.outcome is not None


async def show_finished(label, host, guest, match_id):
    for client in (host, guest):
        async for update in client.watch(match_id, after_sequence=0):
            show(label, (update.sequence, update.event))
        show(label, await client.get_match(match_id))
        show(label, await client.export_record(match_id))


async def players(host, guest, admin):
    show("presets", [rules for rules in host.info.presets if rules in PRESETS.values()])
    show("limits", host.info.limits._replace(max_registrations_per_minute=None))  # tests raise this one
    show("server", (host.info.open_registration, sorted(host.info.house_bots)))
    request_id = secrets.token_hex(16)
    token = await host.register(HOST, request_id=request_id)
    show("a retry on the other server", await guest.register(HOST, request_id=request_id) == token)
    await refused("a name in use", guest.register(HOST.upper()))
    await refused("a bad name", guest.register("<script>"))
    await guest.register(GUEST)
    show("names", (await host.whoami(), await guest.whoami()))
    await refused("not the administrator", host.admin.create_player(MEMBER))

    await admin.admin.create_player(MEMBER)
    await admin.admin.revoke_tokens(MEMBER)
    async with connect(sys.argv[2], token=await admin.admin.create_token(MEMBER)) as member:
        show("a created player", await member.whoami())


async def each_rule(host, guest):
    variant = Rules.of(target=1, napola=True, re_bello=True, kings_redeal=False, leftovers="last_player")
    for rules in (variant, *(Rules.of(preset, target=1) for preset in PRESETS)):
        async with host.play() as hosts, guest.play(turns_only=True) as guests:
            invitees = [GUEST] * (rules.seats - 1)
            clock = TimeControl(600, 2) if rules is variant else None
            created = await host.create_match(*invitees, rules=rules, seed=7, time_control=clock)
            show(rules.preset, created)
            await asyncio.gather(play_out(hosts), play_out(guests))
        await show_finished(rules.preset, host, guest, created.match.id)


async def lobby(host, guest, admin):
    queued = await host.find_match(rules=SHORT, time_control=TimeControl(777))
    found = await guest.find_match(rules=SHORT, time_control=TimeControl(777))
    show("the queue", (found.match.id == queued.match.id, found.match.status, sorted(found.match.players)))
    await admin.admin.abort_match(found.match.id, "maintenance")
    show("aborted", (await guest.get_match(found.match.id)).match.outcome)

    declined = (await host.create_match(GUEST, private=True, seed=7)).match.id
    await refused("an unknown match", guest.get_match(declined + "x"))
    await guest.leave_match(declined)
    show("declined", await host.get_match(declined))

    late = (await host.create_match(seed=7, time_control=TimeControl(1))).match.id
    await guest.join_match(late)
    show("out of time", [update async for update in host.watch(late)][-1].match.outcome)
    await refused("an unknown player", host.create_match("nobody" + SUFFIX))


async def single_calls(host, guest):
    match_id = (await host.create_match(seed=7)).match.id
    await refused("not started", host.make_move(match_id, 1, Move.parse("AD")))
    show("an open seat", await guest.join_match(match_id))
    mover, waiter = (host, guest) if (await host.get_match(match_id)).view.legal_moves else (guest, host)
    move = (await mover.get_match(match_id)).view.legal_moves[0]
    other = Move.parse(str((await waiter.get_match(match_id)).view.hand[0]))
    await refused("out of turn", waiter.make_move(match_id, 1, other))
    await refused("another's card", mover.make_move(match_id, 1, other))
    await refused("a later turn", mover.make_move(match_id, 9, move))
    show("a move and its retry", [await mover.make_move(match_id, 1, move) for _ in range(2)])
    await refused("an early record", guest.export_record(match_id))
    show("in play", [match async for match in guest.list_matches(mine=True, statuses=[MatchStatus.PLAYING])])
    show("resignation", await guest.resign(match_id, "arrivederci"))
    await show_finished("resigned", host, guest, match_id)
    await refused("over", host.make_move(match_id, 2, move))


async def ladders(host, guest):
    async with host.play() as hosts, guest.play() as guests:
        terms = {"rules": SHORT, "seed": 7, "time_control": TimeControl(600)}
        ladder = await host.ladders.create(HOST, GUEST, pairs=2, **terms)
        await guest.ladders.join(ladder.id)
        await asyncio.gather(play_out(hosts, 4), play_out(guests, 4))
    for client in (host, guest):
        finished = await client.ladders.get(ladder.id)
        entrants = [each._replace(connected=None, thinking_alone=None) for each in finished.entrants]
        show("ladder", finished._replace(entrants=entrants))
        show("results", [result async for result in client.ladders.results(ladder.id)])

    ladder = await host.ladders.create(
        GUEST, MEMBER, pairs=9, format=LadderFormat.GAUNTLET, sprt=Sprt(0, 20), supervised=True
    )
    supervised = await host.ladders.supervise(ladder.id, ladder.run + 1)
    show("supervised", (supervised.format, supervised.status, supervised.sprt, supervised.run))
    await refused("not its creator", guest.ladders.stop(ladder.id))
    await host.ladders.stop(ladder.id)
    show("stopped", (await guest.ladders.get(ladder.id)).status)

    permanent = await guest.ladders.leaderboard("classic")
    show("leaderboard", (permanent.format, permanent.rules, permanent.time_control))
    await guest.ladders.join(permanent.id)
    await guest.ladders.leave(permanent.id, "enough")
    entrants = (await host.ladders.leaderboard("classic")).entrants
    show("left", [bool(each.withdrawal) for each in entrants if each.player == GUEST])


async def main(host_server, guest_server, admin_token):
    async with (
        connect(host_server) as host,
        connect(guest_server) as guest,
        connect(host_server, token=admin_token) as admin,
    ):
        await players(host, guest, admin)
        await each_rule(host, guest)
        await lobby(host, guest, admin)
        await single_calls(host, guest)
        await ladders(host, guest)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
