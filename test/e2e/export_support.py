"""A small warehouse to export, and ways to read an export."""

import json
import zipfile

from gateway_support import entity, optional
from psycopg.types.json import Jsonb
from support import value

TYPES = {
    "enumDefs": [{"name": "Risk", "elementDefs": [{"value": "HIGH", "ordinal": 1}]}],
    "classificationDefs": [
        {"name": "Sensitive"},
        {"name": "PII", "superTypes": ["Sensitive"], "attributeDefs": [optional("risk", "Risk")]},
        {"name": "Unused"},
    ],
    "businessMetadataDefs": [
        {
            "name": "Billing",
            "attributeDefs": [
                optional("cost", "int", options={"applicableEntityTypes": '["hive_table"]'})
            ],
        }
    ],
}


def by_name(type_name, name):
    return {"typeName": type_name, "uniqueAttributes": {"qualifiedName": name}}


def upsert(db, *entities):
    db.execute("SELECT metagraph.upsert(%s)", [Jsonb({"entities": entities})])


def guid_of(db, name):
    return value(db, "SELECT guid FROM metagraph.entities WHERE qualified_name = %s", name)


def table(name, columns=("id",)):
    made = entity("hive_table", name, "-1", db=by_name("hive_db", name.split(".")[0]))
    made["attributes"]["columns"] = [{"guid": f"-{column}"} for column in columns]
    rest = {"type": "int", "table": {"guid": "-1"}}
    return [made, *(entity("hive_column", f"{name}.{c}", f"-{c}", **rest) for c in columns)]


def fill_warehouse(db):
    """raw.orders -> clean -> mart.sales -> sum -> mart.totals, and raw.other and lone apart."""
    db.execute("SELECT metagraph.create_types(%s)", [Jsonb(TYPES)])
    upsert(db, *(entity("hive_db", name, clusterName="c") for name in ("raw", "mart")))
    for name in ("raw.orders", "raw.other", "mart.sales", "mart.totals"):
        upsert(db, *table(name))
    upsert(db, entity("DataSet", "lone"))
    for job, *ends in [("clean", "raw.orders", "mart.sales"), ("sum", "mart.sales", "mart.totals")]:
        db.execute("SELECT metagraph.link(%s, %s, %s)", [job, *([guid_of(db, e)] for e in ends)])


def entities_in(documents):
    """By guid. No entity may come twice."""
    listed = [
        each
        for document in documents
        for each in [document["entity"], *document.get("referredEntities", {}).values()]
    ]
    assert len({each["guid"] for each in listed}) == len(listed)
    return {each["guid"]: each for each in listed}


def names_in(documents):
    return {each["attributes"]["qualifiedName"] for each in entities_in(documents).values()}


def read_zip(file):
    """The documents in order, the types and the info."""
    with zipfile.ZipFile(file) as archive:
        entries = {name: json.loads(archive.read(name)) for name in archive.namelist()}
    order = [f"{guid}.json" for guid in entries["atlas-export-order.json"]]
    rest = ["atlas-export-order.json", "atlas-typesdef.json", "atlas-export-info.json"]
    assert list(entries) == order + rest
    return [entries[name] for name in order], entries[rest[1]], entries[rest[2]]
