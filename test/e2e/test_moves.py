"""metagraph tenant move, between three servers."""

import itertools
import selectors
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psycopg
import pytest
import showcase
from fleet_support import client_of
from psycopg import errors
from support import PATIENCE, quick_and_long, value, wait_for

from scripts.gateway import PROGRAM

FEED = "SELECT position, change_id, changed_at, qualified_name FROM metagraph.feed(0, NULL)"


def start_move(sites, *words):
    command = [PROGRAM, "tenant", "move", *words]
    move = subprocess.Popen(
        command,
        env=sites.program.environment,
        stderr=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        text=True,
    )
    sites.callback(move.communicate)
    sites.callback(move.kill)
    return move


def test_a_tenant_gives_the_same_answers_wherever_it_goes(sites):
    """Through every feature, level and policy, and in the middle of a reshard."""
    for source in ("east", "west"):
        showcase.create_roles(sites.connect(source))
    db = sites.connect()
    showcase.build(db)
    db.execute("SELECT metagraph.untrack_schema('app')")
    subjects = showcase.subjects(db)
    wait_for(lambda: value(db, "SELECT backlog FROM metagraph.maintenance") == 0, "the worker")
    # These tell of the database, not of the tenant.
    about_database = ("data_sources", "remote_tenants", "tracked_", "app.")
    calls = [
        call for call in showcase.STEADY if not any(part in call.text for part in about_database)
    ]
    with db.transaction():
        db.execute("SELECT metagraph.reshard(5); SELECT metagraph.maintain(100)")
        assert value(db, "SELECT progress > 0 FROM metagraph.tenant_status()")
        db.execute("SELECT metagraph.freeze_tenant('default')")
    before = showcase.answers(db, subjects, calls)

    for source in ("east", "west", "local"):
        assert sites.move("default", source)["rows"] > 100
        assert sites.states("default") == {source: "active"}
        db = sites.connect(source)
        wait_for(
            lambda db=db: value(db, "SELECT shards FROM metagraph.tenant_status()") == 5,
            "the reshard",
        )
        after = showcase.answers(db, subjects, calls)
        assert [key for key in before if before[key] != after[key] and "kcv_" not in key] == []
    showcase.assert_in_working_order(db, subjects, skipped=["app"])


def test_the_old_server_names_the_new_one(sites):
    sites.create("sales", "east")
    east = sites.connect("east", "sales")
    for source, name in [("west", "west"), ("east", None), ("local", "home")]:
        sites.move("sales", source)
        if not name:
            continue
        with pytest.raises(
            errors.InvalidCatalogName, match=f'is on the data source "{name}"'
        ) as raised:
            east.execute("SELECT metagraph.link('late')")
        assert str(sites.fleet.servers[source].settings["port"]) in raised.value.diag.message_hint
    # Its name is free again everywhere once it is dropped.
    sites.program.text("tenant", "drop", "sales", "--yes")
    sites.create("sales", "east")


def test_clients_of_the_gateway_notice_nothing(sites):
    sites.create("sales", "local")
    gateway, stop, written = sites.serve("--wait-timeout", str(PATIENCE)), threading.Event(), []

    def work(number):
        client = client_of(gateway, "sales")
        for turn in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
            guid = client.create("DataSet", f"d{number}_{turn}")
            assert client.get(f"entity/guid/{guid}/header")["guid"] == guid
            written.append(f"d{number}_{turn}")

    with ThreadPoolExecutor() as pool:
        workers = [pool.submit(work, number) for number in range(3)]
        try:
            for source in ("east", "west", "local", "west"):
                sites.move("sales", source)
                more = len(written) + 10
                wait_for(
                    lambda more=more: len(written) > more or any(each.done() for each in workers),
                    "writes",
                )
        finally:
            stop.set()
    for worker in workers:
        worker.result()

    db = sites.connect("west", "sales")
    db.execute("SELECT metagraph.maintain()")
    feed = db.execute(FEED).fetchall()
    assert [row[0] for row in feed] == list(range(1, len(feed) + 1))
    assert sorted(row[3] for row in feed if row[3] and row[3][0] == "d") == sorted(written)
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []


