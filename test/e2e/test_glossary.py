"""The glossary: Atlas's export, the manual's examples, and what a call reads as it grows."""

import json
import re
import zipfile

from psycopg.types.json import Jsonb
from support import value

from scripts.cluster import ROOT


def test_an_exported_glossary_reads_back(db, shared):
    with zipfile.ZipFile(shared / "data/atlas-exports/stocks-glossary.zip") as archive:
        order = json.loads(archive.read("atlas-export-order.json"))
        documents = [json.loads(archive.read(f"{guid}.json")) for guid in order]
    db.execute("SELECT metagraph.create_tenant('default'); SET search_path = metagraph")
    db.execute("CREATE TEMP TABLE documents (document jsonb)")
    db.cursor().executemany("INSERT INTO documents VALUES (%s)", [[Jsonb(d)] for d in documents])
    db.execute("SELECT load('TABLE documents', keep_guids => true)")

    names = value(db, "SELECT array_agg(glossary || ' ' || name ORDER BY name) FROM terms")
    assert names == ["Trends Daily", "Trends Monthly", "Trends Yearly"]
    glossary = value(db, "SELECT glossary_get('glossary', glossary('Trends'), detailed => true)")
    terms = [d["entity"] for d in documents if d["entity"]["typeName"] == "AtlasGlossaryTerm"]
    assert set(glossary["termInfo"]) == {term["guid"] for term in terms}
    for term in terms:
        anchor = term["relationshipAttributes"]["anchor"]
        expected = {key: each for key, each in term["attributes"].items() if each is not None}
        expected["guid"] = term["guid"]
        expected["anchor"] = {
            "glossaryGuid": anchor["guid"],
            "relationGuid": anchor["relationshipGuid"],
            "displayText": "Trends",
        }
        assert glossary["termInfo"][term["guid"]] == expected
        assert value(db, "SELECT define_term('Trends', %s)::text", expected["name"]) == term["guid"]


def test_the_page_on_the_glossary(db):
    db.execute("SELECT metagraph.create_tenant('default')")
    page = (ROOT / "docs/glossary.md").read_text()
    shown = []
    for example in re.findall(r"```sql\n(.*?)```", page, re.DOTALL):
        cursor = db.execute(example)
        while cursor.nextset():
            pass
        for answer in re.findall(r"^-- (.*)", example, re.MULTILINE):
            shown.append(answer)
            assert cursor.pgresult.get_value(0, 0).decode() == answer
    assert len(shown) == 2


def test_the_model_can_be_added_later(db):
    db.execute("SELECT metagraph.create_tenant('default', models => '{base}')")
    model = json.loads((ROOT / "models/glossary.json").read_text())
    db.execute("SELECT metagraph.load_model(%s)", [Jsonb(model)])
    assert value(db, "SELECT metagraph.define_glossary('G')")


def rows_read(db, query):
    """How many rows of the tenant's tables `query` fetches."""
    count = """SELECT sum(seq_tup_read + coalesce(idx_tup_fetch, 0)) FROM pg_stat_xact_user_tables
               WHERE schemaname = 'metagraph_default'"""
    with db.transaction():
        before = value(db, count)
        db.execute(query)
        return value(db, count) - before


def test_a_call_reads_no_more_in_a_large_glossary(db):
    db.execute("SELECT metagraph.create_tenant('default'); SET search_path = metagraph")
    db.execute("SELECT define_glossary('G'), define_category('G', 'C'), define_term('G', 't')")
    db.execute("SELECT link('p' || n) FROM generate_series(0, 1001) n")
    define = "SELECT define_term('G', 't' || n, categories => '{C}') FROM generate_series(%d, %d) n"
    assign = """SELECT assign_term('G', 't', array_agg(ref('Process', 'p' || n)))
                FROM generate_series(%d, %d) n"""
    for query in define, assign:
        first = rows_read(db, query % (0, 0))
        db.execute(query % (1, 1000))
        assert 0 < rows_read(db, query % (1001, 1001)) <= first + 5
