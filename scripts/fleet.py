"""Three private servers on loopback, for tenants on several data sources."""

import secrets
import socket
from collections.abc import Mapping
from contextlib import ExitStack

from scripts.cluster import Cluster


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def on_loopback(name: str, settings: Mapping[str, str | int]) -> Cluster:
    return Cluster(name, {**settings, "listen_addresses": "127.0.0.1", "port": free_port()})


def address_of(server: Cluster) -> str:
    """It leaves the user and the database to the client."""
    return f"host=127.0.0.1 port={server.settings['port']}"


class Fleet(ExitStack):
    """A `with` block starts them empty and stops them after.

    Over TCP every role must give a password. That of `postgres` is in the file `passfile`.
    """

    def __init__(self, name: str, settings: Mapping[str, str | int]) -> None:
        super().__init__()
        self.servers = {
            source: on_loopback(f"{name}-{source}", settings)
            for source in ("local", "east", "west")
        }
        self.home = self.servers["local"]
        self.passfile = self.home.log.with_name("pgpass")

    def __enter__(self) -> "Fleet":
        password = secrets.token_hex()
        with ExitStack() as started:
            for server in self.servers.values():
                started.enter_context(server)
                server.execute(f"ALTER ROLE postgres PASSWORD '{password}'")
            self.push(started.pop_all())
        self.passfile.touch(0o600)
        self.passfile.write_text(f"127.0.0.1:*:*:postgres:{password}\n")
        return self

    def run_everywhere(self, statement: str, database: str = "postgres") -> None:
        for server in self.servers.values():
            server.execute(statement, database=database)

    def create_database(self, name: str) -> None:
        """On each, with the extension. Home knows the others."""
        self.run_everywhere(f"CREATE DATABASE {name}")
        self.run_everywhere("CREATE EXTENSION metagraph", name)
        for source in ("east", "west"):
            address = address_of(self.servers[source])
            add = f"SELECT metagraph.add_data_source('{source}', '{address}')"
            self.home.execute(add, database=name)
