"""The views answer as the functions do, whatever they look up and whatever goes on meanwhile."""

import json
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from psycopg import sql
from support import value, wait_for

NODES = 300
NAMES = ["orders", "Orders", "it's", "a\\b", "größe", "客户", "", " ", "x" * 3000]


def attribute(name, type_name, **options):
    return {"name": name, "typeName": type_name, "isOptional": True} | options


TYPES = {
    "classificationDefs": [{"name": "PII"}, {"name": "Email", "superTypes": ["PII"]}],
    "entityDefs": [
        {
            "name": "node",
            "superTypes": ["DataSet"],
            "attributeDefs": [
                attribute("code", "long", isUnique=True),
                attribute("size", "int", isIndexable=True),
                attribute("ratio", "float", isIndexable=True),
                attribute("plain", "string"),
            ],
        },
        {"name": "leaf", "superTypes": ["node"]},
    ],
    "relationshipDefs": [
        {
            "name": "node_parent",
            "relationshipCategory": "AGGREGATION",
            "endDef1": {"type": "node", "name": "kids", "cardinality": "SET", "isContainer": True},
            "endDef2": {"type": "node", "name": "parent"},
        }
    ],
}

# What the typed view should show, worked out without it.
NODE_ROWS = """(
    SELECT e.guid, e.type_name, e.qualified_name, e.name, (e.attributes -> 'size')::int AS size,
           (e.attributes ->> 'code')::bigint AS code, (e.attributes -> 'ratio')::real AS ratio,
           e.attributes ->> 'plain' AS plain, p.guid AS parent
    FROM all_entities e
    LEFT JOIN all_relationships r
      ON r.to_guid = e.guid AND r.type_name = 'node_parent' AND r.status = 'ACTIVE'
    LEFT JOIN all_entities p ON p.guid = r.from_guid AND p.status = 'ACTIVE'
    WHERE e.type_name IN ('node', 'leaf') AND e.status = 'ACTIVE') nodes"""

# A view, what it is compared with, and the columns by which it can look rows up.
VIEWS = {
    "entities": ("all_entities", "guid type_name qualified_name name"),
    "relationships": (
        "all_relationships",
        "guid type_name from_guid to_guid from_qualified_name to_qualified_name",
    ),
    "tags": ("all_tags", "guid qualified_name tag"),
    "nodes": (NODE_ROWS, "guid type_name qualified_name name size code ratio plain parent"),
}


def fill(db, chance):
    """Hubs, loops, deleted entities and edges, and names that were used again."""
    db.execute("SET search_path = public, metagraph")
    db.execute("SELECT create_tenant('default', 3, '{base}')")
    db.execute("SELECT create_types(%s)", [json.dumps(TYPES)])

    def put(number):
        attributes = {
            "qualifiedName": f"n{number}",
            "name": chance.choice(NAMES),
            "code": number,
            "size": chance.randrange(-2, 5),
            "ratio": chance.choice([0, 0.5, 0.1]),
            "plain": chance.choice([None, *NAMES]),
        }
        entity = {"typeName": "leaf" if number % 3 else "node", "attributes": attributes}
        db.execute("SELECT upsert(%s)", [json.dumps(entity)])
        return value(db, "SELECT ref('node', %s)", f"n{number}")

    guids = [put(number) for number in range(NODES)]
    for guid in chance.choices(guids, k=2 * NODES):
        parent = chance.choice([guids[0], guids[0], guids[1], guid, chance.choice(guids)])
        db.execute("SELECT patch(%s, %s)", [guid, json.dumps({"parent": {"guid": str(parent)}})])
    for _ in range(100):
        inputs, outputs = [guids[0], *chance.sample(guids, 2)], chance.sample(guids[1:], 2)
        db.execute("SELECT link(%s, %s, %s)", [f"p{chance.randrange(60)}", inputs, outputs])
    for guid in [guids[0], *chance.sample(guids, 30)]:
        db.execute("SELECT tag(%s, %s)", [guid, chance.choice(["PII", "Email"])])
    for number in chance.sample(range(2, NODES), 40):
        db.execute("SELECT delete(%s)", [guids[number]])
        if number % 2:
            put(number)
    db.execute("SELECT create_view('node', 'nodes')")


def condition(chance, column, present):
    """Mostly about values that occur, and the commoner ones more often."""
    values = [sql.Literal(each and str(each)) for each in chance.choices([*present, None], k=3)]
    form = chance.choice(["{0} = {1}", "{1} = {0}", "{0} IN ({1}, {2}, {3})", "{0} IN ({1}, {1})"])
    return sql.SQL(form).format(sql.Identifier(column), *values)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_lookup_finds_what_a_filter_does(db, seed):
    chance = random.Random(seed)
    fill(db, chance)
    for name in ("entities", "relationships", "tags"):
        db.execute(f"CREATE TABLE all_{name} AS SELECT * FROM list_{name}()")
    db.execute("SELECT reshard(2), maintain(100)")

    def rows(query):
        return Counter(map(repr, db.execute(query, prepare=False)))

    for view, (reference, keys) in VIEWS.items():
        columns = keys.split()
        shown = ", ".join(columns) if view == "nodes" else "*"
        everything = db.execute(f"SELECT {', '.join(columns)} FROM {reference}").fetchall()
        assert rows(f"SELECT {shown} FROM {view}") == rows(f"SELECT {shown} FROM {reference}")
        answered = 0
        for _ in range(250):
            like = chance.choices(everything, k=2)
            tests = sql.SQL(" AND ").join(
                condition(chance, columns[i], [row[i] for row in like])
                for i in chance.choices(range(len(columns)), k=chance.randint(1, 3))
            )
            found, expected = (
                rows(sql.SQL(f"SELECT {shown} FROM {source} WHERE ") + tests)
                for source in (view, reference)
            )
            assert found == expected, tests.as_string(db)
            answered += bool(found)
        assert answered > 100

        for column in columns:
            found, expected = (
                f"""SELECT {shown}
                    FROM (SELECT {column} FROM {reference} ORDER BY guid, 1 LIMIT 9) few
                    LEFT JOIN {source} USING ({column})"""
                for source in (view, reference)
            )
            assert rows(found) == rows(expected), column


