"""After a random run of calls, as_of repeats the answers that were given at the time."""

import json
import random
from contextlib import suppress

import psycopg

TYPES = {
    "entityDefs": [{"name": "part", "superTypes": ["DataSet"]}],
    "relationshipDefs": [
        {
            "name": "assembly",
            "relationshipCategory": "COMPOSITION",
            "propagateTags": "NONE",
            "endDef1": {"type": "part", "name": "parts", "cardinality": "SET", "isContainer": True},
            "endDef2": {"type": "part", "name": "whole", "cardinality": "SINGLE"},
        }
    ],
}
ANSWERS = """
    SELECT guid, metagraph.get(guid, as_of => %(at)s),
           ARRAY(SELECT d::text FROM metagraph.downstream(guid, NULL, true, %(at)s) d ORDER BY 1),
           ARRAY(SELECT u::text FROM metagraph.upstream(guid, as_of => %(at)s) u ORDER BY 1)
    FROM unnest(%(guids)s::uuid[]) guid"""


def random_call(db, chance):
    def some(where, count=1):
        order = (
            "qualified_name" if "entities" in where else "from_qualified_name, to_qualified_name"
        )
        rows = db.execute(f"SELECT guid FROM metagraph.{where} ORDER BY {order}").fetchall()
        return [str(guid) for (guid,) in chance.sample(rows, min(count, len(rows)))]

    def parts(count):
        return some("entities WHERE status = 'ACTIVE' AND type_name = 'part'", count)

    def call(text, *arguments):
        db.execute(f"SELECT metagraph.{text}", arguments)

    name = f"n{chance.randrange(12)}"
    part = {"typeName": "part", "attributes": {"qualifiedName": name, "name": str(chance.random())}}
    match chance.randrange(13):
        case 0 | 1 | 2:
            call("upsert(%s)", json.dumps(part))
        case 3:
            part["attributes"]["parts"] = [{"guid": guid} for guid in parts(2)]
            call("upsert(%s)", json.dumps(part))
        case 4 | 5:
            call("link(%s, %s::uuid[], %s::uuid[])", f"p{chance.randrange(4)}", parts(2), parts(2))
        case 6:
            for guid in parts(1):
                call("patch(%s, %s)", guid, json.dumps({"qualifiedName": name}))
        case 7:
            call("delete(%s::uuid[])", some("entities WHERE status = 'ACTIVE'"))
        case 8:
            call("purge(%s::uuid[])", some("entities WHERE status = 'DELETED'", 2))
        case 9:
            for guid in some("relationships WHERE status = 'ACTIVE'"):
                call("delete_relationship(%s)", guid)
        case 10:
            shell = {"typeName": "part", "uniqueAttributes": {"qualifiedName": f"{name}s"}}
            part["attributes"]["whole"] = shell
            call("upsert(%s, create_shells => true)", json.dumps(part))
        case 11:
            part["attributes"]["qualifiedName"] += "s"
            part["guid"] = f"{chance.getrandbits(32):08x}-0000-4000-8000-000000000000"
            call("load(format('SELECT %%L::jsonb', %s::text), true)", json.dumps(part))
        case 12:
            (definition,) = db.execute("SELECT metagraph.get_type('part')").fetchone()
            added = {"name": name, "typeName": "string", "isOptional": True}
            definition["attributeDefs"].append(added)
            call("update_types(%s)", json.dumps({"entityDefs": [definition]}))


def test_the_past_stays_as_it_was(db):
    chance = random.Random(3)
    db.execute("SET metagraph.worker = off")
    db.execute("SELECT metagraph.create_tenant('default', models => '{base}')")
    db.execute("SELECT metagraph.create_types(%s)", [json.dumps(TYPES)])
    seen = []
    for _ in range(40):
        for _ in range(3):
            with suppress(psycopg.IntegrityError, psycopg.DataError):
                random_call(db, chance)
        db.execute("SELECT metagraph.reshard(%s)", [chance.randint(1, 4)])
        db.execute("SELECT metagraph.maintain(10)")
        at, guids = db.execute(
            "SELECT clock_timestamp(), array_agg(guid) FROM metagraph.entities"
        ).fetchone()
        answers = db.execute(ANSWERS, {"at": None, "guids": guids}).fetchall()
        seen.append(({"at": at, "guids": guids}, answers))

    for arguments, answers in seen:
        assert db.execute(ANSWERS, arguments).fetchall() == answers

    # Each entity's history is its part of the feed. An import may have changed its guid.
    told = db.execute("""
        SELECT array_agg(DISTINCT h.position ORDER BY h.position),
               bool_and(h.has_more = (n < total))
        FROM (SELECT DISTINCT guid FROM metagraph.feed(0, NULL)) f,
             LATERAL (SELECT *, row_number() OVER () AS n, count(*) OVER () AS total
                      FROM metagraph.history(f.guid)) h""").fetchone()
    logged = "SELECT array_agg(position), true FROM metagraph.changes() WHERE guid IS NOT NULL"
    assert told == db.execute(logged).fetchone()

    db.execute("SELECT metagraph.set_retention(clock_timestamp() - %s)", [seen[20][0]["at"]])
    db.execute("SELECT metagraph.maintain(10)")
    (kept,) = db.execute("SELECT dropped_until FROM metagraph.maintenance").fetchone()
    assert kept > seen[15][0]["at"]
    for arguments, answers in seen:
        if arguments["at"] >= kept:
            assert db.execute(ANSWERS, arguments).fetchall() == answers
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []
