"""notifications() shows each change as Atlas announces it, however late it is read."""

import pytest
from hook_support import by_guid, create, delete, entity, named, update

TAGS = {
    "classificationDefs": [
        {"name": "Secret", "attributeDefs": [{"name": "level", "typeName": "int"}]},
        {
            "name": "PII",
            "superTypes": ["Secret"],
            "attributeDefs": [{"name": "kind", "typeName": "string"}],
        },
        {"name": "Old"},
    ]
}


@pytest.fixture
def announced(catalog):
    """Returns the messages since its last call."""
    catalog.call("create_types(%s)", TAGS)
    position = 0

    def read(page=1000):
        nonlocal position
        catalog.call("maintain()")
        messages = []
        query = "SELECT * FROM metagraph.notifications(%s, %s)"
        while rows := catalog.db.execute(query, (position, page)).fetchall():
            assert [row[0] for row in rows] == list(range(position + 1, position + len(rows) + 1))
            position = rows[-1][0]
            messages += [row[2]["message"] for row in rows if row[2]]
        return messages

    return read


def outline(messages):
    return [
        (
            each["operationType"],
            each["entity"]["attributes"]["qualifiedName"],
            *each["entity"].get("classificationNames", []),
        )
        for each in messages
    ]


def test_the_form_of_a_message(catalog, announced):
    folder = entity("hdfs_path", "/w@c", path="/w", clusterName="c", owner="etl", fileSize=4)
    catalog.apply(create(folder))
    guid = catalog.get("hdfs_path", "/w@c")["guid"]
    periods = {"startTime": "2030/01/01 00:00:00", "endTime": "2031/01/01 00:00:00"}
    catalog.call("tag(%s, 'PII', %s, true, %s)", guid, {"level": 2, "kind": "mail"}, periods)
    catalog.call("delete(%s)", guid)
    created, tagged, deleted = announced()

    attributes = {"qualifiedName": "/w@c", "name": "/w", "owner": "etl", "createTime": 0}
    header = {"typeName": "hdfs_path", "guid": guid, "isIncomplete": False, "displayText": "/w"}
    assert created == {
        "type": "ENTITY_NOTIFICATION_V2",
        "operationType": "ENTITY_CREATE",
        "eventTime": catalog.call("get(%s)", guid)["entity"]["createTime"],
        "entity": header
        | {"status": "ACTIVE", "attributes": attributes | {"path": "/w", "clusterName": "c"}},
    }
    own, inherited = tagged["entity"]["classifications"]
    assert own["attributes"] == {"level": 2, "kind": "mail"}
    assert own["validityPeriods"][0].items() >= periods.items()
    assert inherited == {
        "typeName": "Secret",
        "attributes": {"level": 2},
        "entityGuid": guid,
        "entityStatus": "ACTIVE",
        "propagate": True,
    }
    assert deleted["entity"] == header | {"status": "DELETED", "attributes": attributes}


@pytest.mark.parametrize("page", [1, 2, 1000])
def test_each_message_has_the_tags_of_its_moment(catalog, announced, page):
    catalog.apply(create(entity("DataSet", "a"), entity("DataSet", "b")))
    a, b = (catalog.get("DataSet", name)["guid"] for name in "ab")
    catalog.call("tag(%s, 'Old')", a)
    catalog.call("link('p', %s::uuid[], %s::uuid[])", [a], [b])
    catalog.apply(update("DataSet", "b", qualifiedName="c"))
    catalog.call("untag(%s, 'Old')", a)
    catalog.call("delete_types('\"Old\"')")
    catalog.call("delete(%s)", b)
    catalog.call("purge(%s)", b)

    messages = outline(announced(page))
    assert messages[:4] == [
        ("ENTITY_CREATE", "a"),
        ("ENTITY_CREATE", "b"),
        ("CLASSIFICATION_ADD", "a", "Old"),
        ("ENTITY_CREATE", "p", "Old"),
    ]
    assert set(messages[4:6]) == {("ENTITY_UPDATE", "a", "Old"), ("ENTITY_UPDATE", "b", "Old")}
    assert set(messages[6:8]) == {("CLASSIFICATION_ADD", name, "Old") for name in "pb"}
    assert messages[8:10] == [("ENTITY_UPDATE", "c", "Old"), ("CLASSIFICATION_DELETE", "a")]
    assert set(messages[10:12]) == {("CLASSIFICATION_DELETE", name) for name in "pc"}
    assert [each for each in messages[12:] if each[1] == "c"] == [("ENTITY_DELETE", "c")]


def test_a_change_is_told_as_creates_updates_and_deletes(catalog, announced):
    old, new = (entity("hive_column", f"d.t.{name}@c", type="int") for name in ("old", "new"))
    catalog.apply(create(entity("hive_table", "d.t@c", columns=[by_guid(old)]), referred=[old]))
    announced()
    tagged = new | {
        "classifications": [{"typeName": "Old"}, {"typeName": "Secret", "attributes": {"level": 1}}]
    }
    catalog.apply(create(entity("hive_table", "d.t@c", columns=[by_guid(new)]), referred=[tagged]))
    assert outline(announced()) == [
        ("ENTITY_CREATE", "d.t.new@c", "Old", "Secret"),
        ("ENTITY_UPDATE", "d.t@c"),
        ("ENTITY_DELETE", "d.t.old@c"),
        ("CLASSIFICATION_ADD", "d.t.new@c", "Old", "Secret"),
    ]


def test_what_atlas_does_not_announce(catalog, announced):
    catalog.apply(create(entity("DataSet", "a")))
    guid = catalog.get("DataSet", "a")["guid"]
    announced()
    catalog.call("add_labels(%s, '{gold}')", guid)
    catalog.apply(create(entity("AtlasGlossary", "Finance")))
    catalog.call("create_types(%s)", {"classificationDefs": [{"name": "New"}]})
    assert announced() == []
    catalog.call("link('p', %s::uuid[])", [guid])
    catalog.apply(delete(named("DataSet", "a")))
    assert ("ENTITY_DELETE", "a") in outline(announced())
    catalog.call("purge(%s)", guid)
    assert announced() == []