def test_it_waits_for_a_writer_and_can_be_interrupted(sites):
    sites.create("sales", "east")
    writer, other = sites.connect("east", "sales"), sites.connect("east", "sales")
    writer.execute("BEGIN; SELECT metagraph.link('slow')")
    for is_interrupted in (True, False):
        move = start_move(sites, "sales", "--to", "west")
        assert "Pausing writes" in move.stderr.readline()
        assert "Waiting for an open transaction" in move.stderr.readline()
        other.execute("SELECT metagraph.link('meanwhile')")
        if is_interrupted:
            move.send_signal(signal.SIGINT)
            assert "The move was undone." in move.stderr.read()
            assert (move.wait(), sites.states("sales")) == (1, {"east": "active"})
    writer.execute("COMMIT")
    assert "Copying 1 MB" in move.stderr.read()
    assert move.wait() == 0
    names = value(
        sites.connect("west", "sales"),
        "SELECT array_agg(name ORDER BY name) FROM metagraph.entities",
    )
    assert names == ["meanwhile", "slow"]


def test_what_cannot_move_is_refused_before_any_pause(sites):
    sites.create("sales", "local", "postgres")
    db = sites.connect(tenant="sales")

    def refusal(tenant="sales", source="east"):
        done = sites.program.run("tenant", "move", tenant, "--to", source)
        assert done.returncode != 0
        assert "Pausing" not in done.stderr
        assert value(db, "SELECT NOT is_frozen AND moving_to IS NULL FROM metagraph.tenants")
        return done.stderr

    assert 'tenant "other" does not exist' in refusal(tenant="other")
    assert 'data source "north" does not exist' in refusal(source="north")

    db.execute("CREATE ROLE only_here; SELECT metagraph.grant_tenant('sales', 'only_here', 'read')")
    assert 'data source "east": role "only_here" does not exist' in refusal()
    db.execute("SELECT metagraph.revoke_tenant('sales', 'only_here')")

    sites.connect("west").execute("SELECT metagraph.create_tenant('sales', models => '{}')")
    assert 'data source "west": tenant "sales" exists already' in refusal(source="west")

    sites.program.text("source", "add", "mirror", sites.url)
    assert "is the home database" in refusal(source="mirror")

    db.execute("CREATE ROLE contractors ROLE analyst")
    db.execute("SELECT metagraph.create_policy('hide', 'deny', '{entity-read}', '{contractors}')")
    assert "policies would not hold here: role contractors does not exist" in refusal()
    sites.connect("east").execute("CREATE ROLE contractors")
    assert "analyst is no member of contractors" in refusal()
    db.execute("SELECT metagraph.drop_policy('hide'); DROP ROLE contractors")

    db.execute("SELECT metagraph.track_schema('public')")
    assert 'tracks the schema "public"' in refusal()


def test_an_old_reader_holds_up_only_the_cleaning(sites):
    sites.create("sales", "east")
    reader = sites.connect("east", "sales")
    reader.execute("BEGIN; SELECT FROM metagraph.entities")
    move = start_move(sites, "sales", "--to", "west")
    assert any("transaction that has read" in line for line in move.stderr)
    sites.connect("west", "sales").execute("SELECT metagraph.link('meanwhile')")
    move.terminate()
    assert "has moved and takes writes" in move.stderr.read()
    assert "is not over" in sites.program.run("tenant", "drop", "sales", "--yes").stderr
    reader.execute("COMMIT")
    sites.move("sales", "west")
    assert sites.states("sales") == {"west": "active"}


