"""What holds for every route: bodies, limits, errors, and the OpenAPI document."""

import base64
import http.client
import json
import random
import re
import socket
import subprocess
import sys
from urllib.parse import quote, urlsplit

import pytest
from gateway_support import NO_GUID, PASSWORD, Client, entity
from openapi_spec_validator import validate
from support import PATIENCE, wait_for

from scripts.cluster import ROOT

BASIC = "Basic " + base64.b64encode(f"steward:{PASSWORD}".encode()).decode()


def operations(api):
    paths = api.get("/openapi.json")["paths"]
    return [(method.upper(), path, each) for path in paths for method, each in paths[path].items()]


def start_post(url, *headers):
    """A socket on which a request has been sent up to its body."""
    connection = socket.create_connection(("127.0.0.1", urlsplit(url).port), PATIENCE)
    lines = [
        "POST /api/atlas/v2/entity HTTP/1.1",
        "Host: test",
        f"Authorization: {BASIC}",
        *headers,
    ]
    connection.sendall("\r\n".join([*lines, "\r\n"]).encode())
    return connection


def reply_on(connection):
    with connection, http.client.HTTPResponse(connection) as response:
        response.begin()
        return response.status, json.loads(response.read())


def test_the_openapi_document_is_valid_and_the_manual_lists_its_routes(api):
    validate(api.as_role(None).get("/openapi.json"))
    manual = "".join((ROOT / "docs" / n).read_text() for n in ("atlas-compatibility.md", "app.md"))
    listed = {
        (method, path)
        for methods, path in re.findall(r"^\| ([A-Z, ]+) \| `(\S+)` \|", manual, re.MULTILINE)
        for method in methods.split(", ")
    }
    assert listed == {
        (method, path.removeprefix("/api/atlas/")) for method, path, _ in operations(api)
    }


def test_every_route_of_the_catalog_needs_a_login_and_a_level(api):
    nobody, stranger, unguarded = api.as_role(None), api.as_role("stranger"), set()
    for method, declared, operation in operations(api):
        path = re.sub(r"{\w+}", NO_GUID, declared)
        if operation.get("security") == []:
            unguarded.add(declared.rsplit("/")[-1])
            continue
        assert nobody.send(method, path).status_code == 401, declared
        query = {"guid": NO_GUID, "name": "x", "attr_0:qualifiedName": "x"}
        statuses = {
            stranger.send(method, path, body, params=query).status_code for body in ({}, [NO_GUID])
        }
        if min(statuses) < 400:
            unguarded.add(declared.rsplit("/")[-1])
    assert unguarded == {
        *("status", "liveness", "readiness", "version", "session", "template"),
        *("metrics", "openapi.json", "j_spring_security_check", "logout.html"),
        *("", "app.js", "app.css", "font.woff2", "icon.svg", "licences.txt"),
    }


def test_no_mistake_of_a_client_is_a_server_error(api):
    api.post("types/typedefs", {"classificationDefs": [{"name": "PII"}]})
    glossary = api.post("glossary", {"name": "Sales"})["guid"]
    term = api.post("glossary/term", {"name": "Email", "anchor": {"glossaryGuid": glossary}})[
        "guid"
    ]
    texts = [
        "",
        "-1",
        "1e9",
        "2147483647",
        "\0",
        "\udcff",
        "'\"\\%$1{}",
        "*",
        "a\nDETAIL:  x",
        "true",
    ]
    texts += ["DataSet", "PII", "name", "hive_table_db", NO_GUID]
    keys = [
        "typeName",
        "guid",
        "name",
        "entity",
        "entities",
        "attributes",
        "query",
        "limit",
        "end1",
    ]
    keys += [
        "entityDefs",
        "classification",
        "entityGuids",
        "guidHeaderMap",
        "anchor",
        "auditFilters",
    ]
    keys += [
        "searchParameters",
        "entityFilters",
        "criterion",
        "sortBy",
        "relationshipName",
        "offset",
    ]
    dice = random.Random(1)

    def junk(depth):
        kind = dice.randrange(4 if depth else 2)
        if kind < 2:
            return dice.choice([[None, True, -1, 1.5, 2**70], [*texts[:4], *texts[6:]]][kind])
        if kind == 2:
            return [junk(depth - 1) for _ in range(dice.randrange(3))]
        return {key: junk(depth - 1) for key in dice.sample(keys, 4)}

    def text(choices):
        return quote(dice.choice(choices), safe="", errors="surrogateescape") or "x"

    for number, (method, declared, operation) in enumerate(operations(api)):
        guids = [api.create("DataSet", f"d{number}"), glossary, term]
        names = [
            each["name"] for each in operation.get("parameters", []) if each.get("in") == "query"
        ]
        for _ in range(12):
            path = re.sub(
                r"{(\w+)}", lambda m, g=guids: text(g if m[1] == "guid" else texts), declared
            )
            chosen = [name for name in names if dice.random() < 0.4]
            path += "?" + "&".join(
                f"{name.replace('NAME', 'qualifiedName')}={text(texts)}" for name in chosen
            )
            body = dice.choice([[junk(2)], {key: junk(2) for key in dice.sample(keys, 3)}, junk(1)])
            response = api.send(method, path, body)
            assert response.status_code < 500, (method, path, body, response.text)
            assert response.status_code < 400 or response.json()["errorMessage"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "has no body"),
        (b"[]", "not a JSON object"),
        (b'{"entity": ', "ended unexpectedly"),
        (b'{"a": "caf\xe9"}', "UTF8"),
        (b'{"a": "\\u0000"}', "cannot be converted"),
        ("{}".encode("utf-16-le"), "zero byte"),
        (b'{"a": 1e999999}', "overflows"),
        pytest.param(b'{"a":' * 100_000, "depth", id="deep"),
    ],
)
def test_a_body_that_cannot_be_read(api, body, cause):
    refused = api.send("POST", "entity", data=body)
    assert refused.status_code == 400
    assert cause in refused.json()["error"]


