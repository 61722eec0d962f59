"""Export, import into a fresh tenant and export again gives the same."""

import json
import random

import pytest
from export_support import entities_in, fill_warehouse, guid_of, names_in, read_zip, table, upsert
from gateway_support import entity
from psycopg.types.json import Jsonb
from support import value
from test_exports import EXPORTS

# An import gives types new guids and stamps.
OWN_FIELDS = {"guid", "createTime", "updateTime", "createdBy", "updatedBy", "version"}
TAGS = "SELECT guid, tag, is_direct, source_guids FROM metagraph.list_tags(tenant => %s)"


def content(program, tenant, file):
    program.text("export", "--tenant", tenant, "--output", file)
    if file.suffix == ".zip":
        documents, types, _ = read_zip(file)
    else:
        *documents, types = map(json.loads, file.read_text().splitlines())
    return entities_in(documents), {
        each["name"]: {key: field for key, field in each.items() if key not in OWN_FIELDS}
        for definitions in types.values()
        for each in definitions
    }


def check_round_trip(program, db, file):
    first = content(program, "default", file)
    db.execute("SELECT metagraph.create_tenant('copy')")
    program.text("import", "--tenant", "copy", file)
    second = content(program, "copy", file.with_stem("again"))
    for before, after in zip(first, second, strict=True):
        assert after.keys() == before.keys()
        for key, each in before.items():
            assert after[key] == each
    assert sorted(db.execute(TAGS, ["copy"])) == sorted(db.execute(TAGS, ["default"]))
    assert db.execute("SELECT * FROM metagraph.verify(tenant => 'copy')").fetchall() == []
    for tenant in ("copy", "default"):
        last_change = f"SELECT last_value FROM metagraph_{tenant}.changes"
        before = value(db, last_change)
        program.text("import", "--tenant", tenant, file)
        assert value(db, last_change) == before, tenant
    return first[0]


@pytest.mark.parametrize("name", EXPORTS)
def test_what_came_from_atlas(program, db, shared, tmp_path, name):
    db.execute("SELECT metagraph.create_tenant('default')")
    program.text("import", shared / f"data/atlas-exports/{name}.zip")
    assert len(check_round_trip(program, db, tmp_path / "first.zip")) == EXPORTS[name]


@pytest.mark.parametrize("ending", ["zip", "jsonl"])
def test_what_was_made_here(program, db, tmp_path, ending):
    def call(function, *arguments):
        db.execute(f"SELECT metagraph.{function}", arguments)

    db.execute("SELECT metagraph.create_tenant('default', 2)")
    fill_warehouse(db)
    orders, other, sales, lone = (
        guid_of(db, name) for name in ("raw.orders", "raw.other", "mart.sales", "lone")
    )
    upsert(db, *table("raw.orders", ["z", '名 "a"\n', "m"]))  # Drops the column id.
    upsert(db, *table("raw.orders", ["m", "z", "id"]))
    upsert(db, *table("mart.wide", [f"c{i}" for i in range(2010, 0, -1)]))
    wide = guid_of(db, "mart.wide")
    shell = entity(
        "Process",
        "feed",
        inputs=[{"typeName": "DataSet", "uniqueAttributes": {"qualifiedName": "shell"}}],
    )
    call("upsert(%s, create_shells => true)", Jsonb(shell))
    call(
        """tag(%s, 'PII', '{"risk": "HIGH"}', validity_periods => '{"timeZone": "UTC"}')""", orders
    )
    call("block_tag(%s, 'PII')", guid_of(db, "sum"))
    call("link('side', %s, %s)", [orders, other], [lone, wide])
    edge = "SELECT guid FROM metagraph.relationships WHERE from_guid = %s AND to_guid = %s"
    side = guid_of(db, "side")
    call("block_tag(%s, 'PII', %s)", value(db, edge, side, lone), orders)
    call("tag(%s, 'Sensitive')", other)
    call("delete(%s)", other)  # Its copies stay.
    closed = {"guid": str(value(db, edge, side, wide)), "propagateTags": "NONE"}
    call("update_relationship(%s)", Jsonb(closed))
    call("define_glossary('G')")
    call("define_category('G', 'Money')")
    call("define_term('G', 'Sale')")
    call("assign_term('G', 'Sale', %s, description => 'why')", sales)
    call("set_labels(%s, '{gold}')", sales)
    call("""set_custom_attributes(%s, '{"k": "v"}')""", sales)
    call("""set_business_attributes(%s, '{"Billing": {"cost": 3}}')""", sales)

    check_round_trip(program, db, tmp_path / f"first.{ending}")
    tagged = "SELECT qualified_name FROM metagraph.list_tags('PII', tenant => 'copy')"
    wanted = {"raw.orders", "clean", "side", "mart.sales", "sum"}
    assert wanted <= {name for (name,) in db.execute(tagged)}
    assert not {"mart.totals", "lone", "mart.wide"} & {name for (name,) in db.execute(tagged)}


def test_incremental_exports_keep_a_copy_up_to_date(program, db, tmp_path):
    db.execute("SELECT metagraph.create_tenant('default'), metagraph.create_tenant('copy')")
    fill_warehouse(db)
    file, marker = tmp_path / "changes.zip", 0
    rename = """SELECT metagraph.patch(%s, '{"qualifiedName": "alone"}')"""
    for change in [
        lambda: None,
        lambda: upsert(db, *table("raw.orders", ["a", "b"])),
        lambda: db.execute("SELECT metagraph.tag(%s, 'PII')", [guid_of(db, "raw.orders")]),
        lambda: db.execute(rename, [guid_of(db, "lone")]),
        lambda: db.execute("SELECT metagraph.delete(%s)", [guid_of(db, "raw.other")]),
        lambda: db.execute("SELECT metagraph.untag(%s, 'PII')", [guid_of(db, "raw.orders")]),
    ]:
        change()
        marker = program.json("export", "--since", str(marker), "-o", file)["changeMarker"]
        program.text("import", "--tenant", "copy", file)
        copy, source = (content(program, each, tmp_path / "a.zip") for each in ("copy", "default"))
        assert copy == source


