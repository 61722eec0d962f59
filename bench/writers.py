"""Two writers that add tables to one database, against one."""

import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from bench import workload
from bench.report import Line
from bench.rivals import OUR_UPSERT, THEIR_UPSERT, Rivals, Seconds, expect

ROUNDS = 9


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    tables = max(int(1000 * scale), 10)
    pair = [rivals, Rivals(rivals.dsn)]
    gains = []
    for turn in range(ROUNDS):
        alone = load(pair[:1], f"a{turn}", tables)
        together = load(pair, f"b{turn}", tables)
        gains.append(Seconds(alone.ours / together.ours, alone.theirs / together.theirs))
    pair[1].connection.close()

    stored = rivals.value("SELECT count(*) FROM metagraph.entities WHERE type_name = 'hive_table'")
    expect("tables", stored, 2 * ROUNDS * tables)
    ours, theirs = (statistics.median(side) for side in zip(*gains, strict=True))
    yield Line(
        "Two writers, against one",
        f"{ours:.2f} times the rate",
        f"{theirs:.2f} times the rate",
        "",
        "1.6 or more",
        ours >= 1.6,
    )


def load(writers: list[Rivals], prefix: str, tables: int) -> Seconds:
    documents = workload.table_documents(prefix, tables)

    def side(sql: str) -> float:
        def write(number: int) -> None:
            for each in documents[number :: len(writers)]:
                writers[number].time(sql, each)

        start = time.perf_counter()
        with ThreadPoolExecutor() as pool:
            list(pool.map(write, range(len(writers))))
        return time.perf_counter() - start

    return Seconds(side(OUR_UPSERT), side(THEIR_UPSERT))
