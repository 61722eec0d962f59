"""The routes under v2/relationship and v2/lineage."""

from gateway_support import NO_GUID


def test_relationships(api):
    table, other = api.create("hive_table", "orders"), api.create("hive_table", "other")
    database = api.create("hive_db", "sales", clusterName="prod")
    link = {"typeName": "hive_table_db", "end1": {"guid": table}, "end2": {"guid": database}}
    made = api.post("relationship/", link)
    assert api.error("POST", "relationship", link) == "409-00-004"
    assert api.error("POST", "relationship", link | {"typeName": "no"}) == "400-00-028"

    path = f"relationship/guid/{made['guid']}"
    assert api.get(path) == {"relationship": made}
    assert set(api.get(path, extendedInfo="true")["referredEntities"]) == {table, database}

    assert api.put("relationship", made) == made
    assert api.error("PUT", "relationship", made | {"propagateTags": "BOTH"}) == "400-00-091"
    # Atlas gives these two codes the status 404.
    for change, code in [
        ({"end1": {"guid": other}}, "069"),
        ({"typeName": "avro_record_fields"}, "06A"),
    ]:
        refused = api.send("PUT", "relationship", made | change)
        assert (refused.status_code, refused.json()["errorCode"]) == (404, f"ATLAS-400-00-{code}")
    assert api.error("PUT", "relationship", made | {"guid": NO_GUID}) == "404-00-00C"

    api.do("DELETE", path)
    assert api.get(path)["relationship"]["status"] == "DELETED"
    assert api.error("DELETE", path) == "404-00-00F"
    for method in ("GET", "DELETE"):
        for guid in (NO_GUID, "x"):
            assert api.error(method, f"relationship/guid/{guid}") == "404-00-00C"


def test_lineage(api):
    chain = [api.create("DataSet", f"d{i}") for i in range(6)]
    for i in range(5):
        api.create(
            "Process", f"p{i}", inputs=[{"guid": chain[i]}], outputs=[{"guid": chain[i + 1]}]
        )

    def datasets(**query):
        headers = api.get(f"lineage/{chain[1]}", **query)["guidEntityMap"]
        return [i for i, guid in enumerate(chain) if guid in headers]

    assert datasets() == [0, 1, 2, 3, 4]
    assert datasets(direction="OUTPUT", depth=0) == [1, 2, 3, 4, 5]
    assert datasets(direction="input") == [0, 1]
    assert datasets(depth=1) == [0, 1, 2]
    unique = "lineage/uniqueAttribute/type/DataSet"
    assert api.get(unique, **{"attr:qualifiedName": "d1"}) == api.get(f"lineage/{chain[1]}")

    assert api.error("GET", unique, **{"attr:qualifiedName": "no"}) == "404-00-009"
    assert api.error("GET", f"lineage/{NO_GUID}") == "404-00-005"
    assert api.error("GET", f"lineage/{api.create('Asset', 'plain')}") == "404-00-011"
    for query in ({"direction": "up"}, {"depth": "deep"}, {"depth": 2**31}):
        assert api.error("GET", f"lineage/{chain[1]}", **query) == "400-00-029"
