"""Search among transactions, writers, locales and limits."""

import json

import psycopg
import pytest
from psycopg.types.json import Jsonb
from support import value

WAYS_TO_FIND = [
    "SELECT count(*) FROM metagraph.search('zebra')",
    "SELECT count(*) FROM metagraph.search('zerba')",
    "SELECT count(*) FROM metagraph.search(tag => 'Striped')",
    "SELECT count(*) FROM metagraph.search('striped')",
    "SELECT count(*) FROM metagraph.suggest('zebra_c')",
    """SELECT (metagraph.basic_search('{"typeName": "DataSet",
        "entityFilters": {"name": "zebra_crossings"}}') -> 'approximateCount')::int""",
    "SELECT count(*) FROM metagraph.entities WHERE name = 'zebra_crossings'",
]


def dataset(name, **attributes):
    return {"typeName": "DataSet", "attributes": {"qualifiedName": name, "name": name} | attributes}


def put(db, *entities):
    db.execute("SELECT metagraph.upsert(%s)", [Jsonb({"entities": entities})])


def findings(connection):
    return {connection.execute(query).fetchone()[0] for query in WAYS_TO_FIND}


@pytest.fixture
def catalog(db, database, connect):
    """A connection to a tenant that no worker serves."""
    db.execute(f"ALTER DATABASE {database} SET metagraph.worker = off")
    quiet = connect()
    quiet.execute("SELECT metagraph.create_tenant('default', models => '{base}')")
    quiet.execute(
        """SELECT metagraph.create_types('{"classificationDefs": [{"name": "Striped"}]}')"""
    )
    return quiet


def test_search_shows_exactly_the_snapshot(catalog, connect):
    zebra = dataset("zebra_crossings") | {"classifications": [{"typeName": "Striped"}]}
    writer, earlier = connect(autocommit=False), connect(autocommit=False)
    earlier.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
    assert findings(earlier) == {0}

    put(writer, zebra)
    assert (findings(writer), findings(catalog)) == ({1}, {0})
    writer.rollback()
    assert (findings(writer), findings(catalog)) == ({0}, {0})

    put(writer, zebra)
    writer.commit()
    assert (findings(catalog), findings(earlier)) == ({1}, {0})
    assert value(catalog, "SELECT backlog FROM metagraph.maintenance") > 0


@pytest.mark.parametrize("order", [{"sortBy": "name"}, {"query": "row"}, {}])
def test_markers_neither_repeat_nor_skip_among_writes(catalog, order):
    names = [f"row_{i:03}" for i in range(0, 120, 2)]
    put(catalog, *map(dataset, names))
    request = {"typeName": "DataSet", "excludeDeletedEntities": True, "limit": 7} | order
    seen, marker, turn = [], "*", 0
    while marker != "-1":
        page = value(
            catalog, "SELECT metagraph.basic_search(%s)", Jsonb(request | {"marker": marker})
        )
        seen += [each["displayText"] for each in page["entities"]]
        marker, turn = page["nextMarker"], turn + 1
        catalog.execute("SELECT metagraph.delete(%s::uuid)", [page["entities"][-1]["guid"]])
        put(catalog, dataset(f"row_{2 * turn - 1:03}"), dataset(names[-1], description=f"{turn}"))

    assert len(seen) == len(set(seen))
    assert set(names) <= set(seen)


def test_words_do_not_depend_on_the_locale(cluster, db):
    db.execute("CREATE DATABASE plain_c TEMPLATE template0 LOCALE 'C' ENCODING 'UTF8'")
    with psycopg.connect(cluster.dsn("plain_c"), autocommit=True) as plain:
        plain.execute("CREATE EXTENSION metagraph; SELECT metagraph.create_tenant('default')")
        put(plain, dataset("ÉTÉ_Заказы"), dataset("订单明细"))
        found = [
            value(plain, "SELECT name FROM metagraph.search(%s)", q) for q in ("ete заказ", "单明")
        ]
    db.execute("DROP DATABASE plain_c WITH (FORCE)")
    assert found == ["ÉTÉ_Заказы", "订单明细"]


def test_the_callers_settings_change_no_answer(catalog):
    put(catalog, *(dataset(f"common {i}") for i in range(3000)))
    catalog.execute("VACUUM")
    catalog.execute("SET gin_fuzzy_search_limit = 10; SET work_mem = '64kB'")
    catalog.execute("SET default_text_search_config = french; SET enable_bitmapscan = off")
    assert (
        value(catalog, "SELECT count(*) FROM metagraph.search('common', max_rows => NULL)") == 3000
    )


