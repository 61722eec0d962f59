"""apply_hook takes every kind of message, whole or not at all."""

import psycopg
import pytest
from hook_support import create, delete, entity, envelope, named, update

DB = entity("hive_db", "sales@prod", clusterName="prod")
ORDERS = entity("hive_table", "sales.orders@prod", {"db": named("hive_db", "sales@prod")})
V1 = "org.apache.atlas.typesystem.json.InstanceSerialization$_"


def v1_id(type_name, guid):
    return {"jsonClass": V1 + "Id", "id": guid, "typeName": type_name, "version": 0}


def v1_entity(type_name, guid, traits=None, **values):
    return {
        "jsonClass": V1 + "Reference",
        "id": v1_id(type_name, guid),
        "typeName": type_name,
        "values": values,
        "traitNames": list(traits or {}),
        "traits": traits or {},
    }


def v1_struct(type_name, **values):
    return {"jsonClass": V1 + "Struct", "typeName": type_name, "values": values}


def test_a_shell_is_filled_in_later_and_keeps_its_guid(catalog):
    catalog.apply(envelope(create(ORDERS)))
    shell = catalog.get("hive_db", "sales@prod")
    assert shell["isIncomplete"]
    catalog.apply(create(DB) | {"type": "ENTITY_FULL_UPDATE_V2"})
    filled = catalog.get("hive_db", "sales@prod")
    assert (filled["guid"], filled["isIncomplete"]) == (shell["guid"], False)
    assert catalog.apply(create(DB, ORDERS)) == {}


def test_records_name_the_hooks_user_and_history_the_role(catalog):
    catalog.apply(create(DB, user="etl"))
    catalog.apply(update("hive_db", "sales@prod", owner="finance") | {"user": None})
    stored = catalog.get("hive_db", "sales@prod")
    assert (stored["createdBy"], stored["updatedBy"]) == ("etl", "UNKNOWN")
    history = catalog.db.execute(
        "SELECT actor, actor_label FROM metagraph.history(%s)", (stored["guid"],)
    )
    assert history.fetchall() == [("postgres", "UNKNOWN"), ("postgres", "etl")]
    catalog.call("patch(%s, %s)", stored["guid"], {"owner": "sales"})
    assert catalog.get("hive_db", "sales@prod")["updatedBy"] == "postgres"


def test_a_partial_update_renames_by_name_or_guid(catalog):
    catalog.apply(create(DB))
    guid = catalog.get("hive_db", "sales@prod")["guid"]
    assert catalog.apply(update("hive_db", "sales@prod", qualifiedName="shop@prod")) == {
        "PARTIAL_UPDATE": ["shop@prod"]
    }
    catalog.apply(update("hive_db", "", owner="etl") | {"entityId": {"guid": guid}})
    stored = catalog.get("hive_db", "shop@prod")
    assert stored["guid"] == guid
    assert (stored["attributes"]["clusterName"], stored["attributes"]["owner"]) == ("prod", "etl")
    with pytest.raises(psycopg.Error, match=r"hive_db .*sales@prod.* does not exist"):
        catalog.apply(update("hive_db", "sales@prod", owner="x"))


def test_a_delete_goes_by_name_alone(catalog):
    catalog.apply(create(DB, ORDERS))
    misleading = {"guid": catalog.get("hive_db", "sales@prod")["guid"]}
    table = named("hive_table", "sales.orders@prod")
    assert catalog.apply(delete(table | misleading, table, named("hive_table", "none"))) == {
        "DELETE": ["sales.orders@prod"]
    }
    assert catalog.apply(delete(table)) == {}
    assert catalog.value("SELECT count(*) FROM metagraph.verify()") == 0


def test_a_message_is_atomic(catalog):
    tables = [entity("hive_table", f"sales.t{i}@prod") for i in range(120)]
    with pytest.raises(psycopg.Error, match=r"sales\.bad@prod.*retention"):
        catalog.apply(create(*tables, entity("hive_table", "sales.bad@prod", retention="long")))
    catalog.apply(create(DB))
    with pytest.raises(psycopg.Error, match="no_such_type"):
        catalog.apply(delete(named("hive_db", "sales@prod"), named("no_such_type", "x")))
    assert catalog.names("status = 'ACTIVE'") == ["sales@prod"]


def test_tags_propagate_only_if_they_say_so(catalog):
    catalog.call("create_types(%s)", {"classificationDefs": [{"name": "A"}, {"name": "B"}]})
    tags = [{"typeName": "A"}, {"typeName": "B", "propagate": True}]
    catalog.apply(create(DB | {"classifications": tags}))
    stored = catalog.get("hive_db", "sales@prod")["classifications"]
    assert {tag["typeName"]: tag["propagate"] for tag in stored} == {"A": False, "B": True}


