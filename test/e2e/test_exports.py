"""Atlas's own exports go through load() and read back equal."""

import json
import operator
import random
import zipfile

import pytest
from psycopg.types.json import Jsonb

# Each export, and how many distinct entities it holds.
EXPORTS = {
    "DefaultDB-3-New": 25228,
    "ctas": 13,
    "deleted_tab_propagation": 20,
    "dept-employee-test-utils": 7,
    "empty": 0,
    "hdfs_path1": 1,
    "hive_db_lineage": 16,
    "sales-v1-full": 39,
    "stocks": 12,
    "stocks-base": 37,
    "stocks-glossary": 4,
    "tag-propagation-data": 49,
    "zip-direct-2": 3,
}

# How many tags of their own, and how many copies, the entities of an export have.
TAGS = {
    "deleted_tab_propagation": (1, 4),
    "dept-employee-test-utils": (1, 0),
    "hdfs_path1": (1, 0),
    "sales-v1-full": (21, 0),
}

# Empty relationship attributes that neither the export's types nor the bundled ones define.
UNDEFINED = {"hdfs_path1": ["sinkFromProcesses", "sourceToProcesses"]}

SYSTEM_FIELDS = ["typeName", "status", "version", "createTime", "createdBy", "updateTime"]
SYSTEM_FIELDS += ["updatedBy", "labels", "customAttributes", "businessAttributes"]


def read_export(path):
    """The type definitions, and the entity documents in the export's order."""
    with zipfile.ZipFile(path) as archive:
        files = {
            name: json.loads(archive.read(name))
            for name in archive.namelist()
            if not name.startswith("__MACOSX")
        }
    if "entities.json" in files:
        documents = [document for document in files["entities.json"] if document]
    else:
        documents = [files[f"{guid}.json"] for guid in files.get("atlas-export-order.json", [])]
    return files.get("atlas-typesdef.json", {}), documents


def entities_of(documents):
    return {
        entity["guid"]: entity
        for document in documents
        for entity in [*document.get("referredEntities", {}).values(), document["entity"]]
    }


def is_reference(value):
    return isinstance(value, dict) and "guid" in value


def references_in(value):
    return [each for each in (value if isinstance(value, list) else [value]) if is_reference(each)]


def guids_in(value):
    return [each["guid"] for each in references_in(value)]


def without_empty_relationships(value):
    """One version of Atlas wrote that field, always empty, into structs too."""
    if isinstance(value, dict) and value.get("relationshipAttributes") == {}:
        return {key: each for key, each in value.items() if key != "relationshipAttributes"}
    return value


def resolve_contradictions(exported, edges):
    """Where an export says two things about one edge, puts the one that must win in both places.

    `edges` has the source and the target of each stored relationship.
    """
    for entity in exported.values():
        related = entity.get("relationshipAttributes", {})
        for name, value in entity.get("attributes", {}).items():
            # The same references in two orders: that of "relationshipAttributes" wins.
            order = guids_in(related.get(name))
            if isinstance(value, list) and order and sorted(order) == sorted(guids_in(value)):
                value.sort(key=lambda each, order=order: order.index(each["guid"]))

    mentions = {}
    for guid, entity in exported.items():
        for value in entity.get("relationshipAttributes", {}).values():
            for reference in references_in(value):
                mentions.setdefault((guid, reference["guid"]), []).append(reference)
    # Each end with a guid of its own, from when each had its own edge: the source's wins.
    for source, target in edges:
        forth, back = mentions.get((source, target), []), mentions.get((target, source), [])
        if len(forth) == len(back) == 1 and "relationshipGuid" in back[0]:
            back[0]["relationshipGuid"] = forth[0]["relationshipGuid"]


