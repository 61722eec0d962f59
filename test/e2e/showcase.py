"""The tenant of showcase.sql, and a call of every function and view that works on it."""

from dataclasses import dataclass
from pathlib import Path

import psycopg
from support import value, wait_for

LEVELS = ["none", "read", "write", "admin", "superuser"]
ROLES = {"none": "showcase_stranger", "read": "showcase_reader", "write": "showcase_writer"}
ROLES |= {"admin": "showcase_admin", "superuser": "postgres"}
# A writer from whom a policy hides what is tagged Secret.
OUTSIDER = "showcase_outsider"


def create_roles(db):
    for role in [*ROLES.values(), OUTSIDER]:
        if not value(db, "SELECT true FROM pg_roles WHERE rolname = %s", role):
            db.execute(f"CREATE ROLE {role} LOGIN")


def build(db):
    create_roles(db)
    db.execute(Path(__file__).with_suffix(".sql").read_text())
    db.execute("SELECT metagraph.maintain()")


def guids_of(db, **names):
    query = """SELECT guid FROM metagraph.entities WHERE qualified_name = %(name)s
               UNION ALL SELECT guid FROM metagraph.relationships
               WHERE from_qualified_name || '>' || to_qualified_name = %(name)s"""
    return {key: str(db.execute(query, {"name": n}).fetchone()[0]) for key, n in names.items()}


def change_of(db, name):
    query = "SELECT min(change_id) FROM metagraph.feed(0, NULL) WHERE qualified_name = %s"
    return str(value(db, query, name))


def subjects(db):
    """What the placeholders of CALLS stand for."""
    purge = value(db, "SELECT metagraph.admin_audit()")
    return guids_of(
        db,
        table="sales.orders",
        column="sales.orders.email",
        report="revenue",
        spare="sales.returns",
        deleted="dropped",
        term="Lead@Business",
        customer="Customer@Business",
        glossary="Business",
        job="sum@etl",
        edge="predict>revenue",
    ) | {
        "name": "sales.orders",
        "term_name": "Customer",
        "change": change_of(db, "synced"),
        "purge": next(each["guid"] for each in purge if each["operation"] == "PURGE"),
    }


def secret_subjects(db):
    """The same, with what the outsider may not see."""
    return (
        subjects(db)
        | guids_of(
            db,
            table="sales.secret_pay",
            column="sales.orders.secret_card",
            report="secret_sum",
            spare="sales.secret_pay",
            deleted="secret_dropped",
            term="secret_term@Business",
            customer="secret_term@Business",
            job="secret_sum",
            edge="secret_sum>revenue",
        )
        | {"name": "sales.secret_pay", "term_name": "secret_term"}
        | {"change": change_of(db, "sales.secret_pay")}
    )


@dataclass(frozen=True)
class Call:
    level: str  # The least that may make it.
    writes: bool
    text: str  # Statements without "SELECT * FROM metagraph.", in which <key> is a placeholder.

    def statements(self, subjects):
        text = self.text
        for key, subject in subjects.items():
            text = text.replace(f"<{key}>", subject)
        return [f"SELECT * FROM metagraph.{each}" for each in text.split("; ")]

    def answer(self, connection, subjects):
        """The rows of its last statement."""
        return [connection.execute(each).fetchall() for each in self.statements(subjects)][-1]

    def try_out(self, connection, subjects):
        """Its answer or its error. It is rolled back."""
        try:
            with connection.transaction(force_rollback=True):
                return self.answer(connection, subjects)
        except psycopg.Error as error:
            assert not connection.broken, f"{self.text} ended the connection"
            return error


def read_calls():
    calls = []
    for line in Path(__file__).with_name("showcase_calls.txt").read_text().splitlines():
        if line.startswith("["):
            level, kind = line.strip("[]").split()
        elif line.startswith(" "):
            calls[-1] = Call(level, kind == "writes", calls[-1].text + line)
        elif line and not line.startswith("#"):
            calls.append(Call(level, kind == "writes", line))
    return calls


CALLS = read_calls()
READS = [call for call in CALLS if not call.writes]

# The answers of these depend on the time, the worker or the sizes of tables.
CHANGING = ("maintenance", "shards", "tenant_status", "metrics", "export", "tenants", "table_size")
STEADY = [call for call in READS if not call.text.startswith(CHANGING)]


def answers(db, subjects, calls=STEADY):
    """By role and call: the rows as JSON, or the SQLSTATE. So they show levels and policies too."""
    found = {}
    for role in (ROLES["admin"], ROLES["read"], OUTSIDER, ROLES["none"]):
        for call in calls:
            (statement,) = call.statements(subjects)
            try:
                with db.transaction(force_rollback=True):
                    db.execute(f"SET LOCAL ROLE {role}; SET LOCAL TIME ZONE UTC")
                    rows = db.execute(
                        f"SELECT to_jsonb(answer) FROM ({statement}) answer"
                    ).fetchall()
                    found[f"{role}: {call.text}"] = sorted((row for (row,) in rows), key=str)
            except psycopg.errors.InsufficientPrivilege as error:
                found[f"{role}: {call.text}"] = error.sqlstate
    return found


def assert_in_working_order(db, subjects, skipped=()):
    """Every write works, the worker goes on with the feed, and nothing is damaged."""
    for call in CALLS:
        if call.writes and call.level != "superuser" and not any(s in call.text for s in skipped):
            assert isinstance(outcome := call.try_out(db, subjects), list), (
                f"{call.text}: {outcome}"
            )
    last = value(db, "SELECT max(position) FROM metagraph.feed(0, NULL)")
    db.execute("SELECT metagraph.link('afterwards')")
    query = "SELECT qualified_name FROM metagraph.feed(%s)"
    assert wait_for(lambda: db.execute(query, [last]).fetchall(), "the worker") == [("afterwards",)]
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []
