"""OpenLineage events, a call and a commit for each, beside hand-made tables of the same facts."""

import json
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from typing import Any

from bench.figures import RATE, Figure
from bench.lines import Limit, Line
from bench.rivals import Rivals, in_turns
from bench.session import expect

TARGET = 1000
JOBS = 1000
RUNS = 5
COLUMNS = [f"column_{i}" for i in range(10)]
FACET = {"_producer": "https://example.com/bench", "_schemaURL": "https://example.com/facet.json"}
OURS = "SELECT metagraph.openlineage(%s::jsonb)"
THEIRS = "SELECT public.take_event(%s::jsonb)"

# It only ever adds, and has no order of events, history, tags or search.
BASELINE = """
CREATE TABLE ol_runs (job text PRIMARY KEY, event_time timestamptz, state text, run jsonb);
CREATE TABLE ol_fields (dataset text, name text, type text, PRIMARY KEY (dataset, name));
CREATE TABLE ol_edges (source text, target text, job text, PRIMARY KEY (source, target, job));
CREATE INDEX ON ol_edges (target);
CREATE FUNCTION take_event(e jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO ol_runs
  VALUES (e#>>'{job,name}', (e->>'eventTime')::timestamptz, e->>'eventType', e->'run')
  ON CONFLICT (job) DO UPDATE
  SET (event_time, state, run) = (excluded.event_time, excluded.state, excluded.run);
  INSERT INTO ol_fields SELECT d->>'name', f->>'name', f->>'type'
  FROM jsonb_array_elements((e->'inputs') || (e->'outputs')) d,
       jsonb_array_elements(d#>'{facets,schema,fields}') f
  ON CONFLICT DO NOTHING;
  INSERT INTO ol_edges
  SELECT i->>'name', o->>'name', e#>>'{job,name}'
  FROM jsonb_array_elements(e->'inputs') i, jsonb_array_elements(e->'outputs') o
  UNION ALL
  SELECT concat(i->>'name', '#', i->>'field'), concat(o->>'name', '#', f.key), e#>>'{job,name}'
  FROM jsonb_array_elements(e->'outputs') o, jsonb_each(o#>'{facets,columnLineage,fields}') f,
       jsonb_array_elements(f.value->'inputFields') i
  ON CONFLICT DO NOTHING;
END $$
"""


def name_of(table: int) -> dict[str, str]:
    return {"namespace": "s3://warehouse", "name": f"table_{table}"}


def dataset(table: int, **facets: object) -> dict[str, Any]:
    schema = FACET | {"fields": [{"name": name, "type": "string"} for name in COLUMNS]}
    return {**name_of(table), "facets": {"schema": schema, **facets}}


def events_of_run(job: int, run: int) -> Iterator[str]:
    """A START and a COMPLETE. Each has two earlier tables as inputs, and makes a third."""
    direct = [{"type": "DIRECT", "subtype": "IDENTITY"}]
    lineage = {
        name: {"inputFields": [{**name_of(job + 1), "field": name, "transformations": direct}]}
        for name in COLUMNS
    }
    for second, state in enumerate(["START", "COMPLETE"]):
        yield json.dumps(
            {
                "eventTime": datetime.fromtimestamp(
                    1_700_000_000 + 86_400 * run + 2 * job + second, UTC
                ).isoformat(),
                "eventType": state,
                "run": {"runId": str(uuid.UUID(int=run * JOBS + job))},
                "job": {
                    "namespace": "etl",
                    "name": f"job_{job}",
                    "facets": {"sql": FACET | {"query": f"INSERT INTO table_{job + 2} ..."}},
                },
                "inputs": [dataset(job // 2), dataset(job + 1)],
                "outputs": [dataset(job + 2, columnLineage=FACET | {"fields": lineage})],
            }
        )


def compare(rivals: Rivals, measure: str, events: list[str]) -> Line:
    seconds = in_turns([partial(rivals.time, sql) for sql in (OURS, THEIRS)], events)
    ours, theirs = (Figure.rate(len(events), each) for each in seconds)
    what = f"{len(events):,} OpenLineage events of {measure}"
    return Line(what, RATE, ours, theirs, Limit(TARGET))


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    jobs = max(int(JOBS * scale), 50)
    rivals.run(BASELINE)
    runs = [[e for job in range(jobs) for e in events_of_run(job, run)] for run in range(RUNS)]
    yield compare(rivals, "first runs, which make 22 entities each", runs[0])
    rivals.settle()
    changes = "SELECT count(*) FROM metagraph.feed(0, NULL)"
    before = rivals.value(changes)
    yield compare(rivals, "later runs", [event for run in runs[1:] for event in run])
    rivals.catch_up()
    expect("changes by later runs", rivals.value(changes) - before, 0)
    reached = """SELECT count(*) FROM metagraph.downstream(
                   metagraph.ref('DataSet', 'table_1#column_0@s3://warehouse'))
                 WHERE NOT is_process"""
    expect("columns downstream", rivals.value(reached), jobs)
