"""Tags on more entities than fit one batch or the memory budget."""

import psycopg
import pytest
from support import value

COUNT = 25_000


@pytest.fixture
def guids(db):
    db.execute("SELECT metagraph.create_tenant('default', models => '{base}')")
    db.execute("""SELECT metagraph.create_types('{"classificationDefs": [{"name": "PII"}]}')""")
    db.execute(f"""SELECT metagraph.load($$ SELECT jsonb_build_object('typeName', 'DataSet',
        'attributes', jsonb_build_object('qualifiedName', 'd' || i, 'name', 'd'))
        FROM generate_series(1, {COUNT}) i $$)""")
    return value(db, "SELECT array_agg(guid) FROM metagraph.entities")


def tagged(db):
    return value(db, "SELECT count(*) FROM metagraph.tags")


def test_many_entities_are_tagged_all_or_not_at_all(db, guids):
    db.execute("SET metagraph.max_memory = '48MB'")
    unknown_and_last = "ffffffff-ffff-4fff-bfff-ffffffffffff"
    with pytest.raises(psycopg.errors.NoDataFound):
        db.execute("SELECT metagraph.tag(%s || %s::uuid, 'PII')", [guids, unknown_and_last])
    assert tagged(db) == 0
    assert value(db, "SELECT metagraph.tag(%s, 'PII')", guids) == COUNT == tagged(db)
    assert value(db, "SELECT metagraph.untag(%s, 'PII')", guids[1:]) == COUNT - 1
    assert tagged(db) == 1


def test_thousands_of_sources_meet_in_one_entity(db, guids):
    output, inputs = guids[0], guids[1:3001]
    process = value(db, "SELECT metagraph.link('p', %s, %s)", inputs, [output])
    db.execute("SELECT metagraph.tag(%s, 'PII')", [inputs])
    db.execute("SET metagraph.max_memory = '64MB'")
    assert value(db, "SELECT count(route) FROM metagraph.why_tagged(%s)", output) == 3000
    added = "SELECT count(new_values) FROM metagraph.history(%s) WHERE tag = 'PII'"
    assert value(db, added, output) == 3000
    assert value(db, "SELECT metagraph.block_tag(%s, 'PII')", process) == 3000


def test_an_imported_tag_may_refer_to_a_later_batch(db):
    db.execute("SELECT metagraph.create_tenant('default', models => '{base}')")
    db.execute("""SELECT metagraph.create_types('{"classificationDefs": [
        {"name": "Seen", "attributeDefs": [{"name": "by", "typeName": "DataSet"}]}]}')""")
    db.execute("""SELECT metagraph.load($$ SELECT jsonb_build_object('typeName', 'DataSet',
        'attributes', jsonb_build_object('qualifiedName', 'd' || i, 'name', 'd'),
        'classifications', CASE i WHEN 1 THEN '[{"typeName": "Seen", "attributes": {"by":
          {"typeName": "DataSet", "uniqueAttributes": {"qualifiedName": "d1500"}}}}]'::jsonb END)
        FROM generate_series(1, 1500) i $$, keep_guids => true)""")
    target = value(db, "SELECT (attributes #>> '{by,guid}')::uuid FROM metagraph.tags")
    assert target == value(db, "SELECT metagraph.ref('DataSet', 'd1500')")


def test_a_wide_propagation_can_be_stopped_and_stranded(db, guids):
    process = value(db, "SELECT metagraph.link('p', %s, %s)", guids[:1], guids[1:])
    db.execute("SET statement_timeout = 20")
    with pytest.raises(psycopg.errors.QueryCanceled):
        db.execute("SELECT metagraph.tag(%s, 'PII')", [guids[0]])
    db.execute("RESET statement_timeout")
    assert value(db, "SELECT metagraph.tag(%s, 'PII')", guids[0]) == COUNT + 1
    assert value(db, "SELECT route FROM metagraph.why_tagged(%s)", guids[-1])[1] == "p"
    db.execute("SELECT metagraph.delete(%s)", [process])
    assert value(db, "SELECT count(*) FROM metagraph.stranded_tags(true)") == COUNT
    assert tagged(db) == 1
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []
