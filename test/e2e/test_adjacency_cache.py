"""Whatever a connection has cached, a walk shows exactly what its snapshot holds."""

import json
import random
import uuid
from collections import defaultdict
from contextlib import ExitStack, nullcontext

import psycopg
import pytest
from psycopg import errors
from psycopg.types.json import Jsonb
from support import PATIENCE, value

DATASETS, PROCESSES, WRITERS = 12, 9, 3

# One statement, and so one snapshot: the walks, and the graph as views that cache nothing show it.
WALKS_AND_GRAPH = """
    SELECT (SELECT json_object_agg(e.guid, ARRAY(
              SELECT ARRAY[guid::text, qualified_name, name, depth::text, has_more::text]
              FROM metagraph.{flow}(e.guid, {depth})))
            FROM metagraph.entities e WHERE status = 'ACTIVE' AND qualified_name ~ '{starts}'),
           (SELECT json_object_agg(guid, ARRAY[qualified_name, name, type_name])
            FROM metagraph.entities WHERE status = 'ACTIVE'),
           ARRAY(SELECT ARRAY[type_name, from_guid::text, to_guid::text]
                 FROM metagraph.relationships WHERE status = 'ACTIVE')"""


def brute_force(start, entities, leads_to, most):
    depths, frontier = {start: 0}, [start]
    while frontier:
        near = frontier.pop(0)
        crosses = near == start or entities[near][2] != "Process"
        for far in leads_to[near] - depths.keys():
            if depths[near] + crosses <= most:
                depths[far] = depths[near] + crosses
                frontier.append(far)
    return sorted(
        [guid, *entities[guid][:2], str(depth), str(bool(leads_to[guid] - depths.keys())).lower()]
        for guid, depth in depths.items()
        if guid != start
    )


class Question:
    def __init__(self, pick):
        self.flow = pick.choice(["downstream", "upstream"])
        self.depth = pick.choice([1, 2, 99, 99])
        starts = pick.choice([".", ".", "[01]$", "[23]$", "[456]$"])
        self.query = WALKS_AND_GRAPH.format(flow=self.flow, depth=self.depth, starts=starts)

    def check(self, answer):
        walks, entities, edges = answer.fetchone()
        leads_to = defaultdict(set)
        for kind, source, target in edges:
            if source in entities and target in entities:
                along = (kind == "process_dataset_outputs") == (self.flow == "downstream")
                leads_to[source if along else target].add(target if along else source)
        for start, rows in (walks or {}).items():
            assert sorted(rows) == brute_force(start, entities, leads_to, self.depth)


class Client:
    """A connection that takes random steps. None of them waits, so one thread runs all clients."""

    def __init__(self, number, connection, pick, others):
        self.number, self.db, self.pick, self.others = number, connection, pick, others
        self.forget_transaction()

    def forget_transaction(self):
        self.is_open = self.has_written = self.excludes_others = False
        self.savepoints = 0
        self.cursors = []

    def read(self):
        question = Question(self.pick)
        question.check(self.db.execute(question.query))

    def begin_or_end(self):
        if self.is_open:
            self.db.execute(self.pick.choice(["COMMIT", "COMMIT", "ROLLBACK"]))
            self.forget_transaction()
        else:
            level = self.pick.choice(["READ COMMITTED", "READ COMMITTED", "REPEATABLE READ"])
            self.db.execute(f"BEGIN ISOLATION LEVEL {level}")
            self.is_open = True

    def savepoint(self):
        if self.savepoints > 0 and self.pick.random() < 0.6:
            self.db.execute("ROLLBACK TO s; RELEASE s")
            self.savepoints -= 1
            self.cursors = [each for each in self.cursors if each[0] <= self.savepoints]
        elif self.is_open:
            self.db.execute("SAVEPOINT s")
            self.savepoints += 1

    def cursor(self):
        """Its walks run when it is read, under a snapshot older than the cache."""
        if self.cursors and self.pick.random() < 0.5:
            _, name, question = self.cursors.pop(0)
            question.check(self.db.execute(f"FETCH c{name}"))
        elif self.is_open:
            name, question = self.pick.getrandbits(40), Question(self.pick)
            self.db.execute(f"DECLARE c{name} CURSOR FOR {question.query}")
            self.cursors.append((self.savepoints, name, question))

    def write(self, call, *arguments, alone=False):
        if any(
            other is not self and (other.has_written if alone else other.excludes_others)
            for other in self.others
        ):
            return
        self.has_written = self.is_open
        self.excludes_others |= self.is_open and alone
        try:
            with self.db.transaction():
                self.db.execute(f"SELECT metagraph.{call}", arguments)
        except errors.SerializationFailure:
            pass
        except (errors.ObjectNotInPrerequisiteState, errors.SnapshotTooOld):
            assert call.startswith("revert")

    def guids(self, condition, most, view="entities"):
        rows = self.db.execute(f"SELECT guid FROM metagraph.{view} WHERE {condition} ORDER BY 1")
        guids = [guid for (guid,) in rows]
        return self.pick.sample(guids, min(len(guids), most))

    def own(self, prefix, count):
        return f"{prefix}{self.pick.randrange(self.number, count, WRITERS)}"

    def dataset(self):
        names = {"qualifiedName": self.own("d", DATASETS), "name": str(self.pick.random())}
        return {"typeName": "DataSet", "attributes": names}

    def put(self):
        self.write("upsert(%s)", Jsonb(self.dataset()))

    def datasets(self):
        return self.guids("type_name = 'DataSet' AND status = 'ACTIVE'", self.pick.randrange(3))

    def link(self):
        ends = self.datasets(), self.datasets()
        self.write("link(%s, %s::uuid[], %s::uuid[])", self.own("p", PROCESSES), *ends)

    def disturb(self):
        new_guid = str(uuid.UUID(int=self.pick.getrandbits(128)))
        imported = f"SELECT '{json.dumps(self.dataset() | {'guid': new_guid})}'::jsonb"
        process = {
            "typeName": "Process",
            "attributes": {"qualifiedName": f"s{self.pick.randrange(2)}", "name": "synced"},
            "relationshipAttributes": {"inputs": [{"guid": str(each)} for each in self.datasets()]},
        }
        synced = f"SELECT '{json.dumps(process)}'::jsonb"
        last = value(self.db, "SELECT max(id) FROM metagraph_default.tx_log")
        guid = self.guids("status = 'ACTIVE'", 1)
        choices = [
            ("delete(%s::uuid[])", guid),
            ("purge(%s::uuid[])", self.guids("status = 'DELETED'", 2)),
            ("rename((%s::uuid[])[1], %s)", guid, new_guid),
            ("tag(%s::uuid[], 'PII', propagate => false)", guid),
            ("load(%s, keep_guids => true)", imported),
            ("create_types(%s)", Jsonb({"classificationDefs": [{"name": f"t{new_guid[:8]}"}]})),
            ("set_retention(%s::interval)", self.pick.choice([None, "1 ms"])),
            ("reshard(%s)", self.pick.randint(1, 3)),
            ("revert(%s)", last),
            ("sync(%s, 'crawl', max_delete_pct => 100)", synced),
            (
                "delete_relationship((%s::uuid[])[1])",
                self.guids("status = 'ACTIVE'", 1, "relationships"),
            ),
        ]
        choices = [each for each in choices if each[1] not in ([], 0)]
        self.write(*self.pick.choice(choices), alone=True)

    def maintain(self):
        if value(self.db, "SHOW transaction_isolation") == "read committed":
            self.write("maintain()", alone=True)


STEPS = {
    Client.read: 10,
    Client.begin_or_end: 3,
    Client.savepoint: 3,
    Client.cursor: 2,
    Client.put: 2,
    Client.link: 6,
    Client.disturb: 1,
    Client.maintain: 2,
}
READING_STEPS = [Client.read, Client.read, Client.read, Client.begin_or_end, Client.cursor]


@pytest.fixture(autouse=True)
def tenant(db):
    db.execute("""
        SET metagraph.worker = off;
        SELECT metagraph.create_tenant('default', models => '{base}');
        SELECT metagraph.create_types('{"classificationDefs": [{"name": "PII"}]}')""")


