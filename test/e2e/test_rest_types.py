"""The routes under v2/types."""

import pytest
from gateway_support import NO_GUID, optional

END = {"type": "Referenceable", "cardinality": "SET"}
DEFINITIONS = {
    "enumDefs": [{"name": "colour", "elementDefs": [{"value": "RED", "ordinal": 1}]}],
    "structDefs": [{"name": "point", "attributeDefs": [optional("x", "int")]}],
    "classificationDefs": [{"name": "Top secret"}],
    "entityDefs": [{"name": "report", "superTypes": ["DataSet"], "serviceType": "bi"}],
    "relationshipDefs": [
        {
            "name": "cites",
            "relationshipCategory": "ASSOCIATION",
            "endDef1": END | {"name": "citing"},
            "endDef2": END | {"name": "cited"},
        }
    ],
    "businessMetadataDefs": [{"name": "Ops"}],
}


def names(definitions):
    return {each["name"] for kind in definitions.values() for each in kind}


def test_types_are_created_changed_and_deleted(api):
    created = api.post("types/typedefs", DEFINITIONS)
    assert names(created) == names(DEFINITIONS)
    assert created["entityDefs"][0]["createdBy"] == "steward"
    assert api.error("POST", "types/typedefs", DEFINITIONS) == "409-00-001"

    report = created["entityDefs"][0] | {"attributeDefs": [optional("pages", "int")]}
    assert names(api.put("types/typedefs/", {"entityDefs": [report]})) == {"report"}
    assert api.get("types/entitydef/name/report")["attributeDefs"][0]["name"] == "pages"
    assert api.error("PUT", "types/typedefs", {"entityDefs": [{"name": "no"}]}) == "404-00-001"

    api.create("report", "sales")
    assert api.error("DELETE", "types/typedef/name/report") == "409-00-002"
    assert api.error("DELETE", "types/typedefs", DEFINITIONS) == "409-00-002"
    api.do("DELETE", "types/typedef/name/Top secret")
    api.do("DELETE", "types/typedefs", {"enumDefs": DEFINITIONS["enumDefs"]})
    assert names(DEFINITIONS) - names(api.get("types/typedefs")) == {"Top secret", "colour"}
    assert api.error("DELETE", "types/typedef/name/colour") == "404-00-001"


def test_each_kind_of_definition_is_found_only_as_that_kind(api):
    for kind, [made] in api.post("types/typedefs", DEFINITIONS).items():
        route = kind.removesuffix("s").lower()
        other = "structdef" if route == "enumdef" else "enumdef"
        for key, code in [("name", "404-00-001"), ("guid", "404-00-002")]:
            assert api.get(f"types/{route}/{key}/{made[key]}") == made
            assert api.get(f"types/typedef/{key}/{made[key]}") == made
            assert api.error("GET", f"types/{other}/{key}/{made[key]}") == code
            for missing in (NO_GUID, "nothing"):
                assert api.error("GET", f"types/{route}/{key}/{missing}") == code


@pytest.mark.parametrize(
    ("query", "present", "absent"),
    [
        ({"type": "Trait"}, "Top secret", "report"),
        ({"type": "class"}, "report", "point"),
        ({"type": "business_metadata"}, "Ops", "colour"),
        ({"name": "report"}, "report", "DataSet"),
        ({"notname": "report"}, "DataSet", "report"),
        ({"supertype": "Asset"}, "report", "Asset"),
        ({"notsupertype": "Asset", "type": "entity"}, "Asset", "report"),
        ({"servicetype": "bi"}, "report", "hive_db"),
        ({"notservicetype": "bi"}, "hive_db", "report"),
        ({"excludeInternalTypesAndReferences": "True"}, "report", "AtlasGlossary"),
    ],
)
def test_filters(api, query, present, absent):
    api.post("types/typedefs", DEFINITIONS)
    found = names(api.get("types/typedefs", **query))
    assert (present in found, absent in found) == (True, False)
    assert {each["name"] for each in api.get("types/typedefs/headers", **query)} == found


def test_headers(api):
    guid = api.post("types/typedefs", DEFINITIONS)["entityDefs"][0]["guid"]
    assert api.get("types/typedefs/headers", name="report") == [
        {"guid": guid, "name": "report", "category": "ENTITY", "serviceType": "bi"}
    ]
    assert api.get("types/typedefs/headers", type="no such category") == []
