"""Whatever a function is given, and whatever the cells hold, the worst outcome is an error."""

import json
import os
import random
import re
from contextlib import suppress
from dataclasses import replace

import psycopg
import pytest
import showcase
from psycopg import errors, sql
from showcase import CALLS, OUTSIDER, ROLES
from support import PATIENCE, quick_and_long, value

SEED = int(os.environ.get("METAGRAPH_RANDOM_SEED", 1))
LITERAL = re.compile(r"'([^']*)'")
TEXTS = ["", " ", "*", "-1", "%", "\\", '"', "(", "[", "a.b@c", "ß\u0130\U0001f600", "x" * 5000]
TEXTS += ["array<map<string,report>>", "1e400", "null", "DataSet", "__guid", "2020-01-01"]
SCALARS = [None, True, 0, -1, 2**31, -(2**63), 10**30, 1.5, 1e308]
SIMPLE_VALUES = {
    "boolean": ["t", "f"],
    "integer": ["0", "1", "2", "-1", "257", str(2**31 - 1), str(-(2**31))],
    "bigint": ["0", "1", "20", "-1", str(2**63 - 1), str(-(2**63))],
    "double precision": ["0", "50", "-1", "NaN", "Infinity"],
    "timestamp with time zone": ["now", "infinity", "-infinity", "4713-01-01 BC", "294276-01-01"],
    "interval": ["0", "-1 day", "1 day", "178000000 years"],
    "regclass": ["app.people", "app.directory", "app.people_pkey", "pg_class", "0", "4000000000"],
    "oid": ["0", "3118", "1249"],
    "bytea": ["", "\\x00", "\\xff", "configuration", "symbols"],
    "bigint[]": ["{}", "{1}", "{NULL}", "{{1},{2}}"],
    "bytea[]": ["{}", "{a}", "{a,b}", "{NULL}", "{{a},{b}}"],
}
FUNCTIONS = """
    SELECT proname, proargtypes::regtype[]::text[], pronargdefaults FROM pg_proc
    WHERE pronamespace = 'metagraph'::regnamespace
      AND prorettype NOT IN ('fdw_handler'::regtype, 'event_trigger'::regtype) ORDER BY oid"""


def parts_of(document):
    """Each container with each of its keys."""
    keys = range(len(document)) if isinstance(document, list) else document
    for key in list(keys) if isinstance(document, dict | list) else []:
        yield document, key
        yield from parts_of(document[key])


class Spoiler:
    """Makes input out of pieces of good input, so that it gets past the first checks."""

    def __init__(self, db, subjects):
        self.chance = random.Random(SEED)
        self.guids = [each for each in subjects.values() if each.count("-") == 4]
        statements = [each for call in CALLS for each in call.statements(subjects)]
        literals = sorted({text for each in statements for text in LITERAL.findall(each)})
        self.texts = TEXTS + [text for text in literals if not text.startswith(("{", "["))]
        self.documents = [each for each in map(self.parse, literals) if each]
        self.documents += db.execute(
            """SELECT metagraph.get(%(table)s), metagraph.get_types('{"name": "report"}'),
                      metagraph.get_types('{"name": "hive_table_columns"}'),
                      metagraph.get_relationship(%(edge)s) -> 'relationship',
                      metagraph.glossary_get('term', %(customer)s)""",
            subjects,
        ).fetchone()
        self.parts = [(key, owner[key]) for each in self.documents for owner, key in parts_of(each)]

    @staticmethod
    def parse(text):
        try:
            return json.loads(text) if text.startswith(("{", "[")) else None
        except ValueError:
            return None

    def text(self, text=None):
        text = self.chance.choice(self.texts) if text is None else text
        start, end = sorted(self.chance.randint(0, len(text)) for _ in range(2))
        other = self.chance.choice(self.texts)
        return self.chance.choice(
            [other, text[:start] + other + text[end:], text[:end] + text[start:]]
        )

    def part(self):
        part = self.chance.choice(
            [self.chance.choice(each) for each in (SCALARS, self.texts, self.guids)]
            + [self.chance.choice(self.parts)[1], [], {}]
        )
        return json.loads(json.dumps(self.chance.choice([part, part, part, [part], [part, part]])))

    def document(self, document):
        box = [json.loads(json.dumps(document))]
        for _ in range(self.chance.randint(1, 3)):
            owner, key = self.chance.choice(list(parts_of(box)))
            action = self.chance.choice(["replace", "replace", "remove", "add"])
            if action == "remove" and owner is not box:
                del owner[key]
            elif action == "add" and isinstance(owner, dict):
                name, part = self.chance.choice(self.parts)
                owner[str(name)] = self.chance.choice([json.loads(json.dumps(part)), self.part()])
            else:
                owner[key] = self.part()
        return json.dumps(box[0])

    def literal(self, text):
        if document := self.parse(text):
            return self.document(document)
        return self.chance.choice(self.guids) if text in self.guids else self.text(text)

    def argument(self, kind):
        if self.chance.random() < 0.1:
            return None
        if kind in SIMPLE_VALUES:
            return self.chance.choice(SIMPLE_VALUES[kind])
        if kind.endswith("[]"):
            return [self.argument(kind[:-2]) for _ in range(self.chance.randrange(3))]
        if kind == "jsonb":
            return self.document(self.chance.choice(self.documents))
        return self.chance.choice({"uuid": self.guids, "text": self.texts}[kind])


