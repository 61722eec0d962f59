"""Atlas's own Python client, apache-atlas, against the gateway."""

from types import SimpleNamespace

import pytest
from apache_atlas.client.base_client import AtlasClient
from apache_atlas.exceptions import AtlasServiceException
from apache_atlas.model import discovery, glossary, instance, typedef
from apache_atlas.model.misc import SearchFilter
from apache_atlas.model.relationship import AtlasRelationship
from apache_atlas.utils import type_coerce
from gateway_support import NO_GUID, PASSWORD, entity, optional

ON_DATA_SETS = {"applicableEntityTypes": '["DataSet"]', "maxStrLength": "50"}


@pytest.fixture
def atlas(gateway):
    return AtlasClient(gateway.url, ("steward", PASSWORD))


@pytest.fixture
def shop(atlas):
    """The guids of a database, its three tables, a column, and the process that makes report."""
    business = [optional("team", "string", options=ON_DATA_SETS)]
    business.append(optional("tier", "int", options=ON_DATA_SETS))
    tags = [{"name": "PII", "attributeDefs": [optional("level", "int")]}, {"name": "Top Secret"}]
    atlas.typedef.create_atlas_typedefs(
        types(
            classificationDefs=tags,
            businessMetadataDefs=[{"name": "Ops", "attributeDefs": business}],
        )
    )

    sales = new("hive_db", "sales", clusterName="prod")
    customers, orders, report = tables = [
        new("hive_table", name, owner=owner)
        for name, owner in [("customers", "crm"), ("orders", "bi"), ("report", "bi")]
    ]
    for table in tables:
        table.set_relationship_attribute("db", reference(sales.guid))
    total = new("hive_column", "total", type="int", table=reference(orders.guid))
    inputs = [reference(customers.guid), reference(orders.guid)]
    summarize = new("Process", "summarize", inputs=inputs, outputs=[reference(report.guid)])
    batch = instance.AtlasEntitiesWithExtInfo({"entities": [sales, *tables, total, summarize]})
    answer = atlas.entity.create_entities(batch)
    guids = {one.attributes["name"]: answer.get_assigned_guid(one.guid) for one in batch.entities}
    return SimpleNamespace(**guids)


def types(**definitions):
    """As the client's own models, which send null for every field that is not set."""
    return type_coerce(definitions, typedef.AtlasTypesDef)


def new(type_name, name, **attributes):
    return instance.AtlasEntity(entity(type_name, name, **attributes))


def reference(guid):
    return instance.AtlasRelatedObjectId({"guid": guid})


def key(name):
    return {"qualifiedName": name}


def tag(name, **attributes):
    return instance.AtlasClassification({"typeName": name, "attributes": attributes})


def names(headers):
    return sorted(header["displayText"] for header in headers or [])


def changed(answer):
    return {action: names(headers) for action, headers in (answer.mutatedEntities or {}).items()}


def refused(code):
    return pytest.raises(AtlasServiceException, match=f"status {code[:3]}.*ATLAS-{code}")


def test_types(atlas):
    client = atlas.typedef
    ends = {
        f"endDef{number}": {"type": "crate", "name": name, "cardinality": "SET"}
        for number, name in [(1, "above"), (2, "below")]
    }
    attributes = [optional("grade", "grade"), optional("stops", "array<place>", cardinality="LIST")]
    stored = client.create_atlas_typedefs(
        types(
            enumDefs=[{"name": "grade", "elementDefs": [{"value": "GOOD", "ordinal": 1}]}],
            structDefs=[{"name": "place", "attributeDefs": [optional("city", "string")]}],
            classificationDefs=[{"name": "Fragile"}],
            entityDefs=[{"name": "crate", "superTypes": ["DataSet"], "attributeDefs": attributes}],
            relationshipDefs=[{"name": "stack", "relationshipCategory": "ASSOCIATION"} | ends],
            businessMetadataDefs=[
                {"name": "Ops", "attributeDefs": [optional("tier", "int", options=ON_DATA_SETS)]}
            ],
        )
    )
    assert client.get_enumdef_by_name("grade").elementDefs[0].value == "GOOD"
    for [definition], by_name, by_guid in [
        (stored.entityDefs, client.get_entitydef_by_name, client.get_entitydef_by_guid),
        (
            stored.classificationDefs,
            client.get_classificationdef_by_name,
            client.get_Classificationdef_by_guid,
        ),
        (
            stored.relationshipDefs,
            client.get_relationshipdef_by_name,
            client.get_relationshipdef_by_guid,
        ),
        (
            stored.businessMetadataDefs,
            client.get_businessmetadatadef_by_name,
            client.get_businessmetadatadef_by_guid,
        ),
    ]:
        assert by_name(definition.name) == by_guid(definition.guid) == definition

    crate = client.get_entitydef_by_name("crate")
    crate.attributeDefs.append(typedef.AtlasAttributeDef(optional("weight", "double")))
    [crate] = client.update_atlas_typedefs(types(entityDefs=[crate])).entityDefs
    assert [each.name for each in crate.attributeDefs] == ["grade", "stops", "weight"]

    only_crate = SearchFilter()
    only_crate.params = {"name": "crate"}
    assert client.get_all_typedefs(only_crate).entityDefs == [crate]
    assert [each["guid"] for each in client.get_all_typedef_headers(only_crate)] == [crate.guid]
    assert crate in client.get_all_typedefs(SearchFilter()).entityDefs

    assert client.type_with_name_exists("Fragile")
    client.delete_type_by_name("Fragile")
    assert not client.type_with_guid_exists(stored.classificationDefs[0].guid)


