"""DDL succeeds whatever stands in tracking's way, and the catalog catches up."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support import value, wait_for
from tracking_support import assert_current, contents, has_entity, tracked_afresh, warnings_of

PII = """SELECT metagraph.create_types('{"classificationDefs": [{"name": "PII"}]}');
         SELECT metagraph.tag(metagraph.ref('s.a'::regclass, 'n'), 'PII')"""
TAGGED = """SELECT array_agg(relation::text ORDER BY relation::text)
            FROM metagraph.tags JOIN metagraph.tracked_objects USING (guid)"""
WAITING = "SELECT count(*) FROM pg_locks WHERE NOT granted AND pid = %s"


def backlog(db):
    return value(db, "SELECT max(backlog) FROM metagraph.tracked_schemas")


def catch_up(db):
    wait_for(lambda: backlog(db) == 0, "the worker to catch up")


def hold(connect, relation):
    """An open transaction that has edited the relation's entity."""
    writer = connect(autocommit=False)
    writer.execute(
        """SELECT metagraph.patch(metagraph.ref(%s::regclass), '{"description": "mine"}')""",
        [relation],
    )
    return writer


def start_waiting(pool, db, connection, command):
    future = pool.submit(connection.execute, command)
    wait_for(lambda: value(db, WAITING, connection.info.backend_pid), "a wait for a lock")
    return future


def test_ddl_does_not_wait_for_a_catalog_writer(tracked, connect):
    tracked.execute("CREATE TABLE s.a (n int); CREATE VIEW t.v AS TABLE s.a")
    guid = value(tracked, "SELECT metagraph.ref('s.a')")
    writer = hold(connect, "s.a")

    warnings = warnings_of(tracked)
    tracked.execute("ALTER TABLE s.a RENAME TO b")
    tracked.execute("CREATE TABLE s.a AS TABLE s.b")
    assert len(warnings) == 2
    assert "another transaction holds a lock" in warnings[0]
    assert backlog(tracked) == 2

    writer.commit()
    catch_up(tracked)
    assert value(tracked, "SELECT metagraph.ref('s.b')") == guid
    assert (
        value(tracked, "SELECT metagraph.get(%s) #>> '{entity,attributes,description}'", guid)
        == "mine"
    )
    sources = (
        "SELECT array_agg(guid) FROM metagraph.upstream(metagraph.ref('s.a')) WHERE NOT is_process"
    )
    assert value(tracked, sources) == [guid]


@pytest.mark.parametrize("level", ["REPEATABLE READ", "SERIALIZABLE"])
def test_ddl_succeeds_under_an_old_snapshot(tracked, connect, level):
    late = connect()
    late.execute(f"BEGIN ISOLATION LEVEL {level}; SELECT 1")
    tracked.execute("CREATE TABLE s.a (n int); CREATE TABLE s.b (n int)")
    late.execute("ALTER TABLE s.a RENAME n TO m; DROP TABLE s.b; CREATE VIEW t.v AS TABLE s.a")
    late.execute("COMMIT")
    catch_up(tracked)
    assert_current(tracked)


def test_two_transactions_add_tables_to_one_schema_at_once(tracked, connect):
    both = [connect(autocommit=False), connect(autocommit=False)]
    warnings = [warnings_of(each) for each in both]
    for number, each in enumerate(both):
        each.execute(f"CREATE TABLE s.a{number} (n int)")
    for each in both:
        each.commit()
    assert warnings == [[], []]
    assert_current(tracked)


def test_ddl_succeeds_when_the_tenant_refuses_it(tracked):
    warnings = warnings_of(tracked)
    tracked.execute("ALTER TABLE metagraph_default.fence RENAME TO hidden")
    tracked.execute("CREATE TABLE s.a (n int)")
    assert ["could not catalog this command" in each for each in warnings] == [True]

    tracked.execute("ALTER TABLE metagraph_default.hidden RENAME TO fence")
    tracked.execute("SELECT metagraph.maintain()")
    assert has_entity(tracked, "s.a.n")


def test_kept_lineage_follows_later_renames_and_drops(tracked, connect):
    tracked.execute(f"CREATE TABLE s.a (n int); CREATE TABLE s.z (); {PII}")
    writer = hold(connect, "s.z")
    tracked.execute("""
        COMMENT ON TABLE s.z IS 'starts a backlog';
        CREATE TABLE s.draft AS TABLE s.a; ALTER TABLE s.draft RENAME TO final;
        CREATE TABLE s.other AS TABLE s.a; DROP TABLE s.other; CREATE TABLE s.other (n int);
        ALTER TABLE s.a RENAME TO b""")
    writer.commit()
    catch_up(tracked)
    assert value(tracked, TAGGED) == ["s.b", "s.final"]


