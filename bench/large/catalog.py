"""The contents of a tenant: tables in families, with lineage of equal reach at any size."""

from collections.abc import Iterator
from typing import NamedTuple

from psycopg import sql

from bench import workload
from bench.workload import Entity

COLUMNS_WITH_LINEAGE = 10
CHILDREN = 3

# The server fills in one document for each table, which costs far less than making them here.
FILL_IN = sql.SQL("""
    SELECT replace(replace({template}, 'MADE', made), 'SOURCE', source)
    FROM unnest({made}::text[], {sources}::text[]) AS names (made, source)""")


def lineage_of_table() -> Iterator[Entity]:
    query = workload.process("make_MADE", ["SOURCE"], "MADE")
    query["typeName"] = "hive_process"
    query["attributes"] |= {
        "startTime": 1_700_000_000_000,
        "endTime": 1_700_000_060_000,
        "userName": "etl",
        "operationType": "QUERY",
        "queryId": "hive_MADE",
        "queryText": "insert into MADE select ...",
        "queryPlan": "none",
    }
    yield query
    for position in range(COLUMNS_WITH_LINEAGE):
        name = f"make_MADE.c{position}"
        yield {
            "typeName": "hive_column_lineage",
            "attributes": {
                "qualifiedName": f"{name}@prod",
                "name": name,
                "depenendencyType": "SIMPLE",
            },
            "relationshipAttributes": {
                "query": {"guid": query["guid"]},
                "inputs": [
                    workload.by_name("hive_column", workload.column_name("SOURCE", position))
                ],
                "outputs": [
                    workload.by_name("hive_column", workload.column_name("MADE", position))
                ],
            },
        }


class Catalog(NamedTuple):
    """A family is a tree of tables. Its members are spread evenly over the order of loading."""

    families: int
    family_size: int
    columns: int

    @property
    def tables(self) -> int:
        return self.families * self.family_size

    @property
    def roots(self) -> range:
        return range(self.families)

    @property
    def products(self) -> range:
        return range(self.families, self.tables)

    @property
    def reach(self) -> int:
        """The entities downstream of a root, or of one of its columns that have lineage."""
        return 2 * (self.family_size - 1)

    @property
    def entities(self) -> int:
        return self.tables * (self.columns + 1) + len(self.products) * (COLUMNS_WITH_LINEAGE + 1)

    def source_of(self, product: int) -> int:
        member, family = divmod(product, self.families)
        return (member - 1) // CHILDREN * self.families + family

    def query_for_tables(self, numbers: range) -> str:
        return self._query(workload.table("MADE", self.columns), numbers)

    def query_for_lineage(self, products: range) -> str:
        return self._query(lineage_of_table(), products)

    def _query(self, template: Iterator[Entity], numbers: range) -> str:
        return FILL_IN.format(
            template=workload.document(template),
            made=[workload.word(each) for each in numbers],
            sources=[workload.word(self.source_of(each)) for each in numbers],
        ).as_string()
