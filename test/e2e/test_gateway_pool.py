"""The gateway under strain: a full pool, slow calls, conflicts, restarts and SIGTERM."""

import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from gateway_support import ROLES, Client, entity
from prometheus_client.parser import text_string_to_metric_families
from support import PATIENCE, value, wait_for

from scripts.gateway import Gateway

OURS = "FROM pg_stat_activity WHERE application_name = 'metagraph serve'"


@pytest.fixture
def background():
    with ThreadPoolExecutor(200) as threads:
        yield threads.submit


class Obstacle:
    """An open transaction that has edited an entity, for which other editors wait."""

    def __init__(self, api, connect, background):
        self.guid = api.create("DataSet", "contested")
        self.watcher, self.rival = connect(), connect(autocommit=False)
        self.rival.execute("""SELECT metagraph.patch(%s, '{"description": "ours"}')""", [self.guid])
        path = f"entity/guid/{self.guid}?name=owner"
        self.request = background(Client(api.url).send, "PUT", path, "theirs")
        wait_for(lambda: self.count_waiting() == 1, "the request to wait")

    def count_waiting(self):
        return value(self.watcher, f"SELECT count(*) {OURS} AND wait_event_type = 'Lock'")

    def lift(self):
        """Returns the status of the request that waited, and the owner after it."""
        self.rival.commit()
        owner = "SELECT attributes ->> 'owner' FROM metagraph.entities WHERE guid = %s"
        return self.request.result().status_code, value(self.watcher, owner, self.guid)


@pytest.fixture
def obstruct(background, connect):
    return lambda api: Obstacle(api, connect, background)


