"""metagraph import, its route, and import_entities() under them."""

import io
import json
import os
import pty
import subprocess
import uuid

import psycopg
import pytest
from gateway_support import entity, optional
from import_support import (
    WIDGET_TYPES,
    counts,
    export_entries,
    guid,
    known,
    lines,
    stored,
    stored_names,
    write_lines,
    write_zip,
)
from support import PATIENCE, value, wait_for

from scripts.gateway import PROGRAM

NAMELESS = {"typeName": "DataSet", "attributes": {"qualifiedName": "nameless"}}


@pytest.fixture
def catalog(program, db):
    db.execute("SELECT metagraph.create_tenant('default', models => '{hive}')")
    return program


def job(name, *inputs):
    return known("Process", name, inputs=[{"guid": guid(each)} for each in inputs])


def test_files_come_in_any_order_and_keep_what_they_say(catalog, db, tmp_path):
    stamps = {"createTime": 1000, "createdBy": "ann", "updateTime": 2000, "updatedBy": "bob"}
    gone = known("widget", "gone") | {"status": "DELETED"}
    first = write_lines(tmp_path / "1.jsonl", job("job", "a", "absent"), gone)
    second = write_lines(
        tmp_path / "2.jsonl",
        known("widget", "a") | stamps | {"classifications": [{"typeName": "Child"}]},
        {"classificationDefs": [{"name": "Child", "superTypes": ["Parent"]}]},
        WIDGET_TYPES,
        {"classificationDefs": [{"name": "Parent"}]},
    )
    assert catalog.text("import", first, second).split("\n") == [
        "type     created  updated  unchanged  deleted",
        "Process  1        0        0          0",
        "widget   2        0        0          0",
        "Imported 3 entities and 3 new or changed types.",
        "Skipped references to what is neither imported nor stored, in 1 entity.",
        "",
    ]
    assert stamps.items() <= stored(db, "a").items()
    assert [tag["typeName"] for tag in stored(db, "a")["classifications"]] == ["Child"]
    assert stored(db, "gone")["status"] == "DELETED"
    assert [each["guid"] for each in stored(db, "job")["attributes"]["inputs"]] == [guid("a")]

    assert "Nothing has changed." in catalog.text("import", second, first)
    changed = write_lines(first, known("widget", "gone"), gone, known("widget", "new"))
    assert counts(catalog.json("import", changed, second)) == {
        "entity:widget:created": 1,
        "entity:widget:updated": 1,
        "entity:widget:unchanged": 1,
    }
    recorded = db.execute("SELECT operation FROM metagraph.transfers()").fetchall()
    assert recorded == [("IMPORT",)] * 2


def test_a_later_time_alone_is_kept(catalog, db, tmp_path):
    for time in (1000, 3000, 2000):
        stamps = {"updateTime": time, "updatedBy": "ann"}
        rows = known("DataSet", "a") | {"updateTime": 500}, job("job", "a") | stamps
        catalog.text("import", write_lines(tmp_path / "a.jsonl", *rows))
        assert stamps.items() <= stored(db, "job").items()


def test_a_type_that_is_defined_twice_gains_from_both(catalog, db, tmp_path):
    more = {"name": "widget", "superTypes": ["DataSet"], "attributeDefs": [optional("size", "int")]}
    file = write_lines(tmp_path / "a.jsonl", WIDGET_TYPES, WIDGET_TYPES, {"entityDefs": [more]})
    assert counts(catalog.json("import", file)) == {"typedef:entitydef": 1}
    attributes = value(db, "SELECT metagraph.get_type('widget') -> 'attributeDefs'")
    assert [each["name"] for each in attributes] == ["price", "notes", "size"]


def test_the_second_pass_takes_only_what_it_must_and_the_last_row_wins(catalog, db):
    filler = [known("DataSet", f"d{i}") for i in range(2500)]
    rows = [job("job", "d2499"), *filler, known("Process", "job", owner="last")]
    rows[0]["attributes"]["owner"] = "first"
    notices = []
    db.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    db.execute("CREATE TEMP TABLE lines AS SELECT string_to_table(%s, E'\n')", [lines(*rows)])
    outcomes = db.execute(
        "SELECT row_number, outcome FROM metagraph.import_entities('TABLE lines', progress => true)"
        " WHERE type_name = 'Process'"
    ).fetchall()
    assert outcomes == [(1, "created"), (2502, "updated"), (1, "updated"), (2502, "updated")]
    assert notices[-3:] == ["rows written: 2502", "rows linked: 1 of 2", "rows linked: 2 of 2"]
    attributes = stored(db, "job")["attributes"]
    assert (attributes["owner"], len(attributes["inputs"])) == ("last", 1)
    with pytest.raises(psycopg.DataError, match=r"^the top drawer: "):
        db.execute("SELECT metagraph.import_entities($$SELECT '{', 'the top drawer'$$)")


