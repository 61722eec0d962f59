"""Tags along lineage, beside a recursive query that fills a table of tags."""

import json
import statistics
from collections.abc import Iterator

from bench import workload
from bench.memory import time_and_peak
from bench.report import Line, milliseconds
from bench.rivals import OUR_UPSERT, Rivals, Seconds, expect, medians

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

LIMIT_MB = 300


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
    name = workload.table_name(f"{prefix}0")
    return (
        rivals.value("SELECT metagraph.ref('hive_table', %s)", name),
        rivals.value("SELECT guid FROM entity WHERE qualified_name = %s", name),
    )


def small(rivals: Rivals, count: int) -> Line:
    roots = [plant(rivals, f"small{number}_", count) for number in range(51)]
    rivals.settle()
    runs = []
    for ours, theirs in roots:
        rivals.catch_up()
        runs.append(Seconds(rivals.time(OUR_TAG, ours), rivals.time(THEIR_TAG, theirs)))
    for ours, theirs in roots:
        expect("our tags", rivals.value(OUR_UNTAG, ours), count)
        expect("their tags", rivals.run(THEIR_UNTAG, theirs).rowcount, count)
    times = medians(runs)
    return Line(
        f"Tag and propagate to {count} entities",
        milliseconds(times.ours),
        milliseconds(times.theirs),
        target="10 ms",
        met=times.ours <= 0.01,
    )


def large(rivals: Rivals, entities: int) -> Iterator[Line]:
    count = entities + 1
    ours, theirs = plant(rivals, "large", count)
    rivals.settle()
    for what, our_query, their_query, left in [
        (f"Tag and propagate to {entities:,} entities", OUR_TAG, THEIR_TAG, count),
        ("Remove that tag", OUR_UNTAG, THEIR_UNTAG, 0),
    ]:
        seconds, peak = time_and_peak(rivals.dsn, our_query, ours)
        their_seconds = rivals.time(their_query, theirs)
        for relation in ("metagraph.tags", "tag"):
            expect(relation, rivals.value(f"SELECT count(*) FROM {relation}"), left)
        yield Line(
            what,
            f"{milliseconds(seconds)}, {peak:.0f} MB",
            milliseconds(their_seconds),
            target=f"5 s, {LIMIT_MB} MB",
            met=seconds <= 5 and peak < LIMIT_MB,
        )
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
    first, last = (statistics.median(each) for each in zip(*pairs, strict=True))
    return Line(
        f"Tag {count:,} columns of a table, a call each",
        f"{milliseconds(first)} at first, {milliseconds(last)} at last",
        ratio=f"{last / first:.2f} times as long",
        target="about 1",
        met=last <= 1.2 * first,
    )
