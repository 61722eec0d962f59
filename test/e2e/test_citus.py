"""Tenants as distributed schemas, on a coordinator with two workers."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
import showcase
import test_stress
from psycopg import errors
from support import PATIENCE, value, wait_for
from test_stress import (  # noqa: F401
    hub,
    test_delete_gets_through_a_stream_of_linkers,
    test_fifteen_tags_and_labels_on_one_entity,
    test_tags_are_exact_after_every_race,
)

from scripts import citus

pytestmark = [
    pytest.mark.citus,
    pytest.mark.skipif(not citus.is_installed(), reason="this PostgreSQL has no Citus"),
]
numbers = itertools.count(1)
NODES = """SELECT array_agg(DISTINCT nodename) FROM citus_shards
           WHERE starts_with(table_name::text, 'metagraph_' || %s || '.')"""


@pytest.fixture(scope="module")
def nodes():
    with citus.Citus("citus", {"fsync": "off", "max_worker_processes": 32}) as running:
        yield running


@pytest.fixture
def cluster(nodes):
    return nodes.coordinator


@pytest.fixture
def database(nodes):
    name = f"test_{next(numbers)}"
    nodes.create_database(name)
    yield name
    for node in nodes.nodes:
        with psycopg.connect(node.dsn(), autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def create(db, tenant="default"):
    db.execute("SELECT metagraph.create_tenant(%s, 2, '{base}')", [tenant])


def move(db, tenant="default"):
    other = "SELECT min(nodeid) FROM pg_dist_node WHERE groupid > 0 AND nodename <> ALL (%s)"
    node = value(db, other, value(db, NODES, tenant))
    db.execute("SELECT citus_schema_move(%s, %s::int)", [f"metagraph_{tenant}", node])


@pytest.mark.parametrize("is_moving", [False, True], ids=["at rest", "moving"])
def test_the_stress_test(nodes, database, db, connect, is_moving):
    if not is_moving:
        return test_stress.test_stress(db, connect)
    with nodes.moving_tenants(database) as moves:
        test_stress.test_stress(db, connect)
    print(f"Citus moved it {len(moves)} times")
    assert len(moves) > 1


def test_tenants_spread_and_stay_whole(db):
    for tenant in "abcd":
        create(db, tenant)
    db.execute("SELECT metagraph.reshard(4, 'a'), metagraph.kcv_create_store('own', 'a')")
    places = [value(db, NODES, tenant) for tenant in "abcd"]
    assert ([len(each) for each in places], len({each[0] for each in places})) == ([1] * 4, 2)
    shells = """SELECT sum(pg_relation_size(oid)) FROM pg_class
                WHERE relkind = 'r' AND relnamespace = 'metagraph_a'::regnamespace"""
    assert value(db, shells) == 0
    assert value(db, "SELECT min(bytes) FROM metagraph.shards") > 0


def test_every_function_answers_alike_after_a_move(db):
    showcase.build(db)
    subjects = showcase.subjects(db)
    before = showcase.answers(db, subjects)
    move(db)
    assert showcase.answers(db, subjects) == before
    # Citus cannot drop a view by the name pg_temp.
    showcase.assert_in_working_order(db, subjects, skipped=["pg_temp"])


def test_one_commit_covers_two_nodes_and_the_callers_rows(db):
    for tenant in "ab":
        create(db, tenant)
    assert value(db, NODES, "a") != value(db, NODES, "b")
    db.execute("CREATE TABLE own (n int)")
    work = """INSERT INTO own VALUES (1);
              SELECT metagraph.link('x', tenant => t) FROM unnest('{a,b}'::text[]) t"""
    counts = """
        SELECT count(*) FROM own UNION ALL
        SELECT count(*) FROM metagraph.feed(tenant => 'a') WHERE qualified_name = 'x' UNION ALL
        SELECT count(*) FROM metagraph.search('x', tenant => 'b')"""
    with db.transaction(force_rollback=True):
        db.execute(work)
    assert db.execute(counts).fetchall() == [(0,)] * 3
    db.execute(work)
    wait_for(lambda: db.execute(counts).fetchall() == [(1,)] * 3, "the worker")


def test_a_call_sees_one_state_among_commits(db, connect):
    """verify() compares what many statements have read, so a commit between them would show."""
    create(db)
    stop = threading.Event()

    def write(connection):
        for number in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
            connection.execute("SELECT metagraph.delete(metagraph.link(%s))", [f"p{number % 5}"])

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(write, connect())
        try:
            for _ in range(30):
                assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []
        finally:
            stop.set()
    writer.result()
    assert value(db, "SELECT count(*) FROM metagraph.entities") > 10


@pytest.mark.parametrize(
    ("theirs", "ours", "conflicts"),
    [
        ("link('b', inputs => ARRAY[%s])", "delete(%s)", True),
        ("""patch(%s, '{"owner": "them"}')""", """patch(%s, '{"owner": "us"}')""", True),
        ("link('b', inputs => ARRAY[%s])", "link('c', inputs => ARRAY[%s])", False),
        ("link('b', inputs => ARRAY[%s])", "delete_types('\"PII\"'), %s", True),
    ],
)
def test_an_old_snapshot_conflicts_with_what_it_missed(db, connect, theirs, ours, conflicts):
    (guid,) = test_stress.make_datasets(db, ["a"], ["PII"])
    db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM metagraph.entities")
    connect().execute(f"SELECT metagraph.{theirs}", [guid])
    assert db.execute("SELECT attributes ->> 'owner' FROM metagraph.entities").fetchall() == [
        (None,)
    ]
    if conflicts:
        with pytest.raises(errors.SerializationFailure):
            db.execute(f"SELECT metagraph.{ours}", [guid])
    else:
        db.execute(f"SELECT metagraph.{ours}", [guid])


def test_lock_timeout_reaches_the_node(db, connect):
    (guid,) = test_stress.make_datasets(db, ["a"], ["PII"])
    edit = "SELECT metagraph.add_labels(%s, '{x}')"
    connect(autocommit=False).execute(edit, [guid])
    db.execute("SET lock_timeout = '50ms'")
    with pytest.raises(errors.LockNotAvailable):
        db.execute(edit, [guid])


def test_a_tenant_from_before_the_workers_can_be_distributed(db):
    create(db)
    db.execute(
        "SELECT citus_schema_undistribute('metagraph_default'); SELECT metagraph.link('before')"
    )
    assert value(db, NODES, "default") is None
    db.execute("SELECT citus_schema_distribute('metagraph_default')")
    db.execute("SELECT metagraph.link('between')")
    move(db)
    db.execute("SELECT metagraph.link('after')")
    assert value(db, "SELECT count(*) FROM metagraph.entities") == 3
    db.execute("SELECT metagraph.drop_tenant('default')")


def test_a_call_that_citus_sends_to_a_worker_says_what_to_do(db):
    create(db)
    db.execute("SELECT metagraph.link('a')")
    db.execute("CREATE TABLE jobs AS SELECT 'a' AS name")
    db.execute("SELECT create_distributed_table('jobs', 'name')")
    with pytest.raises(psycopg.Error, match="only on the coordinator"):
        db.execute("SELECT metagraph.ref('Process', name) FROM jobs")
    assert value(
        db, "WITH j AS MATERIALIZED (TABLE jobs) SELECT metagraph.ref('Process', name) FROM j"
    )


@pytest.mark.parametrize(
    "call",
    ["SELECT metagraph.upsert(document) FROM ({}) copies", "SELECT metagraph.load($${}$$)"],
    ids=["upsert", "load"],
)
def test_a_statement_is_not_fed_its_own_writes(db, call):
    test_stress.make_datasets(db, [f"d{n}" for n in range(1200)], ["PII"])
    copies = """
        SELECT jsonb_build_object('typeName', type_name, 'attributes', jsonb_build_object(
          'qualifiedName', qualified_name || ' copy', 'name', name)) AS document
        FROM metagraph.entities"""
    db.execute(f"SET statement_timeout = '{PATIENCE}s'")
    db.execute(call.format(copies))
    assert value(db, "SELECT count(*) FROM metagraph.entities") == 2400


def test_a_commit_gets_past_a_reader_that_waits_for_it(nodes, database, db, connect):
    """The reader queues on the worker behind a lock that waits for the writer."""
    (guid,) = test_stress.make_datasets(db, ["a"], ["PII"])
    db.execute("BEGIN; SELECT metagraph.link('b', ARRAY[metagraph.ref('DataSet', 'a')])")
    host = value(db, NODES, "default")[0]
    (node,) = (each for each in nodes.workers if each.host() == host)
    shard = value(
        db, "SELECT min(shard_name) FROM citus_shards WHERE shard_name ~ 'system_properties'"
    )
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
    with (
        psycopg.connect(node.dsn(database), autocommit=True) as watcher,
        psycopg.connect(node.dsn(database), autocommit=True) as locker,
        ThreadPoolExecutor() as pool,
    ):
        locker.execute("SET citus.enable_manual_changes_to_shards = on")
        locking = pool.submit(locker.execute, f"BEGIN; LOCK TABLE {shard}; COMMIT")
        wait_for(lambda: value(watcher, waiting) >= 1 or locking.done(), "the lock")
        assert not locking.done(), locking.exception()
        reading = pool.submit(value, connect(), "SELECT metagraph.get(%s)", guid)
        wait_for(lambda: value(watcher, waiting) >= 2, "the reader")
        db.execute("COMMIT")
        with pytest.raises(errors.SerializationFailure, match="could not wait any longer"):
            reading.result()


def test_measuring_a_table_runs_its_owners_code_as_the_owner(db, connect):
    db.execute("CREATE ROLE maker LOGIN; GRANT CREATE ON SCHEMA public TO maker")
    connect("maker").execute("""
        CREATE FUNCTION who() RETURNS int IMMUTABLE LANGUAGE plpgsql AS
          $$ BEGIN RAISE NOTICE 'as %', current_user; RETURN 1; END $$;
        CREATE TABLE mine (k int); CREATE INDEX ON mine ((k + who()));
        SELECT create_distributed_table('mine', NULL)""")
    maker, notices = connect("maker"), set()
    maker.add_notice_handler(lambda notice: notices.add(notice.message_primary))
    assert value(maker, "SELECT bytes FROM metagraph.table_size('mine')") > 0
    assert notices == {"as maker"}


def test_a_transaction_for_which_a_move_waits_does_not_wait_for_it(db, connect):
    test_stress.make_datasets(db, ["a"], ["PII"])
    db.execute(f"SET statement_timeout = '{PATIENCE}s'")
    watcher = connect()
    is_moving = "SELECT true FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 13"
    calls = ["reshard(8)", "grant_tenant('default', 'public', 'read')", "drop_tenant('default')"]
    with ThreadPoolExecutor() as pool, db.transaction():
        db.execute("SELECT metagraph.link('b')")
        moving = pool.submit(move, connect())
        wait_for(lambda: value(watcher, is_moving), "the move")
        db.execute("""SELECT metagraph.delete_types('"PII"')""")
        for call in calls:
            with pytest.raises(errors.SerializationFailure, match="is moving"), db.transaction():
                db.execute(f"SELECT metagraph.{call}")
    moving.result()
    assert value(db, "SELECT count(*) FROM metagraph.entities") == 2
