import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import grpc
import httpx
import jwt
import pytest

from scopa.client import MatchStatus, connect
from tests.harness import ADMIN_TOKEN, Server, free_port, scopa, unique, wait_until
from tests.server.calls import Caller, PlayStream, refused, register
from tests.server.tokens import AUDIENCE, ISSUER, Key, jwt_flags, key_set

KEY = Key()


@pytest.fixture(scope="module")
def keys_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("jwts") / "jwks.json"
    path.write_text(key_set(KEY), encoding="utf-8-sig")
    return path


@pytest.fixture(scope="module")
def server(keys_file):
    started = Server(keys_file.parent, *jwt_flags(keys_file), "--registration", "admin", http=True).start()
    yield started
    assert started.stop() == 0
    assert [line for line in started.log() if line["level"] == "error"] == []


def accepts(server, token):
    try:
        return Caller(server, token).GetCaller()
    except grpc.RpcError:
        return None


def test_the_first_tokens_of_a_user_create_one_player(server):
    subject = unique("auth0|5f7c")
    tokens = [KEY.sign(subject, name="Kovács Éva", jti=str(number)) for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda token: Caller(server, token).GetCaller(), tokens))
    [name] = {answer.name for answer in answers}
    assert name.startswith("kovacs_eva-")
    assert (answers[0].external_id, answers[0].display_name) == (subject, "Kovács Éva")


def test_only_a_newer_token_changes_the_display_name(server):
    subject, now = unique("user"), int(time.time())
    for claims, shown in [
        ({"name": "First", "iat": now - 20}, "First"),
        ({"name": "D'Angelo\x1b[2J\n\u202e!", "iat": now - 10}, "D'Angelo [2J !"),
        ({"name": "Old", "iat": now - 30}, "D'Angelo [2J !"),
        ({"name": 7}, "D'Angelo [2J !"),
        ({"name": "x" * 100}, "x" * 64),
    ]:
        assert accepts(server, KEY.sign(subject, **claims)).display_name == shown


def test_each_bad_token_is_refused_with_its_cause(server, admin):
    now = int(time.time())
    claims = {"iss": ISSUER, "aud": AUDIENCE, "sub": "refused", "exp": now + 600}
    for token, reason, cause in [
        (KEY.sign("refused", exp=now - 1), "TOKEN_EXPIRED", "fetch another"),
        (KEY.sign("refused", exp=now - 3600), "TOKEN_EXPIRED", "fetch another"),
        (jwt.encode(claims, None, "none"), "TOKEN_INVALID", "unsigned"),
        (jwt.encode(claims, key_set(KEY)[10:50], "HS256", {"kid": KEY.id}), "TOKEN_INVALID", "algorithm"),
        (Key(KEY.id).sign("refused"), "TOKEN_INVALID", "signature"),
        (Key().sign("refused"), "TOKEN_INVALID", "key"),
        (KEY.sign("refused", aud="other"), "TOKEN_INVALID", "audience"),
        (KEY.sign("refused", iss=ISSUER[:-1]), "TOKEN_INVALID", "issuer"),
        (KEY.sign("refused", nbf=now + 600), "TOKEN_INVALID", "not valid yet"),
        (KEY.sign("refused", exp=None), "TOKEN_INVALID", "exp"),
        (KEY.sign("refused", exp=float("inf")), "TOKEN_INVALID", ""),
        (KEY.sign("refused", aud=None), "TOKEN_INVALID", "aud"),
        *((KEY.sign(sub), "TOKEN_INVALID", "sub") for sub in (None, "", 7, "a\0", "\ud800", "x" * 256)),
        ("not.a.token", "TOKEN_INVALID", "well-formed"),
    ]:
        with refused(reason, cause):
            Caller(server, token).GetCaller()
    with refused("PLAYER_NOT_FOUND"):
        admin.GetPlayer(name="refused")


@pytest.mark.one_transport
def test_keys_rotate_without_a_restart(server, keys_file):
    new = Key()
    token = new.sign(unique("user"))
    keys_file.write_text(key_set(KEY, new))
    wait_until(lambda: accepts(server, token))
    keys_file.write_text(key_set(KEY))
    wait_until(lambda: not accepts(server, token))


@pytest.mark.every_transport("connect-json")
def test_expiry_ends_the_streams_of_jwts_and_of_the_services_own_tokens(server, admin):
    created = admin.CreatePlayer(name=unique(), token_lifetime_seconds=2)
    expires = int(time.time()) + 3
    callers = Caller(server, created.token), Caller(server, KEY.sign(unique("user"), exp=expires))
    with PlayStream(callers[0]) as first, PlayStream(callers[1]) as second:
        for stream, due in ((first, created.expire_time.ToMilliseconds() / 1000), (second, expires)):
            with refused("TOKEN_EXPIRED", "fetch another"):
                stream.until(lambda: False)
            assert time.time() > due - 0.05
    for caller in callers:
        wait_until(lambda: not accepts(server, caller.token))  # noqa: B023
        with refused("TOKEN_EXPIRED"):
            caller.GetCaller()


async def test_the_python_client_renews_an_expired_token(server):
    subject = unique("user")

    async def renew():
        return KEY.sign(subject)

    async with connect(server.address, token=KEY.sign(subject, exp=1), renew_token=renew) as client:
        assert (await client.create_match()).match.status is MatchStatus.WAITING


