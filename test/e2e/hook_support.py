"""Messages as Atlas's hooks write them, and a tenant to apply them to."""

import base64
import gzip
import json

from psycopg.types.json import Jsonb
from support import value


def named(type_name, qualified_name):
    return {"typeName": type_name, "uniqueAttributes": {"qualifiedName": qualified_name}}


def entity(type_name, qualified_name, related=None, **attributes):
    """Its temporary guid is its name after a minus sign."""
    name = qualified_name.partition("@")[0].rpartition(".")[2]
    return {
        "typeName": type_name,
        "guid": f"-{qualified_name}",
        "attributes": {"qualifiedName": qualified_name, "name": name} | attributes,
        "relationshipAttributes": related or {},
    }


def by_guid(sent):
    return {"guid": sent["guid"], "typeName": sent["typeName"]}


def create(*entities, referred=(), user="hive"):
    document = {"entities": entities, "referredEntities": {e["guid"]: e for e in referred}}
    return {"type": "ENTITY_CREATE_V2", "user": user, "entities": document}


def update(type_name, old_name, **attributes):
    return {
        "type": "ENTITY_PARTIAL_UPDATE_V2",
        "user": "hive",
        "entityId": named(type_name, old_name),
        "entity": {"entity": {"typeName": type_name, "guid": "-1", "attributes": attributes}},
    }


def delete(*targets):
    return {"type": "ENTITY_DELETE_V2", "user": "hive", "entities": targets}


def envelope(message, **fields):
    return {
        "version": {"version": "1.0.0", "versionParts": [1]},
        "msgCompressionKind": "NONE",
        "msgSplitIdx": 1,
        "msgSplitCount": 1,
        "message": message,
    } | fields


def record(message):
    return json.dumps(envelope(message))


def packed(text, message_id, pieces=1, *, compress=True):
    """The records of a message that was too long for one."""
    data = text.encode()
    content = base64.b64encode(gzip.compress(data) if compress else data).decode()
    size = -(-len(content) // pieces)
    return [
        json.dumps(
            envelope(
                content[i * size : (i + 1) * size],
                msgId=message_id,
                msgCompressionKind="GZIP" if compress else "NONE",
                msgSplitIdx=i if pieces > 1 else 1,
                msgSplitCount=pieces,
            )
        )
        for i in range(pieces)
    ]


class Catalog:
    def __init__(self, db):
        self.db = db

    def value(self, query, *arguments):
        return value(self.db, query, *arguments)

    def call(self, text, *arguments):
        adapted = (Jsonb(each) if isinstance(each, dict) else each for each in arguments)
        return self.value(f"SELECT metagraph.{text}", *adapted)

    def apply(self, message):
        """The qualified names that it changed, by operation."""
        answer = self.value("SELECT metagraph.apply_hook(%s)", Jsonb(message))
        return {
            operation: sorted(each["attributes"]["qualifiedName"] for each in headers)
            for operation, headers in answer.get("mutatedEntities", {}).items()
        }

    def names(self, where="true"):
        query = f"SELECT qualified_name FROM metagraph.entities WHERE {where}"
        return sorted(name for (name,) in self.db.execute(query))

    def get(self, type_name, qualified_name):
        return self.call("get(metagraph.ref(%s, %s))", type_name, qualified_name)["entity"]

    def related(self, type_name, qualified_name, attribute):
        """The qualified names at the other end of its active relationships."""
        found = self.get(type_name, qualified_name)["relationshipAttributes"][attribute]
        return sorted(
            self.call("get(%s)", each["guid"])["entity"]["attributes"]["qualifiedName"]
            for each in (found if isinstance(found, list) else [found])
            if each and each["relationshipStatus"] == "ACTIVE"
        )

    def dead_letters(self):
        query = "SELECT record_offset, reason FROM metagraph.dead_letters ORDER BY id"
        return self.db.execute(query).fetchall()
