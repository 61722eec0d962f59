"""One private server for the session, and a fresh database for each test."""

import itertools
import os
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest

from scripts.cluster import ROOT, Cluster

database_numbers = itertools.count(1)


@pytest.fixture(scope="session")
def cluster():
    """A test that stops this server or changes its settings must put them back."""
    with Cluster("e2e", {"fsync": "off"}) as running:
        yield running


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


@pytest.fixture(scope="session")
def shared():
    """The folder of real data sets, which are too large for the repository."""
    folder = Path(os.environ.get("METAGRAPH_SHARED") or ROOT.parent / "shared")
    if not folder.is_dir():
        pytest.skip(f"{folder} is absent; set METAGRAPH_SHARED")
    return folder
