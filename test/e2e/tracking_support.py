"""What the tests of tracking and crawling share."""

import subprocess
from pathlib import Path

from support import value

from scripts.cluster import pg_config

ENTITIES = """
SELECT type_name, qualified_name, attributes FROM metagraph.entities WHERE status = 'ACTIVE'"""
EDGES = """
WITH active AS MATERIALIZED (SELECT guid FROM metagraph.entities WHERE status = 'ACTIVE')
SELECT type_name, from_qualified_name, to_qualified_name FROM metagraph.relationships
WHERE status = 'ACTIVE' AND from_guid IN (TABLE active) AND to_guid IN (TABLE active)"""


def contents(db, tenant):
    """The active entities and edges, by name."""
    with db.transaction():
        db.execute("SELECT set_config('metagraph.tenant', %s, true)", (tenant,))
        entities = {(kind, name): rest for kind, name, rest in db.execute(ENTITIES)}
        return entities, set(db.execute(EDGES))


def tracked_afresh(db, schemas):
    """What a new tenant gets by tracking these schemas now."""
    with db.transaction(force_rollback=True):
        db.execute("SELECT metagraph.create_tenant('afresh', 1, '{postgres}')")
        db.execute(
            "SELECT metagraph.track_schema(s, 'afresh') FROM unnest(%s::text[]) s", [schemas]
        )
        return contents(db, "afresh")


def assert_current(db):
    assert contents(db, "default") == tracked_afresh(db, ["s", "t"])
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []


def has_entity(db, name):
    """`name` lacks the database's."""
    return value(
        db,
        """SELECT count(*) = 1 FROM metagraph.entities
           WHERE qualified_name = current_database() || '.' || %s AND status = 'ACTIVE'""",
        name,
    )


def warnings_of(connection):
    """A list that grows with each warning."""
    warnings = []

    def note(notice):
        if notice.severity == "WARNING":
            warnings.append(notice.message_primary)

    connection.add_notice_handler(note)
    return warnings


def run_files(cluster, database, *files):
    """Goes on after errors, as psql does. Returns its standard error."""
    words = [
        Path(pg_config("--bindir"), "psql"),
        "-Xq",
        f"-vDBNAME={database}",
        "-vPGUSER=postgres",
    ]
    return subprocess.run(
        [*words, *(f"--file={each}" for each in files), cluster.dsn(database)],
        capture_output=True,
        text=True,
        check=True,
    ).stderr
