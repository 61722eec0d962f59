"""The routes for classifications, labels and business attributes."""

import pytest
from gateway_support import NO_GUID, optional

ON_DATASETS = {"applicableEntityTypes": '["DataSet"]', "maxStrLength": "20"}
TYPES = {
    "classificationDefs": [
        {"name": "PII", "attributeDefs": [optional("level", "int")]},
        {"name": "Gold"},
    ],
    "businessMetadataDefs": [
        {
            "name": name,
            "attributeDefs": [optional(each, "string", options=ON_DATASETS) for each in "ab"],
        }
        for name in ("Ops", "Legal")
    ],
}
UNIQUE = "entity/uniqueAttribute/type/DataSet"


def pii(level):
    return {"typeName": "PII", "attributes": {"level": level}}


@pytest.fixture
def flow(api):
    """The guids of two datasets, of which the first feeds the second."""
    api.post("types/typedefs", TYPES)
    source, target = api.create("DataSet", "source"), api.create("DataSet", "target")
    api.create("Process", "copy", inputs=[{"guid": source}], outputs=[{"guid": target}])
    return source, target


@pytest.fixture(params=["guid", "name"])
def naming(request, flow):
    """The path of the source, that of no entity, their query parameters, and the latter's error."""
    if request.param == "guid":
        return f"entity/guid/{flow[0]}", {}, f"entity/guid/{NO_GUID}", {}, "404-00-005"
    known, unknown = {"attr:qualifiedName": "source"}, {"attr:qualifiedName": "no"}
    return UNIQUE, known, UNIQUE, unknown, "404-00-009"


def tags_of(api, guid):
    page = api.get(f"entity/guid/{guid}/classifications")
    assert page["totalCount"] == page["pageSize"] == len(page["list"])
    return [(tag["typeName"], tag.get("attributes", {}).get("level")) for tag in page["list"]]


def test_tags_are_added_changed_and_removed(api, flow, naming):
    path, query, no_path, no_query, not_found = naming
    assert api.error("PUT", f"{path}/classifications", [pii(1)], **query) == "400-00-06D"
    api.do("POST", f"{path}/classifications", [pii(1), {"typeName": "Gold"}], **query)
    assert api.error("POST", f"{path}/classifications", [pii(1)], **query) == "400-00-01A"
    api.do("PUT", f"{path}/classifications", [pii(2)], **query)
    api.do("DELETE", f"{path}/classification/Gold", **query)
    assert tags_of(api, flow[1]) == [("PII", 2)]

    unknown = [{"typeName": "no"}]
    assert api.error("POST", f"{path}/classifications", unknown, **query) == "404-00-008"
    assert api.error("DELETE", f"{path}/classification/Gold", **query) == "400-00-06D"
    assert api.error("DELETE", f"{path}/classification/no", **query) == "400-00-014"
    for method in ("POST", "PUT"):
        assert api.error(method, f"{no_path}/classifications", [pii(1)], **no_query) == not_found
    assert api.error("DELETE", f"{no_path}/classification/PII", **no_query) == not_found


def test_a_direct_tag_comes_before_a_copy(api, flow):
    source, target = flow
    one = f"entity/guid/{target}/classification/PII"
    assert api.error("GET", one) == "404-00-008"
    api.do("POST", f"entity/guid/{source}/classifications", [pii(1)])
    assert api.get(one)["entityGuid"] == source
    api.do("POST", f"entity/guid/{target}/classifications", [pii(2)])
    assert api.get(one)["entityGuid"] == target
    header = api.get(f"entity/guid/{target}/header")
    assert {tag["entityGuid"] for tag in header["classifications"]} == {source, target}

    assert api.error("GET", f"entity/guid/{target}/classification/no") == "400-00-014"
    assert api.error("GET", f"entity/guid/{NO_GUID}/classification/PII") == "404-00-005"
    assert api.error("GET", f"entity/guid/{NO_GUID}/classifications") == "404-00-005"


def test_the_copy_from_a_deleted_source_can_be_removed(api, flow):
    source, target = flow
    kept = pii(1) | {"removePropagationsOnEntityDelete": False}
    api.do("POST", f"entity/guid/{source}/classifications", [kept])
    one = f"entity/guid/{target}/classification/PII"
    assert api.error("DELETE", one, associatedEntityGuid=source) == "400-00-089"
    assert api.error("DELETE", one, associatedEntityGuid="x") == "400-00-070"
    api.call("DELETE", f"entity/guid/{source}")
    api.do("DELETE", one, associatedEntityGuid=source)
    assert tags_of(api, target) == []


