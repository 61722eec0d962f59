"""What export() selects, and how it lays that out."""

import psycopg
import pytest
from export_support import by_name, entities_in, fill_warehouse, guid_of, names_in, table, upsert
from gateway_support import NO_GUID, entity
from psycopg.types.json import Jsonb
from support import value

RAW = {"raw", "raw.orders", "raw.other"}
MART = {"mart", "mart.sales", "mart.totals"}
JOBS = {"clean", "sum"}


@pytest.fixture
def warehouse(db):
    db.execute("SELECT metagraph.create_tenant('default')")
    fill_warehouse(db)
    return db


def export(db, items=None, **options):
    """The documents, the types and the info."""
    request = {"options": options} | ({} if items is None else {"itemsToExport": items})
    *rows, types, info = db.execute("SELECT * FROM metagraph.export(%s)", [Jsonb(request)])
    assert [row[0] for row in [*rows, types, info]] == ["entity"] * len(rows) + ["types", "info"]
    for _, guid, count, document in rows:
        assert (str(guid), count) == (document["entity"]["guid"], len(entities_in([document])))
    return [row[3] for row in rows], types[3], info[3]


def selected(db, items=None, **options):
    """Without the columns, which must be just those of the tables."""
    names = names_in(export(db, items, **options)[0])
    columns = {name for name in names if name.endswith(".id")}
    assert columns == {f"{name}.id" for name in names - columns if "." in name}
    return names - columns


def test_the_selections(warehouse):
    raw, sales = by_name("hive_db", "raw"), by_name("hive_table", "mart.sales")
    orders = by_name("hive_table", "raw.orders")
    connected, hive = {"fetchType": "connected"}, {"fetchType": "incremental", "skipLineage": True}
    for items, options, wanted in [
        (None, {}, RAW | MART | JOBS | {"lone"}),
        (None, {"skipLineage": "true"}, RAW | MART | {"lone"}),
        ([sales], {}, RAW | MART | JOBS),
        ([sales], {"fetchType": "unheard of"}, RAW | MART | JOBS),
        ([sales], {"skipLineage": "true"}, MART),
        ([sales], connected, MART | JOBS | {"raw", "raw.orders"}),
        ([orders], connected, {"raw", "raw.orders", "clean", "mart", "mart.sales"}),
        (
            [orders],
            {"fetchType": "incremental"},
            {"raw", "raw.orders", "clean", "mart", "mart.sales"},
        ),
        ([sales], connected | {"skipLineage": True}, {"mart", "mart.sales"}),
        ([raw], connected, RAW | {"clean", "mart", "mart.sales"}),
        ([raw], hive, RAW),
        ([orders], hive, {"raw", "raw.orders"}),
        ([{"guid": str(guid_of(warehouse, "lone"))}], {}, {"lone"}),
        ([by_name("DataSet", "raw.orders")], {}, set()),  # No subtypes.
        (
            [{"typeName": "DataSet, hive_db"}],
            connected | {"matchType": "forType"},
            RAW | MART | JOBS | {"lone"},
        ),
    ]:
        assert selected(warehouse, items, **options) == wanted, (items, options)
    for match, text, wanted in [
        ("startsWith", "raw.", RAW),
        ("endsWith", "als", {"mart", "mart.totals"}),
        ("contains", ".sal", {"mart", "mart.sales"}),
        ("matches", "r.*her|sales", {"raw", "raw.other"}),
    ]:
        options = connected | {"matchType": match, "skipLineage": True}
        assert selected(warehouse, [by_name("hive_table", text)], **options) == wanted, match


def test_the_info_counts_entities_and_names_the_items_that_match_nothing(warehouse):
    missing = [by_name("nothing", "a"), by_name("hdfs_path", "/a"), {"guid": NO_GUID}]
    found = [by_name("hive_db", "raw")]
    for items, status in [(found, "SUCCESS"), (missing, "FAIL"), ([], "FAIL")]:
        assert export(warehouse, items)[2]["operationStatus"] == status
    info = export(warehouse, found + missing, skipLineage=True)[2]
    assert (info["operationStatus"], info["unmatchedItems"]) == ("PARTIAL_SUCCESS", missing)
    assert info["metrics"].pop("duration") >= 0
    assert info["metrics"] == {
        "entity:hive_db": 1,
        "entity:hive_table": 2,
        "entity:hive_column": 2,
        "entity:withExtInfo": 3,
    }


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ([], "not an object"),
        ({"items": []}, 'no field "items"'),
        ({"itemsToExport": ["a"]}, "list of object ids"),
        ({"options": {"fetchType": "incremental", "changeMarker": "today"}}, "not an integer"),
        ({"itemsToExport": [by_name("hive_db", "(")], "options": {"matchType": "matches"}}, r"\("),
    ],
)
def test_a_request_that_cannot_be_read(warehouse, request_, message):
    with pytest.raises(psycopg.DataError, match=message):
        warehouse.execute("SELECT metagraph.export(%s)", [Jsonb(request_)])


