"""metagraph export and metagraph import, beside the same work in SQL."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from bench import warehouse
from bench.figures import MEGABYTE, MEGABYTES, RATE, Figure
from bench.lines import Advantage, Limit, Line
from bench.rivals import Rivals
from bench.session import expect
from bench.watch import Trace, memory_of, watch
from scripts.gateway import PROGRAM

TABLES_PER_GET = 1000
IMPORTED = "SELECT pg_relation_size('metagraph_copy.directory')"


def run(rivals: Rivals, progress: Callable[[], float], *words: str | Path) -> Trace:
    command = [PROGRAM, "--db", rivals.dsn, *words]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        trace = watch(
            lambda: child.poll() is not None, progress, lambda: memory_of(child.pid, "VmHWM")
        )
    expect(f"the exit code of {words}", child.returncode, 0)
    return trace


def export(rivals: Rivals, file: Path) -> Trace:
    def written() -> float:
        with suppress(FileNotFoundError):  # It may be renamed just now.
            return sum(each.stat().st_size for each in file.parent.iterdir())
        return 0

    return run(rivals, written, "export", "--output", file)


def rate_of_get(rivals: Rivals) -> Figure:
    tables = "SELECT guid FROM metagraph.entities WHERE type_name = 'hive_table' LIMIT %s"
    query = f"SELECT metagraph.get(guid) FROM ({tables}) t"
    seconds = [rivals.time(query, TABLES_PER_GET) for _ in range(5)]
    return Figure.rate(len(seconds) * TABLES_PER_GET * warehouse.ENTITIES_PER_TABLE, seconds)


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    upsert_rate = warehouse.load(rivals, scale).ours
    count = warehouse.table_count(scale) * warehouse.ENTITIES_PER_TABLE
    traces = []
    with tempfile.TemporaryDirectory() as folder:
        for form, name in [("JSON Lines", "all.jsonl"), ("a ZIP", "all.zip")]:
            traces.append(export(rivals, Path(folder, name)))
            what, ours = f"Export {count:,} entities as {form}", traces[-1].rate(count)
            yield Line(what, RATE, ours, rate_of_get(rivals), Limit(30_000), "`get`")
        Path(folder, "all.jsonl").unlink()
        rivals.run("SELECT metagraph.create_tenant('copy')")
        rivals.run("CHECKPOINT")
        words = ["import", "--tenant", "copy", f"{folder}/all.zip"]
        traces.append(run(rivals, lambda: rivals.value(IMPORTED), *words))
    rivals.run("SET metagraph.tenant = copy")
    expect("entities", rivals.value("SELECT count(*) FROM metagraph.entities"), count + 1)
    rivals.run("RESET metagraph.tenant; SELECT metagraph.drop_tenant('copy')")
    ours = traces[-1].rate(count)
    yield Line("Import that ZIP", RATE, ours, upsert_rate, Advantage(0.7), "`upsert`")
    yield Line(
        "The program's memory in those three",
        MEGABYTES,
        Figure.of(max, [each.peak_memory().value for each in traces]),
        Figure.of(max, [each.early_peak_memory().value for each in traces]),
        Limit(300 * MEGABYTE),
        "their first tenths",
    )
