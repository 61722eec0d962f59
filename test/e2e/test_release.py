"""Installs metagraph as its users do, and runs the README's example on that.

The builds get the flags of scripts/build.sh, so that ccache has their objects. The long forms
build with the flags that a user gets.
"""

import re
import socket
import zipfile
from pathlib import Path

import pytest
import requests
from release_support import sandbox, shell
from support import PATIENCE

from scripts.cluster import ROOT, pg_config

DEBIAN_SERVER = re.fullmatch(r"/usr/lib/postgresql/(\d+)/bin", pg_config("--bindir"))
MAJOR = DEBIAN_SERVER and DEBIAN_SERVER[1]
PG_CONFIG = f"export PG_CONFIG={pg_config('--bindir')}/pg_config"
FORMS = ["cached", pytest.param("plain", marks=pytest.mark.long)]

pytestmark = pytest.mark.skipif(not DEBIAN_SERVER, reason="it needs a PostgreSQL from apt")

# The inode cache saves hashing the precompiled header for each file, which takes minutes in all.
CACHED = """source scripts/compiler-settings.sh
            export CCACHE_INODECACHE=1 CCACHE_TEMPDIR=$PWD/../ccache
            export EXTRA_CXXFLAGS=$extension_flags"""

# ccache's keys hold relative paths, and scripts/build.sh compiles two folders below the sources.
# This gives the same paths to a build among the sources, through links two folders above them.
COMPILER = r"""#!/bin/bash
set -- "${@/#-I.\//-I../../}"
[[ ${!#} != src/*.cpp ]] || set -- "${@:1:$#-1}" "../../${!#}"
exec ccache g++ "$@"
"""


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """A repository of the checkout's files as they are now, without those that git ignores."""
    folder = tmp_path_factory.mktemp("origin")
    shell(
        f"""git init --quiet --bare
            export GIT_DIR=$PWD GIT_WORK_TREE='{ROOT}'
            git add --all
            git -c user.name=test -c user.email=test@example.org -c commit.gpgSign=false \
              commit --quiet --no-verify --message=Snapshot""",
        folder,
    )
    return folder


@pytest.fixture
def machine(tmp_path, origin):
    cache = Path(shell("ccache --get-config cache_dir", ROOT).strip())
    cache.mkdir(parents=True, exist_ok=True)
    (tmp_path / "out").mkdir()
    with sandbox(tmp_path / "machine", origin, cache, tmp_path / "out") as running:
        yield running


def psql(machine, sql, *options):
    command = ["runuser", "-u", "postgres", "--", "psql", "-Xq", "-vON_ERROR_STOP=1", *options]
    return machine.run(f"{' '.join(command)} << 'SQL'\n{sql}\nSQL")


