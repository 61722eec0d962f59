"""The command line, run as people and scripts run it."""

import json
import os
import shutil
import socket
import subprocess

import psycopg
import pytest
from program_support import Program
from psycopg.types.json import Jsonb
from support import value

from scripts.cluster import ROOT
from scripts.gateway import PROGRAM

ODD_NAME = "订单 'q' \"x\" \\ :; \x1b[31m\nend"
TYPES = {
    "classificationDefs": [
        {
            "name": "PII",
            "description": "Données personnelles",
            "attributeDefs": [{"name": "level", "typeName": "int", "isOptional": True}],
        }
    ]
}


@pytest.fixture
def catalog(program, db):
    """orders feeds revenue."""
    program.text("tenant", "create", "default", "--models", "base")
    program.text("types", "create", "-", input=json.dumps(TYPES))
    entities = [
        {
            "typeName": "DataSet",
            "attributes": {"qualifiedName": f"{name}@s3://a", "name": name, "owner": owner},
        }
        for name, owner in [("orders", "etl"), ("revenue", "bi"), (ODD_NAME, "a=b")]
    ]
    db.execute("SELECT metagraph.upsert(%s)", [Jsonb(entities)])
    db.execute("""SELECT metagraph.link('build', ARRAY[metagraph.ref('DataSet', 'orders@s3://a')],
                                        ARRAY[metagraph.ref('DataSet', 'revenue@s3://a')])""")
    return program


ORDERS, REVENUE = "DataSet:orders@s3://a", "DataSet:revenue@s3://a"


def test_tenants(program, db):
    db.execute("CREATE ROLE program_reader LOGIN")
    reader = Program(program.environment | {"PGUSER": "program_reader", "METAGRAPH_TENANT": "a'b"})
    program.text("tenant", "create", "a'b", "--shards", "2", "--models", "hive,kafka")
    assert (
        program.text("tenant", "list")
        == "name  level  shards  data_source\na'b   admin  2       local\n"
    )
    assert reader.run("types", "list").returncode == 4

    program.text("tenant", "grant", "a'b", "program_reader", "read")
    assert {"hive_table", "kafka_topic"} <= {each["name"] for each in reader.json("types", "list")}
    assert [(each["tenant"], each["shards"]) for each in reader.json("status")] == [("a'b", 2)]
    program.text("tenant", "revoke", "a'b", "program_reader")
    assert reader.json("tenant", "list") == []

    assert program.run("tenant", "drop", "a'b").returncode == 2
    assert len(program.json("tenant", "list")) == 1
    program.text("tenant", "drop", "a'b", "--yes")
    assert program.json("tenant", "list") == []


def test_types(catalog, tmp_path):
    file = tmp_path / "pii.json"
    definition = json.loads(catalog.text("types", "show", "PII")) | {"description": "é"}
    file.write_text(
        json.dumps(definition, ensure_ascii=False, indent=1), "utf-8-sig", newline="\r\n"
    )
    assert catalog.json("types", "update", file) == [
        {"name": "PII", "category": "CLASSIFICATION", "version": 2}
    ]
    listed = catalog.json("types", "list", "--category", "Classification")
    assert [(each["name"], each["description"]) for each in listed] == [("PII", "é")]

    for encoding, cause in [("utf-16", "not UTF-8"), ("cp1252", 'encoding "UTF8"')]:
        file.write_text(json.dumps(definition, ensure_ascii=False), encoding)
        refused = catalog.run("types", "update", file)
        assert (refused.returncode, cause in refused.stderr) == (6, True), refused.stderr
        assert "portal" not in refused.stderr

    file.write_text('{"entityDefs": [{"name": "t", "superTypes": ["DataSett"]}]}')
    invalid = catalog.run("types", "validate", file)
    assert (invalid.returncode, 'Did you mean "DataSet"?' in invalid.stdout) == (6, True)
    file.write_text('{"entityDefs": [{"name": "t", "superTypes": ["DataSet"]}]}')
    assert catalog.text("types", "validate", file) == "There are no problems.\n"

    catalog.text("types", "delete", "PII")
    assert catalog.run("types", "show", "PII").returncode == 3


