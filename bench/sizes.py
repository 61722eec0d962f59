"""One large entity, and one wide table, each also at ten times the size."""

import json
from collections.abc import Callable, Iterator

from bench import workload
from bench.figures import GROWTH, MILLISECONDS, Figure
from bench.lines import Limit, Line
from bench.rivals import Rivals
from bench.session import expect

REPEATS = 9

Maker = Callable[[str, int], Iterator[workload.Entity]]


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    rivals.run("SELECT metagraph.create_types(%s)", json.dumps(workload.STRUCT_TYPES))
    yield from grow(rivals, "An entity with {:,} structs", workload.layout, int(1000 * scale), 0.02)
    yield from grow(rivals, "A table with {:,} columns", workload.table, int(3000 * scale), 0.4)
    count = "SELECT count(*) FROM "
    expect("entities", rivals.value(count + "metagraph.entities"), rivals.value(count + "entity"))


def grow(rivals: Rivals, what: str, make: Maker, size: int, limit: float) -> Iterator[Line]:
    def write(items: int, run: int) -> list[float]:
        (ours,), (theirs,) = rivals.upsert([workload.document(make(f"n{items}_{run}", items))])
        return [ours, theirs]

    runs = [write(size, run) + write(10 * size, run) for run in range(REPEATS)]
    small, their_small, large, their_large = map(Figure.median, zip(*runs, strict=True))
    yield Line(what.format(size), MILLISECONDS, small, their_small, Limit(limit))
    yield Line(what.format(10 * size), MILLISECONDS, large, their_large)
    growths = large.over(small), their_large.over(their_small)
    yield Line(f"Growth in time from {size:,} to {10 * size:,}", GROWTH, *growths, Limit(12))
