"""Writers that work on the same few entities, and the checks of what they leave.

The seed fixes what each writer sends, but not how they interleave, so the checks hold for any
order. To add a kind of operation, write a method of Writer and give it a weight in OPERATIONS.
"""

import itertools
import os
import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import psycopg
from psycopg.rows import namedtuple_row
from psycopg.types.json import Jsonb
from support import value

SEED = int(os.environ.get("METAGRAPH_STRESS_SEED", 1))

WRITERS = 16
TABLES = [f"t{n:02}" for n in range(24)]
PROCESSES = [f"p{n}" for n in range(6)]
TAGS = ["PII", "Secret", "TablesOnly"]
# Tables that nobody touches. They make a move take several steps, some ending in the hub's key.
BALLAST = 3000

# Each writer has an attribute to itself in every table and in the database, so whatever it was
# told that it wrote must still be there at the end.
OWN_ATTRIBUTES = [
    {"name": f"w{n}", "typeName": "string", "isOptional": True} for n in range(WRITERS)
]
TYPES = {
    "entityDefs": [
        {"name": "db", "superTypes": ["hive_db"], "attributeDefs": OWN_ATTRIBUTES},
        # Deleting a direct subtype of DataSet also deletes processes.
        {"name": "tbl", "superTypes": ["hive_table", "DataSet"], "attributeDefs": OWN_ATTRIBUTES},
    ],
    "classificationDefs": [
        {
            "name": "PII",
            "attributeDefs": [{"name": "by", "typeName": "string", "isOptional": True}],
        },
        {"name": "Secret"},
        {"name": "TablesOnly", "entityTypes": ["tbl"]},
    ],
}


def entity(type_name, name, **attributes):
    return {"typeName": type_name, "attributes": {"qualifiedName": name, "name": name} | attributes}


@dataclass
class Ledger:
    """What the writers were told. A call is known by its label, which the feed repeats."""

    kinds: dict = field(default_factory=dict)  # Of the calls that committed.
    wrote: set = field(default_factory=set)  # Those of them that reported a change.
    values: dict = field(default_factory=dict)  # By guid and attribute.
    sides: dict = field(default_factory=dict)  # The inputs and outputs that a call gave a process.
    labels: dict = field(default_factory=dict)  # An entity's, by its guid and their writer.
    refused: list = field(default_factory=list)


