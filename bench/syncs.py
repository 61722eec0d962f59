"""A sync of tables with their columns, and then the same again."""

import json
import time
from collections.abc import Iterator

from bench import workload
from bench.report import Line, rate
from bench.rivals import Rivals, expect

CRAWL = "SELECT document FROM crawl ORDER BY n"


def timed(rivals: Rivals, call: str, key: str, count: int) -> float:
    """Of a call whose report must count every entity under `key`."""
    rivals.settle()
    start = time.perf_counter()
    report = rivals.value(f"SELECT metagraph.{call}", CRAWL)
    seconds = time.perf_counter() - start
    expect(call, report[key], count)
    return seconds


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    tables = int(10_000 * scale)
    count = tables * (workload.COLUMNS + 1)
    rivals.run("CREATE TABLE crawl (n bigint, document jsonb)")
    rivals.run(
        "INSERT INTO crawl SELECT n, d::jsonb FROM unnest(%s::text[]) WITH ORDINALITY t (d, n)",
        workload.table_documents("t", tables),
    )
    rivals.run("SELECT metagraph.create_tenant('loaded')")
    rivals.run("SELECT metagraph.upsert(%s::jsonb, 'loaded')", json.dumps(workload.DATABASE))

    load = timed(rivals, "load(%s, tenant => 'loaded')", "created", count)
    first = timed(rivals, "sync(%s, 'crawl')", "created", count)
    yield Line(
        f"First sync of {count:,} entities",
        rate(count, first),
        "",
        f"{load / first:.2f} times the rate of load",
    )

    again = timed(rivals, "sync(%s, 'crawl')", "unchanged", count)
    yield Line(
        "Sync with nothing to change",
        rate(count, again),
        "",
        f"{load / again:.2f} times the rate of the first load",
        "more than 1",
        again < load,
    )

    with rivals.connection.transaction():
        explain = "EXPLAIN (ANALYZE, WAL, FORMAT JSON) SELECT metagraph.sync(%s, 'crawl')"
        wal = rivals.value(explain, CRAWL)[0]["Plan"]["WAL Bytes"]
        ids = rivals.value("SELECT count(pg_current_xact_id_if_assigned())")
    yield Line("WAL and transaction ids of that", f"{wal:,} B, {ids}", "", "", "0", wal == ids == 0)