def interleave(connect, seed, connect_to_standby=None):
    pick = random.Random(seed)
    writers = []
    writers += [Client(number, connect(), pick, writers) for number in range(WRITERS)]
    for client in writers:
        client.db.execute(f"SET statement_timeout = '{PATIENCE}s'")
        for _ in range(8):
            client.put()
    writers[0].db.execute("SET metagraph.cache_size = '16kB'")  # It overflows now and then.
    readers = [Client(0, connect_to_standby(), pick, []) for _ in range(2) if connect_to_standby]
    for _ in range(1000):
        (step,) = pick.choices(list(STEPS), STEPS.values())
        step(pick.choice(writers))
        if readers:
            pick.choice(READING_STEPS)(pick.choice(readers))


@pytest.mark.parametrize(("seed", "worker"), [(1, "off"), (2, "off"), (3, "on"), (4, "on")])
def test_random_interleavings(db, connect, database, seed, worker):
    db.execute(f"ALTER DATABASE {database} SET metagraph.worker = {worker}")
    interleave(connect, seed)


def test_random_interleavings_on_a_standby(connect, database, start_standby):
    dsn = start_standby().dsn(database)
    with ExitStack() as stack:
        interleave(connect, 5, lambda: stack.enter_context(psycopg.connect(dsn, autocommit=True)))


def make_chain(db, length, tenant="default"):
    """Returns the guid of d0, which leads to d1 through p1, and so on."""
    query = f"""
        SELECT jsonb_build_object('typeName', 'DataSet', 'attributes',
                 jsonb_build_object('qualifiedName', 'd' || i, 'name', 'n'))
        FROM generate_series(0, {length}) i"""
    db.execute("SELECT metagraph.load(%s, tenant => %s)", [query, tenant])
    db.execute(
        """SELECT metagraph.link('p' || i, ARRAY[metagraph.ref('DataSet', 'd' || i - 1, %(t)s)],
                                 ARRAY[metagraph.ref('DataSet', 'd' || i, %(t)s)], %(t)s)
           FROM generate_series(1, %(length)s) i""",
        {"t": tenant, "length": length},
    )
    db.execute("SELECT metagraph.maintain(tenant => %s)", [tenant])
    return value(db, "SELECT metagraph.ref('DataSet', 'd0', %s)", tenant)


def walk(db, start, tenant="default", table="edgestore_0"):
    """How many entities are downstream, and how many entries of the table's index it took."""
    read = "SELECT pg_stat_get_xact_tuples_returned(%s::regclass)"
    index = f"metagraph_{tenant}.{table}_pkey"
    with db.transaction():
        before = value(db, read, index)
        guids = value(db, "SELECT metagraph.downstream_guids(%s, %s)", start, tenant)
        return len(guids), value(db, read, index) - before


def is_warm(db, start, tenant="default"):
    return walk(db, start, tenant)[1] < 20


@pytest.fixture
def start(db):
    """Of a chain of 200 entities, which `db` has walked."""
    guid = make_chain(db, 100)
    assert not is_warm(db, guid)
    assert is_warm(db, guid)
    return guid


def test_a_change_costs_only_the_vertices_that_it_names(db, connect, start):
    other = connect()
    other.execute("SET metagraph.worker = off")
    other.execute("SELECT metagraph.link('more', ARRAY[metagraph.ref('DataSet', 'd50')])")
    count, read = walk(db, start)
    assert (count, read < 20) == (201, True)
    other.execute("SELECT metagraph.maintain()")
    assert walk(db, start) == (201, 1)  # The start's record.
    with pytest.raises(errors.NoDataFound):
        walk(db, uuid.uuid4())
    assert is_warm(db, start)


def test_a_raw_write_is_seen(db, start):
    db.execute("""
        SELECT metagraph.kcv_mutate('edgestore', key, deleted_columns => ARRAY(
                 SELECT g_column FROM metagraph.kcv_get_slice('edgestore', key, '\\x02', '\\x03')))
        FROM uuid_send(metagraph.ref('DataSet', 'd10')) AS key""")
    assert walk(db, start)[0] == 20


