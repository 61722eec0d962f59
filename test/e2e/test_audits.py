"""The SQL functions that answer with Atlas's audits and metrics."""

import json
import uuid

import psycopg
import pytest
from audit_support import actions, call, dataset, define_tags, link, payload, purge
from support import value


@pytest.fixture(autouse=True)
def tenant(db):
    db.execute("SET metagraph.worker = off")
    db.execute("SELECT metagraph.create_tenant('default', models => '{base,glossary}')")


def define_business_metadata(db, *names):
    options = {"applicableEntityTypes": '["DataSet"]'}
    attributes = [
        {"name": name, "typeName": "int", "isOptional": True, "options": options} for name in "xy"
    ]
    definitions = [{"name": name, "attributeDefs": attributes} for name in names]
    call(db, "create_types", {"businessMetadataDefs": definitions})


def import_datasets(db, *names):
    documents = [
        {"typeName": "DataSet", "guid": str(uuid.uuid4())}
        | {"attributes": {"qualifiedName": name, "name": name}}
        for name in names
    ]
    call(db, "load", f"SELECT '{json.dumps(documents)}'::jsonb", True)
    return [document["guid"] for document in documents]


def operations(db, **parameters):
    return [entry["operation"] for entry in call(db, "admin_audit", parameters)]


def test_details_have_atlas_phrases_and_what_the_event_set(db):
    define_tags(db, "PII")
    source, orders = dataset(db, "source"), dataset(db, "orders", owner="ann")
    call(db, "patch", orders, {"owner": None, "description": "all"})
    call(db, "set_labels", orders, ["a", "b", "kept"])
    call(db, "set_labels", orders, ["c", "kept"])
    call(db, "set_custom_attributes", orders, {"k": "v"})
    call(db, "tag", orders, "PII")
    call(db, "untag", orders, "PII")
    call(db, "tag", source, "PII")
    link(db, "copy", [source], [orders])
    call(db, "untag", source, "PII")
    purge(db, orders)

    events = call(db, "entity_audit", orders)[::-1]
    assert [(e["action"], e["details"].split("{")[0]) for e in events] == [
        ("ENTITY_CREATE", "Created: "),
        ("ENTITY_UPDATE", "Updated: "),
        ("LABEL_ADD", "Added labels: a b kept"),
        ("LABEL_DELETE", "Deleted labels: a b"),
        ("LABEL_ADD", "Added labels: c"),
        ("CUSTOM_ATTRIBUTE_UPDATE", "Updated custom attribute: "),
        ("CLASSIFICATION_ADD", "Added classification: "),
        ("CLASSIFICATION_DELETE", "Deleted classification: PII"),
        ("ENTITY_UPDATE", "Updated: "),
        ("PROPAGATED_CLASSIFICATION_ADD", "Added propagated classification: "),
        ("PROPAGATED_CLASSIFICATION_DELETE", "Deleted propagated classification: PII"),
        ("ENTITY_DELETE", "Deleted entity"),
        ("ENTITY_PURGE", "Purged: "),
    ]
    assert payload(events[0])["attributes"]["owner"] == "ann"
    assert payload(events[1]) == {
        "typeName": "DataSet",
        "guid": orders,
        "status": "ACTIVE",
        "attributes": {"qualifiedName": "orders", "owner": None, "description": "all"},
    }
    assert payload(events[5])["customAttributes"] == {"k": "v"}
    gained = payload(events[8])["relationshipAttributes"]["outputFromProcesses"]
    assert [each["qualifiedName"] for each in gained] == ["copy"]
    assert payload(events[9])["entityGuid"] == source
    assert payload(events[12])["attributes"]["description"] == "all"


def test_a_lost_reference_is_named(db):
    a, b = dataset(db, "a"), dataset(db, "b")
    link(db, "job", [a], [])
    link(db, "job", [b], [])
    lost = payload(call(db, "entity_audit", a)[0])["removedRelationshipAttributes"]
    assert [each["qualifiedName"] for each in lost["inputToProcesses"]] == ["job"]


def test_each_business_metadata_type_has_an_event_and_a_key(db):
    define_business_metadata(db, "Cost", "Ops", "Same")
    orders = dataset(db, "orders")
    call(db, "set_business_attributes", orders, {"Ops": {"x": 1, "y": 1}, "Same": {"x": 1}})
    after = {"Cost": {"x": 2}, "Ops": {"y": 1}, "Same": {"x": 1}}
    call(db, "set_business_attributes", orders, after, overwrite=True)

    first, second = call(db, "entity_audit", orders, 2)
    assert payload(first) == {"typeName": "Cost", "attributes": {"x": 2}}
    assert payload(second) == {"typeName": "Ops", "attributes": {"x": None}}
    assert call(db, "entity_audit", orders, 1, second["eventKey"]) == [second]


def test_terms_are_audited_on_the_entity_and_relationship_calls_not_at_all(db):
    orders = dataset(db, "orders")
    job = link(db, "job", [], [])
    call(db, "define_glossary", "Finance")
    term = str(call(db, "define_term", "Finance", "Revenue"))
    call(db, "assign_term", "Finance", "Revenue", orders)
    call(db, "unassign_term", "Finance", "Revenue", orders)
    ends = {"end1": {"guid": job}, "end2": {"guid": orders}}
    call(db, "create_relationship", {"typeName": "dataset_process_inputs", **ends})

    assert value(db, "SELECT action FROM metagraph.history(%s, 1)", orders) == "RELATIONSHIP_CREATE"
    events = call(db, "entity_audit", orders)
    assert actions(events) == ["TERM_DELETE", "TERM_ADD", "ENTITY_CREATE"]
    summary = {"guid": term, "name": "Revenue", "qualifiedName": "Revenue@Finance"}
    assert payload(events[0]) == payload(events[1]) == summary
    assert actions(call(db, "entity_audit", term)) == ["ENTITY_CREATE"]