class Writer:
    def __init__(self, number, connection, hub, ledger):
        self.number = number
        self.attribute = f"w{number}"
        self.connection = connection
        self.hub = hub
        self.ledger = ledger
        self.random = random.Random(f"{SEED}/{number}")
        self.label = None
        self.deleted = []
        self.targets = []
        self.blocks = []

    def run(self, stop):
        for count in itertools.count():
            if stop.is_set():
                return
            (operation,) = self.random.choices(list(OPERATIONS), OPERATIONS.values())
            self.label = f"{self.number}/{count}"
            value(
                self.connection, "SELECT set_config('metagraph.actor_label', %s, false)", self.label
            )
            try:
                operation(self)
            except psycopg.errors.ForeignKeyViolation:
                # Another writer has purged an entity since this one looked it up.
                assert operation is Writer.link
                self.ledger.refused.append(operation.__name__)
            except psycopg.errors.NoDataFound:
                assert operation in ON_ANY_STATE
                assert any(self.is_purged(guid) for guid in self.targets)
                self.ledger.refused.append(operation.__name__)
            else:
                self.ledger.kinds[self.label] = operation.__name__

    def pick(self, names, most):
        """Half of the writers name entities in one order, and half in the other."""
        chosen = self.random.sample(names, self.random.randint(1, most))
        return sorted(chosen, reverse=self.number % 2 == 1)

    def find(self, type_name, names):
        query = "SELECT metagraph.find(%s, %s)"
        found = [
            value(self.connection, query, type_name, Jsonb({"qualifiedName": name}))
            for name in names
        ]
        return [str(guid) for guid in found if guid]

    def mutate(self, call, *arguments):
        """Returns the headers of the entities that changed."""
        changed = value(self.connection, f"SELECT metagraph.{call}", *arguments)
        headers = list(itertools.chain(*changed.get("mutatedEntities", {}).values()))
        if headers:
            self.ledger.wrote.add(self.label)
        return headers

    def tables(self):
        """A document of some tables, each with some of its columns. The others get deleted."""
        document = {"entities": []}
        for name in self.pick(TABLES, 4):
            columns = [
                entity("hive_column", f"{name}.{column}", type="int", table={"guid": f"-{name}"})
                | {"guid": f"-{name}{column}"}
                for column in self.pick(["a", "b", "c"], 2)
            ]
            table = entity("tbl", name, **{self.attribute: self.label})
            table["relationshipAttributes"] = {
                "db": {"guid": self.hub},
                "columns": [{"guid": column["guid"]} for column in columns],
            }
            document["entities"] += [table | {"guid": f"-{name}"}, *columns]
        return document

    def upsert(self):
        document = self.tables()
        response = value(self.connection, "SELECT metagraph.upsert(%s)", Jsonb(document))
        self.ledger.wrote.add(self.label)
        for sent in document["entities"]:
            if sent["typeName"] == "tbl":
                guid = response["guidAssignments"][sent["guid"]]
                self.ledger.values[guid, self.attribute] = self.label

    def dry_run(self):
        with self.connection.transaction(force_rollback=True):
            value(self.connection, "SELECT metagraph.upsert(%s)", Jsonb(self.tables()))

    def set_own_attribute(self, guid, **others):
        if not self.mutate("patch(%s, %s)", guid, Jsonb({self.attribute: self.label} | others)):
            assert self.is_gone(guid)  # As in Atlas, a deleted entity is patched but not listed.
        self.ledger.wrote.add(self.label)
        self.ledger.values[guid, self.attribute] = self.label

    def patch(self):
        for guid in self.find("tbl", self.pick(TABLES, 1)):
            try:
                self.set_own_attribute(guid)
            except psycopg.errors.NoDataFound:
                self.ledger.refused.append("patch")
                assert self.is_gone(guid)

    def patch_hub(self):
        self.set_own_attribute(self.hub)

    def rename_hub(self):
        self.set_own_attribute(self.hub, qualifiedName=f"db {self.label}")

    def link(self):
        (process,) = self.pick(PROCESSES, 1)
        inputs, outputs = (self.find("tbl", self.pick(TABLES, 3)) for _ in range(2))
        query = "SELECT metagraph.link(%s, %s::uuid[], %s::uuid[])"
        guid = value(self.connection, query, process, inputs, outputs)
        self.ledger.sides[self.label, str(guid)] = {*inputs}, {*outputs}

    def delete(self):
        guids = self.find("tbl", self.pick(TABLES, 3))
        if guids and self.mutate("delete(%s::uuid[])", guids):
            self.deleted += guids

    def purge(self):
        guids, self.deleted = self.deleted[::2], []
        if guids:
            self.mutate("purge(%s::uuid[])", guids)

    def change_tags(self, call, guids, *arguments):
        self.targets = guids
        if value(self.connection, f"SELECT metagraph.{call}", *arguments):
            self.ledger.wrote.add(self.label)

    def tag(self):
        guids, name = self.find("tbl", self.pick(TABLES, 2)), self.random.choice(TAGS)
        attributes = Jsonb({"by": self.label} if name == "PII" else {})
        flags = self.random.random() < 0.9, self.random.random() < 0.5
        call = "tag(%s::uuid[], %s, %s, propagate => %s, remove_on_delete => %s)"
        self.change_tags(call, guids, guids, name, attributes, *flags)

    def untag(self):
        guids, name = self.find("tbl", self.pick(TABLES, 6)), self.random.choice(TAGS)
        self.change_tags("untag(%s::uuid[], %s, missing_ok => true)", guids, guids, name)

    def block_tag(self):
        """At a process, at a table, or at an edge of a process."""
        name, place = self.random.choice(TAGS), self.random.choice(["process", "table", "edge"])
        kind, names = ("tbl", TABLES) if place == "table" else ("Process", PROCESSES)
        for guid in self.find(kind, self.pick(names, 1)):
            at, ends = guid, [guid]
            if place == "edge":
                query = "SELECT metagraph.get(%s) #> '{entity,relationshipAttributes,outputs,0}'"
                if output := value(self.connection, query, guid):
                    at, ends = output["relationshipGuid"], [guid, output["guid"]]
            self.change_tags("block_tag(%s, %s)", ends, at, name)
            self.blocks.append((ends, at, name))

    def unblock_tag(self):
        if self.blocks:
            self.change_tags("unblock_tag(%s, %s)", *self.blocks.pop(0))

    def relabel(self):
        """Takes this writer's label off a table or the hub, or puts one on."""
        self.targets = self.find("tbl", self.pick(TABLES, 1)) or [self.hub]
        key = self.targets[0], self.number
        old = self.ledger.labels.get(key)
        label = old or self.label.replace("/", "-")
        query = f"SELECT metagraph.{'remove' if old else 'add'}_labels(%s, %s)"
        assert (label in value(self.connection, query, key[0], [label])) == (old is None)
        self.ledger.wrote.add(self.label)
        self.ledger.labels[key] = None if old else label

    def read(self):
        """One snapshot shows a table with its database, wherever its cells are."""
        query = """
            SELECT metagraph.get(guid) #>> '{entity,relationshipAttributes,db,guid}'
            FROM unnest(%s::text[]) name,
                 metagraph.find('tbl', jsonb_build_object('qualifiedName', name)) guid
            WHERE guid IS NOT NULL"""
        assert {*self.connection.execute(query, [self.pick(TABLES, 4)])} <= {(self.hub,)}

    def is_gone(self, guid):
        query = "SELECT action FROM metagraph.history(%s) WHERE status = 'DELETED' LIMIT 1"
        return value(self.connection, query, guid) is not None

    def is_purged(self, guid):
        query = "SELECT true FROM metagraph.history(%s) WHERE action = 'ENTITY_PURGE'"
        return value(self.connection, query, guid)


