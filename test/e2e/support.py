"""What tests of many kinds share."""

import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from scripts.cluster import run_tool

# Far more than anything takes, so that only a hang fails on a loaded machine.
PATIENCE = 120


def wait_for(condition, what):
    """Polls until `condition` returns something true, and returns that."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def value(connection, query, *arguments):
    """The first column of the first row, or None if there is no row."""
    row = connection.execute(query, arguments).fetchone()
    return row and row[0]


def quick_and_long(name, quick, long):
    """Runs a test with one amount of work in `make test`, and with another in `make drills`."""
    amounts = [
        pytest.param(quick, id="quick"),
        pytest.param(long, id="long", marks=pytest.mark.long),
    ]
    return pytest.mark.parametrize(name, amounts)


def copy_server(source, target, *options):
    """Makes a base backup of one Cluster the data of another."""
    target.dsn()  # Makes its folder.
    shutil.rmtree(target.data, ignore_errors=True)
    run_tool(
        "pg_basebackup", "--no-sync", "-cfast", "-d", source.dsn(), "-D", target.data, *options
    )
    subprocess.run(["chown", "-R", f"--reference={source.data}", target.data], check=True)
    settings = target.data / "postgresql.conf"
    settings.write_text(settings.read_text().replace(f"/{source.name}/", f"/{target.name}/"))


def cap_memory(connection, megabytes=1280):
    """Lets its backend take only so much more. By default, a quarter more than max_memory."""
    pid = connection.info.backend_pid
    status = Path(f"/proc/{pid}/status").read_text()
    used, user, group = (
        int(re.search(rf"{key}:\s*(\d+)", status)[1]) for key in ("VmData", "Uid", "Gid")
    )
    limit = f"--data={used * 1024 + megabytes * 2**20}:"
    subprocess.run(["prlimit", f"--pid={pid}", limit], user=user, group=group, check=True)
