"""The options transforms and transformers of an import."""

import json

import pytest
from import_support import WIDGET_TYPES, export_entries, guid, known, stored, write_zip
from support import value

TABLE, COLUMN, STORAGE = "sales.orders@cl1", "sales.orders.id@cl1", "sales.orders@cl1_storage"
PATH = "hdfs://nn/data/in@cl1"


def sample():
    tagged = {"classifications": [{"typeName": "Old"}]}
    owned = [
        known("hive_column", COLUMN, name="id", type="int", table={"guid": guid(TABLE)}),
        known("hive_storagedesc", STORAGE, location="/w/orders", compressed=False),
    ]
    del owned[1]["attributes"]["name"]
    entries = export_entries(
        known("hive_db", "sales@cl1", name="sales", clusterName="cl1"),
        known("hive_table", TABLE, name="orders", owner="Ann", db={"guid": guid("sales@cl1")}),
        known("hdfs_path", PATH, name="/data/in", path="hdfs://nn/data/in", clusterName="cl1"),
        known("widget", "Éa-Éa", owner="Bob", notes=["x"], price="PRICE") | tagged,
        types=WIDGET_TYPES | {"classificationDefs": [{"name": "Old"}]},
        items=[{"typeName": "hive_table", "uniqueAttributes": {"qualifiedName": TABLE}}],
    )
    entries[f"{guid(TABLE)}.json"]["referredEntities"] = {each["guid"]: each for each in owned}
    return {
        name: json.dumps(each).replace('"PRICE"', "0.12345678901234567890123")
        for name, each in entries.items()
    }


@pytest.fixture
def run(program, db, tmp_path):
    """Imports the sample with that option."""
    db.execute("SELECT metagraph.create_tenant('default', models => '{hive, hdfs}')")
    file = write_zip(tmp_path / "sample.zip", sample())

    def run_with(option, content):
        (tmp_path / "option.json").write_text(json.dumps(content))
        return program.run("import", file, f"--{option}", tmp_path / "option.json")

    return run_with


def attributes(db, name, *wanted):
    return [stored(db, name)["attributes"].get(each) for each in wanted]


def tags(db):
    return set(db.execute("SELECT qualified_name, tag FROM metagraph.tags"))


def rule(action, **conditions):
    return {
        "conditions": {k.replace("__", "."): v for k, v in conditions.items()},
        "action": action,
    }


def test_steps(run, db):
    steps = {
        "Referenceable": {"qualifiedName": ["replace~@cl1~@cl2"]},
        "DataSet": {"*": ["addClassification~Top~topLevel"], "owner": ["uppercase"]},
        "hive_table": {"*": ["add~comment=a=b", "add~aliases=list:o", "clearAttrValue~owner,db"]},
        "hdfs_path": {"*": ["setDeleted"]},
        "widget": {
            "name": ["lowercase", "replace~a"],
            "*": ["add~notes=y", "removeClassification~Old", "addClassification~New"],
        },
    }
    done = run("transforms", steps)
    assert done.returncode == 0, done.stderr
    assert attributes(db, COLUMN, "qualifiedName") == ["sales.orders.id@cl2"]
    assert attributes(db, TABLE, "comment", "aliases", "owner") == ["a=b", ["o"], None]
    assert stored(db, TABLE)["relationshipAttributes"]["db"] is None
    assert attributes(db, "Éa-Éa", "name", "owner", "notes") == ["é-é", "BOB", ["x", "y"]]
    price = "SELECT metagraph.get(%s) #>> '{entity,attributes,price}'"
    assert value(db, price, guid("Éa-Éa")) == "0.12345678901234567890123"
    assert stored(db, PATH)["status"] == "DELETED"
    assert tags(db) == {("sales.orders@cl2", "Top"), ("Éa-Éa", "New")}
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []
    assert "Nothing has changed." in run("transforms", steps).stdout