def test_terms_come_first_and_the_types_are_closed(warehouse):
    orders = guid_of(warehouse, "raw.orders")
    warehouse.execute("SELECT metagraph.define_glossary('G')")
    for term in ("Order", "Idle"):
        warehouse.execute("SELECT metagraph.define_term('G', %s)", [term])
    for guid in (orders, guid_of(warehouse, "lone")):
        warehouse.execute("SELECT metagraph.assign_term('G', 'Order', %s)", [guid])
    warehouse.execute("SELECT metagraph.tag(%s, 'PII')", [orders])
    billing = Jsonb({"Billing": {"cost": 3}})
    warehouse.execute("SELECT metagraph.set_business_attributes(%s, %s)", [orders, billing])

    items = [{"guid": str(orders)}]
    documents, types, _ = export(warehouse, items, fetchType="connected", skipLineage=True)
    order = [document["entity"]["attributes"]["qualifiedName"] for document in documents]
    assert order == ["G", "Order@G", "raw", "raw.orders"]
    names = {each["name"] for definitions in types.values() for each in definitions}
    assert {"PII", "Sensitive", "Risk", "Billing", "hive_table_db", "Asset"} <= names
    assert not {"Unused", "hbase_table"} & names
    warehouse.execute("SELECT metagraph.create_tenant('bare', models => '{}')")
    warehouse.execute("SELECT metagraph.import_types(%s, tenant => 'bare')", [Jsonb(types)])
    assert {"lone", "Idle@G"} <= selected(warehouse, items)


def test_an_incremental_export_has_all_that_changed_after_its_marker(warehouse, connect):
    def changes():
        nonlocal marker
        warehouse.execute("SELECT pg_sleep(0.002)")  # A marker counts milliseconds.
        documents, _, info = export(warehouse, fetchType="incremental", changeMarker=str(marker))
        marker = info["changeMarker"]
        return names_in(documents)

    marker = 0
    assert len(changes()) == 13
    assert changes() == set()
    edit = """SELECT metagraph.patch(%s, '{"owner": "me"}')"""
    warehouse.execute(edit, [guid_of(warehouse, "raw.other.id")])
    assert changes() == {"raw.other.id"}
    warehouse.execute("SELECT metagraph.tag(%s, 'PII')", [guid_of(warehouse, "mart.totals")])
    assert changes() == {"mart.totals", "mart.totals.id"}
    with connect(autocommit=False) as slow:
        slow.execute("SELECT metagraph.delete(%s)", [guid_of(warehouse, "lone")])
        assert changes() == set()
    assert changes() == {"lone"}


def test_a_cursor_keeps_its_snapshot_while_others_write_and_reshard(warehouse, connect):
    upsert(warehouse, *(entity("DataSet", f"d{i}") for i in range(200)))
    before = export(warehouse)[0]
    with connect(autocommit=False) as reader:
        reader.execute(
            "DECLARE c CURSOR FOR SELECT (e).document FROM (SELECT metagraph.export() e OFFSET 0) r"
        )
        rows = reader.execute("FETCH 1 FROM c").fetchall()
        warehouse.execute("SELECT metagraph.delete(array_agg(guid)) FROM metagraph.entities")
        warehouse.execute("SELECT metagraph.reshard(2)")
        warehouse.execute("SELECT metagraph.maintain()")
        rows += reader.execute("FETCH ALL FROM c")
    assert [document for (document,) in rows[:-2]] == before


def test_a_hub_is_not_listed_and_a_wide_table_is_split(warehouse):
    tables = """SELECT jsonb_build_object('typeName', 'hive_table', 'attributes',
      jsonb_build_object('qualifiedName', 't' || i, 'name', 't', 'db', jsonb_build_object(
        'guid', metagraph.ref('hive_db', 'raw')))) FROM generate_series(1, 10000) i"""
    value(warehouse, "SELECT metagraph.load(%s)", tables)
    upsert(warehouse, *table("mart.wide", [f"c{i}" for i in range(2100)]))
    documents = export(warehouse, [by_name("hive_db", "raw")])[0]
    assert len(entities_in(documents)) == 12 + 10_000 + 2101
    named = {each["entity"]["attributes"]["qualifiedName"]: each for each in documents}
    assert "tables" not in named["raw"]["entity"]["relationshipAttributes"]
    assert len(named["mart"]["entity"]["relationshipAttributes"]["tables"]) == 3
    assert named["t1"]["entity"]["relationshipAttributes"]["db"]["qualifiedName"] == "raw"
    assert len(named["mart.wide"]["entity"]["attributes"]["columns"]) == 2100
    assert len(named["mart.wide"]["referredEntities"]) == 2000
