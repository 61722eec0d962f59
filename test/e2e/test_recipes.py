"""The examples in the documentation run as written."""

import json
import re
import subprocess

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


def test_the_page_on_entities(psql):
    assert psql("".join(examples("entities.md")))[-1] == '["orders", "id"]'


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