def test_version_1_messages(catalog):
    level = {"name": "level", "typeName": "int"}
    catalog.call(
        "create_types(%s)", {"classificationDefs": [{"name": "PII", "attributeDefs": [level]}]}
    )
    db = v1_entity(
        "hive_db",
        "-1",
        qualifiedName="sales@prod",
        name="sales",
        clusterName="prod",
        ownerType={"value": "ROLE", "ordinal": 2},
        parameters={"value": "v", "ordinal": "first"},
    )
    storage = v1_entity(
        "hive_storagedesc",
        "-3",
        qualifiedName="sales.orders@prod_storage",
        compressed=False,
        table=v1_id("hive_table", "-2"),
        serdeInfo=v1_struct("hive_serde", name="csv"),
    )
    table = v1_entity(
        "hive_table",
        "-2",
        {"PII": v1_struct("PII", level=3)},
        qualifiedName="sales.orders@prod",
        name="orders",
        createTime="2021-03-22T22:04:34.000Z",
        db=db,
        sd=storage,
    )
    other = v1_entity("hive_table", "-4", qualifiedName="sales.x@prod", name="x", db=db)
    catalog.apply({"type": "ENTITY_CREATE", "user": "falcon", "entities": [table, other]})

    stored = catalog.get("hive_table", "sales.orders@prod")
    assert stored["attributes"]["createTime"] == 1616450674000
    (tag,) = stored["classifications"]
    assert (tag["attributes"], tag["propagate"]) == ({"level": 3}, False)
    assert catalog.related("hive_db", "sales@prod", "tables") == [
        "sales.orders@prod",
        "sales.x@prod",
    ]
    attributes = catalog.get("hive_db", "sales@prod")["attributes"]
    assert attributes["ownerType"] == "ROLE"
    assert attributes["parameters"] == {"value": "v", "ordinal": "first"}
    attributes = catalog.get("hive_storagedesc", "sales.orders@prod_storage")["attributes"]
    assert attributes["serdeInfo"]["attributes"]["name"] == "csv"

    other["values"]["owner"] = "etl"
    assert catalog.apply({"type": "ENTITY_FULL_UPDATE", "entities": [other]}) == {
        "UPDATE": ["sales.x@prod"]
    }
    by = {"typeName": "hive_table", "attribute": "qualifiedName", "attributeValue": "sales.x@prod"}
    changes = v1_entity("hive_table", "-9", comment="daily")
    catalog.apply({"type": "ENTITY_PARTIAL_UPDATE", "entity": changes} | by)
    attributes = catalog.get("hive_table", "sales.x@prod")["attributes"]
    assert (attributes["owner"], attributes["comment"]) == ("etl", "daily")
    assert catalog.apply({"type": "ENTITY_DELETE"} | by) == {"DELETE": ["sales.x@prod"]}


@pytest.mark.parametrize("kind", ["TYPE_CREATE", "TYPE_UPDATE"])
def test_version_1_types_are_ignored_with_a_warning(catalog, kind):
    warnings = []
    catalog.db.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
    assert catalog.apply({"type": kind, "typesDef": {"classTypes": []}}) == {}
    assert warnings == [f"ignored a message of type {kind}, as Atlas does"]


def test_the_steps_of_an_import(catalog):
    types = {"entityDefs": [{"name": "report", "superTypes": ["DataSet"]}]}
    catalog.apply({"type": "IMPORT_TYPES_DEF", "importId": "i", "typesDef": types})
    kept = {"guid": "6b1c0f0e-5d0a-4c55-9d3e-0a8f3c1d2e4f", "createdBy": "etl", "createTime": 5000}
    report = entity("report", "weekly") | kept
    catalog.apply({"type": "IMPORT_ENTITY", "position": 0, "entity": {"entity": report}})
    assert catalog.get("report", "weekly").items() >= kept.items()


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ([create(DB)], "is not a hook message"),
        ("text", "is not a hook message"),
        (envelope(None), "is not a hook message"),
        ({"type": "ENTITY_MAKE"}, '"ENTITY_MAKE" is not a type of hook message'),
        ({"type": "ENTITY_CREATE_V2"}, 'needs "entities"'),
        ({"type": "ENTITY_CREATE", "entities": [1]}, "an entity"),
        ({"type": "ENTITY_DELETE", "typeName": "hive_db"}, 'needs "attribute"'),
        (create(), "holds no entity"),
        (create(DB, user="u" * 257), "over 256 bytes"),
        (delete({"guid": "6b1c0f0e-5d0a-4c55-9d3e-0a8f3c1d2e4f"}), "uniqueAttributes"),
        (envelope(create(DB), version={"version": "1.0.1"}), "above 1.0.0"),
        (envelope(create(DB), version={"version": "10.0"}), "above 1.0.0"),
        (envelope("H4sI", msgCompressionKind="GZIP"), "compressed or split"),
    ],
)
def test_what_is_no_message_is_refused(catalog, message, reason):
    with pytest.raises(psycopg.Error, match=reason) as raised:
        catalog.apply(message)
    assert raised.value.diag.message_detail.startswith("ATLAS-4")


def test_a_reader_cannot_apply_a_message(catalog):
    catalog.db.execute("CREATE ROLE hook_reader")
    catalog.call("grant_tenant('default', 'hook_reader', 'read')")
    catalog.db.execute("SET ROLE hook_reader")
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        catalog.apply(create(DB))
