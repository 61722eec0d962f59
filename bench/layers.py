"""A graph of lineage in layers, which knows what a walk must find in it."""

import random
from collections.abc import Iterator

from bench.workload import Entity, process, table

LAYERS = 10
INPUTS = 3


class Layers:
    """Tables in layers, each but the first made by a process from three of the layer before."""

    def __init__(self, tables: int) -> None:
        self.width = tables // LAYERS
        self.table_count = LAYERS * self.width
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

    def add_product(self, source: int) -> list[Entity]:
        """A new table, and the process that makes it from `source`."""
        made = self.table_count
        self.table_count += 1
        self.products.setdefault(source, []).append(made)
        (product,) = table(f"l{made}", 0)
        maker = process(f"p{made}", [f"l{source}"], f"l{made}")
        # The hand-made tables find an entity of the same call only by its temporary guid.
        maker["relationshipAttributes"]["outputs"] = [{"guid": product["guid"]}]
        return [product, maker]

    def tables_downstream(self, start: int) -> set[int]:
        reached: set[int] = set()
        frontier = {start}
        while frontier := {made for each in frontier for made in self.products.get(each, [])}:
            reached |= frontier
        return reached

    def downstream_count(self, start: int) -> int:
        """Tables and processes."""
        return 2 * len(self.tables_downstream(start))

    def start_reaching(self, entities: int) -> int:
        """A table with about so many entities downstream."""
        candidates = (each for layer in range(LAYERS) for each in self.layer(layer)[:40])
        return min(candidates, key=lambda each: abs(self.downstream_count(each) - entities))
