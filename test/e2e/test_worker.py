"""The background worker, as an application and an administrator meet it."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest
from psycopg import errors

from scripts.cluster import ROOT, Cluster, run_tool

DEADLINE = 60
WORKERS = "FROM pg_stat_activity WHERE backend_type = 'metagraph worker'"


def one(db, query, *arguments):
    row = db.execute(query, arguments or None).fetchone()
    return row[0] if row else None


def wait_for(db, query, *arguments):
    """Returns the query's value once it is true."""
    deadline = time.monotonic() + DEADLINE
    while not (value := one(db, query, *arguments)):
        assert time.monotonic() < deadline, f"never true: {query} {arguments}"
        time.sleep(0.02)
    return value


def create_tenant(db, name="default"):
    db.execute("SELECT metagraph.create_tenant(%s, models => '{base}')", [name])


def put(db, name, tenant=None):
    db.execute(
        """SELECT metagraph.upsert(jsonb_build_object('typeName', 'DataSet', 'attributes',
             jsonb_build_object('qualifiedName', %s::text, 'name', 'n')), tenant => %s)""",
        [name, tenant],
    )


def load(db, count):
    db.execute(f"""SELECT metagraph.load($$ SELECT jsonb_build_object('typeName', 'DataSet',
        'attributes', jsonb_build_object('qualifiedName', 'd' || i, 'name', md5(i::text)))
        FROM generate_series(1, {count}) i $$)""")


def wait_until_numbered(db, tenant="default"):
    """Looks in the table, because reading the feed or a view would itself call the worker."""
    wait_for(db, f"SELECT count(*) = 0 FROM metagraph_{tenant}.tx_log WHERE g_key = 'p'")


def wait_for_shards(db, count):
    wait_for(db, "SELECT shards = %s FROM metagraph.tenants WHERE name = 'default'", count)


def wait_for_worker(db, database):
    return wait_for(db, f"SELECT pid {WORKERS} AND datname = %s", database)


def wait_for_no_worker(db, database):
    wait_for(db, f"SELECT count(*) = 0 {WORKERS} AND datname = %s", database)


def feed(db, tenant=None):
    query = "SELECT position, qualified_name FROM metagraph.feed(0, NULL, %s)"
    return db.execute(query, [tenant]).fetchall()


def problems(db):
    return db.execute("SELECT * FROM metagraph.verify()").fetchall()


def obstruct_a_move(db, action="RAISE lock_not_available"):
    """Starts a move in which each step runs `action`. By default the worker retries for ever."""
    load(db, 50)
    db.execute(f"""
        SELECT metagraph.reshard(2);
        CREATE FUNCTION obstacle() RETURNS trigger LANGUAGE plpgsql
          AS $$ BEGIN {action}; RETURN NULL; END $$;
        CREATE TRIGGER obstacle BEFORE INSERT ON metagraph_default.edgestore_1
          EXECUTE FUNCTION obstacle()""")


def session(server, database="postgres"):
    return psycopg.connect(server.dsn(database), autocommit=True)


def create_catalog(server, database, *, worker=True):
    with session(server) as admin:
        admin.execute(f"CREATE DATABASE {database}")
        if not worker:
            admin.execute(f"ALTER DATABASE {database} SET metagraph.worker = off")
    db = session(server, database)
    db.execute("CREATE EXTENSION metagraph; SET metagraph.worker = off")
    create_tenant(db)
    db.execute("RESET metagraph.worker")
    return db


@pytest.fixture
def quiet(db):
    """A connection to a tenant, whose calls start no worker."""
    db.execute("SET metagraph.worker = off")
    create_tenant(db)
    return db


@pytest.fixture
def admin(cluster):
    with session(cluster) as connection:
        yield connection


