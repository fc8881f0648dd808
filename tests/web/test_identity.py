"""Guests, a backend's users, and their names."""

import pytest
from playwright.sync_api import expect

from tests.harness import ADMIN_TOKEN
from tests.server.calls import Caller
from tests.server.tokens import Key, jwt_flags, key_set
from tests.web.tour import named_player

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]


def test_a_token_in_the_address_is_removed_serves_one_tab_and_leaves_the_guest_alone(visit, server):
    visitor, user = visit().become_guest("Guest"), named_player(server, "Éva")
    stored = visitor.page.evaluate("({...localStorage})")
    match_id = user.CreateMatch(invitees=["greedy"], private=True).snapshot.match.id
    visitor.page = visitor.context.new_page()
    visitor.open(f"#token={user.token}&match={match_id}")
    assert visitor.page.url == f"http://{visitor.address}/#match={match_id}"
    visitor.page.reload()
    expect(visitor.hand).to_have_count(3)
    visitor.link("First page").click()
    visitor.sees("Your seat is ready, Éva.")
    assert visitor.page.evaluate("({...localStorage})") == stored

    visitor.page = visitor.context.new_page()
    visitor.open().sees("Your seat is ready, Guest.")
    for wrong in "unknown", "not%20a%20token%E2%80%A6":
        visitor.open(f"#token={wrong}").sees("does not recognize your sign-in")
        assert "token" not in visitor.page.url
        visitor.button("Continue without this sign-in").click()
        visitor.sees("Your seat is ready, Guest.")


def test_a_revoked_guest_is_told_and_may_start_afresh(visit, server):
    anna = visit().become_guest()
    token = anna.caller.token
    Caller(server, ADMIN_TOKEN).RevokeTokens(name=anna.caller.GetCaller().name)
    anna.sees("Cannot sign you in")
    assert anna.caller.token == token
    anna.button("Start afresh as a new guest").click()
    anna.button("Play now").click()
    expect(anna.hand).to_have_count(3)


def test_a_managed_server_offers_only_the_matches_that_its_backend_starts(visit, start_server, tmp_path):
    key = Key()
    (tmp_path / "keys.json").write_text(key_set(key))
    server = start_server("--policy=managed", *jwt_flags(tmp_path / "keys.json"), http=True)
    eva = visit("#new", server=server)
    eva.sees("This server takes no guests")
    eva.open(f"#token={key.sign('eva', name='Kovács Éva', exp=1)}").sees("Your sign-in has expired")
    eva.open(f"#token={key.sign('eva', name='Kovács Éva')}").sees("started by the site that sent you")
    expect(eva.link("Invite a friend")).to_be_hidden()
    eva.button("Settings").click()
    eva.sees("Language")
    expect(eva.page.get_by_label("Your name")).to_be_hidden()
    eva.button("Done").click()

    admin = Caller(server, ADMIN_TOKEN)
    admin.CreatePlayer(name="bruno")
    admin.StartMatch(players=["id:eva", "bruno"])
    eva.link("Against bruno").click()
    eva.resign()
    eva.sees("You lost")
    expect(eva.button("Rematch")).to_be_hidden()


def test_names_stay_text_fit_the_page_and_tell_namesakes_apart(visit, server):
    markup = "<img src=x onerror=alert(1)><b>" + "W" * 30
    anna, namesake = visit().become_guest(markup), named_player(server, markup)
    match_id = namesake.CreateMatch(invitees=[anna.caller.GetCaller().name]).snapshot.match.id

    def check():
        anna.sees(f"{markup} ({namesake.name})")
        expect(anna.page.locator("img")).to_have_count(0)
        assert anna.fits_the_window()

    check()
    anna.link("Challenge").click()
    anna.button("Let’s play").wait_for()
    check()
    anna.button("Let’s play").click()
    anna.table.wait_for()
    check()
    namesake.Resign(match_id=match_id)
    anna.sees("You won")
    check()
    anna.open("#history").sees("Win rate")
    check()


def test_the_language_comes_from_the_browser_and_settings_are_kept(visit):
    anna = visit("#match=gone", locale="hu-HU")
    anna.sees("Nincs ilyen játszma")
    anna.button("Beállítások").click()
    anna.choose("Italiano", "Francesi", "Scuri")
    anna.page.reload()
    anna.sees("Partita non trovata")
    expect(anna.page.locator("html")).to_have_attribute("lang", "it")
    expect(anna.page.locator("html")).to_have_css("color-scheme", "dark")
    anna.link("Regole").click()
    expect(anna.page.get_by_role("main")).to_contain_text("quadri")


def test_a_refusal_by_the_policy_is_explained(visit):
    anna = visit().become_guest()
    for _ in range(5):
        anna.caller.CreateMatch(invitees=["random"])
    anna.button("Play now").click()
    expect(anna.page.get_by_role("alert")).to_contain_text("too many unfinished matches")
