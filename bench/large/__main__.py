"""Writes the report on scale of docs/performance.md, in build/bench."""

import argparse

from bench.large import sizes, steady, tenants
from bench.large.servers import SETTINGS, Servers
from bench.report import Report

PARTS = ["sizes", "steady", "tenants"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench-large BENCH=", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(PARTS)}; default: all")
    parser.add_argument("--scale", type=float, default=1, help="shrinks the data, for a quick look")
    parser.add_argument("--minutes", type=float, default=20, help="of steady updates")
    options = parser.parse_args()
    if unknown := set(options.names) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    names = options.names or PARTS

    report = Report("large", SETTINGS, options.scale)
    with Servers(options.scale) as servers:
        if "sizes" in names:
            sizes.measure(servers, report)
        if "steady" in names:
            steady.measure(servers, report, options.minutes)
    if "tenants" in names:
        with Servers(options.scale) as servers:
            tenants.measure(servers, report)


main()