def test_tagging_many(api, flow):
    source, target = flow
    path, tag = "entity/bulk/classification", {"classification": pii(1) | {"propagate": False}}
    by_name = {
        "entityTypeName": "DataSet",
        "entitiesUniqueAttributes": [{"qualifiedName": "target"}],
    }
    assert api.error("POST", path, tag) == "400-00-01A"
    assert api.error("POST", path, {"entityGuids": [source]}) == "400-00-01A"
    assert api.error("POST", path, tag | {"entityGuids": [source, NO_GUID]}) == "404-00-005"
    assert api.error("POST", path, tag | by_name | {"entityTypeName": "Process"}) == "404-00-009"
    assert tags_of(api, source) == []

    api.do("POST", path, tag | by_name)
    mixed = tag | by_name | {"entityGuids": [source, NO_GUID]}
    api.do("POST", path, mixed, skipFailedEntities="true")
    assert tags_of(api, source) == tags_of(api, target) == [("PII", 1)]
    assert api.error("POST", path, tag | by_name) == "400-00-01A"


def test_setting_the_tags_of_another_catalogs_headers(api, flow):
    source, target = flow
    api.do("POST", f"entity/guid/{source}/classifications", [pii(1), {"typeName": "Gold"}])

    def header(name, *tags):
        named = {"typeName": "DataSet", "attributes": {"qualifiedName": name, "owner": "x"}}
        return named | {"guid": f"their {name}", "classifications": tags}

    copy = {"typeName": "Gold", "entityGuid": "their source"}
    headers = {
        "a": header("source", pii(2) | {"entityGuid": "their source"}, {"typeName": "no"}),
        "b": header("target", pii(3), copy),
        "c": header("missing"),
    }
    assert api.post("entity/bulk/setClassifications", {"guidHeaderMap": headers}) == [
        f"Delete:{source}:DataSet:source -> Gold:(Done)",
        f"Update:{source}:DataSet:source -> PII:(Done)",
        f'Add:{source}:DataSet:source -> no:(Partial) classification type "no" does not exist',
        f"Add:{target}:DataSet:target -> PII:(Done)",
        'Entity:c:[DataSet {"owner":"x","qualifiedName":"missing"} does not exist]:(Skipped)',
    ]
    assert tags_of(api, target) == [("PII", 3), ("PII", 2)]
    assert api.error("POST", "entity/bulk/setClassifications", {}) == "400-00-01A"


def test_labels(api, flow, naming):
    path, query, no_path, no_query, not_found = naming
    for method, sent, left in [
        ("POST", ["a", "b"], ["a", "b"]),
        ("PUT", ["c"], ["a", "b", "c"]),
        ("DELETE", ["a"], ["b", "c"]),
        ("POST", None, []),
    ]:
        api.do(method, f"{path}/labels", sent, **query)
        assert api.get(f"entity/guid/{flow[0]}/header")["labels"] == left
        assert api.error(method, f"{no_path}/labels", ["a"], **no_query) == not_found
    assert api.error("PUT", f"{path}/labels", ["not a word"], **query) == "400-00-090"
    assert api.error("PUT", f"{path}/labels", [], **query) == "400-00-01A"


def test_business_attributes(api, flow):
    path = f"entity/guid/{flow[0]}"
    for method, end, sent, left in [
        ("POST", "", {"Ops": {"a": "1"}}, {"Ops": {"a": "1"}}),
        ("POST", "/Ops", {"b": "2"}, {"Ops": {"a": "1", "b": "2"}}),
        ("DELETE", "/Ops", {"a": ""}, {"Ops": {"b": "2"}}),
        ("POST", "?isOverwrite=true", {"Legal": {"a": "3"}}, {"Legal": {"a": "3"}}),
        ("DELETE", "", {"Legal": {}}, None),
    ]:
        api.do(method, f"{path}/businessmetadata{end}", sent)
        assert (api.get(path)["entity"].get("businessAttributes") or None) == left
        missing = f"entity/guid/{NO_GUID}/businessmetadata{end}"
        assert api.error(method, missing, sent) == "404-00-005"
    assert api.error("POST", f"{path}/businessmetadata/Ops", {"a": "x" * 21}) == "404-00-007"
    assert api.error("POST", f"{path}/businessmetadata/no", {"a": "x"}) == "404-00-007"
