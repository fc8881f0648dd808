"""The tables, as a list of migrations. A released migration never changes: add another.

Columns that end in `_at` hold service time (see store/clock.py); those in `_ms`, Unix time.
"""

from collections.abc import Mapping

from scopa.server.errors import StartupError
from scopa.server.store.database import Transaction


def _trigger(name: str, when: str, *statements: str) -> str:
    """SQL that creates a trigger. Only PostgreSQL keeps a trigger's statements in a function."""
    body = "".join(f"{statement}; " for statement in statements)
    function = (
        f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN {body}RETURN NULL; END$$"
    )
    return f"""
    {{only_postgresql}} {function};
    {{only_postgresql}} CREATE TRIGGER {name} {when} EXECUTE FUNCTION {name}();
    {{only_sqlite}} CREATE TRIGGER {name} {when} BEGIN {body}END;
    """


# A statement ends with a semicolon at the end of a line. `{only_sqlite}` and `{only_postgresql}` make the
# rest of their line a comment in the other dialect.
MIGRATIONS = [
    """
    CREATE TABLE scopa_schema (version INTEGER NOT NULL);
    INSERT INTO scopa_schema VALUES (0);

    CREATE TABLE clock (service_at BIGINT NOT NULL, wall_ms BIGINT NOT NULL);
    INSERT INTO clock VALUES (0, 0);

    CREATE TABLE players (
        name_key {key} PRIMARY KEY,
        name TEXT NOT NULL,
        salt TEXT NOT NULL,
        house INTEGER NOT NULL
    ) {clustered};

    CREATE TABLE tokens (hash {key} PRIMARY KEY, player {key} NOT NULL, revoked_at BIGINT) {clustered};
    CREATE INDEX tokens_by_player ON tokens (player);
    CREATE INDEX tokens_revoked ON tokens (revoked_at) WHERE revoked_at IS NOT NULL;

    CREATE TABLE requests (
        request_key {key} PRIMARY KEY,
        fingerprint TEXT NOT NULL,
        result TEXT NOT NULL,
        created_ms BIGINT NOT NULL
    ) {clustered};
    CREATE INDEX requests_by_age ON requests (created_ms);

    CREATE TABLE matches (
        id {key} PRIMARY KEY,
        spec TEXT NOT NULL,
        private INTEGER NOT NULL,
        sealed INTEGER NOT NULL,
        queue {key},
        ladder_id {key},
        ladder_slot BIGINT,
        status INTEGER NOT NULL,
        summary TEXT NOT NULL,
        check_at BIGINT,
        ended_ms BIGINT
    );
    CREATE INDEX matches_listed ON matches (private, status, id);
    CREATE INDEX matches_due ON matches (check_at) WHERE check_at IS NOT NULL;
    CREATE INDEX matches_ended ON matches (ended_ms) WHERE ended_ms IS NOT NULL;
    CREATE UNIQUE INDEX matches_queued ON matches (queue) WHERE queue IS NOT NULL;
    CREATE UNIQUE INDEX matches_in_ladder ON matches (ladder_id, ladder_slot) WHERE ladder_id IS NOT NULL;

    CREATE TABLE seats (
        match_id {key} NOT NULL,
        player {key} NOT NULL,
        joined INTEGER NOT NULL,
        status INTEGER NOT NULL,
        PRIMARY KEY (match_id, player)
    ) {clustered};
    CREATE INDEX seats_by_player ON seats (player, status, match_id, joined);

    CREATE TABLE commands (
        match_id {key} NOT NULL,
        position INTEGER NOT NULL,
        issued_at BIGINT NOT NULL,
        kind TEXT NOT NULL,
        seat INTEGER,
        data TEXT NOT NULL,
        PRIMARY KEY (match_id, position)
    ) {clustered};

    CREATE TABLE ladders (
        id {key} PRIMARY KEY,
        state TEXT NOT NULL,
        open_for {key},
        idle_at BIGINT NOT NULL,
        ended_ms BIGINT
    );
    CREATE INDEX ladders_active ON ladders (idle_at);
    CREATE INDEX ladders_open ON ladders (open_for) WHERE open_for IS NOT NULL;
    CREATE INDEX ladders_ended ON ladders (ended_ms) WHERE ended_ms IS NOT NULL;

    CREATE TABLE ladder_tallies (
        ladder_id {key} NOT NULL,
        player {key} NOT NULL,
        opponent {key} NOT NULL,
        pairs_won BIGINT NOT NULL,
        pairs_split BIGINT NOT NULL,
        pairs_lost BIGINT NOT NULL,
        singles_won BIGINT NOT NULL,
        singles_lost BIGINT NOT NULL,
        PRIMARY KEY (ladder_id, player, opponent)
    ) {clustered};

    CREATE TABLE ladder_results (
        ladder_id {key} NOT NULL,
        number INTEGER NOT NULL,
        result TEXT NOT NULL,
        PRIMARY KEY (ladder_id, number)
    ) {clustered};
    """,
    """
    ALTER TABLE scopa_schema ADD COLUMN migrations INTEGER;
    ALTER TABLE commands ADD COLUMN waived BIGINT;
    CREATE TABLE replicas (id {key} PRIMARY KEY, due_ms BIGINT NOT NULL, house_bots TEXT NOT NULL);
    """,
    # Labels, and the results feed: see results.py. It reads no match, so it is quick at any size.
    """
    ALTER TABLE matches ADD COLUMN labels TEXT;
    CREATE TABLE match_labels (
        name {key} NOT NULL,
        value {key} NOT NULL,
        match_id {key} NOT NULL,
        PRIMARY KEY (name, value, match_id)
    ) {clustered};
    CREATE INDEX match_labels_by_match ON match_labels (match_id);

    CREATE TABLE result_feed (newest BIGINT NOT NULL, pruned BIGINT NOT NULL, backfill_ms BIGINT);
    INSERT INTO result_feed VALUES (0, 0, 0);
    CREATE TABLE results (position BIGINT PRIMARY KEY, match_id {key} NOT NULL UNIQUE) {clustered};
    CREATE TABLE pending_results (
        ended_ms BIGINT NOT NULL,
        match_id {key} NOT NULL,
        PRIMARY KEY (ended_ms, match_id)
    ) {clustered};
    """
    + _trigger(
        "match_ended",
        "AFTER UPDATE OF ended_ms ON matches FOR EACH ROW"
        " WHEN (OLD.ended_ms IS NULL AND NEW.ended_ms IS NOT NULL)",
        "INSERT INTO pending_results VALUES (NEW.ended_ms, NEW.id) ON CONFLICT DO NOTHING",
    )
    + _trigger(
        "match_deleted",
        "AFTER DELETE ON matches FOR EACH ROW",
        "UPDATE result_feed SET pruned = (SELECT position FROM results WHERE match_id = OLD.id)"
        " WHERE pruned < (SELECT position FROM results WHERE match_id = OLD.id)",
        "DELETE FROM results WHERE match_id = OLD.id",
        "DELETE FROM match_labels WHERE match_id = OLD.id",
    ),
    # External ids, display names, token lifetimes, suspension, deletion and totals: see players.py.
    """
    ALTER TABLE players ADD COLUMN external_id {key};
    ALTER TABLE players ADD COLUMN display_name TEXT;
    ALTER TABLE players ADD COLUMN display_name_ms BIGINT;
    ALTER TABLE players ADD COLUMN created_ms BIGINT;
    ALTER TABLE players ADD COLUMN revoked_ms BIGINT;
    ALTER TABLE players ADD COLUMN suspended_ms BIGINT;
    ALTER TABLE players ADD COLUMN sign_outs INTEGER;
    ALTER TABLE players ADD COLUMN placeholder TEXT;
    CREATE UNIQUE INDEX players_by_external_id ON players (external_id) WHERE external_id IS NOT NULL;
    CREATE INDEX players_being_deleted ON players (placeholder) WHERE placeholder IS NOT NULL;

    ALTER TABLE tokens ADD COLUMN expires_ms BIGINT;
    CREATE INDEX tokens_expiring ON tokens (expires_ms) WHERE expires_ms IS NOT NULL;

    CREATE TABLE sign_outs (session {key} PRIMARY KEY, cause TEXT NOT NULL, ended_at BIGINT NOT NULL);
    CREATE INDEX sign_outs_by_age ON sign_outs (ended_at);

    CREATE TABLE deleted_ids (hash {key} PRIMARY KEY, deleted_ms BIGINT NOT NULL) {clustered};

    CREATE TABLE former_seats (
        match_id {key} NOT NULL,
        player {key} NOT NULL,
        PRIMARY KEY (match_id, player)
    ) {clustered};
    CREATE INDEX former_seats_by_player ON former_seats (player, match_id);

    CREATE TABLE player_totals (
        player {key} NOT NULL,
        preset {key} NOT NULL,
        matches BIGINT NOT NULL,
        wins BIGINT NOT NULL,
        losses BIGINT NOT NULL,
        forfeits BIGINT NOT NULL,
        points BIGINT NOT NULL,
        PRIMARY KEY (player, preset)
    ) {clustered};
    """,
    # Presence (see presence.py), and the skeletons of names (see players/look_alikes.py).
    """
    CREATE TABLE connections (
        player {key} NOT NULL,
        replica {key} NOT NULL,
        PRIMARY KEY (player, replica)
    ) {clustered};
    CREATE INDEX connections_by_replica ON connections (replica);
    CREATE TABLE presence (
        player {key} PRIMARY KEY,
        mark INTEGER NOT NULL,
        since_at BIGINT NOT NULL,
        due_at BIGINT NOT NULL,
        changed_at BIGINT
    ) {clustered};
    CREATE INDEX presence_due ON presence (due_at);
    CREATE INDEX presence_changed ON presence (changed_at) WHERE changed_at IS NOT NULL;

    ALTER TABLE players ADD COLUMN skeleton {key};
    ALTER TABLE players ADD COLUMN folded_skeleton {key};
    CREATE INDEX players_by_skeleton ON players (skeleton);
    CREATE INDEX players_by_folded_skeleton ON players (folded_skeleton) WHERE folded_skeleton IS NOT NULL;
    """,
    # The ladders that anyone can list.
    """
    ALTER TABLE ladders ADD COLUMN listed INTEGER;
    CREATE INDEX ladders_listed ON ladders (id) WHERE listed IS NOT NULL;
    """,
    # For a broker: see broker/messages.py.
    """
    ALTER TABLE replicas ADD COLUMN broker_key TEXT;
    CREATE TABLE deployment (id TEXT NOT NULL);
    INSERT INTO deployment VALUES (CAST(random() AS TEXT));
    """,
]