def test_revoking_refuses_earlier_jwts_and_accepts_later_ones(server, admin):
    subject = unique("auth0|")
    used, unused = Caller(server, KEY.sign(subject)), Caller(server, KEY.sign(subject, jti="unused"))
    with PlayStream(used) as stream:
        admin.RevokeTokens(name=subject)
        assert accepts(server, KEY.sign(subject))
        with refused("TOKEN_INVALID", "revoked"):
            stream.until(lambda: False)
    for caller in (used, unused, Caller(server, KEY.sign(subject, iat=None))):
        with refused("TOKEN_INVALID", "revoked"):
            caller.GetCaller()


def test_unusable_settings_stop_the_start_with_their_cause(tmp_path):
    (tmp_path / "bad.json").write_text("[]")
    places = "--listen", "127.0.0.1:0", "--metrics-listen", "off", "--database", tmp_path / "scopa.db"
    for flags, cause in [(jwt_flags(tmp_path / "bad.json"), "Key Set"), (("--jwt-keys", "x"), "all three")]:
        done = scopa("serve", *places, *flags)
        assert done.returncode and cause in done.stderr and "Traceback" not in done.stderr


def test_a_provider_that_hangs_holds_up_nobody_else_and_is_asked_seldom(start_server):
    answering, requests = threading.Event(), []

    class Provider(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            if answering.wait(30) and len(requests) == 1:
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + key_set(KEY).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as provider, ThreadPoolExecutor(21) as pool:
        pool.submit(provider.serve_forever, 0.05)
        try:
            answering.set()
            url = f"http://127.0.0.1:{provider.server_port}/jwks"
            server = start_server(*jwt_flags(url), env={"no_proxy": "*"})
            assert accepts(server, KEY.sign("first"))
            answering.clear()
            waiting = [pool.submit(accepts, server, Key().sign("stranger")) for _ in range(20)]
            wait_until(lambda: len(requests) == 2)
            assert accepts(server, KEY.sign("second")) and register(server).GetCaller()
            assert not any(each.done() for each in waiting)
            answering.set()  # from now on it hangs up without an answer
            assert not any(each.result() for each in waiting)
            for _ in range(30):
                with refused("KEYS_UNAVAILABLE"):
                    Caller(server, Key().sign("stranger")).GetCaller()
            assert accepts(server, KEY.sign("third")) and len(requests) <= 6
        finally:
            answering.set()
            provider.shutdown()


@pytest.mark.slow
def test_users_of_a_real_openid_provider_play_across_its_restart_with_a_new_key(start_server):
    port = free_port()
    issuer, web = f"http://127.0.0.1:{port}", httpx.Client(trust_env=False)

    def start_provider():
        command = [sys.executable, "-m", "oidc_provider_mock", "--host", "127.0.0.1", "--port", str(port)]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def discover():
        try:
            return web.get(f"{issuer}/.well-known/openid-configuration").json()
        except httpx.TransportError:
            return None

    def log_in(subject, name, client=AUDIENCE):
        """By the authorization code flow. Gives the ID token."""
        endpoints = wait_until(discover)
        web.put(f"{issuer}/users/{subject}", json={"name": name}).raise_for_status()
        app = {"client_id": client, "redirect_uri": "http://127.0.0.1/back"}
        query = {**app, "response_type": "code", "scope": "openid profile"}
        back = web.post(endpoints["authorization_endpoint"], params=query, data={"sub": subject})
        assert back.is_redirect, back.text
        [code] = parse_qs(urlsplit(back.headers["location"]).query)["code"]
        form = {**app, "grant_type": "authorization_code", "code": code, "client_secret": "any"}
        return web.post(endpoints["token_endpoint"], data=form).json()["id_token"]

    provider = start_provider()
    try:
        server = start_server(*jwt_flags(wait_until(discover)["jwks_uri"], issuer), env={"no_proxy": "*"})
        eva, unused = Caller(server, log_in("auth0|5f7c", "Kovács Éva")), log_in("late", "Late")
        name = eva.GetCaller().name
        with refused("TOKEN_INVALID", "audience"):
            Caller(server, log_in("auth0|5f7c", "Kovács Éva", "another-app")).GetCaller()
        provider.kill()
        provider.wait()
        assert accepts(server, unused).display_name == "Late"

        provider = start_provider()
        eva = Caller(server, log_in("auth0|5f7c", "Kovács Éva"))
        assert eva.GetCaller().name == name
        match = Caller(server, ADMIN_TOKEN).StartMatch(players=["auth0|5f7c", "late"]).match
        assert [seat.display_name for seat in eva.snapshot(match.id).match.seats] == ["Kovács Éva", "Late"]
        assert not accepts(server, unused)  # its key is gone
    finally:
        provider.kill()
        provider.wait()


def test_a_rematch_with_a_deleted_players_placeholder_creates_nobody(server):
    admin, users = Caller(server, ADMIN_TOKEN), [unique("auth0|"), unique("auth0|")]
    match = admin.StartMatch(players=users).match
    admin.DeletePlayer(name=users[0])
    players = [seat.player for seat in admin.snapshot(match.id).match.seats]
    with refused("PLAYER_NOT_FOUND", "has been deleted"):
        admin.StartMatch(players=players)
    with refused("PLAYER_NOT_FOUND"):
        admin.GetPlayer(name=f"id:{players[0]}")


def test_a_user_who_is_seated_before_signing_in_gets_their_display_name_in_that_match(server):
    admin, user = Caller(server, ADMIN_TOKEN), unique("auth0|")
    match = admin.StartMatch(players=[user, unique("auth0|")]).match
    eva = Caller(server, KEY.sign(user, name="Kovács Éva"))
    assert eva.snapshot(match.id).match.seats[0].display_name == "Kovács Éva"
    for shown in ("Nagy Éva", ""):
        admin.SetDisplayName(name=user, display_name=shown)
        assert eva.snapshot(match.id).match.seats[0].display_name == shown
