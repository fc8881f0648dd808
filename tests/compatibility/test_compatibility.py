import gzip
import json
import shutil
import subprocess

import pytest

from scopa.engine import parse_records
from tests.compatibility.fixtures import HERE, account
from tests.compatibility.surface import surface
from tests.harness import Postgres
from tests.server.calls import Caller, refused

FOLDERS = sorted(HERE.glob("schema-*"))  # one for each schema that has been released
each_version = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def known_part(new, old):
    """`new` without the fields that have been added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: known_part(new.get(name), value) for name, value in old.items()}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(known_part, new, old))
    return pytest.approx(new) if isinstance(new, float) else new


def test_no_python_name_flag_or_metric_has_gone():
    assert sorted(set((HERE / "surface.txt").read_text().splitlines()) - surface()) == []


@each_version
def test_an_old_database_opens_whole_and_its_match_plays_on(start_server, database, folder):
    kind = "postgresql" if database.startswith("postgresql") else "sqlite"
    if kind == "sqlite":
        shutil.copy(folder / "scopa.sqlite", database)
    else:
        restore = [
            Postgres.programs() / "psql",
            "-v",
            "ON_ERROR_STOP=1",
            "-f",
            folder / "postgresql.sql",
            database,
        ]
        subprocess.run(restore, check=True, capture_output=True)
    facts = json.loads(gzip.decompress((folder / f"{kind}.json.gz").read_bytes()))
    server = start_server(database=database)
    anna, niccolo, revoked = (Caller(server, token) for token in facts["tokens"].values())

    told = account(server, anna.token, facts["match_ids"], facts["ladder_id"])
    assert facts["told"] == known_part(told, facts["told"])
    for match_id, record in facts["records"].items():
        assert list(parse_records(anna.ExportRecord(match_id=match_id).record)) == list(parse_records(record))
    with refused("TOKEN_INVALID"):
        revoked.GetCaller()
    *_, playing, queued = facts["match_ids"]
    assert niccolo.FindMatch(rules={"preset": "pairs", "napola": True}).snapshot.match.id == queued
    mover = [anna, niccolo][anna.snapshot(playing).view.to_move]
    view = mover.snapshot(playing).view
    assert mover.MakeMove(match_id=playing, turn=view.turn, move=view.legal_moves[0]).sequence


@each_version
def test_old_records_replay_to_the_results_that_they_claim(folder):
    records = list(parse_records((folder / "records.jsonl").read_bytes()))
    assert [record.referee().outcome for record in records] == [record.outcome for record in records]
    assert [record.outcome.termination for record in records] == ["score", "resignation"]
