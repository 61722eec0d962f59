"""The web app's pages for the glossary, tags, types and administration."""

import json

from app_support import dataset, shop
from gateway_support import entity
from hook_support import create, envelope
from playwright.sync_api import expect
from support import value


def test_a_glossary_is_built_edited_and_taken_down(app, db):
    page = app.open("/glossary")
    app.button("New glossary").click()
    app.submit("Create", Name="Sales", Summary="What we sell")
    app.button("New category").click()
    app.submit("Create", Name="Money")
    app.link("Money").click()
    expect(page.get_by_role("heading", name="Money")).to_be_visible()
    for name in ("Revenue", "Turnover"):
        app.button("New term").click()
        app.submit("Create", Name=name)
    app.button("Edit Money").click()
    app.submit("Save", Name="Finance")

    app.link("Revenue").click()
    app.button("Relate a term").click()
    app.field("Relation").select_option("synonyms")
    app.field("Find a term").fill("turn")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(1)
    page.get_by_role("option", name="Turnover").click()
    expect(app.region("Related terms").get_by_role("link")).to_have_text(["Turnover"])
    app.button("Edit").click()
    app.submit("Save", Summary="What came in", Abbreviation="REV")
    terms = (
        "SELECT description, abbreviation, categories FROM metagraph.terms WHERE name = 'Revenue'"
    )
    assert db.execute(terms).fetchone() == ("What came in", "REV", ["Finance"])
    assert (
        value(db, "SELECT count(*) FROM metagraph.term_relations WHERE relation = 'synonyms'") == 2
    )

    app.button("Unrelate Turnover").click()
    expect(app.region("Related terms")).to_contain_text("No related terms")
    app.button("Delete Revenue").click()
    app.submit("Delete")
    expect(page.get_by_role("list", name="Terms").get_by_role("link")).to_have_text(["Turnover"])
    app.button("Delete Sales").click()
    app.submit("Delete")
    expect(page.get_by_text("No glossary yet")).to_be_visible()


def test_a_term_in_use_lists_its_entities_and_stays(app, db):
    shop(db)
    app.open("/glossary")
    app.link("Email").click()
    expect(app.hits).to_have_text(["email"])
    app.button("Delete Email").click()
    app.dialog.get_by_role("button", name="Delete").click()
    expect(app.dialog.get_by_role("alert")).to_contain_text("Email")
    assert value(db, "SELECT count(*) FROM metagraph.terms") == 1


def test_the_problems_of_a_type_are_shown_where_they_are(app, db):
    page = app.open("/types")
    app.link("New type").click()
    app.field("Name").fill("report")
    app.field("Extends").fill("Dataset")
    app.button("Add attribute").click()
    attribute = page.get_by_role("group", name="attribute 1")
    attribute.get_by_label("Name").fill("pages")
    attribute.get_by_label("Type").fill("itn")
    expect(attribute.get_by_role("alert")).to_contain_text('"itn", which does not exist')
    expect(page.locator("form > .finding")).to_contain_text('Did you mean "DataSet"?')

    app.field("Extends").fill("DataSet")
    attribute.get_by_label("Type").fill("array<int>")
    expect(page.get_by_role("alert")).to_have_count(0)
    app.button("Create").click()
    expect(page.get_by_role("table", name="Attributes")).to_contain_text("pagesarray<int>")

    app.button("Edit").click()
    app.button("Remove this attribute").click()
    expect(page.get_by_role("alert")).to_contain_text('"pages"')
    app.button("Cancel").click()
    app.button("Delete report").click()
    app.submit("Delete")
    assert value(db, "SELECT count(*) FROM metagraph.types WHERE name = 'report'") == 0


def test_every_kind_of_type_can_be_made(app, db):
    for kind, name, row, fields in [
        ("ENUM", "tier", "value", {"Value": "GOLD"}),
        ("STRUCT", "point", "attribute", {"Name": "x"}),
        (
            "BUSINESS_METADATA",
            "Ops",
            "attribute",
            {"Name": "team", "Applies to": "DataSet, Process"},
        ),
        ("RELATIONSHIP", "copies", None, {}),
    ]:
        page = app.open("/types?mode=new")
        page.get_by_label("Kind").select_option(kind)
        app.field("Name").fill(name)
        if row:
            app.button(f"Add {row}").click()
        else:
            for end, attribute in (("First type", "copies"), ("Second type", "originals")):
                app.field(end).fill("DataSet")
                page.get_by_role("group", name=end).get_by_label("Its attribute").fill(attribute)
        for label, text in fields.items():
            page.get_by_role("group").get_by_label(label, exact=True).fill(text)
        app.button("Create").click()
        expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
        assert value(db, "SELECT category FROM metagraph.types WHERE name = %s", name) == kind
    [team] = value(db, "SELECT metagraph.get_type('Ops')")["attributeDefs"]
    assert json.loads(team["options"]["applicableEntityTypes"]) == ["DataSet", "Process"]


def test_editing_a_type_keeps_what_the_form_does_not_show(app, db):
    before = value(db, "SELECT metagraph.get_type('hive_table')")
    page = app.open("/types?name=hive_table&mode=edit")
    app.button("JSON").click()
    text = json.loads(app.field("Definition").input_value())
    app.field("Definition").fill("{")
    expect(page.get_by_role("alert")).to_contain_text("JSON")
    expect(app.button("Form")).to_be_disabled()
    app.field("Definition").fill(json.dumps(text | {"attributeDefs": 7}))
    expect(page.get_by_role("alert").first).to_contain_text("attributeDefs")
    expect(app.button("Form")).to_be_disabled()
    app.field("Definition").fill(json.dumps(text | {"description": "Ours"}))
    app.button("Form").click()
    app.button("Save").click()
    expect(page.locator("p.lead")).to_have_text("Ours")
    after = value(db, "SELECT metagraph.get_type('hive_table')")
    changed = {key for key in before | after if before.get(key) != after.get(key)}
    assert changed == {"description", "version", "updateTime", "updatedBy"}


