"""Tables with their columns, a few a call; the space that they take; and the same again."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from bench import workload
from bench.figures import BYTES, RATE, Figure, portions
from bench.lines import Advantage, Limit, Line
from bench.rivals import OUR_UPSERT, THEIR_UPSERT, Rivals, in_turns
from bench.session import Session, expect

THEIR_RESEND = "SELECT resend(%s::jsonb)"
BYTES_OF_SCHEMA = """
    SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class
    WHERE relnamespace = %s::regnamespace AND relkind = 'r'"""


class Side(NamedTuple):
    session: Session
    schema: str
    upsert: str

    def stored_bytes(self) -> int:
        return int(self.session.value(BYTES_OF_SCHEMA, self.schema))


def add_searchable_tables(session: Rivals) -> None:
    """A second pair of hand-made tables, with the text index, for this session alone."""
    session.run("CREATE SCHEMA searchable; SET search_path = searchable")
    session.run_file("baseline.sql")
    session.run_file("baseline_search.sql")
    session.run_file("baseline_resend.sql")
    session.run(THEIR_UPSERT, workload.document([workload.DATABASE]))


def check_counts(sides: Sequence[Side], count: int) -> None:
    ours, *theirs = sides
    relations = [("metagraph.entities", "metagraph.relationships")]
    relations += [(f"{side.schema}.entity", f"{side.schema}.edge") for side in theirs]
    for entities, edges in relations:
        for relation, rows in [(entities, count + 1), (edges, count)]:
            expect(relation, ours.session.value(f"SELECT count(*) FROM {relation}"), rows)


def first_load(
    sides: Sequence[Side], documents: Sequence[str], count: int
) -> tuple[list[Figure], list[Figure]]:
    """Each side's rate, and its bytes per entity."""
    writers = [partial(side.session.time, side.upsert) for side in sides]
    seconds: list[list[float]] = [[] for _ in sides]
    sizes = [[side.stored_bytes()] for side in sides]
    rounds = portions(documents)
    for portion in rounds:
        for place, taken in enumerate(in_turns(writers, portion)):
            seconds[place] += taken
            sizes[place].append(sides[place].stored_bytes())
    sides[0].session.settle()

    def per_entity(side: Side, series: Sequence[int]) -> Figure:
        growth = [
            (after - before) / (count * len(portion) / len(documents))
            for (before, after), portion in zip(pairwise(series), rounds, strict=True)
        ]
        return Figure((side.stored_bytes() - series[0]) / count, growth)

    return [Figure.rate(count, each) for each in seconds], list(map(per_entity, sides, sizes))


def compare(sides: Sequence[Side], tables: int) -> Iterator[Line]:
    count = tables * (workload.COLUMNS + 1)
    documents = workload.table_documents("t", tables)
    (first, searchable, plain), sizes = first_load(sides, documents, count)
    check_counts(sides, count)
    what = f"Ingest {count:,} entities"
    yield Line(what, RATE, first, searchable, Advantage(0.8), "tables with a text index")
    yield Line(what, RATE, first, plain, None, "tables without one")

    what = "Bytes on disk per entity"
    yield Line(what, BYTES, sizes[0], sizes[1], Advantage(0.5), "tables with a text index")
    yield Line(what, BYTES, sizes[0], sizes[2], Advantage(0.5), "tables without one")

    resenders = [(sides[0].session, OUR_UPSERT), (sides[1].session, THEIR_RESEND)]
    seconds = in_turns([partial(session.time, call) for session, call in resenders], documents)
    again, theirs = (Figure.rate(count, each) for each in seconds)
    yield Line("Send the same again", RATE, again, first, Advantage(3), "our first load")
    yield Line("Send the same again", RATE, again, theirs)

    wal = in_turns([partial(session.wal_bytes, call) for session, call in resenders], documents)
    check_counts(sides, count)
    ours, theirs = (Figure.of(sum, each) for each in wal)
    yield Line("WAL of sending it again", BYTES, ours, theirs, Limit(0))


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    with closing(Rivals(rivals.dsn)) as searchable:
        add_searchable_tables(searchable)
        sides = [
            Side(rivals, "metagraph_default", OUR_UPSERT),
            Side(searchable, "searchable", THEIR_UPSERT),
            Side(rivals, "public", THEIR_UPSERT),
        ]
        yield from compare(sides, max(int(10_000 * scale), 100))