def test_a_commit_starts_it_and_it_leaves_when_idle(quiet, connect, database):
    db, listener = connect(), connect()
    listener.execute("LISTEN metagraph")
    with db.transaction(force_rollback=True):
        put(db, "undone")
    assert one(db, f"SELECT count(*) {WORKERS} AND datname = %s", database) == 0

    for position, name in enumerate("ab", 1):
        put(db, name)
        (notification,) = listener.notifies(timeout=DEADLINE, stop_after=1)
        assert (notification.channel, notification.payload) == ("metagraph", "")
        assert feed(quiet)[position - 1 :] == [(position, name)]
        if name == "a":
            wait_for_no_worker(db, database)


def test_positions_follow_commits(quiet, connect):
    slow, fast = connect(autocommit=False), connect()
    put(slow, "begun first")
    put(fast, "committed first")
    wait_until_numbered(quiet)
    assert feed(quiet) == [(1, "committed first")]
    slow.commit()
    wait_until_numbered(quiet)
    assert feed(quiet) == [(1, "committed first"), (2, "begun first")]


@pytest.mark.parametrize("read", ["SELECT metagraph.feed()", "TABLE metagraph.maintenance"])
def test_a_reader_calls_it_to_a_backlog(quiet, connect, read):
    put(quiet, "a")
    connect().execute(read)
    wait_until_numbered(quiet)


def test_one_commit_may_call_for_many_tenants(db):
    names = [f"t{number}" for number in range(35)]
    db.execute(
        "SELECT metagraph.create_tenant(t, models => '{}') FROM unnest(%s::text[]) t", [names]
    )
    db.execute("""SELECT metagraph.kcv_mutate('edgestore', 'k', '{c}', '{v}', tenant => name)
                  FROM metagraph.tenants""")
    for name in names:
        wait_until_numbered(db, name)


def test_two_consumers_get_each_event_once(quiet, connect):
    first, second = connect(autocommit=False), connect()
    load(quiet, 5)
    quiet.execute("SELECT metagraph.subscribe('reader'); SELECT metagraph.maintain()")
    consume = "SELECT array_agg(position) FROM metagraph.consume('reader', 2)"
    for end, taken, left in ((first.rollback, [1, 2], [1, 2]), (first.commit, [3, 4], [5])):
        assert one(first, consume) == taken
        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(one, second, consume)
            try:
                wait_for(quiet, "SELECT pg_blocking_pids(%s) <> '{}'", second.info.backend_pid)
            finally:
                end()
            assert waiting.result(DEADLINE) == left


def test_the_defaults_of_a_database_do_not_hinder_it(quiet, connect, database):
    db = connect()
    for setting in (
        "default_transaction_read_only = on",
        "default_transaction_isolation = serializable",
        "statement_timeout = 1",
        "search_path = nowhere",
        "role = pg_monitor",
    ):
        quiet.execute(f"ALTER DATABASE {database} SET {setting}")
    load(db, 500)
    db.execute("SELECT metagraph.reshard(2)")
    wait_for_shards(quiet, 2)
    assert len(feed(quiet)) == 500


def test_it_shows_its_task_and_survives_a_cancel(quiet, connect):
    db = connect()
    obstruct_a_move(quiet, "PERFORM pg_sleep(600) FROM public.asleep")
    quiet.execute("CREATE TABLE asleep AS SELECT 1")
    db.execute("TABLE metagraph.shards")
    pid = wait_for(db, f"SELECT pid {WORKERS} AND wait_event = 'PgSleep'")
    shown = db.execute(f"SELECT datname, state, query {WORKERS} AND pid = %s", [pid]).fetchone()
    assert shown == (db.info.dbname, "active", 'metagraph: tenant "default": resharding')
    assert one(quiet, "SELECT worker_pid FROM metagraph.maintenance") == pid

    quiet.execute("DELETE FROM asleep")
    quiet.execute("SELECT pg_cancel_backend(%s)", [pid])
    wait_for_shards(quiet, 2)
    assert one(quiet, "SELECT last_error FROM metagraph.maintenance") is None


