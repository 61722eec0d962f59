"""The route for hooks, and what becomes of records that cannot be applied."""

import json

import psycopg
import pytest
from hook_support import Catalog, create, entity, envelope, packed, record, update

ROUTE = "notification/topic/ATLAS_HOOK"


@pytest.fixture
def catalog(api, db):
    return Catalog(db)


def dataset(name):
    return create(entity("DataSet", name))


def post(api, body):
    response = api.send("POST", ROUTE, data=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 204, response.text


def test_messages_come_as_strings_or_objects_and_pieces_over_several_requests(api, catalog):
    first, second = packed(record(dataset("split")), "m1", 2, compress=False)
    api.do("POST", ROUTE, [record(dataset("text")), envelope(dataset("object")), first])
    api.do("POST", ROUTE, [second, *packed(record(dataset("zipped")), "m2")])
    post(
        api, b"\xef\xbb\xbf" + json.dumps(dataset("bare"), indent=1).replace("\n", "\r\n").encode()
    )
    assert catalog.names() == ["bare", "object", "split", "text", "zipped"]
    assert catalog.dead_letters() == []


def test_the_route_refuses_other_topics_and_readers(api):
    assert api.error("POST", "notification/topic/ATLAS_ENTITIES", []).startswith("400-")
    assert api.as_role("analyst").error("POST", ROUTE, [record(dataset("a"))]) == "403-00-001"


@pytest.mark.parametrize("body", [b"[{},]", b"[", b'["\xff"]', b"[]\0"])
def test_an_array_that_is_not_json_is_refused(api, body):
    response = api.send("POST", ROUTE, data=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 400, response.text


def test_one_bad_element_spares_the_others(api, catalog):
    post(api, f'["\\ud800", {{"a": "\\ud800"}}, {{"a": 1e999}}, {record(dataset("a"))}]')
    assert catalog.names() == ["a"]
    assert len(catalog.dead_letters()) == 3


def test_what_fails_becomes_a_dead_letter_and_blocks_nothing(api, catalog):
    types = {"type": "IMPORT_TYPES_DEF", "typesDef": {"classificationDefs": [{"name": "A"}]}}
    bomb = packed(" " * 40_000_000, "bomb")
    faults = ["{not json", *bomb, record(types), record(dataset("nul\0")), record({"type": "X"})]
    api.as_role("loader").do("POST", ROUTE, [record(dataset("a")), *faults, record(dataset("b"))])
    assert catalog.names() == ["a", "b"]
    reasons = [reason for _, reason in catalog.dead_letters()]
    expected = ["not JSON", "unpacks to more than", "admin", "u0000", "not a type of hook"]
    assert len(reasons) == len(expected)
    assert all(part in reason for part, reason in zip(expected, reasons, strict=True)), reasons


def test_a_dead_letter_is_retried_corrected_or_discarded(api, catalog):
    api.do("POST", ROUTE, [record(update("DataSet", "a", owner="etl"))])
    post(api, b"\xff\xfe")
    post(api, b"{")
    early, binary, broken = catalog.value(
        "SELECT array_agg(id ORDER BY id) FROM metagraph.dead_letters"
    )
    kept = "SELECT record FROM metagraph.dead_letters WHERE id = %s"
    assert catalog.value(kept, binary) == b"\xff\xfe"
    with pytest.raises(psycopg.Error, match="does not exist"):
        catalog.call("retry_dead_letter(%s)", early)
    with pytest.raises(psycopg.Error, match="holds no JSON"):
        catalog.call("retry_dead_letter(%s)", binary)
    assert len(catalog.dead_letters()) == 3

    catalog.call("retry_dead_letter(%s, %s)", binary, dataset("a"))
    catalog.call("retry_dead_letter(%s)", early)
    catalog.call("discard_dead_letter(%s)", broken)
    assert catalog.get("DataSet", "a")["attributes"]["owner"] == "etl"
    assert catalog.dead_letters() == []
    with pytest.raises(psycopg.Error, match="dead letter"):
        catalog.call("retry_dead_letter(%s)", early)


def test_the_statement_that_makes_a_tenant_can_give_it_a_dead_letter(db):
    db.execute("""SELECT metagraph.add_dead_letter('ATLAS_HOOK', 0, 0, 'why', record => 'x',
                    tenant => metagraph.create_tenant('new', 1, '{}'))""")
    assert db.execute("SELECT reason FROM metagraph.list_dead_letters('new')").fetchall() == [
        ("why",)
    ]
