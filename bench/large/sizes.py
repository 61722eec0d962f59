"""The same calls on a hundredth, a tenth and the whole of the catalog."""

from collections.abc import Iterator, Sequence
from functools import partial

from bench import workload
from bench.figures import GROWTH, MILLISECONDS, Figure, percentile_99
from bench.large import costs, probes
from bench.large.probes import Probe, Tenant
from bench.large.servers import FULL, HUNDREDTH, TENTH, Servers
from bench.report import Report, judged

GROWTH_LIMIT = 2


def prepared_for(probe: Probe, tenant: Tenant) -> Tenant:
    """Walks start cold, or a small tenant would have all its few families in the cache."""
    if probe in (probes.table_lineage, probes.column_lineage):
        leaf = workload.table_name(workload.word(tenant.catalog.tables - 1))
        dead_end = tenant.session.value("SELECT metagraph.ref('hive_table', %s)", leaf)
        tenant.session.empty_adjacency_cache(dead_end)
    return tenant


def rows(tenants: Sequence[Tenant], scale: float) -> Iterator[list[str]]:
    for what, probe in probes.probes(tenants[0].catalog).items():
        seconds = probes.sample(probe, [partial(prepared_for, probe, t) for t in tenants], scale)
        medians = [Figure.median(each) for each in seconds]
        tails = [Figure.of(percentile_99, each) for each in seconds]
        growth = max((each.over(medians[0]) for each in medians[1:]), key=lambda each: each.value)
        yield [
            f"{what}: median",
            *map(MILLISECONDS.show_with_spread, medians),
            GROWTH.show_with_spread(growth),
            judged(growth.value <= GROWTH_LIMIT),
        ]
        tail_growth = max(each.value for each in tails[1:]) / tails[0].value
        shown = [MILLISECONDS.show(each.value) for each in tails]
        yield ["99th percentile", *shown, GROWTH.show(tail_growth), ""]


def measure(servers: Servers, report: Report) -> None:
    loads = [servers.loaded(divisor) for divisor in (HUNDREDTH, TENTH, FULL)]
    tenants = [each.tenant for each in loads]
    sizes = [f"{each.catalog.tables:,} tables" for each in tenants]
    report.paragraph("## Sizes")
    report.table(["Cost", *sizes], costs.rows(loads))
    report.paragraph(
        "Each size has a server of its own, and they take turns. Growth is that of the slower of"
        " the larger two over the smallest. Walks start with an empty adjacency cache."
    )
    headings = ["Call", *sizes, "Growth", f"Within {GROWTH.show(GROWTH_LIMIT)}"]
    report.table(headings, rows(tenants, servers.scale))
