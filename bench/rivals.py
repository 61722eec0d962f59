"""A database that holds both a tenant and the hand-made tables, and turns between them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from bench import workload
from bench.session import Session
from scripts.cluster import Cluster

OUR_UPSERT = "SELECT metagraph.upsert(%s::jsonb)"
THEIR_UPSERT = "SELECT upsert(%s::jsonb)"

# Turns are short, so that a slow moment of the machine falls on all sides alike.
CALLS_PER_TURN = 20
TRIALS = 9  # PostgreSQL may settle on a plan only after five calls.

Item = TypeVar("Item")


def in_turns(
    sides: Sequence[Callable[[Item], float]], items: Sequence[Item], per_turn: int = CALLS_PER_TURN
) -> list[list[float]]:
    """Gives every item to every side. Returns what each side measured."""
    samples: list[list[float]] = [[] for _ in sides]
    for start in range(0, len(items), per_turn):
        for side, measured in zip(sides, samples, strict=True):
            measured.extend(side(item) for item in items[start : start + per_turn])
    return samples


def fastest(candidates: Sequence[Callable[[Item], float]], item: Item) -> int:
    """The place of the candidate that the baseline should use."""
    best = [min(each) for each in in_turns(candidates, [item] * TRIALS, per_turn=1)]
    return best.index(min(best))


class Rivals(Session):
    def run_file(self, name: str) -> None:
        self.run(Path(__file__).with_name(name).read_text())

    def upsert(self, documents: Sequence[str]) -> list[list[float]]:
        """Our seconds and theirs for each document, which has a transaction of its own."""
        return in_turns([partial(self.time, sql) for sql in (OUR_UPSERT, THEIR_UPSERT)], documents)

    def guids(self, table: str) -> tuple[object, object]:
        """Ours and theirs."""
        name = workload.table_name(table)
        return (
            self.value("SELECT metagraph.ref('hive_table', %s)", name),
            self.value("SELECT guid FROM entity WHERE qualified_name = %s", name),
        )

    def move_to_new_tenant(self, name: str) -> None:
        self.run("SELECT metagraph.create_tenant(%s)", name)
        self.run("SELECT set_config('metagraph.tenant', %s, false)", name)
        self.run(OUR_UPSERT, workload.document([workload.DATABASE]))


@contextmanager
def fresh_rivals(cluster: Cluster) -> Iterator[Rivals]:
    """Each side starts with one Hive database."""
    with closing(Session(cluster.dsn())) as admin:
        admin.run("CREATE DATABASE rivals")
        with closing(Rivals(cluster.dsn("rivals"))) as rivals:
            rivals.run("CREATE EXTENSION metagraph")
            rivals.move_to_new_tenant("default")
            rivals.run_file("baseline.sql")
            rivals.run(THEIR_UPSERT, workload.document([workload.DATABASE]))
            yield rivals
        admin.run("DROP DATABASE rivals WITH (FORCE)")
