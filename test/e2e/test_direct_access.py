"""Direct access must do all that a statement would, or else leave the table to one."""

import pytest
from psycopg import errors
from psycopg.types.json import Jsonb
from support import value

TABLES = ["edgestore_0", "graphindex_0", "directory"]


@pytest.fixture(autouse=True)
def tenant(db):
    db.execute("SELECT metagraph.create_tenant('default', models => '{base}')")
    db.execute("SET search_path = metagraph_default, public")


def put(db, names, description="short"):
    entities = [
        {
            "typeName": "DataSet",
            "attributes": {"qualifiedName": name, "name": name, "description": description},
        }
        for name in map(str, names)
    ]
    db.execute("SELECT metagraph.upsert(%s)", [Jsonb({"entities": entities})])


def statements_run(db, work):
    """Those on the tenant's tables, as auto_explain reports them."""
    plans = []
    db.add_notice_handler(lambda notice: plans.append(notice.message_primary))
    db.execute("""
        LOAD 'auto_explain'; SET auto_explain.log_min_duration = 0;
        SET auto_explain.log_nested_statements = on; SET auto_explain.log_level = notice""")
    work()
    return [plan for plan in plans if "metagraph_default" in plan]


@pytest.mark.parametrize("setting", ["on", "off"])
def test_the_setting_chooses_the_path(db, setting):
    db.execute(f"SET metagraph.direct_access = {setting}")

    def work():
        put(db, ["a"])
        db.execute("SELECT metagraph.link('p', ARRAY[metagraph.ref('DataSet', 'a')])")

    assert bool(statements_run(db, work)) == (setting == "off")


def test_added_indexes_are_kept_whatever_their_kind(db):
    db.execute("CREATE EXTENSION amcheck SCHEMA public")
    db.execute("""
        CREATE INDEX ON directory (name DESC, owner) INCLUDE (deleted);
        CREATE INDEX ON edgestore_0 (length(g_value));
        CREATE INDEX ON graphindex_0 (id) WHERE id > 0""")
    put(db, range(700))
    put(db, ["large"], " ".join(f"w{n * 7919}" for n in range(20_000)))
    checked = db.execute("""
        SELECT bt_index_check(c.oid, heapallindexed => true) FROM pg_class c
        JOIN pg_am a ON a.oid = relam
        WHERE relnamespace = 'metagraph_default'::regnamespace AND amname = 'btree'""")
    assert checked.rowcount > 6
    assert value(db, "SELECT name FROM metagraph.search('w7919')") == "large"
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []


@pytest.mark.parametrize("table", TABLES)
def test_triggers_fire(db, table):
    db.execute(f"""
        CREATE FUNCTION public.refuse() RETURNS trigger LANGUAGE plpgsql
          AS $$ BEGIN RAISE 'refused'; END $$;
        CREATE TRIGGER refuse AFTER INSERT ON {table} FOR EACH ROW EXECUTE FUNCTION refuse()""")
    with pytest.raises(errors.RaiseException):
        put(db, ["a"])


@pytest.mark.parametrize(
    ("change", "error"),
    [
        *((f"{table} ADD CHECK (false) NOT VALID", errors.CheckViolation) for table in TABLES),
        ("directory ALTER owner SET NOT NULL", errors.NotNullViolation),
        ("directory ADD UNIQUE (type_id)", errors.UniqueViolation),
        ("directory ADD UNIQUE (type_id) DEFERRABLE", errors.UniqueViolation),
        ("directory ADD EXCLUDE (type_id WITH =)", errors.ExclusionViolation),
    ],
)
def test_constraints_hold(db, change, error):
    db.execute(f"ALTER TABLE {change}")
    with pytest.raises(error):
        put(db, ["a", "b"])


def test_row_security_is_left_to_the_planner(db):
    put(db, ["a"])
    db.execute("ALTER TABLE edgestore_0 ENABLE ROW LEVEL SECURITY")
    read = "SELECT metagraph.get(metagraph.ref('DataSet', 'a'))"
    assert any("edgestore_0" in plan for plan in statements_run(db, lambda: db.execute(read)))


def test_results_have_the_bytes_that_the_server_would_give_them(db):
    """Past 32 entries a jsonb container changes its layout, and past 126 bytes a text does."""
    names = ["é" * size + end for size in range(60, 68) for end in ("", "x")]
    put(db, [*names, *range(40)])
    guids = "ARRAY(SELECT guid FROM metagraph.entities WHERE type_name = 'DataSet')"
    process = value(db, f"SELECT metagraph.link('p', outputs => {guids})")
    db.execute("SELECT metagraph.patch(%s, %s)", [process, Jsonb({"description": ""})])
    for call in ("get", "lineage"):
        assert value(
            db,
            f"SELECT ROW(j)::record *= ROW(j::text::jsonb)::record FROM metagraph.{call}(%s) j",
            process,
        )
    rows = db.execute("SELECT name, depth, status FROM metagraph.downstream(%s)", [process])
    assert set(rows) == {(str(name), 1, "ACTIVE") for name in [*names, *range(40)]}
