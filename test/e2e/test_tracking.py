"""Whatever DDL runs, the catalog ends up as if the schemas had been tracked afterwards."""

import subprocess
from pathlib import Path

import psycopg
import pytest
from support import value
from tracking_support import assert_current, contents, tracked_afresh, warnings_of

from scripts.cluster import pg_config

COMMANDS = """
CREATE TYPE s.mood AS ENUM ('sad', 'glad')
CREATE TABLE s.a (id serial PRIMARY KEY, m s.mood DEFAULT 'sad', note text UNIQUE)
CREATE TABLE t.b (id int GENERATED ALWAYS AS IDENTITY, a int REFERENCES s.a)
CREATE FUNCTION s.twice(int) RETURNS int IMMUTABLE RETURN 2 * $1
CREATE VIEW t.v AS SELECT s.twice(a.id) AS n, m, to_jsonb(b) AS j FROM s.a JOIN t.b ON a.id = a
CREATE MATERIALIZED VIEW s.mv AS SELECT n FROM t.v WHERE m = 'glad'
CREATE UNIQUE INDEX ON s.mv (n)
REFRESH MATERIALIZED VIEW CONCURRENTLY s.mv
ALTER TYPE s.mood RENAME VALUE 'sad' TO 'blue'
ALTER TYPE s.mood RENAME TO feeling
ALTER FUNCTION s.twice RENAME TO doubled
ALTER FUNCTION s.doubled SET SCHEMA t
ALTER SEQUENCE s.a_id_seq RENAME TO numbers
ALTER TABLE t.b ADD extra int NOT NULL DEFAULT 1, ADD UNIQUE (extra)
ALTER TABLE t.b ALTER extra TYPE bigint
ALTER TABLE t.b ALTER extra DROP NOT NULL
ALTER TABLE t.b ALTER extra SET NOT NULL
ALTER TABLE t.b ALTER extra DROP DEFAULT
ALTER TABLE t.b ALTER extra SET DEFAULT 7
ALTER TABLE t.b DROP extra, ADD extra text
ALTER TABLE t.b ADD more text GENERATED ALWAYS AS (lower(extra)) STORED
ALTER TABLE t.b ALTER more DROP EXPRESSION
ALTER VIEW t.v ALTER n SET DEFAULT 0
CREATE INDEX CONCURRENTLY by_note ON s.a (lower(note), m)
ALTER INDEX s.by_note RENAME TO lowered
REINDEX INDEX CONCURRENTLY s.lowered
COMMENT ON INDEX s.lowered IS 'an index'
COMMENT ON CONSTRAINT a_pkey ON s.a IS 'a key'
COMMENT ON CONSTRAINT b_a_fkey ON t.b IS 'a foreign key'
COMMENT ON SCHEMA t IS 'a schema'
COMMENT ON COLUMN t.v.n IS 'a column'
DROP INDEX CONCURRENTLY s.lowered
ALTER TABLE t.b RENAME CONSTRAINT b_a_fkey TO to_a
ALTER TABLE s.a RENAME CONSTRAINT a_pkey TO main_key
ALTER TABLE s.a RENAME id TO "Id"
ALTER TABLE s.a RENAME TO "a.b"
ALTER TABLE s."a.b" SET SCHEMA t
ALTER TABLE t."a.b" SET SCHEMA public
ALTER TABLE public."a.b" SET SCHEMA s
ALTER TABLE s."a.b" RENAME TO a
ALTER TABLE s.a DROP CONSTRAINT main_key CASCADE
CREATE UNIQUE INDEX ready ON s.a ("Id")
ALTER TABLE s.a ADD CONSTRAINT used PRIMARY KEY USING INDEX ready
CREATE TABLE s.p (k int PRIMARY KEY, a int REFERENCES s.a) PARTITION BY LIST (k)
CREATE TABLE t.p1 PARTITION OF s.p FOR VALUES IN (1)
CREATE TABLE s.p2 (a int, k int NOT NULL)
ALTER TABLE s.p ATTACH PARTITION s.p2 FOR VALUES IN (2)
ALTER TABLE t.b ADD FOREIGN KEY (id) REFERENCES s.p
ALTER TABLE s.p ADD late text
CREATE INDEX ON s.p (late)
ALTER TABLE s.p RENAME late TO later
ALTER TABLE s.p DETACH PARTITION s.p2 CONCURRENTLY
ALTER TABLE s.p DETACH PARTITION t.p1
CREATE TABLE s.child (own int) INHERITS (t.p1)
ALTER TABLE t.p1 ADD own int
ALTER TABLE ONLY t.p1 DROP later
ALTER TABLE s.child NO INHERIT t.p1
ALTER TABLE s.child INHERIT t.p1
ALTER TABLE t.p1 RENAME TO parent
CREATE TYPE s.shape AS (x int)
CREATE TABLE s.typed OF s.shape
ALTER TYPE s.shape ADD ATTRIBUTE y int CASCADE
ALTER TYPE s.shape RENAME ATTRIBUTE x TO z CASCADE
CREATE DOMAIN public.code AS text
ALTER TABLE s.a ADD codes public.code[]
ALTER DOMAIN public.code RENAME TO cipher
DROP DOMAIN public.cipher CASCADE
CREATE FOREIGN DATA WRAPPER wrapper; CREATE SERVER far FOREIGN DATA WRAPPER wrapper
CREATE FOREIGN TABLE s.remote (n int) SERVER far
ALTER SERVER far RENAME TO farther
CREATE TABLE s.old (n int); CREATE RULE "_RETURN" AS ON SELECT TO s.old DO INSTEAD SELECT 1 AS n
CREATE ROLE tracked_owner; ALTER TABLE s.child OWNER TO tracked_owner
ALTER SCHEMA t OWNER TO pg_monitor
DO 'BEGIN CREATE TABLE s.x (); SELECT 1 / 0; EXCEPTION WHEN OTHERS THEN CREATE TABLE s.y (); END'
ALTER TABLE s.y RENAME TO x; ALTER TABLE s.typed RENAME TO y; ALTER TABLE s.x RENAME TO typed
CREATE EXTENSION pg_buffercache SCHEMA s
ALTER EXTENSION pg_buffercache SET SCHEMA t
DROP EXTENSION pg_buffercache
DROP FUNCTION t.doubled CASCADE
DROP OWNED BY tracked_owner CASCADE
"""


