"""A table with its columns as one JSON document, on a connection in use and on a new one."""

import random
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from bench import workload
from bench.figures import MILLISECONDS, Figure
from bench.lines import Limit, Line
from bench.rivals import Rivals, in_turns
from bench.session import Session, expect

OUR_GET = "SELECT metagraph.get(%s::uuid)"
THEIR_GET = "SELECT public.get(%s::uuid)"
CALLS = 2000
CONNECTIONS = 50


def outline(document: dict[str, Any]) -> object:
    """What both sides must agree on. Their guids differ."""
    table, columns = document["entity"], document["referredEntities"]
    links = table["relationshipAttributes"]
    return (
        table["attributes"]["qualifiedName"],
        links["db"]["displayText"],
        sorted(columns[each["guid"]]["attributes"]["qualifiedName"] for each in links["columns"]),
    )


def first_call(dsn: str, sql: str, guid: object) -> float:
    """Connecting is not timed. A single call would gain nothing from being prepared."""
    with closing(Session(dsn)) as session:
        return session.timed(sql, guid, prepare=False)[0]


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    tables = max(int(10_000 * scale), 100)
    rivals.upsert(workload.table_documents("t", tables))
    rivals.run_file("baseline_get.sql")
    rivals.settle()
    names = [f"t{number}" for number in random.Random(1).choices(range(tables), k=CALLS)]
    guids = [rivals.guids(name) for name in names]
    columns = sorted(workload.column_name(names[0], i) for i in range(workload.COLUMNS))
    wanted = (workload.table_name(names[0]), "sales", columns)
    for sql, guid in zip((OUR_GET, THEIR_GET), guids[0], strict=True):
        expect(sql, outline(rivals.value(sql, guid)), wanted)

    ours, theirs = in_turns(
        [lambda pair: rivals.time(OUR_GET, pair[0]), lambda pair: rivals.time(THEIR_GET, pair[1])],
        guids,
    )
    what = f"`get` of a table with {workload.COLUMNS} columns"
    yield Line(what, MILLISECONDS, Figure.median(ours), Figure.median(theirs), Limit(0.0005))

    ours, theirs = in_turns(
        [
            lambda pair: first_call(rivals.dsn, OUR_GET, pair[0]),
            lambda pair: first_call(rivals.dsn, THEIR_GET, pair[1]),
        ],
        guids[:CONNECTIONS],
        per_turn=1,
    )
    what = "That `get` as the first call of a connection"
    yield Line(what, MILLISECONDS, Figure.median(ours), Figure.median(theirs), Limit(0.01))