def test_a_bad_document_stops_everything_and_a_dry_run_stores_nothing(catalog, db, tmp_path):
    good = write_lines(tmp_path / "good.jsonl", WIDGET_TYPES, known("widget", "a"))
    bad = write_lines(tmp_path / "bad.jsonl", known("widget", "b"), NAMELESS)
    done = catalog.run("import", good, bad)
    assert (done.returncode, done.stdout) == (6, "")
    assert 'bad.jsonl, line 2: DataSet "nameless": attribute "name"' in done.stderr
    assert "Would import 1 entity and 1 new" in catalog.text("import", good, "--dry-run")
    assert catalog.run("import", good, tmp_path / "absent.zip").returncode == 3
    assert stored_names(db) == set()
    assert value(db, "SELECT count(*) FROM metagraph.types WHERE name = 'widget'") == 0
    assert value(db, "SELECT count(*) FROM metagraph.transfers()") == 0


def test_every_skipped_document_is_written_with_its_reason(catalog, db, tmp_path):
    many = 10_050  # More than load() reports.
    text = lines(known("DataSet", "a")) + '{"typeName": "Da\n\n' + lines(NAMELESS) * many
    (tmp_path / "in.jsonl").write_text(text + lines(known("DataSet", "z")))
    skip = ["import", "in.jsonl", "--on-error", "skip"]
    done = catalog.run(*skip, "--json", cwd=tmp_path)
    assert done.stderr == f"Rejected {many + 1} documents: see in.rejects.jsonl\n"
    assert (done.returncode, json.loads(done.stdout)["operationStatus"]) == (0, "PARTIAL_SUCCESS")
    assert stored_names(db) == {"a", "z"}
    broken, *others = map(json.loads, (tmp_path / "in.rejects.jsonl").read_text().splitlines())
    assert (broken["place"], broken["document"]) == ("in.jsonl, line 2", '{"typeName": "Da')
    assert "invalid JSON" in broken["errorMessage"]
    assert [each["place"] for each in others] == [f"in.jsonl, line {4 + i}" for i in range(many)]
    assert (others[-1]["document"], others[-1]["errorCode"]) == (NAMELESS, "ATLAS-404-00-007")

    write_lines(tmp_path / "in.jsonl", known("DataSet", "b"), NAMELESS)
    assert catalog.run(*skip, "--rejects", "no/such.jsonl", cwd=tmp_path).returncode == 1
    assert catalog.run(*skip, "--rejects", "./in.jsonl", cwd=tmp_path).returncode == 2
    assert stored_names(db) == {"a", "z"}


def test_a_writer_imports_without_the_types(catalog, db, tmp_path):
    role = f"writer_{uuid.uuid4().hex[:8]}"
    db.execute(f"CREATE ROLE {role} LOGIN")
    db.execute("SELECT metagraph.grant_tenant('default', %s, 'write')", [role])
    file = write_lines(tmp_path / "a.jsonl", WIDGET_TYPES, known("DataSet", "a"))
    words = ["import", file, "--db", f"user={role}"]
    assert catalog.run(*words).returncode == 4
    result = catalog.json(*words, "--skip-types")
    assert (result["userName"], counts(result)) == (role, {"entity:DataSet:created": 1})


def test_types_that_add_nothing_keep_no_writer_waiting(catalog, db, tmp_path):
    file = write_lines(tmp_path / "a.jsonl", WIDGET_TYPES, known("widget", "a"))
    catalog.text("import", file)
    write_lines(file, WIDGET_TYPES, known("widget", "b"))
    os.mkfifo(tmp_path / "rejects")  # The import stays open until this is read.
    file.write_text(file.read_text() + lines(NAMELESS))
    words = [PROGRAM, "import", file, "--on-error", "skip", "--rejects", tmp_path / "rejects"]
    waiting = (
        "SELECT true FROM pg_stat_activity WHERE datname = current_database()"
        " AND state = 'idle in transaction' AND query LIKE '%%record_transfer%%'"
    )
    with subprocess.Popen(words, env=catalog.environment) as child:
        try:
            wait_for(lambda: value(db, waiting), "the import")
            db.execute("SET lock_timeout = '5s'")
            db.execute("SELECT metagraph.upsert(%s)", [json.dumps(entity("widget", "c"))])
        except BaseException:
            child.kill()
            raise
        assert "nameless" in (tmp_path / "rejects").read_text()
    assert stored_names(db) == {"a", "b", "c"}


def test_a_folder_of_models(catalog, db, tmp_path):
    patch = {"id": "p1", "action": "ADD_ATTRIBUTE", "typeName": "widget", "applyToVersion": "1.0"}
    patch |= {"updateToVersion": "1.1", "attributeDefs": [optional("size", "int")]}
    failing = patch | {"id": "p2", "typeName": "absent"}
    gadget = {"name": "gadget", "superTypes": ["widget"]}
    for name, content in {
        "0-last.json": {"entityDefs": [gadget]},
        "1-base/patches/0.json": {"patches": [patch, failing]},
        "1-base/widget.json": {
            "entityDefs": [WIDGET_TYPES["entityDefs"][0] | {"typeVersion": "1.0"}]
        },
        "1-base/.hidden.json": {},
    }.items():
        (tmp_path / "models" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "models" / name).write_text(json.dumps(content), "utf-8-sig")
    file = write_lines(tmp_path / "a.jsonl", known("gadget", "a", size=3))
    bad = write_lines(tmp_path / "models/bad.json", {"entityDefs": [gadget | {"name": "a-b!"}]})
    done = catalog.run("import", file, tmp_path / "models")
    assert (done.returncode, done.stderr.startswith(f"metagraph: {bad}: ")) == (6, True)
    bad.unlink()
    done = catalog.run("import", file, tmp_path / "models")
    assert "Imported 1 entity and 2 new or changed types." in done.stdout
    assert '0.json: the patch "p2" failed' in done.stderr
    assert stored(db, "a")["attributes"]["size"] == 3