MANY_CHANGES = """
    SELECT metagraph.link('more' || i, ARRAY[metagraph.ref('DataSet', 'd100')])
    FROM generate_series(1, %s) i"""


def test_a_long_backlog_only_suspends_it(db, start):
    with db.transaction(force_rollback=True):
        db.execute(MANY_CHANGES, [400])
        assert walk(db, start)[0] == 600
    assert walk(db, start) == (200, 1)


def test_changes_that_a_walk_cannot_see_cost_it_a_bounded_time(db, connect, start):
    with connect().transaction(force_rollback=True) as other:
        other.connection.execute(MANY_CHANGES, [2000])
        count, read = walk(db, start, table="tx_log")
        assert (count, read <= 500) == (200, True)
    db.execute("VACUUM")
    assert is_warm(db, start)


def test_a_walk_that_runs_out_of_memory_leaves_nothing_behind(db, start):
    db.execute("""
        SELECT metagraph.link('wide', ARRAY[metagraph.ref('DataSet', 'd100')], array_agg(
          (metagraph.upsert(jsonb_build_object('typeName', 'DataSet', 'guid', '-1', 'attributes',
             jsonb_build_object('qualifiedName', 'w' || i, 'name', repeat('n', 1000000))))
           #>> '{guidAssignments,-1}')::uuid))
        FROM generate_series(1, 10) i;
        SET metagraph.max_memory = '16MB'""")
    for _ in range(3):
        with pytest.raises(errors.ConfigurationLimitExceeded):
            walk(db, start)
    assert value(db, "SELECT count(*) FROM metagraph.downstream(%s, 100)", start) == 200
    db.execute("RESET metagraph.max_memory")
    assert walk(db, start)[0] == 211


def test_tenants_share_the_budget_and_the_latest_stays(db, start):
    db.execute("SELECT metagraph.create_tenant('other', models => '{base}')")
    other = make_chain(db, 100, "other")
    walk(db, other, "other")
    assert is_warm(db, start)
    assert is_warm(db, other, "other")
    db.execute("SET metagraph.cache_size = '100kB'")
    assert is_warm(db, start)
    assert not is_warm(db, other, "other")
    assert is_warm(db, other, "other")
    db.execute("SET metagraph.cache_size = '20kB'")
    walk(db, start)
    assert not is_warm(db, start)


def test_edges_are_right_when_read_from_the_index_alone(db, connect, start):
    db.execute("VACUUM")
    old = connect()
    old.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    db.execute("SELECT metagraph.link('p11', '{}', '{}')")
    db.execute("SELECT metagraph.link('more', ARRAY[metagraph.ref('DataSet', 'd5')])")
    db.execute("VACUUM")
    assert (walk(connect(), start)[0], walk(old, start)[0]) == (21, 200)


@pytest.mark.parametrize("is_in_the_walk", [True, False])
def test_serializable_conflicts_over_what_a_walk_read_and_no_more(
    db, connect, start, is_in_the_walk
):
    """Each reads what the other goes on to change, or else the walker has come first."""
    db.execute("CREATE TABLE notes (count integer)")
    db.execute("VACUUM FREEZE")
    walker, writer = db, connect()
    near_end = value(db, "SELECT metagraph.ref('DataSet', 'd95')")
    for each in (walker, writer):
        each.execute("BEGIN ISOLATION LEVEL SERIALIZABLE")
    walker.execute("INSERT INTO notes SELECT count(*) FROM metagraph.downstream(%s)", [near_end])
    assert value(writer, "SELECT count(*) FROM notes") == 0
    change = (
        "link('p99', '{}')" if is_in_the_walk else "kcv_mutate('graphindex', 'k', '{c}', '{v}')"
    )
    writer.execute(f"SELECT metagraph.{change}")
    walker.execute("COMMIT")
    with pytest.raises(errors.SerializationFailure) if is_in_the_walk else nullcontext():
        writer.execute("COMMIT")
