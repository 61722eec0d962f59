"""How soon the web app draws a large graph, and how evenly it scrolls through many columns."""

import random
from collections.abc import Iterator
from functools import partial

from playwright.sync_api import Page

from bench import workload
from bench.figures import MILLISECONDS, Figure
from bench.gateway import ROLE, serving
from bench.lines import Limit, Line
from bench.rivals import OUR_UPSERT, Rivals, in_turns
from bench.session import expect
from scripts.browser import chromium

NODES = 501
COLUMNS = 3000
ROUNDS = 9

# From a change of the address until the frame after the one in which all nodes can be seen.
DRAW = """async ([address, nodes]) => {
  const frame = () => new Promise(requestAnimationFrame);
  const start = performance.now();
  location.hash = address;
  const seen = () => [...document.querySelectorAll(".react-flow__node")]
    .filter((node) => node.style.visibility !== "hidden").length;
  while (seen() < nodes) await frame();
  await frame();
  await frame();
  return [(performance.now() - start) / 1000, seen()];
}"""

# The time of each frame, at three rows a frame.
SCROLL = """async () => {
  const list = document.querySelector(".scrolls");
  const times = [];
  for (let step = 0; step < 240; step++) {
    list.scrollTop = 1 + (step * 123) % (list.scrollHeight - list.clientHeight);
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, i) => (time - times[i]) / 1000);
}"""


def dataset(rivals: Rivals, name: str) -> object:
    attributes = {"qualifiedName": name, "name": name}
    rivals.time(OUR_UPSERT, workload.document([{"typeName": "DataSet", "attributes": attributes}]))
    return rivals.value("SELECT metagraph.ref('DataSet', %s)", name)


def warehouse(rivals: Rivals, prefix: str, layers: int, width: int) -> str:
    """Each job reads one or two tables of the layer before, and at times an earlier one."""
    choose = random.Random(1)
    made = [[dataset(rivals, prefix)]]
    for layer in range(layers):
        size = (4, 15)[layer] if layer < 2 else width
        made.append([dataset(rivals, f"{prefix} {layer}.{n}") for n in range(size)])
        for number, table in enumerate(made[-1]):
            inputs = {made[-2][number % len(made[-2])]}
            if len(made[-2]) == width:
                inputs.add(choose.choice(made[-3 if choose.random() < 0.2 else -2]))
            link = "SELECT metagraph.link(%s, %s, %s)"
            rivals.time(link, f"{prefix} job {layer}.{number}", list(inputs), [table])
    return f"/entity/{made[0][0]}/lineage?depth=25"


def hub(rivals: Rivals, prefix: str, jobs: int) -> str:
    source = dataset(rivals, prefix)
    for number in range(jobs):
        output = dataset(rivals, f"{prefix} {number}")
        rivals.time(
            "SELECT metagraph.link(%s, %s, %s)", f"{prefix} job {number}", [source], [output]
        )
    return f"/entity/{source}/lineage?expand=downstream:{source}"


def load(page: Page, address: str, ready: str) -> None:
    page.goto("about:blank")
    page.goto(address)
    page.locator(ready).first.wait_for()


def draw(page: Page, url: str, address: str, nodes: int, _round: int) -> float:
    load(page, f"{url}/#/tags", ".empty")
    seconds, seen = page.evaluate(DRAW, [address, nodes])
    expect("nodes drawn", seen, nodes)
    return float(seconds)


def frames(rivals: Rivals, page: Page, url: str, columns: int) -> Figure:
    name = f"wide_{columns}"
    rivals.time(OUR_UPSERT, workload.document([workload.DATABASE, *workload.table(name, columns)]))
    guid = rivals.value("SELECT guid FROM metagraph.search(%s, 'hive_table')", name)
    load(page, f"{url}/#/entity/{guid}", ".scrolls a")
    return Figure.median(
        [sum(times) / len(times) for times in (page.evaluate(SCROLL) for _ in range(5))]
    )


def measure(rivals: Rivals, _scale: float) -> Iterator[Line]:
    with serving(rivals) as gateway, chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 860})
        login: dict[str, str | float | bool] = {"j_username": ROLE, "j_password": ROLE}
        page.request.post(f"{gateway.url}/j_spring_security_check", form=login)
        small = partial(draw, page, gateway.url, hub(rivals, "small", 2), 5)
        for shape, address in [
            ("in layers", warehouse(rivals, "layers", 13, 21)),
            ("round a hub", hub(rivals, "hub", NODES // 2)),
        ]:
            large = partial(draw, page, gateway.url, address, NODES)
            ours, baseline = map(Figure.median, in_turns([large, small], range(ROUNDS), 1))
            yield Line(
                f"Drawing {NODES} nodes {shape}", MILLISECONDS, ours, baseline, Limit(1), "5 nodes"
            )
        ours, baseline = (frames(rivals, page, gateway.url, count) for count in (COLUMNS, 100))
        measured = f"A frame while scrolling {COLUMNS:,} columns"
        yield Line(measured, MILLISECONDS, ours, baseline, None, "100 columns")
