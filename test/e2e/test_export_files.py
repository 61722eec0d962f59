"""metagraph export, and the routes of export."""

import io
import json
import resource
import signal
import uuid

import pytest
from export_support import by_name, fill_warehouse, guid_of, names_in, read_zip
from support import value

RAW = {"raw", "raw.orders", "raw.orders.id", "raw.other", "raw.other.id"}


@pytest.fixture
def warehouse(program, db):
    db.execute("SELECT metagraph.create_tenant('default')")
    fill_warehouse(db)
    return program


def test_both_forms_hold_the_same(warehouse, tmp_path):
    summary = warehouse.text("export", "--output", tmp_path / "all.zip")
    documents, types, info = read_zip(tmp_path / "all.zip")
    assert ["hive_table", "4"] in [line.split() for line in summary.splitlines()]
    assert "Exported 13 entities" in summary
    assert f"--since {info['changeMarker']}" in summary
    result = warehouse.json("export", "-o", tmp_path / "all.jsonl")
    assert result["metrics"]["entity:withExtInfo"] == len(documents)
    text = (tmp_path / "all.jsonl").read_text()
    assert [json.loads(line) for line in text.splitlines()] == [*documents, types]
    assert warehouse.text("export", "-o", "-") == text
    assert sorted(path.name for path in tmp_path.iterdir()) == ["all.jsonl", "all.zip"]


def test_the_options_select(warehouse, db, tmp_path):
    request = tmp_path / "request.json"
    request.write_text(json.dumps({"itemsToExport": [by_name("DataSet", "lone")]}), "utf-8-sig")
    db.execute("SELECT pg_sleep(0.002)")
    for words, wanted in [
        (["hive_db:raw", "--skip-lineage"], RAW),
        ([str(guid_of(db, "lone"))], {"lone"}),
        (["--type", "DataSet"], {"lone"}),
        (
            ["hive_table:raw.ot", "--match", "startsWith", "--fetch", "connected"],
            {"raw", "raw.other", "raw.other.id"},
        ),
        (["--request", request], {"lone"}),
        (["--since", str(value(db, "SELECT metagraph.change_marker()"))], set()),
    ]:
        warehouse.text("export", *words, "-o", tmp_path / "part.zip")
        assert names_in(read_zip(tmp_path / "part.zip")[0]) == wanted, words


def test_a_failure_leaves_the_old_file(warehouse, tmp_path):
    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    old = tmp_path / "old.zip"
    old.write_text("precious")
    for words, options, code, message in [
        (["-o", old, "hive_db:raw", "hive_db:nope"], {}, 3, '"qualifiedName":"nope"'),
        (["-o", old, "--tenant", "nope"], {}, 3, "does not exist"),
        (["-o", old], {"preexec_fn": fill_the_disk}, 1, "File too large"),
        (["-o", old, "--format", "jsonl"], {"preexec_fn": fill_the_disk}, 1, "File too large"),
        (["-o", tmp_path / "no/such.zip"], {}, 1, "No such file"),
        (["-o", tmp_path / "old.txt"], {}, 2, "--format"),
        (["-o", "-", "--format", "zip"], {}, 2, "pipe"),
    ]:
        done = warehouse.run("export", *words, **options)
        assert (done.returncode, message in done.stderr) == (code, True), (words, done.stderr)
        assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_a_reader_exports_in_a_read_only_transaction(warehouse, db, tmp_path):
    role = f"reader_{uuid.uuid4().hex[:8]}"
    db.execute(f"CREATE ROLE {role} LOGIN")
    words = ["export", "-o", tmp_path / "a.zip", "--db", f"user={role}"]
    assert warehouse.run(*words).returncode == 4
    db.execute("SELECT metagraph.grant_tenant('default', %s, 'read')", [role])
    warehouse.text(*words)
    db.execute(f"ALTER ROLE {role} SET default_transaction_read_only = on")
    assert "Exported 13" in warehouse.text(*words)
    assert db.execute("SELECT role FROM metagraph.transfers()").fetchall() == [(role,)]


def test_the_route_answers_a_zip(api, db):
    fill_warehouse(db)
    request = {"itemsToExport": [by_name("hive_db", "raw")], "options": {"skipLineage": "true"}}
    answer = api.as_role("analyst").send("POST", "admin/export", request)
    assert (answer.status_code, answer.headers["Content-Type"]) == (200, "application/zip")
    documents, _, info = read_zip(io.BytesIO(answer.content))
    assert (names_in(documents), info["userName"], info["request"]) == (RAW, "analyst", request)

    nothing = {"itemsToExport": [by_name("hive_db", "nope")]}
    answer = api.send("POST", "admin/export", nothing)
    assert read_zip(io.BytesIO(answer.content))[2]["operationStatus"] == "FAIL"
    api.do("POST", "admin/export", nothing | {"options": {"omitZipResponseForEmptyExport": True}})
    assert api.error("POST", "admin/export", {"itemsToExport": 1}) == "400-00-01A"
    assert api.error("POST", "admin/export") == "400-00-029"
    assert api.as_role("stranger").error("POST", "admin/export", {}) == "403-00-001"
    assert api.error("POST", "/tenant/nope/api/atlas/admin/export", {}) == "404-00-004"


def test_exports_and_peers_are_recorded(api, db):
    fill_warehouse(db)
    assert api.get("admin/expimp/audit") == []
    assert api.error("GET", "admin/server/east$backup") == "404-00-009"
    request = {
        "itemsToExport": [by_name("hive_table", "raw.orders")],
        "options": {"replicatedTo": "east$backup"},
    }
    assert api.as_role("analyst").error("POST", "admin/export", request) == "403-00-001"
    api.as_role("analyst").send("POST", "admin/export", {})
    for _ in range(2):
        info = read_zip(io.BytesIO(api.send("POST", "admin/export", request).content))[2]

    peer = api.get("admin/server/east$backup")
    assert (peer["name"], peer["fullName"]) == ("backup", "east$backup")
    markers = json.loads(peer["additionalInfo"]["REPL_DETAILS"])
    assert markers == {str(guid_of(db, "raw")): info["changeMarker"]}

    last, before, first = api.get("admin/expimp/audit")
    assert json.loads(last["resultSummary"]) == info
    assert (last["sourceServerName"], last["targetServerName"]) == ("default", "backup")
    assert info["timeStamp"] == last["startTime"] <= last["endTime"]
    for query, wanted in [
        ({"userName": "analyst"}, [first]),
        ({"serverName": "backup"}, [last, before]),
        ({"operation": "IMPORT"}, []),
        ({"startTime": last["startTime"]}, [last]),
        ({"endTime": first["endTime"]}, [first]),
        ({"limit": 1, "offset": 1}, [before]),
    ]:
        assert api.get("admin/expimp/audit", **query) == wanted, query
    assert api.as_role("loader").error("GET", "admin/expimp/audit") == "403-00-001"


def test_the_record_is_bounded(warehouse, db):
    db.execute(
        "SELECT metagraph.record_transfer('EXPORT', jsonb_build_object('n', n, 'list', "
        "array_fill(n, ARRAY[CASE n WHEN 1002 THEN 50000 ELSE 1 END]))) "
        "FROM generate_series(1, 1002) n"
    )
    results = [result for (result,) in db.execute("SELECT result FROM metagraph.transfers()")]
    assert (len(results), results[0], results[-1]) == (1000, {"n": 1002}, {"n": 3, "list": [3]})
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []
