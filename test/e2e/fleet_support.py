"""A database of one name on three servers, of which the first is home."""

import itertools
import os
from contextlib import ExitStack

import psycopg
from gateway_support import PASSWORD, ROLES, Client
from program_support import Program
from support import value

from scripts.fleet import address_of
from scripts.gateway import Gateway

numbers = itertools.count(1)


class Sites(ExitStack):
    def __init__(self, fleet, folder):
        super().__init__()
        self.fleet, self.folder, self.database = fleet, folder, f"site_{next(numbers)}"
        fleet.create_database(self.database)
        self.url = f"{address_of(fleet.home)} dbname={self.database} user=postgres"
        port = str(fleet.home.settings["port"])
        variables = {"PGHOST": "127.0.0.1", "PGPORT": port, "PGDATABASE": self.database}
        variables |= {"PGUSER": "postgres", "PGPASSFILE": str(fleet.passfile)}
        self.program = Program(os.environ | variables)

    def connect(self, source="local", tenant="default"):
        """A superuser's autocommit connection."""
        dsn = self.fleet.servers[source].dsn(self.database)
        options = f"-c metagraph.tenant={tenant}"
        return self.enter_context(psycopg.connect(dsn, autocommit=True, options=options))

    def create(self, tenant, source, models="base"):
        """With a level for each of the gateway's roles."""
        self.program.text("tenant", "create", tenant, "--on", source, "--models", models)
        with self.connect(source) as owner:
            for role, level in ROLES.items():
                if level:
                    owner.execute(
                        "SELECT metagraph.grant_tenant(%s, %s, %s)", [tenant, role, level]
                    )

    def move(self, tenant, source):
        return self.program.json("tenant", "move", tenant, "--to", source)

    def states(self, tenant):
        """Of its tables, on each server that has some."""
        found = {}
        for source in self.fleet.servers:
            with self.connect(source) as db:
                found[source] = value(
                    db, "SELECT state FROM metagraph.tenant_map WHERE name = %s", tenant
                )
                has_schema = value(
                    db, "SELECT to_regnamespace(%s) IS NOT NULL", f"metagraph_{tenant}"
                )
                assert has_schema == bool(found[source])
        return {source: state for source, state in found.items() if state}

    def serve(self, *options):
        log = self.folder / f"gateway-{next(numbers)}.log"
        return self.enter_context(Gateway(self.url, log, *options))


def client_of(gateway, tenant, role="steward", password=PASSWORD):
    return Client(f"{gateway.url}/tenant/{tenant}", role, password)
