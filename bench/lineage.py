"""Everything downstream of a table, beside a recursive query that returns the same columns."""

from collections.abc import Iterator

from bench import workload
from bench.report import Line, milliseconds
from bench.rivals import Rivals, Seconds, expect, medians

OURS = "SELECT * FROM metagraph.downstream(%s::uuid)"

THEIRS = """
    WITH RECURSIVE walk (id, hops) AS (
      SELECT id, 0 FROM entity WHERE guid = %s::uuid
      UNION
      SELECT target, hops + 1 FROM walk JOIN edge ON source = id AND label = 'flows'
    )
    SELECT guid, type_name, qualified_name, name, (hops + 1) / 2 AS depth,
           type_name = 'Process' AS is_process, false AS has_more, status
    FROM (SELECT id, min(hops) AS hops FROM walk GROUP BY id) AS reached JOIN entity USING (id)
    WHERE hops > 0"""


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    graph = workload.Lineage(int(100_000 * scale))
    rivals.upsert(workload.documents(graph.tables(), 100))
    rivals.upsert(workload.documents(graph.processes(), 100))
    rivals.settle()

    for size, repeats in [(90, 1001), (30_000, 21)]:
        start = graph.start_reaching(size)
        name = workload.table_name(f"l{start}")
        ours = rivals.value("SELECT metagraph.ref('hive_table', %s)", name)
        theirs = rivals.value("SELECT guid FROM entity WHERE qualified_name = %s", name)
        rows = sorted(row[1:] for row in rivals.run(OURS, ours))
        expect("entities downstream", len(rows), graph.downstream_count(start))
        expect("the query's rows", sorted(row[1:] for row in rivals.run(THEIRS, theirs)), rows)

        times = medians(
            [Seconds(rivals.time(OURS, ours), rivals.time(THEIRS, theirs)) for _ in range(repeats)]
        )
        ratio = times.ours / times.theirs
        yield Line(
            f"`downstream`, {len(rows):,} entities",
            milliseconds(times.ours),
            milliseconds(times.theirs),
            f"{ratio:.2f} times as long",
            "2 or less",
            ratio <= 2,
        )