class Tripwire(ExitStack):
    """Stands between a move and the servers, and kills it once it has sent some of its steps.

    The server still gets the last of them.
    """

    STEPS = (b"_tenant($", b"record_move", b"COMMIT", b"directory FROM STDIN")

    def __init__(self, sites):
        super().__init__()
        self.sites, self.selector, self.ports = (
            sites,
            self.enter_context(selectors.DefaultSelector()),
            {},
        )
        for source, server in sites.fleet.servers.items():
            listener = self.enter_context(socket.create_server(("127.0.0.1", 0)))
            self.selector.register(listener, selectors.EVENT_READ, server.settings["port"])
            self.ports[source] = listener.getsockname()[1]
            if source != "local":
                sites.program.text(
                    "source",
                    "add",
                    "--replace",
                    source,
                    f"host=127.0.0.1 port={self.ports[source]}",
                )

    def run(self, *words, steps=-1):
        """Returns the exit code and the messages."""
        move = start_move(self.sites, *words, "--db", f"port={self.ports['local']}")
        while move.poll() is None:
            for key, _ in self.selector.select(0.005):
                if isinstance(key.data, int):
                    self.connect(key.fileobj.accept()[0], key.data)
                elif key.fileobj.fileno() >= 0 and self.pass_on(key.fileobj, *key.data):
                    steps -= 1
                    if steps == 0:
                        move.kill()
                        move.wait()
        return move.returncode, move.stderr.read()

    def connect(self, client, port):
        server = socket.create_connection(("127.0.0.1", port))
        for one, other in [(client, server), (server, client)]:
            one.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.selector.register(
                self.enter_context(one), selectors.EVENT_READ, (other, one is client)
            )

    def pass_on(self, sender, receiver, is_client):
        with suppress(ConnectionError):
            if data := sender.recv(1 << 20):
                receiver.sendall(data)
                return is_client and any(step in data for step in self.STEPS)
        for end in (sender, receiver):
            self.selector.unregister(end)
            end.close()
        return False


@quick_and_long("routes", [("east", "west")], [("local", "east"), ("east", "local")])
@pytest.mark.parametrize("then", ["resume", "undo"])
def test_a_move_that_is_killed_at_any_step(sites, routes, then):
    sites.create("sales", "local")
    sites.connect(tenant="sales").execute("SELECT metagraph.link('first'), metagraph.maintain()")
    wire = sites.enter_context(Tripwire(sites))
    servers = {source: sites.connect(source, "sales") for source in sites.fleet.servers}
    written, undone = ["first"], 0

    def takes_a_write(db):
        name = f"w{len(written)}"
        with suppress(
            errors.SerializationFailure, errors.InvalidCatalogName, errors.UndefinedObject
        ):
            db.execute("SELECT metagraph.link(%s)", [name])
            written.append(name)
            return True

    for start, goal in routes:
        for steps in itertools.count(1):
            assert wire.run("sales", "--to", start)[0] == 0
            if wire.run("sales", "--to", goal, steps=steps)[0] == 0:
                break
            owners = [source for source, db in servers.items() if takes_a_write(db)]
            assert owners in ([], [start], [goal]), steps

            end = goal
            if then == "undo":
                code, messages = wire.run("sales", "--undo")
                assert code == 0 or "Run the move again to finish it" in messages
                if code == 0 and start in sites.states("sales"):
                    end, undone = start, undone + 1
            if end == goal:
                assert wire.run("sales", "--to", goal)[0] == 0
            assert sites.states("sales") == {end: "active"}
            assert value(servers["local"], "SELECT moving_to FROM metagraph.tenants") is None
            names = value(servers[end], "SELECT array_agg(name) FROM metagraph.entities")
            assert sorted(names) == sorted(written)
        assert steps > 12
        assert servers[goal].execute("SELECT * FROM metagraph.verify()").fetchall() == []
    assert then == "resume" or undone > 6


def test_reads_go_on_and_writes_may_retry_while_it_is_copied(sites):
    sites.create("sales", "east")
    db = sites.connect("east", "sales")
    db.execute("SELECT metagraph.link('before')")
    wire = sites.enter_context(Tripwire(sites))
    wire.run("sales", "--to", "west", steps=7)
    assert value(db, "SELECT name FROM metagraph.entities") == "before"
    with pytest.raises(psycopg.Error, match="is frozen") as raised:
        db.execute("SELECT metagraph.link('during')")
    assert raised.value.sqlstate == "40001"
    assert 'is moving to "west"' in wire.run("sales", "--to", "local")[1]

    west = sites.fleet.servers["west"]
    sites.program.text(
        "source", "add", "--replace", "west", f"host=127.0.0.1 port={west.settings['port']}"
    )
    west.stop(immediate=True)
    try:
        code, messages = wire.run("sales", "--undo")
    finally:
        west.start()
    assert (code, "A frozen copy may be left" in messages) == (0, True)
    db.execute("SELECT metagraph.link('after')")
