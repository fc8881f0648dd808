"""The ways into a match, and out of it."""

import re

import pytest
from playwright.sync_api import expect

from scopa.engine import PRESETS
from scopa.v1.match_pb2 import MATCH_STATUS_PLAYING, MATCH_STATUS_WAITING, TERMINATION_SCORE
from tests.harness import unique, wait_until
from tests.server.calls import Caller, PlayStream, register
from tests.web.tour import named_player
from tests.web.visitor import play_by_calls

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]


def test_two_taps_lead_from_the_first_page_to_a_first_card_even_without_https(visit):
    anna = visit(host="home.test", has_touch=True)
    assert anna.page.evaluate("isSecureContext") is False
    anna.button("Play now").tap()
    card = anna.hand.first.get_attribute("data-card")
    anna.hand.first.tap()
    anna.finish_capture()
    expect(anna.hand.and_(anna.page.locator(f"[data-card='{card}']"))).to_have_count(0)
    assert [seat.player for seat in anna.caller.snapshot(anna.match_id).match.seats][1:] == ["greedy"]


def test_a_double_tap_starts_one_match_and_plays_one_card(visit):
    anna = visit()
    anna.button("Play now").dblclick()
    turn, _ = anna.position()
    [match] = anna.caller.ListMatches(mine=True).matches
    anna.hand.first.dblclick()
    anna.finish_capture()
    wait_until(lambda: anna.position()[0] > turn)
    assert anna.caller.snapshot(match.id).view.turn == turn + 2


def test_every_preset_can_be_chosen_and_played(visit):
    anna = visit()
    for preset, rules in PRESETS.items():
        anna.open("#new").page.get_by_role("radio").and_(anna.page.locator(f"[value={preset}]")).check()
        anna.button("Deal the cards").click()
        anna.play_a_card()
        caller, match_id = anna.caller, anna.match_id
        wait_until(lambda: len(caller.snapshot(match_id).view.hand) == rules.hand_size - 1)  # noqa: B023
        played = caller.snapshot(match_id).match.rules
        assert (played.preset, played.target) == (preset, rules.target)
        assert anna.fits_the_window(), preset
        caller.Resign(match_id=match_id)


def test_a_match_on_chosen_terms_leads_to_the_history_and_to_a_replay_with_a_link(visit):
    anna = visit("#new")
    anna.choose("Easy", "30 sec a move")
    anna.page.get_by_label("Points to win").fill("1")
    anna.page.get_by_label("Napola").check()
    anna.button("Deal the cards").click()
    match_id = anna.match_id
    match = play_by_calls(match_id, anna.caller).match
    assert (match.seats[1].player, match.rules.target, match.rules.napola) == ("random", 1, True)
    assert (match.time_control.turn_limit_ms, match.outcome.termination) == (30_000, TERMINATION_SCORE)

    anna.wait_for("over")
    won = match.outcome.winner == 0
    result = anna.page.get_by_role("dialog", name="You won" if won else "You lost")
    expect(result.locator("dd")).to_have_text([str(total) for total in match.outcome.totals])

    anna.open("#history")
    expect(anna.page.get_by_role("region", name="Totals").locator("dd").last).to_have_text(f"{won:.0%}")
    anna.link("Against Easy bot").click()
    anna.sees("as dealt")
    for key in "Right", "Right", "Right", "Left":
        anna.page.keyboard.press(f"Arrow{key}")
    anna.page.wait_for_url("**&at=2")
    stranger = visit(f"#replay={match_id}&at=2")
    stranger.sees("move 2 of 36")


