"""The documents that both sides are sent."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

Entity = dict[str, Any]

COLUMNS = 20
TABLES_PER_CALL = 5
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]

DATABASE: Entity = {
    "typeName": "hive_db",
    "guid": "-1",
    "attributes": {"qualifiedName": "sales@prod", "name": "sales", "clusterName": "prod"},
}

STRUCT_TYPES = {
    "structDefs": [
        {
            "name": "field",
            "attributeDefs": [
                {"name": "key", "typeName": "string"},
                {"name": "size", "typeName": "int"},
            ],
        }
    ],
    "entityDefs": [
        {
            "name": "layout",
            "superTypes": ["DataSet"],
            "attributeDefs": [
                {"name": "fields", "typeName": "array<field>", "cardinality": "LIST"}
            ],
        }
    ],
}


def document(entities: Iterable[Entity]) -> str:
    return json.dumps({"entities": list(entities)})


def documents(entities: Iterable[Entity], size: int) -> list[str]:
    source = iter(entities)
    return [document(batch) for batch in iter(lambda: list(islice(source, size)), [])]


def word(number: int) -> str:
    """A word of its own for each number. Neighbours are far apart in the alphabet."""
    base = len(SYLLABLES)
    scattered = (number + 1) * 1_038_729_731 % base**5  # The factor shares no divisor with base.
    return "".join(SYLLABLES[scattered // base**place % base] for place in reversed(range(5)))


def by_name(type_name: str, name: str) -> Entity:
    return {"typeName": type_name, "uniqueAttributes": {"qualifiedName": name}}


def table_name(table: str) -> str:
    return f"sales.{table}@prod"


def column_name(table: str, position: int) -> str:
    return f"sales.{table}.c{position}@prod"


def table(name: str, width: int) -> Iterator[Entity]:
    """A Hive table, then its columns."""
    yield {
        "typeName": "hive_table",
        "guid": f"-{name}",
        "attributes": {
            "qualifiedName": table_name(name),
            "name": name,
            "owner": "etl",
            "comment": f"facts of {name}",
        },
        "relationshipAttributes": {"db": by_name("hive_db", "sales@prod")},
    }
    for i in range(width):
        yield {
            "typeName": "hive_column",
            "guid": f"-{name}.{i}",
            "attributes": {
                "qualifiedName": column_name(name, i),
                "name": f"c{i}",
                "type": "string",
                "position": i,
                "owner": "etl",
            },
            "relationshipAttributes": {"table": {"guid": f"-{name}", "typeName": "hive_table"}},
        }


def table_document(name: str) -> str:
    return document(table(name, COLUMNS))


def table_documents(prefix: str, tables: int, per_call: int = TABLES_PER_CALL) -> list[str]:
    entities = (each for t in range(tables) for each in table(f"{prefix}{t}", COLUMNS))
    return documents(entities, per_call * (COLUMNS + 1))


def layout(name: str, structs: int) -> Iterator[Entity]:
    fields = [{"key": f"k{i}", "size": i} for i in range(structs)]
    attributes = {"qualifiedName": name, "name": name, "fields": fields}
    yield {"typeName": "layout", "guid": "-1", "attributes": attributes}


def process(name: str, inputs: Iterable[str], output: str) -> Entity:
    return {
        "typeName": "Process",
        "guid": f"-{name}",
        "attributes": {"qualifiedName": f"{name}@prod", "name": name},
        "relationshipAttributes": {
            "inputs": [by_name("hive_table", table_name(each)) for each in inputs],
            "outputs": [by_name("hive_table", table_name(output))],
        },
    }


def tree(prefix: str, entities: int) -> Iterator[Entity]:
    """Tables that each feed three others through a process each. `entities` is odd."""
    tables = entities // 2 + 1
    for number in range(tables):
        yield from table(f"{prefix}{number}", 0)
    for number in range(1, tables):
        yield process(
            f"make_{prefix}{number}", [f"{prefix}{(number - 1) // 3}"], f"{prefix}{number}"
        )
