"""Prints the table of docs/performance.md."""

import argparse

from bench import (
    gateway,
    hooks,
    ingest,
    lineage,
    memory,
    notify,
    openlineage,
    report,
    reshard,
    search,
    sizes,
    syncs,
    tags,
    tracking,
    transfer,
    writers,
)
from bench.rivals import fresh_rivals
from scripts.cluster import Cluster

MEASURES = {
    "ingest": ingest.measure,
    "syncs": syncs.measure,
    "lineage": lineage.measure,
    "search": search.measure,
    "sizes": sizes.measure,
    "memory": memory.measure,
    "tags": tags.measure,
    "writers": writers.measure,
    "notify": notify.measure,
    "reshard": reshard.measure,
    "gateway": gateway.measure,
    "transfer": transfer.measure,
    "hooks": hooks.measure,
    "tracking": tracking.measure,
    "openlineage": openlineage.measure,
}

# Compiling would only slow the recursive query.
SETTINGS = {"shared_buffers": "4GB", "max_wal_size": "8GB", "jit": "off"}


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench BENCH=", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(MEASURES)}; default: all")
    parser.add_argument("--scale", type=float, default=1, help="shrinks the data, for a quick look")
    options = parser.parse_args()
    if unknown := set(options.names) - set(MEASURES):
        parser.error(f"there is no measure called {unknown.pop()}")

    with Cluster("bench", SETTINGS) as cluster:
        cluster.demand_passwords(gateway.GROUP)
        print(report.heading())
        for name in options.names or MEASURES:
            with fresh_rivals(cluster) as rivals:
                for line in MEASURES[name](rivals, options.scale):
                    print(report.row(line.cells()), flush=True)


main()
