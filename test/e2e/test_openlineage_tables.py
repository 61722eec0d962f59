"""Where OpenLineage events meet tracked tables, DDL, people's additions and reverts."""

import time
import uuid
from datetime import UTC, datetime

import pytest
from psycopg.types.json import Jsonb
from support import value
from tracking_support import warnings_of

POSTGRES = "postgres://h:5432"
LINEAGE = """SELECT from_qualified_name, type_name LIKE '%inputs', to_qualified_name
             FROM relationships WHERE status = 'ACTIVE' AND type_name LIKE '%puts'
             AND from_guid IN (SELECT guid FROM entities WHERE status = 'ACTIVE') ORDER BY 3"""


class Shop:
    """Names are short: `a.e` is a column, and `a#e@pg` the field of a stand-in for its table."""

    def __init__(self, db):
        self.db = db
        self.sql = db.execute
        self.prefix = f"{db.info.dbname}.public."
        self.seconds = 0
        self.warnings = warnings_of(db)

    def short(self, name):
        return name.replace(self.prefix, "").replace(POSTGRES, "pg")

    def guid(self, name):
        active = self.sql("SELECT qualified_name, guid FROM entities WHERE status = 'ACTIVE'")
        [found] = [guid for each, guid in active if self.short(each) == name]
        return found

    def call(self, function, name, *rest):
        rest = [Jsonb(each) if isinstance(each, dict) else each for each in rest]
        return value(self.db, f"SELECT {function}(%s{', %s' * len(rest)})", self.guid(name), *rest)

    def entity(self, name):
        return self.call("get", name)["entity"]

    def dataset(self, name, fields="", **facets):
        if fields:
            facets["schema"] = {"fields": [{"name": field} for field in fields.split()]}
        return {"namespace": POSTGRES, "name": self.prefix + name, "facets": facets}

    def event(self, job, inputs=(), outputs=(), state="COMPLETE"):
        self.seconds += 1
        inputs, outputs = (
            [self.dataset(each) if isinstance(each, str) else each for each in side]
            for side in (inputs, outputs)
        )
        return {
            "eventTime": datetime.fromtimestamp(self.seconds, UTC).isoformat(),
            "eventType": state,
            "run": {"runId": str(uuid.UUID(int=self.seconds))},
            "job": {"namespace": "n", "name": job},
            "inputs": inputs,
            "outputs": outputs,
        }

    def send(self, event):
        return value(self.db, "SELECT openlineage(%s)", Jsonb(event)).get("mutatedEntities", {})

    def run(self, *arguments, **options):
        return self.send(self.event(*arguments, **options))

    def copying(self, job, source, target, column="e"):
        lineage = {"fields": {"e": {"inputFields": [self.dataset(source) | {"field": column}]}}}
        return self.event(job, [source], [self.dataset(target, columnLineage=lineage)])

    def copy(self, *arguments):
        return self.send(self.copying(*arguments))

    def lineage(self, job):
        """`inputs>outputs` of the job, and of each of its columns."""
        ends = {}
        for process, is_input, name in self.sql(LINEAGE):
            if process.startswith(f"{job}@n"):
                ends.setdefault(process, ([], []))[not is_input].append(self.short(name))
        return " ".join(">".join(map(",".join, ends[each])) for each in sorted(ends))

    def holders(self):
        tagged = """SELECT t.qualified_name FROM tags t JOIN entities e USING (guid)
                    WHERE e.status = 'ACTIVE' AND tag = 'PII'"""
        return {self.short(name) for (name,) in self.sql(tagged)}

    def revert(self, name):
        query = "SELECT revert(change_id) FROM history(%s, 1)"
        assert not value(self.db, query, self.guid(name)).get("conflicts")


@pytest.fixture
def shop(db):
    db.execute("""
        SET search_path = public, metagraph;
        SELECT create_tenant('default', 1, '{postgres,openlineage}');
        SELECT create_types('{"classificationDefs": [{"name": "PII"}]}');
        SELECT track_schema('public');
        CREATE TABLE a (id int, e text);
        CREATE TABLE b (id int, e text);
        CREATE TABLE c (id int, e text)""")
    yield Shop(db)
    assert db.execute("SELECT * FROM verify()").fetchall() == []


@pytest.fixture
def chain(shop):
    shop.copy("j", "a", "b")
    shop.copy("k", "b", "c")
    return shop


