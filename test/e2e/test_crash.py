"""kill -9 of the worker or of a whole private server, in the middle of work."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psycopg
import pytest
from crash_support import kill_process, kill_server
from psycopg.types.json import Jsonb
from support import value, wait_for

from scripts.cluster import Cluster

WRITERS = 2
TABLES = """
    SELECT jsonb_build_object('typeName', 'hive_table', 'attributes', jsonb_build_object(
      'qualifiedName', '{prefix}' || n, 'name', 'x', 'db', jsonb_build_object(
        'typeName', 'hive_db', 'uniqueAttributes', jsonb_build_object('qualifiedName', 'db'))))
    FROM generate_series(1, {count}) n"""
FEED = "SELECT position, change_id, action, qualified_name FROM metagraph.feed(0, 1000000)"

# Holds the second step of a move after it has moved its cells. A crash empties the unlogged table.
HOLD_A_STEP = """
    CREATE UNLOGGED TABLE holding ();
    CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
      PERFORM pg_sleep(600) FROM public.holding;
      RETURN NEW;
    END $$;
    CREATE TRIGGER hold BEFORE UPDATE ON metagraph_default.system_properties FOR EACH ROW
    WHEN (OLD.g_column = 'move' AND OLD.g_value <> '') EXECUTE FUNCTION hold()"""


class Server:
    """A private server, and what it has told its clients."""

    def __init__(self, cluster):
        self.cluster = cluster
        self.dsn = cluster.dsn()
        self.db = self.connect()
        self.numbers = itertools.count()
        self.acknowledged = set()
        self.in_doubt = set()
        self.feed = []

    def connect(self):
        with suppress(psycopg.OperationalError):
            return psycopg.connect(self.dsn, autocommit=True)

    def write_until_crash(self):
        with self.connect() as connection, suppress(psycopg.OperationalError):
            while True:
                name = f"w{next(self.numbers)}"
                db = {"typeName": "hive_db", "uniqueAttributes": {"qualifiedName": "db"}}
                attributes = {"qualifiedName": name, "name": name, "db": db}
                self.in_doubt.add(name)
                table = Jsonb({"typeName": "hive_table", "attributes": attributes})
                connection.execute("SELECT metagraph.upsert(%s)", [table])
                self.acknowledged.add(name)
                self.in_doubt.remove(name)

    def load_until_crash(self):
        query = TABLES.format(prefix="lost", count=4000)
        query += " WHERE n < 4000 OR pg_sleep(600 + 0 * n) IS NULL"
        with self.connect() as connection, pytest.raises(psycopg.OperationalError):
            connection.execute("SELECT metagraph.load(%s)", [query])

    def wait_for_commits(self):
        count = len(self.acknowledged) + 30
        wait_for(lambda: len(self.acknowledged) >= count, "the writers")

    def wait_for_sleeper(self, backend_type):
        query = """SELECT pid FROM pg_stat_activity
                   WHERE backend_type = %s AND wait_event = 'PgSleep' AND backend_xid IS NOT NULL"""
        wait_for(lambda: value(self.db, query, backend_type), f"a {backend_type} that has written")

    def kill_worker(self):
        query = "SELECT pid FROM pg_stat_activity WHERE backend_type = 'metagraph worker'"
        kill_process(self.db, wait_for(lambda: value(self.db, query), "the worker"))

    def kill_server(self):
        kill_server(self.cluster, self.db)

    def crash(self, kill, bring_about):
        with ThreadPoolExecutor(WRITERS + 1) as pool:
            try:
                tasks = [pool.submit(self.write_until_crash) for _ in range(WRITERS)]
                self.wait_for_commits()
                tasks += bring_about(pool)
                self.feed = self.db.execute(FEED).fetchall()
                kill(self)
            except BaseException:
                self.cluster.stop(immediate=True)  # Or the writers would never end.
                raise
        for task in tasks:
            task.result()
        self.db.close()
        self.db = wait_for(self.connect, "recovery")

    def check(self, shards):
        db = self.db
        if "shared_preload_libraries" not in self.cluster.settings:
            db.execute("SELECT metagraph.ref('hive_db', 'db')")
        # This view does not start a worker.
        wait_for(lambda: value(db, "SELECT shards FROM metagraph.tenants") == shards, "the move")
        wait_for(lambda: value(db, "SELECT backlog FROM metagraph.maintenance") == 0, "the feed")
        assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []

        names = sorted(value(db, "SELECT array_agg(qualified_name) FROM metagraph.entities"))
        assert set(names) - self.in_doubt == self.acknowledged
        linked = "SELECT array_agg(from_qualified_name) FROM metagraph.relationships"
        assert sorted([*value(db, linked), "db"]) == names

        feed = db.execute(FEED).fetchall()
        assert [event[0] for event in feed] == list(range(1, len(feed) + 1))
        assert feed[: len(self.feed)] == self.feed
        assert sorted(name for *_, action, name in feed if action == "ENTITY_CREATE") == names


@pytest.mark.parametrize(
    ("kill", "preloaded"),
    [(Server.kill_worker, True), (Server.kill_server, True), (Server.kill_server, False)],
    ids=["worker", "server", "server_without_preloading"],
)
def test_crash(kill, preloaded):
    settings = {"fsync": "on"} | ({"shared_preload_libraries": "metagraph"} if preloaded else {})
    with Cluster("crash", settings) as cluster:
        server = Server(cluster)
        server.db.execute("CREATE EXTENSION metagraph")
        server.db.execute("SELECT metagraph.create_tenant('default', models => '{hive}')")
        hub = {"qualifiedName": "db", "name": "db", "clusterName": "c"}
        value(
            server.db,
            "SELECT metagraph.upsert(%s)",
            Jsonb({"typeName": "hive_db", "attributes": hub}),
        )
        value(server.db, "SELECT metagraph.load(%s)", TABLES.format(prefix="t", count=3000))
        server.acknowledged |= {"db", *(f"t{n}" for n in range(1, 3001))}
        server.db.execute(HOLD_A_STEP)

        def mid_reshard(_pool):
            server.db.execute("INSERT INTO holding DEFAULT VALUES")
            server.db.execute("SELECT metagraph.reshard(8)")
            server.wait_for_sleeper("metagraph worker")
            assert 0 < value(server.db, "SELECT progress FROM metagraph.tenant_status()") < 1
            return []

        server.crash(kill, mid_reshard)
        server.check(shards=8)

        def mid_load(pool):
            loading = pool.submit(server.load_until_crash)
            server.wait_for_sleeper("client backend")
            server.db.execute("SELECT metagraph.reshard(3)")
            paused = "SELECT is_paused FROM metagraph.tenant_status()"
            wait_for(lambda: value(server.db, paused), "the move to pause")
            server.wait_for_commits()
            return [loading]

        server.crash(kill, mid_load)
        server.check(shards=3)
        server.db.close()
        assert cluster.log.read_text().count("automatic recovery in progress") == 2
