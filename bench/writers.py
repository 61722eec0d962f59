"""Two writers that add tables to one database, against one."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from bench import workload
from bench.figures import GAIN, Figure
from bench.lines import Limit, Line
from bench.rivals import OUR_UPSERT, THEIR_UPSERT, Rivals
from bench.session import Session, expect

ROUNDS = 9


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    tables = max(int(1000 * scale), 10)
    gains: dict[str, list[float]] = {OUR_UPSERT: [], THEIR_UPSERT: []}
    with closing(Session(rivals.dsn)) as second:
        for turn in range(ROUNDS):
            for sql, samples in gains.items():
                alone = load([rivals], sql, workload.table_documents(f"a{turn}", tables))
                both = load([rivals, second], sql, workload.table_documents(f"b{turn}", tables))
                samples.append(alone / both)

    stored = rivals.value("SELECT count(*) FROM metagraph.entities WHERE type_name = 'hive_table'")
    expect("tables", stored, 2 * ROUNDS * tables)
    ours, theirs = map(Figure.median, gains.values())
    yield Line("The rate of two writers, against one", GAIN, ours, theirs, Limit(1.6))


def load(writers: Sequence[Session], sql: str, documents: Sequence[str]) -> float:
    def write(number: int) -> None:
        for each in documents[number :: len(writers)]:
            writers[number].time(sql, each)

    start = time.perf_counter()
    with ThreadPoolExecutor() as pool:
        list(pool.map(write, range(len(writers))))
    return time.perf_counter() - start
