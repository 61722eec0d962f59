"""Each limit that the manual states holds exactly, in a backend whose memory is capped.

test_limits.py has those of documents, and of a call's memory.
"""

import json

import psycopg
import pytest
from psycopg import sql
from support import cap_memory, value


def call(function, *arguments):
    quoted = (sql.quote(a if isinstance(a, str | int) else json.dumps(a)) for a in arguments)
    return f"{function}({', '.join(quoted)})"


def struct(*attributes):
    return call("create_types", {"structDefs": [{"name": "s", "attributeDefs": attributes}]})


def thing(**attributes):
    return {"typeName": "thing", "attributes": {"qualifiedName": "a", "name": "a"} | attributes}


def event(name="a"):
    return {"eventTime": "2024-01-01T00:00:00Z", "job": {"namespace": "n", "name": name}}


def filtered(count, **test):
    criterion = {"attributeName": "name", "operator": "eq", "attributeValue": "a"} | test
    filters = {"condition": "OR", "criterion": [criterion] * count}
    return call("basic_search", {"typeName": "thing", "entityFilters": filters})


def policies(count):
    role = {"adminPermissions": [{"privileges": ["admin-export"]}] * (count - 1)}
    return call("import_policies", {"roles": {"r": role}, "userRoles": {"postgres": ["r"]}})


def chain(length):
    types = [{"name": f"c{n}", "superTypes": [f"c{n - 1}"] if n else []} for n in range(length + 1)]
    return call("create_types", {"entityDefs": types})


GUID = "metagraph.ref('thing', 'a')"
# The limit, a call of that size, and what the error for one more says.
LIMITS = {
    "shards": (256, lambda n: f"create_tenant('t', {n}, '{{}}')", "256"),
    "tenant name": (53, lambda n: call("create_tenant", "t" * n, 1, "{}"), "53"),
    "digits": (10_000, lambda n: call("upsert", thing(big="9" * n)), "10000"),
    "name in a type": (1000, lambda n: struct({"name": "a" * n, "typeName": "int"}), "1000"),
    "collections": (
        32,
        lambda n: struct({"name": "a", "typeName": "array<" * n + "int" + ">" * n}),
        "32",
    ),
    "supertypes": (100, chain, "100"),
    "search text": (4096, lambda n: call("search", "a" * n), "4096"),
    "search terms": (256, lambda n: call("search", " ".join(f"w{i}" for i in range(n))), "256"),
    "search levels": (100, lambda n: call("search", "(" * n + "a" + ")" * n), "100"),
    "filter tests": (1000, filtered, "1000"),
    "filter values": (
        10_000,
        lambda n: filtered(1, operator="in", attributeValue=[*map(str, range(n))]),
        "10000",
    ),
    "dsl length": (100_000, lambda n: call("dsl", "thing".ljust(n)), "100000"),
    "dsl levels": (
        50,
        lambda n: call("dsl", "thing where " + "(" * n + "name = 'a'" + ")" * n),
        "50",
    ),
    "dsl references": (
        10,
        lambda n: call("dsl", "thing where " + "next." * n + "name = 'a'"),
        "10",
    ),
    "dsl sources": (100, lambda n: call("dsl", "thing" + ", next" * (n - 1)), "100"),
    "dsl items": (
        1000,
        lambda n: call("dsl", "thing select " + ", ".join(f"name as n{i}" for i in range(n))),
        "1000",
    ),
    "label": (50, lambda n: f"add_labels({GUID}, '{{{'a' * n}}}')", "50"),
    "custom value": (
        500,
        lambda n: f"""set_custom_attributes({GUID}, '{{"a": "{"a" * n}"}}')""",
        "500",
    ),
    "subscription name": (200, lambda n: call("subscribe", "s" * n), "200"),
    "saved search name": (4096, lambda n: call("save_search", "s" * n, "thing"), "4096"),
    "hook user": (
        256,
        lambda n: call("apply_hook", {"type": "ENTITY_DELETE_V2", "user": "u" * n, "entities": []}),
        "256",
    ),
    "events": (10_000, lambda n: call("openlineage", [event()] * n), "10000"),
    "event name": (4096, lambda n: call("openlineage", event("a" * n)), "4096"),
    "policies": (10_000, policies, "10000"),
    "policy name": (200, lambda n: call("create_policy", "p" * n, "deny", "{entity-read}"), "200"),
    "policy list": (
        1000,
        lambda n: f"create_policy('p', 'deny', '{{entity-read}}', names => ARRAY{['a'] * n})",
        "1000",
    ),
}
ENTITY_TYPE = {
    "name": "thing",
    "superTypes": ["DataSet"],
    "attributeDefs": [
        {"name": "big", "typeName": "biginteger", "isOptional": True},
        {"name": "next", "typeName": "thing", "isOptional": True},
    ],
}


@pytest.fixture
def db(db):
    cap_memory(db)
    db.execute("SELECT metagraph.create_tenant('default', models => '{openlineage}')")
    db.execute("SELECT metagraph." + call("create_types", {"entityDefs": [ENTITY_TYPE]}))
    db.execute("SELECT metagraph." + call("upsert", thing()))
    return db


def check(db, limit, make_call, message):
    with db.transaction(force_rollback=True):
        db.execute(f"SELECT count(*) FROM metagraph.{make_call(limit)}")
    with pytest.raises(psycopg.Error, match=message) as caught:
        db.execute(f"SELECT count(*) FROM metagraph.{make_call(limit + 1)}")
    assert caught.value.sqlstate[:2] in ("22", "54")


def test_each_limit(db, subtests):
    for name, limit in LIMITS.items():
        with subtests.test(name):
            check(db, *limit)


def test_the_number_of_types(db):
    def types(count):
        names = range(count - value(db, "SELECT count(*) FROM metagraph.types"))
        return call("create_types", {"classificationDefs": [{"name": f"c{n}"} for n in names]})

    check(db, 50_000, types, "50000")


def test_a_cut_result_says_so(db):
    rows = """SELECT jsonb_build_object('typeName', 'thing', 'attributes', jsonb_build_object(
                'qualifiedName', n::text, 'name', 'many')) FROM generate_series(1, %d) n"""
    for limit, is_cut in [
        (1000, "SELECT bool_or(has_more) FROM metagraph.search('many')"),
        (
            10_000,
            """SELECT metagraph.create_download(
                 'dsl', '{"query": "thing where name = many"}') ~ 'partial'""",
        ),
    ]:
        for count in (limit, limit + 1):
            db.execute("SELECT metagraph.load(%s)", [rows % count])
            assert value(db, is_cut) == (count > limit)


def test_running_out_of_real_memory_is_an_error(db):
    """With a cap below metagraph.max_memory, the server's allocations and ours fail in turn."""
    document = """(SELECT jsonb_agg(jsonb_build_object('typeName', 'thing', 'attributes',
                    jsonb_build_object('qualifiedName', n::text, 'name', repeat(n::text, 20))))
                  FROM generate_series(1, 10000) n)"""
    db.execute(f"CREATE TABLE input AS SELECT {document} AS document")
    for megabytes in range(4, 400, 4):
        cap_memory(db, megabytes)
        try:
            db.execute("SELECT metagraph.upsert(document) IS NULL FROM input")
            break
        except psycopg.errors.OutOfMemory:
            continue
    assert 12 < megabytes < 396
    assert value(db, "SELECT count(*) FROM metagraph.entities") == 10_001
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []
