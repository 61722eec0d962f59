"""A private PostgreSQL with the staged extension, for tests and benchmarks. Wraps server.sh."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def pg_config(option: str) -> str:
    """What the selected server's pg_config prints for an option such as "--bindir"."""
    program = os.environ.get("PG_CONFIG", "pg_config")
    return subprocess.check_output([program, option], text=True).strip()


def run_tool(program: str, *arguments: str | Path, **options: Any) -> str:
    """Runs one of the selected server's programs, and returns what it printed."""
    command = [Path(pg_config("--bindir"), program), *arguments]
    output: str = subprocess.check_output(command, text=True, **options)
    return output


class Cluster:
    """The server in build/servers/`name`. A `with` block starts it empty and stops it after.

    Each of pytest's parallel workers adds its own name to that.
    Changes to `settings` apply at the next start. The data and the log stay for inspection.
    """

    def __init__(
        self,
        name: str,
        settings: Mapping[str, str | int] | None = None,
        other_pg_config: str | None = None,
    ) -> None:
        self.name = name = name + os.environ.get("PYTEST_XDIST_WORKER", "")
        self.variables = {"PG_CONFIG": other_pg_config} if other_pg_config else {}
        self.settings = dict(settings or {})
        self.log = ROOT / "build/servers" / name / "log"
        self.data = self.log.with_name("data")

    def __enter__(self) -> "Cluster":
        self._run("remove")
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop(immediate=True)

    def start(self) -> None:
        self._run("start", *(f"{key}={value}" for key, value in self.settings.items()))

    def stop(self, *, immediate: bool = False) -> None:
        """An immediate stop is a crash: the next start recovers from the WAL."""
        self._run("stop", "immediate" if immediate else "fast")

    def restart(self) -> None:
        self.stop()
        self.start()

    def demand_passwords(self, group: str) -> None:
        """Members of `group` must give a password once the server reloads. Others are trusted."""
        rules = self.data / "pg_hba.conf"
        rules.write_text(f"local all +{group} scram-sha-256\n{rules.read_text()}")

    def environment(self) -> dict[str, str]:
        """This process's environment, with libpq's variables pointing at the server."""
        pairs = (pair.split("=") for pair in self._run("dsn").split())
        return os.environ | {f"PG{key.upper()}": value for key, value in pairs}

    def host(self) -> str:
        """The folder of its socket."""
        return self.environment()["PGHOST"]

    def dsn(self, database: str = "postgres", user: str = "postgres") -> str:
        """A libpq connection string. It stays valid across restarts."""
        return f"{self._run('dsn')} dbname={_quote(database)} user={_quote(user)}"

    def execute(self, *statements: str, database: str = "postgres", quiet: bool = False) -> str:
        """Runs each in a transaction of its own, and returns their rows. It needs no driver.

        With `quiet`, the server's messages go only into the exception.
        """
        commands = (f"-c{each}" for each in statements)
        options = ["-XqAt", "-vON_ERROR_STOP=1", "-d", self.dsn(database), *commands]
        return run_tool("psql", *options, stderr=subprocess.PIPE if quiet else None)

    def run(self, program: str, *arguments: str) -> str:
        """Runs one of the server's programs as its user, in the folder that holds "data"."""
        return self._run("run", program, *arguments)

    def _run(self, action: str, *arguments: str) -> str:
        command = [str(ROOT / "scripts/server.sh"), action, self.name, *arguments]
        return subprocess.check_output(command, text=True, env=os.environ | self.variables).strip()


def other_server(major: int) -> str:
    """The pg_config of conda-forge's PostgreSQL, for which the extension is then built."""
    script = ROOT / "scripts/other-server.sh"
    return subprocess.check_output([script, str(major)], text=True).strip()


def _quote(value: str) -> str:
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
