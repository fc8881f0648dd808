"""A database that is not this server's to use is refused, and stays as it was."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.faults.calls import soloist
from tests.faults.checker import sql
from tests.harness import Postgres, scopa


def refusal(database):
    done = scopa("serve", "--listen=127.0.0.1:0", "--metrics-listen=off", "--database", database, timeout=60)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    return done.stderr


def contents(database):
    if "://" not in database:
        return {path.name: path.read_bytes() for path in Path(database).parent.glob("scopa.db*")}
    dump = subprocess.check_output([Postgres.programs() / "pg_dump", database], text=True)
    return re.sub(r"\\(un)?restrict .*", "", dump)  # a key that differs in every dump


def test_another_programs_database(database):
    if "://" not in database:
        sql(database, "PRAGMA journal_mode = WAL")
    sql(database, "CREATE TABLE matches AS SELECT 'Roma 2, Lazio 1' AS result")
    before = contents(database)
    assert "not Scopa's" in refusal(database)
    assert contents(database) == before


def test_a_newer_versions_database(database, start_server):
    assert start_server(database=database).stop() == 0
    sql(database, "UPDATE scopa_schema SET version = version + 1")
    before = contents(database)
    assert "a newer Scopa wrote it" in refusal(database)
    assert contents(database) == before


def test_a_file_that_is_no_database(tmp_path):
    database = tmp_path / "scopa.db"
    database.write_text("shopping list\n" * 100)
    before = contents(str(database))
    assert "not a database" in refusal(database)
    assert contents(str(database)) == before


@pytest.mark.parametrize("by_link", [False, True])
def test_a_file_that_another_server_is_using(by_link, server, tmp_path):
    (tmp_path / "link.db").symlink_to(server.database)
    assert "another server is using it" in refusal(tmp_path / "link.db" if by_link else server.database)
    with soloist(server.address) as player:
        match_id = player.create()
        player.play(match_id, 1)
        assert player.look(match_id).view.turn == 2
