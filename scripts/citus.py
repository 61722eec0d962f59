"""A private Citus cluster with the staged extension: a coordinator and two workers."""

import subprocess
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from scripts.cluster import Cluster, pg_config

# Its nodes find each other by the folders of their sockets, and open no port.
SETTINGS: Mapping[str, str | int] = {
    "shared_preload_libraries": "citus",
    "wal_level": "logical",
    "citus.node_conninfo": "sslmode=disable",
    "citus.enable_statistics_collection": "off",
    "citus.enable_unsupported_feature_messages": "off",
}

# Takes some tenant to the other worker, online, and returns a row if there was one. It spares
# those that track schemas, since DDL that meets a move is left to the background worker.
MOVE_ONE = """
SELECT citus_schema_move(schema_id, other.nodeid, 'auto')
FROM (SELECT schemaid AS schema_id, groupid FROM pg_dist_schema
      JOIN pg_class ON relnamespace = schemaid AND relname = 'access'
      JOIN pg_dist_shard ON logicalrelid = pg_class.oid JOIN pg_dist_placement USING (shardid)
      WHERE schemaid::regnamespace::text !~ 'tracking|column_lineage'
      ORDER BY random() LIMIT 1) AS tenant
JOIN pg_dist_node other ON other.groupid NOT IN (0, tenant.groupid)"""
CLEAN_UP = "CALL citus_cleanup_orphaned_resources()"


def is_installed() -> bool:
    return Path(pg_config("--sharedir"), "extension/citus.control").exists()


class Citus(ExitStack):
    """A `with` block starts it empty and stops it after."""

    def __init__(self, name: str, settings: Mapping[str, str | int]) -> None:
        super().__init__()
        self.nodes = [Cluster(f"{name}-{number}", {**SETTINGS, **settings}) for number in range(3)]
        self.coordinator, *self.workers = self.nodes

    def __enter__(self) -> "Citus":
        with ExitStack() as started:
            for node in self.nodes:
                started.enter_context(node)
                node.settings["citus.local_hostname"] = node.host()
                node.restart()
            self.push(started.pop_all())
        return self

    def create_database(self, name: str) -> None:
        """With both extensions, on every node."""
        for node in self.nodes:
            node.execute(f"CREATE DATABASE {name}")
            node.execute("CREATE EXTENSION citus", database=name)
        self.coordinator.execute(
            f"SELECT citus_set_coordinator_host('{self.coordinator.host()}', 5432)",
            *(f"SELECT citus_add_node('{node.host()}', 5432)" for node in self.workers),
            "CREATE EXTENSION metagraph",
            database=name,
            quiet=True,
        )

    @contextmanager
    def moving_tenants(self, database: str) -> Iterator[list[str]]:
        """Has a tenant on its way between the workers half the time. Each move adds an item."""
        moves: list[str] = []
        stop = threading.Event()

        def keep_moving() -> None:
            began = time.monotonic()
            while not stop.wait(max(time.monotonic() - began, 0.1)):
                began = time.monotonic()
                with suppress(subprocess.CalledProcessError):  # The tenant may have been dropped.
                    rows = self.coordinator.execute(
                        MOVE_ONE, CLEAN_UP, database=database, quiet=True
                    )
                    moves.extend(rows.splitlines())

        mover = threading.Thread(target=keep_moving)
        mover.start()
        try:
            yield moves
        finally:
            stop.set()
            mover.join()
