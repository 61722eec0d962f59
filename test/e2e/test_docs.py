"""The manual is true: its SQL runs, its links resolve, and its generated parts are current.

Each page's examples run in order, in a new database on a server that preloads metagraph. That has
the extension and the tenant `default`, unless the page creates them, and then what
test/docs/PAGE.sql adds. docs_support.py says how a page shows output.
"""

import re

import psycopg
import pytest
from docs_support import FIXTURES, PAGES, broken_links, examples, run
from showcase import CALLS, LEVELS
from support import value

from scripts import citus, reference
from scripts.cluster import ROOT, Cluster, run_tool

ON_CITUS = ROOT / "docs/citus.md"


def each_page(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


def statements_of(markdown):
    return [statement for example in examples(markdown) for statement in example]


@pytest.fixture(scope="module")
def cluster():
    """A server of its own, since pages create roles, and policies on data need preloading."""
    with Cluster("docs", {"fsync": "off", "shared_preload_libraries": "metagraph"}) as running:
        yield running


@pytest.fixture
def empty_database(cluster):
    """Its connection string. The databases and roles that a page made are dropped afterwards."""
    with psycopg.connect(cluster.dsn(), autocommit=True) as admin:
        admin.execute("CREATE DATABASE catalog_of_page")
        yield cluster.dsn("catalog_of_page")
        databases = "SELECT datname FROM pg_database WHERE NOT datistemplate"
        for (name,) in admin.execute(f"{databases} AND datname <> 'postgres'").fetchall():
            admin.execute(f'DROP DATABASE "{name}" WITH (FORCE)')
        roles = "SELECT rolname FROM pg_roles WHERE rolname !~ '^(pg_|postgres$)'"
        for (name,) in admin.execute(roles).fetchall():
            admin.execute(f'DROP ROLE "{name}"')


@each_page([page for page in PAGES if page != ON_CITUS and "```sql" in page.read_text().lower()])
def test_the_examples_run_and_print_what_is_shown(page, empty_database):
    statements = statements_of(page.read_text())
    assert statements
    own = "\n".join(each.sql for each in statements)
    setup = []
    if not re.search(r"CREATE EXTENSION .*metagraph", own):
        setup += ["-c", "CREATE EXTENSION metagraph"]
        if "create_tenant('default'" not in own:
            setup += ["-c", "SELECT metagraph.create_tenant('default')"]
    if (fixture := FIXTURES / f"{page.stem}.sql").exists():
        setup += ["-f", fixture]
    if setup:
        run_tool("psql", "-Xq", "-vON_ERROR_STOP=1", "-d", empty_database, *setup)
    failures = run(statements, empty_database)
    assert not failures, "\n".join(failures)


@pytest.mark.citus
@pytest.mark.skipif(not citus.is_installed(), reason="this PostgreSQL has no Citus")
def test_the_examples_on_citus():
    with citus.Citus("docs-citus", {"fsync": "off", "max_worker_processes": 32}) as nodes:
        nodes.create_database("catalog")
        dsn = nodes.coordinator.dsn("catalog")
        (*creating, move), distributing = examples(ON_CITUS.read_text())
        with psycopg.connect(dsn, autocommit=True) as db:
            placement = "SELECT array_agg(DISTINCT nodename) FROM citus_shards"
            db.execute("DROP EXTENSION metagraph")
            assert run(creating, dsn) == []
            (other,) = {each.host() for each in nodes.workers} - set(value(db, placement))
            move.sql = move.sql.replace("worker2", other)
            assert run([move], dsn) == []
            assert value(db, placement) == [other]
            db.execute("SELECT citus_schema_undistribute('metagraph_sales')")
            assert value(db, "SELECT count(*) FROM citus_schemas") == 0
            assert run(distributing, dsn) == []
            assert value(db, "SELECT count(*) FROM citus_schemas") == 1


@pytest.mark.parametrize(
    ("example", "is_right"),
    [
        ("SELECT 1, ';' -- It's\n, $$;$$;\n-- 1 | ; | ;\n\n-- A remark.\nSELECT 2;\n```", True),
        ("SELECT 1;\n-- 2\n```", False),
        ("SELECT 1 AS n;\n```\n\n```\n n\n---\n 1\n(1 row)\n```", True),
        ("SELECT 1 AS m;\n```\n\n```\n n\n---\n 1\n```", False),
        ("SELECT generate_series(1, 2);\n```\n```\n2\n```", False),
        ("SELECT 1 / 0;\n-- ERROR:  division by zero\nSELECT 1;\n```", True),
        ("SELECT 1 / 0;\nSELECT 1;\n```", False),
        ("COMMIT;\n```", False),
        ("\\nonsense\n```", False),
        ("\\i absent.sql\n```", False),
    ],
)
def test_a_wrong_example_is_noticed(cluster, example, is_right):
    assert (run(statements_of(f"```sql\n{example}"), cluster.dsn()) == []) == is_right


def test_every_fixture_is_in_use():
    fixtures = {path.name: path.read_text() for path in FIXTURES.glob("*.sql")}
    included = set(re.findall(r"^\\ir (\S+)", "\n".join(fixtures.values()), re.M))
    assert set(fixtures) - included <= {f"{page.stem}.sql" for page in PAGES}


@each_page(PAGES)
def test_the_links_resolve(page):
    assert broken_links(page) == []


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "## `one` (view)\n## Two\n## Two\n```sh\n# three\n```\n[a](#one-view) [b](page.md#two-1) "
        "[c](#three) ![d](absent.svg) [`e`](page.md#two-2) `[f](code)` [g](https://example.com)"
    )
    assert broken_links(page) == ["#three", "absent.svg", "page.md#two-2"]


@pytest.fixture
def members(cluster, database):
    return reference.installed(cluster.dsn(database))


STALE = "it is stale: run python3 -m scripts.reference"


def test_the_sql_reference_is_current(members):
    assert [member.title for member in members if not member.comment] == []
    assert reference.REFERENCE.read_text() == reference.reference_page(members), STALE


def test_the_reference_gives_the_levels_that_are_enforced(members):
    """test_levels.py proves those of CALLS. Some calls there need a superuser for other reasons."""
    enforced = {}
    for call in sorted(CALLS, key=lambda call: LEVELS.index(call.level)):
        if call.level != "superuser":
            for name in re.findall(r"(?:^|; )(\w+)", call.text):
                enforced.setdefault(name, call.level)
    first_forms = {each.name: each for each in reversed(members) if not each.is_internal}
    names = enforced.keys() & first_forms.keys()
    assert len(names) > 100
    assert {name: first_forms[name].level for name in names} == {n: enforced[n] for n in names}


def test_the_table_of_errors_is_current():
    page = reference.ERRORS.read_text()
    assert page == reference.errors_page(), STALE
    header = (ROOT / "include/metagraph/base/error.h").read_text()
    assert set(re.findall(r"^\| ATLAS-(\S+)", page, re.M)) == set(
        re.findall(r'"(\d{3}-\d\d-\w{3})"', header)
    )
