"""Policies as the gateway's clients and the command line meet them."""

import json

import pytest
from gateway_support import entity

ATLAS_FILE = {
    "roles": {
        "READER": {
            "entityPermissions": [
                {
                    "privileges": ["entity-read"],
                    "entityTypes": [".*"],
                    "entityIds": ["open.*"],
                    "entityClassifications": [".*"],
                }
            ]
        }
    },
    "userRoles": {"analyst": ["READER"]},
}


def test_the_gateway_hides_and_refuses(db, api):
    api.post("types/typedefs", {"classificationDefs": [{"name": "PII"}]})
    cards, totals = api.create("DataSet", "cards"), api.create("DataSet", "totals")
    db.execute("SELECT metagraph.link('sum', %s, %s)", [[cards], [totals]])
    db.execute("SELECT metagraph.tag(%s::uuid, 'PII', propagate => false)", [cards])
    db.execute("""
        SELECT metagraph.create_policy('pii', 'deny', '{entity-read}', tags => '{PII}');
        SELECT metagraph.create_policy('fixed', 'deny', '{entity-delete}', '{loader}');
        SELECT metagraph.create_policy('drafts', 'grant', '{entity-create}', '{analyst}',
                                       names => '{draft.*}')""")
    loader, analyst = api.as_role("loader"), api.as_role("analyst")

    assert api.get(f"entity/guid/{cards}")["entity"]["guid"] == cards
    assert loader.error("GET", f"entity/guid/{cards}") == "404-00-005"
    found = loader.get("search/basic", typeName="DataSet")
    assert ([each["guid"] for each in found["entities"]], found["approximateCount"]) == (
        [totals],
        1,
    )
    lineage = loader.get(f"lineage/{totals}")
    names = sorted(each["displayText"] for each in lineage["guidEntityMap"].values())
    assert names == ["(hidden)", "sum", "totals"]
    assert cards not in json.dumps(lineage)

    refusal = loader.send("DELETE", f"entity/guid/{totals}")
    assert refusal.status_code == 403
    assert 'policy "fixed" denies it' in refusal.json()["errorMessage"]
    assert analyst.create("DataSet", "draft 1")
    assert analyst.error("POST", "entity", {"entity": entity("DataSet", "final")}) == "403-00-001"


@pytest.fixture
def policy_file(gateway_roles, db, tmp_path):
    db.execute("""SELECT metagraph.create_tenant('default', models => '{base}');
                  SELECT metagraph.grant_tenant('default', 'analyst', 'read');
                  SELECT metagraph.link('open'), metagraph.link('closed')""")
    return tmp_path / "policy.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_program_imports_explains_and_drops(program, policy_file, encoding):
    def may_read(name):
        rows = program.json("policy", "explain", "--role", "analyst", f"Process:{name}")
        return next(row["allowed"] for row in rows if row["privilege"] == "entity-read")

    policy_file.write_text(json.dumps(ATLAS_FILE, indent=2), encoding, newline="\r\n")
    assert program.text("policy", "import", policy_file) == "Policies imported: 2.\n"
    names = [row["name"] for row in program.json("policy", "list")]
    assert names == ["atlas:READER:entity:1", "atlas:default"]
    assert (may_read("open"), may_read("closed")) == (True, False)
    program.text("policy", "drop", "atlas:default")
    assert may_read("closed")


def test_a_bad_policy_file_changes_nothing(program, policy_file):
    policy_file.write_text(json.dumps(ATLAS_FILE))
    program.text("policy", "import", policy_file)
    policy_file.write_text(json.dumps(ATLAS_FILE).replace("open.*", "open("))
    done = program.run("policy", "import", policy_file)
    assert done.returncode != 0
    assert '"open(" cannot be used' in done.stderr
    assert len(program.json("policy", "list")) == 2
