"""The writers of the stress test go on through kill -9 and a full disk, and lose nothing."""

import errno
import itertools
import os
import random
import subprocess
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psycopg
import pytest
from crash_support import is_dead, kill_process, kill_server
from psycopg import errors
from stress_support import SEED, WRITERS, Follower, Ledger, Writer, check_everything, prepare
from support import quick_and_long, value, wait_for

from scripts.cluster import Cluster

# A process that is killed loses nothing that it has written, synced or not.
SETTINGS = {"fsync": "off", "shared_preload_libraries": "metagraph", "max_wal_size": "64MB"}


def reconnect(dsn):
    def attempt():
        with suppress(psycopg.OperationalError):
            return psycopg.connect(dsn, autocommit=True)

    return wait_for(attempt, "the server")


class Rows(list):
    def fetchone(self):
        return self[0] if self else None


class Client:
    """A writer's connection that makes each call take effect once, as a careful client would.

    A call commits together with a receipt, which tells afterwards whether it did.
    """

    def __init__(self, dsn, outcomes):
        self.dsn, self.outcomes = dsn, outcomes
        self.connection = reconnect(dsn)
        self.writer = None
        self.is_dry = False

    @contextmanager
    def transaction(self, force_rollback):
        self.is_dry = force_rollback
        yield
        self.is_dry = False

    def execute(self, query, arguments):
        receipt, rows = uuid.uuid4(), None
        for attempt in itertools.count():
            try:
                if attempt and value(
                    self.connection, "SELECT true FROM receipts WHERE id = %s", receipt
                ):
                    self.outcomes["committed unheard"] += 1
                    return rows
                with self.connection.transaction(force_rollback=self.is_dry):
                    label = "SELECT set_config('metagraph.actor_label', %s, true)"
                    self.connection.execute(label, [self.writer.label])
                    rows = Rows(self.connection.execute(query, arguments))
                    self.connection.execute(
                        "INSERT INTO receipts SELECT %s"
                        " WHERE pg_current_xact_id_if_assigned() IS NOT NULL",
                        [receipt],
                    )
                return rows
            except psycopg.Error as error:
                if self.connection.closed:
                    self.outcomes["cut off"] += 1
                    self.connection = reconnect(self.dsn)
                elif isinstance(error, errors.DiskFull):
                    self.outcomes["disk full"] += 1
                    time.sleep(0.05)
                else:
                    raise


class Drill:
    def __init__(self, cluster):
        self.cluster, self.dsn = cluster, cluster.dsn()
        self.db = reconnect(self.dsn)
        self.db.execute("CREATE EXTENSION metagraph; CREATE TABLE receipts (id uuid PRIMARY KEY)")
        self.hub = prepare(self.db)
        self.ledger, self.outcomes, self.follower = Ledger(), Counter(), Follower(self.db)
        self.tasks = []

    def wait_for(self, condition, what):
        def holds():
            for task in self.tasks:
                if task.done():
                    task.result()
            return condition()

        wait_for(holds, what)

    def let_writers_work(self, calls):
        count = len(self.ledger.wrote) + calls
        self.wait_for(lambda: len(self.ledger.wrote) >= count, "the writers")
        self.follower.catch_up()

    def reconnect(self):
        self.db.close()
        self.db = reconnect(self.dsn)
        events, self.follower = self.follower.events, Follower(self.db)
        self.follower.events = events

    def run(self, rounds, bring_outage):
        chance, stop = random.Random(SEED), threading.Event()
        clients = [Client(self.dsn, self.outcomes) for _ in range(WRITERS)]
        with ThreadPoolExecutor(WRITERS) as pool:
            try:
                for number, client in enumerate(clients):
                    client.writer = Writer(number, client, self.hub, self.ledger)
                    self.tasks.append(pool.submit(client.writer.run, stop))
                for number in range(rounds):
                    self.db.execute("SELECT metagraph.reshard(%s)", [[8, 3, 1][number // 3 % 3]])
                    self.let_writers_work(chance.randint(1, 60))
                    bring_outage(number)
                    self.reconnect()
                    if number % 20 == 19:
                        assert self.db.execute("SELECT * FROM metagraph.verify()").fetchall() == []
            finally:
                stop.set()
        for task, client in zip(self.tasks, clients, strict=True):
            task.result()
            client.connection.close()
        print(f"{rounds} rounds, {len(self.ledger.wrote)} writes, {dict(self.outcomes)}")
        self.check()

    def check(self):
        status = "SELECT backlog = 0 AND last_error IS NULL FROM metagraph.maintenance"
        wait_for(lambda: value(self.db, status), "the worker")
        follower = Follower(self.db)
        follower.catch_up()
        # No position that anybody has read was given again.
        for heard, event in zip(self.follower.events, follower.events, strict=False):
            assert heard._replace(has_more=None) == event._replace(has_more=None)
        assert len(follower.events) >= len(self.follower.events)
        check_everything(self.db, self.ledger, follower)


@quick_and_long("rounds", 3, 200)
def test_kill_9(rounds):
    with Cluster("outages", SETTINGS) as cluster:
        drill = Drill(cluster)

        def kill(number):
            if number % 3 == 0:
                return kill_server(cluster, drill.db)
            kind = "metagraph worker" if number % 3 == 1 else "client backend"
            query = """SELECT pid FROM pg_stat_activity WHERE backend_type = %s
                       AND pid <> pg_backend_pid() AND datname = current_database()
                       ORDER BY backend_xid IS NULL"""
            kill_process(drill.db, wait_for(lambda: value(drill.db, query, kind), f"a {kind}"))

        drill.run(rounds, kill)
        assert drill.outcomes["cut off"] >= rounds
        assert cluster.log.read_text().count("automatic recovery in progress") == rounds


@pytest.fixture
def small_disk():
    """A server whose data and WAL lie on a file system of their own."""
    cluster = Cluster("small_disk", SETTINGS)
    cluster.dsn()  # Makes its folder.
    home = cluster.data.parent
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=400m", "tmpfs", home], check=False
    ).returncode:
        pytest.skip("it needs the right to mount a small file system")
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.stop(immediate=True)
        subprocess.run(["umount", home], check=True)


@contextmanager
def filled(folder):
    ballast = folder / "ballast"
    with (
        ballast.open("wb", buffering=0) as file,
        pytest.raises(OSError, match=os.strerror(errno.ENOSPC)),
    ):
        file.writelines(itertools.repeat(bytes(2**20)))
    try:
        yield
    finally:
        ballast.unlink()


@pytest.mark.long
def test_a_full_disk(small_disk):
    drill = Drill(small_disk)

    def fill(number):
        """In every other round the WAL needs a new file too, which brings the server down."""
        refused = drill.outcomes["disk full"] + 20
        backend = drill.db.info.backend_pid
        with filled(small_disk.data.parent):
            drill.wait_for(
                lambda: drill.outcomes["disk full"] >= refused or is_dead(backend), "refusals"
            )
            with suppress(psycopg.Error):
                while number % 2 == 1:
                    drill.db.execute(
                        "SELECT pg_logical_emit_message(false, 'x', repeat('x', 1000000))"
                    )
        if number % 2 == 1 or is_dead(backend):
            small_disk.stop(immediate=True)
            small_disk.start()

    drill.run(10, fill)
    assert drill.outcomes["disk full"] > 0
    assert drill.outcomes["cut off"] > 0
