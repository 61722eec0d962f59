"""Fills a tenant with a catalog, from several connections."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from bench import workload
from bench.large.catalog import Catalog
from bench.session import Session, expect

TABLES_PER_CALL = 100


def create_tenant(session: Session, name: str, shards: int) -> None:
    session.run("SELECT metagraph.create_tenant(%s, %s, '{hive}')", name, shards)
    session.run(
        "SELECT metagraph.upsert(%s::jsonb, tenant => %s)",
        *(workload.document([workload.DATABASE]), name),
    )


def load_in_parallel(
    sessions: Sequence[Session], tenant: str, query_for: Callable[[range], str], numbers: range
) -> int:
    """Returns how many entities were made."""
    calls = [numbers[at : at + TABLES_PER_CALL] for at in range(0, len(numbers), TABLES_PER_CALL)]

    def work(place: int) -> int:
        call = "SELECT (metagraph.load(%s, tenant => %s) -> 'created')::int"
        own = calls[place :: len(sessions)]
        return sum(sessions[place].value(call, query_for(each), tenant) for each in own)

    with ThreadPoolExecutor() as threads:
        return sum(threads.map(work, range(len(sessions))))


def fill(sessions: Sequence[Session], tenant: str, catalog: Catalog) -> None:
    made = load_in_parallel(sessions, tenant, catalog.query_for_tables, range(catalog.tables))
    made += load_in_parallel(sessions, tenant, catalog.query_for_lineage, catalog.products)
    expect("entities loaded", made, catalog.entities)