def test_a_link_outlives_its_page_and_the_match_waits_until_both_are_there(visit):
    anna = visit(host="home.test")
    anna.link("Invite a friend").click()
    anna.button("Get the link").click()
    anna.button("Copy link").click()
    match_id, caller = anna.match_id, anna.caller
    anna.link("Rules").click()
    anna.button("Settings").click()
    anna.page.get_by_label("Your name").press("Control+v")
    expect(anna.page.get_by_label("Your name")).to_have_value(f"http://{anna.address}/#match={match_id}")
    anna.page.goto("about:blank")
    assert caller.snapshot(match_id).match.wait_timeout_ms == 86_400_000
    assert match_id not in [match.id for match in register(anna.server).ListMatches().matches]

    bruno = visit(f"#match={match_id}")
    bruno.page.get_by_label("Your name").fill("Bruno")
    bruno.page.keyboard.press("Enter")
    expect(bruno.heading("Waiting for")).to_be_visible()
    anna.open().sees("Against Bruno")
    anna.link("Against Bruno").click()
    for player in anna, bruno:
        expect(player.hand).to_have_count(3)
    bruno.page.close()
    expect(anna.table).to_contain_text("Disconnected")


def test_an_unattended_tab_does_not_start_the_match(visit, server):
    anna = visit(None)
    anna.page.clock.install()
    anna.open("#new=table").button("Open the table").click()
    anna.sees("Your table is ready")
    anna.page.clock.fast_forward("03:00")
    bruno = register(server)
    bruno.JoinMatch(match_id=anna.match_id)
    anna.sees("Everyone is here")
    expect(anna.page).to_have_title(re.compile("^●"))
    assert bruno.snapshot(anna.match_id).match.status == MATCH_STATUS_WAITING
    anna.page.keyboard.press("Shift")
    expect(anna.hand).to_have_count(3)


def test_a_partnership_is_filled_with_friends_and_a_bot(visit, server):
    anna, carla = visit("#new=friends"), register(server)
    anna.choose("Scopone")
    anna.button("Get the link").click()
    bruno = visit(f"#match={anna.match_id}")
    bruno.button("Sit here").first.click()
    expect(anna.button("Add player")).to_have_count(2)

    anna.button("Add player").first.click()
    for name in "nobody-at-all", f" {carla.name.upper()} ":
        anna.page.get_by_label("Player name").fill(name)
        anna.button("Invite").click()
        anna.sees("Nobody has that player name" if name == "nobody-at-all" else "(not here yet)")
    anna.button("Add player").click()
    anna.button("Easy bot").click()
    carla.JoinMatch(match_id=anna.match_id)

    expect(bruno.hand).to_have_count(9)
    names = [anna.caller.GetCaller().name, carla.name, bruno.caller.GetCaller().name, "random"]
    assert [seat.player for seat in carla.snapshot(anna.match_id).match.seats] == names


def test_a_guest_is_invited_by_the_name_that_the_page_shows(visit, server):
    anna, guest = visit("#new=friends"), Caller(server, Caller(server).Register(make_up_name=True).token)
    anna.button("Get the link").click()
    anna.button("Add player").click()
    shown = guest.GetCaller().name.replace("player-", "Guest ")
    anna.page.get_by_label("Player name").fill(shown)
    anna.button("Invite").click()
    anna.sees(f"Waiting for {shown}")


def test_the_queue_finds_an_opponent_while_the_player_reads_the_rules(visit, server):
    anna = visit()
    anna.link("Find an opponent").click()
    anna.choose("10 min")
    anna.button("Join the queue").click()
    anna.sees("Looking for players")
    anna.link("Rules").click()
    bruno = register(server)
    match_id = bruno.FindMatch(time_control={"reserve_ms": 600_000, "increment_ms": 5000}).snapshot.match.id
    if (view := bruno.snapshot(match_id).view).legal_moves:
        bruno.MakeMove(match_id=match_id, turn=view.turn, move=view.legal_moves[0])
    anna.link("A match is waiting for you").click()
    anna.wait_for("play")
    assert anna.match_id == match_id


def test_an_open_table_is_joined_from_the_list_and_watched_from_it(visit, server):
    anna, name = visit("#tables"), unique("Host")
    host = named_player(server, name)
    match_id = host.CreateMatch().snapshot.match.id
    anna.link(name).click()
    anna.button("Take a seat").click()
    expect(anna.hand).to_have_count(3)

    spectator = visit("#tables")
    spectator.link(name).click()
    expect(spectator.heading("Watching")).to_be_visible()
    expect(spectator.hand).to_have_count(0)
    expect(spectator.button("Resign")).to_have_count(0)
    play_by_calls(match_id, host, anna.caller, until=lambda view: view.turn == 3)
    expect(spectator.table).to_have_attribute("data-turn", "3")
    anna.resign()
    spectator.wait_for("over")
    expect(spectator.heading(f"{name} won")).to_be_visible()


