"""Databases that every later version must open, with the responses that a server gave from them.

When a release has a new schema version, add its folder: python -m tests.compatibility.fixtures
Never change an older folder.
"""

import gzip
import json
import re
import sqlite3
import subprocess
import tempfile
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from scopa.engine import Rules
from scopa.server.store.schema import MIGRATIONS
from tests.harness import ADMIN_TOKEN, Postgres, Server, wait_until
from tests.server.calls import Caller, Table, register

HERE = Path(__file__).parent


def account(server, token, match_ids, ladder_id):
    """The server's responses to one player, without the fields that change with time."""
    player = Caller(server, token)
    told = {"list": player.ListMatches(mine=True), "ladder": player.GetLadder(ladder_id=ladder_id)}
    told["results"] = player.ListLadderResults(ladder_id=ladder_id)
    for entrant in told["ladder"].ladder.entrants:
        entrant.connected = False
    for match_id in match_ids:
        snapshot = told[match_id] = player.snapshot(match_id)
        snapshot.turn_elapsed_ms = 0
        stream = player.WatchMatch(match_id=match_id, after_sequence=0)
        events = (update.event for response in stream for update in response.updates)
        told |= {f"{match_id} event {number + 1}": next(events) for number in range(snapshot.sequence)}
        stream.cancel()
    return {name: MessageToDict(message) for name, message in told.items()}


def populate(server):
    anna, niccolo, revoked = (register(server, name) for name in ("anna", "Niccolò", "revoked"))
    admin = Caller(server, ADMIN_TOKEN)
    admin.RevokeTokens(name=revoked.name)
    scored = Table(anna, niccolo, rules=Rules.of("classic", target=4))
    resigned = Table(anna, niccolo, niccolo, rules=Rules.of("trio"), private=True)
    playing = Table(anna, niccolo, time_control={"reserve_ms": 3_600_000, "increment_ms": 5000})
    scored.play()
    resigned.play(7)
    anna.Resign(match_id=resigned.id, detail="arrivederci")
    playing.play(40)
    queued = anna.FindMatch(rules={"preset": "pairs", "napola": True}).snapshot.match.id
    niccolo.JoinMatch(match_id=queued)
    niccolo.LeaveMatch(match_id=queued)
    ladder_id = anna.CreateLadder(players=["greedy", "random"], pairs=2, rules={"target": 1}).ladder.id
    wait_until(lambda: anna.GetLadder(ladder_id=ladder_id).ladder.matches_settled == 4)
    match_ids = [scored.id, resigned.id, playing.id, queued]
    return {
        "tokens": {each.name: each.token for each in (anna, niccolo, revoked)},
        "match_ids": match_ids,
        "ladder_id": ladder_id,
        "records": {each.id: anna.ExportRecord(match_id=each.id).record for each in (scored, resigned)},
        "told": account(server, anna.token, match_ids, ladder_id),
    }


def write(folder, kind, database, scratch):
    server = Server(scratch, "--bots", "greedy,random", database=database).start()
    facts = populate(server)
    assert server.stop() == 0
    (folder / f"{kind}.json.gz").write_bytes(gzip.compress(json.dumps(facts).encode(), mtime=0))
    return facts


def main():
    folder = HERE / f"schema-{len(MIGRATIONS)}"
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        facts = write(folder, "sqlite", f"{scratch}/scopa.db", scratch)
        sqlite3.connect(f"{scratch}/scopa.db").execute("VACUUM INTO ?", [str(folder / "scopa.sqlite")])
        (folder / "records.jsonl").write_text("".join(f"{record}\n" for record in facts["records"].values()))
        cluster = Postgres().start()
        try:
            url = cluster.new_database()
            write(folder, "postgresql", url, scratch)
            dump = subprocess.check_output([cluster.programs() / "pg_dump", "--no-owner", url])
            # Remove the commands that only a recent psql understands.
            (folder / "postgresql.sql").write_bytes(re.sub(rb"(?m)^\\(un)?restrict .*\n", b"", dump))
        finally:
            cluster.remove()


if __name__ == "__main__":
    main()
