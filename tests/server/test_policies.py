"""What `--policy` allows, through the bare protocol and the commands."""

import json

import pytest

from scopa.server.players.look_alikes import skeletons
from scopa.server.policy import Policy
from scopa.server.setting_types import SettingsError
from scopa.server.settings import Limits, Settings
from scopa.v1 import ladder_pb2
from tests.harness import ADMIN_TOKEN, Server, scopa, wait_until
from tests.server.calls import Caller, PlayStream, refused, register


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    flags = "--policy", "public", "--bots", "random,greedy", "--max-registrations-per-minute", 1000
    public = Server(tmp_path_factory.mktemp("public"), *flags, http=True).start()
    yield public
    assert public.stop() == 0


def test_the_server_says_what_it_allows_and_an_explicit_limit_wins(anyone):
    info = anyone.GetServerInfo()
    assert (info.policy.name, info.policy.creating_matches, info.policy.chosen_seeds) == (
        "public",
        True,
        False,
    )
    assert (info.limits.max_matches_per_player, info.limits.max_registrations_per_minute) == (20, 1000)
    assert Settings().limits == Limits()
    assert (
        Settings(
            policy=Policy.PUBLIC, limits=Limits(max_matches_per_player=2000)
        ).limits.max_matches_per_player
        == 2000
    )
    with pytest.raises(SettingsError, match="needs --admin-token"):
        Settings(policy=Policy.MANAGED)


def test_nobody_can_know_the_other_sides_cards(anna, bruno):
    with refused("NOT_ALLOWED", "seed"):
        anna.CreateMatch(seed="ab" * 32)
    with refused("NOT_ALLOWED", "seed"):
        anna.CreateLadder(players=[anna.name, "greedy"], pairs=1, seed="ab" * 32)
    with refused("NOT_ALLOWED", "opposing sides"):
        anna.CreateMatch(invitees=[anna.name.upper()])
    scopone = {"preset": "scopone"}
    with refused("NOT_ALLOWED", f"{bruno.name} would sit"):
        anna.CreateMatch(rules=scopone, invitees=[bruno.name] * 3)
    anna.CreateMatch(rules=scopone, invitees=[bruno.name, anna.name, bruno.name])
    anna.CreateMatch(rules=scopone, invitees=["greedy"] * 3)


def test_a_stranger_can_pile_only_so_much_on_a_player_or_the_house_bots(anna, bruno, carla):
    invitations = [anna.CreateMatch(invitees=[bruno.name]).snapshot.match.id for _ in range(3)]
    with refused("TOO_MANY_INVITATIONS", "3 unanswered"):
        anna.CreateMatch(invitees=[bruno.name])
    carla.CreateMatch(invitees=[bruno.name])
    bruno.JoinMatch(match_id=invitations[0])
    anna.CreateMatch(invitees=[bruno.name])
    for _ in range(5):
        anna.CreateMatch(invitees=["greedy"])
    with refused("TOO_MANY_MATCHES", "house bots"):
        anna.CreateMatch(invitees=["random"])
    with refused("NOT_ALLOWED", "at most 100"):
        anna.CreateLadder(players=["random", "greedy"], pairs=101)


def test_seats_given_later_rematches_and_unconfirmed_starts_count_towards_the_same_limits(anna, bruno):
    def table(**fields):
        return anna.CreateMatch(wait_timeout_ms=60_000, **fields).snapshot.match.id

    over = anna.CreateMatch(invitees=["greedy"]).snapshot.match.id
    wait_until(lambda: anna.snapshot(over).HasField("view"))
    anna.Resign(match_id=over)
    for player, count, reason in (bruno.name, 3, "TOO_MANY_INVITATIONS"), ("greedy", 5, "TOO_MANY_MATCHES"):
        for match_id in [table() for _ in range(count)] * 2:
            anna.InviteToSeat(match_id=match_id, seat=1, player=player)
        with refused(reason):
            anna.InviteToSeat(match_id=table(), seat=1, player=player)
    with refused("TOO_MANY_MATCHES", "house bots"):
        anna.Rematch(match_id=over)
    for _ in range(10):
        table()
    with refused("TOO_MANY_MATCHES", "20 unfinished"):
        table()
    assert anna.snapshot(match_id).invited and not anna.JoinMatch(match_id=match_id).snapshot.invited


