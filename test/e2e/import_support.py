"""Files to import, and ways to see what became of them."""

import json
import uuid
import zipfile

from gateway_support import entity, optional
from support import value

WIDGET_TYPES = {
    "entityDefs": [
        {
            "name": "widget",
            "superTypes": ["DataSet"],
            "attributeDefs": [optional("price", "bigdecimal"), optional("notes", "array<string>")],
        }
    ]
}


def guid(name):
    return str(uuid.uuid5(uuid.NAMESPACE_URL, name))


def known(type_name, qualified_name, **attributes):
    """An entity with a guid of its own."""
    return entity(type_name, qualified_name, guid(qualified_name), **attributes)


def lines(*documents):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in documents)


def write_lines(path, *documents):
    path.write_text(lines(*documents))
    return path


def write_zip(file, entries):
    """An entry that is not text is written as JSON."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in entries.items():
            is_text = isinstance(content, str | bytes)
            archive.writestr(name, content if is_text else json.dumps(content))
    return file


def export_entries(*entities, types=None, items=()):
    """Atlas's layout with an entry for each entity."""
    return {f"{each['guid']}.json": {"entity": each} for each in entities} | {
        "atlas-export-order.json": [each["guid"] for each in entities],
        "atlas-typesdef.json": types or {},
        "atlas-export-info.json": {"request": {"itemsToExport": items}, "changeMarker": 7},
    }


def stored_names(db):
    return {name for (name,) in db.execute("SELECT qualified_name FROM metagraph.entities")}


def stored(db, name):
    """The entity that known() made under that name, whatever it is called now."""
    return value(db, "SELECT metagraph.get(%s) -> 'entity'", guid(name))


def counts(result):
    return {key: count for key, count in result["metrics"].items() if key != "duration"}
