"""Writers of named stores against each other, resharding and drops."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg import errors
from support import value, wait_for

MUTATE = "SELECT metagraph.kcv_mutate_many('s', %s, %s, %s, %s, %s)"
CELLS = "SELECT g_key, g_value FROM metagraph.kcv_keys('s')"
KEYS = [bytes([n]) for n in range(24)]


@pytest.fixture(autouse=True)
def store(db):
    db.execute("SELECT metagraph.create_tenant('default', 2, '{base}')")
    db.execute("SELECT metagraph.kcv_create_store('s')")


def mutate(connection, written, erased=(), content=b""):
    columns = [b"c"] * len(written)
    arrays = [written, columns, [content] * len(written), list(erased), [b"c"] * len(erased)]
    connection.execute(MUTATE, arrays)


def wait_until_blocked(db, connection):
    blockers = "SELECT pg_blocking_pids(%s)"
    wait_for(lambda: value(db, blockers, connection.info.backend_pid), "a writer to wait")


def test_writers_neither_deadlock_nor_mix_while_shards_change(db, connect):
    """Each call writes some of the keys and erases the rest, so the store shows just one call."""
    is_over = False

    def write(seed):
        connection, chance = connect(), random.Random(seed)
        calls = 0
        while calls < 100 or not is_over:
            keys, kept = chance.sample(KEYS, len(KEYS)), chance.randint(1, len(KEYS))
            mutate(connection, keys[:kept], keys[kept:], b"".join(sorted(keys[:kept])))
            cells = connection.execute(CELLS).fetchall()
            assert {content for _, content in cells} == {b"".join(key for key, _ in cells)}
            calls += 1

    def has_shards(count):
        return lambda: value(db, "SELECT shards FROM metagraph.tenants") == count

    with ThreadPoolExecutor(5) as threads:
        writers = [threads.submit(write, seed) for seed in range(5)]
        try:
            for count in (7, 3):
                db.execute("SELECT metagraph.reshard(%s)", [count])
                wait_for(has_shards(count), f"{count} shards")
        finally:
            is_over = True
        for writer in writers:
            writer.result()


def test_a_drop_waits_for_a_writer_and_takes_its_cells(db, connect):
    writer, dropper = connect(autocommit=False), connect()
    mutate(writer, KEYS)
    with ThreadPoolExecutor(1) as threads:
        drop = threads.submit(value, dropper, "SELECT metagraph.kcv_drop_store('s')")
        wait_until_blocked(db, dropper)
        writer.commit()
        assert drop.result()
    for shard in range(2):
        assert value(db, f"SELECT count(*) FROM metagraph_default.named_stores_{shard}") == 0


def test_a_writer_that_waited_for_a_drop_finds_no_store(db, connect):
    writer, dropper = connect(), connect(autocommit=False)
    dropper.execute("SELECT metagraph.kcv_drop_store('s')")
    with ThreadPoolExecutor(1) as threads:
        write = threads.submit(mutate, writer, KEYS)
        wait_until_blocked(db, writer)
        dropper.commit()
        with pytest.raises(errors.UndefinedObject):
            write.result()


def test_a_snapshot_from_before_resharding_cannot_write(db, connect):
    old = connect()
    old.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    db.execute("SELECT metagraph.reshard(5); SELECT metagraph.maintain()")
    with pytest.raises(errors.SerializationFailure):
        mutate(old, KEYS)
