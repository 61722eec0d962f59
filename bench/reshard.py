"""What a writer feels of a reshard."""

import itertools
import time
from collections.abc import Callable, Iterator

from bench import workload
from bench.figures import MILLISECONDS, Figure
from bench.lines import Limit, Line
from bench.rivals import OUR_UPSERT, Rivals
from bench.session import expect

SHARDS = 4


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    count = int(1_000_000 * scale)
    for document in workload.table_documents("t", count // (workload.COLUMNS + 1)):
        rivals.time(OUR_UPSERT, document)
    rivals.settle()
    numbers = itertools.count()

    def longest_call(until: Callable[[], bool]) -> Figure:
        seconds: list[float] = []
        while not (seconds and until()):
            document = workload.table_document(f"w{next(numbers)}")
            seconds.append(rivals.time(OUR_UPSERT, document))
        return Figure.of(max, seconds)

    start = time.perf_counter()
    calm = longest_call(lambda: time.perf_counter() > start + 10 * scale)

    start = time.perf_counter()
    rivals.run("SELECT metagraph.reshard(%s)", SHARDS)
    stall = longest_call(lambda: rivals.value("SELECT shards FROM metagraph.tenants") == SHARDS)
    took = time.perf_counter() - start
    expect("faults", rivals.run("SELECT * FROM metagraph.verify()").fetchall(), [])
    yield Line(
        f"A writer's longest call while {count:,} entities go to {SHARDS} shards",
        MILLISECONDS,
        stall,
        calm,
        Limit(0.2),
        "no move",
        f"The move took {took:.0f} s",
    )