# A server refuses a database whose `version` is above the one that it would write itself. On PostgreSQL that
# is this number, so that during an upgrade an older replica can still restart. Raise it only for a migration
# that older replicas cannot work with. On SQLite, which has one server, it is the number of migrations.
_SHARED_VERSION = 1


def applied(tx: Transaction, tables_query: str, shared: bool) -> int:
    """How many migrations the database has had. Raises StartupError for a foreign or too new one."""
    tables = {name for (name,) in tx.execute(tables_query)}
    if not tables:
        return 0
    rows = tx.execute("SELECT * FROM scopa_schema") if "scopa_schema" in tables else []
    if not rows:
        raise StartupError(f"it is not Scopa's: it has other tables, such as {min(tables)!r}")
    version, migrations = rows[0][0], rows[0][-1]  # at first, `version` was the only column
    if version > _version(shared):
        raise StartupError(
            f"a newer Scopa wrote it: its schema is version {version}, and this one knows {_version(shared)}"
        )
    return int(migrations)


def migrate(tx: Transaction, tables_query: str, dialect: Mapping[str, str], shared: bool) -> None:
    """Apply the missing migrations, all in the caller's one transaction."""
    missing = MIGRATIONS[applied(tx, tables_query, shared) :]
    for migration in missing:
        for statement in filter(str.strip, migration.format_map(dialect).split(";\n")):
            tx.execute(statement)
    if missing:
        tx.execute("UPDATE scopa_schema SET version = ?, migrations = ?", _version(shared), len(MIGRATIONS))


def _version(shared: bool) -> int:
    return _SHARED_VERSION if shared else len(MIGRATIONS)
