"""What players can do about their own name and totals."""

import re
import uuid

from tests.harness import unique
from tests.server.calls import Caller, refused


def test_a_guest_gets_a_made_up_name_and_can_change_what_people_see(server, anyone, bruno):
    request = {"make_up_name": True, "request_id": str(uuid.uuid4())}
    answer = anyone.Register(**request)
    assert re.fullmatch("player-[a-z2-7]{5}", answer.name)
    assert anyone.Register(**request) == answer
    guest = Caller(server, answer.token)
    match_id = guest.CreateMatch().snapshot.match.id
    assert guest.ChangeDisplayName(display_name="  Kovács   Éva ").display_name == "Kovács Éva"
    assert bruno.snapshot(match_id).match.seats[0].display_name == "Kovács Éva"
    assert guest.GetCaller().may_change_display_name
    with refused("INVALID_NAME", "at most 64"):
        guest.ChangeDisplayName(display_name="x" * 65)
    with refused("INVALID_NAME"):
        anyone.Register(display_name="Éva")
    assert anyone.Register(make_up_name=True, display_name="Éva").name.startswith("eva-")


def test_a_backends_user_keeps_the_name_that_it_gave(server, admin):
    user = Caller(server, admin.CreatePlayer(external_id=unique(), display_name="Anna").token)
    assert not user.GetCaller().may_change_display_name
    with refused("NOT_ALLOWED", "backend"):
        user.ChangeDisplayName(display_name="Bruno")


def test_a_player_gets_their_own_totals_at_once(anna, bruno, table):
    bruno.Resign(match_id=table.id)
    [totals] = anna.GetCaller(totals=True).totals
    assert (totals.preset, totals.matches, totals.wins) == ("family", 1, 1)
    assert not anna.GetCaller().totals