def test_rules_rebuild_qualified_names(run, db):
    done = run(
        "transformers",
        [
            rule({"hive_db.clusterName": "SET: cl2"}, hive_db__clusterName="EQUALS: cl1"),
            rule({"hive_db.name": "SET: dw"}, hive_db__name="sales"),
            rule({"hive_table.name": "TO_UPPER:"}, hive_db__name="dw"),
            rule({"hive_column.name": "key"}, hive_table__name="STARTS_WITH: ORD"),
            rule({"hdfs_path.clusterName": "cl2", "hdfs_path.name": "REPLACE_PREFIX: = :/data=/d"}),
        ],
    )
    assert done.returncode == 0, done.stderr
    names = ["qualifiedName", "name"]
    assert attributes(db, "sales@cl1", *names, "clusterName") == ["dw@cl2", "dw", "cl2"]
    assert attributes(db, TABLE, *names) == ["dw.ORDERS@cl2", "ORDERS"]
    assert attributes(db, COLUMN, *names) == ["dw.ORDERS.key@cl2", "key"]
    assert attributes(db, STORAGE, names[0], "location") == ["dw.ORDERS@cl2_storage", "/w/ORDERS"]
    assert attributes(db, PATH, *names, "path") == ["hdfs://nn/d/in@cl2", "/d/in", "hdfs://nn/d/in"]


def test_each_test_and_action(run, db):
    def tag(name):
        return {"__entity": f"ADD_CLASSIFICATION: {name}"}

    done = run(
        "transformers",
        [
            {"conditions": {"__entity": "topLevel: "}, "action": tag("Top")},
            {
                "conditions": {"__entity": "ALL: "},
                "action": {"widget.x": "ADD_CLASSIFICATION: All"},
            },
            rule(tag("Equal"), Asset__name="EQUALS_IGNORE_CASE: éA-éa"),
            rule(tag("Start"), Asset__owner="STARTS_WITH_IGNORE_CASE: aN"),
            rule(tag("Never"), Asset__owner="STARTS_WITH: aN"),
            rule(tag("Never"), Asset__owner="HAS_VALUE:", Asset__description="HAS_VALUE:"),
            rule({"Asset.description": "s3://b"}, hdfs_path__path="hdfs://nn/data/in"),
            rule({"hive_table.owner": "CLEAR", "widget.owner": "TO_LOWER"}, owner="HAS_VALUE:"),
            rule({"widget.name": "REPLACE_PREFIX: Éa"}),
        ],
    )
    assert done.returncode == 0, done.stderr
    widget = {("Éa-Éa", name) for name in ("Old", "All", "Equal")}
    assert tags(db) == {(TABLE, "Top"), (TABLE, "Start")} | widget
    assert attributes(db, PATH, "description", "qualifiedName") == ["s3://b", PATH]
    assert attributes(db, TABLE, "owner", "description") == [None, None]
    assert attributes(db, "Éa-Éa", "owner", "name") == ["bob", "-Éa"]


def test_what_cannot_be_read_is_refused(run, db):
    for option, content, message in [
        ("transforms", {"Asset": {"name": ["replace:a:b"]}}, "replace~old~new"),
        ("transforms", {"Asset": {"name": ["setDeleted"]}}, "not a step here"),
        ("transforms", {"Asset": {"*": ["addClassification~T~all"]}}, "not a step here"),
        ("transforms", {"Asset": {"name": "lowercase"}}, "wrong shape"),
        ("transforms", {"hive_tabel": {}}, '"hive_tabel" is no entity type'),
        ("transformers", {}, "wrong shape"),
        ("transformers", [{"condition": {"name": "a"}, "action": {"name": "b"}}], "wrong shape"),
        ("transformers", [rule({"hive_tabel.name": "a"})], "no entity type"),
        ("transformers", [rule({"name": "REPLACE_PREFIX:"})], "names no prefix"),
        ("request", {"transforms": {}}, "no import request"),
    ]:
        done = run(option, content)
        assert (done.returncode, message in done.stderr) == (6, True), (content, done.stderr)
    assert value(db, "SELECT count(*) FROM metagraph.entities") == 0
