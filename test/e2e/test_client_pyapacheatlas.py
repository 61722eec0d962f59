"""The Python client pyapacheatlas against the gateway."""

from types import SimpleNamespace

import pytest
from gateway_support import NO_GUID, PASSWORD
from pyapacheatlas.auth import BasicAuthentication
from pyapacheatlas.core import (
    AtlasClassification,
    AtlasClient,
    AtlasEntity,
    AtlasException,
    AtlasProcess,
    typedef,
)
from pyapacheatlas.core.glossary import AtlasGlossaryTerm
from pyapacheatlas.core.typedef import AtlasAttributeDef, TypeCategory
from pyapacheatlas.scaffolding import column_lineage_scaffold


def log_in(url, role="steward", password=PASSWORD):
    return AtlasClient(f"{url}/api/atlas/v2", BasicAuthentication(role, password))


@pytest.fixture
def atlas(gateway):
    return log_in(gateway.url)


@pytest.fixture
def shop(atlas):
    """The guids of two tables, a column, and the process that makes report from orders."""
    # Numbers as guids, as in the client's samples.
    orders = AtlasEntity("orders", "hive_table", "orders", -1, attributes={"owner": "bi"})
    report = AtlasEntity("report", "hive_table", "report", -2)
    total = AtlasEntity("total", "hive_column", "total", -3, attributes={"type": "int"})
    total.addRelationship(table=orders)
    summarize = AtlasProcess("summarize", "Process", "summarize", [orders], [report], -4)
    batch = [orders, report, total, summarize]
    guids = atlas.upload_entities(batch)["guidAssignments"]
    return SimpleNamespace(**{each.name: guids[str(each.guid)] for each in batch})


def names(headers):
    return sorted(header["displayText"] for header in headers)


def changed(answer):
    return {action: names(headers) for action, headers in answer.get("mutatedEntities", {}).items()}


def read(atlas, guid):
    return atlas.get_single_entity(guid)["entity"]


def test_types(atlas):
    crate = typedef.EntityTypeDef("crate", attributeDefs=[AtlasAttributeDef("colour")])
    box = typedef.EntityTypeDef("box")
    packing = typedef.RelationshipTypeDef(
        "packing",
        typedef.ParentEndDef("boxes", "crate"),
        typedef.ChildEndDef("crate", "box"),
        "COMPOSITION",
    )
    stored = atlas.upload_typedefs(entityDefs=[crate, box], relationshipDefs=[packing])
    [link] = stored["relationshipDefs"]
    assert atlas.get_typedef(TypeCategory.RELATIONSHIP, guid=link["guid"]) == link
    assert link in atlas.get_all_typedefs()["relationshipDefs"]

    crate.addAttributeDef(AtlasAttributeDef("weight", typeName="double"))
    fragile = typedef.ClassificationTypeDef("Fragile", entityTypes=["crate"])
    atlas.upload_typedefs(entityDefs=[crate], classificationDefs=[fragile], force_update=True)
    attributes = atlas.get_typedef(name="crate")["attributeDefs"]
    assert [each["name"] for each in attributes] == ["colour", "weight"]
    assert atlas.get_typedef(TypeCategory.CLASSIFICATION, name="Fragile")["entityTypes"] == [
        "crate"
    ]

    atlas.delete_type("Fragile")
    atlas.delete_typedefs(entityDefs=[crate, box], relationshipDefs=[packing])
    with pytest.raises(AtlasException, match="ATLAS-404-00-001"):
        atlas.get_typedef(name="crate")


def test_the_scaffold_for_column_lineage(atlas):
    scaffold = column_lineage_scaffold("demo", use_column_mapping=True)
    for _ in ("created", "updated"):
        stored = atlas.upload_typedefs(scaffold, force_update=True)
        for kind, definitions in scaffold.items():
            assert [each["name"] for each in stored[kind]] == [each["name"] for each in definitions]
    table = atlas.get_typedef(TypeCategory.ENTITY, name="demo_table")
    assert "columns" in [each["name"] for each in table["relationshipAttributeDefs"]]


