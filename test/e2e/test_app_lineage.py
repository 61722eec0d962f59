"""The lineage tab of the web app."""

import csv
import itertools
import time
from datetime import UTC, datetime

from app_support import dataset, link, ref, shop
from playwright.sync_api import expect
from support import value


def chain(db, *names):
    guids = [dataset(db, name) for name in names]
    for number, (source, target) in enumerate(itertools.pairwise(guids)):
        link(db, f"job {names[number]}", [source], [target])
    return dict(zip(names, guids, strict=True))


def expect_boxes(app, names, selector=".box"):
    """From left to right, and by name within a layer."""
    links = app.page.locator(f"{selector} > .grow > .name, {selector} > .grow > .muted")
    expect(links).to_have_count(len(names))
    places = links.evaluate_all("all => all.map(a => [a.getBoundingClientRect().x, a.textContent])")
    assert [name for _, name in sorted((round(x), name) for x, name in places)] == list(names)


def test_a_cut_off_graph_says_so_and_expands_and_folds(app, db):
    guids = chain(db, *"abcde")
    page = app.open(f"/entity/{guids['c']}/lineage?depth=1")
    expect_boxes(app, "bcd")
    expect(page.locator(".wire")).to_have_count(4)
    expect(page.get_by_role("status")).to_contain_text("cut off at 2 entities")
    app.button("Expand upstream of b").click()
    expect_boxes(app, "abcd")
    app.button("Expand downstream of d").click()
    expect_boxes(app, "abcde")
    expect(page.get_by_role("status")).to_have_count(0)

    app.button("Fold upstream of c").click()
    page.reload()
    expect_boxes(app, "cde")
    app.button("Expand upstream of c").click()
    expect_boxes(app, "abcde")


def test_it_pans_and_zooms(app, db):
    page = app.open(f"/entity/{chain(db, 'a', 'b')['a']}/lineage")
    expect_boxes(app, "ab")
    box = page.locator(".box.root")
    before = box.bounding_box()
    page.mouse.move(700, 700)
    page.mouse.down()
    page.mouse.move(600, 650, steps=3)
    page.mouse.up()
    assert round(box.bounding_box()["x"] - before["x"]) == -100
    page.get_by_role("button", name="Zoom out").click()
    page.wait_for_function(
        "width => document.querySelector('.box').getBoundingClientRect().width < width",
        arg=before["width"],
    )


def test_a_narrow_window_shows_the_root_and_follows_the_keyboard(app, db):
    guids = chain(db, *"abcdefgh")
    app.page.set_viewport_size({"width": 600, "height": 800})
    page = app.open(f"/entity/{guids['a']}/lineage?depth=10")
    expect(app.link("a")).to_be_in_viewport()
    expect(app.link("h")).not_to_be_in_viewport()
    app.link("job g").focus()
    page.keyboard.press("Tab")
    expect(app.link("h")).to_be_focused()
    expect(app.link("h")).to_be_in_viewport()


def test_a_hub_of_500_nodes_starts_folded_and_opens_whole(app, db):
    hub = dataset(db, "hub")
    for number in range(250):
        link(db, f"job {number:03}", [hub], [dataset(db, f"report {number:03}")])
    page = app.open(f"/entity/{hub}/lineage")
    expect_boxes(app, ["hub", *(f"report {number:03}" for number in range(8))])
    expect(page.get_by_role("status")).to_contain_text("cut off at 1 entity")
    app.button("242 more").press("Enter")
    expect(page.locator(".react-flow__node")).to_have_count(501)
    expect(page.locator(".wire")).to_have_count(500)
    expect(page.get_by_role("status")).to_have_count(0)
    app.button("Fold downstream of hub").click()
    expect(app.button("Expand downstream of hub")).to_have_text("+250")


def test_a_cycle_and_a_process_can_be_drawn(app, db):
    guids = chain(db, "a", "b")
    back = link(db, "back", [guids["b"]], [guids["a"], guids["b"]])
    for guid in (guids["a"], back):
        page = app.open(f"/entity/{guid}/lineage")
        expect(page.locator(".react-flow__node")).to_have_count(4)
        expect(page.locator(".wire")).to_have_count(5)


def test_a_column_is_followed_through_its_tables(app, db):
    shop(db)
    page = app.open(f"/entity/{ref(db, 'contacts')}")
    app.link("Follow address").click()
    expect_boxes(app, ["customer", "contacts", "mailing"], ".table > .row")
    assert sorted(page.locator(".column .name").all_inner_texts()) == ["address", "email", "target"]
    expect(page.locator(".wire")).to_have_count(2)
    page.get_by_label("Column").select_option(label="country")
    expect(page.locator(".column .name")).to_have_text(["country", "country"])


