"""What --db may name: a server with few connections to spare, a pooler, a standby, two hosts."""

import re
import socket
import socketserver
import struct
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from gateway_support import PASSWORD, Client, entity

from scripts.gateway import Gateway

# Well under the lifetime of a login, after which idle connections close anyway.
WAIT = ("--wait-timeout", "30")


def limited_role(db, connections):
    role = f"limited_{uuid.uuid4().hex[:8]}"
    db.execute(f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}' IN ROLE rest_users, loader")
    db.execute(f"ALTER ROLE {role} CONNECTION LIMIT {connections}")
    return role


def test_requests_share_the_connections_that_their_role_may_have(start_gateway, db):
    url, role = start_gateway(*WAIT).url, limited_role(db, 2)
    with ThreadPoolExecutor(8) as threads:
        guids = set(threads.map(lambda i: Client(url, role).create("DataSet", f"d{i}"), range(40)))
    assert len(guids) == 40


def test_an_idle_connection_makes_room_for_a_login(start_gateway, db):
    url, role = start_gateway(*WAIT).url, limited_role(db, 1)
    assert Client(url, role).get("glossary") == []
    db.execute(f"ALTER ROLE {role} PASSWORD 'new'")
    assert Client(url, role, "new").get("glossary") == []


def test_roles_take_turns_at_the_last_connection_of_a_database(start_gateway, db, database):
    db.execute(f"ALTER DATABASE {database} CONNECTION LIMIT 2")  # One is this test's.
    url = start_gateway(*WAIT).url
    for role in ("loader", "analyst") * 2:
        assert Client(url, role).get("admin/session")["userName"] == role


@pytest.mark.parametrize(
    ("message", "status"),
    [
        ("SASL authentication failed", 401),
        ("no such user", 401),
        ('role "steward" is not permitted to log in', 401),
        ("no more connections allowed (max_client_conn)", 503),
        ("pgbouncer cannot connect to server", 503),
        ("no such database: catalog", 503),
    ],
)
def test_a_pooler_in_trouble_is_no_wrong_password(tmp_path, message, status):
    """PgBouncer gives all its refusals one SQLSTATE."""

    class Refuser(socketserver.BaseRequestHandler):
        def handle(self):
            fields = f"SFATAL\0C08P01\0M{message}\0\0".encode()
            if self.request.recv(1000):
                self.request.sendall(b"E" + struct.pack("!i", 4 + len(fields)) + fields)

    with socketserver.TCPServer(("127.0.0.1", 0), Refuser) as pooler:
        threading.Thread(target=pooler.serve_forever, args=[0.01], daemon=True).start()
        dsn = f"postgresql://127.0.0.1:{pooler.server_address[1]}/catalog?sslmode=disable"
        with Gateway(dsn, tmp_path / "log", "--wait-timeout", "1") as gateway:
            assert Client(gateway.url).send("GET", "glossary").status_code == status
        pooler.shutdown()
    assert message in gateway.log.read_text()


def test_a_host_that_does_not_answer_is_passed_over(start_gateway, cluster, database, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hosts = f"host=127.0.0.1,{cluster.environment()['PGHOST']}"
        dsn = f"{hosts} port={silent.getsockname()[1]},5432 dbname={database} connect_timeout=2"
        with Gateway(dsn, tmp_path / "log") as gateway:
            assert Client(gateway.url).get("glossary") == []
            assert Client(gateway.url, password="no").send("GET", "glossary").status_code == 401


def test_a_standby_serves_reads_and_refuses_writes(api, database, start_standby, tmp_path):
    guid = api.create("DataSet", "orders")
    with Gateway(start_standby().dsn(database), tmp_path / "log") as gateway:
        copy = Client(gateway.url)
        for path, operations in api.get("/openapi.json")["paths"].items():
            if "get" in operations and path.startswith("/api/"):
                path = re.sub(r"{\w+}", "DataSet", path.replace("{guid}", guid))
                query = {"query": "DataSet", "guid": guid, "attr:qualifiedName": "orders"}
                ours, theirs = (each.send("GET", path, params=query) for each in (api, copy))
                assert theirs.status_code == ours.status_code, path
        assert copy.post("search/basic", {"query": "orders"})["entities"][0]["guid"] == guid
        for method, path, body in [
            ("POST", "entity", {"entity": entity("DataSet", "a")}),
            ("DELETE", f"entity/guid/{guid}", None),
            ("PUT", f"entity/guid/{guid}/labels", ["a"]),
            ("POST", "types/typedefs", {"classificationDefs": [{"name": "PII"}]}),
            ("POST", "glossary", {"name": "Sales"}),
            ("PUT", "admin/purge", [guid]),
        ]:
            assert copy.error(method, path, body) == "403-00-001", path
