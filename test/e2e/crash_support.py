"""Ways to kill a private server."""

import os
import signal
from contextlib import suppress
from pathlib import Path

from support import wait_for


def process_status(pid):
    """Its state and its parent, or None if there is no such process."""
    with suppress(OSError):
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
        return state, int(parent)


def is_dead(pid):
    status = process_status(pid)
    return status is None or status[0] == "Z"


def kill_process(db, pid):
    """The server then ends all connections, `db` among them, and recovers by itself."""
    backend = db.info.backend_pid
    os.kill(pid, signal.SIGKILL)
    wait_for(lambda: is_dead(backend), "the server to notice")


def kill_server(cluster, db):
    """Kills all its processes at once, and starts it again."""
    lock_file = cluster.data / "postmaster.pid"
    postmaster = int(lock_file.read_text().split()[0])
    assert process_status(db.info.backend_pid)[1] == postmaster
    os.kill(postmaster, signal.SIGSTOP)  # So that it neither starts nor reaps a child.
    wait_for(lambda: process_status(postmaster)[0] == "T", "the postmaster to stop")
    children = Path(f"/proc/{postmaster}/task/{postmaster}/children").read_text().split()
    doomed = [*map(int, children), postmaster]
    for pid in doomed:
        os.kill(pid, signal.SIGKILL)
    wait_for(lambda: all(map(is_dead, doomed)), "the server to die")
    lock_file.unlink()  # Where nothing reaps orphans, its pid would still look alive.
    cluster.start()
