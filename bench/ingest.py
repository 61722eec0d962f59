"""Tables with their columns, a few a call, and then the same again."""

from collections.abc import Iterator

from bench import workload
from bench.report import Line, rate
from bench.rivals import Rivals, expect


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    tables = int(10_000 * scale)
    count = tables * (workload.COLUMNS + 1)
    documents = workload.table_documents("t", tables)

    first = rivals.upsert(documents)
    for relation, rows in [("entity", count + 1), ("edge", count)]:
        expect(relation, rivals.value(f"SELECT count(*) FROM {relation}"), rows)
    for view, rows in [("entities", count + 1), ("relationships", count)]:
        expect(view, rivals.value(f"SELECT count(*) FROM metagraph.{view}"), rows)
    ratio = first.theirs / first.ours
    yield Line(
        f"Ingest {count:,} entities, with the worker running",
        rate(count, first.ours),
        rate(count, first.theirs),
        f"{ratio:.2f} times the rate",
        "0.4 or more",
        ratio >= 0.4,
    )

    rivals.settle()
    again = rivals.upsert(documents)
    yield Line(
        "Send the same again",
        rate(count, again.ours),
        rate(count, again.theirs),
        f"{first.ours / again.ours:.2f} times our first load",
        "more than 1",
        again.ours < first.ours,
    )

    ours, theirs = (wal_bytes(rivals, schema, documents) for schema in ("metagraph", "public"))
    yield Line("WAL of sending it again", f"{ours:,} B", f"{theirs:,} B", "", "0", ours == 0)


def wal_bytes(rivals: Rivals, schema: str, documents: list[str]) -> int:
    """What this backend writes. The server's position would count its other processes too."""
    explain = f"EXPLAIN (ANALYZE, WAL, FORMAT JSON) SELECT {schema}.upsert(%s::jsonb)"
    return sum(rivals.value(explain, each)[0]["Plan"]["WAL Bytes"] for each in documents)
