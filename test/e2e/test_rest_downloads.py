"""Keeping a search's result as a CSV file, and downloading it."""

import csv
import io
import re

from gateway_support import entity, optional
from support import value

USUAL = ["Type name", "Name", "Classifications", "Terms", "Owner", "Description"]


def records(api):
    return api.get("search/download/status")["searchDownloadRecords"]


def download(api, kind, labels=None, **parameters):
    """Makes a file, and returns its record and its rows."""
    body = {"searchParameters": parameters, "attributeLabelMap": labels}
    api.do("POST", f"search/{kind}/download/create_file", body)
    record = records(api)[0]
    response = api.send("GET", f"search/download/{record['fileName']}")
    assert response.headers["Content-Type"] == "application/octet-stream"
    assert response.headers["Content-Disposition"].endswith(f'filename="{record["fileName"]}"')
    assert response.content.startswith(b"\xef\xbb\xbf")
    return record, list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))


def define_report(api):
    kinds = {"rows": "int", "due": "date", "keys": "array<string>", "source": "DataSet"}
    attributes = [optional(name, kind) for name, kind in kinds.items()]
    report = {"name": "report", "superTypes": ["DataSet"], "attributeDefs": attributes}
    api.post("types/typedefs", {"entityDefs": [report], "classificationDefs": [{"name": "PII"}]})


def test_a_basic_search_with_labelled_columns(api, db):
    define_report(api)
    source = {"guid": api.create("DataSet", "orders@prod")}
    attributes = {"rows": -5, "due": 1709251200000, "keys": ["a", "b"], "source": source}
    guid = api.create("report", "Café", owner="ann", description='"A",\nB', **attributes)
    db.execute("SELECT metagraph.tag(%s::uuid, 'PII'), metagraph.define_glossary('G')", (guid,))
    db.execute("SELECT metagraph.define_term('G', 'Sale')")
    db.execute("SELECT metagraph.assign_term('G', 'Sale', %s::uuid)", (guid,))

    labels = {name.title(): name for name in attributes}
    record, (header, row) = download(api, "basic", labels, typeName="report")
    assert header == [*USUAL, "Due", "Keys", "Rows", "Source"]
    assert row[:6] == ["report", "Café", "PII", "Sale", "ann", '"A",\nB']
    assert row[6:] == ["2024-03-01T00:00:00.000Z", "a,b", "-5", "orders@prod"]
    assert re.fullmatch(r"steward_BASIC_[-\d]{10}_[-\d]{8}\.\d{3}\.csv", record.pop("fileName"))
    assert record.pop("createdTime") > 1709251200000
    assert record == {"status": "COMPLETE", "createdBy": "steward", "rowCount": 1, "hasMore": False}
    assert value(db, "SELECT count(*) FROM metagraph.verify()") == 0


def test_dsl_queries(api):
    for name in "abc":
        api.create("DataSet", name, owner="ann")
    record, rows = download(api, "dsl", typeName="DataSet", query="orderby name", limit=1, offset=1)
    assert rows == [USUAL, *(["DataSet", name, "", "", "ann", ""] for name in "bc")]
    assert "_DSL_" in record["fileName"]

    record, rows = download(api, "dsl", query="DataSet select name, owner orderby name limit 1")
    assert (rows, record["hasMore"]) == ([["name", "owner"], ["a", "ann"]], False)
    assert download(api, "dsl", query="DataSet where name = 'z'")[1] == [USUAL]


def test_no_cell_is_a_formula(api):
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", " =1", "\uff1d1"]
    for number, text in enumerate([*texts, "a=1"]):
        api.create("DataSet", f"d{number}", description=text)
    _, (header, *rows) = download(api, "basic", {"=2": "name"}, typeName="DataSet", sortBy="name")
    assert header[-1] == "'=2"
    assert [row[5] for row in rows] == [*(f"'{text}" for text in texts), "a=1"]


def test_a_file_that_is_cut_short_says_so(api):
    api.post("entity/bulk", {"entities": [entity("DataSet", f"d{n}") for n in range(10_001)]})
    for kind in ("basic", "dsl"):
        record, rows = download(api, kind, typeName="DataSet", limit=25)
        assert (record["hasMore"], record["rowCount"], len(rows)) == (True, 10_000, 10_001)
        assert record["fileName"].endswith("_partial.csv")
        record, rest = download(api, kind, typeName="DataSet", offset=10_000)
        assert (record["hasMore"], len({row[1] for row in rows[1:] + rest[1:]})) == (False, 10_001)
        assert not download(api, kind, typeName="DataSet", offset=1)[0]["hasMore"]
    record, _ = download(api, "dsl", query="DataSet select name limit 20000")
    assert (record["hasMore"], record["rowCount"]) == (True, 10_000)


def test_a_file_ends_at_16_megabytes(api):
    for number in range(20):
        api.create("DataSet", f"d{number}", description="." * 100_000)
    labels = {f"copy {number}": "description" for number in range(9)}
    record, rows = download(api, "basic", labels, typeName="DataSet")
    assert (record["hasMore"], record["rowCount"], len(rows)) == (True, 16, 17)


def test_a_file_is_its_owners_alone_on_any_gateway(api, start_gateway):
    analyst = api.as_role("analyst")
    record, _ = download(analyst, "basic", typeName="DataSet")
    path = f"search/download/{record['fileName']}"
    assert records(api) == []
    api.do("GET", path)
    analyst.do("GET", "search/download/absent.csv")
    assert api.as_role("stranger").error("GET", path) == "403-00-001"
    assert api.as_role("stranger").error("GET", "search/download/status") == "403-00-001"

    analyst.url = start_gateway().url
    assert analyst.send("GET", path).status_code == 200


def test_a_bad_search_makes_no_file(api):
    def error(kind, **body):
        return api.error("POST", f"search/{kind}/download/create_file", body)

    assert error("basic") == "400-00-01A"
    assert error("basic", searchParameters={}) == "400-00-047"
    assert error("basic", searchParameters={"typeName": "Nope"}) == "400-00-00A"
    for labels in (["name"], {"Name": 1}):
        search = {"typeName": "DataSet"}
        assert error("basic", searchParameters=search, attributeLabelMap=labels) == "400-00-01A"
    assert error("dsl", searchParameters={"query": "DataSet where"}) == "400-00-059"
    assert records(api) == []
