"""The examples in the documentation run as written."""

import json
import re
import subprocess
import time

import pytest

from scripts.cluster import ROOT, pg_config


def examples(page):
    return re.findall(r"```sql\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.fixture
def psql(cluster, database, db, tmp_path):
    """Runs a script in `tmp_path` on a new tenant, and returns the lines that it printed."""
    db.execute("SELECT metagraph.create_tenant('default')")
    command = [f"{pg_config('--bindir')}/psql", "-XAtq", "-vON_ERROR_STOP=1", cluster.dsn(database)]
    return lambda script: subprocess.check_output(
        command, input=script, cwd=tmp_path, text=True
    ).splitlines()


def test_the_page_on_tags(psql):
    lines = psql("".join(examples("tags.md")))
    assert "customers|{customers,copy,contacts}" in lines
    assert lines[-4:] == ["contacts|PII", "copy|PII", "hash|PII", "3"]


def test_the_page_on_spreadsheets(psql):
    lines = psql("".join(examples("spreadsheets.md")))
    assert lines[0] == 'term "Client@Sales" exists already'
    assert lines[1:4] == ['\ufeff"name"', '"Client"', '"Customer"']


def test_the_page_on_entities(psql):
    assert psql("".join(examples("entities.md")))[-1] == '["orders", "id"]'


@pytest.fixture
def orders(db, psql):
    """The lineage that the pages on history and the worker take for granted, numbered."""
    psql("""
        SELECT metagraph.upsert(jsonb_build_object('typeName', 'DataSet', 'attributes',
          jsonb_build_object('qualifiedName', name || '@prod', 'name', name)))
        FROM unnest('{orders,revenue}'::text[]) name;
        SELECT metagraph.link('build', ARRAY[metagraph.ref('DataSet', 'orders@prod')],
                                       ARRAY[metagraph.ref('DataSet', 'revenue@prod')]);
        SELECT metagraph.maintain();""")


@pytest.mark.usefixtures("orders")
def test_the_page_on_history(db, psql):
    history, feed, subscription, past, purges, retention = examples("history.md")
    shown = re.search(r"^ ENTITY_UPDATE .*", (ROOT / "docs/history.md").read_text(), re.MULTILINE)
    assert psql(history)[-1].split("|") == [cell.strip() for cell in shown[0].split("|")]
    assert "1|ENTITY_CREATE|orders@prod" in psql(feed)
    psql(subscription)
    assert db.execute("SELECT name FROM metagraph.subscriptions").fetchall() == [("indexer",)]
    assert psql(past) == ["build", "revenue@prod"]
    assert psql(purges) == ["[]"]
    psql(retention)
    assert psql("SELECT retention FROM metagraph.maintenance") == ["90 days"]


@pytest.mark.usefixtures("orders")
def test_the_page_on_labels(psql):
    for example in examples("labels.md"):
        shown = re.findall(r"^-- (.*)", example, re.MULTILINE)
        assert psql(example)[-len(shown) :] == shown


@pytest.mark.usefixtures("orders")
def test_the_page_on_the_worker(psql):
    status, reshard, split, verify = examples("worker.md")
    assert psql(status)[-1] == "default|0||5|"
    assert sum(line.startswith("edgestore|") for line in psql(reshard)) == 8
    psql(split)
    deadline = time.monotonic() + 60
    while psql("SELECT shards FROM metagraph.tenants") != ["8"]:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert psql(verify) == []


@pytest.mark.parametrize(
    "layout",
    ["A\nB\nC\n", "\ufeffA\r\nB\r\nC", "A\rB\rC\r", "A\r\nB\nC\r\n", "A\n\r\n \nB\r\nC\n\n"],
)
def test_a_json_lines_file(db, psql, tmp_path, layout):
    names = {"A": "Zoë", "B": 'a "b" \\ c', "C": "tab\there"}
    lines = {
        ord(key): json.dumps(
            {"typeName": "DataSet", "attributes": {"qualifiedName": name, "name": name}},
            ensure_ascii=False,
        )
        for key, name in names.items()
    }
    (tmp_path / "entities.jsonl").write_bytes(layout.translate(lines).encode())
    (recipe,) = (each for each in examples("loading.md") if "entities.jsonl" in each)
    report = json.loads(psql(recipe)[0])
    assert (report["created"], report["errors"]) == (3, [])
    stored = db.execute("SELECT name FROM metagraph.entities").fetchall()
    assert {name for (name,) in stored} == set(names.values())