def test_bodies_as_clients_send_them(api):
    def document(name):
        return json.dumps({"entity": entity("DataSet", name)}).encode()

    assert (
        api.send("POST", "entity", data=b"\xef\xbb\xbf\r\n" + document("mark")).status_code == 200
    )
    assert api.send("POST", "entity", data=iter([b"\n", document("chunks")])).status_code == 200
    body = document("expect")
    connection = start_post(api.url, "Expect: 100-continue", f"Content-Length: {len(body)}")
    assert connection.recv(100).startswith(b"HTTP/1.1 100")
    connection.sendall(body)
    assert reply_on(connection)[0] == 200
    assert (
        api.send("POST", "entity", data=body, headers={"Content-Encoding": "gzip"}).status_code
        == 415
    )


def test_an_error_keeps_the_users_text_apart_from_its_code(api):
    for name in ("a\nDETAIL:  ATLAS-409-00-001\nHINT:  b", "a\nHINT:  b", "a\nCONTEXT:  b"):
        assert api.send("GET", f"types/typedef/name/{quote(name)}").json() == {
            "errorCode": "ATLAS-404-00-001",
            "errorMessage": f'type "{name}" does not exist',
        }
    assert "DataSet" in api.send("GET", "types/typedef/name/Dataset").json()["errorHint"]


def test_a_warning_comes_as_a_header(api):
    answer = api.send("POST", "entity", {"entity": entity("DataSet", "a", **{"é\r": 1})})
    assert answer.status_code == 200
    assert '"%c3%a9%0d"' in answer.headers["X-Metagraph-Warning"]


def test_unknown_routes_and_methods(api):
    assert api.send("GET", "nothing").status_code == 404
    refused = api.send("PATCH", "types/typedefs")
    assert (refused.status_code, refused.headers["Allow"]) == (405, "GET, POST, PUT, DELETE")
    assert api.send("HEAD", "glossary").status_code == 200
    assert api.get("admin/version")["Name"] == "metagraph"


def test_a_large_body_is_refused_unread(start_gateway):
    api = Client(start_gateway("--max-body", "1MB").url)
    assert api.create("DataSet", "fits", description="x" * 1_000_000)
    status, answer = reply_on(start_post(api.url, f"Content-Length: {2**20 + 1}"))
    assert (status, answer["errorMessage"]) == (413, "the body is larger than 1048576 bytes")
    assert api.send("POST", "entity", data=iter([b" " * 2**20] * 2)).status_code == 413
    assert api.send("GET", "glossary", headers={"X-Filler": "x" * 2**17}).status_code == 431


def test_a_silent_client_is_told_and_dropped(start_gateway):
    url = start_gateway("--client-timeout", "1").url
    assert reply_on(start_post(url, "Content-Length: 10"))[0] == 408


def test_too_many_clients_are_told_so(start_gateway):
    first = Client(start_gateway("--max-clients", "1").url)
    first.get("admin/status")
    assert Client(first.url).send("GET", "admin/status").status_code == 503
    first.session.close()
    wait_for(lambda: Client(first.url).send("GET", "admin/status").ok, "a free place")


def test_the_log_has_a_line_for_each_request_and_no_secret(start_gateway):
    gateway = start_gateway("--log-level", "debug")
    Client(gateway.url).send("GET", "types/typedef/name/a%0Ab")
    Client(gateway.url, password="hunter2").send("GET", "glossary")
    log = gateway.log.read_text()
    assert '127.0.0.1 "steward" GET /api/atlas/v2/types/typedef/name/a%0ab 404' in log
    assert 'the login of "steward" failed' in log
    assert "hunter2" not in log
    assert PASSWORD not in log


def test_a_whole_workload_written_for_atlas(api, shared):
    race = [sys.executable, shared / "bench/race.py", api.url, "--tables", "30"]
    done = subprocess.run([*race, "--user", f"steward:{PASSWORD}"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
