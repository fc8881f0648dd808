"""The checker catches each kind of error that it looks for."""

import asyncio
import copy
import shutil

import pytest

from scopa.engine import Rules
from tests.faults.checker import discrepancies, sql
from tests.faults.crowd import PermitCrowd
from tests.harness import Server

RULES = Rules.of("family", target=1)
LAST = "position = (SELECT max(position) FROM commands AS c WHERE c.match_id = commands.match_id)"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("played")).start()
    crowd = PermitCrowd((server.address, None), RULES, seed=1, matches=3)
    crowd.finish()
    try:
        asyncio.run(crowd.play())
    finally:
        server.stop()
    assert discrepancies(server.database, crowd.evidence) == []
    return server.database, crowd.evidence


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (f"DELETE FROM commands WHERE {LAST}", "is lost"),
        ("DELETE FROM commands WHERE position = 10", "its log has a gap"),
        ("UPDATE commands SET data = '7Dx7D' WHERE position = 10", "turn 9 is stored with an illegal move"),
        (
            "INSERT INTO commands SELECT match_id, position + 1, issued_at, kind, seat, data, waived"
            f" FROM commands WHERE {LAST}",
            "stored more often than it was acknowledged",
        ),
        (f"UPDATE commands SET kind = 'time' WHERE {LAST}", "lost on time"),
        (f"UPDATE commands SET kind = 'aborted' WHERE {LAST}", "not two joins and then moves"),
        ("UPDATE matches SET status = 2", "not finished"),
        ("UPDATE matches SET summary = json_set(summary, '$.totals[0]', 99)", "not finished with the score"),
        ("DELETE FROM matches", "created, but not stored"),
        (
            "INSERT INTO matches (id, spec, private, sealed, status, summary)"
            " SELECT id || 'twin', spec, private, sealed, status, summary FROM matches",
            "nobody created it",
        ),
    ],
)
def test_a_changed_store_is_caught(change, complaint, played, tmp_path):
    database, evidence = shutil.copy(played[0], tmp_path), played[1]
    sql(database, change)
    assert complaint in "\n".join(discrepancies(database, evidence))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda stream: stream.pop(20), "saw a gap or a repeat"),
        (lambda stream: stream.insert(20, stream[20]), "saw a gap or a repeat"),
        (lambda stream: stream.pop(), "did not see the stored result"),
        (lambda stream: stream.clear(), "got no snapshot"),
    ],
)
def test_a_changed_stream_is_caught(change, complaint, played):
    database, evidence = played[0], copy.copy(played[1])
    evidence.streams = {key: list(stream) for key, stream in evidence.streams.items()}
    change(next(iter(evidence.streams.values())))
    assert complaint in "\n".join(discrepancies(database, evidence))
