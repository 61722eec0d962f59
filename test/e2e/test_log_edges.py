"""History and resharding where their inputs are awkward."""

import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg.types.json import Jsonb
from support import value, wait_for


@pytest.fixture(autouse=True)
def tenant(db):
    db.execute("SELECT metagraph.create_tenant('default', models => '{base}')")


def dataset(name, **attributes):
    return {"typeName": "DataSet", "attributes": {"qualifiedName": name, "name": name} | attributes}


def put(db, name, **attributes):
    db.execute("SELECT metagraph.upsert(%s)", [Jsonb(dataset(name, **attributes))])
    return value(db, "SELECT metagraph.ref('DataSet', %s)", name)


def import_as(db, name, guid):
    query = "SELECT metagraph.load(format('SELECT %%L::jsonb', %s), keep_guids => true)"
    db.execute(query, [Jsonb(dataset(name) | {"guid": str(guid)})])


def numbered_at(db):
    db.execute("SELECT metagraph.maintain()")
    return value(db, "SELECT numbered_at FROM metagraph.maintenance")


def replayed(db):
    numbered_at(db)
    active = set()
    for guid, status, action in db.execute("SELECT guid, status, action FROM metagraph.feed()"):
        (active.add if status == "ACTIVE" and action != "ENTITY_PURGE" else active.discard)(guid)
    return active


def test_a_change_that_waited_at_a_claim_follows_the_holder(db, connect):
    guid, holder, waiter = uuid.uuid4(), connect(), connect()
    for each in (holder, waiter):
        each.execute("SET metagraph.worker = off")
    with ThreadPoolExecutor() as pool:
        with holder.transaction():
            import_as(holder, "a", guid)
            waiting = pool.submit(import_as, waiter, "a", guid)
            blockers = "SELECT pg_blocking_pids(%s)"
            wait_for(lambda: value(db, blockers, waiter.info.backend_pid), "the claim")
            holder.execute("SELECT metagraph.delete(%s), metagraph.purge(%s)", [guid, guid])
        waiting.result()
    assert replayed(db) == {guid}
    assert db.execute("SELECT action FROM metagraph.history(%s)", [guid]).fetchall() == [
        ("ENTITY_IMPORT_CREATE",),
        ("ENTITY_PURGE",),
        ("ENTITY_DELETE",),
        ("ENTITY_IMPORT_CREATE",),
    ]


def test_the_feed_retires_a_guid_that_an_import_replaces(db):
    put(db, "a")
    guid = uuid.uuid4()
    import_as(db, "a", guid)
    assert replayed(db) == {guid}


@pytest.mark.parametrize("kind", [1, 2], ids=["record", "edge"])
def test_a_raw_write_cuts_history_and_says_so(db, kind):
    guid = put(db, "a")
    db.execute("SELECT metagraph.link('p', %s)", [[guid]])
    then = numbered_at(db)
    before = value(db, "SELECT metagraph.get(%s)", guid)
    db.execute(
        """SELECT metagraph.kcv_mutate('edgestore', key, ARRAY[g_column], ARRAY[g_value])
           FROM uuid_send(%s) key, metagraph.kcv_get_slice('edgestore', key)
           WHERE get_byte(g_column, 0) = %s""",
        [guid, kind],
    )
    notices = []
    db.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    assert value(db, "SELECT count(*) FROM metagraph.history(%s)", guid) == 1
    assert notices == ["retention or kcv_mutate has dropped the entity's earlier history"]
    assert value(db, "SELECT count(*) FROM metagraph.changes()") == 4
    assert value(db, "SELECT metagraph.get(%s, as_of => %s)", guid, then) == before


def test_a_long_history_of_a_large_hub_takes_little_memory(db):
    guid = put(db, "a", description="first")
    then = numbered_at(db)
    db.execute(
        """SELECT metagraph.patch(%s, jsonb_build_object('description', repeat('x', 100000) || i))
           FROM generate_series(1, 200) i""",
        [guid],
    )
    db.execute("SELECT metagraph.link('p' || i, %s) FROM generate_series(1, 250) i", [[guid]])
    db.execute("SET metagraph.max_memory = '16MB'")
    assert value(db, "SELECT count(*) FROM metagraph.history(%s)", guid) == 451
    assert value(db, "SELECT count(new_values) FROM metagraph.changes()") == 701
    past = value(db, "SELECT metagraph.get(%s, as_of => %s)", guid, then)
    assert past["entity"]["attributes"]["description"] == "first"
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []


def test_a_reshard_gets_through_transactions_that_always_overlap(db, connect):
    stop = threading.Event()

    def write(connection, name, delay):
        stop.wait(delay)
        while not stop.is_set():
            with connection.transaction():
                put(connection, name)
                stop.wait(0.6)

    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(write, connect(), f"w{n}", 0.2 * n) for n in range(3)]
        try:
            wait_for(lambda: value(db, "SELECT count(*) FROM metagraph.entities") == 3, "writers")
            db.execute("SELECT metagraph.reshard(2)")
            wait_for(lambda: value(db, "SELECT shards FROM metagraph.tenants") == 2, "the move")
        finally:
            stop.set()
    for writer in writers:
        writer.result()
