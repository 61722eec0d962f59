"""The bundled models and Atlas's model folders, compared with the types that Atlas serves."""

import json
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import psycopg
import pytest

MODELS = Path(__file__).parents[2] / "models"
OUR_MODELS = {"postgres", "openlineage"}
NOT_SHAPE = {
    *("description", "defaultValue", "guid", "version"),
    *("createdBy", "updatedBy", "createTime", "updateTime"),
}


def shape(value, key=None):
    if isinstance(value, list):
        shapes = [shape(element) for element in value]
        if key in ("attributeDefs", "elementDefs"):
            return shapes
        return sorted(shapes, key=lambda each: json.dumps(each, sort_keys=True))
    if not isinstance(value, dict):
        return value
    fields = {name: shape(each, name) for name, each in value.items() if name not in NOT_SHAPE}
    # Atlas serves an attribute that a patch added without working out its counts.
    if fields.get("valuesMaxCount") == -1 and "relationshipTypeName" not in fields:
        fields["valuesMinCount"] = 0 if fields["isOptional"] else 1
        fields["valuesMaxCount"] = 1 if fields["cardinality"] == "SINGLE" else 2**31 - 1
    return fields


def served(db):
    return dict(db.execute("SELECT name, metagraph.get_type(name) FROM metagraph.types").fetchall())


def assert_served_as_by_atlas(db, shared):
    lists = json.loads((shared / "data/atlas-typedefs.json").read_text())
    theirs = {each["name"]: each for definitions in lists.values() for each in definitions}
    ours = served(db)
    assert len(ours) == 227
    assert ours.keys() == theirs.keys()
    for name, definition in theirs.items():
        assert shape(ours[name]) == shape(definition), name


@pytest.fixture
def folder(db):
    """A folder that the server can read, for a tenant without types."""
    db.execute("SELECT metagraph.create_tenant('default', models => '{}')")
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


def load_folder(db, folder):
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o755)
    query = "SELECT file, type_name, outcome FROM metagraph.load_model_folder(%s)"
    return db.execute(query, [str(folder)]).fetchall()


def model(name, *super_types):
    return json.dumps({"entityDefs": [{"name": name, "superTypes": super_types}]}, indent=1)


def test_the_bundled_models_are_the_types_of_atlas(db, shared):
    models = [path.stem for path in MODELS.glob("*.json") if path.stem not in OUR_MODELS]
    db.execute("SELECT metagraph.create_tenant('default', models => %s)", [models])
    assert_served_as_by_atlas(db, shared)


def test_models_are_added_later_and_once(db):
    db.execute("SELECT metagraph.create_tenant('default', models => '{hive}')")
    add = "SELECT metagraph.add_models('{postgres}')"
    added = {each["name"] for each in db.execute(add).fetchone()[0]["entityDefs"]}
    assert {"rdbms_table", "pg_table"} <= added
    assert "DataSet" not in added
    assert not any(db.execute(add).fetchone()[0].values())


def test_the_folder_of_atlas_gives_the_same_types_once(db, shared, folder):
    shutil.copytree(shared / "data/atlas-models", folder, dirs_exist_ok=True)
    steps = load_folder(db, folder)
    assert Counter(outcome for _, _, outcome in steps)["CREATED"] == 227
    # One of Atlas's patches is for a type that no model defines.
    assert [name for _, name, outcome in steps if outcome == "FAILED"] == ["kafka_producer_lineage"]
    assert_served_as_by_atlas(db, shared)

    log = "SELECT max(id) FROM metagraph_default.tx_log"
    before = served(db), db.execute(log).fetchone()
    assert {outcome for _, _, outcome in load_folder(db, folder)} == {"UNCHANGED", "FAILED"}
    assert (served(db), db.execute(log).fetchone()) == before


def test_subfolders_come_first_and_each_has_its_patches_last(db, folder):
    patch = {"id": "1", "action": "SET_SERVICE_TYPE", "typeName": "a", "serviceType": "s"}
    patch |= {"applyToVersion": "1.0", "updateToVersion": "1.1"}
    (folder / "1/patches").mkdir(parents=True)
    (folder / "0.json").write_text(model("b", "a"))
    (folder / "1/z.JSON").write_text("\ufeff" + model("a"), newline="\r\n")
    (folder / "1/patches/p.json").write_text(json.dumps({"patches": [patch]}))
    (folder / "1/._z.json").write_bytes(b"\0\5\26\7")
    (folder / "README.md").write_text("Not a model.")
    assert load_folder(db, folder) == [
        ("1/z.JSON", "a", "CREATED"),
        ("1/patches/p.json", "a", "APPLIED"),
        ("0.json", "b", "CREATED"),
    ]


@pytest.mark.parametrize(
    ("content", "sqlstate", "message", "hint"),
    [
        (model("b", "Good").encode(), "42704", ': entity type "b" has the', 'Did you mean "good"?'),
        (b'{\n"entityDefs": [\n,]}', "22P02", ", line 3: invalid input syntax", None),
        (model("b").encode("utf-16"), "22021", ": invalid byte", "Save the file as UTF-8."),
    ],
)
def test_an_error_names_the_file_and_undoes_the_folder(
    db, folder, content, sqlstate, message, hint
):
    (folder / "1.json").write_text(model("good"))
    (folder / "2.json").write_bytes(content)
    with pytest.raises(psycopg.Error) as caught:
        load_folder(db, folder)
    assert caught.value.sqlstate == sqlstate
    assert caught.value.diag.message_primary.startswith(f'file "2.json"{message}')
    assert caught.value.diag.message_hint == hint
    assert served(db) == {}


def test_a_folder_without_models_is_an_error(db, folder):
    with pytest.raises(psycopg.errors.UndefinedFile, match="has no model files"):
        load_folder(db, folder)


def test_an_administrator_of_a_tenant_cannot_read_the_servers_files(db, folder):
    db.execute("CREATE ROLE models_admin")
    db.execute("SELECT metagraph.grant_tenant('default', 'models_admin', 'admin')")
    db.execute("SET ROLE models_admin")
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match="for function pg_"):
        load_folder(db, folder)
