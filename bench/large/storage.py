"""What PostgreSQL knows of the tables of the tenant `default`, with the shards added up."""

from typing import NamedTuple

from bench.session import Session

PARTS = ["edgestore", "graphindex", "directory", "tx_log", "other"]

USAGE = r"""
    SELECT CASE WHEN store = ANY (%s) THEN store ELSE 'other' END,
           sum(pg_table_size(relid))::bigint, sum(pg_indexes_size(relid))::bigint,
           sum(autovacuum_count)::bigint, count(*)
    FROM pg_stat_user_tables, regexp_replace(relname, '_\d+$', '') AS store
    WHERE schemaname = 'metagraph_default' GROUP BY 1"""
INDEXES = """
    FROM pg_stat_user_indexes JOIN pg_class c ON c.oid = indexrelid JOIN pg_am m ON m.oid = relam
    WHERE schemaname = 'metagraph_default' AND amname = %s"""


class Usage(NamedTuple):
    table_bytes: int
    index_bytes: int
    autovacuums: int
    tables: int

    @property
    def bytes(self) -> int:
        return self.table_bytes + self.index_bytes


def usage(session: Session) -> dict[str, Usage]:
    return {part: Usage(*numbers) for part, *numbers in session.run(USAGE, PARTS)}


def text_index_bytes(session: Session) -> int:
    return int(session.value(f"SELECT sum(pg_relation_size(indexrelid)) {INDEXES}", "gin"))


def btree_levels(session: Session, part: str) -> int:
    """Of its deepest index, leaves included."""
    session.run("CREATE EXTENSION IF NOT EXISTS pageinspect")
    deepest = f"SELECT max((bt_metap(indexrelid::regclass::text)).level) + 1 {INDEXES}"
    return int(session.value(f"{deepest} AND starts_with(indexrelname, %s)", "btree", part))
