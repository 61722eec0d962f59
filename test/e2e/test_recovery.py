"""A standby, a recovery to a point in time and pg_upgrade all give the same catalog."""

import subprocess

import psycopg
import pytest
import showcase
from psycopg import errors
from showcase import CALLS, READS
from support import copy_server, value, wait_for

from scripts.cluster import Cluster, other_server

PRELOADED = {"fsync": "off", "shared_preload_libraries": "metagraph"}


@pytest.fixture
def cluster():
    with Cluster("recovery", PRELOADED | {"wal_keep_size": "256MB"}) as running:
        yield running


@pytest.fixture
def db(cluster):
    with connect_to(cluster) as connection:
        connection.execute("CREATE EXTENSION metagraph")
        showcase.build(connection)
        connection.execute("""SELECT metagraph.create_policy(
            'no-pii', 'deny', '{data-read}', '{showcase_reader}', tags => '{PII}')""")
        settle(connection)
        yield connection


def connect_to(server, role="postgres"):
    return psycopg.connect(server.dsn(user=role), autocommit=True)


def settle(db):
    wait_for(lambda: value(db, "SELECT backlog FROM metagraph.maintenance") == 0, "the worker")


def assert_same(server, subjects, expected):
    with connect_to(server) as db, connect_to(server, "showcase_reader") as reader:
        assert showcase.answers(db, subjects) == expected
        with pytest.raises(errors.InsufficientPrivilege, match="no-pii"):
            reader.execute("TABLE app.directory")


def test_a_standby_reads_and_takes_over(cluster, db, start_standby):
    subjects, standby = showcase.subjects(db), start_standby()
    assert_same(standby, subjects, showcase.answers(db, subjects))
    with connect_to(standby) as copy:
        for call in READS:
            assert isinstance(outcome := call.try_out(copy, subjects), list), f"{call}: {outcome}"
        for call in CALLS:
            if call.writes and call.level != "none":
                outcome = call.try_out(copy, subjects)
                assert isinstance(outcome, errors.ReadOnlySqlTransaction), f"{call}: {outcome}"

        # Work that the old server leaves undone.
        db.execute("BEGIN; LOCK metagraph_default.sequencer")
        with connect_to(cluster) as writer:
            writer.execute("SELECT metagraph.link('pending'); SELECT metagraph.reshard(3)")
        arrived = "SELECT count(*) FROM metagraph.entities WHERE name = 'pending'"
        wait_for(lambda: value(copy, arrived), "replay")
        numbered = "SELECT count(*) FROM metagraph.feed(0, NULL) WHERE qualified_name = 'pending'"
        assert value(copy, numbered) == 0

        assert value(copy, "SELECT pg_promote()")
        # Neither of these calls a worker.
        wait_for(lambda: value(copy, "SELECT shards FROM metagraph.tenants") == 3, "the move")
        wait_for(lambda: value(copy, numbered) == 1, "the feed")
        showcase.assert_in_working_order(copy, subjects)


def test_recovery_to_a_point_in_time(cluster, db):
    restored = Cluster("restored", cluster.settings)
    copy_server(cluster, restored)
    db.execute("SELECT metagraph.link('kept'); SELECT metagraph.reshard(3)")
    wait_for(lambda: value(db, "SELECT shards FROM metagraph.tenants") == 3, "the move")
    settle(db)
    subjects = showcase.subjects(db)
    expected = showcase.answers(db, subjects)
    db.execute("SELECT pg_create_restore_point('before')")
    db.execute("SELECT metagraph.link('lost')")
    db.execute("SELECT metagraph.drop_tenant('default')")
    db.execute("SELECT pg_switch_wal()")

    (restored.data / "recovery.signal").touch()
    subprocess.run(
        ["chown", f"--reference={cluster.data}", restored.data / "recovery.signal"], check=True
    )
    restored.settings |= {
        "restore_command": f"cp ../../{cluster.name}/data/pg_wal/%f %p",
        "recovery_target_name": "before",
        "recovery_target_action": "promote",
    }
    try:
        restored.start()
        with connect_to(restored) as copy:
            wait_for(lambda: not value(copy, "SELECT pg_is_in_recovery()"), "the recovery")
            assert_same(restored, subjects, expected)
            showcase.assert_in_working_order(copy, subjects)
    finally:
        restored.stop(immediate=True)


@pytest.mark.long
def test_pg_upgrade(cluster, db):
    subjects = showcase.subjects(db)
    expected = showcase.answers(db, subjects)
    old_programs = value(db, "SELECT setting FROM pg_config WHERE name = 'BINDIR'")
    has_checksums = value(db, "SHOW data_checksums") == "on"
    # PostgreSQL 15.20 gives every column an option that 18.6, an earlier release, refuses.
    db.execute("UPDATE pg_attribute SET attoptions = NULL WHERE attoptions[1] ^@ 'pg_attver='")
    db.close()
    cluster.stop()
    if not has_checksums:
        cluster.run("pg_checksums", "--enable", "--no-sync", "data")
    with Cluster("upgraded", PRELOADED, other_server(18)) as upgraded:
        upgraded.stop()
        old = ["-b", old_programs, "-d", f"../{cluster.name}/data"]
        upgraded.run("pg_upgrade", *old, "-D", "data", "-U", "postgres", "--no-sync")
        upgraded.start()
        assert_same(upgraded, subjects, expected)
        with connect_to(upgraded) as new:
            showcase.assert_in_working_order(new, subjects)
            new.execute("CREATE TABLE app.later (); SELECT metagraph.ref('app.later'::regclass)")