def test_reading_entities(atlas, shop):
    client = atlas.entity
    orders = client.get_entity_by_guid(shop.orders)
    assert (orders.entity.get_attribute("owner"), orders.entity.status) == ("bi", "ACTIVE")
    assert orders.entity.get_relationship_attribute("db")["guid"] == shop.sales
    assert orders.get_referenced_entity(shop.total).get_attribute("type") == "int"
    assert client.get_entity_by_attribute("hive_table", key("orders")) == orders
    assert not client.get_entity_by_guid(shop.orders, True, True).entity.relationshipAttributes

    both = client.get_entities_by_guids([shop.orders, shop.report])
    assert [each.guid for each in both.entities] == [shop.orders, shop.report]
    assert client.get_entities_by_attribute("hive_table", [key("orders"), key("report")]) == both

    header = client.get_entity_header_by_guid(shop.orders)
    assert header.displayText == "orders"
    assert client.get_entity_header_by_attribute("hive_table", key("orders")) == header


def test_writing_entities(atlas, shop):
    client = atlas.entity
    notes = instance.AtlasEntityWithExtInfo({"entity": new("DataSet", "notes & 订单")})
    assert changed(client.create_entity(notes)) == {"CREATE": ["notes & 订单"]}

    orders = client.get_entity_by_guid(shop.orders)
    assert changed(client.update_entity(orders)) == {}
    orders.entity.set_attribute("owner", "finance")
    assert changed(client.update_entity(orders)) == {"UPDATE": ["orders"]}
    many = client.get_entities_by_guids([shop.customers, shop.report])
    many.entities[1].set_attribute("owner", "finance")
    assert changed(client.update_entities(many)) == {"UPDATE": ["report"]}
    answer = client.partial_update_entity_by_guid(shop.orders, "Checked", "comment")
    assert changed(answer) == {"PARTIAL_UPDATE": ["orders"]}

    assert changed(client.delete_entity_by_guid(shop.orders))["DELETE"] == ["orders", "total"]
    answer = client.delete_entity_by_attribute("DataSet", key("notes & 订单"))
    assert changed(answer) == {"DELETE": ["notes & 订单"]}
    answer = client.delete_entities_by_guids([shop.customers, shop.report])
    assert changed(answer)["DELETE"] == ["customers", "report", "summarize"]
    assert changed(client.purge_entities_by_guids([shop.customers])) == {"PURGE": ["customers"]}


def test_tags(atlas, shop):
    client = atlas.entity

    def tags(guid):
        found = client.get_classifications(guid).list
        return {each.typeName: each.get_attribute("level") for each in found}

    client.add_classifications_by_guid(shop.orders, [tag("PII", level=1)])
    client.add_classifications_by_type("hive_table", key("orders"), [tag("Top Secret")])
    assert tags(shop.orders) == tags(shop.report) == {"PII": 1, "Top Secret": None}
    client.delete_classification(shop.orders, "Top Secret")
    client.update_classifications(shop.orders, [tag("PII", level=2)])
    assert tags(shop.report) == {"PII": 2}
    client.update_classifications_by_attr("hive_table", key("orders"), [tag("PII", level=3)])
    assert tags(shop.report) == {"PII": 3}
    client.remove_classification(shop.orders, "PII", shop.orders)
    assert tags(shop.report) == {}

    client.add_classification({"classification": tag("PII", level=4), "entityGuids": [shop.sales]})
    assert tags(shop.sales) == {"PII": 4}
    header = client.get_entity_header_by_guid(shop.sales)
    header.classifications = [tag("Top Secret")]
    client.set_classifications(instance.AtlasEntityHeaders({"guidHeaderMap": {shop.sales: header}}))
    assert tags(shop.sales) == {"Top Secret": None}
    client.delete_classifications(shop.sales, header.classifications)
    assert tags(shop.sales) == {}