def test_no_editor_undoes_what_someone_else_did(app, api, db):
    def describe(text):
        api.put("types/typedefs", {"classificationDefs": [{"name": "PII", "description": text}]})

    shop(db)
    page = app.open("/tags")
    expect(app.button("Edit")).to_be_visible()
    describe("Before the editor opened")
    app.button("Edit").click()
    expect(page.locator("textarea")).to_have_value("Before the editor opened")
    describe("While it was open")
    app.button("Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Someone has changed PII")
    app.button("JSON").click()
    app.field("Definition").fill('{"name": "Other"}')
    app.button("Save").click()
    expect(page.get_by_role("alert")).to_contain_text("PII cannot be renamed")
    assert api.get("types/typedef/name/PII")["description"] == "While it was open"

    app.open(f"/term/{value(db, 'SELECT guid FROM metagraph.terms')}")
    app.button("Edit").click()
    db.execute("""
        SELECT metagraph.define_category('Sales', 'People');
        SELECT metagraph.define_term('Sales', 'Email', 'Theirs', categories => '{People}')""")
    app.submit("Save", Abbreviation="EM")
    term = db.execute("SELECT description, abbreviation, categories FROM metagraph.terms")
    assert term.fetchall() == [("Theirs", "EM", ["People"])]


def test_a_policy_with_a_misspelt_condition_is_refused(api):
    policy = {"name": "p", "effect": "grant", "privileges": ["entity-delete"], "role": ["loader"]}
    refusal = api.send("POST", "/api/metagraph/policies", policy)
    assert (refusal.status_code, '"role"' in refusal.json()["errorMessage"]) == (400, True)
    assert api.get("/api/metagraph/policies") == []


def test_a_tag_is_defined_and_lists_its_holders(app, db):
    page = app.open("/tags")
    expect(page.get_by_text("No tags yet")).to_be_visible()
    app.link("New tag").click()
    app.field("Name").fill("Gold")
    app.button("Create").click()
    expect(page.get_by_role("heading", name="On 0 entities")).to_be_visible()
    db.execute("SELECT metagraph.tag(%s::uuid, 'Gold')", (dataset(db, "orders"),))
    app.log_in("loader")
    page.reload()
    expect(app.hits).to_have_text(["orders"])
    expect(app.button("Edit").or_(app.link("New tag"))).to_have_count(0)


def test_the_backlog_and_resharding_are_followed_live(app, db, database):
    db.execute(f"ALTER DATABASE {database} SET metagraph.worker = off; SET metagraph.worker = off")
    db.execute(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
        " WHERE datname = %s AND pid <> pg_backend_pid()",
        (database,),
    )
    db.execute("SELECT metagraph.maintain()")
    for name in "abc":
        dataset(db, name)
    page = app.open("/admin")
    expect(app.region("Worker backlog").locator(".figure")).to_have_text("3")
    app.button("Reshard").click()
    app.submit("Start", Shards="3")
    expect(page.get_by_role("heading", name="Resharding to 3 shards: 0%")).to_be_visible()
    db.execute("SELECT metagraph.maintain()")
    expect(page.get_by_role("progressbar", name="Resharding")).to_have_count(0)
    expect(app.region("Worker backlog").locator(".figure")).to_have_text("0")
    expect(
        page.get_by_role("row").filter(has_text="edgestore").filter(has_text="active")
    ).to_have_count(3)

    app.link("Tenants").click()
    page.reload()
    expect(page.get_by_role("row", name="default admin 3 local Active")).to_be_visible()


def test_dead_letters_are_retried_and_discarded(app, api, db):
    message = envelope(create(entity("report", "sales", "-1")))
    api.do("POST", "notification/topic/ATLAS_HOOK", [message, "<no JSON>"])
    page = app.open("/admin/dead-letters")
    unreadable = page.get_by_role("region").filter(has_text="<no JSON>")
    unreadable.locator("summary").click()
    expect(unreadable.locator("pre")).to_have_text("<no JSON>")
    unreadable.get_by_role("button", name="Discard").click()
    app.submit("Discard")

    app.button("Retry").click()
    app.dialog.get_by_role("button", name="Retry").click()
    expect(app.dialog.get_by_role("alert")).to_contain_text('"report" does not exist')
    api.post("types/typedefs", {"entityDefs": [{"name": "report", "superTypes": ["DataSet"]}]})
    app.submit("Retry")
    expect(page.get_by_text("No dead letters")).to_be_visible()
    assert value(db, "SELECT name FROM metagraph.entities") == "sales"


def test_policies_are_for_administrators(app, db):
    page = app.open("/admin/policies")
    app.button("New policy").click()
    app.dialog.get_by_label("entity-delete").check()
    app.field("Name").fill("keep")
    app.field("Roles").fill("loader, analyst")
    app.field("Qualified names").fill("a{1,2}\nb")
    app.submit("Create")
    policy = db.execute("SELECT effect, privileges, roles, names, tags FROM metagraph.policies")
    assert policy.fetchall() == [
        ("deny", ["entity-delete"], ["loader", "analyst"], ["a{1,2}", "b"], None)
    ]
    app.button("Drop keep").click()
    app.submit("Drop")
    expect(page.get_by_text("No policies")).to_be_visible()

    app.log_in("analyst")
    page.reload()
    expect(page.get_by_text("Only administrators see the policies")).to_be_visible()
    app.link("Storage").click()
    expect(page.get_by_role("table", name="Shards")).to_be_visible()
    expect(app.button("Reshard")).to_have_count(0)