OPERATIONS = {
    Writer.upsert: 30,
    Writer.patch: 20,
    Writer.link: 20,
    Writer.delete: 8,
    Writer.purge: 4,
    Writer.patch_hub: 3,
    Writer.rename_hub: 2,
    Writer.dry_run: 3,
    Writer.read: 10,
    Writer.tag: 12,
    Writer.untag: 10,
    Writer.block_tag: 4,
    Writer.unblock_tag: 5,
    Writer.relabel: 8,
}
# These work on deleted entities too, so only a purge can make them fail.
ON_ANY_STATE = {Writer.tag, Writer.untag, Writer.block_tag, Writer.unblock_tag, Writer.relabel}


class Follower:
    """Reads the feed while it grows, and rebuilds the entities from it."""

    def __init__(self, connection):
        self.cursor = connection.cursor(row_factory=namedtuple_row)
        self.events = []

    def catch_up(self):
        query = "SELECT * FROM metagraph.feed(%s)"
        while rows := self.cursor.execute(query, [len(self.events)]).fetchall():
            for row in rows:
                self.events.append(row)
                assert row.position == len(self.events)
            if not rows[-1].has_more:
                return

    def replay(self, kinds):
        entities, seen = {}, set()
        for _, change in itertools.groupby(self.events, lambda event: event.change_id):
            for event in change:
                if event.guid is None:
                    continue
                guid = str(event.guid)
                state = (event.type_name, event.qualified_name, event.status)
                assert (event.action == "ENTITY_CREATE") == (guid not in seen), event
                seen.add(guid)
                if event.action == "ENTITY_PURGE":
                    assert entities.pop(guid) == state, event
                    continue
                if event.action == "ENTITY_DELETE":
                    assert entities[guid] == (*state[:2], "ACTIVE"), event
                elif kinds.get(event.actor_label) == "rename_hub":
                    assert state == ("db", f"db {event.actor_label}", "ACTIVE"), event
                elif event.action != "ENTITY_CREATE":
                    assert entities[guid] == state, event
                entities[guid] = state
        return entities

    def replay_tags(self):
        """By guid and tag: whether the entity is a source of it, and how many sources it has."""
        held = defaultdict(Counter)
        for event in self.events:
            if event.action == "ENTITY_PURGE":
                held.pop(event.guid, None)
            elif "CLASSIFICATION" in event.action:
                is_direct = not event.action.startswith("PROPAGATED")
                counts, key = held[event.guid], (event.tag, is_direct)
                assert counts[key] > 0 or event.action.endswith("ADD"), event
                counts[key] += event.action.endswith("ADD") - event.action.endswith("DELETE")
                assert counts[event.tag, True] <= 1, event
        return {
            (guid, tag): (counts[tag, True] == 1, counts[tag, True] + counts[tag, False])
            for guid, counts in held.items()
            for tag, _ in +counts
        }


