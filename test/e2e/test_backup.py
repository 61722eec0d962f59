"""A dump keeps a catalog's answers, levels, policies and feed, and it can be written afterwards."""

import psycopg
import pytest
import showcase
from support import value

from scripts.cluster import run_tool

# What a tenant that is restored alone lacks.
TRACKING = ("app", "tracked_")


@pytest.fixture
def copy(cluster, db, database):
    """A connection to an empty database."""
    db.execute(f"CREATE DATABASE {database}_copy")
    with psycopg.connect(cluster.dsn(f"{database}_copy"), autocommit=True) as connection:
        yield connection
    db.execute(f"DROP DATABASE {database}_copy WITH (FORCE)")


def restore(cluster, db, copy, folder, way, *selection):
    source, target, dump = (
        cluster.dsn(db.info.dbname),
        cluster.dsn(copy.info.dbname),
        folder / "dump",
    )
    if way == "script":
        run_tool("pg_dump", "-f", dump, *selection, source)
        run_tool("psql", "-Xq1", "-vON_ERROR_STOP=1", "-f", dump, target)
    else:
        jobs = "-j1" if way == "serial" else "-j4"
        run_tool("pg_dump", "-Fd", jobs, "-f", dump, *selection, source)
        run_tool("pg_restore", jobs, "--exit-on-error", "-d", target, dump)


def assert_levels_hold(db):
    write = "SELECT metagraph.link('by a role')"
    with db.transaction(force_rollback=True):
        db.execute(f"SET LOCAL ROLE {showcase.ROLES['read']}")
        with pytest.raises(psycopg.errors.InsufficientPrivilege), db.transaction():
            db.execute(write)
        db.execute(f"SET LOCAL ROLE {showcase.ROLES['write']}")
        assert value(db, write) is not None


def begin_a_move(db):
    db.execute(f"ALTER DATABASE {db.info.dbname} SET metagraph.worker = off")
    db.execute("SELECT metagraph.reshard(5); SELECT metagraph.maintain(max_cells => 100)")
    assert 0 < value(db, "SELECT progress FROM metagraph.tenant_status()") < 1


@pytest.mark.parametrize(
    ("way", "alone", "mid_reshard"),
    [
        ("script", False, False),
        ("serial", False, True),
        ("parallel", False, True),
        ("serial", True, False),
        ("parallel", True, True),
    ],
)
def test_a_restored_catalog_is_the_same(cluster, db, copy, tmp_path, way, alone, mid_reshard):
    db.execute("SET metagraph.worker = off")
    showcase.build(db)
    db.execute("CREATE MATERIALIZED VIEW report_names AS SELECT name FROM reports")
    if mid_reshard:
        begin_a_move(db)
    subjects, skipped = showcase.subjects(db), TRACKING if alone else ()
    calls = [call for call in showcase.STEADY if not any(each in call.text for each in skipped)]

    restore(cluster, db, copy, tmp_path, way, *(["-n", "metagraph_default"] if alone else []))
    if alone:
        copy.execute("CREATE EXTENSION metagraph; SELECT metagraph.attach_tenant('default')")
    else:
        for view in ("reports", "report_names"):
            query = f"SELECT * FROM {view} ORDER BY 1"
            assert copy.execute(query).fetchall() == db.execute(query).fetchall()
        assert value(copy, "SELECT metagraph.refresh_view('reports')") == []
    assert_levels_hold(copy)
    assert showcase.answers(copy, subjects, calls) == showcase.answers(db, subjects, calls)
    showcase.assert_in_working_order(copy, subjects, skipped)
    copy.execute("SELECT metagraph.maintain()")
    assert value(copy, "SELECT shards FROM metagraph.tenants") == (5 if mid_reshard else 2)
    assert copy.execute("SELECT * FROM metagraph.verify()").fetchall() == []


def test_one_of_several_tenants_with_an_odd_name(cluster, db, copy, tmp_path):
    db.execute("""SELECT metagraph.create_tenant(name, 3, '{base}'),
                         metagraph.link(name, tenant => name)
                  FROM unnest('{other,Sales EU}'::text[]) name""")
    restore(cluster, db, copy, tmp_path, "parallel", "-n", '"metagraph_Sales EU"')
    copy.execute("CREATE EXTENSION metagraph; SELECT metagraph.attach_tenant('Sales EU')")
    assert copy.execute("SELECT name, shards FROM metagraph.tenants").fetchall() == [
        ("Sales EU", 3)
    ]
    assert value(copy, "SELECT name FROM metagraph.list_entities('Sales EU')") == "Sales EU"