@pytest.mark.parametrize("successor", ["", "CREATE TABLE b (e text)"])
def test_jobs_stay_with_a_renamed_table(chain, successor):
    repeated = chain.copying("j", "a", "b")
    chain.send(repeated)
    chain.sql(f"ALTER TABLE b RENAME TO b2; {successor}")
    chain.run("reader", ["b"], state="FAIL")
    chain.send(repeated)
    chain.run("k", state="START")
    assert chain.lineage("j") == "a>b2 a.e>b2.e"
    assert chain.lineage("k") == "b2>c b2.e>c.e"
    assert chain.lineage("reader") == ("b>" if successor else "b@pg>")

    chain.copy("j", "a", "b")
    assert chain.lineage("j") == ("a>b a.e>b.e" if successor else "a>b@pg a.e>b#e@pg")
    assert chain.lineage("k") == "b2>c b2.e>c.e"


def test_a_late_event_stays_with_the_table_that_had_the_name(shop):
    late = shop.copying("j", "a", "b")
    shop.run("reader", ["b"])
    shop.sql("ALTER TABLE b RENAME TO b2")
    shop.send(late)
    shop.run("reader", ["b"])
    assert shop.lineage("j") == "a>b2 a.e>b2.e"


@pytest.mark.parametrize("successor", ["", "ALTER TABLE a ADD e text"])
def test_jobs_stay_with_a_renamed_column(chain, successor):
    chain.copy("j", "a", "b")
    chain.sql(f"ALTER TABLE a RENAME e TO email; ALTER TABLE b RENAME e TO mail; {successor}")
    chain.run("reader", ["a", "b"])
    assert chain.lineage("j") == "a>b a.email>b.mail"
    chain.sql("ALTER TABLE b RENAME mail TO e")
    chain.copy("j", "a", "b")
    assert chain.lineage("j") == ("a>b a.e>b.e" if successor else "a>b")


SWAP = "CREATE TABLE tmp (e text); ALTER TABLE b RENAME TO old; ALTER TABLE tmp RENAME TO b"


@pytest.mark.parametrize(
    "steps",
    [
        ["DROP TABLE b; CREATE TABLE b (e text)"],
        ["DROP TABLE b", "CREATE TABLE b (e text)"],
        [f"{SWAP}; DROP TABLE old"],
        [SWAP, "DROP TABLE old"],
        ["ALTER TABLE b DROP e; ALTER TABLE b ADD e text"],
    ],
)
@pytest.mark.parametrize("is_read_first", [False, True])
def test_jobs_pass_to_the_successor_of_a_dropped_table(chain, steps, is_read_first):
    chain.call("block_tag", "j@n:b.e", "PII")
    chain.call("tag", "a.e", "PII")
    for step in steps:
        chain.sql(step)
        if is_read_first:
            chain.run("reader", ["b"])
        chain.copy("j", "a", "b")
    assert chain.lineage("j") == "a>b a.e>b.e"
    assert chain.lineage("k") == "b>c b.e>c.e"
    assert chain.holders() == {"a.e", "j@n:b.e"}


def rename_table(shop):
    shop.sql("ALTER TABLE b RENAME TO x")
    shop.copy("j", "a", "x")


def merge_into_table(shop):
    shop.sql("CREATE TABLE x (e text)")
    shop.run("reader", ["x"])


def rename_by_event(shop):
    change = {"lifecycleStateChange": "RENAME", "previousIdentifier": shop.dataset("x")}
    shop.run("mover", [], [shop.dataset("y", lifecycleStateChange=change)])


def merge_by_symlink(shop):
    shop.run("linker", [shop.dataset("b", symlinks={"identifiers": [shop.dataset("x")]})])


@pytest.mark.parametrize("on_edge", [False, True])
@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ("b.e", rename_table, "x.e"),
        ("x#e@pg", merge_into_table, "x.e"),
        ("x#e@pg", rename_by_event, "y#e@pg"),
        ("x#e@pg", merge_by_symlink, "b.e"),
    ],
)
def test_a_process_keeps_its_guid_and_blocks(shop, before, change, after, on_edge):
    shop.copy("j", "a", before[0])
    process = shop.guid(f"j@n:{before}")
    edge = "SELECT guid FROM relationships WHERE from_guid = %s AND type_name LIKE '%%outputs'"
    place = value(shop.db, edge, process) if on_edge else process
    shop.sql("SELECT block_tag(%s, 'PII')", [place])
    shop.call("tag", "a.e", "PII")
    change(shop)
    assert shop.guid(f"j@n:{after}") == process
    assert shop.holders() == {"a.e", f"j@n:{after}"}


