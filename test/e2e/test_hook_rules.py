"""The corrections that Atlas makes to hooks' messages, and Hive's real messages."""

import json
import time

import psycopg
import pytest
from hook_support import by_guid, create, delete, entity, envelope, named

QUERY = {"userName": "u", "queryText": "q", "queryPlan": "p", "queryId": "1"}


def process(name, inputs, outputs, **more):
    sides = {"inputs": inputs, "outputs": outputs}
    return entity("hive_process", name, sides, operationType="QUERY", **QUERY | more)


def table(name, **attributes):
    return entity("hive_table", f"{name}@c", **attributes)


def column(name):
    return entity("hive_column", f"{name}@c", type="int")


def ddl(name, subject):
    statement = {"queryText": "q", "execTime": 1, "userName": "u", "serviceType": "hive"}
    return entity("hive_table_ddl", name, {"table": subject}, **statement)


def test_a_table_owns_what_it_lists_and_drops_the_rest(catalog):
    a, b, day = column("d.t.a"), column("d.t.b"), column("d.t.day")
    lists = {"columns": [by_guid(a), by_guid(b)], "partitionKeys": [by_guid(day)]}
    catalog.apply(create(table("d.other"), referred=[table("d.t", **lists), a, b, day]))
    assert catalog.related("hive_table", "d.t@c", "columns") == ["d.t.a@c", "d.t.b@c"]
    assert catalog.related("hive_column", "d.t.day@c", "table") == ["d.t@c"]
    changed = catalog.apply(create(table("d.t", columns=[by_guid(a)]), referred=[a]))
    assert changed["DELETE"] == ["d.t.b@c"]
    assert catalog.related("hive_table", "d.t@c", "partitionKeys") == ["d.t.day@c"]


def test_a_hive_process_gets_its_name_and_times(catalog):
    before = time.time() * 1000 - 1
    catalog.apply(create(process("d.t@c:1", [], [], startTime=7)))
    stored = catalog.get("hive_process", "d.t@c:1")["attributes"]
    assert (stored["name"], stored["startTime"]) == ("d.t@c:1", 7)
    assert before <= stored["endTime"] <= time.time() * 1000


@pytest.mark.parametrize("name", ["_DUMMY_database.t", "d._dummy_TABLE", "d.Values__Tmp__Table__7"])
def test_scratch_tables_are_left_out_with_what_depends_on_them(catalog, name):
    field = column(f"{name}.x")
    storage = entity("hive_storagedesc", f"{name}@c_storage", compressed=False)
    scratch = table(name, columns=[by_guid(field)], sd=by_guid(storage))
    target = table("d.target")
    insert = process("insert", [by_guid(scratch)], [by_guid(target)])
    run = entity("hive_process_execution", "run", {"process": by_guid(insert)})
    sides = {"inputs": [by_guid(field)], "outputs": [named("hive_column", "d.target.x@c")]}
    flow = entity("hive_column_lineage", "flow", sides | {"query": by_guid(insert)})
    statement = ddl("ddl", named("hive_table", f"{name}@c"))
    message = create(run, insert, flow, statement, referred=[scratch, field, storage, target])
    assert catalog.apply(message) == {"CREATE": ["d.target@c"]}

    inputs = [named("hive_table", f"{name}@c"), named("hive_table", "d.source@c")]
    catalog.apply(create(process("join", inputs, [named("hive_table", "d.target@c")])))
    assert catalog.related("hive_process", "join", "inputs") == ["d.source@c"]
    assert catalog.apply(create(scratch, referred=[field, storage])) == {}
    assert catalog.names() == ["d.source@c", "d.target@c", "join"]


def test_the_scratch_database_is_left_out(catalog):
    scratch = entity("hive_db", "_dummy_database@c", clusterName="c")
    folder = entity("hdfs_path", "/w@c", {"hiveDb": by_guid(scratch)}, path="/w")
    assert catalog.apply(create(scratch, folder)) == {"CREATE": ["/w@c"]}


def test_an_rdbms_table_finds_its_database(catalog):
    listed = entity("rdbms_table", "alias.listed@pg")
    catalog.apply(
        create(
            entity("rdbms_table", "shop.public.orders@pg"),
            entity(
                "rdbms_db",
                "real@pg",
                {"instance": named("rdbms_instance", "pg")},
                tables=[by_guid(listed)],
            ),
            referred=[listed],
        )
    )
    assert catalog.related("rdbms_table", "shop.public.orders@pg", "db") == ["shop.public@pg"]
    assert catalog.related("rdbms_table", "alias.listed@pg", "db") == ["real@pg"]
    assert catalog.names("type_name = 'rdbms_db'") == ["real@pg", "shop.public@pg"]


@pytest.mark.parametrize(
    ("path", "sent", "stored"),
    [("/a/b/", "/a/b/", "/a/"), ("/a/b/", "/a/", "/a/"), ("/a", "/a", "/")],
)
def test_an_s3_prefix_is_the_parents_path(catalog, path, sent, stored):
    bucket = {"container": named("aws_s3_v2_bucket", "s3a://bucket@c")}
    name = f"s3a://bucket{path}@c"
    catalog.apply(create(entity("aws_s3_v2_directory", name, bucket, objectPrefix=sent)))
    assert catalog.get("aws_s3_v2_directory", name)["attributes"]["objectPrefix"] == stored


