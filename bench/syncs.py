"""A sync of tables with their columns, and then the same again, beside a load."""

from collections.abc import Iterator
from typing import NamedTuple

from bench import workload
from bench.figures import BYTES, RATE, Figure
from bench.lines import Advantage, Line, Verdict
from bench.rivals import Rivals
from bench.session import expect

ROUNDS = 3
CRAWL = "SELECT document FROM crawl ORDER BY n"
LOAD = "SELECT metagraph.load(%s)"
SYNC = "SELECT metagraph.sync(%s, 'crawl')"


class Round(NamedTuple):
    load_seconds: float
    first_seconds: float
    first_wal: float
    again_seconds: float
    again_wal: float
    again_transaction_ids: float


def timed(rivals: Rivals, call: str, key: str, count: int) -> tuple[float, int]:
    """The seconds and WAL of a call whose report must count every entity under `key`."""
    rivals.settle()
    start = rivals.wal_position()
    seconds, answer = rivals.timed(call, CRAWL)
    expect(call, answer.fetchall()[0][0][key], count)
    return seconds, rivals.wal_position() - start


def play(rivals: Rivals, number: int, count: int) -> Round:
    rivals.move_to_new_tenant(f"loaded{number}")
    load, _ = timed(rivals, LOAD, "created", count)
    rivals.move_to_new_tenant(f"synced{number}")
    first, first_wal = timed(rivals, SYNC, "created", count)
    again, _ = timed(rivals, SYNC, "unchanged", count)
    with rivals.connection.transaction():
        again_wal = rivals.wal_bytes(SYNC, CRAWL)
        ids = rivals.value("SELECT count(pg_current_xact_id_if_assigned())")
    return Round(load, first, first_wal, again, again_wal, ids)


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    tables = int(10_000 * scale)
    count = tables * (workload.COLUMNS + 1)
    rivals.run("CREATE TABLE crawl (n bigint, document jsonb)")
    rivals.run(
        "INSERT INTO crawl SELECT n, d::jsonb FROM unnest(%s::text[]) WITH ORDINALITY t (d, n)",
        workload.table_documents("t", tables),
    )
    rounds = [play(rivals, number, count) for number in range(ROUNDS)]

    load = Figure.rate(ROUNDS * count, [each.load_seconds for each in rounds])
    first = Figure.rate(ROUNDS * count, [each.first_seconds for each in rounds])
    again = Figure.rate(ROUNDS * count, [each.again_seconds for each in rounds])
    yield Line(f"First sync of {count:,} entities", RATE, first, load, None, "`load`")
    yield Line("Sync with nothing to change", RATE, again, load, Advantage(1), "a first `load`")

    wal = Figure.of(max, [each.again_wal for each in rounds])
    ids = sum(each.again_transaction_ids for each in rounds)
    yield Line(
        "WAL of that",
        BYTES,
        wal,
        Figure.median([each.first_wal for each in rounds]),
        Verdict("0 B, and no transaction id", wal.value == ids == 0),
        "the first sync",
        f"{ids} transaction ids",
    )