@pytest.mark.parametrize(
    "statement",
    [
        "DROP DATABASE {0}",
        "CREATE DATABASE {0}_other TEMPLATE {0}",
        "ALTER DATABASE {0} RENAME TO {0}_other",
    ],
    ids=["drop", "copy", "rename"],
)
def test_it_gives_up_a_database_that_is_wanted(db, admin, database, statement):
    create_tenant(db)
    obstruct_a_move(db)
    db.close()
    wait_for_worker(admin, database)
    admin.execute(statement.format(database))
    admin.execute(f"DROP DATABASE IF EXISTS {database}_other")


@pytest.mark.parametrize(
    "statement", ["SELECT metagraph.drop_tenant('default')", "DROP EXTENSION metagraph"]
)
def test_what_it_works_on_can_be_dropped(db, database, statement):
    create_tenant(db)
    obstruct_a_move(db)
    wait_for_worker(db, database)
    db.execute(f"SET statement_timeout = '{DEADLINE}s'; {statement}")
    db.execute("DROP SCHEMA IF EXISTS metagraph_default CASCADE")
    db.execute("CREATE EXTENSION IF NOT EXISTS metagraph")
    create_tenant(db)
    put(db, "a")
    wait_until_numbered(db)
    assert feed(db) == [(1, "a")]
    assert one(db, "SELECT last_error FROM metagraph.maintenance") is None


def test_a_call_is_kept_while_the_list_of_tenants_is_locked(quiet, connect, database):
    writer, locker = connect(autocommit=False), connect(autocommit=False)
    put(writer, "a")
    locker.execute("LOCK metagraph.tenant_map")
    writer.commit()
    waiting = f"SELECT xact_start {WORKERS} AND datname = %s AND wait_event_type = 'Lock'"
    first_try = wait_for(quiet, waiting, database)
    wait_for(quiet, f"{waiting} AND xact_start > %s", database, first_try)
    locker.commit()
    wait_until_numbered(quiet)


def test_a_broken_tenant_stops_no_other(quiet, connect, cluster, database):
    db = connect()
    create_tenant(quiet, database)
    put(quiet, "waiting", database)
    quiet.execute(f"ALTER TABLE metagraph_{database}.sequencer RENAME TO mislaid")
    put(db, "a")
    error = "SELECT last_error FROM metagraph.maintenance WHERE tenant = %s"
    assert "sequencer is missing" in wait_for(db, error, database)
    put(db, "b")
    wait_until_numbered(quiet)
    assert db.execute("""SELECT tenant, backlog, last_position, last_error_at IS NOT NULL
                         FROM metagraph.maintenance ORDER BY 1""").fetchall() == [
        ("default", 0, 2, False),
        (database, 1, 0, True),
    ]
    assert cluster.log.read_text().count(f'metagraph worker: tenant "{database}": ') == 1

    quiet.execute(f"ALTER TABLE metagraph_{database}.mislaid RENAME TO sequencer")
    wait_for(db, f"SELECT ({error}) IS NULL", database)
    assert feed(db, database) == [(1, "waiting")]


@pytest.mark.parametrize("by", ["worker", "maintain"])
def test_an_error_clears_though_no_work_is_left(quiet, connect, by):
    quiet.execute("UPDATE metagraph.tenant_map SET last_error = 'the disk was full'")
    if by == "maintain":
        quiet.execute("SELECT metagraph.maintain()")
    reader = connect() if by == "worker" else quiet
    wait_for(reader, "SELECT last_error IS NULL FROM metagraph.maintenance")


def test_the_view_says_why_a_tenant_is_passed_over(quiet, connect):
    db = connect()
    put(quiet, "a")
    status = "SELECT backlog, last_error FROM metagraph.maintenance"
    quiet.execute("ALTER TABLE metagraph_default.directory DROP CONSTRAINT directory_pkey")
    assert db.execute(status).fetchone() == (1, 'a table of tenant "default" has no index')
    quiet.execute("ALTER TABLE metagraph_default.directory ADD PRIMARY KEY (type_id, vertex)")
    wait_for(db, "SELECT backlog = 0 AND last_error IS NULL FROM metagraph.maintenance")


