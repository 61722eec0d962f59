"""The page of an entity, and editing it in place."""

from app_support import dataset, ref, shop
from gateway_support import entity, optional
from playwright.sync_api import expect
from support import value

EDITS = ["Edit description", "Edit owner", "Add a tag", "Assign a term", "Edit labels"]


def stored(db, guid):
    return value(db, "SELECT metagraph.get(%s::uuid) -> 'entity'", guid)


def test_a_table_shows_its_columns_attributes_and_relationships(app, db):
    shop(db)
    page = app.open(f"/entity/{ref(db, 'customer')}")
    rows = page.get_by_role("table", name="Columns").locator("tr[aria-rowindex]")
    expect(rows).to_have_text(["id integer", "email textPII Email", "country text"])
    expect(app.region("Description")).to_contain_text("Whoever has an account")
    app.field("Find a column").fill("pii")
    expect(rows).to_have_count(1)

    app.link("Attributes").click()
    expect(page.locator(".facts > div", has_text="role")).to_have_text("rolepostgres")
    expect(page.locator(".facts")).not_to_contain_text("1970")
    app.link("Relationships").click()
    expect(app.region("Columns").get_by_role("link")).to_have_text(["country", "email", "id"])


def test_of_three_thousand_columns_only_those_in_view_are_made(app, api):
    table = entity("hive_table", "wide", "-1")
    columns = [
        entity("hive_column", f"c{n}", f"-{n + 2}", type="int", position=n, table={"guid": "-1"})
        for n in reversed(range(3000))
    ]
    guid = api.post("entity/bulk", {"entities": [table, *columns]})["guidAssignments"]["-1"]
    page = app.open(f"/entity/{guid}")
    names = page.get_by_role("table", name="Columns").locator("a.name")
    expect(page.get_by_role("heading", name="3,000 columns")).to_be_visible()
    expect(names.first).to_have_text("c0")
    names.first.hover()
    page.mouse.wheel(0, 1_000_000)
    expect(app.link("c2999")).to_be_in_viewport()
    assert names.count() < 50


def test_why_shows_the_route_of_a_tag(app, db, database):
    shop(db)
    page = app.open(f"/entity/{ref(db, 'contacts', 'address')}")
    expect(app.region("Tags")).to_contain_text("inherited")
    expect(app.button("Remove PII")).to_have_count(0)
    app.button("Why is PII here?").click()
    page.reload()
    route = ["customer.email", "contacts.address:query", "contacts.address"]
    expect(app.dialog.get_by_role("listitem")).to_have_text(
        [f"{database}.public.{n}" for n in route]
    )

    db.execute("SELECT metagraph.delete(metagraph.ref('customer'::regclass, 'email'))")
    page.reload()
    expect(app.dialog).to_contain_text("which is gone")


def test_edits_are_stored_and_shown_as_differences(app, db):
    guid = dataset(db, "orders", description="All open orders", owner="sales")
    page = app.open(f"/entity/{guid}/history")
    for title, text in [("Description", "All closed orders"), ("Owner", ""), ("Labels", "b, a")]:
        app.button(f"Edit {title.lower()}").click()
        app.field(title).fill(text)
        app.button("Save").click()
        expect(app.button("Save")).to_have_count(0)
    after = stored(db, guid)
    assert (after["attributes"]["description"], after["attributes"]["owner"], after["labels"]) == (
        "All closed orders",
        None,
        ["a", "b"],
    )
    events = page.get_by_role("list", name="History").locator("> li")
    expect(events.nth(2)).to_contain_text("by steward")
    expect(events.nth(2).locator("del, ins")).to_have_text(["open", "closed"])
    expect(events.nth(1).locator("del, ins")).to_have_text(["sales"])

    app.button("Edit labels").click()
    app.field("Labels").fill("two words")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text('"two words"')
    expect(app.field("Labels")).to_have_value("two words")


def test_tags_and_terms_come_and_go(app, api, db):
    shop(db)
    attributes = [optional("level", "long"), optional("since", "date"), optional("sure", "boolean")]
    api.post(
        "types/typedefs", {"classificationDefs": [{"name": "Hot", "attributeDefs": attributes}]}
    )
    guid = ref(db, "customer")
    page = app.open(f"/entity/{guid}")
    app.button("Add a tag").click()
    app.dialog.get_by_label("Tag").select_option("Hot")
    app.dialog.get_by_label("sure").select_option("true")
    app.submit("Add", level="9007199254740993", since="2030-01-02T03:04:05")
    values = {"level": 9007199254740993, "since": 1893553445000, "sure": True}
    assert stored(db, ref(db, "mailing"))["classifications"][0]["attributes"] == values
    app.button("Why is Hot here?").click()
    expect(app.dialog).to_contain_text("9007199254740993")
    expect(app.dialog).to_contain_text("Jan 2, 2030")
    page.keyboard.press("Escape")
    app.button("Edit Hot").click()
    app.dialog.get_by_label("sure").select_option("false")
    app.submit("Save")
    [copy] = stored(db, ref(db, "mailing"))["classifications"]
    assert copy["attributes"] == values | {"sure": False}
    app.button("Remove Hot").click()
    app.submit("Remove")
    assert "classifications" not in stored(db, ref(db, "mailing"))

    app.button("Assign a term").click()
    page.keyboard.type("ema")
    page.get_by_role("option", name="Email").click()
    expect(app.region("Terms").get_by_role("link")).to_have_text(["Email"])
    app.button("Unassign Email").click()
    app.submit("Unassign")
    assert value(db, "SELECT count(*) FROM metagraph.terms_of(%s::uuid)", guid) == 0


