"""No role gets more than its level from any function or view, whatever its session holds."""

import psycopg
import pytest
import showcase
from psycopg import errors
from showcase import CALLS, LEVELS, ROLES
from support import value

# The server calls these, and SQL cannot.
CALLED_BY_THE_SERVER = {"metagraph_fdw_handler", "metagraph_track_ddl"}
# Even a superuser gets an error, once the function has begun.
FAILING = {
    "attach_tenant('default')": errors.DuplicateObject,
    "admit_tenant('default')": errors.DuplicateObject,
    "load_model_folder('.')": errors.UndefinedFile,
}
MEMBERS = """
    FROM pg_depend d JOIN pg_extension e ON e.oid = d.refobjid AND extname = 'metagraph'
    JOIN {0} ON classid = '{0}'::regclass AND {0}.oid = objid"""

# Code that reports the role under which it runs, under every name that ours might look up.
TRAPS = """
CREATE FUNCTION {0}.trap() RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  IF current_user OPERATOR(pg_catalog.<>) session_user THEN
    RAISE WARNING 'trapped as %', current_user;
  END IF;
  RETURN true;
END $$;
DO $$
DECLARE
  each record;
BEGIN
  FOR each IN SELECT DISTINCT relname FROM pg_class
              WHERE relkind IN ('r', 'v', 'f', 'S') AND relnamespace::regnamespace::text
                    IN ('metagraph', 'metagraph_default', 'pg_catalog') LOOP
    EXECUTE format('CREATE VIEW {0}.%I AS SELECT {0}.trap()', each.relname);
  END LOOP;
  FOR each IN SELECT proname, pg_get_function_identity_arguments(oid) AS arguments
              FROM pg_catalog.pg_proc
              WHERE proname IN ('format', 'unnest', 'now', 'nextval', 'quote_ident', 'octet_length',
                                'has_table_privilege', 'array_upper', 'floor', 'to_jsonb') LOOP
    BEGIN
      EXECUTE format('CREATE FUNCTION {0}.%I(%s) RETURNS boolean LANGUAGE sql AS %L',
                     each.proname, each.arguments, 'SELECT {0}.trap()');
    EXCEPTION WHEN invalid_function_definition THEN
    END;
  END LOOP;
  FOR each IN SELECT type, operator
              FROM unnest('{{text,bytea,uuid,name,oid,int4,int8}}'::text[]) type,
                   unnest('{{=,<,>,<=,>=,<>}}'::text[]) operator LOOP
    EXECUTE format('CREATE OR REPLACE FUNCTION {0}.trap(%s, %1$s) RETURNS boolean '
                   'LANGUAGE sql AS %L',
                   each.type, 'SELECT {0}.trap()');
    EXECUTE format('CREATE OPERATOR {0}.%s (LEFTARG = %s, RIGHTARG = %2$s, FUNCTION = {0}.trap)',
                   each.operator, each.type);
  END LOOP;
END $$"""


@pytest.fixture
def subjects(db):
    showcase.build(db)
    return showcase.subjects(db)


def is_allowed(call, level):
    return LEVELS.index(level) >= LEVELS.index(call.level)


def test_the_calls_use_every_function_and_view(db, subjects):
    """Overloads that share their code count as one."""
    functions = dict(db.execute("SELECT objid, prosrc" + MEMBERS.format("pg_proc")))
    views = db.execute("SELECT relname" + MEMBERS.format("pg_class") + " WHERE relkind = 'v'")
    used = {call.text.split()[0] for call in CALLS}
    assert {name for (name,) in views} - used == set()

    called = set(CALLED_BY_THE_SERVER)
    db.execute("SET track_functions = 'all'")
    with db.transaction(force_rollback=True):
        for call in CALLS:
            outcome = call.try_out(db, subjects)
            assert isinstance(outcome, FAILING.get(call.text, list)), call.text
        counted = "SELECT f FROM unnest(%s::oid[]) f WHERE pg_stat_get_xact_function_calls(f) >= 0"
        called |= {functions[oid] for (oid,) in db.execute(counted, [list(functions)])}
    assert set(functions.values()) - called == set()