def test_the_views_outlive_a_tenant_that_cannot_be_read(quiet):
    create_tenant(quiet, "other")
    quiet.execute("DROP TABLE metagraph_other.tx_log")
    rows = quiet.execute("SELECT backlog, last_error FROM metagraph.maintenance ORDER BY tenant")
    healthy, (backlog, error) = rows.fetchall()
    assert (healthy, backlog) == ((0, None), None)
    assert "tx_log" in error
    assert one(quiet, "SELECT count(DISTINCT tenant) FROM metagraph.shards") == 2


def test_it_applies_retention(quiet, connect):
    put(quiet, "a")
    quiet.execute("SELECT metagraph.maintain(); SELECT metagraph.set_retention('0')")
    wait_for(connect(), "SELECT dropped_position = 1 FROM metagraph.maintenance")
    with pytest.raises(errors.SnapshotTooOld):
        feed(quiet)
    assert one(quiet, "SELECT count(*) FROM metagraph.entities") == 1
    assert problems(quiet) == []


def test_it_splits_shards_that_have_grown(db):
    create_tenant(db)
    db.execute("SELECT metagraph.set_split_size(pg_size_bytes('1 MB'))")
    load(db, 6000)
    wait_for(db, "SELECT shards > 1 FROM metagraph.tenants")
    assert len(feed(db)) == 6000
    assert problems(db) == []


def test_a_long_writer_pauses_a_move(quiet, connect):
    db, writer = connect(), connect(autocommit=False)
    load(db, 100)
    put(writer, "slow")
    db.execute("SELECT metagraph.reshard(3)")
    wait_for(db, "SELECT bool_and(is_paused) FROM metagraph.shards")
    put(db, "other")
    wait_until_numbered(db)
    assert one(db, "SELECT max(progress) FROM metagraph.shards") == 0
    writer.commit()
    wait_for_shards(quiet, 3)
    assert one(db, "SELECT bool_or(is_paused) FROM metagraph.shards") is False
    assert one(db, "SELECT count(*) FROM metagraph.entities") == 102
    assert problems(db) == []


def test_a_pause_ends_with_the_move_that_was_called_off(quiet, connect):
    writer = connect(autocommit=False)
    writer.execute("SET metagraph.worker = off")
    put(writer, "slow")
    paused = "SELECT is_paused FROM metagraph.tenant_status()"
    quiet.execute("SELECT metagraph.reshard(3)")
    assert one(quiet, "SELECT has_more FROM metagraph.maintain()")
    assert one(quiet, paused)
    quiet.execute("SELECT metagraph.reshard(1)")
    writer.commit()
    quiet.execute("SELECT metagraph.reshard(2)")
    assert not one(quiet, paused)


def test_a_dump_in_the_middle_of_a_move(quiet, cluster, admin, database, tmp_path):
    load(quiet, 300)
    quiet.execute("SELECT metagraph.subscribe('reader', after => 0), metagraph.reshard(4)")
    assert one(quiet, "SELECT has_more FROM metagraph.maintain(100)")
    quiet.execute("SELECT metagraph.consume('reader', 299)")
    put(quiet, "pending")
    events = "SELECT change_id, changed_at, guid, new_values FROM metagraph.changes()"

    copy, dump = f"{database}_copy", tmp_path / "dump"
    admin.execute(f"CREATE DATABASE {copy}")
    run_tool("pg_dump", "-Fc", "-f", dump, cluster.dsn(database))
    run_tool("pg_restore", "-j", "2", "--exit-on-error", "-d", cluster.dsn(copy), dump)
    with session(cluster, copy) as restored:
        assert restored.execute(events).fetchall() == quiet.execute(events).fetchall()
        wait_for_shards(restored, 4)
        put(restored, "new")
        wait_until_numbered(restored)
        rest = restored.execute("SELECT position, qualified_name FROM metagraph.consume('reader')")
        assert rest.fetchall() == [feed(quiet)[-1], (301, "pending"), (302, "new")]
        assert problems(restored) == []
    admin.execute(f"DROP DATABASE {copy}")