def test_the_flow_of_a_tag_stops_where_it_is_blocked(app, db):
    guids = chain(db, *"abcd")
    db.execute("""
        SELECT metagraph.create_types('{"classificationDefs": [{"name": "PII"}]}');
        SELECT metagraph.block_tag(metagraph.ref('Process', 'job c'), 'PII');
        SELECT metagraph.tag(metagraph.ref('DataSet', 'b'), 'PII')""")
    page = app.open(f"/entity/{guids['b']}/lineage")
    page.get_by_label("Highlight").select_option("PII")
    expect_boxes(app, "bc", ".box.lit")
    expect_boxes(app, "ad", ".box.dimmed")
    expect(page.locator(".wire.lit")).to_have_count(3)


def test_it_goes_back_to_a_past_time(app, db):
    guids = chain(db, "a", "b")
    db.execute("SELECT metagraph.maintain()")
    # The field takes whole seconds.
    then = int(time.time()) + 1
    time.sleep(then - time.time() + 0.01)
    db.execute("SELECT metagraph.delete(%s::uuid)", (guids["b"],))
    link(db, "later", [guids["a"]], [dataset(db, "c")])
    page = app.open(f"/entity/{guids['a']}/lineage")
    expect_boxes(app, "ac")

    as_of = page.get_by_label("As of")
    as_of.fill(datetime.fromtimestamp(then, UTC).isoformat()[:19].removesuffix(":00"))
    expect(page.locator(".box", has_text="b").filter(has=app.link("b"))).to_be_visible()
    expect_boxes(app, "ab")
    expect(page.get_by_role("status")).to_contain_text("As it was on")
    as_of.fill("2001-01-01T00:00")
    expect(page.get_by_text("It was not in the catalog then")).to_be_visible()
    app.button("Back to now").click()
    expect(app.link("c")).to_be_visible()
    expect(as_of).to_have_value("")


def test_the_impact_is_listed_and_downloaded_as_text(app, db):
    names = ["source", "=1+1", ' @x,"é"\nline', "far", "farther", "farthest"]
    page = app.open(f"/entity/{chain(db, *names)['source']}/lineage")
    app.button("Impact").click()
    expect(page.get_by_role("heading", name="5 entities downstream")).to_be_visible()
    with page.expect_download() as download:
        app.button("Download CSV").click()
    assert download.value.path().read_bytes().startswith(b"\xef\xbb\xbf")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["depth"], row["name"]) for row in csv.DictReader(file)]
    guarded = ["'" + names[1], "'" + names[2], *names[3:]]
    assert rows == list(zip("12345", guarded, strict=True))

    app.field("With processes").check()
    expect(page.get_by_role("heading", name="10 entities downstream")).to_be_visible()
    app.field("Direction").select_option("upstream")
    expect(page.get_by_text("Nothing is known upstream")).to_be_visible()


def test_what_a_policy_hides_has_no_name_tags_or_table(app, api, db):
    shop(db)
    db.execute("""
        SELECT metagraph.create_types('{"classificationDefs": [{"name": "Secret"}]}');
        SELECT metagraph.tag(metagraph.ref('contacts'::regclass, 'address'), 'Secret',
                             propagate => false);
        SELECT metagraph.create_policy('p', 'deny', '{entity-read}', '{analyst}',
                                       tags => '{Secret}')""")
    email = ref(db, "customer", "email")
    steps = api.as_role("analyst").get(f"/api/metagraph/entity/{email}/graph")
    [hidden] = [step for step in steps if step["name"] == "(hidden)"]
    assert (hidden["tags"], hidden["container_guid"]) == ([], None)
    assert hidden["guid"] != str(value(db, "SELECT metagraph.ref('contacts'::regclass, 'address')"))

    app.log_in("analyst")
    page = app.open(f"/entity/{email}/lineage")
    expect(page.locator(".box", has_text="(hidden)").get_by_role("link")).to_have_count(0)
    expect(page.locator(".column .name")).to_have_text(["email", "target"])

    db.execute("SELECT metagraph.tag(%s::uuid, 'Secret', propagate => false)", (email,))
    app.open(f"/entity/{ref(db, 'mailing', 'target')}?why=PII")
    expect(app.dialog).to_contain_text("It was put on (hidden)")