def metric(api, name, **labels):
    families = text_string_to_metric_families(api.as_role(None).send("GET", "/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return sum(
        each.value
        for each in samples
        if each.name == name and labels.items() <= each.labels.items()
    )


def test_two_hundred_clients_share_a_small_pool(start_gateway, db, background):
    url = start_gateway("--pool-size", "4", "--wait-timeout", "120").url
    roles = [role for role, level in ROLES.items() if level in ("admin", "write")]
    clients = [Client(url, roles[i // 100]) for i in range(200)]

    def work(number):
        guid = clients[number].create("DataSet", f"d{number}")
        return clients[number].get(f"entity/guid/{guid}")["entity"]["createdBy"]

    creators = [each.result() for each in [background(work, i) for i in range(200)]]
    assert creators == [roles[i // 100] for i in range(200)]
    assert metric(clients[0], "metagraph_pool_connections") <= 4
    wait_for(lambda: value(db, f"SELECT count(*) {OURS}") <= 4, "closed connections to end")


def test_a_full_pool_says_so(start_gateway, obstruct):
    api = Client(
        start_gateway("--pool-size", "1", "--wait-timeout", "1", "--client-timeout", "1").url
    )
    obstacle = obstruct(api)
    for _ in range(2):
        refused = api.as_role("analyst").send("GET", "glossary")
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert "were busy" in refused.text
    assert metric(Client(api.url), "metagraph_pool_connections", state="busy") == 1
    # Waiting for the database is no silence of the client's.
    assert obstacle.lift() == (200, "theirs")


def test_a_slow_call_is_cancelled(start_gateway, obstruct):
    api = Client(start_gateway("--call-timeout", "2", "--pool-size", "1").url)
    obstacle = obstruct(api)
    assert "took more than 2 s" in obstacle.request.result().text
    assert obstacle.count_waiting() == 0
    assert obstacle.lift() == (503, None)
    assert api.get("glossary") == []


def test_a_serialization_failure_is_retried(api, db, database, obstruct):
    db.execute(f"ALTER DATABASE {database} SET default_transaction_isolation = 'repeatable read'")
    assert obstruct(api).lift() == (200, "theirs")
    assert metric(api, "metagraph_retries_total", cause="conflict") == 1


def test_a_connection_that_breaks_during_a_write_is_replaced(api, db, obstruct):
    obstacle = obstruct(api)
    db.execute(f"SELECT pg_terminate_backend(pid, 60000) {OURS}")
    assert obstacle.lift() == (200, "theirs")
    assert metric(api, "metagraph_retries_total", cause="connection") == 1


def test_an_idle_connection_that_the_server_closed_is_replaced(api, db):
    api.create("DataSet", "before")
    assert value(db, f"SELECT bool_and(pg_terminate_backend(pid, 60000)) {OURS}")
    assert api.create("DataSet", "after")
    assert metric(api, "metagraph_retries_total") == 0


@pytest.mark.parametrize("immediate", [False, True])
def test_a_request_waits_for_a_restart(start_gateway, cluster, background, immediate):
    api = Client(start_gateway("--wait-timeout", "120").url)
    api.create("DataSet", "before")
    cluster.stop(immediate=immediate)
    try:
        request = background(Client(api.url).create, "DataSet", "after")
        wait_for(lambda: metric(api, "metagraph_retries_total"), "the request to fail once")
    finally:
        cluster.start()
    assert api.get(f"entity/guid/{request.result()}/header")["displayText"] == "after"


def test_health(start_gateway, cluster):
    api = Client(start_gateway("--wait-timeout", "1").url)

    def health():
        nobody = api.as_role(None)
        probes = [nobody.send("GET", f"admin/{each}ness").status_code for each in ("live", "readi")]
        return nobody.get("admin/status")["Status"], *probes

    assert health() == ("ACTIVE", 200, 200)
    cluster.stop()
    try:
        wait_for(lambda: health() == ("PASSIVE", 200, 503), "the gateway to notice")
        assert api.send("GET", "glossary").status_code == 503
    finally:
        cluster.start()
    wait_for(lambda: health() == ("ACTIVE", 200, 200), "the gateway to notice")


def test_a_database_without_the_extension(api, db):
    for kind in ("EXTENSION", "SCHEMA"):
        db.execute(f"DROP {kind} metagraph")
        for path in ("glossary", "admin/session"):
            refused = api.send("GET", path)
            assert (refused.status_code, "CREATE EXTENSION" in refused.text) == (503, True)


def test_a_read_only_database(api, db, database):
    db.execute(f"ALTER DATABASE {database} SET default_transaction_read_only = on")
    assert api.get("glossary") == []
    assert api.error("POST", "entity", {"entity": entity("DataSet", "a")}) == "403-00-001"


def test_sigterm_lets_requests_finish(gateway, api, obstruct):
    obstacle = obstruct(api)
    gateway.process.terminate()
    wait_for(lambda: "stopping" in gateway.log.read_text(), "it to begin stopping")
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(gateway.url).port))
    assert obstacle.lift() == (200, "theirs")
    assert obstacle.request.result().headers["Connection"] == "close"
    assert gateway.process.wait() == 0


def test_sigterm_rolls_back_what_does_not_finish(start_gateway, obstruct):
    gateway = start_gateway("--drain-timeout", "1")
    obstacle = obstruct(Client(gateway.url))
    gateway.process.terminate()
    assert gateway.process.wait() == 0
    assert obstacle.lift() == (503, None)


def test_sigterm_ends_the_wait_for_a_database(tmp_path):
    options = ("--wait-timeout", "3600", "--drain-timeout", "1")
    with (
        Gateway(f"host={tmp_path} dbname=down", tmp_path / "log", *options) as gateway,
        socket.create_connection(("127.0.0.1", urlsplit(gateway.url).port)) as client,
    ):
        client.sendall(b"GET /api/atlas/v2/glossary HTTP/1.0\r\n")
        client.sendall(b"Authorization: Basic YTpi\r\n\r\n")
        assert Client(gateway.url).send("GET", "admin/liveness").status_code == 200
        gateway.process.terminate()
        assert gateway.process.wait(PATIENCE) == 0


def test_metrics_count_requests_by_route(api):
    for path in ("entity/guid/a", "entity/guid/b", "secret"):
        api.send("GET", path)
    route = {"route": "/api/atlas/v2/entity/guid/{guid}", "method": "GET"}
    assert metric(api, "metagraph_requests_total", status="404", **route) == 2
    assert metric(api, "metagraph_request_duration_seconds_count", **route) == 2
    assert metric(api, "metagraph_requests_total", route="other") == 1
