"""Runs the JUnit classes of clients/janusgraph/test. Those named Kit... are JanusGraph's own."""

import itertools
import secrets
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from java_support import JUNIT, QUICK_START

from scripts.cluster import Cluster
from scripts.fleet import address_of, on_loopback
from scripts.janusgraph import java

PASSWORD = secrets.token_hex()
SETUP = f"CREATE ROLE graph_writer LOGIN PASSWORD '{PASSWORD}'"
SETTINGS = {"fsync": "off", "max_connections": 300}
# A connection that asks for synchronous commits never gets their reply.
SETTINGS |= {"synchronous_standby_names": "absent", "synchronous_commit": "local"}
# Gryo, which one of the kit's tests uses, looks into that package.
JVM = [*QUICK_START, "-ea", "--add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED"]
LONGEST_RUN = 3600

# The classes, each with the number of JVMs that share it. They mostly sleep, so all run at once.
QUICK = {
    "AddressesTest": 1,
    "TransactionsTest": 1,
    "TenantsTest": 1,
    "KitStoreTest": 1,
    "KitMultiWriteTest": 1,
    "KitLogTest": 1,
    "KitIdTest": 1,
    "KitLockTest": 1,
}
LONG = {"KitGraphTest": 4, "KitStoreTest": 1, "KitIdTest": 1}


@pytest.fixture(scope="module")
def home():
    with Cluster("janusgraph", SETTINGS) as cluster:
        with psycopg.connect(cluster.dsn(), autocommit=True) as admin:
            admin.execute(SETUP)
        yield cluster


@pytest.fixture(scope="module")
def other():
    """The address of a second server, which takes TCP and demands a password."""
    with on_loopback("janusgraph-other", SETTINGS) as cluster:
        with psycopg.connect(cluster.dsn(), autocommit=True) as admin:
            admin.execute(f"{SETUP}; ALTER ROLE postgres PASSWORD '{PASSWORD}'")
            admin.execute("CREATE EXTENSION metagraph")
        yield f"{address_of(cluster)} dbname=postgres"


@pytest.fixture(scope="module")
def junit(home, other, tmp_path_factory):
    """Starts JVMs, each with a database of its own. Gives their future results for each class."""
    command = java(*JVM, f"-Dother={other}", f"-Dpassword={PASSWORD}")
    folder = tmp_path_factory.mktemp("janusgraph")
    numbers = itertools.count()

    def run(name, share, shares, tags):
        database = f"graphs_{next(numbers)}"
        with psycopg.connect(home.dsn(), autocommit=True) as admin:
            admin.execute(f"CREATE DATABASE {database}")
        with psycopg.connect(home.dsn(database), autocommit=True) as admin:
            admin.execute("CREATE EXTENSION metagraph")
        properties = [f"-Dhome={home.dsn(database)}", f"-Dshare={share}", f"-Dshares={shares}"]
        selection = [f"--select-class=metagraph.janusgraph.{name}", f"--include-tag={tags}"]
        return subprocess.run(
            [*command, *properties, *JUNIT, *selection],
            cwd=folder,
            timeout=LONGEST_RUN,
            stdout=subprocess.PIPE,
            text=True,
        )

    def start(name, shares, tags):
        return [threads.submit(run, name, share, shares, tags) for share in range(shares)]

    with ThreadPoolExecutor(8) as threads:
        yield start


def check(runs):
    results = [run.result() for run in runs]
    for result in results:
        print(result.stdout)
    assert [result.returncode for result in results] == [0] * len(results)


@pytest.fixture(scope="module")
def quick_runs(junit):
    return {name: junit(name, shares, "!long") for name, shares in QUICK.items()}


@pytest.mark.parametrize("name", QUICK)
def test_quick(quick_runs, name):
    check(quick_runs[name])


@pytest.mark.long
@pytest.mark.parametrize("name", LONG)
def test_long(junit, name):
    check(junit(name, LONG[name], "long"))
