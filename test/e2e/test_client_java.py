"""Runs each JUnit class of test/clients/java, which use Atlas's Java client, on a new database."""

import os
import subprocess

import pytest
from gateway_support import PASSWORD
from hook_support import Catalog, create, entity
from java_support import JUNIT, QUICK_START
from spreadsheet_support import by_openpyxl
from support import PATIENCE

from scripts.cluster import ROOT

SOURCE = ROOT / "test/clients/java"
BUILD = ROOT / "build/java"


@pytest.fixture(scope="module")
def class_path():
    """Built here, so that the other end-to-end tests run without Maven's downloads."""
    subprocess.run([ROOT / "scripts/build.sh", "java"], check=True)
    # The client reads atlas-application.properties from the class path.
    return os.pathsep.join(map(str, [BUILD / "classes", BUILD / "lib/*", SOURCE]))


@pytest.fixture
def north(gateway, db):
    """A second tenant."""
    db.execute("SELECT metagraph.create_tenant('north')")
    db.execute("SELECT metagraph.grant_tenant('north', 'steward', 'admin')")


@pytest.fixture
def workbook(tmp_path):
    path = tmp_path / "terms.xlsx"
    path.write_bytes(by_openpyxl([["GlossaryName", "TermName", "Notes"], ["Staff", "Wage", "x"]]))
    return path


@pytest.fixture
def notification(connect):
    """Of a tag's addition, in a tenant of its own."""
    feed = Catalog(connect())
    feed.call("create_tenant('feed', models => '{base}')")
    feed.db.execute("SET metagraph.tenant = feed")
    tags = [{"name": "Secret"}, {"name": "PII", "superTypes": ["Secret"]}]
    feed.call("create_types(%s)", {"classificationDefs": tags})
    feed.apply(create(entity("DataSet", "orders")))
    period = {"startTime": "2030/01/01 00:00:00"}
    feed.call("tag(metagraph.ref('DataSet', 'orders'), 'PII', validity_periods => %s)", period)
    feed.call("maintain()")
    return feed.value("SELECT message::text FROM metagraph.notifications() ORDER BY -position")


@pytest.mark.usefixtures("north")
@pytest.mark.parametrize("area", sorted(path.stem for path in SOURCE.glob("*Test.java")))
def test_java(area, class_path, gateway, workbook, notification):
    properties = {"gateway.url": gateway.url, "gateway.password": PASSWORD, "workbook": workbook}
    properties["notification"] = notification
    java = ["java", *QUICK_START, "-cp", class_path]
    java += [f"-D{name}={value}" for name, value in properties.items()]
    junit = [*JUNIT, f"--select-class=clients.{area}"]
    run = subprocess.run([*java, *junit], timeout=PATIENCE, stdout=subprocess.PIPE, text=True)
    if run.returncode != 0:
        pytest.fail(run.stdout, pytrace=False)
