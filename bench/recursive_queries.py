"""The ways to walk the hand-made tables downstream. Which is fastest depends on the size."""

from typing import NamedTuple

INDEXES = """
    CREATE INDEX ON edge (source, target) WHERE label = 'flows';
    CREATE INDEX ON entity (id) INCLUDE (guid);
    CREATE INDEX ON entity (id) INCLUDE (guid, type_name, qualified_name, name, status)"""

# Each defines `reached`. Those that count hops would never end on a cycle, and none looks at
# the status of what it passes. Both favour the baseline.
BY_ROW = """
    WITH RECURSIVE walk (id) AS (
      SELECT target FROM edge
      WHERE source = (SELECT id FROM entity WHERE guid = %s::uuid) AND label = 'flows'
      UNION
      SELECT target FROM walk JOIN edge ON source = id AND label = 'flows'
    ), reached AS (SELECT id FROM walk)"""
BY_ROW_WITH_HOPS = """
    WITH RECURSIVE walk (id, hops) AS (
      SELECT id, 0 FROM entity WHERE guid = %s::uuid
      UNION
      SELECT target, hops + 1 FROM walk JOIN edge ON source = id AND label = 'flows'
    ), reached AS (SELECT id, min(hops) AS hops FROM walk WHERE hops > 0 GROUP BY id)"""
BY_LEVEL = """
    WITH RECURSIVE walk (ids, hops) AS (
      SELECT ARRAY[id], 0 FROM entity WHERE guid = %s::uuid
      UNION ALL
      SELECT ARRAY(SELECT DISTINCT target FROM edge WHERE source = ANY (ids) AND label = 'flows'),
             hops + 1
      FROM walk WHERE ids <> '{}'
    ), reached AS (
      SELECT id, min(hops) AS hops FROM walk, unnest(ids) AS id WHERE hops > 0 GROUP BY id)"""

# The planner cannot know how much is reached, so it is also told how to join.
AS_PLANNED = "reached JOIN entity USING (id)"
BY_LOOKUP = "reached, LATERAL (SELECT {} FROM entity WHERE id = reached.id OFFSET 0) AS found"
BY_LIST = "entity WHERE id = ANY (ARRAY(SELECT id FROM reached))"

STORED = "guid, type_name, qualified_name, name, status"
COLUMNS = """guid, type_name, qualified_name, name, (hops + 1) / 2 AS depth,
             type_name = 'Process' AS is_process, false AS has_more, status"""


class Shape(NamedTuple):
    """What is asked of a walk, and the queries that answer it."""

    name: str
    ours: str
    theirs: list[str]


ROWS = Shape(
    "rows",
    "SELECT * FROM metagraph.downstream(%s::uuid)",
    [
        f"{walk} SELECT {COLUMNS} FROM {join}"
        for walk in (BY_ROW_WITH_HOPS, BY_LEVEL)
        for join in (AS_PLANNED, BY_LOOKUP.format(STORED))
    ],
)
GUIDS = Shape(
    "guids",
    "SELECT guid FROM metagraph.downstream(%s::uuid)",
    [
        f"{walk} SELECT guid FROM {join}"
        for walk in (BY_ROW, BY_LEVEL)
        for join in (AS_PLANNED, BY_LOOKUP.format("guid"), BY_LIST)
    ],
)
COUNT = Shape(
    "count",
    "SELECT count(*) FROM metagraph.downstream(%s::uuid)",
    [f"{walk} SELECT count(*) FROM reached" for walk in (BY_ROW, BY_LEVEL)],
)

# What a user would write who wants no more than that.
GUIDS_BY_ARRAY = GUIDS._replace(
    name="guids by array", ours="SELECT unnest(metagraph.downstream_guids(%s::uuid))"
)
COUNT_BY_ARRAY = COUNT._replace(
    name="count by array", ours="SELECT cardinality(metagraph.downstream_guids(%s::uuid))"
)