def test_get(catalog):
    catalog.text("tag", "add", ORDERS, "PII")
    guid = catalog.json("get", REVENUE)["entity"]["guid"]
    assert catalog.text("get", guid).splitlines() == [
        f"guid                 {guid}",
        "typeName             DataSet",
        "status               ACTIVE",
        "name                 revenue",
        "owner                bi",
        "qualifiedName        revenue@s3://a",
        "outputFromProcesses  Process:build",
        "tag                  PII (propagated)",
    ]


def test_search(catalog):
    assert catalog.text("search", "revenu").splitlines() == [
        "type_name  qualified_name  name",
        "DataSet    revenue@s3://a  revenue",
    ]
    assert "orders (near match)" in catalog.text("search", "ordres")
    assert [each["name"] for each in catalog.json("search", "--where", "owner=a=b")] == [ODD_NAME]
    # A word may be the name of a command.
    assert [each["name"] for each in catalog.json("search", "status", "OR", "orders")] == ["orders"]
    cut = catalog.run("search", "--type", "DataSet", "--limit", "2")
    assert (len(cut.stdout.splitlines()), cut.stderr) == (3, "There are more. Raise --limit.\n")
    counted = catalog.json("search", "--dsl", "DataSet select count() as n")
    assert [each["selected"] for each in counted] == [{"n": 3}]


def test_stored_text_cannot_steer_the_terminal(catalog):
    heading, row = catalog.text("search", "订单").splitlines()
    assert "\x1b" not in row
    assert row.endswith(r"\u001b[31m\nend")
    # Each of the two Chinese characters is two columns wide.
    assert row.rindex("订") + 2 == heading.rindex("name")


def test_lineage(catalog):
    assert catalog.text("lineage", ORDERS).splitlines() == [
        "orders@s3://a (DataSet)",
        "  -> build (Process)",
        "    -> revenue@s3://a (DataSet)",
    ]
    assert catalog.text("lineage", ORDERS, "--format", "dot").startswith("digraph")
    assert catalog.json("lineage", ORDERS, "--direction", "upstream") == []
    reached = {(each["direction"], each["name"]) for each in catalog.json("lineage", REVENUE)}
    assert reached == {("upstream", "build"), ("upstream", "orders")}


def test_tags_and_history(catalog):
    assert catalog.json("tag", "add", ORDERS, "PII", "--set", "level=3") == {"changed": 3}
    assert catalog.text("tag", "add", ORDERS, "PII") == "Nothing changed.\n"
    assert catalog.text("tag", "list", REVENUE).splitlines()[1] == 'PII  propagated  {"level": 3}'
    assert catalog.text("tag", "why", REVENUE).endswith(
        "orders@s3://a -> build -> revenue@s3://a\n"
    )
    assert catalog.json("tag", "remove", ORDERS, "PII") == {"changed": 3}
    assert catalog.json("tag", "add", ORDERS, "PII", "--no-propagate") == {"changed": 1}

    actions = [each["action"] for each in catalog.json("history", ORDERS, "--limit", "2")]
    assert actions == ["CLASSIFICATION_ADD", "CLASSIFICATION_DELETE"]
    assert "postgres  ENTITY_CREATE" in catalog.text("history", ORDERS).splitlines()[-1]


def test_follow(catalog, db):
    db.execute("SELECT metagraph.maintain()")
    last = value(db, "SELECT last_position FROM metagraph.maintenance")
    so_far = catalog.text("follow", "--after", "0", "--no-wait", "--json").splitlines()
    assert [json.loads(line)["position"] for line in so_far] == list(range(1, last + 1))
    assert catalog.text("follow", "--no-wait") == ""

    command = [PROGRAM, "follow", "--after", str(last - 1)]
    with subprocess.Popen(
        command, env=catalog.environment, stdout=subprocess.PIPE, text=True
    ) as follower:
        try:
            assert follower.stdout.readline().startswith(f"{last} ")
            catalog.text("tag", "add", REVENUE, "PII")
            assert follower.stdout.readline().split()[-4:] == [
                "CLASSIFICATION_ADD",
                "DataSet",
                "revenue@s3://a",
                "PII",
            ]
        finally:
            follower.terminate()


