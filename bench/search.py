"""Searches and lookups among two million entities, and what their index costs a writer."""

import json
import random
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench import workload
from bench.report import Line, milliseconds, rate
from bench.rivals import Rivals, Seconds, expect, medians
from bench.workload import Entity

# Two of the nineteen have "email", so a tenth of all entities do.
COLUMN_NAMES = [
    *("id", "created_at", "updated_at", "status", "amount", "currency", "country", "city"),
    *("region", "channel", "product_code", "quantity", "discount", "firstName", "lastName"),
    *("phone_number", "postal_code", "customer_email", "billingEmail"),
]
TABLE_KINDS = ["daily", "raw", "clean", "history", "summary"]
TABLES_PER_OWNER = 25
TABLES_PER_LOAD = 5000

HEADER = "guid, type_name, qualified_name, name"
BY_WORD = "SELECT * FROM metagraph.search(%s, max_rows => 25)"
THEIRS_BY_WORD = f"""
    SELECT {HEADER}, ts_rank(words, query) AS rank
    FROM entity, to_tsquery('simple', %s || ':*') query
    WHERE words @@ query AND status = 'ACTIVE' ORDER BY rank DESC, id LIMIT 25"""
NEAR = "SELECT * FROM metagraph.search(%s, max_rows => 1) WHERE is_near_match"
BY_TAG = "SELECT * FROM metagraph.search(tag => %s, max_rows => 25)"
THEIRS_BY_TAG = f"SELECT {HEADER} FROM entity_tag JOIN entity USING (id) WHERE tag = %s LIMIT 25"
BY_OWNER = """
    SELECT * FROM metagraph.search(NULL, 'DataSet', max_rows => 25,
                                   filters => jsonb_build_object('owner', %s::text))"""
THEIRS_BY_OWNER = f"SELECT {HEADER} FROM entity WHERE attributes ->> 'owner' = %s LIMIT 25"
BY_TYPE = BY_OWNER.replace("DataSet", "hive_column").replace("owner", "type")
THEIRS_BY_TYPE = THEIRS_BY_OWNER.replace("owner", "type")
COUNTED = "SELECT metagraph.basic_search(%s::jsonb)"
SUGGEST = "SELECT * FROM metagraph.suggest(%s)"


def subject(number: int) -> str:
    """A word of its own for each number."""
    letters = random.Random(number)
    return "".join(letters.choice("bdfgklmnprstvz") + letters.choice("aeiou") for _ in range(5))


def table_name(number: int) -> str:
    return f"{subject(number // len(TABLE_KINDS))}_{TABLE_KINDS[number % len(TABLE_KINDS)]}"


def table(number: int) -> Iterator[Entity]:
    name = table_name(number)
    for place, entity in enumerate(workload.table(name, len(COLUMN_NAMES))):
        attributes = entity["attributes"]
        attributes["owner"] = f"team{number // TABLES_PER_OWNER}"
        if place > 0:
            attributes["name"] = COLUMN_NAMES[place - 1]
            attributes["qualifiedName"] = f"sales.{name}.{attributes['name']}@prod"
        yield entity


def ingest(rivals: Rivals, tables: int) -> Line:
    rivals.run(Path(__file__).with_name("baseline_search.sql").read_text())
    ours = theirs = 0.0
    for first in range(0, tables, TABLES_PER_LOAD):
        numbers = range(first, min(first + TABLES_PER_LOAD, tables))
        entities = (each for number in numbers for each in table(number))
        seconds = rivals.upsert(workload.documents(entities, 100))
        ours, theirs = ours + seconds.ours, theirs + seconds.theirs
    count = tables * (len(COLUMN_NAMES) + 1)
    return Line(
        f"Ingest {count:,} entities, beside tables with a GIN text index",
        rate(count, ours),
        rate(count, theirs),
        f"{theirs / ours:.2f} times the rate",
        "0.5 or more",
        theirs / ours >= 0.5,
    )


def add_tags_and_indexes(rivals: Rivals) -> None:
    """The baseline gets these only now, so that they do not slow its ingest."""
    tags = {"classificationDefs": [{"name": "Reviewed"}, {"name": "PII"}]}
    rivals.run("SELECT metagraph.create_types(%s::jsonb)", json.dumps(tags))
    rivals.run("CREATE TABLE entity_tag (tag text, id bigint, PRIMARY KEY (tag, id))")
    for tag, condition in [("PII", "name = 'phone_number'"), ("Reviewed", "name = 'id' LIMIT 500")]:
        chosen = f"ARRAY(SELECT guid FROM metagraph.entities WHERE {condition})"
        rivals.run(f"SELECT metagraph.tag({chosen}, %s)", tag)
        rivals.run(f"INSERT INTO entity_tag SELECT %s, id FROM entity WHERE {condition}", tag)
    rivals.run("CREATE INDEX ON entity ((attributes ->> 'owner'))")
    rivals.run("CREATE INDEX ON entity (name)")
    rivals.run("SELECT metagraph.create_view('hive_table', 'public.tables')")


