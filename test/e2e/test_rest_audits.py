"""The routes of audits, metrics, tasks and index recovery. test_audits.py has their content."""

import json

import pytest
from audit_support import actions, call, dataset, define_tags, link, purge
from gateway_support import NO_GUID
from support import value

STORY = [
    ("ENTITY_CREATE", "steward"),
    ("LABEL_ADD", "postgres"),
    ("ENTITY_UPDATE", "loader"),
    ("LABEL_DELETE", "postgres"),
    ("LABEL_ADD", "postgres"),
    ("ENTITY_UPDATE", "steward"),
]


@pytest.fixture
def orders(api, db):
    """An entity to which STORY has happened."""
    guid = api.create("DataSet", "orders")
    call(db, "set_labels", guid, ["raw"])
    api.as_role("loader").put(f"entity/guid/{guid}", "ann", name="owner")
    call(db, "set_labels", guid, ["gold"])
    api.put(f"entity/guid/{guid}", "bob", name="owner")
    return guid


@pytest.fixture
def purged(api, db):
    """Three entities that one call purged, after a type was created and before it was deleted."""
    types = {"entityDefs": [{"name": "report"}]}
    call(db, "create_types", types)
    guids = [dataset(db, name, owner="ann") for name in "abc"]
    call(db, "delete", f"{{{','.join(guids)}}}")
    api.put("admin/purge", guids)
    db.execute("SET metagraph.actor_label = 'cleanup'")
    call(db, "delete_types", types)
    return guids


def story_of(events):
    return [(event["action"], event["user"]) for event in events]


def now_ms(db):
    return value(db, "SELECT floor(extract(epoch FROM now()) * 1000)::bigint")


def leaf(name, operator, operand=None):
    return {"attributeName": name, "operator": operator, "attributeValue": operand}


def test_entity_audit_is_newest_first_and_outlives_a_purge(api, db, orders):
    events = api.as_role("analyst").get(f"entity/{orders}/audit")
    assert story_of(events) == STORY[::-1]
    assert events[-1] | {"details": "", "eventKey": ""} == {
        "entityId": orders,
        "timestamp": api.get(f"entity/guid/{orders}")["entity"]["createTime"],
        "user": "steward",
        "action": "ENTITY_CREATE",
        "details": "",
        "eventKey": "",
        "entity": None,
        "type": "ENTITY_AUDIT_V2",
    }
    purge(db, orders)
    later = api.get(f"entity/{orders}/audit")
    assert actions(later[:2]) == ["ENTITY_PURGE", "ENTITY_DELETE"]
    assert later[2:] == events


def test_start_key_is_inclusive_and_survives_later_changes(api, db, orders):
    path = f"entity/{orders}/audit"
    events = api.get(path, startKey="")
    call(db, "patch", orders, {"owner": "eve"})
    for i, event in enumerate(events):
        assert api.get(path, startKey=event["eventKey"], count=2) == events[i : i + 2]
    key = events[1]["eventKey"]
    assert api.get(path, startKey=key, auditAction="ENTITY_UPDATE") == [events[3]]
    assert api.get(path, startKey=key, offset=0) == api.get(path)[::-1]
    assert api.get(path, count=0) == []


def test_entity_audit_sorts_and_pages_by_offset(api, orders):
    def story(**query):
        return story_of(api.get(f"entity/{orders}/audit", **query))

    assert story(offset=1, count=2) == STORY[1:3]
    assert story(sortBy="timestamp") == STORY
    assert story(sortBy="timestamp", sortOrder="DESC", offset=4) == STORY[1::-1]
    assert story(sortBy="action") == sorted(STORY, key=lambda each: each[0])
    by_user = sorted(STORY, key=lambda each: each[1])
    assert story(sortBy="user", sortOrder="desc", offset=1, count=3) == by_user[::-1][1:4]
    assert story(sortBy="user", auditAction="ENTITY_UPDATE") == [STORY[2], STORY[5]]
    assert story(offset=2**31 - 1) == []
    assert story(offset=-1, sortOrder="asc") == STORY[::-1]


def test_entity_audit_errors(api, orders):
    path = f"entity/{orders}/audit"
    assert api.error("GET", f"entity/{NO_GUID}/audit") == "404-00-005"
    assert api.error("GET", "entity/nonsense/audit") == "404-00-005"
    assert api.error("GET", path, auditAction="RELATIONSHIP_CREATE") == "400-00-01A"
    assert api.error("GET", path, count=-1) == "400-00-01A"
    assert api.error("GET", path, count="many") == "400-00-029"
    for key in ("x", ":::", orders, f"{orders}:1:x:0", f"{NO_GUID}:1:1:0"):
        assert api.error("GET", path, startKey=key) == "400-00-01A"
    assert api.as_role("stranger").error("GET", path) == "403-00-001"


def test_headers_of_the_entities_whose_tags_changed(api, db):
    define_tags(db, "PII")
    early, late, cleared, copy, gone = (dataset(db, name) for name in "abcde")
    link(db, "job", [late], [copy])
    for guid in (early, cleared):
        call(db, "tag", guid, "PII")
    db.execute("SELECT pg_sleep(0.002)")  # Times are whole milliseconds.
    since = now_ms(db)
    call(db, "untag", cleared, "PII")
    for guid in (late, gone):
        call(db, "tag", guid, "PII")
    purge(db, gone)

    headers = api.get("entity/bulk/headers", tagUpdateStartTime=since)["guidHeaderMap"]
    assert {
        guid: [tag["typeName"] for tag in header["classifications"]]
        for guid, header in headers.items()
    } == {late: ["PII"], cleared: []}
    for query in ({}, {"tagUpdateStartTime": -(2**63)}):
        everything = api.as_role("analyst").get("entity/bulk/headers", **query)
        assert set(everything["guidHeaderMap"]) == {early, late, cleared}
    for wrong in (since + 10**9, 2**63 - 1, "yesterday"):
        assert api.error("GET", "entity/bulk/headers", tagUpdateStartTime=wrong) == "400-00-029"


def test_admin_audits_and_their_details(api, db, purged):
    deletion, entry, creation = api.post("admin/audits/", {"auditFilters": None, "limit": 0})
    assert (deletion["operation"], deletion["clientId"]) == ("TYPE_DEF_DELETE", "cleanup")
    assert json.loads(creation["result"])["ENTITY"][0]["name"] == "report"
    assert creation["startTime"] <= entry["startTime"] == entry["endTime"] <= now_ms(db)
    assert (entry["operation"], entry["userName"], entry["resultCount"]) == ("PURGE", "steward", 3)
    in_order = entry["result"].split(",")
    assert sorted(in_order) == sorted(purged)
    assert entry["params"] == f"[{', '.join(in_order)}]"

    path = f"admin/audit/{entry['guid']}/details"
    headers = api.get(path)
    assert [header["guid"] for header in headers] == in_order
    assert headers[in_order.index(purged[0])] == {
        "typeName": "DataSet",
        "guid": purged[0],
        "status": "DELETED",
        "displayText": "a",
        "attributes": {"qualifiedName": "a", "name": "a", "owner": "ann"},
    }
    assert api.get(path, offset=1, limit=1) == headers[1:2]
    assert api.get(path, offset=9) == []
    assert api.get(f"admin/audit/{creation['guid']}/details") == []
    assert api.error("GET", path, offset=-1) == "400-00-01A"
    for unknown in (NO_GUID, purged[0], "f" + entry["guid"][1:], "nonsense"):
        assert api.error("GET", f"admin/audit/{unknown}/details") == "404-00-005"
    assert api.as_role("stranger").error("GET", path) == "403-00-001"


def test_admin_audits_filter_sort_and_page(api, purged):
    def found(*criteria, condition="AND", **parameters):
        filters = {"condition": condition, "criterion": list(criteria)}
        entries = api.post("admin/audits", {"auditFilters": filters} | parameters)
        return [entry["operation"].removeprefix("TYPE_DEF_") for entry in entries]

    assert found(leaf("operation", "like", "PURGE"), leaf("endTime", "gte", "1000")) == ["PURGE"]
    assert found(leaf("userName", "eq", ""), leaf("operation", "neq")) == found()
    assert found(leaf("clientId", "isNull")) == ["PURGE", "CREATE"]
    assert found(leaf("result", "contains", purged[1])) == ["PURGE"]
    assert found(leaf("startTime", "lt", "1000")) == []
    nested = {"condition": "AND", "criterion": [leaf("resultCount", "gt", "2")]}
    assert found(leaf("clientId", "eq", "cleanup"), nested, condition="OR") == ["DELETE", "PURGE"]

    assert found(sortBy="startTime") == ["CREATE", "PURGE", "DELETE"]
    assert found(sortBy="operation", sortOrder="DESCENDING") == ["DELETE", "CREATE", "PURGE"]
    assert found(sortBy="params", sortOrder="ASCENDING") == ["CREATE", "DELETE", "PURGE"]
    assert found(sortBy="clientId") == ["DELETE", "CREATE", "PURGE"]
    assert found(limit=1, offset=1) == ["PURGE"]
    assert found(offset=2**62) == []


