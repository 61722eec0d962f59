"""The command line and the gateway reach each tenant on its own server."""

import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest
from fleet_support import client_of
from gateway_support import Client, entity
from support import PATIENCE, copy_server, value, wait_for

from scripts.fleet import address_of, on_loopback
from scripts.gateway import PROGRAM

PLACES = {"near": "local", "sales": "east", "risk": "west"}


@pytest.fixture
def spread(sites):
    for tenant, source in PLACES.items():
        sites.create(tenant, source)
    return sites


def names(client):
    found = client.get("search/basic", typeName="DataSet").get("entities", [])
    return sorted(each["attributes"]["qualifiedName"] for each in found)


def status_of(client):
    return client.send("GET", "types/typedefs/headers").status_code


@contextmanager
def stopped(server):
    server.stop(immediate=True)
    try:
        yield
    finally:
        server.start()


@contextmanager
def hung(server):
    """Its connections stay open, and nothing answers."""
    with psycopg.connect(server.dsn()) as db:
        pids = [
            pid
            for (pid,) in db.execute("SELECT pid FROM pg_stat_activity WHERE usename = 'steward'")
        ]
    pids.append(int((server.data / "postmaster.pid").read_text().split()[0]))
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)


def test_commands_reach_each_tenant(spread):
    program = spread.program
    for tenant, source in PLACES.items():
        spread.connect(source, tenant).execute("SELECT metagraph.link(%s)", [f"job_{tenant}"])
        found = program.json("search", "job", "--tenant", tenant)
        assert [each["name"] for each in found] == [f"job_{tenant}"]
    assert {each["name"]: each["data_source"] for each in program.json("tenant", "list")} == PLACES
    assert [each["tenant"] for each in program.json("status")] == sorted(PLACES)

    program.text("tenant", "grant", "sales", "stranger", "read")
    level = "SELECT has_table_privilege('stranger', 'metagraph_sales.access', 'SELECT')"
    assert value(spread.connect("east"), level)

    # The setting is home's, and the other server has none.
    spread.connect().execute(f"ALTER DATABASE {spread.database} SET metagraph.tenant = 'risk'")
    assert "job_risk" in program.text("search", "job")

    program.text("tenant", "drop", "sales", "--yes")
    assert spread.states("sales") == {}
    program.text("source", "remove", "east")
    assert [each["name"] for each in program.json("source", "list")] == ["local", "west"]


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("tenant create near --on east", 6, "is in this database"),
        ("tenant create sales --on west", 6, 'exists already, on the data source "east"'),
        ("tenant create sales", 6, 'exists already, on the data source "east"'),
        ("tenant create new --on north", 3, 'data source "north" does not exist'),
        ("tenant create new --on east --models none", 6, "none"),
        ("source remove east", 6, 'has the tenant "sales"'),
        ("source add north postgresql://me:secret@db/catalog", 6, "may not hold a password"),
    ],
    ids=lambda value: value if isinstance(value, str) and value[:6] in "tenant source" else "",
)
def test_a_refused_command_changes_nothing(sites, words, code, message):
    sites.create("near", "local")
    sites.create("sales", "east")
    done = sites.program.run(*words.split())
    assert (done.returncode, message in done.stderr) == (code, True), done.stderr
    listed = {each["name"]: each["data_source"] for each in sites.program.json("tenant", "list")}
    assert listed == {"near": "local", "sales": "east"}
    assert sites.states("new") == {}


def test_a_command_names_the_server_that_is_down(spread):
    with stopped(spread.fleet.servers["east"]):
        done = spread.program.run("search", "x", "--tenant", "sales")
        assert (done.returncode, 'on the data source "east"' in done.stderr) == (5, True)
        spread.program.text("search", "x", "--tenant", "risk")
        done = spread.program.run("tenant", "list")
        assert (done.returncode, "not complete" in done.stderr) == (5, True)
        assert [line.split()[0].lower() for line in done.stdout.splitlines()] == [
            "name",
            "near",
            "risk",
        ]


def test_follow_goes_on_after_a_move(sites):
    sites.create("sales", "east")
    command = [PROGRAM, "follow", "--after", "0", "--tenant", "sales"]
    with subprocess.Popen(
        command, env=sites.program.environment, stdout=subprocess.PIPE, text=True
    ) as follow:
        try:
            for source in ("east", "west", "local"):
                sites.move("sales", source)
                sites.connect(source, "sales").execute(
                    "SELECT metagraph.link(%s)", [f"on_{source}"]
                )
                while "on_" not in (line := follow.stdout.readline()):
                    assert line
                assert f"on_{source}" in line
        finally:
            follow.terminate()


def test_the_gateway_reaches_each_tenant(spread):
    gateway = spread.serve("--pool-size", "1")
    for tenant in PLACES:
        client_of(gateway, tenant).create("DataSet", f"of_{tenant}")
    for tenant, source in PLACES.items():
        assert names(client_of(gateway, tenant, "analyst")) == [f"of_{tenant}"]
        assert (
            value(spread.connect(source, tenant), "SELECT created_by FROM metagraph.entities")
            == "steward"
        )
        assert status_of(client_of(gateway, tenant, "stranger")) == 403
        assert status_of(client_of(gateway, tenant, password="wrong")) == 401
    assert (
        'metagraph_pool_connections{state="idle"} 3'
        in Client(gateway.url).send("GET", "/metrics").text
    )
    assert status_of(client_of(gateway, "nowhere")) == 404

    spread.connect().execute(
        f"ALTER ROLE loader IN DATABASE {spread.database} SET metagraph.tenant = 'risk'"
    )
    assert names(Client(gateway.url, "loader")) == ["of_risk"]

    # Dropped, and made again somewhere else.
    spread.program.text("tenant", "drop", "sales", "--yes")
    spread.create("sales", "west")
    assert names(client_of(gateway, "sales")) == []


