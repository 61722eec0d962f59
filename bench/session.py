"""A connection that times its calls, and the check of their answers."""

import time
from typing import Any

import psycopg

Answer = psycopg.Cursor[tuple[Any, ...]]


class Session:
    def __init__(self, dsn: str) -> None:
        self.dsn = dsn
        self.connection = psycopg.connect(dsn, autocommit=True)

    def close(self) -> None:
        self.connection.close()

    def run(self, sql: str, *arguments: object) -> Answer:
        return self.connection.execute(sql.encode(), arguments or None)

    def value(self, sql: str, *arguments: object) -> Any:
        return self.run(sql, *arguments).fetchall()[0][0]

    def timed(self, sql: str, *arguments: object, prepare: bool = True) -> tuple[float, Answer]:
        """Until the whole answer has arrived, and without Python's decoding of it."""
        start = time.perf_counter()
        answer = self.connection.execute(sql.encode(), arguments, prepare=prepare)
        return time.perf_counter() - start, answer

    def time(self, sql: str, *arguments: object) -> float:
        return self.timed(sql, *arguments)[0]

    def wal_position(self) -> int:
        return int(self.value("SELECT pg_current_wal_insert_lsn() - '0/0'"))

    def wal_bytes(self, sql: str, *arguments: object) -> float:
        """What this backend writes. The server's position would count its other processes too."""
        explain = f"EXPLAIN (ANALYZE, WAL, FORMAT JSON) {sql}"
        return float(self.value(explain, *arguments)[0]["Plan"]["WAL Bytes"])

    def empty_adjacency_cache(self, dead_end: object) -> None:
        """It is on again afterwards, so that the next walk pays for filling it."""
        self.run("SET metagraph.cache_size = 0")
        self.run("SELECT FROM metagraph.downstream(%s::uuid)", dead_end)  # The next walk frees it.
        self.run("RESET metagraph.cache_size")

    def catch_up(self) -> None:
        """Waits until the worker has numbered everything."""
        while self.value("SELECT sum(backlog) FROM metagraph.maintenance") > 0:
            time.sleep(0.01)

    def settle(self) -> None:
        self.catch_up()
        self.run("VACUUM ANALYZE")
        self.run("CHECKPOINT")


def expect(what: str, got: object, wanted: object) -> None:
    """A fast wrong answer does not count."""
    if got != wanted:
        raise SystemExit(f"wrong answer: {what}: {str(got)[:200]}, not {str(wanted)[:200]}")