@pytest.mark.skipif(not shutil.which("pgbouncer"), reason="pgbouncer is not installed")
def test_follow_leaves_nothing_on_a_session_of_a_pooler(catalog, cluster, database, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = tmp_path / "pgbouncer.ini"
    settings.write_text(
        f"[databases]\npooled = host={catalog.environment['PGHOST']} dbname={database} "
        f"user=postgres\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n"
        "unix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n"
    )
    user = ["-u", cluster.log.parent.owner()] if os.geteuid() == 0 else []
    url = f"postgresql://postgres@127.0.0.1:{port}/pooled"
    command = ["pgbouncer", *user, settings]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as pooler:
        try:
            assert any("process up" in line for line in pooler.stderr)
            catalog.text("follow", "--no-wait", "--db", url)
            with psycopg.connect(url) as other:
                assert other.execute("SELECT pg_listening_channels()").fetchall() == []
        finally:
            pooler.terminate()


def test_exit_codes_and_messages(catalog, cluster, tmp_path):
    for words, code, message in [
        ([], 2, "subcommand is required"),
        (["tag"], 2, "one of add, remove, list, why"),
        (["serach", "a"], 2, '"serach" is not a command'),
        (["tenant", "lst"], 2, '"lst" is not a command\nHINT:  Choose one of list, create'),
        (["search"], 2, "--type"),
        (["search", "a", "--limit", "0"], 2, "--limit"),
        (["search", "a", "--limit", "0x10"], 2, '"0x10" is not a whole number'),
        (["follow", "--after", "1.5"], 2, '"1.5" is not a whole number'),
        (["follow", "--after", "9" * 20], 2, "is not a whole number"),
        (["status", "--db", "hots=x"], 2, 'invalid connection option "hots"'),
        (["lineage", ORDERS, "--json", "--format", "dot"], 2, "excludes"),
        (["tag", "list", ORDERS], 0, "There are none."),
        (["search", "a", "--dsl", "b"], 2, "excludes"),
        (["search", "--where", "owner"], 2, '"owner" is not name=value'),
        (["get", "orders"], 2, "type:qualifiedName"),
        (["get", "DataSet:nope"], 3, 'metagraph: DataSet "nope" does not exist'),
        (["get", ORDERS, "--tenant", "nope"], 3, 'tenant "nope" does not exist'),
        (["status", "--tenant", "nope"], 3, 'tenant "nope" does not exist'),
        (["types", "create", tmp_path / "absent"], 3, "cannot read"),
        (["types", "create", tmp_path], 3, "cannot read"),
        (["search", "--where", b"owner=\xe9"], 2, "not UTF-8"),
        (["status", "--db", cluster.dsn()], 3, "CREATE EXTENSION"),
        (["status", "--db", f"host={tmp_path}"], 5, "failed"),
        (["tag", "add", ORDERS, "PII", "--set", "level=high"], 6, '"high" is not a valid int'),
        (["search", "--dsl", "DataSet where"], 6, "line 1, column 14"),
        (["tenant", "create", "default"], 6, "exists"),
    ]:
        done = catalog.run(*words)
        assert (done.returncode, done.stdout) == (code, ""), (words, done.stderr)
        assert message in done.stderr, words


def test_a_database_whose_extension_was_dropped(program, db):
    db.execute("DROP EXTENSION metagraph")
    done = program.run("get", ORDERS)
    assert (done.returncode, "CREATE EXTENSION" in done.stderr) == (3, True), done.stderr


def test_help_version_and_completion():
    offline = Program(os.environ)
    assert (
        offline.text("--version").strip() == json.loads((ROOT / "META.json").read_text())["version"]
    )

    def completions(*words):
        script = offline.text("completion", "bash")
        script += 'COMP_WORDS=(metagraph "$@"); COMP_CWORD=$#; _metagraph; echo "${COMPREPLY[@]}"'
        return subprocess.check_output(["bash", "-c", script, "bash", *words], text=True).split()

    assert completions("t") == ["tenant", "types", "tag"]
    assert completions("--json", "tag", "add", "x", "--no") == ["--no-propagate"]
    commands = [[]]
    for command in commands:
        shown = offline.text(*command, "--help")
        assert "Examples:\n  metagraph " in shown
        assert all(option in shown for option in ("--db", "--tenant", "--json")), command
        commands += [[*command, each] for each in completions(*command, "") if each[0] != "-"]
    assert len(commands) > 20