def test_each_server_checks_the_password(spread):
    """A login that one accepts opens no other."""
    spread.fleet.run_everywhere("CREATE ROLE visitor LOGIN PASSWORD 'one' IN ROLE analyst")
    spread.connect("east").execute("ALTER ROLE visitor PASSWORD 'another'")
    gateway = spread.serve()
    statuses = {
        tenant: status_of(client_of(gateway, tenant, "visitor", "one")) for tenant in PLACES
    }
    assert statuses == {"near": 200, "sales": 401, "risk": 200}
    assert status_of(client_of(gateway, "near", "visitor", "another")) == 401


@pytest.mark.parametrize("outage", [stopped, hung])
def test_a_server_that_is_down_fails_only_its_tenants(spread, outage):
    """With these timeouts, a request that waited for it would outlast the test's patience."""
    gateway = spread.serve("--wait-timeout", str(2 * PATIENCE), "--pool-size", "1")
    assert {status_of(client_of(gateway, tenant)) for tenant in PLACES} == {200}
    with ThreadPoolExecutor() as pool, outage(spread.fleet.servers["east"]):
        pool.submit(status_of, client_of(gateway, "sales"))
        wait_for(lambda: "is down" in gateway.log.read_text(), "the gateway to notice")
        statuses = {tenant: status_of(client_of(gateway, tenant)) for tenant in PLACES}
        assert statuses == {"near": 200, "sales": 503, "risk": 200}
    wait_for(lambda: status_of(client_of(gateway, "sales")) == 200, "the gateway to go back")


def test_tenants_elsewhere_outlive_home(spread):
    gateway = spread.serve("--login-lifetime", "1", "--wait-timeout", "1")
    assert status_of(client_of(gateway, "sales")) == 200
    with stopped(spread.fleet.home):
        assert status_of(client_of(gateway, "near")) == 503

        def has_tried_home():
            assert status_of(client_of(gateway, "sales", "analyst")) == 200
            return "cannot ask where" in gateway.log.read_text()

        wait_for(has_tried_home, "the answer to grow old")


def test_an_idle_gateway_does_not_write_by_an_old_answer(spread):
    client = Client(spread.serve("--login-lifetime", "1").url, "loader")
    choose = f"ALTER ROLE loader IN DATABASE {spread.database} SET metagraph.tenant = "
    for tenant in ("sales", "risk"):
        spread.connect().execute(choose + tenant)
        time.sleep(1.1)
        client.create("DataSet", tenant)
        assert value(
            spread.connect(PLACES[tenant], tenant), "SELECT array_agg(name) FROM metagraph.entities"
        ) == [tenant]


def test_a_misspelt_standby_is_passed_over(sites):
    sites.create("sales", "east")
    sites.connect().execute("SELECT metagraph.set_standbys('east', '{hots=127.0.0.1}')")
    gateway = sites.serve("--read-from-standbys")
    assert status_of(client_of(gateway, "sales")) == 200
    assert "hots" in gateway.log.read_text()


def test_the_gateway_finds_a_tenant_whose_old_server_is_gone(sites):
    sites.create("sales", "east")
    client = client_of(sites.serve(), "sales")
    client.create("DataSet", "orders")
    sites.move("sales", "west")
    with stopped(sites.fleet.servers["east"]):
        wait_for(lambda: status_of(client) == 200, "the gateway to ask again")
        assert names(client) == ["orders"]


@pytest.mark.parametrize("source", ["local", "east"])
def test_a_client_reads_its_own_writes_beside_a_standby(sites, source):
    sites.create("sales", source)
    standby = on_loopback("fleet-standby", {"fsync": "off", "log_statement": "all"})
    copy_server(sites.fleet.servers[source], standby, "--write-recovery-conf")
    standby.start()
    sites.callback(standby.stop, immediate=True)
    sites.program.text("source", "standbys", source, address_of(standby))
    client = client_of(sites.serve("--read-from-standbys"), "sales")

    def reads_on_standby():
        return standby.log.read_text().count("metagraph.get_header(")

    def is_read_there(guid):
        before = reads_on_standby()
        assert client.get(f"entity/guid/{guid}/header")["guid"] == guid
        return reads_on_standby() > before

    first = client.create("DataSet", "first")
    wait_for(lambda: is_read_there(first), "a read on the standby")

    with psycopg.connect(standby.dsn(), autocommit=True) as replica:
        replica.execute("SELECT pg_wal_replay_pause()")
        wait_for(
            lambda: value(replica, "SELECT pg_get_wal_replay_pause_state()") == "paused",
            "the pause",
        )
        client.post("entity", {"entity": entity("DataSet", "first", name="renamed")})
        assert not is_read_there(first)
        assert client.get(f"entity/guid/{first}/header")["attributes"]["name"] == "renamed"
        # A gateway that has seen no write is not behind either.
        later = client_of(sites.serve("--read-from-standbys"), "sales")
        assert later.get(f"entity/guid/{first}/header")["attributes"]["name"] == "renamed"
        replica.execute("SELECT pg_wal_replay_resume()")
    wait_for(lambda: is_read_there(first), "the standby to catch up")

    standby.stop(immediate=True)
    assert not is_read_there(first)
