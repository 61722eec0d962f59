"""The routes under v2/entity that read, write and delete entities, and purging."""

import pytest
from gateway_support import NO_GUID, entity, optional

NAME = "sales/orders & 订单+1%@prod"
BY_NAME = {"attr:qualifiedName": NAME}
UNIQUE = "entity/uniqueAttribute/type/hive_table"


@pytest.fixture
def table(api):
    """The guid of a table with one column."""
    column = entity("hive_column", "id", "-2", type="int", table={"guid": "-1"})
    answer = api.post("entity/bulk/", {"entities": [entity("hive_table", NAME, "-1"), column]})
    assert len(answer["mutatedEntities"]["CREATE"]) == 2
    return answer["guidAssignments"]["-1"]


def changed(answer):
    return {
        action: sorted(header["displayText"] for header in headers)
        for action, headers in answer.get("mutatedEntities", {}).items()
    }


def test_create_and_update(api):
    document = {"entity": entity("DataSet", "a", owner="etl")}
    assert changed(api.post("entity/", document)) == {"CREATE": ["a"]}
    assert changed(api.post("entity", document)) == {}
    assert changed(api.post("entity", {"entity": entity("DataSet", "a", owner="bi")})) == {
        "UPDATE": ["a"]
    }
    assert api.error("POST", "entity", {"entity": entity("nothing", "a")}) == "400-00-014"
    assert api.error("POST", "entity", {"entity": entity("hive_db", "a")}) == "404-00-007"
    assert api.error("POST", "entity", {}) == "400-00-01A"


def test_only_an_expected_version_is_a_condition(api):
    guid = api.create("DataSet", "a")
    read = api.get(f"entity/guid/{guid}")["entity"]
    for owner in ("etl", "bi"):
        stale = read | {"attributes": read["attributes"] | {"owner": owner}}
        assert changed(api.post("entity", {"entity": stale})) == {"UPDATE": ["a"]}
    late = read | {"expectedVersion": read["version"]}
    assert api.error("POST", "entity", {"entity": late}) == "409-00-003"
    current = read | {"expectedVersion": read["version"] + 2}
    assert changed(api.post("entity", {"entity": current})) == {"UPDATE": ["a"]}


def test_a_bulk_write_is_one_transaction(api):
    lost = entity("hive_table", "b", db={"guid": NO_GUID})
    batch = {"entities": [entity("DataSet", "a"), lost]}
    assert api.error("POST", "entity/bulk", batch) == "404-00-00A"
    assert "entities" not in api.get("search/basic", typeName="DataSet")


def test_decimals_keep_their_digits(api):
    big = [optional("amount", "bigdecimal")]
    api.post(
        "types/typedefs",
        {"entityDefs": [{"name": "sum", "superTypes": ["DataSet"], "attributeDefs": big}]},
    )
    guid, digits = api.create("sum", "a"), "0.12345678901234567890123456789"
    assert api.send("PUT", f"entity/guid/{guid}?name=amount", data=digits).status_code == 200
    assert digits in api.send("GET", f"entity/guid/{guid}").text


def test_reading_one(api, table):
    whole = api.get(f"entity/guid/{table}")
    assert whole["entity"]["attributes"]["qualifiedName"] == NAME
    assert api.get(UNIQUE, **BY_NAME) == whole
    assert api.get("entity/uniqueAttribute/type/DataSet", **BY_NAME) == whole

    [column] = whole["referredEntities"].values()
    [small] = api.get(UNIQUE, minExtInfo="True", **BY_NAME)["referredEntities"].values()
    assert set(small["attributes"]) < set(column["attributes"])
    bare = api.get(f"entity/guid/{table}", ignoreRelationships="true")["entity"]
    assert not bare.get("relationshipAttributes")

    header = api.get(f"entity/guid/{table}/header")
    assert (header["guid"], header["displayText"], header["status"]) == (table, NAME, "ACTIVE")
    assert api.get(f"{UNIQUE}/header", **BY_NAME) == header


@pytest.mark.parametrize("end", ["", "/header"])
def test_reading_what_is_not_there(api, table, end):
    for guid in (NO_GUID, "-1"):
        assert api.error("GET", f"entity/guid/{guid}{end}") == "404-00-005"
    assert api.error("GET", f"entity/guid/{'g' * 4097}{end}") == "400-00-057"
    assert api.error("GET", UNIQUE + end, **{"attr:qualifiedName": "no"}) == "404-00-009"
    assert api.error("GET", UNIQUE + end) == "400-00-013"
    assert api.error("GET", UNIQUE + end, **BY_NAME, **{"attr:name": NAME}) == "400-00-013"
    assert api.error("GET", f"entity/uniqueAttribute/type/no{end}", **BY_NAME) == "400-00-014"


def test_reading_many(api, table):
    other = api.create("hive_table", "other")
    both = api.get("entity/bulk", guid=[table, other])
    assert [each["guid"] for each in both["entities"]] == [table, other]
    for guids in ([], [table, NO_GUID], [table, "x"]):
        assert api.error("GET", "entity/bulk", guid=guids) == "404-00-005"

    path = "entity/bulk/uniqueAttribute/type/hive_table"
    names = {"attr_0:qualifiedName": NAME, "attr_2:qualifiedName": "missing"}
    assert api.get(path, **names, **{"attr_10:qualifiedName": "other"}) == both
    assert "entities" not in api.get(path, **{"attr_0:qualifiedName": "missing"})
    assert api.error("GET", path, **{"attr_0:owner": "x"}) == "400-00-013"
    assert api.error("GET", path + "s", **names) == "400-00-014"


def test_partial_update(api, table):
    change = {"entity": {"typeName": "hive_table", "attributes": {"owner": "etl"}}}
    assert changed(api.put(UNIQUE, change, **BY_NAME)) == {"PARTIAL_UPDATE": [NAME]}
    assert api.get(f"entity/guid/{table}/header")["attributes"]["owner"] == "etl"
    assert api.error("PUT", UNIQUE, change, **{"attr:qualifiedName": "no"}) == "404-00-009"
    assert api.error("PUT", UNIQUE, change) == "400-00-013"


def test_changing_one_attribute(api, table):
    path, database = f"entity/guid/{table}", api.create("hive_db", "sales", clusterName="prod")
    assert changed(api.put(path, "it's ours", name="comment")) == {"PARTIAL_UPDATE": [NAME]}
    api.put(path, 30, name="retention")
    api.put(path, database, name="db")
    stored = api.get(path)["entity"]
    assert (stored["attributes"]["comment"], stored["attributes"]["retention"]) == ("it's ours", 30)
    assert stored["relationshipAttributes"]["db"]["guid"] == database

    assert api.error("PUT", path, ["a"], name="aliases") == "400-00-027"
    assert api.error("PUT", path, 1, name="nothing") == "400-00-023"
    assert api.error("PUT", path, "soon", name="retention") == "404-00-007"
    assert api.error("PUT", path, 1) == "400-00-01A"
    assert api.error("PUT", f"entity/guid/{NO_GUID}", 1, name="retention") == "404-00-005"


@pytest.mark.parametrize("way", ["guid", "name", "bulk"])
def test_deleting(api, table, way):
    def delete(guid, name):
        path, query = {
            "guid": (f"entity/guid/{guid}", {}),
            "name": (UNIQUE, {"attr:qualifiedName": name}),
            "bulk": ("entity/bulk", {"guid": [guid, NO_GUID]}),
        }[way]
        return changed(api.call("DELETE", path, **query))

    assert delete(NO_GUID, "missing") == delete("no uuid", "") == {}
    assert delete(table, NAME) == {"DELETE": ["id", NAME]}
    assert delete(table, NAME) == {}
    assert api.get(f"entity/guid/{table}")["entity"]["status"] == "DELETED"


def test_deleting_needs_something_to_delete(api):
    assert api.error("DELETE", "entity/bulk") == "400-00-01A"
    assert api.error("DELETE", UNIQUE) == "400-00-013"
    assert api.error("DELETE", "entity/uniqueAttribute/type/no", **BY_NAME) == "400-00-014"


def test_purging(api, table):
    assert changed(api.put("admin/purge", [table])) == {}
    api.call("DELETE", f"entity/guid/{table}")
    assert api.as_role("loader").error("PUT", "admin/purge", [table]) == "403-00-001"
    assert changed(api.put("admin/purge/", [table, "x", NO_GUID])) == {"PURGE": ["id", NAME]}
    assert api.error("GET", f"entity/guid/{table}") == "404-00-005"
    assert api.error("PUT", "admin/purge", []) == "400-00-01A"
