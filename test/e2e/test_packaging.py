"""What a packager relies on: the library's symbols, the version, META.json and the man page."""

import json
import re
import subprocess

import psycopg
from support import value

from scripts.cluster import ROOT, Cluster, pg_config
from scripts.gateway import PROGRAM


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
    assert (ROOT / "debian/changelog").read_text().startswith(f"metagraph ({version}) ")


def test_the_meta_file_has_what_pgxn_requires():
    meta = json.loads((ROOT / "META.json").read_text())
    required = {"abstract", "license", "maintainer", "meta-spec", "name", "provides", "version"}
    optional = {"description", "no_index", "prereqs", "release_status", "resources", "tags"}
    provided = meta["provides"][meta["name"]]

    assert required <= meta.keys() <= required | optional
    assert meta["meta-spec"]["version"] == "1.0.0"
    assert re.fullmatch(r"\d+\.\d+\.\d+", meta["version"])
    assert (ROOT / provided["file"]).is_file()
    assert (ROOT / provided["docfile"]).is_file()


def test_the_manual_page_has_every_command_and_option():
    roff = subprocess.check_output([ROOT / "scripts/man-page.sh", PROGRAM], text=True)
    general, *sections = roff.replace("\\-", "-").split("\n.SS ")
    described = dict(section.split("\n", 1) for section in sections) | {"metagraph": general}
    # The completions come from the parser itself, and not from the text of --help.
    script = subprocess.check_output([PROGRAM, "completion", "bash"], text=True)
    commands = dict(re.findall(r"'(metagraph(?: [\w-]+)*)'\) echo '(.*)'", script))

    assert described.keys() == commands.keys()
    for command, words in commands.items():
        inherited = commands.get(command.rpartition(" ")[0], "--help").split()
        options = {word for word in words.split() if word.startswith("--")} - set(inherited)
        items = re.findall(r"^\.TP\n.*?(--[\w-]+)\\fR", described[command], re.MULTILINE)
        assert options <= set(items), command


def test_make_says_what_to_install_without_the_servers_headers():
    done = subprocess.run(
        ["make", "--dry-run", "PG_CONFIG=absent"],
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode != 0
    assert "apt-get install" in done.stderr


def test_the_first_start_of_a_container_lets_its_user_in():
    with Cluster("first-start") as cluster:
        subprocess.run(
            [f"{pg_config('--bindir')}/psql", "-Xq", "-vON_ERROR_STOP=1", cluster.dsn()],
            input=(ROOT / "packaging/first-start.sql").read_bytes(),
            env={"STEWARD_PASSWORD": "it's secret"},
            check=True,
        )
        cluster.demand_passwords("steward")
        cluster.restart()
        with psycopg.connect(cluster.dsn("postgres", "steward"), password="it's secret") as steward:
            assert steward.pgconn.used_password
            assert value(steward, "SELECT level FROM metagraph.tenants") == "admin"
