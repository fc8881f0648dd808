"""The released SDK and commands, against today's server."""

import asyncio
import json
import subprocess
from pathlib import Path

import psutil
import pytest

from scopa.client import MatchStatus, ScopaError
from scopa.engine import Rules, Termination, parse_records
from tests.client.support import Network, play_out, player, turn_of
from tests.faults.relay import Relay
from tests.harness import ADMIN_TOKEN, eventually, unique

TOUR = Path(__file__).with_name("sdk_tour.py")
SHORT = Rules.of(target=1)


@pytest.fixture(scope="module")
def released(start_replica):
    return start_replica(released=True)


@pytest.fixture(scope="module")
def expected(release, released):
    """What the tour prints against the release alone, before any migration."""
    return release.script(TOUR, released.address, released.address, ADMIN_TOKEN).splitlines()


@pytest.fixture(scope="module")
def new(start_replica, expected):
    return start_replica(released=False)


def test_the_release_can_import_none_of_todays_code(release, released, tmp_path):
    (tmp_path / "where.py").write_text("import scopa; print(*scopa.__path__, sep='\\n')")
    folders = release.script(tmp_path / "where.py").splitlines()
    assert folders and all(Path(folder).is_relative_to(release.tree) for folder in folders)
    server = psutil.Process(released.process.pid)
    assert {each.cmdline()[0] for each in (server, *server.children())} == {str(release.python)}


@pytest.mark.parametrize(
    ("host", "guest"), [("server", "server"), ("released", "new"), ("new", "released")], ids=str
)
def test_the_sdk_gets_the_answers_that_the_release_gave(release, expected, request, host, guest):
    """`server` is today's, on SQLite. `released` and `new` are replicas on one PostgreSQL database."""
    addresses = [request.getfixturevalue(name).address for name in (host, guest)]
    lines = release.script(TOUR, *addresses, ADMIN_TOKEN).splitlines()
    for line, wanted in zip(lines, expected, strict=True):
        assert line == wanted


def test_play_matches_watch_and_export_show_one_match(release, server, tmp_path):
    me = ["--server", server.address, "--name", unique("ada")]
    terms = ["--vs", "greedy", "--rules", "scopone", "--target", 1, "--clock", "5m+3"]
    release.scopa("play", *me, *terms, "--record", tmp_path / "record.jsonl", input="1\n" * 999)
    [record] = parse_records((tmp_path / "record.jsonl").read_bytes())
    assert record.referee().outcome.termination is Termination.SCORE

    assert json.loads(release.scopa("matches", *me, "--mine", "--json"))["id"] == record.match_id
    assert list(parse_records(release.scopa("export", record.match_id, *me))) == [record]


async def test_a_bot_plays_a_match_that_watch_follows(release, server):
    async with player(server.address) as person, player(server.address) as bot, person.play() as session:
        match_id = (await person.create_match(bot.name, rules=SHORT)).match.id
        await bot.join_match(match_id)
        where = ["--server", server.address]
        with (
            subprocess.Popen(release.command("bot", *where, f"--token={bot.token}")) as playing,
            subprocess.Popen(
                release.command("watch", match_id, *where, "--pace", 0), stdout=subprocess.PIPE, text=True
            ) as watching,
        ):
            try:
                watching.stdout.readline()  # so that it sees the match from the start
                match = (await play_out(session))[-1].match
                shown, _ = watching.communicate(timeout=60)
            finally:
                playing.terminate()
                watching.kill()
    assert (match.outcome.termination, playing.returncode, watching.returncode) == (Termination.SCORE, 0, 0)
    assert f"{match.players[match.outcome.winner]} wins" in shown


def test_a_ladder_has_the_results_that_it_has_on_its_own_released_server(release, server):
    def standings(*where):
        report = release.scopa("ladder", "greedy", "random", "--pairs", 5, "--seed", 1, "--json", *where)
        fields = ("bot", "wins", "matches", "points", "forfeits")
        return [[each[name] for name in fields] for each in json.loads(report)["standings"]]

    assert standings("--server", server.address) == standings()


async def test_admin_manages_tokens_and_aborts_a_match(release, server):
    def admin(*args):
        return release.scopa("admin", *args, "--server", server.address, "--admin-token", ADMIN_TOKEN)

    name = unique("member")
    async with player(server.address) as client:
        client.use_token(admin("create-player", name))
        match_id = (await client.create_match(name)).match.id
        admin("revoke-tokens", name)
        with pytest.raises(ScopaError, match="token"):
            await client.whoami()
        client.use_token(admin("create-token", name))
        admin("abort-match", match_id, "--detail", "maintenance")
        assert (await client.get_match(match_id)).match.outcome.detail == "maintenance"