@pytest.mark.parametrize(
    ("sent_at", "spooled", "meant"),
    [(150, True, 0), (250, True, 1), (350, True, 2), (150, False, 2)],
)
def test_a_spooled_message_means_the_table_of_its_time(catalog, sent_at, spooled, meant):
    name = named("hive_table", "d.t@c")
    guids = []
    for dropped_at in (200, 300, None):
        catalog.apply(create(table("d.t")))
        guids.append(catalog.get("hive_table", "d.t@c")["guid"])
        if dropped_at:
            catalog.apply(envelope(delete(name), msgCreationTime=dropped_at))
    message = create(process("p", [name], [named("hive_table", "d.out@c")]), ddl("ddl", name))
    catalog.apply(envelope(message, msgCreationTime=sent_at, spooled=spooled))
    (read,) = catalog.get("hive_process", "p")["relationshipAttributes"]["inputs"]
    assert read["guid"] == guids[meant]
    subject = catalog.get("hive_table_ddl", "ddl")["relationshipAttributes"]["table"]
    assert subject["guid"] == guids[meant]
    assert catalog.value("SELECT count(*) FROM metagraph.verify()") == 0


@pytest.fixture
def play(catalog, shared):
    def apply_file(name):
        text = (shared / "data/atlas-hooks" / f"{name}.json").read_text()
        for blank, filling in {"name": "d", "clName": "c", "ts": "5", "execTime": "6"}.items():
            text = text.replace(f"--{blank}--", filling)
        content = json.loads(text)
        if name == "hs2-drop-db":
            content = {"type": "ENTITY_DELETE_V2"} | content
        elif name.startswith("hs2-create"):
            content = {"type": "ENTITY_CREATE_V2", "entities": content}
        for message in content if isinstance(content, list) else [content]:
            catalog.apply(message)

    return apply_file


def test_hives_messages_about_one_database(catalog, play):
    with pytest.raises(psycopg.Error, match="does not exist"):
        play("hs2-table-rename")
    play("hs2-create-db")
    assert len(catalog.related("hive_db", "cadb02@cm", "ddlQueries")) == 1
    play("hs2-create-table")
    guid = catalog.get("hive_column", "cadb02.hh6.col1@cm")["guid"]
    play("hs2-table-rename")
    assert catalog.get("hive_column", "cadb02.hh6_renamed.col1@cm")["guid"] == guid
    renamed = ("hive_table", "cadb02.hh6_renamed@cm")
    assert catalog.related(*renamed, "sd") == ["cadb02.hh6_renamed@cm_storage"]
    assert catalog.related(*renamed, "outputFromProcesses") == ["cadb02.hh6@cm:1616450674000"]
    assert len(catalog.related(*renamed, "ddlQueries")) == 2

    field = entity("hive_column", "cadb02.hh6_renamed_view.col1@cm", type="int")
    storage = entity("hive_storagedesc", "cadb02.hh6_renamed_view@cm_storage", compressed=False)
    parts = {"columns": [by_guid(field)], "sd": by_guid(storage)}
    view = entity("hive_table", "cadb02.hh6_renamed_view@cm", **parts)
    catalog.apply(create(view, referred=[field, storage]))
    play("hs2-alter-view")
    assert catalog.names("qualified_name ~ 'view'") == [
        "cadb02.hh6_renamed_view2.col1@cm",
        "cadb02.hh6_renamed_view2@cm",
        "cadb02.hh6_renamed_view2@cm:1616450675937",
        "cadb02.hh6_renamed_view2@cm_storage",
    ]
    assert catalog.names("is_incomplete OR status = 'DELETED'") == []

    play("hs2-drop-table")
    play("hs2-drop-db")
    assert catalog.names("status = 'ACTIVE' AND type_name ~ '^hive_(db|table|column$|stor)'") == []
    assert catalog.value("SELECT count(*) FROM metagraph.verify()") == 0


def test_hives_lineage_makes_shells_of_what_it_lacks(catalog, play):
    play("hs2-create-process")
    play("hs2-load-inpath")
    assert catalog.names("is_incomplete") == [
        "cadb202.hh202.col202@primary",
        "cadb202.hh202@primary",
        "default.table_nrx8uoggc0@primary",
    ]
    flow = ("hive_column_lineage", "cadb202.vw202@primary:1616604471000:col202")
    assert catalog.related(*flow, "outputs") == ["cadb202.vw202.col202@primary"]
    assert catalog.related(*flow, "query") == ["cadb202.vw202@primary:1616604471000"]
    (load,) = catalog.related("DataSet", "default.table_nrx8uoggc0@primary", "outputFromProcesses")
    assert catalog.related("hive_process", load, "inputs")[0].startswith("file:/users/hive/")


def test_hives_envelopes(catalog, play):
    play("envelope-create-db")
    play("envelope-create-db-ddl")
    assert catalog.related("hive_db", "d@c", "ddlQueries") == ["d@c:6"]
    assert catalog.get("hive_db_ddl", "d@c:6")["createdBy"] == "root"
    play("envelope-delete-db")
    assert catalog.names("status = 'DELETED'") == ["d@c", "d@c:6"]
