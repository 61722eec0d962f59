"""Two million entities with searchable names, loaded once for the measures that need many."""

from collections.abc import Iterator
from functools import cache

from bench import workload
from bench.figures import RATE, Figure
from bench.lines import Advantage, Line
from bench.rivals import Rivals
from bench.session import expect
from bench.workload import Entity

# Two of the nineteen have "email", so a tenth of all entities do.
COLUMN_NAMES = [
    *("id", "created_at", "updated_at", "status", "amount", "currency", "country", "city"),
    *("region", "channel", "product_code", "quantity", "discount", "firstName", "lastName"),
    *("phone_number", "postal_code", "customer_email", "billingEmail"),
]
ENTITIES_PER_TABLE = len(COLUMN_NAMES) + 1
TABLE_KINDS = ["daily", "raw", "clean", "history", "summary"]
TABLES_PER_OWNER = 25
TABLES_IN_MEMORY = 5000


def table_count(scale: float) -> int:
    return max(int(100 * scale), 1) * 1000


def subject(number: int) -> str:
    return workload.word(number // len(TABLE_KINDS))


def table_name(number: int) -> str:
    return f"{subject(number)}_{TABLE_KINDS[number % len(TABLE_KINDS)]}"


def owner(number: int) -> str:
    return f"team{number // TABLES_PER_OWNER}"


def table(number: int) -> Iterator[Entity]:
    name = table_name(number)
    for place, entity in enumerate(workload.table(name, len(COLUMN_NAMES))):
        attributes = entity["attributes"]
        attributes["owner"] = owner(number)
        if place > 0:
            attributes["name"] = COLUMN_NAMES[place - 1]
            attributes["qualifiedName"] = f"sales.{name}.{attributes['name']}@prod"
        yield entity


@cache
def load(rivals: Rivals, scale: float) -> Line:
    """Only the first call for a database loads it."""
    rivals.run_file("baseline_search.sql")
    tables = table_count(scale)
    ours: list[float] = []
    theirs: list[float] = []
    for first in range(0, tables, TABLES_IN_MEMORY):
        numbers = range(first, min(first + TABLES_IN_MEMORY, tables))
        entities = (each for number in numbers for each in table(number))
        our_seconds, their_seconds = rivals.upsert(workload.documents(entities, 100))
        ours += our_seconds
        theirs += their_seconds
    rivals.settle()
    count = tables * ENTITIES_PER_TABLE
    for relation in ("metagraph.entities", "entity"):
        expect(relation, rivals.value(f"SELECT count(*) FROM {relation}"), count + 1)
    return Line(
        f"Ingest {count:,} entities",
        RATE,
        Figure.rate(count, ours),
        Figure.rate(count, theirs),
        Advantage(0.8),
        "tables with a text index",
    )


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    yield load(rivals, scale)
