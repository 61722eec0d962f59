"""An error, a failed allocation or a cancel at any step of any call leaves a connection sound."""

import random
import subprocess

import psycopg
import pytest
import showcase
from psycopg import errors
from showcase import CALLS, OUTSIDER, ROLES, STEADY
from support import quick_and_long, value

from scripts.cluster import ROOT, Cluster

# With statements in place of direct access, each call of the store is at least one.
KINDS = {
    "statement": ("off", errors.IoError),
    "allocation": ("on", errors.OutOfMemory),
    "cancel": ("on", errors.QueryCanceled),
}
SETUP = """
    CREATE FUNCTION injected() RETURNS bigint LANGUAGE c AS 'faults', 'faults_injected';
    CREATE FUNCTION live_bytes() RETURNS bigint LANGUAGE c AS 'faults', 'faults_live_bytes'"""
STATE = "SELECT injected(), current_user::text, current_setting('search_path')"
MEMORY = """SELECT live_bytes() + sum(used_bytes) FROM pg_backend_memory_contexts
            WHERE name <> 'CacheMemoryContext'"""


@pytest.fixture(scope="module")
def cluster():
    subprocess.run([ROOT / "scripts/build.sh", "faults"], check=True)
    server = Cluster("faults", {"fsync": "off"})
    server.variables["PRELOAD"] = "faults.so"
    with server:
        yield server


class Victim:
    def __init__(self, connection, subjects, kind):
        self.connection, self.subjects = connection, subjects
        direct_access, self.error = KINDS[kind]
        connection.execute(f"""LOAD 'faults'; SET faults.kind = {kind};
                               SET metagraph.direct_access = {direct_access};
                               SET client_min_messages = error; SET log_min_messages = fatal""")
        self.injected = 0

    def fails_at(self, call, step, role):
        """False if the call has fewer steps."""
        statements = "; ".join(call.statements(self.subjects))
        try:
            self.connection.execute(f"BEGIN; SET LOCAL faults.countdown = {step}; {statements}")
        except psycopg.Error as error:
            if self.connection.broken or not isinstance(error, self.error):
                pytest.fail(f"{call.text} at {step}: {error}")
        self.connection.execute("ROLLBACK")
        before = self.injected
        self.injected, *session = self.connection.execute(STATE).fetchone()
        assert session == [role, '"$user", public']
        return self.injected > before

    def go_through(self, calls, growth, chance):
        """Each step is up to `growth` times further than the one before."""
        for call in calls:
            # The outsider's calls take the paths of policies.
            role = ROLES[call.level] if call.level == "admin" or chance.random() < 0.5 else OUTSIDER
            role = role if isinstance(self.answer(call, role), list) else "postgres"
            self.connection.execute(f"SET ROLE {role}")
            step = 1
            while self.fails_at(call, step, role):
                step = max(step + 1, round(step * chance.uniform(1, growth)))
            self.connection.execute("RESET ROLE")

    def answer(self, call, role="postgres"):
        with self.connection.transaction(force_rollback=True):
            self.connection.execute(f"SET LOCAL ROLE {role}")
            return call.try_out(self.connection, self.subjects)


@pytest.mark.parametrize("kind", KINDS)
@quick_and_long("growth", 8, 1.1)
def test_a_fault_at_each_step(db, connect, kind, growth):
    showcase.build(db)
    db.execute(SETUP)
    subjects, chance = showcase.subjects(db), random.Random(1)
    calls = [call for call in CALLS if isinstance(call.try_out(db, subjects), list)]
    victim = Victim(connect(), subjects, kind)
    if kind == "statement" and growth < 2:
        growth = 1

    victim.go_through(calls, growth, chance)
    before, injected = value(victim.connection, MEMORY), victim.injected
    victim.go_through(calls, growth, chance)
    grown, injected = value(victim.connection, MEMORY) - before, victim.injected - injected
    print(f"{victim.injected} faults; {grown} bytes more after the last {injected}")

    assert injected > len(calls)
    assert grown < 100_000
    for call in STEADY:
        assert victim.answer(call) == call.try_out(db, subjects), call.text
    victim.connection.execute("SELECT metagraph.link('after')")
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []


@pytest.mark.parametrize("kind", KINDS)
@quick_and_long("growth", 2, 1.02)
def test_a_fault_in_a_connections_first_call(db, connect, kind, growth):
    """That call fills what the connection keeps, of which nothing may stay half made."""
    showcase.build(db)
    db.execute(SETUP)
    subjects, chance, step = showcase.subjects(db), random.Random(1), 1
    call = next(call for call in CALLS if call.text == "downstream('<table>'::uuid)")
    expected = call.answer(db, subjects)
    while True:
        victim = Victim(connect(), subjects, kind)
        if not victim.fails_at(call, step, "postgres"):
            break
        assert victim.answer(call) == expected
        victim.connection.close()
        step = max(step + 1, round(step * chance.uniform(1, growth)))
    assert step > 3