def test_reading_entities(atlas, shop):
    both = atlas.get_entity([shop.orders, shop.report])
    assert [each["attributes"]["name"] for each in both["entities"]] == ["orders", "report"]
    assert list(both["referredEntities"]) == [shop.total]
    assert atlas.get_entity(qualifiedName=["orders", "report"], typeName="hive_table") == both
    assert read(atlas, shop.orders) == both["entities"][0]
    assert atlas.get_entity_header(shop.orders)["attributes"]["owner"] == "bi"
    # The client and its users tell that nothing was found by the missing key.
    assert "entities" not in atlas.get_entity(qualifiedName="nothing", typeName="hive_table")


def test_writing_entities(atlas, shop):
    orders = AtlasEntity.from_json(read(atlas, shop.orders))
    assert changed(atlas.upload_entities(orders)) == {}
    orders.addCustomAttribute(source="erp")
    assert changed(atlas.upload_entities(orders)) == {"UPDATE": ["orders"]}
    atlas.partial_update_entity(shop.orders, attributes={"comment": "Checked"})
    stored = read(atlas, shop.orders)
    assert stored["customAttributes"] == {"source": "erp"}
    assert stored["attributes"]["comment"] == "Checked"

    for name in ("orders", "report"):
        answer = atlas.partial_update_entity(None, "hive_table", name, {"owner": "finance"})
        assert changed(answer) == {"PARTIAL_UPDATE": [name]}
    with pytest.raises(ValueError, match="does not exist"):
        atlas.partial_update_entity(None, "hive_table", "nothing", {"owner": "finance"})

    files = [AtlasEntity(name, "DataSet", name, f"-{ord(name)}") for name in "abc"]
    answers = atlas.upload_entities(files, batch_size=2)
    assert [changed(answer) for answer in answers] == [{"CREATE": ["a", "b"]}, {"CREATE": ["c"]}]

    assert changed(atlas.delete_entity(qualifiedName="a", typeName="DataSet")) == {"DELETE": ["a"]}
    answer = atlas.delete_entity([shop.orders, shop.report])
    assert changed(answer)["DELETE"] == ["orders", "report", "summarize", "total"]


def test_tags(atlas, shop):
    level = AtlasAttributeDef("level", typeName="int")
    pii = typedef.ClassificationTypeDef("PII", attributeDefs=[level])
    atlas.upload_typedefs(classificationDefs=[pii, typedef.ClassificationTypeDef("Gold")])

    def tags(guid):
        return sorted(each["typeName"] for each in atlas.get_entity_classifications(guid)["list"])

    spreading = AtlasClassification("PII", propagate=True, attributes={"level": 1})
    assert atlas.classify_entity(shop.orders, spreading, force_update=True)["adds"] == ["PII"]
    spreading.attributes["level"] = 2
    assert atlas.classify_entity(shop.orders, spreading, force_update=True)["updates"] == ["PII"]
    copy = atlas.get_entity_classification(shop.report, "PII")
    assert (copy["entityGuid"], copy["attributes"]) == (shop.orders, {"level": 2})

    atlas.classify_bulk_entities([shop.orders, shop.total], AtlasClassification("Gold"))
    atlas.declassify_entity(shop.orders, "PII")
    assert (tags(shop.orders), tags(shop.total), tags(shop.report)) == (["Gold"], ["Gold"], [])

    notes = AtlasEntity("notes", "DataSet", "notes", "-1")
    notes.addClassification("Gold", spreading)
    assert tags(atlas.upload_entities(notes)["guidAssignments"]["-1"]) == ["Gold", "PII"]