def test_long_reads_stop_part_of_the_way(quiet):
    load(quiet, 20000)

    def rows_read():
        return one(
            quiet,
            """SELECT sum(seq_tup_read + coalesce(idx_tup_fetch, 0))
            FROM pg_stat_xact_user_tables WHERE schemaname = 'metagraph_default'""",
        )

    for call in ("changes()", "verify()"):
        with quiet.transaction():
            start = rows_read()
            quiet.execute(f"SELECT count(*) FROM metagraph.{call}")
            whole = rows_read() - start
            with pytest.raises(errors.QueryCanceled), quiet.transaction():
                quiet.execute(f"SET statement_timeout = 10; SELECT count(*) FROM metagraph.{call}")
            assert rows_read() - start - whole < whole


@pytest.fixture(scope="module")
def own_server():
    with Cluster("worker") as running:
        yield running


@pytest.fixture
def restart(own_server):
    """Gives a server with these settings, for one test. Its databases go afterwards."""

    def with_settings(**settings):
        own_server.settings = {"fsync": "off", "max_prepared_transactions": 1} | settings
        own_server.restart()
        return own_server

    yield with_settings
    with session(own_server) as admin:
        for (name,) in admin.execute("SELECT datname FROM pg_database WHERE oid >= 16384"):
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_preloaded_it_serves_every_database_after_a_restart(restart):
    server = restart()
    for name in ("off", "first", "second"):
        with create_catalog(server, name, worker=name != "off") as db:
            db.execute("SET metagraph.worker = off")
            put(db, name)
            db.execute("SELECT metagraph.reshard(2)")

    restart(shared_preload_libraries="metagraph", **{"metagraph.worker_interval": 1})
    for name in ("first", "second"):
        with session(server, name) as db:
            db.execute("SET metagraph.worker = off")
            wait_for_shards(db, 2)
            assert feed(db) == [(1, name)]
            # Nobody calls it, so this takes the launcher.
            db.execute("SELECT metagraph.set_retention('1 second')")
            wait_for(db, "SELECT dropped_position = 1 FROM metagraph.maintenance")

    with session(server, "off") as db:
        put(db, "another")
        status = db.execute("SELECT backlog, shards FROM metagraph.maintenance")
        assert status.fetchone() == (2, 1)
        assert one(db, "SELECT changes_numbered FROM metagraph.maintain()") == 2


@pytest.mark.parametrize(("mode", "preload"), [("smart", "metagraph"), ("fast", "")])
def test_it_holds_up_no_shutdown(restart, mode, preload):
    server = restart(shared_preload_libraries=preload)
    with create_catalog(server, "busy") as db:
        obstruct_a_move(db)
        wait_for_worker(db, "busy")
    logged = server.log.stat().st_size
    subprocess.run([ROOT / "scripts/server.sh", "stop", server.name, mode], check=True)
    server.start()
    assert b"database system was shut down at" in server.log.read_bytes()[logged:]
    with session(server, "busy") as db:
        db.execute("DROP FUNCTION obstacle CASCADE")
        wait_for(db, "SELECT shards = 2 FROM metagraph.maintenance")
        assert problems(db) == []


def test_without_a_free_slot_work_waits(restart):
    server = restart(max_worker_processes=1, max_logical_replication_workers=0)
    with create_catalog(server, "busy") as busy:
        obstruct_a_move(busy)
        wait_for_worker(busy, "busy")
    with create_catalog(server, "waiting") as db:
        put(db, "a")
        status = db.execute("SELECT backlog, worker_pid FROM metagraph.maintenance")
        assert status.fetchone() == (1, None)
        db.execute("DROP DATABASE busy")
        wait_for(db, "SELECT count(*) = 1 FROM metagraph.feed()")


