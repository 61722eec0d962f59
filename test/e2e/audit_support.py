"""Builds small catalogs through SQL, for the tests of audits and of lineage on demand."""

import json

from psycopg.types.json import Jsonb
from support import value


def call(db, function, *arguments, **named):
    """The value of a function of the schema metagraph. Dictionaries are passed as jsonb."""
    places = ["%s"] * len(arguments) + [f'"{name}" => %s' for name in named]
    values = [Jsonb(v) if isinstance(v, dict) else v for v in (*arguments, *named.values())]
    return value(db, f"SELECT metagraph.{function}({', '.join(places)})", *values)


def dataset(db, name, type_name="DataSet", **attributes):
    """Upserts one, and returns its guid."""
    attributes = {"qualifiedName": name, "name": name, **attributes}
    call(db, "upsert", {"entity": {"typeName": type_name, "attributes": attributes}})
    return str(call(db, "ref", type_name, name))


def link(db, process, inputs, outputs):
    """Returns the guid of the process."""
    db.execute("SELECT metagraph.link(%s, %s::uuid[], %s::uuid[])", (process, inputs, outputs))
    return str(call(db, "ref", "Process", process))


def purge(db, *guids):
    db.execute("SELECT metagraph.delete(%s::uuid[])", (list(guids),))
    db.execute("SELECT metagraph.purge(%s::uuid[])", (list(guids),))


def define_tags(db, *names):
    call(db, "create_types", {"classificationDefs": [{"name": name} for name in names]})


def payload(event):
    """The JSON in an audit event's details, found as Atlas's clients find it."""
    return json.loads(event["details"][event["details"].index("{") :])


def actions(events):
    return [event["action"] for event in events]