def test_labels_and_business_metadata(atlas, shop):
    client = atlas.entity
    client.add_labels_by_guid(shop.orders, ["daily", "gold"])
    client.remove_labels_by_guid(shop.orders, ["daily"])
    assert client.get_entity_by_guid(shop.orders).entity.labels == ["gold"]

    def business():
        return client.get_entity_by_guid(shop.orders).entity.businessAttributes

    client.add_or_update_business_attributes(shop.orders, False, {"Ops": {"team": "data"}})
    client.add_or_update_business_attributes_bm_name(shop.orders, "Ops", {"tier": 1})
    assert business() == {"Ops": {"team": "data", "tier": 1}}
    client.remove_business_attributes_bm_name(shop.orders, "Ops", {"team": None})
    assert business() == {"Ops": {"tier": 1}}
    client.remove_business_attributes(shop.orders, {"Ops": {"tier": 1}})
    assert not business()


def test_relationships_and_lineage(atlas, shop):
    def upstream():
        lineage = atlas.lineage.get_lineage_info(shop.report, "INPUT", 3)
        assert lineage == atlas.lineage.get_lineage_info_attr("DataSet", key("report"), "INPUT", 3)
        name = {guid: header.displayText for guid, header in lineage.guidEntityMap.items()}
        return {(name[flow.fromEntityId], name[flow.toEntityId]) for flow in lineage.relations}

    flows = {("customers", "summarize"), ("orders", "summarize"), ("summarize", "report")}
    assert upstream() == flows

    ends = {"end1": reference(shop.summarize), "end2": reference(shop.total)}
    link = atlas.relationship.create_relationship(
        AtlasRelationship({"typeName": "dataset_process_inputs"} | ends)
    )
    assert (link.end2.typeName, link.status) == ("hive_column", "ACTIVE")
    assert upstream() == flows | {("total", "summarize")}
    atlas.relationship.delete_relationship_by_guid(link.guid)
    with refused("404-00-00F"):
        atlas.relationship.delete_relationship_by_guid(link.guid)


def owned_by(owner):
    criteria = {"attributeName": "owner", "operator": "eq", "attributeValue": owner}
    return {"typeName": "hive_table", "entityFilters": discovery.FilterCriteria(criteria)}


def test_search(atlas, shop):
    client = atlas.discovery
    atlas.entity.add_classifications_by_guid(shop.report, [tag("PII")])
    assert names(client.basic_search(None, "PII", None, True).entities) == ["report"]
    page = client.basic_search("hive_table", None, None, True, "name", "DESCENDING", 1, 2)
    assert (names(page.entities), page.approximateCount) == (["customers"], 3)
    found = client.faceted_search(discovery.SearchParameters(owned_by("bi")))
    assert names(found.entities) == ["orders", "report"]

    assert names(client.quick_search("cust", None, True).searchResults.entities) == ["customers"]
    found = client.quick_search_with_param(discovery.QuickSearchParameters(owned_by("crm")))
    assert names(found.searchResults.entities) == ["customers"]
    assert client.get_suggestions("cus", None).suggestions == ["customers"]
    assert names(client.attribute_search("hive_table", "owner", "cr").entities) == ["customers"]
    assert client.full_text_search("crm").fullTextResult[0]["entity"]["guid"] == shop.customers
    assert len(client.full_text_search_with_params("bi", 1).fullTextResult) == 1
    tables = client.relationship_search(shop.sales, "tables", "name", "DESCENDING", True, 2)
    assert names(tables.entities) == ["orders", "report"]

    assert names(client.dsl_search("hive_table isa PII").entities) == ["report"]
    table = client.dsl_search_with_params("hive_table select name, owner orderby name", 1, 1)
    assert table.attributes == {"name": ["name", "owner"], "values": [["orders", "bi"]]}


def test_saved_searches(atlas, shop):
    client = atlas.discovery
    search = {"name": "my tables", "searchType": "BASIC", "searchParameters": owned_by("crm")}
    saved = client.add_saved_search(type_coerce(search, discovery.AtlasUserSavedSearch))
    assert client.get_saved_search("steward", "my tables") == saved
    assert [each["guid"] for each in client.get_saved_searches("steward")] == [saved.guid]
    found = client.execute_saved_search_with_user_name("steward", "my tables")
    assert names(found.entities) == ["customers"]

    saved.searchParameters.entityFilters.attributeValue = "bi"
    client.update_saved_search(saved)
    found = client.execute_saved_search_with_search_guid(saved.guid)
    assert names(found.entities) == ["orders", "report"]
    client.delete_saved_search(saved.guid)
    with refused("404-00-009"):
        client.get_saved_search("steward", "my tables")