@pytest.fixture
def subjects(db):
    showcase.build(db)
    return showcase.subjects(db)


def open_as(connect, role):
    connection = connect()
    connection.execute(f"""SET statement_timeout = '{PATIENCE}s'; SET log_min_messages = fatal;
                           SET client_min_messages = error; SET ROLE {role}""")
    return connection


def check(outcome, statement):
    """Bad input is no internal error."""
    is_internal = isinstance(outcome, psycopg.Error) and (outcome.sqlstate or "").startswith(
        ("XX", "57")
    )
    assert not is_internal, f"{statement}: {outcome}"


@quick_and_long("rounds", 12, 300)
def test_spoilt_arguments(db, connect, subjects, rounds):
    spoiler, accepted = Spoiler(db, subjects), 0
    callers = [open_as(connect, role) for role in (ROLES["admin"], OUTSIDER)]
    for _ in range(rounds):
        for call in CALLS:
            text = "; ".join(call.statements(subjects)).replace("SELECT * FROM metagraph.", "")
            if literals := list(LITERAL.finditer(text)):
                chosen = spoiler.chance.choice(literals)
                spoilt = text[: chosen.start(1)] + spoiler.literal(chosen[1]).replace("'", "''")
                spoilt = replace(call, text=spoilt + text[chosen.end(1) :])
                caller = callers[call.level != "admin" and spoiler.chance.random() < 0.3]
                outcome = spoilt.try_out(caller, {})
                check(outcome, spoilt.text)
                accepted += isinstance(outcome, list)
    assert accepted > 10 * rounds


@quick_and_long("rounds", 10, 300)
def test_random_arguments_for_every_function(db, connect, subjects, rounds):
    spoiler, admin = Spoiler(db, subjects), open_as(connect, ROLES["admin"])
    for name, kinds, defaults in db.execute(FUNCTIONS).fetchall():
        for _ in range(rounds):
            # A random tenant would end nearly every call.
            count = len(kinds) - spoiler.chance.randint(min(defaults, 1), defaults)
            arguments = [
                f"{sql.quote(spoiler.argument(kind), admin)}::{kind}" for kind in kinds[:count]
            ]
            call = showcase.Call("admin", True, f"{name}({', '.join(arguments)})")
            check(call.try_out(admin, {}), call.text)


def damage(db, chance, cells):
    table, key, column, stored = chance.choice(cells)
    other = chance.choice(cells)
    where = sql.SQL("WHERE (g_key, g_column) = ({}, {})").format(key, column).as_string(db)

    def spoil(data):
        at, byte = (
            chance.randint(0, len(data)),
            chance.choice([0, 1, 2, 127, 255, chance.randrange(256)]),
        )
        kept = data[at + 1 :]
        return chance.choice(
            [data[:at], data[:at] + bytes([byte]) + kept, data[:at] + b"\xff" * 9 + kept]
        )

    field, new = chance.choice(
        [("g_value", spoil(stored))] * 4
        + [("g_value", other[3]), ("g_column", spoil(column) + b"!"), (None, None)]
        + [("id", chance.choice([-1, 0, 1, 20, 2**62]))]
    )
    change = (
        f"UPDATE {table} SET {field} = {sql.quote(new, db)}" if field else f"DELETE FROM {table}"
    )
    db.execute(f"{change} {where}")
    return f"{change} {where}"


@quick_and_long("rounds", 12, 300)
def test_damaged_cells(db, connect, subjects, rounds):
    tables = ["edgestore_0", "edgestore_1", "graphindex_0", "graphindex_1", "tx_log"]
    query = "SELECT 'metagraph_default.{0}', g_key, g_column, g_value FROM metagraph_default.{0}"
    cells = [row for t in [*tables, "system_properties"] for row in db.execute(query.format(t))]
    # Damaged types end every call at once, and most cells are theirs.
    of_entities = [cell for cell in cells if "edge" not in cell[0] or len(cell[1]) == 16]
    of_entities = [cell for cell in of_entities if "system" not in cell[0]]
    chance, victim, noticed = random.Random(SEED), open_as(connect, "postgres"), 0
    for _ in range(rounds):
        with victim.transaction(force_rollback=True):
            pool, count = (cells, 2) if chance.random() < 0.2 else (of_entities, 12)
            changes = [damage(victim, chance, pool) for _ in range(count)]
            victim.execute("""
                UPDATE metagraph_default.system_properties
                SET g_value = uuid_send(gen_random_uuid())
                WHERE g_key = 'configuration' AND g_column IN ('types', 'policies')""")
            victim.execute(f"SET LOCAL ROLE {chance.choice([ROLES['admin'], OUTSIDER])}")
            print(*changes, sep=";\n", end=";\n\n")
            for call in CALLS:
                with suppress(UnicodeDecodeError):  # Damaged text is returned as it is.
                    outcome = call.try_out(victim, subjects)
                    assert not isinstance(outcome, errors.QueryCanceled), call.text
                    noticed += isinstance(outcome, errors.DataCorrupted)
    assert noticed > rounds
    assert value(victim, "SELECT count(*) FROM metagraph.verify()") == 0
