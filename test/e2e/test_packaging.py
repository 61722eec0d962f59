"""What a packager relies on: the library's symbols and the version."""

import json
import re
import subprocess

from scripts.cluster import ROOT, pg_config


def test_the_library_exports_only_entry_points():
    library = ROOT / f"build/stage{pg_config('--pkglibdir')}/metagraph.so"
    listing = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    exported = {line.split()[-1] for line in listing.splitlines()}
    functions = {name.removeprefix("pg_finfo_") for name in exported if "pg_finfo_" in name}

    assert functions
    assert functions | {"Pg_magic_func"} <= exported
    others = exported - functions - {f"pg_finfo_{name}" for name in functions}
    # A background worker's main function is the one entry point without a pg_finfo record.
    allowed = re.compile(r"Pg_magic_func|_PG_init|metagraph_\w+_main")
    assert [name for name in others if not allowed.fullmatch(name)] == []


def test_the_versions_agree(db):
    meta = json.loads((ROOT / "META.json").read_text())
    control = (ROOT / "metagraph.control").read_text()
    version = re.search(r"^default_version = '(.+)'", control, re.MULTILINE)[1]
    installed = db.execute("SELECT extversion FROM pg_extension WHERE extname = 'metagraph'")

    assert meta["version"] == version
    assert meta["provides"]["metagraph"]["version"] == version
    assert installed.fetchone() == (version,)
