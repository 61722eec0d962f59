"""Every page, on what `make demo` sets up. The pictures go to build/screenshots."""

import re
import subprocess

import psycopg
import pytest
from app_support import App, ref
from playwright.sync_api import expect
from support import value

from scripts.cluster import ROOT

PICTURES = ROOT / "build/screenshots"
WINDOW = {"width": 1440, "height": 760}


@pytest.fixture(scope="module")
def demo():
    """What it printed last, by heading."""
    try:
        printed = subprocess.check_output(
            [ROOT / "scripts/demo.sh", "start", "tour", "0"], text=True
        )
        yield dict(
            re.findall(r"^  (\w+(?: app)?)  +(.+)$", printed.split("make stop")[1], re.MULTILINE)
        )
    finally:
        subprocess.run([ROOT / "scripts/demo.sh", "stop", "tour"], check=True)
        subprocess.run([ROOT / "scripts/server.sh", "remove", "tour"], check=True)


def pages(db):
    """Each page's name and path, and a text that it has once it is complete."""
    table = ref(db, "marts.customer_360")
    containers = (
        "SELECT string_agg('in=' || guid, '&' ORDER BY depth DESC) FROM metagraph.containers(%s)"
    )
    term = value(db, "SELECT metagraph.term('Commerce', 'Net revenue')")
    column = ref(db, "marts.customer_360", "lifetime_value")
    entity = f"/entity/{table}"
    return [
        ("home", "/", "Jobs and queries"),
        ("search", "/?q=revenue", "results"),
        ("dsl", "/dsl?q=pg_view select name, owner", "7 rows"),
        ("browse", f"/browse?{value(db, containers, table)}&in={table}", "last_visit_on"),
        ("entity", entity, "11 columns"),
        ("attributes", f"{entity}/attributes", "materialized view"),
        ("why", f"{entity}?why=GDPR", "flowed here"),
        ("relationships", f"{entity}/relationships", "churn_features"),
        ("history", f"{entity}/history", "Business metadata changed"),
        ("lineage", f"{entity}/lineage", "clickstream"),
        ("tag-flow", f"{entity}/lineage?tag=GDPR", "clickstream"),
        ("hub", f"/entity/{ref(db, 'marts.daily_revenue')}/lineage", "10 more"),
        ("column", f"{entity}/lineage?column={column}&tag=Financial", "is_vip"),
        ("impact", f"/entity/{ref(db, 'app.customers')}/lineage?impact=downstream", "Revenue AT"),
        ("glossary", "/glossary", "6 terms"),
        ("term", f"/term/{term}", "Assigned to 2 entities"),
        ("tags", "/tags?name=PII", "birth_date"),
        ("types", "/types?name=dashboard", "How often it loads"),
        ("type-editor", "/types?name=dashboard&mode=edit", "Add attribute"),
        ("storage", "/admin", "graphindex"),
        ("dead-letters", "/admin/dead-letters", "bi/Returns"),
        ("policies", "/admin/policies", "analysts-see-no-pii"),
        ("tenants", "/admin/tenants", "Your level"),
    ]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_page_shows_the_demo(browser, demo, theme):
    with (
        psycopg.connect(demo["psql"].split('"')[1]) as db,
        App(browser, demo["Web app"].rstrip("/"), color_scheme=theme, viewport=WINDOW) as app,
    ):
        page = app.page
        page.goto(demo["Web app"])
        page.get_by_label("Role").fill(demo["User"])
        page.get_by_label("Password").fill(demo["Password"])
        page.screenshot(path=PICTURES / f"login-{theme}.png")
        page.keyboard.press("Enter")
        expect(app.field("Tenant").locator("option")).to_have_text(["default", "server"])
        for name, path, text in pages(db):
            app.open(path)
            expect(page.get_by_role("main")).to_contain_text(text)
            expect(page.get_by_role("status", name="Loading")).to_have_count(0)
            page.screenshot(path=PICTURES / f"{name}-{theme}.png")
            assert page.get_by_role("alert").count() == 0, name