def test_resigning_asks_first_and_a_rematch_can_be_declined_and_offered_again(visit, server):
    anna, bruno = visit(), visit()
    for player in anna, bruno:
        player.become_guest()
    match_id = anna.caller.CreateMatch(invitees=[bruno.caller.GetCaller().name]).snapshot.match.id
    bruno.button("Accept").click()
    anna.link("Against").click()
    anna.button("Resign").click()
    anna.button("Keep playing").click()
    assert anna.caller.snapshot(match_id).match.status == MATCH_STATUS_PLAYING

    anna.resign()
    anna.sees("You resigned")
    anna.button("Rematch").click()
    bruno.button("Decline").click()
    anna.sees("declined")
    anna.open(f"#match={match_id}").button("Rematch").click()
    bruno.button("Accept the rematch").click()
    for player in anna, bruno:
        player.page.wait_for_url(lambda url: match_id not in url)
        player.wait_for("play", "wait")
    assert anna.match_id == bruno.match_id


def test_a_game_is_started_played_and_resigned_by_keyboard_alone(visit):
    anna = visit()
    keyboard = anna.page.keyboard

    def press_on(target):
        target.wait_for()
        for _ in range(30):
            if target.evaluate("each => each === document.activeElement"):
                return keyboard.press("Enter")
            keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    press_on(anna.link("Choose a game"))
    expect(anna.heading("New match")).to_be_focused()
    for key in "Tab", "Tab", "ArrowLeft":
        keyboard.press(key)
    press_on(anna.button("Deal the cards"))
    expect(anna.table).to_have_attribute("data-state", "play")
    keyboard.press("ArrowRight")
    expect(anna.hand.first).to_be_focused()
    keyboard.press("Enter")
    while anna.table.get_attribute("data-state") == "choose":
        press_on(anna.table.locator("[data-option]").first)
    expect(anna.hand).to_have_count(2)
    press_on(anna.button("Resign"))
    press_on(anna.page.get_by_role("dialog").get_by_role("button", name="Resign"))
    expect(anna.page.get_by_role("dialog", name="You lost")).to_contain_text("Easy bot")


def test_standings_follow_a_ladder_and_lead_to_each_match(visit, server):
    carla = named_player(server, "Carla")
    terms = {"players": [carla.name, "random"], "pairs": 1, "rules": {"target": 1}, "listed": True}
    ladder_id = carla.CreateLadder(**terms).ladder.id
    anna = visit("#ladders")
    anna.page.locator(f"[href$='{ladder_id}']").click()
    anna.sees("0 of 2 played")

    def in_play():
        return carla.ListMatches(mine=True, statuses=[MATCH_STATUS_PLAYING]).matches

    carla.JoinLadder(ladder_id=ladder_id)
    with PlayStream(carla):
        running = wait_until(in_play)
        expect(anna.link("Watch").first).to_have_attribute("href", re.compile("#match="))
        carla.Resign(match_id=running[0].id)
        carla.Resign(match_id=wait_until(in_play)[0].id)
    expect(anna.page.get_by_role("row", name="Easy bot")).to_contain_text("2 / 2")
    anna.link("Carla resigned").first.click()
    expect(anna.heading("Replay")).to_be_visible()


def test_a_long_history_is_shown_a_page_at_a_time(visit, server):
    anna, bruno = visit().become_guest(), register(server)
    caller = anna.caller
    for _ in range(23):
        match_id = caller.CreateMatch(invitees=[bruno.name]).snapshot.match.id
        bruno.JoinMatch(match_id=match_id)
        bruno.Resign(match_id=match_id)
    anna.link("History").click()
    expect(anna.link("You won")).to_have_count(20)
    anna.button("Show more").click()
    expect(anna.link("You won")).to_have_count(23)
    expect(anna.button("Show more")).to_be_hidden()