def timed(
    rivals: Rivals,
    what: str,
    queries: tuple[str, str | None],
    arguments: Sequence[tuple[object, object]],
    rows: int,
    target_ms: int | None,
) -> Line:
    """The median over pairs of our argument and theirs."""
    ours, theirs = queries
    for query, argument in zip(queries, arguments[0], strict=True):
        if query is not None:
            expect(what, len(rivals.run(query, argument).fetchall()), rows)
    times = medians(
        [
            Seconds(rivals.time(ours, own), rivals.time(theirs, other) if theirs else 0)
            for own, other in arguments
        ]
    )
    baseline = milliseconds(times.theirs) if theirs else ""
    if target_ms is None:
        return Line(what, milliseconds(times.ours), baseline)
    met = 1000 * times.ours <= target_ms
    return Line(what, milliseconds(times.ours), baseline, "", f"{target_ms} ms", met)


def alike(arguments: Sequence[object]) -> list[tuple[object, object]]:
    return [(each, each) for each in arguments]


def searches(rivals: Rivals, tables: int, numbers: Sequence[int]) -> Iterator[Line]:
    words = alike([subject(number // len(TABLE_KINDS)) for number in numbers])
    yield timed(rivals, "Top 25 of 100 for a word", (BY_WORD, THEIRS_BY_WORD), words, 25, 5)
    what = f"Top 25 of {2 * tables:,} for a word"
    yield timed(rivals, what, (BY_WORD, THEIRS_BY_WORD), alike(["email"] * 21), 25, 150)
    typos = [subject(number // len(TABLE_KINDS))[1:] for number in numbers]
    yield timed(rivals, "A word with a typo", (NEAR, None), alike(typos), 1, None)
    nothing = alike(["quarterly revenue forecast report"] * 21)
    yield timed(rivals, "Four words that find nothing", (BY_WORD, None), nothing, 0, None)
    what = f"25 of {tables:,} by tag"
    yield timed(rivals, what, (BY_TAG, THEIRS_BY_TAG), alike(["PII"] * 101), 25, 5)
    owners = [f"team{number // TABLES_PER_OWNER}" for number in numbers]
    what = "25 of 500 by an indexed attribute"
    yield timed(rivals, what, (BY_OWNER, THEIRS_BY_OWNER), alike(owners), 25, 5)

    what = f"25 of {19 * tables:,} by an indexed attribute"
    yield timed(rivals, what, (BY_TYPE, THEIRS_BY_TYPE), alike(["string"] * 101), 25, 5)

    by_tag: list[Entity] = [{"classification": "Reviewed"}] * 101
    by_owner: list[Entity] = [
        {"typeName": "DataSet", "entityFilters": {"owner": each}} for each in owners
    ]
    for name, requests in [("tag", by_tag), ("owner", by_owner)]:
        texts = [json.dumps(each | {"limit": 25, "sortBy": "name"}) for each in requests]
        expect("the count", rivals.value(COUNTED, texts[0])["approximateCount"], 500)
        what = f"`basic_search`: 25 of 500 by {name}, sorted and counted"
        yield timed(rivals, what, (COUNTED, None), alike(texts), 1, 5)


def suggestions(rivals: Rivals, numbers: Sequence[int]) -> Line:
    """The length of prefix whose median is the slowest."""
    by_length = []
    for length in range(1, 7):
        prefixes = [table_name(number)[:length] for number in numbers] + ["email"[:length]] * 20
        first = rivals.run(SUGGEST, prefixes[0]).fetchall()[0][0]
        expect("a suggestion's start", first[:length].lower(), prefixes[0])
        by_length.append(statistics.median(rivals.time(SUGGEST, each) for each in prefixes))
    return Line(
        "Suggestions for a prefix of 1 to 6 letters",
        f"{milliseconds(min(by_length))} to {milliseconds(max(by_length))}",
        target="20 ms",
        met=max(by_length) <= 0.02,
    )


def lookups(rivals: Rivals, numbers: Sequence[int]) -> Iterator[Line]:
    names = [table_name(number) for number in numbers]
    guids = [
        tuple(
            rivals.value(f"SELECT guid FROM {relation} WHERE name = %s", name)
            for relation in ("metagraph.entities", "entity")
        )
        for name in names
    ]
    qualified = alike([workload.table_name(name) for name in names])
    for view, column, arguments in [
        ("metagraph.entities", "guid", [(ours, theirs) for ours, theirs in guids]),
        ("metagraph.entities", "qualified_name", qualified),
        ("metagraph.entities", "name", alike(names)),
        ("tables", "name", alike(names)),
    ]:
        ours, theirs = (f"SELECT * FROM {each} WHERE {column} = %s" for each in (view, "entity"))
        what = "A typed view" if view == "tables" else "The view `entities`"
        yield timed(rivals, f"{what} by `{column}`", (ours, theirs), arguments, 1, 5)


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    tables = int(100_000 * scale)
    yield ingest(rivals, tables)
    add_tags_and_indexes(rivals)
    rivals.settle()
    numbers = random.Random(1).sample(range(tables), 101)
    yield from searches(rivals, tables, numbers)
    yield suggestions(rivals, numbers)
    yield from lookups(rivals, numbers)
