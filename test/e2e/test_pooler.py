"""Behind PgBouncer in transaction mode, one backend serves many tenants and roles in turn."""

import os
import random
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest
from psycopg import errors
from support import quick_and_long, value, wait_for

TENANTS = ["red", "green", "blue"]
# Each tenant has other symbols for the same names, and the same guid for another entity.
START = "00000000-0000-4000-8000-000000000001"
SETUP = """
    SELECT metagraph.create_tenant('{0}', 2, '{{base}}');
    SET metagraph.tenant = '{0}';
    SELECT metagraph.create_types('{{
      "entityDefs": [{{"name": "{0}_set", "superTypes": ["DataSet"]}}],
      "classificationDefs": [{{"name": "Secret"}}]}}');
    SELECT metagraph.load($$ SELECT jsonb_build_object('typeName', '{0}_set', 'guid', guid,
        'attributes', jsonb_build_object('qualifiedName', name, 'name', name))
      FROM (VALUES ('{0} start', '{1}'), ('{0} secret', NULL)) AS sets (name, guid) $$, true);
    SELECT metagraph.link('{0} copy', '{{{1}}}', ARRAY[metagraph.ref('DataSet', '{0} secret')]);
    SELECT metagraph.tag(metagraph.ref('DataSet', '{0} secret'), 'Secret');
    SELECT metagraph.grant_tenant('{0}', '{0}_' || kind, 'write')
    FROM unnest('{{all,some}}'::text[]) kind;
    SELECT metagraph.create_policy('hide', 'deny', '{{entity-read}}', '{{{0}_some}}',
                                   tags => '{{Secret}}')"""


@pytest.fixture
def pooler(cluster, database, db):
    """A connection string. Its clients share two backends."""
    sockets = Path(cluster.environment()["PGHOST"])  # Only the server's user may enter it.
    settings = sockets / "pgbouncer.ini"
    settings.write_text(f"""
[databases]
{database} = host={sockets} user=postgres
[pgbouncer]
pool_mode = transaction
default_pool_size = 2
unix_socket_dir = {sockets}
listen_port = 6432
auth_type = any
""")
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    user = ["--user", sockets.owner()] if os.geteuid() == 0 else []
    dsn = f"host={sockets} port=6432 dbname={database} user=postgres"

    def is_up():
        with suppress(psycopg.OperationalError), psycopg.connect(dsn):
            return True

    with subprocess.Popen([program, "--quiet", *user, settings]) as process:
        try:
            wait_for(is_up, "PgBouncer")
            yield dsn
        finally:
            process.kill()


def take_turns(dsn, tenant, kind, turns):
    """Yields the names that it commits."""
    chance, backends = random.Random(f"{tenant} {kind}"), set()
    end = f"{tenant} secret" if kind == "all" else "(hidden)"
    with psycopg.connect(dsn, autocommit=True, prepare_threshold=None) as client:
        for turn in range(turns):
            name = f"{tenant} {kind} {turn}"
            with client.transaction(force_rollback=chance.random() < 0.2) as transaction:
                assert value(client, "SELECT current_setting('metagraph.tenant', true)") in (
                    None,
                    "",
                    "default",
                )
                client.execute(
                    f"SET LOCAL ROLE {tenant}_{kind}; SET LOCAL metagraph.tenant = {tenant}"
                )
                backends.add(value(client, "SELECT pg_backend_pid()"))
                walk = "SELECT array_agg(name) FROM metagraph.downstream(%s::uuid)"
                assert value(client, walk, START) == [f"{tenant} copy", end]
                found = value(client, "SELECT array_agg(name) FROM metagraph.search('secret')")
                assert found == ([end] if kind == "all" else None)
                client.execute("SELECT metagraph.link(%s)", [name])
                names = value(client, "SELECT array_agg(name) FROM metagraph.entities")
                assert name in names
                assert {each.split()[0] for each in names} == {tenant}
                if not transaction.force_rollback:
                    yield name
                other = chance.choice([each for each in TENANTS if each != tenant])
                with pytest.raises(errors.InsufficientPrivilege), client.transaction():
                    client.execute("SELECT metagraph.get(%s, tenant => %s)", [START, other])
    assert len(backends) <= 2


@quick_and_long("turns", 30, 500)
def test_no_leak_and_no_error(db, pooler, turns):
    clients = [(tenant, kind) for tenant in TENANTS for kind in ("all", "some")]
    for tenant, kind in clients:
        db.execute(f"DROP ROLE IF EXISTS {tenant}_{kind}; CREATE ROLE {tenant}_{kind}")
    for tenant in TENANTS:
        db.execute(SETUP.format(tenant, START))

    with ThreadPoolExecutor(len(clients)) as pool:
        kept = pool.map(lambda client: list(take_turns(pooler, *client, turns)), clients)
        committed = {name for names in kept for name in names}

    stored = """SELECT e.name FROM metagraph.tenants t, metagraph.list_entities(t.name) e
                WHERE e.name ~ '[0-9]$'"""
    assert {name for (name,) in db.execute(stored)} == committed
    assert (
        db.execute("SELECT v.* FROM metagraph.tenants, metagraph.verify(name) v").fetchall() == []
    )
