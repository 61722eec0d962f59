"""The documents that both sides are sent."""

import json
import random
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

Entity = dict[str, Any]

COLUMNS = 20
TABLES_PER_CALL = 5
LAYERS = 10
INPUTS = 3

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


def by_name(type_name: str, name: str) -> Entity:
    return {"typeName": type_name, "uniqueAttributes": {"qualifiedName": name}}


def table_name(table: str) -> str:
    return f"sales.{table}@prod"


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
                "qualifiedName": f"sales.{name}.c{i}@prod",
                "name": f"c{i}",
                "type": "string",
                "position": i,
                "owner": "etl",
            },
            "relationshipAttributes": {"table": {"guid": f"-{name}", "typeName": "hive_table"}},
        }


def table_documents(prefix: str, tables: int) -> list[str]:
    entities = (each for t in range(tables) for each in table(f"{prefix}{t}", COLUMNS))
    return documents(entities, TABLES_PER_CALL * (COLUMNS + 1))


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


class Lineage:
    """Tables in layers, each but the first made by a process from three of the layer before."""

    def __init__(self, tables: int) -> None:
        self.width = tables // LAYERS
        pick = random.Random(1)
        self.sources = {
            made: pick.sample(self.layer(layer - 1), INPUTS)
            for layer in range(1, LAYERS)
            for made in self.layer(layer)
        }
        self.products: dict[int, list[int]] = {}
        for made, sources in self.sources.items():
            for source in sources:
                self.products.setdefault(source, []).append(made)

    def layer(self, number: int) -> range:
        return range(number * self.width, (number + 1) * self.width)

    def tables(self) -> Iterator[Entity]:
        for number in range(LAYERS * self.width):
            yield from table(f"l{number}", 0)

    def processes(self) -> Iterator[Entity]:
        for made, sources in self.sources.items():
            yield process(f"p{made}", [f"l{i}" for i in sources], f"l{made}")

    def downstream_count(self, start: int) -> int:
        """Tables and processes."""
        count = 0
        frontier = {start}
        while frontier := {made for each in frontier for made in self.products.get(each, [])}:
            count += 2 * len(frontier)
        return count

    def start_reaching(self, entities: int) -> int:
        """A table with about so many entities downstream."""
        candidates = (each for layer in range(LAYERS) for each in self.layer(layer)[:40])
        return min(candidates, key=lambda each: abs(self.downstream_count(each) - entities))
