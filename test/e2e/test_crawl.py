"""metagraph crawl catalogs a database that lacks the extension."""

import psycopg
import pytest
from support import value
from tracking_support import contents, run_files, tracked_afresh

SCHEMA = """
CREATE SCHEMA "Sales"; CREATE SCHEMA staff;
CREATE TABLE "Sales".later (id int PRIMARY KEY);
CREATE TABLE "Sales".customer (id int PRIMARY KEY, email text);
ALTER TABLE "Sales".later ADD FOREIGN KEY (id) REFERENCES "Sales".customer;
CREATE TABLE staff.person (name text);
CREATE VIEW staff.contacts AS SELECT email FROM "Sales".customer, staff.person;
COMMENT ON TABLE staff.person IS 'Größe ''a'' "b" \\';
"""


@pytest.fixture
def remote(cluster, db, database):
    """A connection to another database, with SCHEMA."""
    db.execute("SELECT metagraph.create_tenant('default', 1, '{}')")
    db.execute(f"CREATE DATABASE {database}_far ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")
    dsn = cluster.dsn(f"{database}_far")
    with psycopg.connect(dsn, autocommit=True, client_encoding="UTF8") as connection:
        connection.execute(SCHEMA)
        yield connection
    db.execute(f"DROP DATABASE {database}_far WITH (FORCE)")


@pytest.fixture
def crawl(cluster, remote):
    return ["crawl", cluster.dsn(remote.info.dbname), "--name", "far"]


def tables(db):
    query = """SELECT name FROM metagraph.entities
               WHERE type_name IN ('pg_table', 'pg_view') AND status = 'ACTIVE' ORDER BY 1"""
    return [name for (name,) in db.execute(query)]


def without_column_lineage(entities, edges):
    dropped = {name for kind, name in entities if kind == "pg_column_definition"}
    return (
        {key: rest for key, rest in entities.items() if key[1] not in dropped},
        {edge for edge in edges if not dropped & set(edge)},
    )


def test_a_role_without_privileges_gets_what_tracking_would(cluster, db, database, remote, program):
    db.execute(SCHEMA)
    db.execute(f"CREATE ROLE {database}_reader LOGIN")
    url = cluster.dsn(remote.info.dbname, f"{database}_reader")
    assert program.text("crawl", url, "--name", database).startswith("Tables and views: 4.")
    tracked = tracked_afresh(db, ["Sales", "staff", "public"])
    assert contents(db, "default") == without_column_lineage(*tracked)


def test_a_real_schema(cluster, db, database, program, shared):
    run_files(cluster, database, shared / "data/sql-schemas/pagila/pagila-schema.sql")
    db.execute("SELECT metagraph.create_tenant('default', 1, '{}')")
    program.text("crawl", cluster.dsn(database))
    assert contents(db, "default") == without_column_lineage(*tracked_afresh(db, ["public"]))


def test_a_second_crawl_changes_only_what_has_changed(db, remote, program, crawl):
    first = program.json(*crawl)
    db.execute("""SELECT metagraph.patch(metagraph.ref('pg_table', 'far.staff.person'),
                                         '{"description": "Ours", "owner": "Us"}')""")
    again = program.json(*crawl)
    assert first["created"] > 0
    assert (again["created"], again["updated"], again["deleted"]) == (0, 0, 0)

    remote.execute('DROP TABLE "Sales".later; ALTER TABLE staff.person ADD age int')
    remote.execute("ALTER TABLE staff.person OWNER TO pg_monitor")
    refused = program.run(*crawl)
    assert refused.returncode == 6
    assert "4 of" in refused.stderr
    assert "pass --max-delete-pct 2" in refused.stderr
    assert program.json(*crawl, "--max-delete-pct", "50", "--dry-run")["deleted"] == 4
    assert tables(db) == ["contacts", "customer", "later", "person"]

    program.text(*crawl, "--max-delete-pct", "50")
    assert tables(db) == ["contacts", "customer", "person"]
    person = value(db, "SELECT attributes FROM metagraph.entities WHERE name = 'person'")
    assert [person[key] for key in ("description", "owner", "role")] == ["Ours", "Us", "pg_monitor"]


def test_crawls_of_different_schemas_leave_each_other_alone(db, remote, program, crawl):
    program.text(*crawl, "--schema", "Sales")
    program.text(*crawl, "--schema", "staff")
    remote.execute("DROP VIEW staff.contacts")
    program.text(*crawl, "--schema", "staff", "--max-delete-pct", "100")
    assert tables(db) == ["customer", "later", "person"]


def test_tracking_and_a_crawl_of_one_name_delete_nothing_of_the_others(
    db, database, program, crawl
):
    change = program.json(*crawl[:3], database, "--schema", "staff")["changeId"]
    db.execute("CREATE SCHEMA staff; CREATE TABLE staff.person (name text)")
    db.execute("SELECT metagraph.track_schema('staff')")
    assert tables(db) == ["contacts", "person"]

    with db.transaction(force_rollback=True):
        db.execute("SELECT metagraph.revert(%s)", [change])
        assert tables(db) == ["person"]
    db.execute(
        "SELECT metagraph.sync('SELECT 1::text LIMIT 0', %s, NULL, 100)", [f"crawl:{database}"]
    )
    assert tables(db) == ["person"]
    db.execute("ALTER TABLE staff.person RENAME name TO called")
    assert value(db, "SELECT count(*) FROM metagraph.tracked_objects") == 2

    column = value(db, "SELECT metagraph.ref('staff.person'::regclass, 'called')")
    with pytest.raises(psycopg.errors.ObjectNotInPrerequisiteState, match="Undo the DDL"):
        db.execute("SELECT metagraph.revert(change_id) FROM metagraph.history(%s, 1)", [column])


def test_refusals_store_nothing(cluster, db, database, program, crawl):
    db.execute("SELECT metagraph.track_schema('public')")
    before = contents(db, "default")
    for words, code, message in [
        ([*crawl, "--schema", "sales"], 3, 'has no schema "sales"'),
        ([*crawl[:3], database], 6, "tracks its own database"),
        (["crawl", cluster.dsn("absent")], 5, "cannot reach the database to crawl"),
        (["crawl", "postgresql://["], 2, "url"),
        ([*crawl, "--max-delete-pct", "101"], 2, "--max-delete-pct"),
    ]:
        done = program.run(*words)
        assert (done.returncode, message in done.stderr) == (code, True), done.stderr
    assert contents(db, "default") == before
