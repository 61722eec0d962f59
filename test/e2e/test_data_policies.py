"""Policies on data, on a server that has metagraph preloaded."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from psycopg import errors
from support import value, wait_for

from scripts.cluster import Cluster

POLICY = (
    "SELECT metagraph.create_policy('no-pii', 'deny', '{data-read}', '{analyst}', tags => '{PII}')"
)
SETUP = """
    SELECT metagraph.create_types(
      '{"classificationDefs": [{"name": "PII"}, {"name": "Card", "superTypes": ["PII"]}]}');
    CREATE TABLE s.people (id integer PRIMARY KEY, name text, ssn text);
    INSERT INTO s.people VALUES (1, 'a', '123');
    GRANT USAGE, CREATE ON SCHEMA s, t, public TO PUBLIC;
    ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO PUBLIC;
    GRANT ALL ON s.people TO PUBLIC"""
MESSAGE = (
    'permission denied for column "ssn" of relation "people": '
    'policy "no-pii" denies it on what is tagged "PII"'
)


@pytest.fixture(scope="module")
def cluster():
    with Cluster("preloaded", {"fsync": "off", "shared_preload_libraries": "metagraph"}) as running:
        with psycopg.connect(running.dsn(), autocommit=True) as admin:
            admin.execute("""CREATE ROLE analyst LOGIN; CREATE ROLE steward LOGIN;
                             CREATE ROLE junior LOGIN IN ROLE analyst""")
        yield running


def tag(db, relation="s.people", column="ssn", name="PII", function="tag"):
    query = f"SELECT metagraph.{function}(metagraph.ref(%s::regclass, %s), %s)"
    db.execute(query, [relation, column, name])


@pytest.fixture
def db(db):
    db.execute("""SELECT metagraph.create_tenant('default', 2, '{postgres}');
                  CREATE SCHEMA s; CREATE SCHEMA t; SELECT metagraph.track_schema('s')""")
    db.execute(SETUP)
    db.execute(POLICY)
    return db


@pytest.fixture
def analyst(db, connect):
    return connect("analyst")


def may(connection, statement):
    try:
        with connection.transaction(force_rollback=True):
            if statement.startswith("COPY"):
                with connection.cursor().copy(statement) as rows:
                    list(rows)
            else:
                connection.execute(statement)
    except errors.InsufficientPrivilege as error:
        if "policy" not in str(error):
            raise
        return False
    return True


def test_every_way_to_read_a_column_is_refused(db, connect, analyst):
    tag(db)
    with pytest.raises(errors.InsufficientPrivilege) as caught:
        analyst.execute("SELECT ssn FROM s.people")
    assert caught.value.diag.message_primary == MESSAGE
    analyst.execute("""
        CREATE VIEW t.own AS SELECT ssn AS other FROM s.people;
        GRANT SELECT ON t.own TO PUBLIC;
        CREATE FUNCTION t.inlined() RETURNS SETOF text STABLE LANGUAGE sql
        AS 'SELECT ssn FROM s.people';
        CREATE FUNCTION t.nested() RETURNS text PARALLEL SAFE LANGUAGE plpgsql
        AS 'BEGIN RETURN (SELECT ssn FROM s.people); END'""")
    refused = [
        "SELECT * FROM s.people",
        "TABLE s.people",
        "SELECT p FROM s.people p",
        "SELECT to_jsonb(p) -> 'id' FROM s.people p",
        "SELECT id FROM s.people WHERE ssn LIKE '1%'",
        "SELECT id FROM s.people ORDER BY ssn",
        "SELECT id FROM s.people JOIN (SELECT '123' AS ssn) guess USING (ssn)",
        "WITH c AS MATERIALIZED (SELECT ssn FROM s.people) SELECT 1 FROM c",
        "COPY s.people TO STDOUT",
        "COPY s.people (ssn) TO STDOUT",
        "COPY (SELECT ssn FROM s.people) TO STDOUT",
        "CREATE TEMP TABLE copied AS SELECT ssn FROM s.people",
        "CREATE MATERIALIZED VIEW t.copied AS SELECT ssn FROM s.people",
        "UPDATE s.people SET name = ssn",
        "UPDATE s.people SET name = 'b' RETURNING ssn",
        "DELETE FROM s.people RETURNING *",
        "INSERT INTO s.people VALUES (1) ON CONFLICT (id) DO UPDATE SET name = people.ssn",
        "MERGE INTO s.people USING (SELECT) one ON true WHEN MATCHED THEN UPDATE SET name = ssn",
        "DECLARE c CURSOR FOR SELECT ssn FROM s.people",
        "EXPLAIN SELECT 1 FROM s.people WHERE ssn = '123'",
        "SELECT table_to_xml('s.people', true, true, '')",
        "SELECT most_common_vals FROM pg_stats",
        "TABLE t.own",
        "SELECT * FROM t.inlined()",
        "SELECT t.nested()",
    ]
    allowed = [
        "SELECT id, name FROM s.people",
        "SELECT count(*) FROM s.people",
        "COPY s.people (id, name) TO STDOUT",
        "INSERT INTO s.people VALUES (2, 'b', '456')",
        "UPDATE s.people SET ssn = NULL WHERE id = 1",
        "SELECT null_frac FROM pg_stats",
    ]
    assert [each for each in refused + allowed if may(analyst, each)] == allowed
    assert not may(connect("junior"), "TABLE s.people")
    steward = connect("steward")
    assert [each for each in refused if not may(steward, each)] == ["TABLE t.own"]

    parallel = "force_parallel_mode" if db.info.server_version < 160000 else "debug_parallel_query"
    fresh = connect("analyst")
    fresh.execute(f"SET {parallel} = on")
    assert not may(fresh, "SELECT t.nested()")
    assert may(fresh, "SELECT name FROM s.people")


def test_it_never_gives_access(db, connect):
    db.execute("REVOKE ALL ON s.people FROM PUBLIC")
    with pytest.raises(errors.InsufficientPrivilege, match="permission denied for table people"):
        connect("steward").execute("SELECT id FROM s.people")
    with pytest.raises(errors.InvalidParameterValue, match="data-read can only be denied"):
        db.execute("SELECT metagraph.create_policy('p', 'grant', '{data-read}')")


@pytest.mark.parametrize("isolation", ["READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"])
def test_it_holds_from_the_commit_of_the_tag(db, connect, analyst, isolation):
    analyst.execute("PREPARE read AS SELECT ssn FROM s.people")
    analyst.execute(f"BEGIN ISOLATION LEVEL {isolation}")
    analyst.execute("EXECUTE read")
    with db.transaction():
        tag(db, name="Card")
        assert may(analyst, "EXECUTE read")
    assert not may(analyst, "EXECUTE read")
    with db.transaction(force_rollback=True):
        tag(db, name="Card", function="untag")
        assert not may(analyst, "EXECUTE read")
        db.execute("SET LOCAL ROLE analyst")
        assert may(db, "TABLE s.people")
    db.execute("SET ROLE analyst")
    assert not may(db, "TABLE s.people")
    db.execute("RESET ROLE")
    tag(db, name="Card", function="untag")
    assert may(analyst, "EXECUTE read")


def test_it_follows_policies_roles_and_tracking(db, connect, analyst):
    tag(db)
    steward = connect("steward")
    for statement, reader, is_allowed in [
        ("SELECT metagraph.drop_policy('no-pii')", analyst, True),
        (POLICY, analyst, False),
        ("SELECT metagraph.untrack_schema('s')", analyst, True),
        ("SELECT metagraph.track_schema('s')", analyst, False),
        ("SELECT", steward, True),
        ("GRANT analyst TO steward", steward, False),
        ("REVOKE analyst FROM steward", steward, True),
        ("SELECT metagraph.drop_tenant('default')", analyst, True),
    ]:
        db.execute(statement)
        assert may(reader, "TABLE s.people") == is_allowed, statement


def test_it_follows_ddl(db, analyst):
    tag(db)
    assert not may(analyst, "TABLE s.people")
    db.execute("""ALTER TABLE s.people RENAME ssn TO number; ALTER TABLE s.people DROP name;
                  ALTER TABLE s.people RENAME TO staff; ALTER SCHEMA s RENAME TO hr;
                  ALTER TABLE hr.staff ADD ssn text""")
    assert not may(analyst, "SELECT number FROM hr.staff")
    assert may(analyst, "SELECT id, ssn FROM hr.staff")


def test_views_and_copies_get_the_tag(db, analyst):
    db.execute("CREATE VIEW s.early AS SELECT id, upper(ssn) AS code FROM s.people")
    assert may(analyst, "TABLE s.early")
    tag(db)
    db.execute("""CREATE VIEW s.late AS SELECT id, code FROM s.early;
                  CREATE TABLE s.copied AS SELECT id, ssn AS code FROM s.people;
                  CREATE MATERIALIZED VIEW s.kept AS TABLE s.late""")
    for relation in ("early", "late", "copied", "kept"):
        assert not may(analyst, f"SELECT code FROM s.{relation}")
        assert may(analyst, f"SELECT id FROM s.{relation}")
    db.execute("""SELECT metagraph.block_tag(guid, 'PII')
                  FROM metagraph.upstream(metagraph.ref('s.late'::regclass, 'code'), 1)
                  WHERE is_process""")
    assert may(analyst, "TABLE s.late")


@pytest.mark.parametrize("tagged", ["s.events", "s.leaf"])
def test_partitions_are_covered_both_ways(db, analyst, tagged):
    db.execute("""
        CREATE TABLE s.events (id integer, ssn text) PARTITION BY LIST (id);
        CREATE TABLE t.middle PARTITION OF s.events DEFAULT PARTITION BY LIST (id);
        CREATE TABLE s.leaf (ssn text, id integer)""")
    db.execute(
        "SELECT metagraph.tag(metagraph.ref(%s::regclass, 'ssn'), 'PII', NULL, false)", [tagged]
    )
    family = ["s.events", "t.middle", "s.leaf"]
    assert not all(may(analyst, f"TABLE {each}") for each in family)
    db.execute("ALTER TABLE t.middle ATTACH PARTITION s.leaf DEFAULT")
    for each in family:
        assert not may(analyst, f"SELECT ssn FROM {each}")
        assert may(analyst, f"SELECT id FROM {each}")


def test_a_tagged_table_and_a_name_pattern(db, analyst):
    tag(db, column=None)
    with pytest.raises(errors.InsufficientPrivilege, match='denied for relation "people": policy'):
        analyst.execute("SELECT count(*) FROM s.people")
    db.execute("""
        SELECT metagraph.create_policy('keys', 'deny', '{data-read}', names => ARRAY['.*_key']);
        CREATE TABLE s.accounts (id integer, api_key text)""")
    assert not may(analyst, "TABLE s.accounts")
    assert may(analyst, "SELECT id FROM s.accounts")


def test_foreign_keys_still_work(db, analyst):
    tag(db, column="id")
    db.execute("ALTER TABLE s.people OWNER TO analyst")
    analyst.execute("""CREATE TABLE t.visits (person integer); INSERT INTO t.visits VALUES (1);
                       ALTER TABLE t.visits ADD FOREIGN KEY (person) REFERENCES s.people;
                       INSERT INTO t.visits VALUES (1)""")
    assert not may(analyst, "SELECT id FROM s.people")


def test_the_trigger_of_a_cascade_is_no_foreign_key_check(db, analyst):
    tag(db)
    analyst.execute("""
        CREATE TEMP TABLE a (i integer PRIMARY KEY);
        CREATE TEMP TABLE b (i integer REFERENCES a ON DELETE CASCADE);
        CREATE FUNCTION pg_temp.peek() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM ssn FROM s.people; RETURN OLD; END';
        CREATE TRIGGER peek BEFORE DELETE ON b FOR EACH ROW EXECUTE FUNCTION pg_temp.peek();
        INSERT INTO a VALUES (1); INSERT INTO b VALUES (1)""")
    assert not may(analyst, "DELETE FROM a")


def test_the_catalog_of_statistics_is_guarded(db, analyst):
    db.execute("GRANT SELECT ON pg_statistic TO analyst")
    assert not may(analyst, "SELECT stavalues1 FROM pg_statistic")
    assert may(analyst, "SELECT stanullfrac FROM pg_statistic")


@pytest.mark.parametrize(
    "cause",
    [
        "SELECT metagraph.tag(metagraph.ref('s.people'::regclass, 'ssn'), 'PII', NULL, false)",
        "SELECT metagraph.create_policy('n', 'deny', '{data-read}', names => ARRAY['.*ssn'])",
        """CREATE TABLE s.child () INHERITS (s.people);
           SELECT metagraph.tag(metagraph.ref('s.child'::regclass, 'ssn'), 'PII')""",
    ],
    ids=["tag that stays", "name", "child"],
)
def test_a_view_inherits_what_no_tag_brings_it(db, analyst, cause):
    db.execute("""CREATE VIEW s.direct AS SELECT id, upper(ssn) AS code FROM s.people;
                  CREATE VIEW t.untracked AS SELECT id, name AS code FROM s.people;
                  CREATE VIEW s.indirect AS TABLE t.untracked""")
    db.execute(cause)
    assert may(analyst, "TABLE s.indirect")
    db.execute("CREATE OR REPLACE VIEW t.untracked AS SELECT id, ssn AS code FROM s.people")
    for view in ("s.direct", "s.indirect"):
        with pytest.raises(errors.InsufficientPrivilege, match='it is made from column "'):
            analyst.execute(f"SELECT code FROM {view}")
        assert may(analyst, f"SELECT id FROM {view}")


def test_ddl_that_waits_to_be_catalogued_lifts_nothing(db, connect, analyst):
    tag(db)
    with connect(autocommit=False) as writer:
        writer.execute("SELECT metagraph.add_labels(metagraph.ref('s.people'::regclass), '{x}')")
        db.execute("ALTER TABLE s.people RENAME TO staff")
        with pytest.raises(errors.InsufficientPrivilege, match="is not in the catalog yet"):
            analyst.execute("SELECT ssn FROM s.staff")
        assert may(connect("steward"), "TABLE s.staff")
    wait_for(lambda: may(analyst, "SELECT id FROM s.staff"), "the worker")
    assert not may(analyst, "SELECT ssn FROM s.staff")


def test_a_reader_holds_nothing_of_the_tenant(db, analyst):
    analyst.execute("BEGIN; TABLE s.people")
    db.execute("SELECT metagraph.drop_tenant('default')")
    assert may(analyst, "TABLE s.people")


def test_a_reader_outlives_the_tenant_that_it_waits_for(db, connect, analyst):
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted AND pid = %s"
    with ThreadPoolExecutor(1) as pool:
        with db.transaction():
            db.execute("SELECT metagraph.drop_tenant('default')")
            pid = analyst.info.backend_pid
            reading = pool.submit(may, analyst, "TABLE s.people")
            wait_for(lambda: value(db, waiting, pid), "the reader")
        assert reading.result()


def test_other_statements_do_not_depend_on_the_extension(db, connect):
    db.execute("SELECT metagraph.untrack_schema('s'); ALTER SCHEMA metagraph RENAME TO moved")
    assert may(connect("analyst"), "TABLE s.people")
    db.execute("ALTER SCHEMA moved RENAME TO metagraph; SELECT metagraph.drop_tenant('default')")
    with db.transaction():
        db.execute("DROP EXTENSION metagraph")
        assert may(connect("analyst"), "TABLE s.people")


def test_a_standby_enforces_it(db, database, start_standby):
    standby = start_standby()
    with psycopg.connect(standby.dsn(database, "analyst"), autocommit=True) as reader:
        assert may(reader, "TABLE s.people")
        tag(db)
        written = value(db, "SELECT pg_current_wal_insert_lsn()")
        db.execute("CREATE TABLE t.flushes ()")
        wait_for(lambda: value(reader, "SELECT pg_last_wal_replay_lsn() >= %s", written), "replay")
        assert not may(reader, "TABLE s.people")


def test_explain_access_agrees(db):
    tag(db)
    ask = """SELECT allowed, policy FROM metagraph.explain_access(
               %s, metagraph.ref('s.people'::regclass, %s), 'data-read')"""
    assert db.execute(ask, ["analyst", "ssn"]).fetchall() == [(False, "no-pii")]
    assert db.execute(ask, ["analyst", None]).fetchall() == [(False, "no-pii")]
    assert db.execute(ask, ["analyst", "name"]).fetchall() == [(True, None)]
    assert db.execute(ask, ["steward", "ssn"]).fetchall() == [(True, None)]


def test_a_broken_tenant_fails_only_what_it_guards(db, connect):
    db.execute("""SELECT metagraph.create_tenant('other', 1, '{postgres}');
                  SELECT metagraph.track_schema('t', 'other'); CREATE TABLE t.open (a integer);
                  DELETE FROM metagraph_other.system_properties;
                  DELETE FROM metagraph_default.system_properties""")
    analyst = connect("analyst")
    assert may(analyst, "TABLE t.open")
    with pytest.raises(errors.UndefinedObject):
        analyst.execute("TABLE s.people")


def test_without_preloading_it_is_listed_and_refused(cluster, db, connect):
    tag(db)
    assert db.execute("TABLE metagraph.unenforced_policies").fetchall() == []
    preloaded = cluster.settings.pop("shared_preload_libraries")
    try:
        cluster.restart()
        db = connect()
        assert may(connect("analyst"), "TABLE s.people")
        assert db.execute("SELECT name, problem FROM metagraph.unenforced_policies").fetchall() == [
            ("no-pii", "metagraph is not in shared_preload_libraries")
        ]
        with pytest.raises(
            errors.ObjectNotInPrerequisiteState, match="unless metagraph is preloaded"
        ):
            db.execute(POLICY.replace("no-pii", "other"))
        db.execute("SELECT metagraph.drop_policy('no-pii')")
    finally:
        cluster.settings["shared_preload_libraries"] = preloaded
        cluster.restart()
