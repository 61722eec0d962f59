"""A database that holds both a tenant and the hand-made tables, and ways to time them."""

import statistics
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import psycopg

from bench import workload
from scripts.cluster import Cluster

OUR_UPSERT = "SELECT metagraph.upsert(%s::jsonb)"
THEIR_UPSERT = "SELECT public.upsert(%s::jsonb)"

# Turns are short, so that a slow moment of the machine falls on both sides alike.
CALLS_PER_TURN = 20


class Seconds(NamedTuple):
    ours: float
    theirs: float


class Rivals:
    def __init__(self, dsn: str) -> None:
        self.dsn = dsn
        self.connection = psycopg.connect(dsn, autocommit=True)

    def run(self, sql: str, *arguments: object) -> psycopg.Cursor[tuple[Any, ...]]:
        return self.connection.execute(sql.encode(), arguments or None)

    def value(self, sql: str, *arguments: object) -> Any:
        return self.run(sql, *arguments).fetchall()[0][0]

    def time(self, sql: str, *arguments: object) -> float:
        """Until the whole answer has arrived, and without Python's decoding of it."""
        start = time.perf_counter()
        self.connection.execute(sql.encode(), arguments, prepare=True)
        return time.perf_counter() - start

    def upsert(self, documents: Sequence[str]) -> Seconds:
        """Sends each document to both sides, in a transaction of its own."""
        ours = theirs = 0.0
        for start in range(0, len(documents), CALLS_PER_TURN):
            turn = documents[start : start + CALLS_PER_TURN]
            ours += sum(self.time(OUR_UPSERT, each) for each in turn)
            theirs += sum(self.time(THEIR_UPSERT, each) for each in turn)
        return Seconds(ours, theirs)

    def catch_up(self) -> None:
        """Waits until the worker has numbered everything."""
        while self.value("SELECT backlog FROM metagraph.maintenance") > 0:
            time.sleep(0.01)

    def settle(self) -> None:
        self.catch_up()
        self.run("VACUUM ANALYZE")
        self.run("CHECKPOINT")


def medians(runs: Sequence[Seconds]) -> Seconds:
    return Seconds(*(statistics.median(side) for side in zip(*runs, strict=True)))


def expect(what: str, got: object, wanted: object) -> None:
    """A fast wrong answer does not count."""
    if got != wanted:
        raise SystemExit(f"wrong answer: {what}: {str(got)[:200]}, not {str(wanted)[:200]}")


@contextmanager
def fresh_rivals(cluster: Cluster) -> Iterator[Rivals]:
    """Each side starts with one Hive database."""
    with psycopg.connect(cluster.dsn(), autocommit=True) as admin:
        admin.execute("CREATE DATABASE rivals")
        rivals = Rivals(cluster.dsn("rivals"))
        rivals.run("CREATE EXTENSION metagraph")
        rivals.run("SELECT metagraph.create_tenant('default')")
        rivals.run(Path(__file__).with_name("baseline.sql").read_text())
        rivals.upsert([workload.document([workload.DATABASE])])
        yield rivals
        rivals.connection.close()
        admin.execute("DROP DATABASE rivals WITH (FORCE)")