def test_business_metadata_changes_only_where_it_was_edited(app, api, db):
    options = {"applicableEntityTypes": '["DataSet"]', "maxStrLength": "50"}
    kinds = {"team": "string", "tier": "int", "note": "string", "tools": "array<string>"}
    attributes = [optional(name, kind, options=options) for name, kind in kinds.items()]
    api.post(
        "types/typedefs", {"businessMetadataDefs": [{"name": "Ops", "attributeDefs": attributes}]}
    )
    guid = dataset(db, "orders")
    api.do("POST", f"entity/guid/{guid}/businessmetadata", {"Ops": {"tier": 2, "note": "a\nb"}})
    app.open(f"/entity/{guid}")
    app.button("Edit Ops").click()
    app.dialog.get_by_label("tools").fill("dbt")
    app.button("Save").click()
    expect(app.dialog.get_by_role("alert")).to_contain_text("tools is not JSON")
    app.submit("Save", team="bi", tier="", tools='["dbt"]')
    expected = {"team": "bi", "note": "a\nb", "tools": ["dbt"]}
    assert stored(db, guid)["businessAttributes"] == {"Ops": expected}
    expect(app.region("Ops")).to_contain_text("teambi")


def test_a_reader_is_offered_only_what_a_policy_grants(app, db):
    guid = dataset(db, "orders")
    buttons = app.open(f"/entity/{guid}").locator(".about button")
    expect(buttons).to_have_count(len(EDITS))

    db.execute("SELECT metagraph.create_policy('p', 'grant', '{entity-update}', '{analyst}')")
    app.log_in("analyst")
    app.open(f"/entity/{guid}")
    expect(app.button("Edit owner")).to_be_visible()
    assert [each.get_attribute("aria-label") for each in buttons.all()] == EDITS[:2]


def test_saving_spares_what_others_changed_meanwhile(app, db):
    guid = dataset(db, "orders")
    db.execute("SELECT metagraph.set_labels(%s::uuid, '{old,stays}')", (guid,))
    page = app.open(f"/entity/{guid}")
    app.button("Edit labels").click()
    db.execute("SELECT metagraph.add_labels(%s::uuid, '{theirs}')", (guid,))
    app.field("Labels").fill("stays, mine")
    page.keyboard.press("Enter")
    expect(app.region("Labels").locator(".chip")).to_have_text(["mine", "stays", "theirs"])
    expect(app.button("Edit labels")).to_be_focused()


def test_a_deleted_table_keeps_its_columns_and_points_to_its_past(app, db):
    shop(db)
    guid = ref(db, "mailing")
    db.execute("DROP VIEW mailing")
    page = app.open(f"/entity/{guid}")
    expect(app.link("target")).to_be_visible()
    expect(app.button("Edit owner")).to_have_count(0)
    app.link("Lineage").click()
    expect(page.locator(".empty")).to_contain_text("set As of to a time before")


def test_a_type_that_is_newer_than_the_page_and_has_plain_references(app, api):
    page = app.open()
    expect(page.get_by_text("The catalog is empty")).to_be_visible()
    sheet = [optional("columns", "array<cell>", cardinality="LIST"), optional("first", "cell")]
    kinds = {"cell": [], "sheet": sheet}
    definitions = [
        {"name": n, "superTypes": ["DataSet"], "attributeDefs": a} for n, a in kinds.items()
    ]
    api.post("types/typedefs", {"entityDefs": definitions})
    cell = {"guid": api.create("cell", "A1")}
    guid = api.create("sheet", "budget", columns=[cell], first=cell)
    page.goto(f"{page.url.split('#')[0]}#/entity/{guid}")
    expect(page.get_by_role("heading", name="1 column")).to_be_visible()
    app.link("Attributes").click()
    expect(page.locator(".facts").get_by_role("link")).to_have_text(["A1"])
    page.get_by_role("navigation", name="Sections").get_by_text("Browse").click()
    expect(page.locator(".pane .choice")).to_have_text(["budget"])
