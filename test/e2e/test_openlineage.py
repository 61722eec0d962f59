"""OpenLineage events in any order and from many callers. sql/openlineage.sql has the rules."""

import json
import random
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg.types.json import Jsonb
from support import value, wait_for

ENTITIES = """SELECT type_name, qualified_name, attributes - 'inputs' - 'outputs'
              FROM metagraph.entities WHERE status = 'ACTIVE' ORDER BY 1, 2"""
EDGES = """SELECT type_name, from_qualified_name, to_qualified_name
           FROM metagraph.relationships WHERE status = 'ACTIVE' ORDER BY 1, 2, 3"""


def new_tenant(db, name):
    db.execute("SELECT metagraph.create_tenant(%s, models => '{openlineage}')", [name])
    db.execute("SELECT set_config('metagraph.tenant', %s, false)", [name])


def send(connection, event, tenant=None):
    answer = value(connection, "SELECT metagraph.openlineage(%s, %s)", Jsonb(event), tenant)
    return answer.get("mutatedEntities", {})


def graph(db):
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []
    return db.execute(ENTITIES).fetchall(), db.execute(EDGES).fetchall()


def graph_of(db, tenant, calls):
    new_tenant(db, tenant)
    for each in calls:
        send(db, each)
    return graph(db)


def dataset(name, fields="", **facets):
    if fields:
        facets["schema"] = {"fields": [{"name": field} for field in fields]}
    return {"namespace": "n", "name": name, "facets": facets}


def run(second, job, inputs=(), outputs=(), state="COMPLETE", number=None):
    return {
        "eventTime": f"2024-01-01T00:{second // 60:02}:{second % 60:02}Z",
        "eventType": state,
        "run": {"runId": str(uuid.UUID(int=second if number is None else number))},
        "job": {"namespace": "n", "name": job},
        "inputs": list(inputs),
        "outputs": list(outputs),
    }


def random_history(seed):
    """Runs that change schemas and lineage, fail, drop, link, and rename to new names."""
    chance = random.Random(seed)
    names = [f"d{i}" for i in range(5)]
    events = []
    for second in range(0, 60, 2):
        source, target = chance.sample(names, 2)
        fields = "".join(chance.sample("abcd", 2))
        facets = {"documentation": {"description": str(chance.randrange(3))}}
        kind = chance.random()
        if kind < 0.1:
            facets["lifecycleStateChange"] = {"lifecycleStateChange": "DROP"}
        elif kind < 0.2:
            previous = {"namespace": "n", "name": target}
            names[names.index(target)] = target = f"renamed{second}"
            change = {"lifecycleStateChange": "RENAME", "previousIdentifier": previous}
            facets["lifecycleStateChange"] = change
        elif kind < 0.3:
            facets["symlinks"] = {"identifiers": [{"namespace": "n", "name": f"{target}.alias"}]}
        elif kind < 0.4:
            source += ".alias"
        lineage = {"inputFields": [{"namespace": "n", "name": source, "field": fields[1]}]}
        facets["columnLineage"] = {"fields": {fields[0]: lineage}}
        job = f"j{chance.randrange(4)}"
        events.append(run(second, job, [dataset(source)], state="START"))
        state = "COMPLETE" if kind < 0.9 else "FAIL"
        events.append(run(second + 1, job, [], [dataset(target, fields, **facets)], state, second))
    return events


def shuffled_with_repeats(events, seed):
    chance = random.Random(seed)
    repeated = events + chance.sample(events, len(events) // 3)
    chance.shuffle(repeated)
    return repeated


@pytest.fixture
def real_events(shared):
    events = []
    for path in sorted(shared.glob("data/openlineage/*/*.json*")):
        text = path.read_text()
        for document in map(json.loads, text.splitlines() if path.suffix == ".jsonl" else [text]):
            events += document if isinstance(document, list) else [document]
    assert len(events) == 66
    return events


@pytest.mark.parametrize("seed", [0, 20, 31, 107, 189, 190])
def test_the_order_of_events_makes_no_difference(db, seed):
    events = random_history(seed)
    in_order = graph_of(db, "in_order", events)
    assert {row[0] for row in in_order[0]} >= {"openlineage_field", "openlineage_column_lineage"}
    assert graph_of(db, "backwards", reversed(events)) == in_order
    assert graph_of(db, "shuffled", shuffled_with_repeats(events, seed)) == in_order
    assert graph_of(db, "at_once", [events]) == in_order


def test_real_events_give_one_graph_and_then_change_nothing(db, real_events):
    shuffled = graph_of(db, "shuffled", shuffled_with_repeats(real_events, 1))
    assert graph_of(db, "in_order", real_events) == shuffled
    assert [send(db, each) for each in real_events] == [{}] * len(real_events)

    def upstream(field):
        query = """SELECT qualified_name
                   FROM metagraph.upstream(metagraph.ref('openlineage_field', %s))
                   WHERE NOT is_process ORDER BY depth, 1"""
        return [name for (name,) in db.execute(query, [field])]

    assert upstream("result.csv#a@gs://mock-bucket") == [
        "mock-project.test.upload_cp#a@bigquery",
        "mock-project.test.upload#a@bigquery",
        "copied.csv#a@gs://mock-bucket",
        "test.csv#a@gs://mock-bucket",
    ]
    assert upstream("/tmp/cll_test/tbl1#agg@file") == ["/tmp/cll_test/cll_source2#c@file"]


def test_concurrent_callers_lose_nothing(db, connect):
    events = random_history(3)
    alone = graph_of(db, "alone", events)
    new_tenant(db, "together")

    def work(seed):
        connection = connect()
        for each in shuffled_with_repeats(events[seed % 3 :: 3], seed):
            send(connection, each, "together")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))
    assert graph(db) == alone


def test_a_later_write_of_a_transaction_keeps_the_notes_of_the_caller_that_won(db, connect):
    new_tenant(db, "race")
    first, second = connect(autocommit=False), connect(autocommit=False)
    send(second, run(0, "unrelated"), "race")
    send(first, run(2, "job", [dataset("new")]), "race")
    with ThreadPoolExecutor(1) as pool:
        late = pool.submit(send, second, run(1, "job", [dataset("old")]), "race")
        wait_for(lambda: value(db, "SELECT count(*) FROM pg_locks WHERE NOT granted"), "a wait")
        first.commit()
        late.result()
    second.commit()
    assert graph(db)[1] == [("dataset_process_inputs", "job@n", "new@n")]


def test_events_go_on_from_an_import(db):
    described = dataset("out", "ab", documentation={"description": "Kept"})
    before = graph_of(db, "source", [run(1, "job", [dataset("in")], [described])])
    exported = "SELECT document FROM metagraph.export(tenant => 'source') WHERE part = 'entity'"
    db.execute(f"CREATE TABLE exported AS {exported}")
    new_tenant(db, "copy")
    db.execute("SELECT metagraph.load('TABLE exported', keep_guids => true)")
    assert send(db, run(2, "job", [], [dataset("out")], "START")) == {}
    assert graph(db) == before
    send(db, run(3, "job", [dataset("other")], [], number=2))
    assert [row[2] for row in graph(db)[1] if row[1] == "job@n"] == ["other@n", "out@n"]
