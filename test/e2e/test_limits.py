"""Limits refuse clearly, long calls can be stopped, and the connection works afterwards."""

import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from psycopg import errors
from support import cap_memory

MB = 2**20


def dataset(name="'a'", description="NULL"):
    """The SQL for an entity, from the SQL for two of its attributes."""
    return f"""jsonb_build_object('typeName', 'DataSet', 'attributes', jsonb_build_object(
        'qualifiedName', {name}, 'name', 'n', 'description', {description}))"""


def one(db, query, *arguments):
    return db.execute(query, arguments or None).fetchone()[0]


def assert_works_and_is_empty(db):
    assert one(db, "SELECT current_user = session_user")
    assert one(db, "SHOW search_path") == '"$user", public'
    db.execute(f"SELECT metagraph.upsert({dataset('''text 'after' ''')})")
    assert one(db, "SELECT array_agg(qualified_name) FROM metagraph.entities") == ["after"]


@pytest.fixture
def db(db, connect):
    """A writer that is not the tenant's owner, so that a role left behind would show."""
    db.execute("SELECT metagraph.create_tenant('default', models => '{base}')")
    role = f"writer_of_{db.info.dbname}"
    db.execute(f"CREATE ROLE {role} LOGIN")
    db.execute("SELECT metagraph.grant_tenant('default', %s, 'write')", [role])
    writer = connect(role)
    cap_memory(writer)
    return writer


def of_size(db, size):
    overhead = one(db, f"SELECT pg_column_size({dataset(description='''text '' ''')})")
    return dataset(description=f"repeat('x', {size - overhead})")


def test_a_document_may_have_64_mb(db):
    with db.transaction(force_rollback=True):
        db.execute(f"SELECT metagraph.upsert({of_size(db, 64 * MB)}) IS NULL")
        stored = one(db, "SELECT length(attributes ->> 'description') FROM metagraph.entities")
        assert stored > 64 * MB - 200
    too_large = of_size(db, 64 * MB + 4)
    with pytest.raises(errors.ProgramLimitExceeded, match="larger than 64 MB"):
        db.execute(f"SELECT metagraph.upsert({too_large})")
    with pytest.raises(errors.ProgramLimitExceeded, match="row 1: the document is larger than 64"):
        db.execute("SELECT metagraph.load(%s)", [f"SELECT {too_large}"])
    assert_works_and_is_empty(db)


@pytest.mark.parametrize(
    "call",
    [
        "SELECT metagraph.upsert(%s::jsonb)",
        "SELECT metagraph.load('SELECT ' || quote_literal(%s::text))",
    ],
)
def test_a_document_may_have_100_levels(db, call):
    def nested(levels):
        value = "[" * (levels - 1) + "]" * (levels - 1)
        attributes = '{"qualifiedName": "a", "name": "a"}'
        return f'{{"typeName": "DataSet", "attributes": {attributes}, "extra": {value}}}'

    with db.transaction(force_rollback=True):
        db.execute(call, [nested(100)])
        assert one(db, "SELECT count(*) FROM metagraph.entities") == 1
    with pytest.raises(errors.ProgramLimitExceeded, match="100 levels"):
        db.execute(call, [nested(101)])
    assert_works_and_is_empty(db)


def rows(count):
    return f"SELECT {dataset('i::text')} AS entity FROM generate_series(1, {count}) AS i"


def big_upsert(count):
    return f"metagraph.upsert((SELECT jsonb_agg(entity) FROM ({rows(count)}) AS entities))"


def test_max_memory_bounds_a_call_but_not_the_size_of_a_load(db, connect):
    db.execute("SELECT FROM metagraph.types")  # The server knows a setting once its library loads.
    with pytest.raises(errors.InsufficientPrivilege):
        db.execute("SET metagraph.max_memory = '2GB'")
    admin = connect()
    admin.execute("SET metagraph.max_memory = '16MB'")
    for _ in range(3):  # A refusal gives all its memory back.
        with pytest.raises(errors.ConfigurationLimitExceeded, match="its 16 MB") as caught:
            admin.execute(f"SELECT {big_upsert(20000)}")
    assert "metagraph.max_memory" in caught.value.diag.message_hint
    with admin.transaction(force_rollback=True):
        assert one(admin, "SELECT metagraph.load(%s)", rows(20000))["created"] == 20000
    assert_works_and_is_empty(admin)


# Only being stopped ends the load and the wait. The upsert repeats for the same reason.
ENDLESS_ROWS = f"SELECT {dataset('generate_series(1, 1e15::bigint)::text')}"
CALLS = {
    "load": f"metagraph.load($q${ENDLESS_ROWS}$q$, on_error => 'report')",
    "upsert": "count(metagraph.upsert(document)) FROM big, (SELECT generate_series(1, 1e9)) AS i",
    "fence": f"metagraph.upsert({dataset()})",
}


def cancel_once(db, observer, condition):
    query = f"SELECT {condition} FROM pg_stat_activity WHERE pid = %s"
    deadline = time.monotonic() + 60
    while not one(observer, query, db.info.backend_pid) and time.monotonic() < deadline:
        time.sleep(0.01)
    db.cancel()


@pytest.mark.parametrize("in_block", [False, True], ids=["plain", "in_block"])
@pytest.mark.parametrize("how", ["user request", "statement timeout"])
@pytest.mark.parametrize("call", CALLS)
def test_a_long_call_can_be_stopped(db, connect, call, how, in_block):
    other = connect(autocommit=False)
    if call == "fence":
        other.execute("""SELECT metagraph.create_types('{"entityDefs": [{"name": "t"}]}')""")
    if call == "upsert":
        db.execute(
            f"CREATE TEMP TABLE big AS SELECT jsonb_agg(entity) document FROM ({rows(20000)}) r"
        )
    statement = f"SELECT {CALLS[call]}"
    if in_block:
        statement = f"""DO $$ BEGIN PERFORM {CALLS[call]};
            EXCEPTION WHEN query_canceled THEN PERFORM set_config('test.caught', SQLERRM, false);
            END $$"""

    with ThreadPoolExecutor() as pool:
        if how == "statement timeout":
            statement = f"SET LOCAL statement_timeout = 200; {statement}"
        else:
            begun = "wait_event_type = 'Lock'" if call == "fence" else "backend_xid IS NOT NULL"
            pool.submit(cancel_once, db, connect(), begun)
        if in_block:
            db.execute(statement)
            assert how in one(db, "SHOW test.caught")
        else:
            with pytest.raises(errors.QueryCanceled, match=how):
                db.execute(statement)
    other.rollback()
    assert one(db, "SELECT count(*) FROM pg_cursors WHERE name <> ''") == 0
    assert_works_and_is_empty(db)


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_the_database_must_be_utf8(cluster, encoding):
    name = f"in_{encoding.lower()}"
    with psycopg.connect(cluster.dsn(), autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING {encoding} LOCALE 'C'")
        with (
            psycopg.connect(cluster.dsn(name)) as other,
            pytest.raises(errors.FeatureNotSupported, match=f"is UTF8, not {encoding}"),
        ):
            other.execute("CREATE EXTENSION metagraph")
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