def test_admin_audit_errors(api):
    for body, code in [
        ({"sortBy": "colour"}, "400-00-023"),
        ({"sortBy": "__guid"}, "400-00-023"),
        ({"auditFilters": leaf("colour", "eq", "red")}, "400-00-023"),
        ({"auditFilters": leaf("__classificationNames", "eq", "x")}, "400-00-023"),
        ({"auditFilters": leaf("operation", "resembles", "x")}, "400-00-103"),
        ({"auditFilters": leaf("resultCount", "gt", "many")}, "400-00-029"),
        ({"auditFilters": {"condition": "AND", "criterion": [7]}}, "400-00-01A"),
        ({"auditFilters": []}, "400-00-01A"),
        ({"sortOrder": "UP"}, "400-00-01A"),
        ({"offset": -1}, "400-00-029"),
    ]:
        assert api.error("POST", "admin/audits", body) == code
    assert api.send("POST", "admin/audits").status_code == 400
    assert api.as_role("loader").error("POST", "admin/audits", {}) == "403-00-001"


def test_ageing_out_points_to_retention(api):
    response = api.send("POST", "admin/audits/ageout/", {"auditAgingEnabled": True})
    assert (response.status_code, response.json()["errorCode"]) == (400, "ATLAS-400-00-029")
    assert "set_retention" in response.text
    assert api.as_role("loader").error("POST", "admin/audits/ageout", {}) == "403-00-001"


def test_metrics(api, db):
    before = api.get("admin/metrics")["data"]["general"]
    define_tags(db, "PII", "Unused")
    a, b, old = (dataset(db, name) for name in ("a", "b", "old"))
    link(db, "job", [a], [b])
    call(db, "tag", a, "PII")
    call(db, "delete", old)
    call(db, "define_glossary", "Internal")

    data = api.as_role("analyst").get("admin/metrics")["data"]
    assert before["collectionTime"] <= data["general"].pop("collectionTime") <= now_ms(db)
    assert data == {
        "general": {
            "typeCount": value(db, "SELECT count(*) FROM metagraph.types"),
            "typeUnusedCount": before["typeUnusedCount"] - 2,
            "tagCount": before["tagCount"] + 2,
            "entityCount": 4,
            "stats": {},
        },
        "entity": {
            "entityActive": {"DataSet": 2, "Process": 1},
            "entityDeleted": {"DataSet": 1},
            "entityShell": {},
        },
        "tag": {"tagEntities": {"PII": 1}},
        "system": {"memory": {}, "os": {}, "runtime": {}},
    }
    entity = api.get("admin/metrics", excludeTypeAndSubTypeEntity=False)["data"]["entity"]
    inclusive = {"DataSet": 2, "Process": 1, "Asset": 3, "Referenceable": 3}
    assert entity["entityActive-typeAndSubTypes"] == inclusive
    assert api.as_role("stranger").error("GET", "admin/metrics") == "403-00-001"


def test_there_are_no_tasks_and_no_recovery(api):
    analyst = api.as_role("analyst")
    assert analyst.get("admin/tasks") == analyst.get("admin/tasks", guids=[NO_GUID, "x"]) == []
    api.do("DELETE", "admin/tasks", guids=NO_GUID)
    times = ("startTime", "prevTime", "customTime")
    assert analyst.get("indexrecovery") == dict.fromkeys(times, "Not applicable")
    start = {"startTime": "2026-01-01T00:00:00Z"}
    api.do("POST", "indexrecovery/start", **start)

    assert api.error("POST", "indexrecovery/start") == "400-00-029"
    assert api.send("POST", "indexrecovery/start?startTime=soon").status_code == 400
    assert analyst.error("POST", "indexrecovery/start", **start) == "403-00-001"
    for route in (("GET", "admin/tasks"), ("DELETE", "admin/tasks"), ("GET", "indexrecovery")):
        assert api.as_role("stranger").error(*route) == "403-00-001"
    assert api.error("GET", "/tenant/absent/api/atlas/admin/tasks") == "404-00-004"
