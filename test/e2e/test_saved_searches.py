"""Saved searches under concurrent writers."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from support import value, wait_for

CREATE = """SELECT metagraph.create_saved_search('{"name": "a", "searchParameters": {}}')"""


def race(db, connect, first, second):
    """Commits `first` once `second` waits for it, and returns what `second` then gives."""
    db.execute("SELECT metagraph.create_tenant('default', models => '{base}')")
    winner, loser = connect(autocommit=False), connect()
    blocked = "SELECT pg_blocking_pids(%s) <> '{}'"
    pid = loser.info.backend_pid
    winner.execute(first)
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(value, loser, second)
        try:
            wait_for(lambda: value(db, blocked, pid), "the second save to wait")
        finally:
            winner.commit()
        return result.result()


@pytest.mark.parametrize("name", ["a", "b"])
def test_two_first_saves_share_one_profile(db, connect, name):
    save = "SELECT metagraph.save_search('{}', '{}')".format
    guid = race(db, connect, save("a", "DataSet"), save(name, "Process"))
    saved = "SELECT jsonb_object_agg(name, parameters->'query') FROM metagraph.saved_searches"
    assert value(db, saved) == {"a": "DataSet", name: "Process"}
    assert value(db, "SELECT name FROM metagraph.saved_searches WHERE guid = %s", guid) == name
    assert value(db, "SELECT count(*) FROM metagraph.dsl('__AtlasUserProfile')") == 1
    assert value(db, "SELECT count(*) FROM metagraph.verify()") == 0


def test_the_later_of_two_creations_is_told_that_the_name_is_taken(db, connect):
    with pytest.raises(psycopg.errors.UniqueViolation, match="ATLAS-409-00-006"):
        race(db, connect, CREATE, CREATE)
    assert value(db, "SELECT count(*) FROM metagraph.saved_searches") == 1
