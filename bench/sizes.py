"""One large entity, and one wide table, each also at ten times the size."""

import json
from collections.abc import Callable, Iterator

from bench import workload
from bench.report import Line, milliseconds
from bench.rivals import Rivals, Seconds, expect, medians

REPEATS = 9

Maker = Callable[[str, int], Iterator[workload.Entity]]


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    rivals.run("SELECT metagraph.create_types(%s)", json.dumps(workload.STRUCT_TYPES))
    yield from grow(rivals, "An entity with {:,} structs", workload.layout, int(1000 * scale), 0.02)
    yield from grow(rivals, "A table with {:,} columns", workload.table, int(3000 * scale), 0.4)
    count = "SELECT count(*) FROM "
    expect("entities", rivals.value(count + "metagraph.entities"), rivals.value(count + "entity"))


def grow(rivals: Rivals, what: str, make: Maker, size: int, limit: float) -> Iterator[Line]:
    def write(items: int, run: int) -> Seconds:
        return rivals.upsert([workload.document(make(f"n{items}_{run}", items))])

    runs = [(write(size, run), write(10 * size, run)) for run in range(REPEATS)]
    small, large = (medians(each) for each in zip(*runs, strict=True))
    yield Line(
        what.format(size),
        milliseconds(small.ours),
        milliseconds(small.theirs),
        target=milliseconds(limit),
        met=small.ours <= limit,
    )
    growth = large.ours / small.ours
    yield Line(
        what.format(10 * size),
        milliseconds(large.ours),
        milliseconds(large.theirs),
        f"{growth:.1f} times our line above",
        "12 or less",
        growth <= 12,
    )