@pytest.mark.parametrize("padding", [0, 150_000], ids=["one batch", "many batches"])
def test_names_may_pass_between_entities_in_any_order(program, db, tmp_path, padding):
    db.execute("SELECT metagraph.create_tenant('default'), metagraph.create_tenant('copy')")
    chance, names, file = random.Random(1), list("abcdef"), tmp_path / "all.jsonl"

    def create(name):
        upsert(db, entity("DataSet", name, description=" " * padding))

    def rename(old, new):
        changes = Jsonb({"qualifiedName": new})
        db.execute("SELECT metagraph.patch(metagraph.ref('DataSet', %s), %s)", [old, changes])

    for name in names:
        create(name)
    for _ in range(6):
        program.text("export", "-o", file)
        documents = file.read_text().splitlines()
        chance.shuffle(documents)
        file.write_text("\n".join(documents))
        program.text("import", "--tenant", "copy", file)
        copy, source = (content(program, each, tmp_path / "a.zip") for each in ("copy", "default"))
        assert copy == source

        first, second, third, fourth, fifth = chance.sample(names, 5)
        for old, new in [(first, "spare"), (second, first), ("spare", second)]:
            rename(old, new)
        db.execute("SELECT metagraph.delete(metagraph.ref('DataSet', %s))", [third])
        rename(fourth, third)
        rename(fifth, fourth)
        create(fifth)
    assert value(db, "SELECT count(*) FROM metagraph.verify('copy')") == 0


def test_a_copy_takes_over_guids_and_follows_a_recreated_table(program, db, tmp_path):
    db.execute("SELECT metagraph.create_tenant('default'), metagraph.create_tenant('copy')")
    for tenant in ("copy", "default"):
        db.execute(f"SET metagraph.tenant = '{tenant}'")
        fill_warehouse(db)
    file = tmp_path / "all.jsonl"
    for _ in range(2):
        program.text("export", "-o", file)
        file.write_text("\n".join(reversed(file.read_text().splitlines())))
        program.text("import", "--tenant", "copy", file)
        states = "SELECT guid, qualified_name, status FROM metagraph.list_entities(%s) ORDER BY 1"
        assert db.execute(states, ["copy"]).fetchall() == db.execute(states, [None]).fetchall()
        db.execute("SELECT metagraph.delete(metagraph.ref('hive_table', 'raw.other'))")
        upsert(db, *table("raw.other"))
        upsert(db, *table("mart.sales", ["key"]))
        upsert(db, *table("mart.sales", ["key", "id"]))
    assert value(db, "SELECT count(*) FROM metagraph.verify('copy')") == 0


def test_an_incremental_export_has_unassigned_terms_and_the_same_selection(program, db, tmp_path):
    db.execute("SELECT metagraph.create_tenant('default'), metagraph.create_tenant('copy')")
    fill_warehouse(db)
    db.execute("SELECT metagraph.define_glossary('Finance')")
    term = value(db, "SELECT metagraph.define_term('Finance', 'Revenue')")
    db.execute("SELECT metagraph.tag(%s, 'PII')", [term])
    both = ["Finance", "Revenue", guid_of(db, "raw.other")]
    db.execute("SELECT metagraph.assign_term(%s, %s, %s), pg_sleep(0.002)", both)
    export = ["export", "hive_table:raw.orders", "-o", tmp_path / "changes.zip"]
    marker = program.json(*export)["changeMarker"]
    program.text("import", "--tenant", "copy", export[-1])
    assert db.execute(TAGS, ["copy"]).rowcount > 1

    db.execute("SELECT metagraph.unassign_term(%s, %s, %s)", both)
    program.text(*export, "--since", str(marker))
    program.text("import", "--tenant", "copy", export[-1])
    assert [row[0] for row in db.execute(TAGS, ["copy"])] == [term]


def test_atlas_selects_the_same_from_its_own_sample(program, db, shared, tmp_path):
    db.execute("SELECT metagraph.create_tenant('default')")
    program.text("import", shared / "data/atlas-exports/hive_db_lineage.zip")
    database = "db_test_1@02052019"
    alone, source, made = (f"db_test_1.test_tbl_{name}@02052019" for name in ("1", "2", "ctas_2"))
    connected = ["--fetch", "connected"]
    for start, words, tables, has_process in [
        (f"hive_table:{alone}", [], {alone, source, made}, True),
        (f"hive_db:{database}", ["--skip-lineage"], {alone, source, made}, False),
        (f"hive_db:{database}", connected, {alone, source, made}, True),
        (f"hive_table:{made}", connected, {source, made}, True),
        (f"hive_table:{made}", [*connected, "--skip-lineage"], {made}, False),
        (f"hive_table:{alone}", connected, {alone}, False),
    ]:
        metrics = program.json("export", start, *words, "-o", tmp_path / "a.zip")["metrics"]
        names = names_in(read_zip(tmp_path / "a.zip")[0])
        assert names & {database, alone, source, made} == {database} | tables, (start, words)
        assert ("entity:hive_process" in metrics) == has_process, (start, words)