def prepare(db):
    db.execute("SELECT metagraph.create_tenant('default', models => '{hive}')")
    db.execute("SELECT metagraph.create_types(%s)", [Jsonb(TYPES)])
    db.execute("SELECT metagraph.upsert(%s)", [Jsonb(entity("db", "db", clusterName="c"))])
    hub = str(value(db, "SELECT metagraph.ref('db', 'db')"))
    ballast = [entity("tbl", f"ballast{n}", db={"guid": hub}) for n in range(BALLAST)]
    db.execute("SELECT metagraph.upsert(%s)", [Jsonb(ballast)])
    return hub


def check_calls(ledger, events):
    """Each call that wrote is one change in the feed, and no other call is there."""
    changes = defaultdict(set)
    for event in events:
        if event.actor_label:
            changes[event.actor_label].add(event.change_id)
    assert {label for label, ids in changes.items() if len(ids) > 1} == set()
    assert ledger.wrote - changes.keys() == set()
    # These do not say whether they changed anything.
    silent = {"link", "block_tag", "unblock_tag"}
    assert {ledger.kinds.get(label) for label in changes.keys() - ledger.wrote} <= silent


def check_entities(ledger, entities):
    names = Counter((e.type_name, e.qualified_name) for e in entities if e.status == "ACTIVE")
    assert [name for name, count in names.items() if count > 1] == []
    for row in entities:
        for attribute in (definition["name"] for definition in OWN_ATTRIBUTES):
            assert row.attributes.get(attribute) == ledger.values.get((row.guid, attribute)), row
        labels = (ledger.labels.get((row.guid, number)) for number in range(WRITERS))
        assert row.labels == sorted(filter(None, labels)), row


def check_edges(ledger, events, entities, edges):
    active = {row.guid: row for row in entities if row.status == "ACTIVE"}
    targets, sources = defaultdict(list), defaultdict(list)
    for label, source, target in edges:
        targets[source, label].append(target)
        sources[target, label].append(source)
    last_sides = {}
    for event in events:
        if sides := ledger.sides.get((event.actor_label, str(event.guid))):
            last_sides[str(event.guid)] = sides

    for guid, row in active.items():
        if row.type_name == "tbl":
            assert [active[db].type_name for db in targets[guid, "__hive_table.db"]] == ["db"], row
        elif row.type_name == "hive_column":
            owners = [active[t].qualified_name for t in sources[guid, "__hive_table.columns"]]
            assert owners == [row.qualified_name.split(".")[0]], row
        elif row.type_name == "Process":
            for label, sent in zip(["inputs", "outputs"], last_sides[guid], strict=True):
                assert sorted(targets[guid, f"__Process.{label}"]) == sorted(sent & active.keys())


def check_everything(db, ledger, follower):
    """`follower` must have read the whole feed."""
    assert value(db, "SELECT last_error FROM metagraph.maintenance") is None
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []
    entities = follower.cursor.execute(
        "SELECT guid::text, type_name, qualified_name, status, attributes, labels"
        " FROM metagraph.entities"
    ).fetchall()
    edges = db.execute(
        "SELECT label, from_guid::text, to_guid::text FROM metagraph.relationships"
        " WHERE status = 'ACTIVE'"
    ).fetchall()
    check_calls(ledger, follower.events)
    check_entities(ledger, entities)
    check_edges(ledger, follower.events, entities, edges)
    assert follower.replay(ledger.kinds) == {row.guid: row[1:4] for row in entities}
    tags = db.execute("SELECT guid, tag, is_direct, cardinality(source_guids) FROM metagraph.tags")
    assert follower.replay_tags() == {row[:2]: row[2:] for row in tags}
