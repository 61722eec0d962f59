"""Starts the Java of clients/janusgraph, for its tests and its benchmark."""

import os
import subprocess
from functools import cache

from scripts.cluster import ROOT

BUILD = ROOT / "build/janusgraph"


@cache
def class_path() -> str:
    """Built on demand, so that other tests and measures run without Maven's downloads."""
    subprocess.run([ROOT / "scripts/build.sh", "janusgraph"], check=True)
    folders = [BUILD / "classes", ROOT / "clients/janusgraph/test", BUILD / "lib/*"]
    return os.pathsep.join(map(str, folders))


def java(*arguments: str) -> list[str]:
    """The command that runs a class with the back end, its tests and their libraries."""
    return ["java", "-cp", class_path(), *arguments]