class Comparison:
    """Finds what differs between exported entities and stored ones."""

    def __init__(self, exported, undefined):
        self.exported = exported
        self.undefined = undefined
        self.differences = []

    def expect(self, place, sent, stored):
        if sent != stored:
            self.differences.append(f"{place}: sent {sent!r}, read {stored!r}")

    def entity(self, stored):
        guid = stored["guid"]
        sent = self.exported[guid]
        place = f"{sent['typeName']} {guid}"
        for field in SYSTEM_FIELDS:
            if field in sent:
                self.expect(f"{place} {field}", sent[field], stored.get(field))
        self.tags(place, guid, sent.get("classifications"), stored.get("classifications"))
        for part in ("attributes", "relationshipAttributes"):
            for name, value in sent.get(part, {}).items():
                # Allowed: what older versions kept in "attributes" may be a relationship by now.
                home = part if name in stored[part] else "relationshipAttributes"
                read = stored[home].get(name, [] if name in self.undefined else "no such attribute")
                self.value(f"{place} {part}.{name}", value, read)

    def tags(self, place, guid, sent, stored):
        """Its own and the copies, with none missing and none added."""
        # Allowed: what older versions did not write reads as the default of an import.
        defaults = {
            "entityGuid": guid,
            "entityStatus": self.exported[guid]["status"],
            "propagate": False,
            "removePropagationsOnEntityDelete": False,
        }
        # Allowed: an empty list of periods is left out, as is an empty list of tags.
        sent = [
            defaults
            | {key: each for key, each in tag.items() if (key, each) != ("validityPeriods", [])}
            for tag in sent or []
        ]
        # Allowed: tags have no order.
        order = operator.itemgetter("typeName", "entityGuid")
        self.expect(f"{place} tags", sorted(sent, key=order), sorted(stored or [], key=order))

    def value(self, place, sent, stored):
        if references_in(sent) or references_in(stored):
            self.references(place, references_in(sent), references_in(stored))
        elif sent is None and stored == []:
            pass  # Allowed: an array of structs or references that is not set reads as [].
        else:
            self.expect(place, without_empty_relationships(sent), stored)

    def references(self, place, sent, stored):
        # Allowed: a reference to an entity that the export lacks is skipped.
        sent = [each for each in sent if each["guid"] in self.exported]
        fields = ["guid", "relationshipType", "relationshipGuid", "relationshipStatus"]
        fields = [field for field in fields if all(field in each for each in sent)]
        sent, stored = ([[each.get(f) for f in fields] for each in side] for side in (sent, stored))
        self.expect(place, sent, stored)


def load(db):
    query = "SELECT document FROM documents ORDER BY position"
    return db.execute("SELECT metagraph.load(%s, keep_guids => true)", [query]).fetchone()[0]


def log_size(db):
    return db.execute("SELECT max(id) FROM metagraph_default.tx_log").fetchone()[0]


def test_every_export_is_listed(shared):
    assert {path.stem for path in (shared / "data/atlas-exports").glob("*.zip")} == set(EXPORTS)


@pytest.mark.parametrize("order", ["as_exported", "reversed", "shuffled"])
@pytest.mark.parametrize("name", EXPORTS)
def test_export_reads_back_equal(db, shared, name, order):
    definitions, documents = read_export(shared / f"data/atlas-exports/{name}.zip")
    exported = entities_of(documents)
    assert len(exported) == EXPORTS[name]
    if order == "reversed":
        documents.reverse()
    elif order == "shuffled":
        random.Random(1).shuffle(documents)

    db.execute("SELECT metagraph.create_tenant('default')")
    db.execute("SELECT metagraph.import_types(%s)", [Jsonb(definitions)])
    db.execute("CREATE TEMP TABLE documents (position serial, document jsonb)")
    with db.cursor().copy("COPY documents (document) FROM STDIN") as copy:
        for document in documents:
            copy.write_row([Jsonb(document)])
    warnings = []
    db.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
    assert load(db)["created"] == len(exported)
    undefined = UNDEFINED.get(name, [])
    assert all(f'"{attribute}"' in " ".join(warnings) for attribute in undefined)

    stored = db.execute(
        "SELECT metagraph.get(guid, min_ext_info => true)->'entity' FROM metagraph.entities"
    ).fetchall()
    assert {entity["guid"] for (entity,) in stored} == set(exported)
    edges = db.execute("SELECT from_guid::text, to_guid::text FROM metagraph.relationships")
    resolve_contradictions(exported, edges.fetchall())
    comparison = Comparison(exported, undefined)
    for (entity,) in stored:
        comparison.entity(entity)
    assert not comparison.differences, "\n".join(comparison.differences[:10])
    tags = db.execute(
        "SELECT count(*) FILTER (WHERE is_direct), count(*) FILTER (WHERE NOT is_direct)"
        " FROM metagraph.tags"
    )
    assert tags.fetchone() == TAGS.get(name, (0, 0))

    before = log_size(db)
    again = load(db)
    assert log_size(db) == before
    assert (again["created"], again["updated"], again["deleted"]) == (0, 0, 0)
