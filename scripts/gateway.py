"""A private `metagraph serve` on a free port, for tests and benchmarks."""

import re
import subprocess
import time
from pathlib import Path

from scripts.cluster import ROOT

PROGRAM = ROOT / "build/metagraph"


class Gateway:
    """A `with` block starts it and stops it after. What it logs goes to the file `log`."""

    def __init__(self, dsn: str, log: Path, *options: str | Path) -> None:
        self.log = log
        self.url = ""
        self._command = [PROGRAM, "serve", "--db", dsn, "--listen", "127.0.0.1:0", *options]

    def __enter__(self) -> "Gateway":
        with self.log.open("w") as log:
            self.process = subprocess.Popen(self._command, stderr=log)
        while not (found := re.search(r"listening on (\S+)\n", self.log.read_text())):
            if self.process.poll() is not None:
                raise RuntimeError(self.log.read_text())
            time.sleep(0.005)
        self.url = found[1]
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        if self.process.wait() != 0:
            raise RuntimeError(f"it ended with {self.process.returncode}: {self.log.read_text()}")
