"""Calls that do the same work at any size, on targets from all over a tenant, and are checked."""

import itertools
import json
import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from bench import workload
from bench.large.catalog import COLUMNS_WITH_LINEAGE, Catalog
from bench.rivals import in_turns
from bench.session import Session, expect

CALLS = 1000
SEARCH_ROWS = 20
WALK = "SELECT * FROM metagraph.downstream(metagraph.ref(%s, %s, %s), tenant => %s)"

_serial_numbers = itertools.count()


class Tenant(NamedTuple):
    session: Session
    name: str
    catalog: Catalog

    def call(self, sql: str, *arguments: object) -> tuple[float, list[tuple[Any, ...]]]:
        """The tenant's name fills the placeholders that are left over."""
        names = [self.name] * (sql.count("%s") - len(arguments))
        seconds, answer = self.session.timed(sql, *arguments, *names)
        return seconds, answer.fetchall()

    def any_table(self, pick: random.Random) -> str:
        return workload.word(pick.randrange(self.catalog.tables))

    def any_root(self, pick: random.Random) -> str:
        return workload.word(pick.choice(self.catalog.roots))


# Each finds its target by name within the timed call. Finding it before would warm its pages.
Probe = Callable[[Tenant, random.Random], float]


def read(tenant: Tenant, pick: random.Random) -> float:
    name = workload.table_name(tenant.any_table(pick))
    sql = "SELECT metagraph.get(metagraph.ref('hive_table', %s, %s), tenant => %s)"
    seconds, [(document,)] = tenant.call(sql, name)
    expect("the table read", document["entity"]["attributes"]["qualifiedName"], name)
    expect("its columns", len(document["referredEntities"]), tenant.catalog.columns)
    return seconds


def search(tenant: Tenant, pick: random.Random) -> float:
    word = tenant.any_table(pick)
    sql = "SELECT * FROM metagraph.search(%s, max_rows => %s, tenant => %s)"
    seconds, rows = tenant.call(sql, word, SEARCH_ROWS)
    expect(f"rows with {word}", sum(word in row[2] for row in rows), SEARCH_ROWS)
    return seconds


def walk(tenant: Tenant, type_name: str, start: str) -> float:
    seconds, rows = tenant.call(WALK, type_name, start)
    expect(f"entities downstream of {start}", len(set(rows)), tenant.catalog.reach)
    return seconds


def table_lineage(tenant: Tenant, pick: random.Random) -> float:
    return walk(tenant, "hive_table", workload.table_name(tenant.any_root(pick)))


def column_lineage(tenant: Tenant, pick: random.Random) -> float:
    column = workload.column_name(tenant.any_root(pick), pick.randrange(COLUMNS_WITH_LINEAGE))
    return walk(tenant, "hive_column", column)


def update(tenant: Tenant, pick: random.Random) -> float:
    column = workload.column_name(tenant.any_table(pick), pick.randrange(tenant.catalog.columns))
    change = json.dumps({"owner": f"owner{next(_serial_numbers)}"})
    sql = """SELECT metagraph.patch(metagraph.ref('hive_column', %s, tenant), %s::jsonb, tenant)
             FROM CAST(%s AS text) AS tenant"""
    seconds, [(response,)] = tenant.call(sql, column, change)
    expect("columns changed", len(response["mutatedEntities"]["PARTIAL_UPDATE"]), 1)
    return seconds


def create(tenant: Tenant, pick: random.Random) -> float:
    name = workload.word(tenant.catalog.tables + next(_serial_numbers))
    document = workload.table_document(name)
    seconds, [(response,)] = tenant.call(
        "SELECT metagraph.upsert(%s::jsonb, tenant => %s)", document
    )
    expect("entities made", len(response["mutatedEntities"]["CREATE"]), workload.COLUMNS + 1)
    return seconds


def probes(catalog: Catalog) -> dict[str, Probe]:
    """Creation comes last, so that the others meet the tenant at its stated size."""
    return {
        f"Read a table of {catalog.columns} columns": read,
        f"Search for a table's word, top {SEARCH_ROWS}": search,
        f"Table lineage, {catalog.reach} entities": table_lineage,
        f"Column lineage, {catalog.reach} entities": column_lineage,
        "Update a column": update,
        f"Create a table of {workload.COLUMNS} columns": create,
    }


def sample(probe: Probe, sides: Sequence[Callable[[], Tenant]], scale: float) -> list[list[float]]:
    """The seconds on each side, in turns. Each side gives the tenant for its next call."""
    pick = random.Random(probe.__name__)
    calls = max(int(CALLS * scale), 100)
    warm_up = calls // 10
    runners = [partial(lambda side, _: probe(side(), pick), side) for side in sides]
    return [each[warm_up:] for each in in_turns(runners, range(warm_up + calls))]