def test_a_ladder_waits_for_every_entrant_to_agree(anna, bruno):
    def create(**fields):
        return anna.CreateLadder(players=["greedy", bruno.name], pairs=1, **fields).ladder.id

    with PlayStream(bruno) as stream:
        ignored = create(patience_ms=300)
        wait_until(
            lambda: anna.GetLadder(ladder_id=ignored).ladder.status == ladder_pb2.LADDER_STATUS_STOPPED
        )
        assert (
            not bruno.ListMatches(mine=True).matches and not anna.ListLadderResults(ladder_id=ignored).results
        )
        bruno.JoinLadder(ladder_id=(agreed := create()))
        stream.until(lambda: stream.updates)
        assert stream.updates[0].snapshot.match.ladder_id == agreed


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("anna", "аnna", True),
        ("anna", "АNNА", True),
        ("BOB", "ВОВ", True),
        ("bob", "B0B", True),
        ("Ian", "lan", True),
        ("Ian", "іan", True),
        ("mario", "rnario", True),
        ("Éva", "Е́va", True),
        ("lol", "ו0ו", True),
        ("anna", "anne", False),
        ("niccolo", "niccolò", False),
        ("анна", "anna", False),
        ("mia", "mla", False),
    ],
)
def test_which_names_look_alike(one, other, alike):
    assert bool({*skeletons(one)} & {*skeletons(other)}) is alike


def test_a_name_may_not_look_like_one_from_before_the_policy(database, start_server):
    earlier = start_server(database=database)
    assert [register(earlier, name).name for name in ("anna", "annа")] == ["anna", "annа"]
    earlier.kill()
    public = start_server("--policy", "public", database=database)
    anyone, retried = Caller(public), {"name": "bob", "request_id": "r" * 16}
    assert anyone.Register(**retried).token == anyone.Register(**retried).token
    for name in ("аnna", "b0b"):
        with refused("NAME_TAKEN", "looks like"):
            anyone.Register(name=name)
    assert Caller(public, ADMIN_TOKEN).CreatePlayer(display_name="B0b").name.lower() != "b0b"


@pytest.mark.one_transport
def test_a_ladder_command_runs_on_a_public_server(server, tmp_path):
    command = (
        "ladder",
        "random",
        "player:greedy",
        "--pairs",
        1,
        "--target",
        1,
        "--json",
        "--server",
        server.address,
    )
    result = scopa(*command, cwd=tmp_path)
    assert result.returncode == 0 and json.loads(result.stdout), result.stderr
    assert "leave out --seed" in scopa(*command, "--seed", 1, cwd=tmp_path).stderr


@pytest.mark.every_transport
def test_only_the_backend_brings_players_and_matches_to_a_managed_server(start_server):
    managed = start_server("--policy", "managed")
    admin = Caller(managed, ADMIN_TOKEN)
    anna = Caller(managed, admin.CreatePlayer(name="anna").token)
    assert not anna.GetServerInfo().open_registration
    with refused("REGISTRATION_CLOSED"):
        anna.Register(name="bruno")
    admin.CreatePlayer(name="bruno")
    for call in (
        anna.CreateMatch,
        anna.FindMatch,
        anna.Rematch,
        anna.InviteToSeat,
        anna.ChangeDisplayName,
        lambda: anna.CreateLadder(players=["anna", "bruno"], pairs=1),
        lambda: anna.JoinLadder(ladder_id="standing-family"),
    ):
        with refused("NOT_ALLOWED", "backend"):
            call()
    match = admin.StartMatch(players=["anna", "anna"]).match
    played = scopa("play", "--server", managed.address, "--token", anna.token, input="resign\n")
    assert played.returncode == 0 and anna.snapshot(match.id).match.HasField("outcome"), played.stderr
