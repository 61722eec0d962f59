"""One private server for the session, and a fresh database for each test."""

import itertools
import os
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest
from app_support import App
from fleet_support import Sites
from gateway_support import PASSWORD, ROLES, Client
from hook_support import Catalog
from program_support import Program
from support import copy_server

from scripts.browser import chromium
from scripts.cluster import ROOT, Cluster
from scripts.fleet import Fleet
from scripts.gateway import Gateway

database_numbers = itertools.count(1)


@pytest.fixture(scope="session")
def cluster():
    """A test that stops this server or changes its settings must put them back."""
    with Cluster("e2e", {"fsync": "off"}) as running:
        yield running


@pytest.fixture
def start_standby(cluster):
    """Starts a streaming copy of the server as it is by then."""
    standby = Cluster("standby", cluster.settings)

    def start():
        copy_server(cluster, standby, "--write-recovery-conf")
        standby.start()
        return standby

    yield start
    standby.stop(immediate=True)


@pytest.fixture
def database(cluster):
    """The name of a new database that has the extension and no tenant."""
    name = f"test_{next(database_numbers)}"
    with psycopg.connect(cluster.dsn(), autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    with psycopg.connect(cluster.dsn(name), autocommit=True) as admin:
        admin.execute("CREATE EXTENSION metagraph")
    yield name
    with psycopg.connect(cluster.dsn(), autocommit=True) as admin:
        admin.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


@pytest.fixture
def connect(cluster, database):
    """Opens autocommit connections to the test's database. A role must have LOGIN."""
    with ExitStack() as cleanup:

        def open_connection(role="postgres", *, autocommit=True):
            connection = psycopg.connect(cluster.dsn(database, role), autocommit=autocommit)
            cleanup.callback(connection.close)
            return connection

        yield open_connection


@pytest.fixture
def db(connect):
    """A superuser's autocommit connection to the test's database."""
    return connect()


@pytest.fixture
def catalog(db):
    """A new tenant `default`, for the tests of hooks."""
    db.execute("SELECT metagraph.create_tenant('default')")
    return Catalog(db)


@pytest.fixture
def tracked(db):
    """The tenant `default` tracks the schemas s and t."""
    db.execute("""
        SELECT metagraph.create_tenant('default', 2, '{postgres}');
        CREATE SCHEMA s; CREATE SCHEMA t;
        SELECT metagraph.track_schema('s'), metagraph.track_schema('t')""")
    return db


@pytest.fixture
def program(cluster, database):
    """The command line, as a superuser of the test's database."""
    return Program(cluster.environment() | {"PGDATABASE": database})


@pytest.fixture(scope="session")
def gateway_roles(cluster):
    """ROLES exist. They, and other members of rest_users, must give a password."""
    cluster.demand_passwords("rest_users")
    with psycopg.connect(cluster.dsn(), autocommit=True) as admin:
        admin.execute("CREATE ROLE rest_users")
        for role in ROLES:
            admin.execute(f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}' IN ROLE rest_users")
    cluster.restart()


@pytest.fixture
def start_gateway(gateway_roles, cluster, database, db, tmp_path):
    """Starts gateways, with options, on a tenant `default` in which ROLES have their levels."""
    db.execute("SELECT metagraph.create_tenant('default')")
    for role, level in ROLES.items():
        if level:
            db.execute("SELECT metagraph.grant_tenant('default', %s, %s)", (role, level))
    numbers = itertools.count(1)
    with ExitStack() as cleanup:

        def start(*options):
            log = tmp_path / f"gateway-{next(numbers)}.log"
            return cleanup.enter_context(Gateway(cluster.dsn(database), log, *options))

        yield start


@pytest.fixture
def gateway(start_gateway):
    return start_gateway()


@pytest.fixture
def api(gateway):
    """A client that is the tenant's administrator."""
    return Client(gateway.url)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def app(browser, gateway):
    """The gateway's web app in a new window, logged in as the tenant's administrator."""
    with App(browser, gateway.url) as opened:
        opened.log_in("steward")
        yield opened


@pytest.fixture(scope="session")
def shared():
    """The folder of real data sets, which are too large for the repository."""
    folder = Path(os.environ.get("METAGRAPH_SHARED") or ROOT.parent / "shared")
    if not folder.is_dir():
        pytest.skip(f"{folder} is absent; set METAGRAPH_SHARED")
    return folder


@pytest.fixture(scope="session")
def fleet():
    """A test that stops one of these servers must start it again."""
    with Fleet("fleet", {"fsync": "off"}) as running:
        for role in ROLES:
            running.run_everywhere(f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}'")
        yield running


@pytest.fixture
def sites(fleet, tmp_path):
    with Sites(fleet, tmp_path) as made:
        yield made
    fleet.run_everywhere(f"DROP DATABASE {made.database} WITH (FORCE)")
