"""Tags along lineage, beside a recursive query that fills a table of tags."""

import json
from collections.abc import Iterator

from bench import workload
from bench.figures import MEGABYTE, MEGABYTES, MILLISECONDS, Figure
from bench.lines import Advantage, Limit, Line
from bench.rivals import OUR_UPSERT, Rivals
from bench.session import expect
from bench.watch import watch_statement

OUR_TAG = "SELECT metagraph.tag(%s::uuid, 'PII')"
OUR_UNTAG = "SELECT metagraph.untag(%s::uuid, 'PII')"

THEIR_TABLE = """
    CREATE TABLE tag (entity bigint, name text, source bigint, PRIMARY KEY (entity, name, source));
    CREATE INDEX ON tag (source, name)"""
THEIR_TAG = """
    WITH RECURSIVE walk (id, origin) AS (
      SELECT id, id FROM entity WHERE guid = %s::uuid
      UNION
      SELECT target, origin FROM walk JOIN edge ON source = id AND label = 'flows'
    )
    INSERT INTO tag SELECT id, 'PII', origin FROM walk"""
THEIR_UNTAG = """
    DELETE FROM tag WHERE source = (SELECT id FROM entity WHERE guid = %s::uuid) AND name = 'PII'"""

LARGE_ROUNDS = 3


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    rivals.run(
        "SELECT metagraph.create_types(%s)", json.dumps({"classificationDefs": [{"name": "PII"}]})
    )
    rivals.run(THEIR_TABLE)
    yield small(rivals, 369)
    yield from large(rivals, int(100_000 * scale))
    yield columns(rivals, int(1000 * scale))


def plant(rivals: Rivals, prefix: str, entities: int) -> tuple[object, object]:
    """Returns both sides' guids of the root of a new tree."""
    rivals.upsert(workload.documents(workload.tree(prefix, entities), 100))
    return rivals.guids(f"{prefix}0")


def small(rivals: Rivals, count: int) -> Line:
    roots = [plant(rivals, f"small{number}_", count) for number in range(51)]
    rivals.settle()
    runs = []
    for ours, theirs in roots:
        rivals.catch_up()
        runs.append((rivals.time(OUR_TAG, ours), rivals.time(THEIR_TAG, theirs)))
    for ours, theirs in roots:
        expect("our tags", rivals.value(OUR_UNTAG, ours), count)
        expect("their tags", rivals.run(THEIR_UNTAG, theirs).rowcount, count)
    our_time, their_time = map(Figure.median, zip(*runs, strict=True))
    what = f"Tag and propagate to {count} entities"
    return Line(what, MILLISECONDS, our_time, their_time, Limit(0.01))


def large(rivals: Rivals, entities: int) -> Iterator[Line]:
    count = entities + 1
    ours, theirs = plant(rivals, "large", count)

    def step(our_query: str, their_query: str, left: int) -> tuple[float, ...]:
        rivals.settle()
        seconds, trace = watch_statement(rivals.dsn, our_query, ours)
        their_seconds, their_trace = watch_statement(rivals.dsn, their_query, theirs)
        for relation in ("metagraph.tags", "tag"):
            expect(relation, rivals.value(f"SELECT count(*) FROM {relation}"), left)
        return seconds, their_seconds, max(trace.memory), max(their_trace.memory)

    rounds = [
        (step(OUR_TAG, THEIR_TAG, count), step(OUR_UNTAG, THEIR_UNTAG, 0))
        for _ in range(LARGE_ROUNDS)
    ]
    titles = [
        (f"Tag and propagate to {entities:,} entities", "tagging"),
        ("Remove that tag", "removal"),
    ]
    for (what, noun), steps in zip(titles, zip(*rounds, strict=True), strict=True):
        seconds, their_seconds, memory, their_memory = zip(*steps, strict=True)
        times = Figure.median(seconds), Figure.median(their_seconds)
        yield Line(what, MILLISECONDS, *times, Limit(5))
        peaks = Figure.of(max, memory), Figure.of(max, their_memory)
        yield Line(f"Memory of that {noun}", MEGABYTES, *peaks, Limit(300 * MEGABYTE))
    rivals.settle()


def columns(rivals: Rivals, count: int) -> Line:
    """The last tenth of one table takes turns with the first tenth of another."""

    def new_columns(table: str) -> list[object]:
        rivals.time(OUR_UPSERT, workload.document(workload.table(table, count)))
        query = "SELECT guid FROM metagraph.neighbours(metagraph.ref('hive_table', %s), 'columns')"
        return [guid for (guid,) in rivals.run(query, workload.table_name(table))]

    full, fresh, tenth = new_columns("full"), new_columns("fresh"), count // 10
    for guid in full[:-tenth]:
        rivals.time(OUR_TAG, guid)
    pairs = []
    for turn, guids in enumerate(zip(fresh[:tenth], full[-tenth:], strict=True)):
        step = 1 if turn % 2 == 0 else -1  # Each goes first in every other turn.
        pairs.append([rivals.time(OUR_TAG, guid) for guid in guids[::step]][::step])
    expect("tagged columns", rivals.value("SELECT count(*) FROM metagraph.tags"), count + tenth)
    first, last = map(Figure.median, zip(*pairs, strict=True))
    what = f"Tag the last of {count:,} columns, a call each"
    return Line(what, MILLISECONDS, last, first, Advantage(1 / 1.2), "the first")
