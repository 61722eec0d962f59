"""Sixteen writers on the same few entities, while the worker moves the cells under them."""

import itertools
import os
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg.types.json import Jsonb
from stress_support import (
    SEED,
    WRITERS,
    Follower,
    Ledger,
    Writer,
    check_everything,
    entity,
    prepare,
)
from support import PATIENCE, value, wait_for

SECONDS = float(os.environ.get("METAGRAPH_STRESS_SECONDS", 10))


def conduct(db, follower, writers):
    """Reshards to 8 and to 3, and round again until the time is up. Returns how many times."""

    def has_reached(shards):
        for writer in writers:
            if writer.done():
                writer.result()
        follower.catch_up()
        return value(db, "SELECT shards FROM metagraph.tenants") == shards

    end = time.monotonic() + SECONDS
    for moves, shards in enumerate(itertools.cycle([8, 3, 1])):
        if moves >= 2 and time.monotonic() > end:
            return moves
        db.execute("SELECT metagraph.reshard(%s)", [shards])
        wait_for(lambda shards=shards: has_reached(shards), f"{shards} shards")


def test_stress(db, connect):
    hub = prepare(db)
    ledger, follower, stop, notices = Ledger(), Follower(connect()), threading.Event(), []
    with ThreadPoolExecutor(WRITERS) as pool:
        writers = []
        try:
            for number in range(WRITERS):
                connection = connect()
                connection.execute(f"SET statement_timeout = '{PATIENCE}s'")
                connection.add_notice_handler(lambda notice: notices.append(notice.message_primary))
                writers.append(pool.submit(Writer(number, connection, hub, ledger).run, stop))
            moves = conduct(db, follower, writers)
        finally:
            stop.set()
    for writer in writers:
        writer.result()
    wait_for(lambda: value(db, "SELECT backlog FROM metagraph.maintenance") == 0, "the worker")
    follower.catch_up()
    print(
        f"seed {SEED}: {moves} moves, {len(follower.events)} events,",
        f"calls {dict(Counter(ledger.kinds.values()))}, refused {dict(Counter(ledger.refused))}",
    )

    assert notices == []
    check_everything(db, ledger, follower)


def at_once(pool, connections, calls):
    """Sends each connection its call, a function with its arguments, at the same moment."""
    start = threading.Barrier(len(connections))

    def send(connection, call):
        start.wait(PATIENCE)
        return value(connection, f"SELECT metagraph.{call[0]}", *call[1:])

    return list(pool.map(send, connections, calls))


def make_datasets(db, names, tags):
    db.execute("SELECT metagraph.create_tenant('default', shards => 3, models => '{base}')")
    definitions = {"classificationDefs": [{"name": name} for name in tags]}
    db.execute("SELECT metagraph.create_types(%s)", [Jsonb(definitions)])
    db.execute("SELECT metagraph.upsert(%s)", [Jsonb([entity("DataSet", name) for name in names])])
    return [value(db, "SELECT metagraph.ref('DataSet', %s)", name) for name in names]


def test_fifteen_tags_and_labels_on_one_entity(db, connect):
    names = [f"n{number:02}" for number in range(15)]
    source, target = make_datasets(db, ["source", "target"], names)
    db.execute("SELECT metagraph.link('copy', %s, %s)", [[source], [target]])
    connections = [connect() for _ in names]
    with ThreadPoolExecutor(len(names)) as pool:
        counts = at_once(pool, connections, [("tag(%s, %s)", source, name) for name in names])
        lists = at_once(pool, connections, [("add_labels(%s, %s)", source, [n]) for n in names])

    assert counts == [3] * 15
    assert sorted(map(len, lists)) == list(range(1, 16))  # Each saw those before it.
    assert value(db, "SELECT labels FROM metagraph.entities WHERE guid = %s", source) == names
    for guid in (source, target):
        query = "SELECT array_agg(tag ORDER BY tag) FROM metagraph.tags_of(%s)"
        assert value(db, query, guid) == names
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []


