"""metagraph export and metagraph import, beside the same work in SQL."""

import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bench import workload
from bench.report import Line, rate
from bench.rivals import OUR_UPSERT, Rivals, expect
from scripts.gateway import PROGRAM

EXPORT_RATE = 30_000
IMPORT_SHARE = 0.7
LIMIT_MB = 300
TABLES_AT_ONCE = 1000


class Run(NamedTuple):
    seconds: float
    megabytes: float


def run(rivals: Rivals, *words: str | Path) -> Run:
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(
        [PROGRAM, "--db", rivals.dsn, *words], stdout=subprocess.DEVNULL
    ) as child:
        while child.poll() is None:
            status = Path(f"/proc/{child.pid}/status").read_text()
            peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
            with suppress(subprocess.TimeoutExpired):
                child.wait(0.05)
    expect(f"the exit code of {words}", child.returncode, 0)
    return Run(time.perf_counter() - start, peak / 1024)


def fill(rivals: Rivals, tables: int) -> float:
    """The seconds that upsert takes."""
    return sum(
        rivals.time(OUR_UPSERT, document)
        for part in range(tables // TABLES_AT_ONCE)
        for document in workload.table_documents(f"p{part}t", TABLES_AT_ONCE)
    )


def rate_of_get(rivals: Rivals) -> str:
    tables = "SELECT guid FROM metagraph.entities WHERE type_name = 'hive_table' LIMIT %s"
    seconds = rivals.time(f"SELECT metagraph.get(guid) FROM ({tables}) t", TABLES_AT_ONCE)
    return rate(TABLES_AT_ONCE * (workload.COLUMNS + 1), seconds)


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    tables = max(int(100 * scale), 1) * TABLES_AT_ONCE
    count = tables * (workload.COLUMNS + 1)
    upsert_seconds = fill(rivals, tables)
    rivals.settle()
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for form, name in [("JSON Lines", "all.jsonl"), ("a ZIP", "all.zip")]:
            runs.append(run(rivals, "export", "--output", Path(folder, name)))
            yield Line(
                f"Export {count:,} entities as {form}, beside `get` in SQL",
                rate(count, runs[-1].seconds),
                rate_of_get(rivals),
                target=f"{EXPORT_RATE:,}/s",
                met=count / runs[-1].seconds >= EXPORT_RATE,
            )
        Path(folder, "all.jsonl").unlink()
        rivals.run("SELECT metagraph.create_tenant('copy')")
        rivals.run("CHECKPOINT")
        runs.append(run(rivals, "import", "--tenant", "copy", Path(folder, "all.zip")))
    rivals.run("SET metagraph.tenant = copy")
    expect("entities", rivals.value("SELECT count(*) FROM metagraph.entities"), count + 1)
    share = upsert_seconds / runs[-1].seconds
    yield Line(
        "Import that ZIP, beside `upsert` from SQL",
        rate(count, runs[-1].seconds),
        rate(count, upsert_seconds),
        f"{share:.2f} times the rate",
        f"{IMPORT_SHARE} or more",
        share >= IMPORT_SHARE,
    )
    peak = max(each.megabytes for each in runs)
    yield Line(
        "The program's memory in those three",
        f"{peak:.0f} MB",
        target=f"{LIMIT_MB} MB",
        met=peak < LIMIT_MB,
    )