def test_atlass_models_and_an_empty_export(program, db, shared):
    db.execute("SELECT metagraph.create_tenant('default', models => '{}')")
    folder = shared / "data/atlas-models"
    assert "0 entities and 227 new or changed types" in program.text("import", folder)
    for path in (folder, shared / "data/atlas-exports/empty.zip"):
        assert program.text("import", path) == "There is nothing to import.\n"


def test_a_terminal_shows_progress(catalog, tmp_path):
    file = write_lines(tmp_path / "a.jsonl", job("job", "absent"))
    assert catalog.run("import", file, "--dry-run").stderr == ""
    screen, terminal = pty.openpty()
    words = [PROGRAM, "import", file.name]
    options = {"env": catalog.environment, "cwd": tmp_path, "timeout": PATIENCE}
    subprocess.run(words, stderr=terminal, check=True, **options)
    shown = os.read(screen, 10_000).decode().split("\r\x1b[K")
    os.close(screen)
    os.close(terminal)
    stages = [line.split("#] 100% ")[1] for line in shown if "100%" in line]
    assert (stages, shown[-1]) == (["Reading a.jsonl", "Writing", "Linking"], "")


def upload(api, content, request=None):
    form = {"data": ("export.zip", content)} | ({"request": (None, request)} if request else {})
    return api.send("POST", "admin/import", files=form)


def test_the_route(api, db):
    items = [{"guid": guid("a")}]
    entries = export_entries(job("job", "a"), known("widget", "a"), types=WIDGET_TYPES, items=items)
    content = write_zip(io.BytesIO(), entries).getvalue()
    transforms = json.dumps({"Asset": {"name": ["uppercase"]}})
    request = {"options": {"transforms": transforms, "replicatedFrom": "west$main"}}
    result = upload(api, content, json.dumps(request)).json()
    assert counts(result) == {
        "entity:Process:created": 1,
        "entity:widget:created": 1,
        "typedef:entitydef": 1,
    }
    assert sorted(result["processedEntities"]) == sorted([guid("a"), guid("job")])
    assert (result["request"], result["userName"]) == (request, "steward")
    assert (result["operationStatus"], result["clientIpAddress"]) == ("SUCCESS", "127.0.0.1")
    assert result["exportResult"] == entries["atlas-export-info.json"]
    assert stored(db, "a")["attributes"]["name"] == "A"
    (audit,) = api.get("admin/expimp/audit", operation="IMPORT")
    assert (audit["sourceServerName"], audit["startTime"]) == ("main", result["timeStamp"])
    markers = api.get("admin/server/west$main")["additionalInfo"]["REPL_DETAILS"]
    assert json.loads(markers) == {guid("a"): 7}

    empty = upload(api, write_zip(io.BytesIO(), {}).getvalue()).json()
    assert (empty["processedEntities"], counts(empty)) == ([], {})
    without_types = json.dumps({"options": {"updateTypeDefinition": "false"}})
    answer = upload(api.as_role("loader"), content, without_types)
    assert counts(answer.json()) == {"entity:Process:updated": 1, "entity:widget:updated": 1}


def test_the_route_refuses(api, db):
    def zipped(*entities, **options):
        return write_zip(io.BytesIO(), export_entries(*entities, **options)).getvalue()

    good = zipped(known("DataSet", "a"))
    retyped = {"entityDefs": [{"name": "Asset", "attributeDefs": [optional("owner", "int")]}]}
    for answer, code, message in [
        (upload(api, good[:-30]), "400-00-09C", "cut short"),
        (upload(api, b""), "400-00-029", '"data"'),
        (upload(api, good, "{"), "400-00-029", "request: invalid JSON"),
        (upload(api, good, '{"options": 1}'), "400-00-01A", "no import request"),
        (upload(api, zipped(types=retyped)), "400-00-050", "owner"),
        (upload(api, zipped(known("DataSet", "b"), known("nope", "c"))), "400-00-014", guid("c")),
        (upload(api.as_role("analyst"), good), "403-00-001", "write"),
    ]:
        error = answer.json()
        assert (answer.status_code, error["errorCode"]) == (int(code[:3]), f"ATLAS-{code}"), error
        assert message in error["errorMessage"]
    assert stored_names(db) == set()
    assert upload(api, good).status_code == 200