@pytest.mark.parametrize("afterwards", ["", "ALTER SCHEMA r RENAME TO q"])
def test_renames_and_drops_while_their_schema_is_being_renamed(tracked, connect, afterwards):
    tracked.execute(f"CREATE TABLE s.a (n int); CREATE TABLE s.gone (); {PII}")
    tracked.execute("SET metagraph.worker = off")
    renamer = connect(autocommit=False)
    renamer.execute("SET metagraph.worker = off; ALTER SCHEMA s RENAME TO r")
    tracked.execute("ALTER TABLE s.a RENAME TO b; ALTER TABLE s.b RENAME n TO m; DROP TABLE s.gone")
    renamer.commit()
    tracked.execute(f"{afterwards}; SELECT metagraph.maintain()")
    catch_up(tracked)
    schema = "q" if afterwards else "r"
    assert value(tracked, TAGGED) == [f"{schema}.b"]
    assert contents(tracked, "default") == tracked_afresh(tracked, [schema, "t"])


def test_tracking_gets_nobody_else_into_a_deadlock(tracked, connect):
    tracked.execute("CREATE TABLE s.a (n int)")
    writer, migrator = hold(connect, "s.a"), connect(autocommit=False)
    writer.execute("SET deadlock_timeout = '100ms'")
    migrator.execute("ALTER TABLE s.a ADD m int")
    with ThreadPoolExecutor() as pool:
        reading = start_waiting(pool, tracked, writer, "TABLE s.a")
        for number in range(3):
            migrator.execute(f"CREATE TABLE s.b{number} (); SELECT pg_sleep(0.05)")
        migrator.commit()
        reading.result()
    writer.rollback()
    catch_up(tracked)
    assert_current(tracked)


@pytest.mark.parametrize("is_first", [False, True])
def test_ddl_does_not_queue_behind_track_schema(tracked, connect, is_first):
    if is_first:
        tracked.execute("SELECT metagraph.untrack_schema('s')")
    earlier = connect(autocommit=False)
    earlier.execute("CREATE TABLE s.a (n int)")
    admin = connect(autocommit=False)
    with ThreadPoolExecutor() as pool:
        tracking = start_waiting(pool, tracked, admin, "SELECT metagraph.track_schema('s')")
        tracked.execute("CREATE TABLE s.b (n int)")
        earlier.commit()
        tracking.result()
    tracked.execute("CREATE TABLE s.c (n int); ALTER TABLE s.a RENAME TO d")
    admin.commit()
    catch_up(tracked)
    assert_current(tracked)


def test_ddl_leaves_to_the_worker_what_statement_timeout_has_no_time_for(tracked):
    tracked.execute("""
        CREATE TABLE s.a (n int);
        CREATE FUNCTION public.dawdle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          PERFORM pg_sleep(3600) WHERE current_setting('statement_timeout') <> '0'; RETURN NULL;
        END $$;
        CREATE TRIGGER dawdle BEFORE INSERT ON metagraph_default.tx_log
        EXECUTE FUNCTION dawdle()""")
    warnings = warnings_of(tracked)
    tracked.execute("SET statement_timeout = '3s'")
    tracked.execute("ALTER TABLE s.a RENAME TO b")
    tracked.execute("RESET statement_timeout")
    assert ["statement_timeout leaves too little time" in each for each in warnings] == [True]
    catch_up(tracked)
    assert has_entity(tracked, "s.b.n")


def test_what_the_catalog_refuses_holds_up_nothing_else(tracked, connect, database):
    role = f"{database}_outsider"
    tracked.execute(f"CREATE ROLE {role} LOGIN; GRANT ALL ON SCHEMA s TO {role}")
    tracked.execute("""CREATE TABLE t.x (n int); SELECT metagraph.rename(
      metagraph.ref('t.x'::regclass, 'n'), current_database() || '.s.b.n')""")
    outsider = connect(role)
    warnings = warnings_of(outsider)
    outsider.execute("CREATE TABLE s.a (n int); ALTER TABLE s.a RENAME TO b; CREATE TABLE s.c ()")
    assert warnings == ["metagraph has left out part of a schema"]
    assert has_entity(tracked, "s.c")
    assert backlog(tracked) == 0
    tracked.execute("SELECT metagraph.track_schema('s'), metagraph.track_schema('t')")
    assert_current(tracked)
