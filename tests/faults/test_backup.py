"""Backup and restore, by the commands of the operations page."""

import asyncio
import os
import re
import subprocess
from pathlib import Path

import pytest

from scopa.client import MatchLost, Snapshot, connect
from scopa.engine import Rules
from scopa.server.store.backup import BackupError, back_up
from tests.faults import outages
from tests.faults.calls import soloist
from tests.faults.checker import sql
from tests.harness import ROOT, SCOPA, Postgres, Server, scopa


def run_documented(command, directory, **variables):
    [line] = re.findall(rf"^{command} .*", (ROOT / "docs/operations.md").read_text(), re.MULTILINE)
    path = os.pathsep.join(map(str, (Path(SCOPA).parent, Postgres.programs(), os.environ["PATH"])))
    subprocess.run(line, shell=True, check=True, cwd=directory, env={**os.environ, "PATH": path, **variables})


async def test_a_backup_taken_during_play_restores_and_clients_carry_on(
    database, start_server, tmp_path, request
):
    on_postgres = "://" in database
    server = start_server(database=database)
    async with connect(server.address) as client:
        await client.register("ann")
        match, *_ = await client.create_match("ann", rules=Rules.of("family", target=100))

        async def move():
            view = (await client.get_match(match.id)).view
            await client.make_move(match.id, view.turn, view.legal_moves[0])
            await asyncio.sleep(0.02)
            return view.turn

        before = [await move() for _ in range(5)][-1]
        command = "pg_dump" if on_postgres else "scopa backup"
        backup = asyncio.create_task(
            asyncio.to_thread(run_documented, command, tmp_path, SCOPA_DATABASE=database)
        )
        while not backup.done():
            await move()
        await backup
        after = await move()

        async with client.play() as session:
            await anext(session)
            server.kill()
            if on_postgres:
                server.database = request.getfixturevalue("postgres").new_database()
                run_documented("pg_restore", tmp_path, NEW_DATABASE=server.database)
            else:
                server.database = str(tmp_path / "backup.db")
            server.start()
            lost, snapshot = (await anext(session)).event, (await anext(session)).event
        assert isinstance(lost, MatchLost) and isinstance(snapshot, Snapshot)
        assert before < snapshot.view.turn <= after
        assert await move() == snapshot.view.turn


@pytest.fixture(scope="module")
def crashed(tmp_path_factory):
    """A database whose last moves are only in its write-ahead log."""
    server = Server(tmp_path_factory.mktemp("crashed")).start()
    with soloist(server.address) as player:
        player.play(player.create(), 3)
    server.kill()
    return Path(server.database)


def test_a_backup_is_one_private_file_with_everything_in_it(crashed, tmp_path):
    done = scopa("backup", "a copy?.db", "--database", crashed, cwd=tmp_path)
    assert done.stdout == "wrote a copy?.db, with 1 match\n"
    [copy] = tmp_path.iterdir()
    assert copy.stat().st_mode & 0o777 == 0o600
    assert sql(copy, "SELECT count(*) FROM commands WHERE kind = 'move'") == [(3,)]


@pytest.mark.parametrize(
    ("target", "source", "cause"),
    [
        ("new.db", "absent.db", "there is no database at"),
        ("new.db", "notes.txt", "not a database"),
        ("new.db", "shop.db", "not a Scopa database"),
        ("new.db", "postgresql://ann:secret@db/scopa", "pg_dump"),
        ("notes.txt", None, "exists already"),
        ("old.db", None, "old.db-wal exists already"),
        ("older.db", None, "older.db-journal exists already"),
        ("absent/new.db", None, "No such file or directory"),
    ],
)
def test_a_backup_that_cannot_be_made_says_why_and_changes_nothing(target, source, cause, crashed, tmp_path):
    for name in ("notes.txt", "old.db-wal", "older.db-journal"):
        (tmp_path / name).write_text("some notes\n" * 100)
    sql(tmp_path / "shop.db", "CREATE TABLE orders (id INTEGER)")
    files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = scopa("backup", target, "--database", source or crashed, cwd=tmp_path)
    assert done.returncode == 1
    assert cause in done.stderr and done.stderr.count("\n") == 1 and "secret" not in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_a_backup_to_a_full_disk_leaves_no_half_file(crashed):
    with outages.small_disk() as disk:
        if disk is None:
            pytest.skip("mounting a small file system needs root")
        with outages.filled(disk):
            done = scopa("backup", disk / "new.db", "--database", crashed)
        assert done.returncode == 1 and "disk is full" in done.stderr
        assert list(disk.iterdir()) == []


@pytest.mark.parametrize("moving", [True, False])
def test_a_replica_stops_rather_than_build_on_moves_that_the_database_has_lost(
    moving, postgres, start_server
):
    server = start_server(database=postgres.new_database())
    with soloist(server.address) as player:
        match_id = player.create()
        player.play(match_id, 5)
        move = player.next_move(match_id)
        sql(server.database, "DELETE FROM commands WHERE position > 3")  # as a failover can
        if moving:
            assert player.stub.MakeMove.future(move, **player.options).code().name == "UNAVAILABLE"
    assert server.process.wait(30) == 1
    assert "has lost recent moves" in server.log()[-1]["cause"]
    assert sql(server.database, "SELECT max(position) FROM commands") == [(3,)]


def test_a_backup_does_not_replace_a_link_that_leads_nowhere(crashed, tmp_path):
    (link := tmp_path / "link.db").symlink_to("unmounted/scopa.db")
    with pytest.raises(BackupError, match="exists already"):
        back_up(str(crashed), link)
    assert link.is_symlink()
