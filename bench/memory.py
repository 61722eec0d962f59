"""The memory of a backend while one call of load() takes millions of rows."""

from collections.abc import Iterator

from bench.figures import MEGABYTE, MEGABYTES, RATE
from bench.lines import Limit, Line
from bench.rivals import Rivals
from bench.session import expect
from bench.watch import watch_statement

# An entity a row: position 0 is a table and 1 to 19 are its columns.
ROWS = """
    SELECT CASE c WHEN 0 THEN jsonb_build_object(
             'typeName', 'hive_table',
             'attributes', jsonb_build_object('qualifiedName', t, 'name', t))
           ELSE jsonb_build_object(
             'typeName', 'hive_column',
             'attributes', jsonb_build_object(
               'qualifiedName', t || '.c' || c, 'name', 'c' || c, 'type', 'string', 'position', c),
             'relationshipAttributes', jsonb_build_object('table', jsonb_build_object(
               'typeName', 'hive_table',
               'uniqueAttributes', jsonb_build_object('qualifiedName', t))))
           END
    FROM generate_series({series}) AS i, concat('{prefix}', i / 20) AS t, mod(i, 20) AS c"""


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    count = int(100_000 * scale) * 20
    for order, series in [("in order", f"0, {count - 1}"), ("reversed", f"{count - 1}, 0, -1")]:
        query = ROWS.format(series=series, prefix=order)
        seconds, trace = watch_statement(rivals.dsn, "SELECT metagraph.load(%s)", query)
        last = f"{order}{count // 20 - 1}"
        owned = "SELECT metagraph.get(metagraph.ref('hive_table', %s)) -> 'referredEntities'"
        expect("columns of the last table", len(rivals.value(owned, last)), 19)
        yield Line(
            f"Memory of a `load` of {count:,} entities, {order}",
            MEGABYTES,
            trace.peak_memory(),
            trace.early_peak_memory(),
            Limit(500 * MEGABYTE),
            "its first tenth",
            f"At {RATE.show(count / seconds)}",
        )
