"""Lasting invitations, choosing and giving seats, and rematches."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from scopa.engine import PRESETS
from scopa.server.matches import decisions
from scopa.server.matches.decisions import Moment
from scopa.server.matches.state import State
from scopa.server.store.specs import Spec
from scopa.v1 import match_pb2 as pb
from tests.harness import wait_until
from tests.server.calls import PlayStream, Table, refused, updates

DAY_MS, MINUTE_MS = 86_400_000, 60_000


def create(player, preset="family", **fields):
    return player.CreateMatch(rules={"preset": preset}, **fields).snapshot.match.id


def seats(snapshot):
    return [(seat.player, seat.joined) for seat in snapshot.match.seats]


def test_a_lasting_invitation_starts_only_when_its_creator_is_back(anna, bruno, anyone):
    match_id = create(anna, wait_timeout_ms=DAY_MS, unlisted=True, time_control={"reserve_ms": MINUTE_MS})
    assert anyone.snapshot(match_id).match.wait_timeout_ms == DAY_MS
    with PlayStream(anna) as stream:
        stream.until(lambda: stream.updates)
        for _ in range(2):
            waiting = bruno.JoinMatch(match_id=match_id).snapshot
            assert (waiting.match.status, waiting.invited) == (pb.MATCH_STATUS_WAITING, False)
            assert seats(waiting) == [(anna.name, False), (bruno.name, True)]
        stream.until(lambda: stream.updates[-1].snapshot.invited)
        assert stream.updates[-2].event.player_invited.player == anna.name
    with PlayStream(anna, resume=[{"match_id": match_id, "after_sequence": 1}]) as stream:
        stream.until(lambda: stream.updates and stream.updates[-1].snapshot.invited)
        assert not stream.command(join_match={"match_id": match_id}).HasField("error")
    started = bruno.snapshot(match_id)
    assert (started.match.status, started.view.clocks_ms) == (pb.MATCH_STATUS_PLAYING, [MINUTE_MS] * 2)


def test_a_lasting_invitation_outlives_a_friend_who_leaves(anna, bruno, carla):
    match_id = create(anna, wait_timeout_ms=DAY_MS)
    bruno.JoinMatch(match_id=match_id)
    bruno.LeaveMatch(match_id=match_id)
    assert seats(anna.snapshot(match_id)) == [(anna.name, True), ("", False)]
    carla.JoinMatch(match_id=match_id)
    anna.LeaveMatch(match_id=match_id)
    assert carla.snapshot(match_id).match.outcome.cause == pb.CAUSE_LEFT
    with refused("INVALID_REQUEST", "at most 86400000"):
        create(anna, wait_timeout_ms=DAY_MS + 1)


def test_a_house_bot_is_seated_at_once_in_as_many_seats_as_it_is_given(anna):
    match_id = create(anna, "scopone", wait_timeout_ms=DAY_MS, invitees=["greedy"])
    for seat in (2, 3):
        anna.InviteToSeat(match_id=match_id, seat=seat, player="Greedy")
    assert seats(anna.snapshot(match_id)) == [(anna.name, False), *[("greedy", True)] * 3]
    anna.JoinMatch(match_id=match_id)
    wait_until(lambda: anna.snapshot(match_id).view.legal_moves)


def test_whoever_joined_a_lasting_invitation_over_a_minute_ago_has_to_confirm():
    spec = Spec(
        id="", created_ms=0, rules=PRESETS["scopone"], seed=bytes(32), reserved=("a", "", "", ""),
        time_control=None, wait_timeout_ms=DAY_MS, idle_timeout_ms=DAY_MS, lasting=True,
    )  # fmt: skip
    state = State.initial(spec)
    for minute, player, unconfirmed in [
        *((0, "a", ""), (1, "b", ""), (300, "c", ""), (300.5, "d", "ab")),
        *((600, "a", "b"), (600.5, "b", "cd"), (600.6, "c", "d"), (600.9, "d", "")),
    ]:
        assert state.match is None
        now = Moment(round(minute * MINUTE_MS), 0)
        if player != "a":
            assert decisions.remove_gone("a", player, state, now) == state.sequence
        state, _ = state.apply(decisions.join(player, state, now))
        assert "".join(filter(state.is_invited, "abcd")) == unconfirmed
        assert state.match or state.check_at == DAY_MS
    assert state.match and state.since == now.at


def test_an_unlisted_match_is_in_no_list_but_open_to_whoever_has_its_id(anna, bruno, anyone):
    unlisted, table, challenge = (
        create(anna, **fields) for fields in ({"unlisted": True}, {}, {"invitees": [bruno.name]})
    )
    tables = [match.id for match in anyone.ListMatches(open_seat=True).matches]
    assert table in tables and not {unlisted, challenge} & {*tables}
    assert {match.id for match in anna.ListMatches(mine=True, open_seat=True).matches} == {unlisted, table}
    bruno.JoinMatch(match_id=unlisted)
    bruno.Resign(match_id=unlisted)
    assert unlisted not in [match.id for match in anyone.ListMatches().matches]
    assert anyone.GetReplay(match_id=unlisted).replay.match.unlisted


def test_a_friend_chooses_a_seat_and_the_creator_gives_away_the_others(anna, bruno, carla):
    match_id = create(anna, "scopone")
    assert seats(bruno.JoinMatch(match_id=match_id, seat=2).snapshot)[2] == (bruno.name, True)
    with refused("MATCH_FULL", "seat 2"):
        carla.JoinMatch(match_id=match_id, seat=2)
    with refused("INVALID_REQUEST", "from 0 to 3"):
        carla.JoinMatch(match_id=match_id, seat=4)
    for reason, caller, seat, player in [
        ("NOT_MATCH_CREATOR", bruno, 1, carla.name),
        ("NOT_SEATED", carla, 1, carla.name),
        ("ALREADY_SEATED", anna, 1, bruno.name),
        ("MATCH_FULL", anna, 2, carla.name),
        ("INVALID_REQUEST", anna, 4, carla.name),
        ("INVALID_REQUEST", anna, 1, " "),
        ("PLAYER_NOT_FOUND", anna, 1, "nobody-at-all"),
    ]:
        with refused(reason):
            caller.InviteToSeat(match_id=match_id, seat=seat, player=player)
    with PlayStream(carla) as stream:
        first, retry = (anna.InviteToSeat(match_id=match_id, seat=3, player=carla.name) for _ in range(2))
        assert first.snapshot.sequence == retry.snapshot.sequence
        stream.until(lambda: stream.updates)
        assert stream.updates[0].snapshot.invited
    carla.LeaveMatch(match_id=match_id)
    assert seats(anna.snapshot(match_id)) == [(anna.name, True), ("", False), (bruno.name, True), ("", False)]


def test_a_deleted_player_is_erased_from_an_invitation_that_they_declined(anna, bruno, carla, admin):
    match_id = create(anna)
    anna.InviteToSeat(match_id=match_id, seat=1, player=bruno.name)
    bruno.LeaveMatch(match_id=match_id)
    admin.DeletePlayer(name=bruno.name)
    for ending in (lambda: carla.JoinMatch(match_id=match_id), lambda: carla.Resign(match_id=match_id)):
        ending()
        stream = anna.WatchMatch(match_id=match_id, after_sequence=1)
        assert next(updates(stream)).event.player_invited.player.startswith("deleted~")
        stream.cancel()


def test_both_players_offering_a_rematch_at_once_get_one_match(anna, bruno, carla):
    table = Table(anna, bruno, time_control={"reserve_ms": MINUTE_MS}, unlisted=True)
    with refused("MATCH_NOT_OVER"):
        anna.Rematch(match_id=table.id)
    anna.Resign(match_id=table.id)
    with refused("NOT_SEATED"):
        carla.Rematch(match_id=table.id)
    with ThreadPoolExecutor() as pool:
        offers = pool.map(lambda player: player.Rematch(match_id=table.id), [anna, bruno] * 2)
        [match_id] = {offer.snapshot.match.id for offer in offers}
    old, new = anna.snapshot(table.id).match, anna.snapshot(match_id).match
    assert (new.status, new.rematch_of, new.unlisted) == (pb.MATCH_STATUS_PLAYING, table.id, True)
    assert (new.seats, new.rules, new.time_control) == (old.seats, old.rules, old.time_control)
    assert not new.seed_chosen and new.seed_hash != old.seed_hash


def test_a_declined_rematch_can_be_offered_again(anna, bruno, table):
    anna.Resign(match_id=table.id)
    offer = bruno.Rematch(match_id=table.id).snapshot.match.id
    assert anna.snapshot(offer).invited
    anna.LeaveMatch(match_id=offer)
    for player in (anna, bruno):
        assert player.Rematch(match_id=table.id).snapshot.match.outcome.cause == pb.CAUSE_DECLINED
    anna.Rematch(match_id=offer)
    again = bruno.Rematch(match_id=offer).snapshot.match
    assert (again.status, again.rematch_of) == (pb.MATCH_STATUS_PLAYING, table.id)


@pytest.mark.parametrize("call", ["Rematch", "InviteToSeat", "ChangeDisplayName"])
def test_these_calls_need_a_token(anyone, call):
    with refused("TOKEN_MISSING"):
        getattr(anyone, call)()