async def test_a_waiting_bot_leaves_a_replica_that_is_cut_from_its_database(
    release, new, postgres, start_server
):
    with Relay(postgres.port) as link:
        cut = start_server("--close-when-unready", database=link.url(new.database))
        async with (
            player(new.address) as person,
            player(new.address) as bot,
            person.play() as session,
            Network(cut.address) as service,  # like a Kubernetes Service, it routes each connection once
        ):
            command = release.command("bot", "--server", service.address, f"--token={bot.token}")
            with subprocess.Popen(command) as playing:
                try:
                    await eventually(lambda: cut.metrics()['scopa_open_streams{method="Play"}'])
                    link.cut_silently()
                    service.target = new.address
                    await person.create_match(bot.name, rules=SHORT)
                    updates = await asyncio.wait_for(play_out(session), 60)
                finally:
                    playing.terminate()
    assert updates[-1].match.outcome.termination is Termination.SCORE


LATER_RULES = [*map(Rules.of, ("escoba", "chkobba", "cirulla", "six")), Rules.of("classic", cappotto=True)]
USE_EVERY_PRESET = """
import asyncio, sys
from scopa.client import connect
from scopa.engine import PRESETS

async def main(address, token):
    async with connect(address, token=token) as client:
        assert client.info.presets == tuple(PRESETS.values())
        for rules in client.info.presets:
            await client.leave_match((await client.find_match(rules=rules)).match.id)
        print({(match.rules.preset, *match.rules.overrides) async for match in client.list_matches()})

asyncio.run(main(*sys.argv[1:]))
"""


async def test_the_release_is_not_offered_rules_that_it_cannot_show(release, start_server, tmp_path):
    server = start_server()
    where = ["--server", server.address]
    async with player(server.address) as host, player(server.address) as old:
        basic = (await host.create_match(host.name, rules=SHORT)).match.id
        for rules in LATER_RULES:
            await host.create_match(*[old.name] * (rules.seats - 1), rules=rules)
            for _ in range(12):  # more than a page of them, all newer than the basic match
                await host.create_match(*[host.name] * (rules.seats - 1), rules=rules)
        me = [*where, f"--token={old.token}"]

        listed = release.scopa("matches", *where, "--json").splitlines()
        assert [json.loads(line)["id"] for line in listed] == [basic]
        assert release.scopa("matches", *me, "--mine", "--json") == ""
        with subprocess.Popen(
            release.command("watch", *where), stdout=subprocess.PIPE, text=True
        ) as watching:
            watching.stdout.readline()  # it has chosen the newest match in play that it is shown
            await host.resign(basic)
            assert "resigned" in watching.communicate(timeout=60)[0]
        assert watching.returncode == 0

        # With no flags, the released `play` accepts any challenge that it sees before or while it queues.
        with subprocess.Popen(
            release.command("play", *me), stdin=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as playing:
            try:
                assert b"Waiting for another player" in playing.stderr.readline()
                await host.create_match(old.name, rules=Rules.of("cirulla"))
                queued = (await host.find_match()).match
            finally:
                playing.terminate()
        assert set(queued.players) == {host.name, old.name}

        with subprocess.Popen(release.command("bot", *me)) as bot:
            try:
                match_id = (await host.create_match(old.name, rules=SHORT)).match.id
                async for update in host.watch(match_id):
                    if view := turn_of(update):
                        await host.make_move(match_id, view.turn, view.legal_moves[0])
            finally:
                bot.terminate()
        assert update.match.outcome.termination is Termination.SCORE
        waiting = [match async for match in old.list_matches(mine=True, statuses=[MatchStatus.WAITING])]
        assert len(waiting) == len(LATER_RULES) + 1

        assert json.loads(release.scopa("export", match_id, *where))["match_id"] == match_id
        release.scopa("leaderboard", *where)
        (tmp_path / "presets.py").write_text(USE_EVERY_PRESET)
        shown = release.script(tmp_path / "presets.py", server.address, old.token)
        assert "quindici" in shown and not any(rules.preset in shown for rules in LATER_RULES[:-1])


async def test_todays_sdk_does_not_let_the_release_ignore_a_new_option(released):
    async with player(released.address) as client:
        assert (await client.create_match(rules=SHORT)).match.rules == SHORT
        with pytest.raises(ScopaError, match="too old for these rules"):
            await client.create_match(rules=Rules.of("classic", cappotto=True))
