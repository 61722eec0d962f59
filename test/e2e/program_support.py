"""Runs the command line."""

import json
import subprocess

from support import PATIENCE

from scripts.gateway import PROGRAM


class Program:
    def __init__(self, environment):
        self.environment = environment

    def run(self, *words, **options):
        return subprocess.run(
            [PROGRAM, *words],
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=False,
            **options,
        )

    def text(self, *words, **options):
        done = self.run(*words, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *words):
        return json.loads(self.text(*words, "--json"))
