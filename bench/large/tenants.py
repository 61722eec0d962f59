"""Calls on a tenant that is alone in its database, and on one among a thousand in use."""

import random
import sys
from collections.abc import Iterator, Sequence

from bench.background import steadily
from bench.figures import MILLISECONDS, Figure, percentile_99
from bench.large import probes
from bench.large.catalog import Catalog
from bench.large.loading import create_tenant, fill
from bench.large.probes import Tenant
from bench.large.servers import Servers
from bench.lines import Advantage, Line
from bench.report import Report
from bench.session import Session

TENANTS = 1000
CATALOG = Catalog(families=1, family_size=10, columns=20)
NEIGHBOURS_CALLS_PER_SECOND = 20
SLOWDOWN_LIMIT = 1.25


def populate(session: Session, names: Sequence[str]) -> None:
    for name in names:
        create_tenant(session, name, shards=1)
        fill([session], name, CATALOG)
    # Not settle(), whose view would lock the tables of all tenants in one transaction.
    session.run("VACUUM ANALYZE")
    session.run("CHECKPOINT")


def lines(servers: Servers, names: Sequence[str]) -> Iterator[Line]:
    lonely, crowded = servers.start("alone"), servers.start("crowded")
    populate(lonely, names[:1])
    populate(crowded, names)
    # New connections, since those that made the tenants have seen all their tables.
    alone = Tenant(servers.connect(lonely.dsn), names[0], CATALOG)
    staying = Tenant(servers.connect(crowded.dsn), names[0], CATALOG)
    hopper, neighbours = servers.connect(crowded.dsn), servers.connect(crowded.dsn)
    hops, visits = random.Random(1), random.Random(2)
    sides = [lambda: alone, lambda: staying, lambda: Tenant(hopper, hops.choice(names), CATALOG)]

    def use_a_neighbour() -> None:
        probe = visits.choice([probes.update, probes.read])
        probe(Tenant(neighbours, visits.choice(names[1:]), CATALOG), visits)

    for what, probe in probes.probes(CATALOG).items():
        with steadily(use_a_neighbour, NEIGHBOURS_CALLS_PER_SECOND) as kept_rate:
            baseline, *seconds = probes.sample(probe, sides, servers.scale)
            busy = f"the others got {kept_rate():.0f} calls/s"
        manners = [("in one tenant", Advantage(1 / SLOWDOWN_LIMIT)), ("hopping", None)]
        for (manner, target), ours in zip(manners, seconds, strict=True):
            tail, tail_alone = (MILLISECONDS.show(percentile_99(each)) for each in (ours, baseline))
            medians = Figure.median(ours), Figure.median(baseline)
            note = f"99th percentile {tail}, alone {tail_alone}; {busy}"
            yield Line(f"{what}, {manner}", MILLISECONDS, *medians, target, note=note)


def measure(servers: Servers, report: Report) -> None:
    names = [f"t{number}" for number in range(max(int(TENANTS * servers.scale), 2))]
    print(f"Making {len(names):,} tenants", file=sys.stderr)
    report.paragraph("## Tenants")
    report.paragraph(
        f"{len(names):,} tenants of {CATALOG.entities} entities share a database, while another"
        " connection reads and updates them at random. The baseline is one such tenant alone on a"
        " server. A hopping connection picks a tenant at random for each call."
    )
    report.compare(lines(servers, names))
