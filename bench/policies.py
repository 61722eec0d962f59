"""What a policy on data adds to pgbench -S, on two servers of its own."""

import re
import subprocess
from collections.abc import Iterator

from bench.figures import RATE, Figure
from bench.lines import Advantage, Line
from bench.rivals import Rivals
from bench.session import Session, expect
from scripts.cluster import Cluster, run_tool

TURNS = 60
TRANSACTIONS = 10_000
GUARD = """
    CREATE EXTENSION metagraph;
    SELECT metagraph.create_tenant('default', 1, '{postgres}');
    SELECT metagraph.track_schema('public');
    SELECT metagraph.create_types('{"classificationDefs": [{"name": "PII"}]}');
    SELECT metagraph.tag(metagraph.ref('pgbench_accounts'::regclass, 'filler'), 'PII');
    SELECT metagraph.create_policy('no-pii', 'deny', '{data-read}', '{analyst}', tags => '{PII}')"""
IS_DENIED = """SELECT NOT allowed FROM metagraph.explain_access(
                 'analyst', metagraph.ref('pgbench_accounts'::regclass), 'data-read')"""


def pgbench(*arguments: str) -> str:
    return run_tool("pgbench", *arguments, stderr=subprocess.STDOUT)


def rate(cluster: Cluster, protocol: str, transactions: int) -> float:
    report = pgbench("-Sn", f"-M{protocol}", f"-t{transactions}", cluster.dsn(user="analyst"))
    return float(re.findall(r"tps = ([\d.]+)", report)[0])


def fill(cluster: Cluster) -> Session:
    pgbench("-i", "-s10", cluster.dsn())
    session = Session(cluster.dsn())
    session.run("CREATE ROLE analyst LOGIN; GRANT SELECT ON ALL TABLES IN SCHEMA public TO analyst")
    return session


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    settings = {"shared_buffers": "512MB"}
    preloaded = settings | {"shared_preload_libraries": "metagraph"}
    with Cluster("guarded", preloaded) as guarded, Cluster("unguarded", settings) as plain:
        session = fill(plain)
        session.run("VACUUM ANALYZE")
        session.run("CHECKPOINT")
        session.close()
        session = fill(guarded)
        session.run(GUARD)
        expect("the policy holds", session.value(IS_DENIED), True)
        session.settle()
        session.close()
        for protocol in ("simple", "prepared"):
            rates: dict[Cluster, list[float]] = {guarded: [], plain: []}
            for turn in range(TURNS):
                for cluster in (guarded, plain) if turn % 2 else (plain, guarded):
                    rates[cluster].append(rate(cluster, protocol, int(TRANSACTIONS * scale)))
            yield Line(
                f"`pgbench -S -M {protocol}` under a policy on data",
                RATE,
                Figure.median(rates[guarded]),
                Figure.median(rates[plain]),
                Advantage(0.97),
                "a server without metagraph",
            )
