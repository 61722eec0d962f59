"""Searches and lookups among two million entities."""

import json
import random
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial

from bench import warehouse, workload
from bench.figures import MILLISECONDS, Figure
from bench.lines import Limit, Line
from bench.rivals import Rivals, fastest, in_turns
from bench.session import Session, expect
from bench.warehouse import owner, subject, table_name
from bench.workload import Entity

HEADER = "guid, type_name, qualified_name, name"
FLAGS = "false AS is_near_match, true AS has_more"
UNRANKED = f"{HEADER}, 0.0 AS rank, {FLAGS}"
TAGGED = "entity_tag JOIN entity USING (id) WHERE tag = %s"
OWNED = "entity WHERE attributes ->> 'owner' = %s"

# Pairs of our query and theirs.
BY_WORD = (
    "SELECT * FROM metagraph.search(%s, max_rows => 25)",
    f"""SELECT {HEADER}, ts_rank(words, query) AS rank, {FLAGS}
        FROM entity, to_tsquery('simple', replace(%s, ' ', ':* & ') || ':*') query
        WHERE words @@ query AND status = 'ACTIVE' ORDER BY rank DESC, id LIMIT 25""",
)
NEAR = (
    "SELECT * FROM metagraph.search(%s, max_rows => 1) WHERE is_near_match",
    f"""SELECT {HEADER}, word_similarity(typed, name) AS rank, {FLAGS}
        FROM entity, CAST(%s AS text) AS typed WHERE typed <%% name ORDER BY rank DESC LIMIT 1""",
)
BY_TAG = (
    "SELECT * FROM metagraph.search(tag => %s, max_rows => 25)",
    f"SELECT {UNRANKED} FROM {TAGGED} LIMIT 25",
)
BY_OWNER = (
    """SELECT * FROM metagraph.search(NULL, 'DataSet', max_rows => 25,
                                      filters => jsonb_build_object('owner', %s::text))""",
    f"SELECT {UNRANKED} FROM {OWNED} LIMIT 25",
)
BY_TYPE = (
    BY_OWNER[0].replace("DataSet", "hive_column").replace("owner", "type"),
    BY_OWNER[1].replace("owner", "type"),
)
SUGGEST = (
    "SELECT * FROM metagraph.suggest(%s)",
    """SELECT name, count(*), false AS is_estimate, true AS has_more
       FROM entity, CAST(%s AS text) AS prefix WHERE name >= prefix AND name < prefix || '~'
       GROUP BY name ORDER BY count(*) DESC LIMIT 5""",
)
OUR_COUNTED = "SELECT metagraph.basic_search(%s::jsonb)"
THEIR_COUNTED = f"""
    WITH found AS (SELECT {HEADER}, status FROM {{}})
    SELECT json_build_object('approximateCount', (SELECT count(*) FROM found),
                             'entities', json_agg(page))
    FROM (SELECT * FROM found ORDER BY name LIMIT 25) AS page"""

Queries = tuple[str, str]
Arguments = Sequence[tuple[object, object]]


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
    rivals.run("CREATE EXTENSION pg_trgm; CREATE INDEX ON entity USING gin (name gin_trgm_ops)")
    rivals.run("SELECT metagraph.create_view('hive_table', 'public.tables')")


def race(rivals: Rivals, queries: Queries, arguments: Arguments) -> tuple[Figure, Figure]:
    """The baseline keeps one plan for all calls, if that is faster than what PostgreSQL picks."""
    our_query, their_query = queries
    with closing(Session(rivals.dsn)) as one_plan:
        one_plan.run("SET plan_cache_mode = force_generic_plan")
        candidates = [partial(each.time, their_query) for each in (rivals, one_plan)]
        best = candidates[fastest(candidates, arguments[0][1])]
        sides = [lambda pair: rivals.time(our_query, pair[0]), lambda pair: best(pair[1])]
        ours, theirs = in_turns(sides, arguments, per_turn=1)
    return Figure.median(ours), Figure.median(theirs)


def timed(
    rivals: Rivals, what: str, queries: Queries, arguments: Arguments, rows: int, ms: int | None
) -> Line:
    for query, argument in zip(queries, arguments[0], strict=True):
        expect(what, len(rivals.run(query, argument).fetchall()), rows)
    target = Limit(ms / 1000) if ms else None
    return Line(what, MILLISECONDS, *race(rivals, queries, arguments), target)