def count_events(db):
    db.execute("SELECT metagraph.maintain()")
    return value(db, "SELECT count(*) FROM metagraph.feed()")


def test_each_command_leaves_the_catalog_current(tracked):
    warnings = warnings_of(tracked)
    for command in COMMANDS.strip().splitlines():
        if "_RETURN" in command and tracked.info.server_version >= 160000:
            continue  # A table can no longer become a view.
        tracked.execute(command)
        assert contents(tracked, "default") == tracked_afresh(tracked, ["s", "t"]), command
    assert warnings == []


def test_tracking_again_and_other_ddl_write_nothing(tracked):
    tracked.execute("CREATE TABLE s.a (n int PRIMARY KEY); CREATE VIEW t.v AS TABLE s.a")
    before = count_events(tracked)
    tracked.execute("""
        SELECT metagraph.track_schema('s');
        CREATE TABLE public.b AS TABLE s.a; CREATE TEMP TABLE c (n int); DROP TABLE public.b;
        GRANT SELECT ON s.a TO PUBLIC; ALTER TABLE s.a SET (fillfactor = 50)""")
    assert count_events(tracked) == before


def test_a_role_without_a_level_has_its_ddl_catalogued(tracked, connect, database):
    role = f"{database}_developer"
    tracked.execute(f"CREATE ROLE {role} LOGIN; GRANT ALL ON SCHEMA s TO {role}")
    developer = connect(role)
    developer.execute("SET quote_all_identifiers = on; SET search_path = s; SET DateStyle = German")
    developer.execute("CREATE TABLE a (day date DEFAULT '2020-01-02'); CREATE VIEW v AS TABLE a")

    assert_current(tracked)
    creator = "SELECT created_by FROM metagraph.entities WHERE guid = metagraph.ref('s.a')"
    assert value(tracked, creator) == role
    assert developer.execute("TABLE metagraph.tracked_schemas").fetchall() == []
    for refused in (
        "SELECT metagraph.track_schema('s')",
        "SELECT metagraph.untrack_schema('s')",
        "SELECT metagraph.ref('a'::regclass)",
        "SELECT metagraph.record_lineage('INSERT INTO a TABLE v')",
        "TABLE metagraph.tracking_backlog",
    ):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            developer.execute(refused)

    tracked.execute("SELECT metagraph.grant_tenant('default', %s, 'admin')", [role])
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match="must be owner of schema"):
        developer.execute("SELECT metagraph.track_schema('public')")


def test_entities_that_somebody_deleted_come_back_with_the_next_ddl(tracked):
    tracked.execute("""
        CREATE TABLE s.a (n int);
        SELECT metagraph.delete(metagraph.ref('pg_database', current_database()));
        ALTER TABLE s.a ADD m int""")
    assert_current(tracked)


@pytest.mark.parametrize("jobs", [1, 2])
def test_tracking_survives_dump_and_restore(cluster, tracked, database, tmp_path, jobs):
    tracked.execute("""
        CREATE TABLE s.a (n int PRIMARY KEY); CREATE MATERIALIZED VIEW t.v AS TABLE s.a;
        CREATE TABLE t.b (n int REFERENCES s.a); CREATE INDEX ON t.v (n)""")
    everything = "SELECT * FROM metagraph.entities ORDER BY guid"
    entities, guid = (
        tracked.execute(everything).fetchall(),
        value(tracked, "SELECT metagraph.ref('s.a')"),
    )
    programs, dump, copy = Path(pg_config("--bindir")), tmp_path / "dump", f"{database}_copy"
    subprocess.run([programs / "pg_dump", "-Fc", "-f", dump, cluster.dsn(database)], check=True)
    tracked.execute(f"CREATE DATABASE {copy}")
    restore = [programs / "pg_restore", f"-j{jobs}", "-e", "-d", cluster.dsn(copy), dump]
    assert subprocess.run(restore, check=True, capture_output=True).stderr == b""

    with psycopg.connect(cluster.dsn(copy), autocommit=True) as restored:
        assert restored.execute(everything).fetchall() == entities
        restored.execute("ALTER TABLE s.a RENAME TO c")
        assert value(restored, "SELECT metagraph.ref('s.c')") == guid
        # Only now do the entities take the copy's name.
        restored.execute("SELECT metagraph.track_schema('s')")
        assert value(restored, "SELECT metagraph.ref('pg_table', %s)", f"{copy}.s.c") == guid
        assert_current(restored)
    tracked.execute(f"DROP DATABASE {copy} WITH (FORCE)")


def test_the_extension_can_be_dropped_with_its_triggers(tracked):
    tracked.execute("DROP EXTENSION metagraph CASCADE; CREATE TABLE s.a (n int)")
    assert value(tracked, "SELECT count(*) FROM pg_event_trigger") == 0
