"""Everything downstream of a table, beside the fastest recursive query with the same columns."""

import itertools
import random
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from bench import workload
from bench.background import steadily
from bench.figures import MILLISECONDS, ROUNDS, Figure
from bench.layers import Layers
from bench.lines import Advantage, Line
from bench.recursive_queries import (
    COUNT,
    COUNT_BY_ARRAY,
    GUIDS,
    GUIDS_BY_ARRAY,
    INDEXES,
    ROWS,
    Shape,
)
from bench.rivals import Rivals, fastest
from bench.session import Session, expect

# For each size of walk, what is asked of it and the advantage that it must have when warm.
TARGETS = {
    90: [(ROWS, 2)],
    30_000: [(ROWS, 5), (GUIDS, 10), (GUIDS_BY_ARRAY, 10), (COUNT, 10), (COUNT_BY_ARRAY, 10)],
}
SECONDS_PER_LINE = 5
WRITES_PER_SECOND = 50
WRITES_PER_HIT = 5  # Odd, so that the hits are additions and edits by turns.


class Walk:
    """From one table, on both sides."""

    def __init__(self, ours: Rivals, theirs: Session, start: int, shape: Shape) -> None:
        self.ours, self.theirs, self.start, self.shape = ours, theirs, start, shape
        self.our_guid, self.their_guid = ours.guids(f"l{start}")
        candidates = [partial(theirs.time, query) for query in shape.theirs]
        self.their_query = shape.theirs[fastest(candidates, self.their_guid)]

    def check(self, count: int) -> None:
        ours = self.ours.run(self.shape.ours, self.our_guid).fetchall()
        theirs = self.theirs.run(self.their_query, self.their_guid).fetchall()
        if self.shape in (COUNT, COUNT_BY_ARRAY):
            expect("the counts", ours + theirs, [(count,), (count,)])
            return
        expect("distinct rows", [len(set(ours)), len(ours), len(theirs)], [count] * 3)
        # Each side has guids of its own.
        expect("rows", sorted(row[1:] for row in ours), sorted(row[1:] for row in theirs))

    def race(
        self, seconds: float, before_ours: Callable[[], None] = lambda: None
    ) -> tuple[list[float], list[float]]:
        ours: list[float] = []
        theirs: list[float] = []
        end = time.perf_counter() + seconds
        while time.perf_counter() < end or len(ours) < 3 * ROUNDS:
            before_ours()
            ours.append(self.ours.time(self.shape.ours, self.our_guid))
            theirs.append(self.theirs.time(self.their_query, self.their_guid))
        return ours, theirs


def changes(graph: Layers, start: int) -> Iterator[str]:
    """By turns a new table with its process, and a new name for a table. Some hit the walk."""
    pick = random.Random(graph.table_count)
    reached = {start} | graph.tables_downstream(start)
    inside, outside = sorted(reached), sorted(set(range(graph.table_count)) - reached)

    def generate() -> Iterator[str]:
        for number in itertools.count():
            target = pick.choice(inside if number % WRITES_PER_HIT == 0 else outside)
            if number % 2 == 0:
                yield workload.document(graph.add_product(target))
            else:
                (table,) = workload.table(f"l{target}", 0)
                table["attributes"]["name"] = f"edited{graph.table_count}"
                yield workload.document([table])

    return generate()


def title(walk: Walk, graph: Layers, state: str) -> str:
    return f"`downstream`, {walk.shape.name} of {graph.downstream_count(walk.start):,}, {state}"


def warm(walk: Walk, graph: Layers, seconds: float, target: float) -> Line:
    walk.check(graph.downstream_count(walk.start))
    ours, theirs = map(Figure.median, walk.race(seconds))
    walk.check(graph.downstream_count(walk.start))
    return Line(title(walk, graph, "warm"), MILLISECONDS, ours, theirs, Advantage(target))


def cold(walk: Walk, graph: Layers, seconds: float) -> Line:
    dead_end, _ = walk.ours.guids(f"l{graph.table_count - 1}")
    empty = partial(walk.ours.empty_adjacency_cache, dead_end)
    ours, theirs = map(Figure.median, walk.race(seconds, empty))
    empty()
    walk.check(graph.downstream_count(walk.start))
    return Line(title(walk, graph, "cold"), MILLISECONDS, ours, theirs, Advantage(1))


def under_writer(walk: Walk, graph: Layers, seconds: float, calm: Line) -> Line:
    walk.ours.settle()
    walk.check(graph.downstream_count(walk.start))
    what, documents = title(walk, graph, "under a writer"), changes(graph, walk.start)
    with (
        closing(Rivals(walk.ours.dsn)) as writer,
        steadily(lambda: writer.upsert([next(documents)]), WRITES_PER_SECOND) as kept_rate,
    ):
        samples = walk.race(seconds)
        note = f"Means, at {kept_rate():.0f} commits/s on each side"
    walk.check(graph.downstream_count(walk.start))
    # A median would leave out the few walks that follow a commit.
    ours, theirs = (Figure.of(statistics.fmean, each) for each in samples)
    half = Advantage(calm.baseline.value / calm.ours.value / 2)
    return Line(what, MILLISECONDS, ours, theirs, half, note=note)


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    graph = Layers(int(100_000 * scale))
    rivals.upsert(workload.documents(graph.tables(), 100))
    rivals.upsert(workload.documents(graph.processes(), 100))
    rivals.run(INDEXES)
    rivals.settle()
    seconds = SECONDS_PER_LINE * min(1, 10 * scale)

    with closing(Session(rivals.dsn)) as theirs:
        theirs.run("SET plan_cache_mode = force_generic_plan")  # Or it may plan each call anew.
        for session in (rivals, theirs):
            session.run("SET work_mem = '64MB'")  # So that no walk spills to disk.
        calm = []
        for size, shapes in TARGETS.items():
            start = graph.start_reaching(size)
            for shape, target in shapes:
                walk = Walk(rivals, theirs, start, shape)
                line = warm(walk, graph, seconds, target)
                calm.append((walk, line))
                yield line
                if shape is ROWS:
                    yield cold(walk, graph, seconds)
        for walk, line in calm:
            yield under_writer(walk, graph, seconds, line)
