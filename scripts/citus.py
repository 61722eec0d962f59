"""A private Citus cluster with the staged extension: a coordinator and two workers."""

import subprocess
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from scripts.cluster import Cluster, pg_config, run_tool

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
            _execute(node.dsn(), f"CREATE DATABASE {name}")
            _execute(node.dsn(name), "CREATE EXTENSION citus")
        _execute(
            self.coordinator.dsn(name),
            f"SELECT citus_set_coordinator_host('{self.coordinator.host()}', 5432)",
            *(f"SELECT citus_add_node('{node.host()}', 5432)" for node in self.workers),
            "CREATE EXTENSION metagraph",
        )

    @contextmanager
    def moving_tenants(self, database: str) -> Iterator[list[str]]:
        """Keeps moving tenants between the workers. The list gains an item with each move."""
        moves: list[str] = []
        stop = threading.Event()
        dsn = self.coordinator.dsn(database)

        def keep_moving() -> None:
            while not stop.wait(0.05):
                with suppress(subprocess.CalledProcessError):  # The tenant may have been dropped.
                    moves.extend(
                        _execute(
                            dsn, "CALL citus_cleanup_orphaned_resources()", MOVE_ONE
                        ).splitlines()
                    )

        mover = threading.Thread(target=keep_moving)
        mover.start()
        try:
            yield moves
        finally:
            stop.set()
            mover.join()


def _execute(dsn: str, *statements: str) -> str:
    commands = (f"-c{each}" for each in statements)
    return run_tool(
        "psql", "-XqAt", "-vON_ERROR_STOP=1", "-d", dsn, *commands, stderr=subprocess.PIPE
    )
