"""The routes under v2/search."""

import pytest
from gateway_support import NO_GUID, entity

OWNED_BY_BI = {"attributeName": "owner", "operator": "eq", "attributeValue": "bi"}


@pytest.fixture(autouse=True)
def sales(api):
    """The guid of a database with the tables customers (tagged), orders, and old (deleted)."""
    api.post("types/typedefs", {"classificationDefs": [{"name": "PII"}]})
    guid = api.create("hive_db", "sales", clusterName="prod")
    tables = [
        entity("hive_table", name, db={"guid": guid}, owner=owner, description="money matters")
        for name, owner in [("customers", "crm"), ("orders", "bi"), ("old", "crm")]
    ]
    tables[0]["classifications"] = [{"typeName": "PII"}]
    api.post("entity/bulk", {"entities": tables})
    api.call("DELETE", "entity/uniqueAttribute/type/hive_table", **{"attr:qualifiedName": "old"})
    return guid


def hits(result):
    return [header["displayText"] for header in result.get("entities", [])]


def test_basic_search_by_url(api):
    def found(**query):
        return hits(api.get("search/basic", **({"sortBy": "name"} | query)))

    assert found(typeName="hive_table") == ["customers", "old", "orders"]
    assert found(typeName="hive_table", limit=-1, offset=-1, query="") == found(query="money")
    assert found(query="money", excludeDeletedEntities=True) == ["customers", "orders"]
    assert found(query="money", sortOrder="DESCENDING", limit=1, offset=1) == ["old"]
    assert found(classification="PII") == ["customers"]
    first = api.get("search/basic", typeName="hive_table", sortBy="name", limit=2, marker="*")
    assert found(typeName="hive_table", limit=2, marker=first["nextMarker"]) == ["orders"]

    for query, code in [
        ({}, "400-00-047"),
        ({"typeName": "no"}, "400-00-00A"),
        ({"classification": "no"}, "400-00-046"),
        ({"query": "x" * 4097}, "400-00-058"),
        ({"typeName": "x" * 4097}, "400-00-057"),
        ({"query": "x", "limit": "many"}, "400-00-029"),
        ({"query": "x", "sortOrder": "up"}, "400-00-029"),
    ]:
        assert api.error("GET", "search/basic", **query) == code


def test_basic_search_by_body(api):
    tables = {"typeName": "hive_table"}
    assert hits(api.post("search/basic", tables | {"entityFilters": OWNED_BY_BI})) == ["orders"]
    for body, code in [
        ({}, "400-00-047"),
        (tables | {"limit": -1}, "400-00-029"),
        ({"query": "x", "entityFilters": OWNED_BY_BI}, "400-00-029"),
        (tables | {"entityFilters": OWNED_BY_BI | {"operator": "near"}}, "400-00-103"),
        (tables | {"entityFilters": OWNED_BY_BI | {"attributeName": "no"}}, "400-00-023"),
        ({"termName": "no"}, "400-00-06E"),
    ]:
        assert api.error("POST", "search/basic", body) == code


def test_quick_search(api):
    answer = api.get("search/quick", query="cust")
    assert hits(answer["searchResults"]) == ["customers"]
    assert answer["aggregationMetrics"]["__typeName"] == [{"name": "hive_table", "count": 1}]
    answer = api.post("search/quick", {"typeName": "hive_table", "entityFilters": OWNED_BY_BI})
    assert hits(answer["searchResults"]) == ["orders"]
    assert api.error("POST", "search/quick", {}) == "400-00-047"


def test_dsl(api):
    assert hits(api.get("search/dsl", query='hive_table where owner = "bi"')) == ["orders"]
    assert hits(api.get("search/dsl", typeName="hive_table", classification="PII")) == ["customers"]
    page = api.get("search/dsl", query="hive_table select name orderby name", limit=1, offset=2)
    assert page["attributes"] == {"name": ["name"], "values": [["orders"]]}
    assert api.error("GET", "search/dsl", query="hive_table where") == "400-00-059"
    assert api.error("GET", "search/dsl") == "400-00-059"


def test_full_text_attribute_and_suggestions(api):
    [hit] = api.get("search/fulltext", query="orders")["fullTextResult"]
    assert (hit["entity"]["displayText"], hit["score"] > 0) == ("orders", True)
    assert api.error("GET", "search/fulltext") == "400-00-047"

    starts = {"typeName": "hive_table", "attrName": "owner", "attrValuePrefix": "b"}
    assert hits(api.get("search/attribute", **starts)) == ["orders"]
    assert api.error("GET", "search/attribute", typeName="hive_table") == "400-00-01A"

    assert api.get("search/suggestions", prefixString="cu") == {
        "prefixString": "cu",
        "suggestions": ["customers"],
    }
    assert api.get("search/suggestions", prefixString="c", fieldName="owner")["suggestions"] == [
        "crm"
    ]


def test_related_entities(api, sales):
    related = {"guid": sales, "relation": "tables"}
    assert hits(api.get("search/relationship", **related)) == ["customers", "old", "orders"]
    page = api.get("search/relationship", **related, attributes=["retention", "comment"], limit=1)
    assert page["entities"][0]["attributes"]["retention"] == 0
    assert api.error("GET", "search/relationship", guid=sales) == "400-00-01A"
    assert api.error("GET", "search/relationship", **related | {"guid": NO_GUID}) == "404-00-005"


def test_relationship_search(api, sales):
    by_url = api.get("search/relations", relationshipName="hive_table_db", limit=2)["relations"]
    assert [each["end2"]["guid"] for each in by_url] == [sales, sales]
    body = {"relationshipName": "hive_table_db", "limit": 2}
    assert api.post("search/relations", body)["relations"] == by_url
    assert api.error("GET", "search/relations", relationshipName="no") == "400-00-028"
    assert api.error("POST", "search/relations", body | {"limit": -1}) == "400-00-029"


def test_saved_searches(api):
    analyst = api.as_role("analyst")
    analyst.do("GET", "search/saved")
    search = {"name": "a/b", "searchType": "BASIC", "searchParameters": {"classification": "PII"}}
    saved = analyst.post("search/saved", search)
    assert saved["ownerName"] == "analyst"
    assert analyst.error("POST", "search/saved", search) == "409-00-006"
    assert analyst.get("search/saved") == [analyst.get("search/saved/a%2Fb")] == [saved]
    assert hits(analyst.get("search/saved/execute/a%2Fb")) == ["customers"]

    dsl = {"searchType": "ADVANCED", "searchParameters": {"query": "hive_db"}}
    analyst.put("search/saved", saved | dsl)
    assert hits(analyst.get(f"search/saved/execute/guid/{saved['guid']}")) == ["sales"]
    assert analyst.error("PUT", "search/saved", search) == "400-00-021"
    assert api.error("GET", "search/saved", user="analyst") == "400-00-029"

    analyst.do("DELETE", f"search/saved/{saved['guid']}")
    assert analyst.error("DELETE", f"search/saved/{saved['guid']}") == "404-00-005"
    assert analyst.error("GET", "search/saved/execute/a%2Fb") == "404-00-009"
