"""A throwaway view of this machine, in which a test may install things as root."""

import os
import re
import subprocess
from contextlib import contextmanager

import pytest

from scripts.cluster import ROOT

# Writes go to memory, apart from those to the shared folders. When standard input closes, the
# namespaces end with all their processes.
SETUP = """
    cd "$1"
    mount -t tmpfs tmpfs .
    cd "$1"
    mkdir changes work root
    mount -t overlay overlay -o lowerdir=/,upperdir=changes,workdir=work root
    mount -t proc proc root/proc
    mount --rbind /dev root/dev
    for empty in /dev/shm /run /tmp /etc/postgresql "$2"; do
      mkdir -p "root$empty" && mount -t tmpfs tmpfs "root$empty"
    done
    for shared in "${@:3}"; do mkdir -p "root$shared" && mount --bind "$shared" "root$shared"; done
    chmod 755 root/run
    exec chroot root sh -c 'echo ready; exec cat'
"""


def shell(script, folder, prefix=()):
    """Runs bash, and gives its standard output."""
    # libpq's variables and make's would lead away from what is installed.
    kept = {name: value for name, value in os.environ.items() if not re.match("PG|MAKE", name)}
    done = subprocess.run(
        [*prefix, "env", "-C", folder, "bash", "-euo", "pipefail", "-c", script],
        env=kept,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


class Sandbox:
    def __init__(self, unshare, root):
        spaces = f"/proc/{unshare.pid}/ns"
        self.prefix = [
            *("nsenter", f"--mount={spaces}/mnt", f"--ipc={spaces}/ipc"),
            *(f"--pid={spaces}/pid_for_children", "chroot", root),
        ]

    def run(self, script, folder="/"):
        return shell(script, folder, self.prefix)


@contextmanager
def sandbox(folder, *shared):
    """The checkout is not there, nor any cluster or installed copy of the extension."""
    folder.mkdir()
    probe = "mount -t tmpfs tmpfs . && grep -w overlay /proc/filesystems"
    rights = subprocess.run(
        ["unshare", "--mount", "sh", "-c", probe], cwd=folder, capture_output=True
    )
    if rights.returncode != 0:
        pytest.skip(f"it needs root's right to mount an overlay: {rights.stderr.decode()}")
    with subprocess.Popen(
        [
            *("unshare", "--mount", "--ipc", "--pid", "--fork", "--kill-child"),
            *("bash", "-ec", SETUP, "-", folder, ROOT, *shared),
        ],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as unshare:
        assert unshare.stdout.readline() == "ready\n", unshare.stderr.read()
        machine = Sandbox(unshare, folder / "root")
        machine.run("rm -f /usr/{lib,share}/postgresql/*/{lib,extension}/metagraph[.-]*")
        yield machine
