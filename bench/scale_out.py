"""What it costs to have a tenant on another server: routing, a move, and Citus."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from bench import workload
from bench.figures import MILLISECONDS, RATE, Figure
from bench.gateway import ROLE, Client
from bench.lines import Advantage, Limit, Line, Overhead
from bench.rivals import OUR_UPSERT, Rivals, in_turns
from bench.session import Session, expect
from scripts import citus
from scripts.cluster import ROOT, pg_config, run_tool
from scripts.fleet import Fleet, address_of
from scripts.gateway import PROGRAM, Gateway

SETTINGS = {"shared_buffers": "1GB", "max_wal_size": "8GB"}
DATABASE = "spread"
COUNT = "SELECT count(*) FROM metagraph.entities"


def create_tenant(session: Session) -> None:
    session.run("SELECT metagraph.create_tenant('default')")
    session.run(OUR_UPSERT, workload.document([workload.DATABASE]))


def routing(fleet: Fleet, east: Session, calls: int) -> Line:
    """One tenant, through a gateway whose home is elsewhere and through one on its own server."""
    fleet.run_everywhere(f"CREATE ROLE {ROLE} LOGIN PASSWORD '{ROLE}'")
    east.run("SELECT metagraph.grant_tenant('default', %s, 'read')", ROLE)
    path = f"entity/guid/{east.value('SELECT guid FROM metagraph.entities')}/header"
    homes = [f"{address_of(fleet.servers[each])} dbname={DATABASE}" for each in ("local", "east")]
    with (
        Gateway(homes[0], ROOT / "build/gateway.log") as routed,
        Gateway(homes[1], ROOT / "build/gateway-direct.log") as direct,
    ):
        seconds = in_turns([Client(routed.url).time, Client(direct.url).time], [path] * calls)
    ours, theirs = map(Figure.median, seconds)
    return Line(
        "A header from another data source", MILLISECONDS, ours, theirs, Overhead(0.0001), "home"
    )


def moves(fleet: Fleet, east: Session, count: int) -> Line:
    for document in workload.table_documents("t", count // (workload.COLUMNS + 1)):
        east.run(OUR_UPSERT, document)
    east.settle()
    count = east.value(COUNT)
    environment = os.environ | {"PGPASSFILE": str(fleet.passfile)}
    home = f"{address_of(fleet.home)} dbname={DATABASE} user=postgres"

    def move(source: str) -> float:
        command = [str(PROGRAM), "tenant", "move", "default", "--to", source, "--db", home]
        start = time.perf_counter()
        subprocess.run(command, env=environment, check=True, capture_output=True)
        return time.perf_counter() - start

    def dump_and_restore(source: str) -> float:
        target = fleet.home.dsn()
        start = time.perf_counter()
        dump = [
            f"{pg_config('--bindir')}/pg_dump",
            "-n",
            "metagraph_default",
            fleet.servers[source].dsn(DATABASE),
        ]
        with subprocess.Popen(dump, stdout=subprocess.PIPE) as dumping:
            run_tool("psql", "-Xq1", "-vON_ERROR_STOP=1", "-f-", target, stdin=dumping.stdout)
        taken = time.perf_counter() - start
        run_tool(
            "psql",
            "-Xq",
            target,
            "-c",
            "SET client_min_messages = warning; DROP SCHEMA metagraph_default CASCADE",
        )
        return taken

    seconds = in_turns([move, dump_and_restore], ["west", "east"] * 2, per_turn=1)
    expect("entities", east.value(COUNT), count)
    ours, theirs = (Figure.rate(count * len(each), each) for each in seconds)
    return Line(
        f"Entities of a tenant of {count:,} that moves",
        RATE,
        ours,
        theirs,
        Limit(50_000),
        "pg_dump into psql",
    )


def measure_data_sources(_rivals: Rivals, scale: float) -> Iterator[Line]:
    with Fleet("bench", SETTINGS) as fleet:
        fleet.create_database(DATABASE)
        with closing(Session(fleet.home.dsn(DATABASE))) as home:
            home.run("SELECT metagraph.place_tenant('default', 'east')")
        with closing(Session(fleet.servers["east"].dsn(DATABASE))) as east:
            create_tenant(east)
            yield routing(fleet, east, max(int(4000 * scale), 200))
            yield moves(fleet, east, int(300_000 * scale))


def measure_citus(rivals: Rivals, scale: float) -> Iterator[Line]:
    if not citus.is_installed():
        print("Skipped: this PostgreSQL has no Citus.")
        return
    tables = int(5000 * scale)
    with citus.Citus("bench-citus", SETTINGS) as cluster:
        cluster.create_database(DATABASE)
        with closing(Session(cluster.coordinator.dsn(DATABASE))) as coordinator:
            create_tenant(coordinator)
            sides = [partial(each.time, OUR_UPSERT) for each in (coordinator, rivals)]
            for per_call, target in [(50, Advantage(0.5)), (workload.TABLES_PER_CALL, None)]:
                size = per_call * (workload.COLUMNS + 1)
                documents = workload.table_documents(f"t{size}_", tables, per_call)
                seconds = in_turns(sides, documents, per_turn=5)
                expect("entities", coordinator.value(COUNT), rivals.value(COUNT))
                ours, theirs = (
                    Figure.rate(tables * (workload.COLUMNS + 1), each) for each in seconds
                )
                yield Line(
                    f"Entities upserted through Citus, {size:,} a call",
                    RATE,
                    ours,
                    theirs,
                    target,
                    "one server",
                )
