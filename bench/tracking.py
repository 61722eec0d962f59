"""track_schema on a large schema, and what tracking adds to CREATE TABLE."""

import statistics
from collections.abc import Iterator

from bench import workload
from bench.figures import MILLISECONDS, SECONDS, Figure
from bench.lines import Limit, Line, Overhead
from bench.rivals import Rivals
from bench.session import expect

TABLES = 10_000
TRACKINGS = 3
REPEATS = 201
COLUMNS = ", ".join(f"c{i} text" for i in range(workload.COLUMNS))


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    tables = int(TABLES * scale)
    rivals.run("CREATE SCHEMA tracked; CREATE SCHEMA untracked")
    making = [create(rivals, f"tracked.t{i}") for i in range(tables)]
    seconds = [track(rivals, tables, is_kept=left == 1) for left in range(TRACKINGS, 0, -1)]
    yield Line(
        f"Track {tables:,} tables of {workload.COLUMNS} columns",
        SECONDS,
        Figure.median(seconds),
        Figure.of(lambda calls: tables * statistics.fmean(calls), making),
        Limit(30 * scale),
        "creating them",
    )

    rivals.settle()
    runs = [take_turns(rivals, f"n{i}") for i in range(REPEATS)]
    inside, outside, without = map(Figure.median, zip(*runs, strict=True))
    for where, taken, target in (
        ("a tracked", inside, Overhead(0.003)),
        ("another", outside, None),
    ):
        what = f"`CREATE TABLE` in {where} schema"
        yield Line(what, MILLISECONDS, taken, without, target, "no triggers")


def track(rivals: Rivals, tables: int, is_kept: bool) -> float:
    rivals.settle()
    with rivals.connection.transaction(force_rollback=not is_kept):
        seconds = rivals.time("SELECT metagraph.track_schema('tracked')")
        tracked = rivals.value("SELECT count(*) FROM metagraph.tracked_objects")
    expect("tracked objects", tracked, tables * (workload.COLUMNS + 1))
    return seconds


def create(rivals: Rivals, name: str) -> float:
    return rivals.timed(f"CREATE TABLE {name} ({COLUMNS})", prepare=False)[0]


def take_turns(rivals: Rivals, name: str) -> tuple[float, float, float]:
    def switch(state: str) -> None:
        for event in ("start", "end"):
            rivals.run(f"ALTER EVENT TRIGGER metagraph_ddl_command_{event} {state}")

    inside, outside = create(rivals, f"tracked.{name}"), create(rivals, f"untracked.{name}")
    switch("DISABLE")
    without = create(rivals, f"untracked.plain_{name}")
    switch("ENABLE ALWAYS")
    return inside, outside, without
