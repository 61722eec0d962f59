"""Size and latency under a steady stream of updates, with autovacuum at its defaults.

Autovacuum waits until a fifth of a table is dead. So the updates go to the tenant of a tenth of
the size, in which that happens within the period.
"""

import itertools
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from bench import workload
from bench.background import ticks
from bench.figures import GROWTH, MEGABYTES, MILLISECONDS, RATE, percentile_99
from bench.large import probes, storage
from bench.large.probes import Tenant
from bench.large.servers import HUNDREDTH, TENTH, Servers
from bench.report import Report, judged
from bench.session import Session, expect

INTERVALS = 10
CALLS_PER_SECOND = 100
COLUMNS_PER_CALL = 20
CALLS_PER_READ = 10
OWNERS = 100
SIZE_LIMIT, LOG_LIMIT, LATENCY_LIMIT = 1.05, 1.25, 1.25
VACUUMED = ["edgestore", "directory", "tx_log"]
HEADINGS = [
    *("Minute", "Entities updated", "Update", "99th percentile", "Read", "99th percentile"),
    *("Control", "Size without the log", "Log", f"Autovacuums so far: {', '.join(VACUUMED)}"),
]


class Interval(NamedTuple):
    seconds: float
    updates: list[float]
    reads: list[float]
    controls: list[float]
    data_bytes: int
    log_bytes: int
    autovacuums: list[float]  # For each table of the parts in VACUUMED.

    def cells(self) -> list[str]:
        return [
            RATE.show(COLUMNS_PER_CALL * len(self.updates) / self.seconds),
            *(
                MILLISECONDS.show(summary(samples))
                for samples in (self.updates, self.reads)
                for summary in (statistics.median, percentile_99)
            ),
            MILLISECONDS.show(statistics.median(self.controls)),
            MEGABYTES.show(self.data_bytes),
            MEGABYTES.show(self.log_bytes),
            ", ".join(f"{each:.3g}" for each in self.autovacuums),
        ]


def updates(tenant: Tenant, pick: random.Random) -> Iterator[float]:
    """Each gives some columns of a random table another owner, with a name of the same length."""
    visits: Counter[tuple[str, int]] = Counter()
    while True:
        table = tenant.any_table(pick)
        first = pick.randrange(0, tenant.catalog.columns, COLUMNS_PER_CALL)
        visits[table, first] += 1
        parent = workload.by_name("hive_table", workload.table_name(table))
        columns = [
            {
                "typeName": "hive_column",
                "attributes": {
                    "qualifiedName": workload.column_name(table, position),
                    "name": f"c{position}",
                    "type": "string",
                    "owner": f"t{(visits[table, first] + position) % OWNERS:02}",
                },
                "relationshipAttributes": {"table": parent},
            }
            for position in range(first, first + COLUMNS_PER_CALL)
        ]
        sql = "SELECT metagraph.upsert(%s::jsonb, tenant => %s)"
        seconds, [(response,)] = tenant.call(sql, workload.document(columns))
        expect("columns changed", len(response["mutatedEntities"]["UPDATE"]), COLUMNS_PER_CALL)
        yield seconds


def start_with_empty_log(session: Session, retention: float) -> None:
    """Or dropping the load's log would hide growth."""
    session.catch_up()
    session.run("SELECT metagraph.set_retention('0')")
    while session.value("SELECT has_more FROM metagraph.maintain()"):
        pass
    session.run("SELECT metagraph.set_retention(make_interval(secs => %s))", retention)
    session.run("VACUUM FULL metagraph_default.tx_log")
    session.settle()


def intervals(tenant: Tenant, control: Tenant, seconds: float) -> Iterator[Interval]:
    pick = random.Random(1)
    stream = updates(tenant, pick)
    before = storage.usage(tenant.session)
    for _ in range(INTERVALS):
        writes, reads, controls = [], [], []
        start = time.perf_counter()
        for number in ticks(CALLS_PER_SECOND):
            writes.append(next(stream))
            if number % CALLS_PER_READ == 0:
                reads.append(probes.read(tenant, pick))
                controls.append(probes.read(control, pick))
            if (taken := time.perf_counter() - start) >= seconds:
                break
        now = storage.usage(tenant.session)
        log = now["tx_log"].bytes
        data = sum(each.bytes for each in now.values()) - log
        runs = [(now[p].autovacuums - before[p].autovacuums) / now[p].tables for p in VACUUMED]
        yield Interval(taken, writes, reads, controls, data, log, runs)


def slowdown(past: Sequence[Interval], calls: Callable[[Interval], list[float]]) -> float:
    """The last third over the first, each relative to the control."""
    relative = [statistics.median(calls(each)) / statistics.median(each.controls) for each in past]
    third = len(past) // 3
    return statistics.median(relative[-third:]) / statistics.median(relative[:third])


def verdicts(past: Sequence[Interval]) -> Iterator[list[str]]:
    middle, last = past[len(past) // 2 - 1], past[-1]
    latency = "last third over first, relative to the control"
    for what, growth, limit in [
        ("Size without the log, end over middle", last.data_bytes / middle.data_bytes, SIZE_LIMIT),
        ("Log, end over middle", last.log_bytes / middle.log_bytes, LOG_LIMIT),
        (f"Median update, {latency}", slowdown(past, lambda each: each.updates), LATENCY_LIMIT),
        (f"Median read, {latency}", slowdown(past, lambda each: each.reads), LATENCY_LIMIT),
    ]:
        yield [what, GROWTH.show(growth), GROWTH.show(limit), judged(growth <= limit)]


def measure(servers: Servers, report: Report, minutes: float) -> None:
    tenant, control = (servers.loaded(divisor).tenant for divisor in (TENTH, HUNDREDTH))
    seconds = 60 * minutes / INTERVALS
    retention = seconds / 2
    start_with_empty_log(tenant.session, retention)
    usage = storage.usage(tenant.session)
    at_start = sum(each.bytes for part, each in usage.items() if part != "tx_log")
    report.paragraph("## Steady updates")
    report.paragraph(
        f"{tenant.catalog.entities:,} entities in {MEGABYTES.show(at_start)}, with a retention of"
        f" {retention:g} s. A call updates {COLUMNS_PER_CALL} columns of a random table. Times are"
        " medians. The control is the same read on a server without updates, and shows the"
        " machine's own changes of speed. Autovacuums are counted per table."
    )
    shown, kept = itertools.tee(intervals(tenant, control, seconds))
    report.table(
        HEADINGS,
        ([f"{number * seconds / 60:.3g}", *each.cells()] for number, each in enumerate(shown, 1)),
    )
    past = list(kept)
    report.table(["Flat means", "Growth", "Limit", "Verdict"], verdicts(past))
    report.paragraph(
        "Size is judged on the second half, because a table first grows by the dead rows that"
        " autovacuum waits for. Without a retention the log grows with every update, by design."
    )
    if idle := [
        part for part, runs in zip(VACUUMED, past[-1].autovacuums, strict=True) if runs < 1
    ]:
        report.paragraph(f"Autovacuum has not been through all of: {', '.join(idle)}.")
