"""Completion, as a shell does it when someone presses Tab."""

import os
import pty
import shutil
import subprocess

import pytest
from support import PATIENCE

from scripts.gateway import PROGRAM

SHELLS = {"bash": ["bash", "--norc", "-i"], "zsh": ["zsh", "-f", "-i"]}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_and_files(shell, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    (tmp_path / "work").mkdir()
    (tmp_path / "work/model.json").touch()
    typed = [
        f"source <('{PROGRAM}' completion {shell})",
        'metagraph() { echo "$*" >> ~/lines; }',
        "metagraph ten\tcr\tsales --sh\t4",
        "metagraph --json types val\tmod\t",
        "metagraph types create \t",
        "exit",
    ]
    keyboard, terminal = pty.openpty()
    with subprocess.Popen(
        ["setsid", "--ctty", "--wait", *SHELLS[shell]],
        cwd=tmp_path / "work",
        env={"PATH": os.environ["PATH"], "HOME": tmp_path, "TERM": "dumb"},
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
    ) as process:
        os.write(keyboard, "\n".join([*typed, ""]).encode())
        process.wait(PATIENCE)
    screen = os.read(keyboard, 10_000).decode()
    os.close(keyboard)
    os.close(terminal)
    assert (tmp_path / "lines").read_text().splitlines() == [
        "tenant create sales --shards 4",
        "--json types validate model.json",
        "types create model.json",
    ], screen
