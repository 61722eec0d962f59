"""Traversal on graphs whose shape or size would defeat a naive walk."""

import psycopg
import pytest
from psycopg import sql

HUB = 100_000
CHAIN = 3_000

HELPERS = """
CREATE FUNCTION dataset(name text) RETURNS jsonb RETURN jsonb_build_object(
  'typeName', 'DataSet', 'uniqueAttributes', jsonb_build_object('qualifiedName', name));
CREATE FUNCTION entity(type text, name text, more jsonb DEFAULT '{}') RETURNS jsonb
RETURN jsonb_build_object('entity', jsonb_build_object('typeName', type,
  'attributes', jsonb_build_object('qualifiedName', name, 'name', name) || more));
CREATE FUNCTION process(name text, input text, output text) RETURNS jsonb
RETURN entity('Process', name, jsonb_build_object(
  'inputs', jsonb_build_array(dataset(input)), 'outputs', jsonb_build_array(dataset(output))));
CREATE FUNCTION id(name text) RETURNS uuid STABLE RETURN metagraph.ref('Asset', name);
"""


@pytest.fixture(autouse=True)
def tenant(db):
    db.execute("SELECT metagraph.create_tenant('default', models => '{base}')")
    db.execute(HELPERS)


def load(db, query):
    db.execute(sql.SQL("SELECT metagraph.load({})").format(query))


def row(db, query):
    return db.execute(query).fetchone()


def load_diamonds(db, count):
    load(db, f"SELECT entity('DataSet', 'd' || i) FROM generate_series(0, {count}) i")
    load(
        db,
        f"""SELECT process(side || i, 'd' || i - 1, 'd' || i)
            FROM generate_series(1, {count}) i, unnest('{{left,right}}'::text[]) side""",
    )


def test_a_hub_is_answered_completely(db):
    load(db, "SELECT entity('DataSet', 'hub')")
    load(
        db,
        f"""SELECT entity('Process', 'p' || i, jsonb_build_object('inputs', jsonb_build_array(
              jsonb_build_object('guid', '{row(db, "SELECT id('hub')")[0]}'))))
            FROM generate_series(1, {HUB}) i""",
    )
    for call in ("downstream(id('hub'), 1)", "traverse(id('hub'), direction => 'in')"):
        counted = f"SELECT count(DISTINCT guid), bool_or(has_more) FROM metagraph.{call}"
        assert row(db, counted) == (HUB, False)
    assert row(db, "SELECT count(*) FROM metagraph.neighbours(id('hub'))") == (HUB,)
    assert row(db, "SELECT qualified_names FROM metagraph.paths(id('hub'), id('p77'))") == (
        ["hub", "p77"],
    )


def test_a_long_chain_is_answered_completely(db):
    load(db, f"SELECT entity('DataSet', 'd' || i) FROM generate_series(0, {CHAIN}) i")
    load(db, f"SELECT process('p' || i, 'd' || i - 1, 'd' || i) FROM generate_series(1, {CHAIN}) i")
    counted = f"SELECT count(*), max(depth) FROM metagraph.upstream(id('d{CHAIN}'))"
    assert row(db, counted) == (2 * CHAIN, CHAIN)
    assert db.execute(
        f"SELECT depth, cardinality(guids), has_more FROM metagraph.paths(id('d0'), id('d{CHAIN}'))"
    ).fetchall() == [(CHAIN, 2 * CHAIN + 1, False)]

    (lineage,) = row(db, "SELECT metagraph.lineage(id('d0'), depth => 0)")
    assert (len(lineage["relations"]), lineage["hasMore"]) == (2 * CHAIN, False)

    lines = row(db, "SELECT metagraph.render(id('d0'))")[0].splitlines()
    assert len(lines) == 2 * CHAIN + 1
    assert lines[-1] == f"{' ' * 48}[{2 * CHAIN}] -> d{CHAIN} (DataSet)"


def test_thirty_diamonds(db):
    load_diamonds(db, 30)
    assert row(db, "SELECT count(*) FROM metagraph.downstream(id('d0'))") == (90,)
    assert row(db, "SELECT count(*) FROM metagraph.path_edges(id('d0'), id('d30'))") == (120,)
    assert row(
        db,
        """SELECT count(DISTINCT guids), max(depth), bool_and(has_more)
           FROM metagraph.paths(id('d0'), id('d30'))""",
    ) == (100, 30, True)
    assert row(db, "SELECT metagraph.render(id('d0'))")[0].count("\n") == 120


def test_paths_do_not_search_dead_ends_one_by_one(db):
    """Each of the 2^30 ways through the diamonds leads back to where the path has been."""
    load_diamonds(db, 30)
    load(db, "SELECT entity('DataSet', n) FROM unnest('{source,target}'::text[]) n")
    load(
        db,
        """VALUES (process('enter', 'source', 'd0')), (process('back', 'd30', 'd0')),
                  (process('leave', 'd0', 'target'))""",
    )
    assert db.execute(
        "SELECT qualified_names, has_more FROM metagraph.paths(id('source'), id('target'))"
    ).fetchall() == [(["source", "enter", "d0", "leave", "target"], False)]


@pytest.mark.parametrize(
    ("setting", "error"),
    [
        ("statement_timeout = '50ms'", psycopg.errors.QueryCanceled),
        ("metagraph.max_memory = '16MB'", psycopg.errors.ConfigurationLimitExceeded),
    ],
)
def test_an_endless_call_is_stopped_and_the_connection_lives(db, setting, error):
    load_diamonds(db, 30)
    db.execute(f"SET {setting}")
    with pytest.raises(error):
        db.execute("SELECT count(*) FROM metagraph.paths(id('d0'), id('d30'), max_paths => NULL)")
    db.execute("RESET ALL")
    assert row(db, "SELECT count(*) FROM metagraph.paths(id('d0'), id('d3'))") == (8,)