def test_an_import_that_replaces_a_guid_is_no_purge(db):
    dataset(db, "orders")
    orders, _ = import_datasets(db, "orders", "returns")
    [event] = call(db, "entity_audit", orders)
    assert (event["action"], event["details"][:19]) == (
        "ENTITY_IMPORT_CREATE",
        "Created by import: ",
    )
    [entry] = call(db, "admin_audit")
    assert (entry["operation"], entry["resultCount"]) == ("IMPORT", 2)
    assert json.loads(entry["result"]) == {"DataSet": 2}


def test_entries_of_types_have_the_definitions_of_their_time(db):
    tag = {"name": "PII", "description": "first"}
    enum = {"name": "Colour", "elementDefs": [{"value": "RED", "ordinal": 0}]}
    call(db, "create_types", {"classificationDefs": [tag], "enumDefs": [enum]})
    for description in ("second", "third"):
        call(db, "update_types", {"classificationDefs": [tag | {"description": description}]})
    call(db, "delete_types", {"classificationDefs": [tag]})

    assert [
        (
            entry["operation"],
            entry["params"],
            entry["resultCount"],
            json.loads(entry["result"])["CLASSIFICATION"][0]["description"],
        )
        for entry in call(db, "admin_audit")
    ] == [
        ("TYPE_DEF_DELETE", "CLASSIFICATION", 1, "third"),
        ("TYPE_DEF_UPDATE", "CLASSIFICATION", 1, "third"),
        ("TYPE_DEF_UPDATE", "CLASSIFICATION", 1, "second"),
        ("TYPE_DEF_CREATE", "CLASSIFICATION,ENUM", 2, "first"),
    ]


def test_a_purge_outlives_the_type_of_its_entities(db):
    definitions = {"entityDefs": [{"name": "report", "superTypes": ["DataSet"]}]}
    call(db, "create_types", definitions)
    sales = dataset(db, "sales", "report")
    purge(db, sales)
    call(db, "delete_types", definitions)

    [entry] = call(db, "admin_audit", {"auditFilters": {"operation": "PURGE"}})
    [header] = call(db, "admin_audit_details", entry["guid"])
    assert (header["guid"], header["typeName"], header["displayText"]) == (sales, "report", "sales")
    assert payload(call(db, "entity_audit", sales)[0]) == header


def test_only_the_changes_that_are_asked_for_are_read(db):
    import_datasets(db, "imported")
    orders, old = dataset(db, "orders"), dataset(db, "old")
    call(db, "delete", old)
    db.execute(r"""UPDATE metagraph_default.tx_log SET g_value = '\xff'
                   WHERE g_key > 'c' AND g_key < 'd'""")
    define_tags(db, "PII")
    call(db, "tag", orders, "PII")
    call(db, "purge", old)

    assert operations(db, limit=2) == ["PURGE", "TYPE_DEF_CREATE"]
    assert list(call(db, "retagged_entities")["guidHeaderMap"]) == [orders]
    with pytest.raises(psycopg.errors.DataCorrupted):
        operations(db, limit=3)


def test_a_rollback_takes_its_entries_back(db):
    with db.transaction(force_rollback=True):
        define_tags(db, "PII")
        assert operations(db) == ["TYPE_DEF_CREATE"]
    assert operations(db) == []


def test_retention_drops_the_audits_and_says_so(db):
    define_tags(db, "PII")
    orders = dataset(db, "orders")
    before = value(db, "SELECT now()")
    call(db, "tag", orders, "PII")
    purge(db, dataset(db, "old"))
    entry = call(db, "admin_audit")[0]
    call(db, "maintain")
    call(db, "set_retention", "1 microsecond")
    call(db, "maintain")

    notices = []
    db.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    assert operations(db) == []
    assert call(db, "entity_audit", orders) == []
    assert call(db, "retagged_entities") == {"guidHeaderMap": {}}
    assert [notice.split()[0] for notice in notices] == ["retention"] * 3
    with pytest.raises(psycopg.Error, match="retention has dropped"):
        call(db, "retagged_entities", before)
    with pytest.raises(psycopg.errors.NoDataFound):
        call(db, "admin_audit_details", entry["guid"])


def test_metrics_count_shells_until_they_are_completed(db):
    missing = {"typeName": "DataSet", "uniqueAttributes": {"qualifiedName": "later"}}
    attributes = {"qualifiedName": "job", "name": "job", "inputs": [missing]}
    call(db, "upsert", {"entity": {"typeName": "Process", "attributes": attributes}}, True)
    assert call(db, "metrics")["data"]["entity"]["entityShell"] == {"DataSet": 1}
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []
    dataset(db, "later")
    assert call(db, "metrics")["data"]["entity"]["entityShell"] == {}


def test_metrics_count_neither_copies_nor_purged_sources(db):
    define_tags(db, "PII")
    source, copy = dataset(db, "source"), dataset(db, "copy")
    link(db, "job", [source], [copy])
    lasting = {"typeName": "PII", "propagate": True, "removePropagationsOnEntityDelete": False}
    call(db, "add_classifications", source, lasting)
    assert call(db, "metrics")["data"]["tag"]["tagEntities"] == {"PII": 1}
    purge(db, source)
    assert value(db, "SELECT tag FROM metagraph.tags_of(%s)", copy) == "PII"
    assert call(db, "metrics")["data"]["tag"]["tagEntities"] == {}
