"""The web app as a whole: its files, logins, tenants, themes, and users' text."""

import re
from urllib.parse import quote

from app_support import App, dataset, link, shop
from gateway_support import NO_GUID, PASSWORD, Client
from playwright.sync_api import expect
from psycopg.types.json import Jsonb
from support import value

MARKUP = "<img src=x onerror=alert(1)>&amp;\"'%2F/?#"


def test_the_files_need_no_login_and_carry_a_strict_policy(api):
    nobody = api.as_role(None)
    page = nobody.send("GET", "/")
    policy = page.headers["Content-Security-Policy"]
    assert page.headers["Content-Type"].startswith("text/html")
    assert policy.startswith("default-src 'none'")
    assert not re.search(r"unsafe|\*|https?:|data:", policy)
    for path in re.findall(r'(?:src|href)="(.+?)"', page.text):
        first = nobody.send("GET", f"/{path}")
        again = nobody.send("GET", f"/{path}", headers={"If-None-Match": first.headers["ETag"]})
        assert (first.status_code, again.status_code, again.content) == (200, 304, b"")
    assert "== react " in nobody.send("GET", "/app/licences.txt").text


def test_a_link_survives_the_login_and_a_wrong_password(browser, gateway, db):
    guid = dataset(db, "orders")
    with App(browser, gateway.url) as app:
        page = app.open(f"/entity/{guid}/history")
        page.get_by_label("Role").fill("analyst")
        page.get_by_label("Password").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("password")

        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        expect(page.get_by_role("list", name="History")).to_contain_text("Created")
        expect(page).to_have_title("orders · metagraph")

        app.button("Log out").click()
        expect(app.button("Log in")).to_be_visible()
        app.open(f"/entity/{guid}")
        expect(app.button("Log in")).to_be_visible()


def test_an_edit_outlives_the_end_of_its_session(app, db):
    guid = dataset(db, "orders")
    page = app.open(f"/entity/{guid}")
    app.button("Edit description").click()
    app.field("Description").fill("Long in the writing")
    app.context.clear_cookies()
    app.button("Save").click()
    app.submit("Log in", Password=PASSWORD)
    app.button("Save").click()
    expect(page.locator("textarea")).to_have_count(0)
    stored = value(db, "SELECT attributes->>'description' FROM metagraph.entities")
    assert stored == "Long in the writing"


def test_the_switch_offers_only_granted_tenants_whatever_their_names(app, db):
    odd = "a/b c?&#é"
    dataset(db, "here")
    db.execute("SELECT metagraph.create_tenant('closed', models => '{}')")
    db.execute("SELECT metagraph.create_tenant(%s, models => '{base}')", (odd,))
    db.execute("SELECT metagraph.grant_tenant(%s, 'steward', 'read')", (odd,))
    app.page.goto(app.url)
    expect(app.page).to_have_url(re.compile(r"\?tenant=default"))
    expect(app.field("Tenant").locator("option")).to_have_text([odd, "default"])
    app.field("Tenant").select_option(odd)
    expect(app.page.get_by_text("The catalog is empty")).to_be_visible()

    app.open(tenant="closed")
    expect(app.page.get_by_role("alert")).to_contain_text('"closed"')


def test_a_role_without_a_tenant_learns_what_to_ask_for(app):
    app.log_in("stranger")
    app.page.goto(app.url)
    expect(app.page.get_by_role("main")).to_contain_text("grant_tenant('default', 'stranger'")


def test_tenants_on_other_servers_are_offered_from_any_of_them(sites):
    sites.create("default", "east")
    sites.create("sales", "local")
    api = Client(sites.serve().url)
    for prefix in ("", "/tenant/sales"):
        tenants = api.get(f"{prefix}/api/metagraph/session")["tenants"]
        places = {each["name"]: each["data_source"] for each in tenants}
        assert places == {"default": "east", "sales": "local"}
    assert api.get("/api/metagraph/tenant")["level"] == "admin"


def test_the_theme_follows_the_system_until_one_is_chosen(app):
    root = app.page.locator("html")
    app.page.emulate_media(color_scheme="dark")
    app.open()
    expect(root).to_have_css("background-color", "rgb(15, 18, 25)")
    app.button("Light theme").click()
    app.open()
    expect(app.button("Dark theme")).to_be_visible()
    expect(root).to_have_css("background-color", "rgb(246, 247, 250)")


def test_the_keyboard_alone_finds_and_tags_an_entity(app, db):
    shop(db)
    page = app.open("/tags")
    expect(page.get_by_role("heading", name="PII")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("mailing")
    expect(page.get_by_role("option").filter(has_text="pg_view")).to_have_count(1)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="mailing", exact=True)).to_be_visible()

    add = app.button("Add a tag")
    expect(add).to_be_visible()
    for _ in range(40):
        if add.evaluate("button => button === document.activeElement"):
            break
        page.keyboard.press("Tab")
    for key in ("Enter", "Escape"):
        page.keyboard.press(key)
    expect(add).to_be_focused()
    for key in ("Enter", "P", "Control+Enter"):
        page.keyboard.press(key)
    expect(app.region("Tags").get_by_role("link")).to_have_text(["PII"])


def test_what_is_missing_or_down_is_said(app, db):
    page = app.open("/nowhere")
    expect(page.get_by_text("There is no such page")).to_be_visible()
    for guid in (NO_GUID, "nonsense"):
        app.open(f"/entity/{guid}")
        expect(page.get_by_text("There is no such entity")).to_be_visible()

    app.context.set_offline(True)
    app.link("Glossary").click()
    expect(page.get_by_role("alert")).to_contain_text("The gateway does not answer")
    app.context.set_offline(False)
    app.button("Try again").click()
    expect(page.get_by_text("No glossary yet")).to_be_visible()


def test_markup_stays_text_on_every_page(app, db):
    guid = dataset(db, MARKUP, description=MARKUP, owner=MARKUP)
    link(db, MARKUP, [guid], [dataset(db, f"2{MARKUP}")])
    definitions = {"classificationDefs": [{"name": "PII", "description": MARKUP}]}
    db.execute("SELECT metagraph.create_types(%s)", (Jsonb(definitions),))
    db.execute("SELECT metagraph.tag(%s::uuid, 'PII')", (guid,))
    db.execute("SELECT metagraph.define_glossary('Sales', %s)", (MARKUP,))
    term = value(db, "SELECT metagraph.define_term('Sales', 'Order', %s)", MARKUP)
    db.execute("SELECT metagraph.add_dead_letter('t', 0, 0, %s, record => '')", (MARKUP,))
    db.execute("SELECT metagraph.create_policy(%s, 'deny', '{entity-delete}')", (MARKUP,))
    tabs = ("attributes", "lineage", "lineage?impact=downstream", "relationships", "history")
    for path in (
        *(f"/entity/{guid}/{tab}" for tab in tabs),
        *(f"/?q={quote(MARKUP, safe='')}", "/dsl?q=DataSet", "/browse", "/tags"),
        *("/glossary", f"/term/{term}", "/admin/dead-letters", "/admin/policies"),
    ):
        content = app.open(path).locator(".page, .canvas, .panes")
        expect(content).to_contain_text(MARKUP)
        assert app.page.locator("main img").count() == 0, path
