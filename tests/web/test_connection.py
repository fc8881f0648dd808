"""No game is lost, whatever happens to the page, the network or the server."""

import signal

import pytest
from playwright.sync_api import expect

from tests.harness import wait_until
from tests.server.calls import register
from tests.web.visitor import play_by_calls

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

NOTICE = "Reconnecting"


def against_a_caller(visitor, **terms):
    """Starts a match in which the visitor is to move. Gives the opponent."""
    opponent, caller = register(visitor.server), visitor.become_guest().caller
    match_id = caller.CreateMatch(invitees=[opponent.name], **terms).snapshot.match.id
    opponent.JoinMatch(match_id=match_id)
    play_by_calls(match_id, caller, opponent, until=lambda view: view.turn > 2 and view.seat == 0)
    visitor.link("Your turn").click()
    return opponent


def test_reload_back_and_a_second_tab_come_back_to_the_same_position(visit):
    anna = visit()
    opponent = against_a_caller(anna)
    position, first_tab = anna.position(), anna.page
    anna.page.reload()
    assert anna.position() == position
    anna.page.go_back()
    anna.sees("Your matches")
    anna.page.go_forward()
    assert anna.position() == position

    anna.page = anna.context.new_page()
    anna.open().link("Your turn").click()
    assert anna.position() == position
    anna.play_a_card()
    play_by_calls(anna.match_id, opponent, anna.caller, until=lambda view: view.turn == position[0] + 2)
    later = anna.position()
    anna.page = first_tab
    assert anna.position() == later != position


def test_a_lost_network_is_shown_and_what_happened_meanwhile_arrives(visit):
    anna = visit()
    opponent = against_a_caller(anna)
    anna.wait_for("play")
    anna.context.set_offline(True)
    anna.sees(NOTICE)
    expect(anna.hand.first).to_be_disabled()
    opponent.Resign(match_id=anna.match_id)
    anna.context.set_offline(False)
    expect(anna.heading("You won")).to_be_visible()
    expect(anna.page.get_by_text(NOTICE)).to_be_hidden()


def test_a_move_whose_answer_is_lost_is_sent_again_and_played_once(visit):
    anna = visit()
    against_a_caller(anna)
    turn, _ = anna.position()

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    anna.page.route("**/MakeMove", lose_the_answer, times=1)
    with anna.page.expect_response("**/MakeMove") as repeated:
        anna.play_a_card()
    assert repeated.value.ok
    assert anna.caller.snapshot(anna.match_id).view.turn == turn + 1
    expect(anna.page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("how", ["heartbeats stop", "the phone wakes"])
def test_a_silently_dead_connection_is_replaced(visit, how):
    anna, sockets = visit(None), []

    def connect(socket):
        sockets.append(socket.connect_to_server())

    anna.page.route_web_socket("**/Play", connect)
    anna.page.clock.install()
    opponent = against_a_caller(anna.open())
    anna.wait_for("play")
    sockets[-1].on_message(lambda _: None)
    opponent.Resign(match_id=anna.match_id)
    if how == "heartbeats stop":
        anna.page.clock.fast_forward(31_000)
    else:  # the date has moved on, and the timers have not
        anna.page.clock.set_system_time(anna.page.evaluate("Date.now() / 1000") + 600)
        anna.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(anna.heading("You won")).to_be_visible(timeout=20_000)  # sooner than three real heartbeats


def test_two_browsers_play_each_other_through_a_crash_and_a_restart(visit, start_server):
    server = start_server(http=True)
    anna = visit(server=server)
    anna.sees("Invite a friend")
    expect(anna.button("Play now")).to_be_hidden()  # this server has no house bots
    anna.link("Choose a game").click()
    anna.page.get_by_label("Points to win").fill("1")
    anna.choose("10 min")
    anna.button("Get the link").click()
    match_id = anna.match_id
    bruno = visit(f"#match={match_id}", server=server)
    bruno.button("Take a seat").click()
    expect(bruno.hand).to_have_count(3)
    players = [anna, bruno]
    if bruno.caller.snapshot(match_id).view.legal_moves:
        players.reverse()

    for stop in signal.SIGKILL, signal.SIGTERM:
        for player in players:
            player.play_a_card()
        wait_until(lambda: players[0].caller.snapshot(match_id).view.legal_moves)
        position = players[0].position()
        server.stop(stop)
        for player in players:
            player.sees(NOTICE)
        server.start()
        assert players[0].position() == position
    for player in players:
        player.play_a_card()
    expect(players[0].table).to_have_attribute("data-turn", "7")

    outcome = play_by_calls(match_id, anna.caller, bruno.caller).match.outcome
    for side, player in enumerate([anna, bruno]):
        player.wait_for("over")
        expect(player.heading("You won" if outcome.winner == side else "You lost")).to_be_visible()