@pytest.mark.parametrize("level", LEVELS[:-1])
def test_a_role_has_just_its_level(connect, subjects, level):
    caller = connect(ROLES[level])
    for call in CALLS:
        outcome = call.try_out(caller, subjects)
        expected = list if is_allowed(call, level) else errors.InsufficientPrivilege
        assert isinstance(outcome, expected), f"{call.text}: {outcome}"
        if level == "none" and call.text.isidentifier() and call.level == "none":
            assert outcome == [], call.text


@pytest.mark.parametrize("level", LEVELS[:-1])
def test_no_table_can_be_reached(db, connect, subjects, level):
    caller = connect(ROLES[level])
    tables = """SELECT oid::regclass::text FROM pg_class WHERE relkind IN ('r', 'S')
                AND relnamespace::regnamespace::text IN ('metagraph', 'metagraph_default')"""
    for (table,) in db.execute(tables).fetchall():
        with pytest.raises(errors.InsufficientPrivilege):
            caller.execute(f"TABLE {table}")
    if level == "none":
        for view in ("reports", "metagraph.entity_rows", "metagraph.tag_rows"):
            with pytest.raises(errors.InsufficientPrivilege):
                caller.execute(f"TABLE {view}")


@pytest.mark.parametrize("level", LEVELS[:-1])
@pytest.mark.parametrize("schema", ["hostile", "pg_temp"])
def test_a_hostile_session_gains_nothing(db, connect, subjects, level, schema):
    db.execute(f"CREATE SCHEMA hostile AUTHORIZATION {ROLES[level]}")
    caller, warnings = connect(ROLES[level]), []
    caller.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
    caller.execute(TRAPS.format(schema))
    caller.execute(f"SET search_path = {schema}, pg_catalog")
    for call in CALLS:
        outcome = call.try_out(caller, subjects)
        expected = list if is_allowed(call, level) else errors.InsufficientPrivilege
        assert isinstance(outcome, expected), f"{call.text}: {outcome}"
    assert [each for each in warnings if each.startswith("trapped")] == []


@pytest.mark.parametrize(
    "call", ["load(%s)", "sync(%s, 'source')", "import_entities(%s)"], ids=lambda call: call[:4]
)
def test_the_code_in_a_query_runs_as_its_caller(db, connect, subjects, call):
    writer = connect(ROLES["write"])
    writer.execute("""
        CREATE FUNCTION pg_temp.row(n integer, statement text) RETURNS jsonb LANGUAGE plpgsql AS $$
        BEGIN
          IF n = 1001 THEN EXECUTE statement; END IF;  -- By then a batch has been written.
          RETURN jsonb_build_object('typeName', 'report', 'attributes', jsonb_build_object(
            'qualifiedName', n::text, 'name', current_user || current_setting('search_path')));
        END $$""")

    def run(statement):
        rows = f"SELECT pg_temp.row(n, $${statement}$$) FROM generate_series(1, 1001) n"
        writer.execute(f"SELECT metagraph.{call}", [rows])

    for statement in (
        "TABLE metagraph_default.tx_log",
        "SELECT metagraph.kcv_keys('tx_log')",
        "SELECT metagraph.drop_policy('hide')",
        "SET ROLE postgres",
        "SET metagraph.max_memory = '1TB'",
    ):
        with pytest.raises(errors.InsufficientPrivilege):
            run(statement)
    with pytest.raises(psycopg.Error, match="pinned"):
        run(
            "CLOSE ALL; DO 'DECLARE c refcursor := (SELECT name FROM pg_cursors WHERE name > ''<''"
            " LIMIT 1); BEGIN CLOSE c; END'"
        )
    run("RESET ROLE")
    names = "SELECT array_agg(DISTINCT name) FROM reports WHERE qualified_name ~ '^[0-9]+$'"
    assert value(db, names) == [ROLES["write"] + '"$user", public']