def test_suggestions_for_a_common_prefix_say_that_they_are_estimates(catalog):
    catalog.execute("""
        SELECT metagraph.load($$
          SELECT jsonb_build_object('typeName', 'DataSet', 'attributes', jsonb_build_object(
            'qualifiedName', 'q' || i, 'description', md5(i::text) || ' ' || md5((-i)::text),
            'name', CASE WHEN i = 7 THEN 'widow' WHEN i % 4 = 0 THEN 'wide' ELSE 'widget' END))
          FROM generate_series(1, 24000) i$$)""")
    query = "SELECT suggestion, entities, is_estimate FROM metagraph.suggest(%s, max_rows => 2)"
    assert catalog.execute(query, ["wid"]).fetchall() == [
        ("widget", pytest.approx(18000, rel=0.1), True),
        ("wide", pytest.approx(6000, rel=0.1), True),
    ]
    assert catalog.execute(query, ["wide"]).fetchall() == [("wide", 6000, False)]
    assert catalog.execute(query, ["wido"]).fetchall() == [("widow", 1, False)]


def test_long_lists_and_phrases_find_exactly_their_matches(catalog):
    """The index is asked for only a part of each."""
    path = "/".join(f"step_{chr(97 + i)}" for i in range(26))
    put(catalog, *(dataset(f"n{i}", owner=f"o{i}", description=f"r{i}/{path}") for i in range(400)))
    names = "SELECT array_agg(name ORDER BY name) FROM metagraph.search(%s, filters => %s)"
    lists = {"name": [f"n{i}" for i in range(202)], "owner": [f"o{i}" for i in range(200, 900)]}
    assert value(catalog, names, None, Jsonb(lists)) == ["n200", "n201"]
    assert value(catalog, names, f"r7/{path}", None) == ["n7"]
    assert value(catalog, names, None, Jsonb({"description": f"r7/{path}"})) == ["n7"]
    assert value(catalog, names, f"n399 {path.replace('/', ' ')}", None) == ["n399"]


def test_a_marker_stays_short(catalog):
    put(catalog, *(dataset(name, description="é" * 100_000) for name in "abc"))
    request = {"typeName": "DataSet", "sortBy": "description", "limit": 2, "marker": "*"}
    first = value(catalog, "SELECT metagraph.basic_search(%s)", Jsonb(request))
    request = first["searchParameters"] | {"marker": first["nextMarker"]}
    second = value(catalog, "SELECT metagraph.basic_search(%s)", Jsonb(request))
    assert len(first["nextMarker"]) < 2100
    names = [each["displayText"] for each in first["entities"] + second["entities"]]
    assert sorted(names) == list("abc")


def like(pattern):
    test = {"attributeName": "description", "operator": "like", "attributeValue": pattern}
    return json.dumps({"typeName": "DataSet", "entityFilters": test})


def test_patterns_do_not_take_exponential_time(catalog):
    put(catalog, dataset("x", description="a" * 90))
    catalog.execute("SET statement_timeout = '60s'")
    pattern = "*a" * 45 + "*b"
    assert (
        value(catalog, "SELECT metagraph.basic_search(%s)", like(pattern))["approximateCount"] == 0
    )
    assert value(catalog, "SELECT count(*) FROM metagraph.search(%s)", "*a" * 45 + "?" * 46) == 0


@pytest.mark.parametrize(
    ("query", "argument"),
    [
        ("SELECT metagraph.basic_search(%s)", like("*" + "a?" * 2000 + "b")),
        ("SELECT * FROM metagraph.search(%s)", '"' + "a " * 2000 + 'b"'),
    ],
    ids=["like", "phrase"],
)
def test_a_slow_pattern_can_be_cancelled(catalog, query, argument):
    put(catalog, dataset("x", description="b " + "a " * 3_000_000))
    catalog.execute("SET statement_timeout = '300ms'")
    with pytest.raises(psycopg.errors.QueryCanceled):
        catalog.execute(query, [argument])
    catalog.execute("RESET statement_timeout")
    assert value(catalog, "SELECT name FROM metagraph.search('x')") == "x"


def test_a_role_without_the_level_finds_nothing(catalog, connect):
    catalog.execute("CREATE ROLE search_outsider LOGIN")
    outsider = connect("search_outsider")
    for query in WAYS_TO_FIND:
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            outsider.execute(query)
