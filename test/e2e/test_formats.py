"""What a released format holds opens, whole, in this release.

test/formats/N has a dump of showcase.sql in format N, and the answers that it gave then. Neither
changes once the format is released. To record a new format, run with METAGRAPH_RECORD_FORMAT=N.
"""

import gzip
import json
import os
import re

import psycopg
import pytest
import showcase
from psycopg import errors
from support import value

from scripts.cluster import ROOT, Cluster, run_tool

FORMATS = ROOT / "test/formats"
FORMAT_CELL = (
    "metagraph_default.system_properties WHERE (g_key, g_column) = ('configuration', 'format')"
)
# Another format lays its cells out otherwise.
RAW = ("kcv_",)


@pytest.fixture(scope="module")
def cluster():
    with Cluster("formats", {"fsync": "off", "shared_preload_libraries": "metagraph"}) as running:
        yield running


def write_packed(path, text):
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


if RECORDED := os.environ.get("METAGRAPH_RECORD_FORMAT"):

    def test_recording(cluster, db, database):
        showcase.build(db)
        db.execute("""SELECT metagraph.create_policy(
            'no-pii', 'deny', '{data-read}', '{showcase_reader}', tags => '{PII}')""")
        assert value(db, f"SELECT convert_from(g_value, 'UTF8') FROM {FORMAT_CELL}") == RECORDED
        subjects = showcase.subjects(db)
        calls = [call for call in showcase.STEADY if not call.text.startswith(RAW)]
        folder = FORMATS / RECORDED
        folder.mkdir(parents=True, exist_ok=True)
        # Older versions of psql lack these commands.
        dump = re.sub(r"(?m)^\\(un)?restrict .*\n", "", run_tool("pg_dump", cluster.dsn(database)))
        write_packed(folder / "dump.sql.gz", dump)
        recorded = {"subjects": subjects, "answers": showcase.answers(db, subjects, calls)}
        write_packed(folder / "answers.json.gz", json.dumps(recorded))


def with_keys_of(recorded, answer):
    """A later release may add columns and keys."""
    if isinstance(recorded, dict) and isinstance(answer, dict):
        return {key: with_keys_of(recorded[key], answer[key]) for key in recorded if key in answer}
    if isinstance(recorded, list) and isinstance(answer, list) and len(recorded) == len(answer):
        return [with_keys_of(*pair) for pair in zip(recorded, answer, strict=True)]
    return answer


@pytest.mark.parametrize("folder", sorted(FORMATS.glob("*")), ids=lambda folder: folder.name)
def test_a_dump_gives_its_recorded_answers(cluster, db, database, connect, folder):
    showcase.create_roles(db)
    db.execute("DROP EXTENSION metagraph; DROP SCHEMA metagraph")
    dump = gzip.decompress((folder / "dump.sql.gz").read_bytes()).decode()
    run_tool("psql", "-Xq1", "-vON_ERROR_STOP=1", "-f-", cluster.dsn(database), input=dump)

    recorded = json.loads(gzip.decompress((folder / "answers.json.gz").read_bytes()))
    subjects, expected = recorded["subjects"], recorded["answers"]
    calls = [
        showcase.Call("read", False, text) for text in {key.split(": ", 1)[1] for key in expected}
    ]
    assert with_keys_of(expected, showcase.answers(db, subjects, calls)) == expected
    with pytest.raises(errors.InsufficientPrivilege, match="no-pii"):
        connect("showcase_reader").execute("TABLE app.directory")
    showcase.assert_in_working_order(db, subjects)


def test_a_newer_format_is_refused_and_left_alone(db):
    db.execute("SET metagraph.worker = off")
    showcase.build(db)
    subjects = showcase.subjects(db)
    db.execute("UPDATE " + FORMAT_CELL.replace("WHERE", "SET g_value = '99' WHERE"))
    accepted = set()
    for call in showcase.CALLS:
        outcome = call.try_out(db, subjects)
        if not isinstance(outcome, psycopg.Error):
            accepted.add(re.match(r"\w+", call.text)[0])
        elif call.level not in ("none", "superuser"):
            assert "in storage format 99, and this release reads format 1" in str(outcome), (
                call.text
            )
    # These read no cell, or report the problem in a column.
    assert accepted == {
        *("compact_json", "change_marker", "fdw_validator", "tenants", "tracked_schemas"),
        *("maintenance", "shards", "tenant_status", "require_level", "untrack_schema"),
        *("create_tenant", "drop_tenant", "grant_tenant", "revoke_tenant"),
        *("data_sources", "remote_tenants", "add_data_source", "place_tenant", "record_move"),
        *("table_size", "serve_store"),
    }
    db.execute("DROP EXTENSION metagraph CASCADE; CREATE EXTENSION metagraph")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="storage format 99"):
        db.execute("SELECT metagraph.attach_tenant('default')")
