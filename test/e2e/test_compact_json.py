"""compact_json() says what a cast says, without the spaces."""

import json

import pytest
from psycopg.types.json import Jsonb


def compact(db, value):
    return db.execute("SELECT metagraph.compact_json(%s)", [Jsonb(value)]).fetchone()[0]


def test_it_has_no_spaces_and_keeps_digits(db):
    text = """SELECT metagraph.compact_json('{"b": [1.10, null, {}], "aa": " ", "c": true}')"""
    assert db.execute(text).fetchone() == ('{"b":[1.10,null,{}],"c":true,"aa":" "}',)
    assert db.execute("SELECT metagraph.compact_json(NULL)").fetchone() == (None,)


def test_every_character_survives(db):
    texts = [f"a{chr(code)}z" for code in [*range(1, 300), 0x2028, 0xFFFD, 0x1F600]]
    value = {text: [text] for text in texts}
    assert json.loads(compact(db, value)) == value


@pytest.mark.parametrize("value", ["text", 7, False, []])
def test_a_bare_value(db, value):
    assert compact(db, value) == json.dumps(value)


def test_an_answer_may_nest_deeper_than_a_document(db):
    text = "[" * 150 + "]" * 150
    assert compact(db, json.loads(text)) == text