def test_two_processes_merge_with_their_fields(shop):
    both = shop.copying("j", "a", "b")
    both["outputs"] += shop.copying("j", "a", "x")["outputs"]
    shop.send(both)
    shop.call("block_tag", "j@n:x#e@pg", "PII")
    shop.call("patch", "j@n:x#e@pg", {"description": "Hashed"})
    merge_by_symlink(shop)
    shop.call("tag", "a.e", "PII")
    assert shop.holders() == {"a.e", "j@n:b.e"}
    assert shop.entity("j@n:b.e")["attributes"]["description"] == "Hashed"


def test_a_block_on_one_source_follows_its_merge(shop):
    shop.copy("j", "x", "b")
    shop.copy("k", "b", "c")
    shop.call("tag", "x#e@pg", "PII")
    shop.call("block_tag", "k@n:c.e", "PII", shop.guid("x#e@pg"))
    merge_into_table(shop)
    assert shop.holders() == {"x.e", "j@n:b.e", "b.e", "k@n:c.e"}


def test_a_table_gets_what_people_added_or_they_are_warned(shop):
    attributes = [
        {"name": name, "typeName": "int", "isOptional": True}
        | {"options": {"applicableEntityTypes": f'["{kind}"]'}}
        for name, kind in [("p", "DataSet"), ("q", "DataSet"), ("r", "openlineage_dataset")]
    ]
    definitions = {"businessMetadataDefs": [{"name": "gov", "attributeDefs": attributes}]}
    shop.sql("SELECT create_types(%s)", [Jsonb(definitions)])
    shop.run("j", [], [shop.dataset("x", "e extra plain")])
    shop.call("set_business_attributes", "x@pg", {"gov": {"p": 1, "q": 1, "r": 1}})
    shop.call("patch", "x@pg", {"owner": "Ann"})
    shop.call("add_labels", "x@pg", ["gold"])
    shop.call("tag", "x#extra@pg", "PII")
    shop.sql("CREATE TABLE x (e text)")
    shop.call("set_business_attributes", "x", {"gov": {"q": 2}})
    shop.call("add_labels", "x", ["own"])
    shop.run("reader", ["x"])
    shop.sql("ALTER TABLE x ADD z int")

    table = shop.entity("x")
    assert table["businessAttributes"] == {"gov": {"p": 1, "q": 2}}
    assert (table["attributes"]["owner"], table["labels"]) == ("Ann", ["gold", "own"])
    assert [shop.short(each) for each in shop.warnings] == [
        'openlineage_field "x#extra@pg" is deleted, and pg_table "x" has no place for its'
        ' tag "PII"',
        'openlineage_dataset "x@pg" is deleted, and pg_table "x" has no place for its'
        ' business attribute "gov.r"',
    ]


def test_a_field_that_a_person_added_stays(shop):
    shop.run("j", [], [shop.dataset("older", "e")])
    time.sleep(0.002)
    shop.run("j", [], [shop.dataset("x", "e")])
    field = {"qualifiedName": "mine", "name": "mine", "dataset": {"guid": str(shop.guid("x@pg"))}}
    document = {"entity": {"typeName": "openlineage_field", "attributes": field}}
    shop.sql("SELECT upsert(%s)", [Jsonb(document)])
    shop.run("j", [], [shop.dataset("x", "f")])
    shop.run("linker", [shop.dataset("older", symlinks={"identifiers": [shop.dataset("x")]})])
    shop.run("j", [], [shop.dataset("older", "g")])
    owner = shop.entity("mine")["relationshipAttributes"]["dataset"]
    assert (owner["guid"], owner["relationshipStatus"]) == (str(shop.guid("older@pg")), "ACTIVE")


def test_a_completed_run_brings_back_reverted_lineage(shop):
    shop.run("j", ["a"], ["b"])
    for inputs in (["a", "c"], ["c"]):
        shop.run("j", inputs, ["b"])
        shop.revert("j@n")
        assert shop.lineage("j") != ",".join(inputs) + ">b"
        shop.run("j", inputs, ["b"])
        assert shop.lineage("j") == ",".join(inputs) + ">b"

    shop.copy("k", "a", "b")
    shop.copy("k", "a", "b", "id")
    shop.revert("k@n:b.e")
    assert shop.lineage("k") == "a>b a.e>b.e"
    shop.copy("k", "a", "b", "id")
    assert shop.lineage("k") == "a>b a.id>b.e"