def alike(arguments: Sequence[object]) -> Arguments:
    return [(each, each) for each in arguments]


def searches(rivals: Rivals, tables: int, numbers: Sequence[int]) -> Iterator[Line]:
    words = [subject(number) for number in numbers]
    yield timed(rivals, "Top 25 of 100 for a word", BY_WORD, alike(words), 25, 5)
    what = f"Top 25 of {2 * tables:,} for a word"
    yield timed(rivals, what, BY_WORD, alike(["email"] * 21), 25, 150)
    yield timed(rivals, "A word with a typo", NEAR, alike([each[1:] for each in words]), 1, None)
    nothing = alike(["quarterly revenue forecast report"] * 21)
    yield timed(rivals, "Four words that find nothing", BY_WORD, nothing, 0, None)
    yield timed(rivals, f"25 of {tables:,} by tag", BY_TAG, alike(["PII"] * 101), 25, 5)
    owners = alike([owner(number) for number in numbers])
    yield timed(rivals, "25 of 500 by an indexed attribute", BY_OWNER, owners, 25, 5)
    what = f"25 of {19 * tables:,} by an indexed attribute"
    yield timed(rivals, what, BY_TYPE, alike(["string"] * 101), 25, 5)


def counted_searches(rivals: Rivals, numbers: Sequence[int]) -> Iterator[Line]:
    def request(criteria: Entity) -> str:
        return json.dumps(criteria | {"limit": 25, "sortBy": "name"})

    by_tag = [(request({"classification": "Reviewed"}), "Reviewed")] * 101
    by_owner = [
        (request({"typeName": "DataSet", "entityFilters": {"owner": each}}), each)
        for each in map(owner, numbers)
    ]
    for name, matches, arguments in [("tag", TAGGED, by_tag), ("owner", OWNED, by_owner)]:
        queries = (OUR_COUNTED, THEIR_COUNTED.format(matches))
        for query, argument in zip(queries, arguments[0], strict=True):
            expect("the count", rivals.value(query, argument)["approximateCount"], 500)
        what = f"`basic_search`: 25 of 500 by {name}, sorted and counted"
        yield timed(rivals, what, queries, arguments, 1, 5)


def suggestions(rivals: Rivals, numbers: Sequence[int]) -> Line:
    """The length of prefix whose median is the slowest."""
    by_length = {}
    for length in range(1, 7):
        prefixes = [table_name(number)[:length] for number in numbers] + ["email"[:length]] * 20
        for query in SUGGEST:
            first = rivals.value(query, prefixes[0])
            expect("a suggestion's start", first[:length].lower(), prefixes[0])
        random.Random(1).shuffle(prefixes)  # So that the rounds are alike.
        by_length[length] = race(rivals, SUGGEST, alike(prefixes))
    slowest = max(by_length, key=lambda length: by_length[length][0].value)
    what = "Suggestions for a prefix of 1 to 6 letters"
    note = f"The slowest length, {slowest}"
    return Line(what, MILLISECONDS, *by_length[slowest], Limit(0.02), note=note)


def lookups(rivals: Rivals, numbers: Sequence[int]) -> Iterator[Line]:
    names = [table_name(number) for number in numbers]
    qualified = alike([workload.table_name(name) for name in names])
    for view, column, arguments in [
        ("metagraph.entities", "guid", [rivals.guids(name) for name in names]),
        ("metagraph.entities", "qualified_name", qualified),
        ("metagraph.entities", "name", alike(names)),
        ("tables", "name", alike(names)),
    ]:
        queries = (
            f"SELECT * FROM {view} WHERE {column} = %s",
            f"SELECT {HEADER}, status, attributes FROM entity WHERE {column} = %s",
        )
        what = "A typed view" if view == "tables" else "The view `entities`"
        yield timed(rivals, f"{what} by `{column}`", queries, arguments, 1, 5)


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    warehouse.load(rivals, scale)
    add_tags_and_indexes(rivals)
    rivals.settle()
    tables = warehouse.table_count(scale)
    numbers = random.Random(1).sample(range(tables), 101)
    yield from searches(rivals, tables, numbers)
    yield from counted_searches(rivals, numbers)
    yield suggestions(rivals, numbers)
    yield from lookups(rivals, numbers)
