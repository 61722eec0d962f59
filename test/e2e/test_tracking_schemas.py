"""Real schemas are tracked, and each view's lineage agrees with the server's dependencies."""

import pytest
from support import value
from tracking_support import contents, run_files, tracked_afresh

FILES = {
    "pagila": ["pagila-schema.sql"],
    "adventureworks": ["install.sql"],
    "postgrest": ["database.sql", "roles.sql", "schema.sql"],
    "renalware": ["structure.sql"],
}
USER_SCHEMAS = """
SELECT array_agg(nspname::text) FROM pg_namespace
WHERE nspname !~ '^(pg_|metagraph|information_)'"""

# Of views, and of their columns. The server records no dependency on its own tables.
TRACED = """
SELECT v.relation::oid, v.column_name, s.relation::oid, s.column_name
FROM metagraph.tracked_objects v
JOIN pg_class ON oid = v.relation AND relkind IN ('v', 'm'), metagraph.upstream(v.guid, 1) u
JOIN metagraph.tracked_objects s USING (guid) WHERE s.relation::oid >= 12000"""
RECORDED = """
SELECT ev_class, refobjid, attname
FROM pg_rewrite r JOIN pg_depend ON (classid, objid) = (r.tableoid, r.oid) AND ev_type = '1'
JOIN pg_class s ON (s.tableoid, s.oid) = (refclassid, refobjid) AND s.relkind NOT IN ('S', 'c', 'i')
LEFT JOIN pg_attribute ON (attrelid, attnum) = (refobjid, refobjsubid)
WHERE refobjid <> ev_class AND ev_class IN (SELECT relation FROM metagraph.tracked_objects)"""
# A use of a whole row reads every column, and the server records none of them.
WHOLE_ROWS = "SELECT ev_class FROM pg_rewrite WHERE ev_action::text LIKE '%:varattno 0 %'"
COUNTED = """
SELECT count(DISTINCT c.oid) + count(attnum) FROM pg_class c
JOIN pg_namespace n ON n.oid = relnamespace AND nspname = ANY (%s)
LEFT JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
WHERE relkind IN ('r', 'p', 'f', 'v', 'm')"""


def track(db, schemas):
    db.execute("SELECT metagraph.track_schema(s) FROM unnest(%s::text[]) s", [schemas])


def check_against_the_server(db, schemas):
    assert value(db, "SELECT count(*) FROM metagraph.tracked_objects") == value(
        db, COUNTED, schemas
    )
    traced, recorded = db.execute(TRACED).fetchall(), set(db.execute(RECORDED))
    tables = {(view, source) for view, column, source, _ in traced if column is None}
    assert tables == {(view, source) for view, source, _ in recorded}

    whole = {view for (view,) in db.execute(WHOLE_ROWS)}
    columns = {(view, source, name) for view, _, source, name in traced if name}
    assert columns
    assert {each for each in columns - recorded if each[0] not in whole} == set()
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []


@pytest.mark.parametrize("name", FILES)
def test_a_real_schema(cluster, db, database, shared, name):
    run_files(cluster, database, *(shared / "data/sql-schemas" / name / f for f in FILES[name]))
    db.execute("SELECT metagraph.create_tenant('default', 1, '{}')")
    schemas = value(db, USER_SCHEMAS)
    track(db, schemas)
    check_against_the_server(db, schemas)


def test_a_real_schema_made_while_it_is_tracked(cluster, db, database, shared):
    db.execute("SELECT metagraph.create_tenant('default', 1, '{}')")
    track(db, ["public"])
    assert run_files(cluster, database, shared / "data/sql-schemas/pagila/pagila-schema.sql") == ""
    assert contents(db, "default") == tracked_afresh(db, ["public"])


def test_the_servers_own_schemas(db):
    db.execute("SELECT metagraph.create_tenant('default', 1, '{}')")
    schemas = ["information_schema", "pg_catalog"]
    track(db, schemas)
    check_against_the_server(db, schemas)
    sources = """SELECT array_agg(qualified_name) FROM metagraph.upstream(
      metagraph.ref('information_schema.tables'::regclass, 'table_name')) WHERE NOT is_process"""
    assert value(db, sources) == [f"{db.info.dbname}.pg_catalog.pg_class.relname"]