@pytest.mark.parametrize("fields", ["e f g", "e", "f e"])
def test_a_completed_run_brings_back_a_reverted_schema(shop, fields):
    stored = """SELECT name FROM entities WHERE type_name = 'openlineage_field'
                AND status = 'ACTIVE' ORDER BY attributes->'position'"""
    shop.run("j", [], [shop.dataset("x", "e f")])
    changed = shop.run("j", [], [shop.dataset("x", fields)])
    guid = next(iter(changed.values()))[0]["guid"]
    shop.sql("SELECT revert(change_id) FROM history(%s, 1)", [guid])
    assert [name for (name,) in shop.sql(stored)] == ["e", "f"]
    shop.run("j", [], [shop.dataset("x", fields)])
    assert [name for (name,) in shop.sql(stored)] == fields.split()
    assert shop.run("j", [], [shop.dataset("x", fields)]) == {}


@pytest.mark.parametrize(("job", "inputs"), [("reader", ["x"]), ("j", [])])
def test_a_reverted_drop_keeps_its_fields(shop, job, inputs):
    dropped = shop.dataset("x", lifecycleStateChange={"lifecycleStateChange": "DROP"})
    shop.run("j", [], [shop.dataset("x", "e f", documentation={"description": "Kept"})])
    shop.call("tag", "x#e@pg", "PII")
    shop.run("drop", [], [dropped])
    shop.revert("drop@n")
    shop.run(job, inputs, state="START")
    assert shop.holders() == {"x#e@pg"}
    assert shop.entity("x@pg")["attributes"]["description"] == "Kept"
    shop.run("drop", [], [dropped])
    assert shop.holders() == set()


@pytest.mark.parametrize(("merge", "table"), [(merge_into_table, "x"), (merge_by_symlink, "b")])
def test_a_reverted_merge_is_made_again(shop, merge, table):
    shop.copy("j", "a", "x")
    shop.call("tag", "x#e@pg", "PII")
    merge(shop)
    shop.revert("j@n")
    assert shop.lineage("j") == "a>x@pg a.e>x#e@pg"
    shop.copy("j", "a", "x")
    assert shop.lineage("j") == f"a>{table} a.e>{table}.e"
    assert shop.holders() == {f"{table}.e"}


@pytest.mark.parametrize("name", ["j@n", "x@pg", "x#e@pg"])
def test_a_cleared_description_follows_the_next_run(shop, name):
    said = {"description": "Reported"}
    output = shop.dataset("x", documentation=said, schema={"fields": [{"name": "e"} | said]})
    for edit, expected in [("Reported", "Reported"), ("Mine", "Mine"), (None, "Reported")]:
        if shop.seconds:
            shop.call("patch", name, {"description": edit})
        event = shop.event("j", [], [output])
        event["job"]["facets"] = {"documentation": said}
        shop.send(event)
        assert shop.entity(name)["attributes"]["description"] == expected


def test_a_repeat_writes_nothing(chain):
    event = chain.copying("j", "a", "b")
    assert chain.send(event) == {}
    with chain.db.transaction():
        chain.send(event)
        assert value(chain.db, "SELECT pg_current_xact_id_if_assigned()") is None


def test_a_dataset_that_a_person_renamed_keeps_the_name_once_events_use_it(shop):
    shop.run("j", [], ["x"])
    shop.call("rename", "x@pg", f"{shop.prefix}y@{POSTGRES}")
    shop.run("k", ["y"])
    shop.run("j", [], ["x"])
    assert (shop.lineage("j"), shop.lineage("k")) == (">y@pg", "y@pg>")


def test_the_spellings_of_tables_and_columns(shop):
    shop.sql('CREATE TABLE "T.t" ("E" text, e text)')
    for table, column, expected in [
        ('"T.t"', '"E"', '"T.t"."E"'),
        ("T.t", '"e"', '"T.t".e'),
        ('"a"', "E", "a.e"),
    ]:
        shop.copy("j", table, "b", column)
        assert shop.lineage("j").endswith(f" {expected}>b.e")
    shop.copy("j", "a", "b", '"E"')
    assert shop.lineage("j") == "a>b"
    shop.run("jdbc", [shop.dataset("a") | {"namespace": "jdbc:postgresql://h:5432"}])
    assert shop.lineage("jdbc") == "a>"


def test_a_new_symlink_in_each_run_takes_linear_time(shop):
    links = [{"identifiers": [{"namespace": "s3://b", "name": str(i)}]} for i in range(8000)]
    shop.sql("SET statement_timeout = '20s'")
    shop.send([shop.event("j", [], [shop.dataset("x", symlinks=each)]) for each in links])
    shop.sql("RESET statement_timeout")