def test_labels_and_business_metadata(atlas, shop):
    by_name = {"typeName": "hive_table", "qualifiedName": "orders"}
    for target in ({"guid": shop.orders}, by_name):
        atlas.update_entity_labels(["a", "b"], force_update=True, **target)
        atlas.update_entity_labels(["c"], **target)
        atlas.delete_entity_labels(["a"], **target)
        assert sorted(read(atlas, shop.orders)["labels"]) == ["b", "c"]

    options = {"applicableEntityTypes": '["DataSet"]', "maxStrLength": "50"}
    attributes = [AtlasAttributeDef(name, options=options) for name in ("team", "pager")]
    ops = typedef.AtlasStructDef("Ops", TypeCategory.BUSINESSMETADATA, attributeDefs=attributes)
    for _ in ("created", "updated"):
        stored = atlas.upload_typedefs(ops, force_update=True)
        assert stored["businessMetadataDefs"] == [atlas.get_typedef(name="Ops")]

    atlas.update_businessMetadata(shop.orders, {"Ops": {"team": "data", "pager": "555"}})
    atlas.delete_businessMetadata(shop.orders, {"Ops": {"pager": ""}})
    assert read(atlas, shop.orders)["businessAttributes"] == {"Ops": {"team": "data"}}
    atlas.update_businessMetadata(shop.orders, {"Ops": {"pager": "556"}}, force_update=True)
    assert read(atlas, shop.orders)["businessAttributes"] == {"Ops": {"pager": "556"}}


def test_relationships_and_lineage(atlas, shop):
    def upstream():
        return names(
            atlas.get_entity_lineage(shop.report, 1, 10, "INPUT")["guidEntityMap"].values()
        )

    assert upstream() == ["orders", "report", "summarize"]
    process = AtlasProcess.from_json(read(atlas, shop.summarize))
    column = AtlasEntity("total", "hive_column", "total")
    link = atlas.upload_relationship(
        {
            "typeName": "dataset_process_inputs",
            "guid": -100,
            "attributes": {},
            "end1": process.to_json(minimum=True),
            "end2": column.to_json(minimum=True),
        }
    )
    assert atlas.get_relationship(link["guid"])["relationship"]["end2"]["guid"] == shop.total
    assert upstream() == ["orders", "report", "summarize", "total"]
    atlas.delete_relationship(link["guid"])
    assert atlas.get_relationship(link["guid"])["relationship"]["status"] == "DELETED"


def test_glossary(atlas, api, shop):
    client = atlas.glossary
    guid = api.post("glossary", {"name": "Glossary"})["guid"]  # The client cannot create one.

    def term(name, **more):
        return AtlasGlossaryTerm(
            name=name, qualifiedName=f"{name}@Glossary", glossaryGuid=guid, **more
        )

    revenue = client.upload_term(term("Revenue"))["guid"]
    [sales] = client.upload_terms([term("Sales", synonyms=[{"termGuid": revenue}])])
    assert names(client.get_term(name="Revenue")["synonyms"]) == ["Sales"]
    client.upload_term(term("Revenue", abbreviation="REV"), force_update=True, termGuid=revenue)
    assert client.get_glossary(detailed=True)["termInfo"][revenue]["abbreviation"] == "REV"

    client.assignTerm([{"guid": shop.orders}, {"guid": shop.report}], termName="Revenue")
    assert names(client.get_termAssignedEntities(termName="Revenue")) == ["orders", "report"]
    client.delete_assignedTerm([read(atlas, shop.orders)], termName="Revenue")
    assert names(client.get_termAssignedEntities(revenue)) == ["report"]

    client.delete_term(sales["guid"])
    assert [names(each["terms"]) for each in client.get_glossaries()] == [["Revenue"]]


def test_errors(atlas, gateway):
    with pytest.raises(AtlasException, match="ATLAS-404-00-005"):
        atlas.get_entity(NO_GUID)
    notes = AtlasEntity("notes", "DataSet", "notes")
    with pytest.raises(AtlasException, match="ATLAS-403-00-001"):
        log_in(gateway.url, "analyst").upload_entities(notes)
    with pytest.raises(AtlasException, match="password is wrong"):
        log_in(gateway.url, password="wrong").upload_entities(notes)


def test_the_url_picks_the_tenant(atlas, gateway, db):
    db.execute("SELECT metagraph.create_tenant('north')")
    db.execute("SELECT metagraph.grant_tenant('north', 'steward', 'admin')")
    north = log_in(f"{gateway.url}/tenant/north")
    answer = north.upload_entities(AtlasEntity("snow", "DataSet", "snow", "-1"))
    guid = answer["guidAssignments"]["-1"]
    assert north.get_entity_header(guid)["displayText"] == "snow"
    with pytest.raises(AtlasException, match="ATLAS-404-00-005"):
        atlas.get_entity_header(guid)