def start_server(machine):
    """A cluster as Debian makes it, but for its port, which it returns."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    machine.run(f"""
        install -d -o postgres /run/postgresql
        pg_createcluster {MAJOR} release --start --port {port} --locale C.UTF-8 \
          --datadir /tmp/data -- --no-sync""")
    offered = "SELECT count(*) FROM pg_available_extensions WHERE name = 'metagraph'"
    assert psql(machine, offered, "-At") == "0\n"
    return port


def check_readme_example(machine):
    readme = (ROOT / "README.md").read_text()
    sql, shown = re.search(r"```sql\n(.*?)```\s*```\w*\n(.*?)```", readme, re.DOTALL).groups()
    assert "metagraph.downstream" in sql
    assert " ".join(shown.split()) in " ".join(psql(machine, sql).split())


@pytest.mark.parametrize("form", FORMS)
def test_a_clone_builds_and_installs_without_node(form, machine, origin):
    start_server(machine)
    machine.run(f"""
        rm -f $(type -aP node nodejs npm npx)
        git clone --quiet file://{origin} /tmp/home/metagraph
        ln -s home/metagraph/src home/metagraph/include /tmp
        cat > /tmp/compiler << 'SCRIPT'\n{COMPILER}SCRIPT
        chmod +x /tmp/compiler""")
    assert machine.run("type -aP node nodejs npm npx || true") == ""

    cached = f"{CACHED} MAKEFLAGS=CXX=/tmp/compiler"
    changes = machine.run(
        f"""{PG_CONFIG}
            {cached if form == "cached" else ""}
            (make -j"$(nproc)" && make install) >&2
            git status --porcelain""",
        "/tmp/home/metagraph",
    )
    assert changes == ""
    machine.run("rm -r /tmp/home")
    check_readme_example(machine)


def make_packages(form, origin, folder):
    cached = f"""{CACHED} DEB_CXXFLAGS_SET=$program_flags DEB_CPPFLAGS_SET=
                 export DEB_BUILD_OPTIONS=noautodbgsym DPKG_DEB_COMPRESSOR_TYPE=none
                 export npm_config_prefer_offline=true"""
    shell(
        f"""git clone --quiet file://{origin} clone
            cd clone
            {PG_CONFIG}
            {cached if form == "cached" else ""}
            make package
            mv build/package/* ../out
            rm -r ../clone""",
        folder,
    )


def as_systemd_would(machine, name):
    """The command that starts a service as its unit says, since no systemd runs here."""
    unit = machine.run(f"cat /lib/systemd/system/metagraph-{name}.service")
    service = dict(re.findall(r"^(\w+)=(.*)", unit, re.MULTILINE))
    return f"""OPTIONS=; set -a; source {service["EnvironmentFile"]}
               exec setpriv --reuid {service["User"]} --regid {service["User"]} --init-groups \
                 {service["ExecStart"]}"""


def check_services(machine, port):
    # Until they are configured, they end with the status after which systemd does not restart.
    for name in ("gateway", "kafka"):
        assert machine.run(f"({as_systemd_would(machine, name)}) || echo $?") == "2\n"

    machine.run(f"""printf '%s\\n' PGPORT={port} PGDATABASE=postgres \
                      'OPTIONS="--listen 127.0.0.1:0"' >> /etc/metagraph/gateway.env""")
    psql(
        machine,
        """CREATE ROLE steward LOGIN PASSWORD 'secret';
           SELECT metagraph.grant_tenant('default', 'steward', 'read')""",
    )
    url = machine.run(f"""
        ({as_systemd_would(machine, "gateway")}) &> /tmp/log &
        until grep -soP 'listening on \\K\\S+' /tmp/log; do
          kill -0 $! || {{ cat /tmp/log; exit 1; }}
          sleep 0.05
        done""").strip()

    found = requests.get(
        f"{url}/api/atlas/v2/search/basic?query=orders",
        auth=("steward", "secret"),
        timeout=PATIENCE,
    )
    assert [each["attributes"]["name"] for each in found.json()["entities"]] == ["orders"]
    assert "app/app.js" in requests.get(url, timeout=PATIENCE).text
    notices = requests.get(f"{url}/app/licences.txt", timeout=PATIENCE).content.decode()
    assert "== react " in notices
    assert machine.run("cat /usr/share/doc/metagraph/licences.txt").split() == notices.split()


@pytest.mark.parametrize("form", FORMS)
def test_the_packages_install_serve_and_go(form, machine, origin, tmp_path):
    make_packages(form, origin, tmp_path)
    (archive,) = (tmp_path / "out").glob("*.zip")
    with zipfile.ZipFile(archive) as files:
        assert files.read(f"{archive.stem}/META.json") == (ROOT / "META.json").read_bytes()

    port = start_server(machine)
    # A container's dpkg may be set to leave out manuals.
    machine.run("dpkg --install --no-triggers --path-include='*' *.deb", tmp_path / "out")
    check_readme_example(machine)
    assert f"metagraph-{machine.run('/usr/bin/metagraph --version')}" == f"{archive.stem}\n"
    assert "revenue@prod" in machine.run(
        f"PGPORT={port} runuser -u postgres -- metagraph lineage DataSet:orders@prod"
    )
    check_services(machine, port)

    units = "/lib/systemd/system/metagraph-{gateway,kafka}.service"
    assert machine.run("find /etc/systemd -name 'metagraph*'") == ""
    assert machine.run("stat -c %a /etc/metagraph/kafka.env") == "600\n"
    assert "metagraph" not in machine.run(f"systemd-analyze verify --man=no {units} 2>&1")
    assert "deb-systemd-invoke stop" in machine.run("cat /var/lib/dpkg/info/metagraph.prerm")
    assert ".SS metagraph serve" in machine.run("zcat /usr/share/man/man1/metagraph.1.gz")
    assert "-F _metagraph" in machine.run(
        "source /usr/share/bash-completion/completions/metagraph; complete -p metagraph"
    )

    machine.run(f"dpkg --purge --no-triggers metagraph postgresql-{MAJOR}-metagraph")
    left = "find /etc /usr/bin /usr/share/doc /usr/{lib,share}/postgresql -name '*metagraph*'"
    assert machine.run(left) == ""
