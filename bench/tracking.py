"""track_schema on a large schema, and what tracking adds to CREATE TABLE."""

import statistics
import time
from collections.abc import Iterator

from bench import workload
from bench.report import Line, milliseconds
from bench.rivals import Rivals, expect

TABLES = 10_000
REPEATS = 201
COLUMNS = ", ".join(f"c{i} text" for i in range(workload.COLUMNS))


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    tables = int(TABLES * scale)
    rivals.run("CREATE SCHEMA tracked; CREATE SCHEMA untracked")
    making = sum(create(rivals, f"tracked.t{i}") for i in range(tables))
    rivals.settle()
    seconds = rivals.time("SELECT metagraph.track_schema('tracked')")
    expect(
        "tracked objects",
        rivals.value("SELECT count(*) FROM metagraph.tracked_objects"),
        tables * (workload.COLUMNS + 1),
    )
    yield Line(
        f"Track {tables:,} tables of {workload.COLUMNS} columns, beside creating them",
        f"{seconds:.1f} s",
        f"{making:.1f} s",
        target="30 s",
        met=seconds <= 30 * scale,
    )

    rivals.settle()
    runs = [take_turns(rivals, f"n{i}") for i in range(REPEATS)]
    inside, outside, without = (statistics.median(each) for each in zip(*runs, strict=True))
    for where, taken, limit in (("a tracked", inside, 0.003), ("another", outside, None)):
        yield Line(
            f"`CREATE TABLE` in {where} schema, beside the same without the triggers",
            milliseconds(taken),
            milliseconds(without),
            f"{1000 * (taken - without):.2f} ms more",
            f"{milliseconds(limit)} more" if limit else "",
            taken - without <= limit if limit else None,
        )


def create(rivals: Rivals, name: str) -> float:
    start = time.perf_counter()
    rivals.run(f"CREATE TABLE {name} ({COLUMNS})")
    return time.perf_counter() - start


def take_turns(rivals: Rivals, name: str) -> tuple[float, float, float]:
    def switch(state: str) -> None:
        for event in ("start", "end"):
            rivals.run(f"ALTER EVENT TRIGGER metagraph_ddl_command_{event} {state}")

    inside, outside = create(rivals, f"tracked.{name}"), create(rivals, f"untracked.{name}")
    switch("DISABLE")
    without = create(rivals, f"untracked.plain_{name}")
    switch("ENABLE ALWAYS")
    return inside, outside, without
