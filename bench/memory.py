"""The memory of a backend while one call of load() takes millions of rows."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from bench.report import Line, rate
from bench.rivals import Rivals, expect

LIMIT_MB = 500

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


def private_megabytes(process: int) -> float:
    """Without the shared buffers that it has touched."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(r"RssAnon:\s*(\d+)", status)[0]) / 1024


def time_and_peak(dsn: str, sql: str, argument: object) -> tuple[float, float]:
    """The seconds and megabytes of one statement in a new connection."""
    caller = Rivals(dsn)
    peak = 0.0
    with ThreadPoolExecutor() as threads:
        running = threads.submit(caller.time, sql, argument)
        while wait([running], timeout=0.02).not_done:
            peak = max(peak, private_megabytes(caller.connection.info.backend_pid))
    caller.connection.close()
    return running.result(), peak


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    count = int(100_000 * scale) * 20
    for order, series in [("in order", f"0, {count - 1}"), ("reversed", f"{count - 1}, 0, -1")]:
        query = ROWS.format(series=series, prefix=order)
        seconds, peak = time_and_peak(rivals.dsn, "SELECT metagraph.load(%s)", query)
        last = f"{order}{count // 20 - 1}"
        owned = "SELECT metagraph.get(metagraph.ref('hive_table', %s)) -> 'referredEntities'"
        expect("columns of the last table", len(rivals.value(owned, last)), 19)
        yield Line(
            f"Memory of a `load` of {count:,} entities, {order}",
            f"{peak:.0f} MB at {rate(count, seconds)}",
            target=f"{LIMIT_MB} MB",
            met=peak < LIMIT_MB,
        )