def test_a_prepared_transaction_is_numbered_when_it_commits(restart):
    server = restart()
    with create_catalog(server, "two_phase") as db:
        db.execute("BEGIN")
        put(db, "prepared")
        db.execute("PREPARE TRANSACTION 'p'")
        put(db, "plain")
        wait_until_numbered(db)
        assert feed(db) == [(1, "plain")]
        wait_for(db, f"SELECT state = 'idle' {WORKERS}")
        db.execute("COMMIT PREPARED 'p'")
        wait_until_numbered(db)
        assert feed(db) == [(1, "plain"), (2, "prepared")]


def test_a_standby_serves_history_and_the_feed(restart):
    server = restart(shared_preload_libraries="metagraph")
    create_catalog(server, "copied", worker=False).close()
    standby = Cluster("worker_standby", server.settings | {"primary_conninfo": server.dsn()})
    subprocess.run([ROOT / "scripts/server.sh", "remove", standby.name], check=True)
    standby.dsn()  # Makes its folder.
    server.stop()
    data = standby.log.with_name("data")
    subprocess.run(["cp", "-a", server.log.with_name("data"), data], check=True)
    server.start()
    settings = data / "postgresql.conf"
    settings.write_text(settings.read_text().replace(f"/{server.name}/", f"/{standby.name}/"))
    (data / "standby.signal").touch()

    with ExitStack() as cleanup:
        standby.start()
        cleanup.callback(standby.stop, immediate=True)
        db = cleanup.enter_context(session(server, "copied"))
        load(db, 100)
        db.execute("SELECT metagraph.subscribe('reader'), metagraph.reshard(2)")
        db.execute("SELECT metagraph.maintain(20)")
        db.execute("""SELECT metagraph.patch(metagraph.ref('DataSet', 'd1'), '{"owner": "o"}')""")
        db.execute("SELECT metagraph.create_view('DataSet', 'datasets')")
        db.execute("CREATE TABLE replayed ()")

        replica = cleanup.enter_context(session(standby, "copied"))
        replica.execute("SET metagraph.worker = on")
        wait_for(replica, "SELECT to_regclass('replayed')")
        for question in (
            "SELECT * FROM metagraph.history(metagraph.ref('DataSet', 'd1'))",
            "SELECT metagraph.get(metagraph.ref('DataSet', 'd1'), as_of => now())",
            "SELECT * FROM metagraph.entities WHERE qualified_name = 'd1'",
            "SELECT * FROM datasets ORDER BY guid",
            "SELECT * FROM metagraph.changes()",
            "SELECT * FROM metagraph.feed()",
            "SELECT * FROM metagraph.peek('reader')",
            "SELECT backlog, last_position, target_shards, last_error FROM metagraph.maintenance",
            "SELECT store, shard, state, progress FROM metagraph.shards ORDER BY 1, 2",
        ):
            expected = db.execute(question).fetchall()
            assert expected
            assert replica.execute(question).fetchall() == expected
        assert problems(replica) == []
        with pytest.raises(errors.ReadOnlySqlTransaction):
            replica.execute("SELECT metagraph.consume('reader')")
        assert one(replica, f"SELECT count(*) {WORKERS}") == 0

        # Once promoted, it takes up the work by itself.
        replica.execute("SET metagraph.worker = off")
        db.execute("ALTER DATABASE copied RESET metagraph.worker; DROP TABLE replayed")
        wait_for(replica, "SELECT to_regclass('replayed') IS NULL")
        assert one(replica, "SELECT pg_promote()")
        wait_for_shards(replica, 2)
        assert len(feed(replica)) == 101


def test_it_merges_new_words_into_the_search_index_in_a_lull(db):
    db.execute("CREATE EXTENSION pgstattuple; SET metagraph.worker = off")
    create_tenant(db)
    put(db, "a")
    pending = "pending_tuples FROM pgstatginindex('metagraph_default.directory_words_idx')"
    assert one(db, f"SELECT {pending}") == 1
    db.execute("RESET metagraph.worker")
    put(db, "b")
    wait_for(db, f"SELECT 0 = {pending}")
