"""pg_dump and pg_restore keep a catalog's answers and levels, and it can be written afterwards."""

import subprocess
from pathlib import Path

import psycopg
import pytest

from scripts.cluster import pg_config

TENANT = "Sales EU"
SETUP = """
    SELECT metagraph.create_tenant('other', models => '{}');
    SELECT metagraph.create_tenant('Sales EU', shards => 3, models => '{base}');
    SET metagraph.tenant = 'Sales EU';
    SELECT metagraph.create_types(
      '{"entityDefs": [{"name": "report", "superTypes": ["DataSet"]}]}');
    SELECT metagraph.load($$ SELECT jsonb_build_object('typeName', 'report', 'attributes',
      jsonb_build_object('qualifiedName', 'r' || i, 'name', 'größe ' || i))
      FROM generate_series(1, 50) AS i $$);
    SELECT metagraph.link('p', ARRAY[metagraph.ref('report', 'r1')],
                               ARRAY[metagraph.ref('report', 'r2')]);
    SELECT metagraph.delete(metagraph.ref('report', 'r3'));
    SELECT metagraph.create_view('report', 'reports');
    GRANT SELECT ON reports TO PUBLIC;
    CREATE MATERIALIZED VIEW report_names AS SELECT name FROM reports;
"""
QUESTIONS = [
    "SELECT * FROM metagraph.types ORDER BY name",
    "SELECT *, metagraph.get(guid) FROM metagraph.entities ORDER BY guid",
    "SELECT * FROM metagraph.relationships ORDER BY guid",
    "SELECT metagraph.ref('DataSet', 'r50')",
    "SELECT name, level, shards FROM metagraph.tenants",
]


def answers(db):
    db.execute("SELECT set_config('metagraph.tenant', %s, false)", [TENANT])
    found = [db.execute(question).fetchall() for question in QUESTIONS]
    assert all(found)
    return found


def run(program, *arguments):
    subprocess.run([Path(pg_config("--bindir"), program), *arguments], check=True)


@pytest.fixture
def copy(cluster, db, database):
    """The name of an empty database."""
    db.execute(f"CREATE DATABASE {database}_copy")
    yield f"{database}_copy"
    db.execute(f"DROP DATABASE {database}_copy WITH (FORCE)")


@pytest.mark.parametrize("alone", [False, True], ids=["database", "one_tenant"])
def test_a_restored_catalog_is_the_same(cluster, connect, copy, tmp_path, alone):
    db = connect()
    reader, writer = f"{copy}_reader", f"{copy}_writer"
    db.execute(SETUP)
    for role, level in ((reader, "read"), (writer, "write")):
        db.execute(f"CREATE ROLE {role} LOGIN")
        db.execute("SELECT metagraph.grant_tenant(%s, %s, %s)", [TENANT, role, level])

    dump = tmp_path / "dump"
    only = ["-n", f'"metagraph_{TENANT}"'] if alone else []
    run("pg_dump", "-Fc", "-f", dump, *only, cluster.dsn(db.info.dbname))
    run("pg_restore", "-j", "2", "--exit-on-error", "-d", cluster.dsn(copy), dump)

    with psycopg.connect(cluster.dsn(copy), autocommit=True) as restored:
        if alone:
            restored.execute("CREATE EXTENSION metagraph")
            restored.execute("SELECT metagraph.attach_tenant(%s)", [TENANT])
        tenants = {name for (name,) in restored.execute("SELECT name FROM metagraph.tenants")}
        assert tenants == ({TENANT} if alone else {TENANT, "other"})

        if not alone:
            assert restored.execute("SELECT count(*) FROM report_names").fetchone() == (49,)
            assert restored.execute("SELECT metagraph.refresh_view('reports')").fetchone() == ([],)

        restored.execute(f"SET ROLE {reader}")
        if not alone:
            reports = "SELECT * FROM reports ORDER BY guid"
            assert restored.execute(reports).fetchall() == db.execute(reports).fetchall()
        assert answers(restored) == answers(connect(reader))
        upsert = """SELECT metagraph.upsert(jsonb_build_object('typeName', 'report', 'attributes',
            jsonb_build_object('qualifiedName', %s::text, 'name', 'new'))) -> 'mutatedEntities'"""
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            restored.execute(upsert, ["r1"])

        restored.execute(f"SET ROLE {writer}")
        assert list(restored.execute(upsert, ["r1"]).fetchone()[0]) == ["UPDATE"]
        assert list(restored.execute(upsert, ["r3"]).fetchone()[0]) == ["CREATE"]

        restored.execute("RESET ROLE")
        restored.execute("""SELECT metagraph.create_types('{"entityDefs": [{"name": "t"}]}')""")
        assert restored.execute("SELECT metagraph.get_type('t') ->> 'name'").fetchone() == ("t",)
