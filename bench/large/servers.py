"""A server for each size, so that all can be probed in turns and none evicts another's buffers."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import NamedTuple

from bench.figures import Figure
from bench.large.catalog import Catalog
from bench.large.loading import create_tenant, fill
from bench.large.probes import Tenant
from bench.session import Session, expect
from bench.watch import watch
from scripts.cluster import Cluster

SHARDS = 16
FAMILIES = 2000
FAMILY_SIZE = 50
COLUMNS = 100
# What the full size is divided by.
HUNDREDTH, TENTH, FULL = 100, 10, 1

SETTINGS = {"shared_buffers": "512MB", "max_wal_size": "8GB", "jit": "off"}


class DisposableCluster(Cluster):
    """Its data is too large to keep for inspection."""

    def __exit__(self, *_: object) -> None:
        self._run("remove")


class Loaded(NamedTuple):
    tenant: Tenant
    rate: Figure
    wal_bytes: int


class Servers(ExitStack):
    """Each is started when it is first needed. All are removed at the end of a `with` block."""

    def __init__(self, scale: float) -> None:
        super().__init__()
        self.scale = scale
        self._loaded: dict[int, Loaded] = {}

    def connect(self, dsn: str) -> Session:
        return self.enter_context(closing(Session(dsn)))

    def start(self, name: str) -> Session:
        cluster = self.enter_context(DisposableCluster(f"large-{name}", SETTINGS))
        session = self.connect(cluster.dsn())
        session.run("CREATE EXTENSION metagraph")
        return session

    def loaded(self, divisor: int) -> Loaded:
        if divisor not in self._loaded:
            self._loaded[divisor] = self._load(divisor)
        return self._loaded[divisor]

    def _load(self, divisor: int) -> Loaded:
        catalog = Catalog(max(round(FAMILIES * self.scale / divisor), 1), FAMILY_SIZE, COLUMNS)
        print(f"Loading {catalog.entities:,} entities", file=sys.stderr)
        session = self.start(str(divisor))
        create_tenant(session, "default", SHARDS)
        start = session.wal_position()
        with (
            closing(Session(session.dsn)) as first,
            closing(Session(session.dsn)) as second,
            ThreadPoolExecutor() as threads,
        ):
            filling = threads.submit(fill, [first, second], "default", catalog)
            size = "SELECT pg_relation_size('metagraph_default.directory')"
            try:
                trace = watch(filling.done, lambda: session.value(size))
            finally:  # Or an interrupt would wait for the whole load.
                first.connection.cancel_safe()
                second.connection.cancel_safe()
            filling.result()
        session.catch_up()
        wal_bytes = session.wal_position() - start
        session.settle()
        stored = session.value("SELECT count(*) FROM metagraph_default.directory")
        expect("entities stored", stored, catalog.entities + 1)
        return Loaded(Tenant(session, "default", catalog), trace.rate(catalog.entities), wal_bytes)