def test_relationships_and_tags_are_those_that_get_shows(db):
    """The list_ functions share their cursors with the views, so this asks another reader."""
    fill(db, random.Random(3))
    edges = db.execute("""
        SELECT DISTINCT (edge ->> 0)::uuid FROM list_entities(), jsonb_path_query(get(guid),
          '$.entity.relationshipAttributes.*[*].relationshipGuid') edge ORDER BY 1""").fetchall()
    assert len(edges) > NODES
    assert db.execute("SELECT guid FROM relationships ORDER BY 1").fetchall() == edges
    tags = db.execute("SELECT t.* FROM list_entities() e, tags_of(e.guid) t ORDER BY guid, tag")
    assert db.execute("SELECT * FROM tags ORDER BY guid, tag").fetchall() == tags.fetchall() != []


def test_a_cursor_keeps_its_snapshot_while_another_connection_reshards(db, connect):
    fill(db, random.Random(4))
    query = "SELECT guid, status, kids FROM nodes"
    before = db.execute(query).fetchall()
    with connect(autocommit=False) as reader, reader.cursor("reading") as cursor:
        rows = cursor.execute(query).fetchmany(5)
        db.execute("SELECT delete(array_agg(guid)) FROM nodes")
        db.execute("SELECT reshard(1), maintain()")
        assert rows + cursor.fetchall() == before
    assert db.execute(query).fetchall() == []


@pytest.mark.parametrize(("new_name", "updated"), [("n1", [("n1",)]), ("n2", [])])
def test_an_update_that_waited_tests_its_join_again(db, connect, new_name, updated):
    fill(db, random.Random(5))
    db.execute("CREATE TABLE notes AS SELECT 'n1' AS about, NULL AS note")
    db.execute("ANALYZE notes")
    update = """UPDATE notes SET note = qualified_name FROM entities
                WHERE qualified_name = about AND status = 'ACTIVE' RETURNING note"""
    assert "by qualified_name" in str(db.execute(f"EXPLAIN {update}").fetchall())
    first, watcher = connect(autocommit=False), connect()
    first.execute("UPDATE notes SET about = %s", [new_name])
    with ThreadPoolExecutor() as pool:
        second = pool.submit(lambda: db.execute(update).fetchall())
        wait_for(
            lambda: value(watcher, "SELECT count(*) FROM pg_locks WHERE NOT granted"), "a wait"
        )
        first.commit()
        assert second.result() == updated


def test_a_scan_can_be_cancelled(db):
    fill(db, random.Random(6))
    db.execute("SET statement_timeout = '100ms'")
    with pytest.raises(psycopg.errors.QueryCanceled):
        db.execute("""SELECT sum((SELECT count(*) FROM nodes WHERE plain = i::text))
                      FROM generate_series(1, 100000) i""")
    db.execute("RESET statement_timeout")
    assert value(db, "SELECT count(*) FROM nodes WHERE code = 0") == 1


def test_dropping_the_extension_takes_typed_views_only_with_cascade(db):
    db.execute("SELECT metagraph.create_tenant('default', models => '{base}')")
    db.execute("SELECT metagraph.create_view('DataSet', 'datasets')")
    with pytest.raises(psycopg.errors.DependentObjectsStillExist):
        db.execute("DROP EXTENSION metagraph")
    db.execute("DROP EXTENSION metagraph CASCADE")
    assert value(db, "SELECT count(*) FROM pg_class WHERE relname LIKE 'datasets%%'") == 0
    db.execute("CREATE EXTENSION metagraph")
    db.execute("SELECT metagraph.attach_tenant('default')")
    assert value(db, "SELECT metagraph.create_view('DataSet', 'datasets')") == "public.datasets"


def test_the_server_compares_under_a_caseless_collation(db):
    if not db.execute("SELECT FROM pg_collation WHERE collprovider = 'i'").rowcount:
        pytest.skip("this server was built without ICU")
    db.execute("""
        SELECT metagraph.create_tenant('default', models => '{base}'), metagraph.link('t1');
        CREATE COLLATION caseless
          (provider = icu, locale = 'und-u-ks-level2', deterministic = false)""")
    query = "SELECT name FROM metagraph.entities WHERE qualified_name = 'T1' COLLATE caseless"
    assert db.execute(query).fetchall() == [("t1",)]
