"""Writes the report of docs/performance.md and its chart, in build/bench."""

import argparse
from collections.abc import Callable, Collection, Iterator

from bench import (
    app,
    chart,
    gateway,
    hooks,
    ingest,
    janusgraph,
    lineage,
    memory,
    notify,
    openlineage,
    policies,
    reads,
    reshard,
    scale_out,
    search,
    sizes,
    syncs,
    tags,
    tracking,
    transfer,
    warehouse,
    writers,
)
from bench.lines import Line
from bench.report import Report
from bench.rivals import Rivals, fresh_rivals
from scripts.cluster import Cluster

# The measures of a group share a database. Search comes last in its own, because it adds tags.
GROUPS: list[dict[str, Callable[[Rivals, float], Iterator[Line]]]] = [
    {"ingest": ingest.measure},
    {"lineage": lineage.measure},
    {"reads": reads.measure},
    {"warehouse": warehouse.measure, "transfer": transfer.measure, "search": search.measure},
    {"syncs": syncs.measure},
    {"sizes": sizes.measure},
    {"memory": memory.measure},
    {"tags": tags.measure},
    {"writers": writers.measure},
    {"notify": notify.measure},
    {"reshard": reshard.measure},
    {"gateway": gateway.measure},
    {"app": app.measure},
    {"hooks": hooks.measure},
    {"tracking": tracking.measure},
    {"openlineage": openlineage.measure},
    {"policies": policies.measure},
    {"janusgraph": janusgraph.measure},
    {"data_sources": scale_out.measure_data_sources},
    {"citus": scale_out.measure_citus},
]
NAMES = [name for group in GROUPS for name in group]

# Compiling would only slow the recursive query.
SETTINGS = {"shared_buffers": "4GB", "max_wal_size": "8GB", "jit": "off"}


def measure(names: Collection[str], scale: float) -> Iterator[Line]:
    with Cluster("bench", SETTINGS) as cluster:
        cluster.demand_passwords(gateway.GROUP)
        for group in GROUPS:
            if chosen := [group[name] for name in group if name in names]:
                with fresh_rivals(cluster) as rivals:
                    for each in chosen:
                        yield from each(rivals, scale)


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench BENCH=", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(NAMES)}; default: all")
    parser.add_argument("--scale", type=float, default=1, help="shrinks the data, for a quick look")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"there is no measure called {unknown.pop()}")

    report = Report("report", SETTINGS, options.scale)
    picture = report.path.with_name("chart.svg")
    picture.unlink(missing_ok=True)
    report.paragraph("The baseline is the hand-made tables, unless the line names another.")
    try:
        report.compare(measure(options.names or NAMES, options.scale))
    finally:
        if report.lines:
            chart.draw(report.lines, picture)
            report.paragraph(f"![Each line's advantage over its baseline]({picture.name})")


main()