def test_glossary(atlas, shop):
    client, page = atlas.glossary, ("ASC", 10, 0)
    finance = client.create_glossary(glossary.AtlasGlossary({"name": "Finance"}))
    finance.language = "en"
    assert client.update_glossary_by_guid(finance.guid, finance).language == "en"
    assert client.get_glossary_by_guid(finance.guid).qualifiedName == "Finance"
    assert [each["guid"] for each in client.get_all_glossaries()] == [finance.guid]

    def anchored(model, name, **more):
        return type_coerce({"name": name, "anchor": {"glossaryGuid": finance.guid}} | more, model)

    category, term = glossary.AtlasGlossaryCategory, glossary.AtlasGlossaryTerm
    income = client.create_glossary_category(anchored(category, "Income"))
    in_income = {"categoryGuid": income.guid}
    fees = client.create_glossary_category(anchored(category, "Fees", parentCategory=in_income))
    client.partial_update_category_by_guid(fees.guid, {"shortDescription": "Charged"})
    assert client.get_glossary_category(fees.guid).shortDescription == "Charged"
    assert names(client.get_related_categories(income.guid, *page)["children"]) == ["Fees"]
    client.delete_glossary_category_by_guid(fees.guid)
    assert names(client.get_glossary_category_headers(finance.guid, *page)) == ["Income"]
    assert [x["guid"] for x in client.get_glossary_categories(finance.guid, *page)] == [income.guid]

    revenue = client.create_glossary_term(anchored(term, "Revenue", categories=[in_income]))
    [sales] = client.create_glossary_terms([anchored(term, "Sales")])
    revenue.synonyms = [glossary.AtlasRelatedTermHeader({"termGuid": sales["guid"]})]
    assert names(client.update_glossary_term_by_guid(revenue.guid, revenue).synonyms) == ["Sales"]
    assert names(client.get_related_terms(sales["guid"], *page)["synonyms"]) == ["Revenue"]
    assert names(client.get_category_terms(income.guid, *page)) == ["Revenue"]
    assert client.get_glossary_ext_info(finance.guid).termInfo[revenue.guid].name == "Revenue"
    client.delete_glossary_term_by_guid(sales["guid"])
    assert names(client.get_glossary_term_headers(finance.guid, *page)) == ["Revenue"]
    assert [each["guid"] for each in client.get_glossary_terms(finance.guid)] == [revenue.guid]

    client.assign_term_to_entities(revenue.guid, [reference(shop.orders)])
    assigned = client.get_glossary_term(revenue.guid).assignedEntities
    assert names(assigned) == ["orders"]
    client.disassociate_term_from_entities(revenue.guid, assigned)
    assert client.get_entities_assigned_with_term(revenue.guid, *page) == []
    client.delete_glossary_by_guid(finance.guid)
    assert client.get_all_glossaries() == []


def test_audits_and_metrics(atlas, shop):
    atlas.entity.add_classifications_by_guid(shop.report, [tag("PII")])
    events = atlas.entity.get_audit_events(shop.report, None, None, 10)
    assert [event["action"] for event in events] == ["CLASSIFICATION_ADD", "ENTITY_CREATE"]
    assert atlas.entity.get_audit_events(shop.report, None, "ENTITY_CREATE", 10) == events[1:]
    assert list(atlas.entity.get_entity_headers(0).guidHeaderMap) == [shop.report]

    metrics = atlas.admin.get_metrics()
    assert metrics.entity["entityActive"]["hive_table"] == 3
    assert metrics.tag["tagEntities"] == {"PII": 1}


def test_errors(atlas, gateway):
    with refused("404-00-005"):
        atlas.entity.get_entity_by_guid(NO_GUID)
    with refused("400-00-059"):
        atlas.discovery.dsl_search("hive_table where")
    notes = instance.AtlasEntityWithExtInfo({"entity": new("DataSet", "notes")})
    with refused("403-00-001"):
        AtlasClient(gateway.url, ("analyst", PASSWORD)).entity.create_entity(notes)
    with pytest.raises(AtlasServiceException, match="status 401"):
        AtlasClient(gateway.url, ("steward", "wrong")).entity.create_entity(notes)


def test_tenants(atlas, gateway, db):
    db.execute("SELECT metagraph.create_tenant('north')")
    db.execute("SELECT metagraph.grant_tenant('north', 'steward', 'admin')")
    # The client drops the last segment of its URL, even one that ends in a slash.
    with pytest.raises(AtlasServiceException, match="/tenant/NAME/api"):
        AtlasClient(f"{gateway.url}/tenant/north/", ("steward", PASSWORD)).admin.get_metrics()
    north = AtlasClient(f"{gateway.url}/tenant/north/api", ("steward", PASSWORD))
    north.entity.create_entity(instance.AtlasEntityWithExtInfo({"entity": new("DataSet", "snow")}))
    assert names(north.discovery.dsl_search("DataSet").entities) == ["snow"]
    assert names(atlas.discovery.dsl_search("DataSet").entities) == []
    atlas.session.headers["X-Metagraph-Tenant"] = "north"
    assert names(atlas.discovery.dsl_search("DataSet").entities) == ["snow"]