def test_tags_are_exact_after_every_race(db, connect):
    """Nothing is deleted here, so a copy without a route is as wrong as a route without a copy.

    A later call could repair either, so both are looked for after each round of calls. Every
    few rounds the calls move on to new datasets, before all reach all.
    """
    size, graphs, rounds = 6, 12, 12
    datasets = make_datasets(db, [f"d{n}" for n in range(size * graphs)], ["PII"])
    connections = [connect() for _ in range(6)]
    chance, numbers = random.Random(SEED), itertools.count()
    edges_of = """
        SELECT guid FROM metagraph.relationships WHERE to_guid = ANY (%s)
        ORDER BY from_qualified_name, to_qualified_name"""

    def some_call(near, places):
        one, other = chance.sample(near, 2)
        place = chance.choice(places)
        calls = {
            ("link(%s, ARRAY[%s], ARRAY[%s])", f"p{next(numbers)}", one, other): 2,
            ("tag(%s, 'PII', propagate => %s)", one, chance.random() < 0.8): 3,
            ("untag(%s, 'PII', missing_ok => true)", one): 2,
            ("block_tag(%s, 'PII')", place): 3,
            ("unblock_tag(%s, 'PII')", place): 4,
        }
        return chance.choices(list(calls), calls.values())[0]

    with ThreadPoolExecutor(len(connections)) as pool:
        for first in range(0, len(datasets), size):
            near = datasets[first : first + size]
            for _ in range(rounds):
                places = near + [guid for (guid,) in db.execute(edges_of, [near])]
                calls = [some_call(near, places) for _ in connections]
                at_once(pool, connections, calls)
                assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == [], calls
                assert db.execute("SELECT * FROM metagraph.stranded_tags()").fetchall() == [], calls


@pytest.fixture
def hub(db):
    db.execute("SELECT metagraph.create_tenant('default', models => '{hive}')")
    db.execute("SELECT metagraph.upsert(%s)", [Jsonb(entity("hive_db", "db", clusterName="c"))])
    return value(db, "SELECT metagraph.ref('hive_db', 'db')")


def add_table(connection, name, hub):
    table = entity("hive_table", name, db={"guid": str(hub)})
    connection.execute("SELECT metagraph.upsert(%s)", [Jsonb(table)])


def test_delete_gets_through_a_stream_of_linkers(db, connect, hub):
    """A linker commits only once the next has linked or waits for the fence, so the hub is never
    free unless the delete stops the stream."""
    deleter, linkers, notices = connect(), [connect(), connect()], []
    deleter.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    deleter.execute(f"SET statement_timeout = '{PATIENCE}s'")
    deleter.execute("BEGIN")

    def link(linker, number):
        linker.execute("BEGIN")
        add_table(linker, f"t{number}", hub)

    def waits_for_fence(linker):
        query = """SELECT true FROM pg_locks
                   WHERE pid = %s AND NOT granted AND relation::regclass::text ~ 'fence$'"""
        return value(db, query, linker.info.backend_pid)

    def is_settled(linker, linking):
        return linking.done() or deleting.done() or waits_for_fence(linker)

    link(linkers[0], 0)
    with ThreadPoolExecutor(2) as pool:
        deleting = pool.submit(value, deleter, "SELECT metagraph.delete(%s)", hub)
        try:
            for count in itertools.count(1):
                linking = pool.submit(link, linkers[1], count)
                wait_for(lambda linking=linking: is_settled(linkers[1], linking), "a linker")
                linkers[0].execute("COMMIT")
                wait_for(lambda linking=linking: linking.done() or deleting.done(), "its link")
                if deleting.done():
                    break
                linking.result()
                linkers.reverse()
            assert deleting.result()["mutatedEntities"]["DELETE"][0]["guid"] == str(hub)
            # The delete has let the others back in, although its transaction is open.
            db.execute(f"SET lock_timeout = '{PATIENCE}s'")
            assert notices == []
            db.execute("SELECT metagraph.link('unrelated')")
        finally:
            linkers[0].execute("COMMIT")
            deleter.execute("COMMIT")
        linking.result()
    linkers[1].execute("COMMIT")

    statuses = db.execute("SELECT status FROM metagraph.relationships").fetchall()
    assert statuses == [("DELETED",)] * (count + 1)
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []
