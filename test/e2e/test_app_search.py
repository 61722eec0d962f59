"""Searching and browsing in the web app."""

import pytest
from app_support import dataset, shop
from playwright.sync_api import expect
from support import value


@pytest.fixture(autouse=True)
def _shop(gateway, db):
    shop(db)


def facet(app, title, name):
    return (
        app.region(title).get_by_role("button").filter(has=app.page.get_by_text(name, exact=True))
    )


def test_results_come_as_one_types_and_facets_narrow_them(app):
    page = app.open()
    expect(page.get_by_role("link", name="pg_view 2")).to_be_visible()
    page.keyboard.type("contac", delay=20)
    expect(app.field("Search")).to_have_value("contac")
    expect(app.hits.first).to_have_text("contacts")
    expect(facet(app, "Type", "pg_column")).to_have_text("pg_column2")

    facet(app, "Type", "pg_column").click()
    expect(app.hits).to_have_count(2)
    facet(app, "Tag", "PII").click()
    expect(app.hits).to_have_text(["address"])
    page.reload()
    expect(app.hits).to_have_text(["address"])
    page.go_back()
    expect(app.hits).to_have_count(2)

    app.open()
    facet(app, "Term", "Email@Sales").click()
    expect(app.hits).to_have_text(["email"])


def test_filters_work_with_a_text_and_go_with_their_type(app):
    page = app.open("/?q=email")
    expect(app.region("In the glossary").get_by_role("link")).to_have_text(["Email"])
    app.button("Filter").click()
    app.dialog.get_by_label("Attribute").select_option("name")
    app.submit("Add", Value="email")
    expect(app.hits).to_have_text(["email"])

    facet(app, "Type", "pg_column").click()
    app.button("Filter").click()
    app.dialog.get_by_label("Attribute").select_option("data_type")
    app.submit("Add", Value="date")
    expect(page.get_by_text("Nothing matches", exact=True)).to_be_visible()
    facet(app, "Type", "pg_column").click()
    expect(app.hits).to_have_text(["email"])
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_typo_gets_near_matches(app):
    page = app.open("/?q=custmer")
    expect(page.get_by_text("one letter off")).to_be_visible()
    expect(page.locator(".empty").get_by_role("link").first).to_contain_text("public.customer")


def test_filters_pages_and_deleted_entities(app, db):
    guids = [dataset(db, f"file {n:02}", owner="etl" if n % 10 else "bi") for n in range(30)]
    db.execute("SELECT metagraph.delete(%s::uuid)", (guids[20],))
    page = app.open("/?type=DataSet")
    expect(page.get_by_role("heading", name="29 results")).to_be_visible()
    app.button("Next").click()
    expect(app.hits).to_have_text([f"file {n}" for n in range(26, 30)])

    app.button("Filter").click()
    app.submit("Add", Value="bi")
    expect(app.hits).to_have_text(["file 00", "file 10"])
    app.field("With deleted").check()
    expect(app.hits).to_have_text(["file 00", "file 10", "file 20"])
    app.button("Remove owner is bi").click()
    expect(page.get_by_role("heading", name="30 results")).to_be_visible()


def test_the_dsl_shows_entities_values_and_mistakes(app):
    page = app.open()
    app.link("DSL").click()
    rows = page.get_by_role("table").locator("tbody tr")
    for query, expected in [
        ("pg_column isa PII orderby name", ["address", "email", "target"]),
        ("pg_view select count() as views", ["2"]),
    ]:
        app.field("Query").fill(query)
        page.keyboard.press("Enter")
        expect(rows.locator("td:first-child")).to_have_text(expected)
    app.field("Query").fill("pg_view select qualifiedName, owner, name limit 1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("columnheader")).to_have_text(["qualifiedName", "owner", "name"])
    expect(page.get_by_role("status")).to_contain_text("There are more")
    app.field("Query").fill("pg_veiw")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text('Did you mean "pg_view"?')
    for example in page.locator(".side code").all():
        example.click()
        expect(rows.first).to_be_visible()


def test_saved_searches_are_shared_with_sql(app, db):
    db.execute("""
        SET ROLE steward;
        SELECT metagraph.save_search('either', basic => '{"typeName": "pg_relation",
          "sortBy": "name", "sortOrder": "DESCENDING",
          "entityFilters": {"condition": "OR", "criterion": [
            {"name": "customer"}, {"name": "mailing"}]}}');
        SELECT metagraph.save_search('views', 'pg_view')""")
    page = app.open("/?type=pg_column&tag=PII")
    app.button("Save").click()
    app.submit("Save", Name="personal")
    assert value(db, "SELECT metagraph.run_saved_search('personal')")["approximateCount"] == 3

    app.link("either").click()
    expect(app.hits).to_have_text(["mailing", "customer"])
    app.link("personal").click()
    expect(app.hits).to_have_text(["address", "email", "target"])
    app.link("views").click()
    expect(page.get_by_role("heading", name="2 rows")).to_be_visible()
    app.button("Delete views").click()
    app.submit("Delete")
    expect(app.region("Saved searches").get_by_role("link")).to_have_text(["either", "personal"])


def test_browsing_leads_from_the_server_to_a_column_and_back(app, database):
    page = app.open("/browse")
    for depth, name in enumerate(("PostgreSQL", database, "public", "customer")):
        page.locator(".pane").nth(depth).locator(".choice").filter(has_text=name).click()
    page.reload()
    columns = (
        page.locator(".pane").nth(4).locator("section", has_text="Columns").get_by_role("link")
    )
    expect(columns).to_have_text(["id", "email", "country"])
    columns.nth(1).click()
    crumbs = page.get_by_role("navigation", name="Containers").get_by_role("link")
    expect(crumbs).to_have_text(["Browse", "PostgreSQL", database, "public", "customer"])
    crumbs.first.click()
    expect(page.locator(".pane")).to_have_count(5)
