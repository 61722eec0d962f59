"""Uploading terms and business attributes, in the forms that spreadsheets save."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, time, timedelta, timezone

import pytest
from gateway_support import optional
from spreadsheet_support import (
    BUSINESS,
    TERMS,
    as_csv,
    by_openpyxl,
    by_xlsxwriter,
    failures,
    refusal,
    send_file,
    upload,
    with_part,
)
from support import value

HEADER = ["GlossaryName", "TermName", "Usage"]
SHEET = [
    ["GlossaryName", "TermName", "ShortDescription", "Examples", "AdditionalAttributes", "IsA"],
    ["Sales", "Café", 'Says "hi", twice;\nor more', "a|b", "", "Sales:Shop"],
    ["Sales", "Shop", "", "", "url:https://example.com|tier:1", ""],
]
STORED = [
    {"name": "Café", "shortDescription": SHEET[1][2], "examples": ["a", "b"], "isA": ["Shop"]},
    {"name": "Shop", "additionalAttributes": {"url": "https://example.com", "tier": "1"}},
]


def terms_in(api, report):
    """The terms that an upload created, as the gateway shows them."""
    items = report["successImportInfoList"]
    return [api.get(f"glossary/term/{json.loads(item['remarks'])['termGuid']}") for item in items]


def usages(api, content):
    return [term.get("usage") for term in terms_in(api, upload(api, content))]


def numbered(cells):
    return [HEADER, *(["G", f"t{number}", cell] for number, cell in enumerate(cells))]


def hide_a_first_sheet(book):
    book.create_sheet("Lists", 0).append(["yes", "no"])
    book.active = 1
    book["Lists"].sheet_state = "hidden"


def swap_sheets(xml):
    return re.sub(rb"(<sheet .*?>)(<sheet .*?>)", rb"\2\1", xml)


def fill_a_second_sheet(book):
    sheet = book.create_sheet("Terms")
    for row in SHEET:
        sheet.append(row)


def with_prefixes_and_no_references(xml):
    xml = re.sub(rb' r="\w+"', b"", xml)
    return re.sub(rb"<(/?)(\w)", rb"<\1x:\2", xml).replace(b"xmlns=", b"xmlns:x=")


TITLED = [["Our terms; draft, 2"], [], SHEET[0], SHEET[1], [""] * 6, SHEET[2], []]
LOOSE_HEADER = [" glossary name", "TERM_NAME *", "Short-Description", *SHEET[0][3:]]

# Each has a file's name, its content, and the rows that a spreadsheet shows the terms in.
FORMS = {
    "clean": ("a.csv", as_csv(SHEET), [2, 3]),
    "excel": ("A.CSV", "\ufeff" + as_csv(SHEET, delimiter=";").replace("\n", "\r\n"), [2, 3]),
    "old mac": ("a.csv", as_csv(SHEET).replace("\n", "\r").rstrip(), [2, 3]),
    "tabs": ("a.tsv", as_csv(SHEET, delimiter="\t"), [2, 3]),
    "all quoted": ("a.csv", as_csv(TITLED, delimiter=";", quoting=1), [4, 6]),
    "sep line": ("a.csv", "sep=~\r\n" + as_csv(SHEET, delimiter="~"), [2, 3]),
    "title": ("a.csv", as_csv(TITLED), [4, 6]),
    "empty columns": ("a.csv", as_csv(["", *row, "", ""] for row in SHEET), [2, 3]),
    "other order": ("a.csv", as_csv(row[::-1] for row in SHEET), [2, 3]),
    "loose header": ("a.csv", as_csv([LOOSE_HEADER, *SHEET[1:]]), [2, 3]),
    "padded": ("a.csv", as_csv([f" {cell}\u00a0" for cell in row] for row in SHEET), [2, 3]),
    "pasted together": ("a.csv", as_csv([*SHEET[:2], SHEET[0], SHEET[2]]), [2, 4]),
    "inline strings": ("a.xlsx", by_openpyxl(SHEET), [2, 3]),
    "shared strings": ("a.xlsx", by_xlsxwriter(TITLED), [4, 6]),
    "far right": ("a.xlsx", by_openpyxl([""] * 24 + row for row in SHEET), [2, 3]),
    "hidden sheet": ("a.xlsx", by_openpyxl(SHEET, hide_a_first_sheet), [2, 3]),
    "moved sheet": (
        "a.xlsx",
        with_part(by_openpyxl([["notes"]], fill_a_second_sheet), swap_sheets, "xl/workbook.xml"),
        [2, 3],
    ),
    "prefixes": (
        "a.xlsx",
        with_part(
            by_openpyxl([cell or " " for cell in row] for row in SHEET),
            with_prefixes_and_no_references,
        ),
        [2, 3],
    ),
}


def test_every_form_of_a_sheet_gives_the_same_terms(api):
    fields = {key for term in STORED for key in term}
    for form, (name, content, rows) in FORMS.items():
        response = send_file(api, content, name)
        assert "X-Metagraph-Warning" not in response.headers, form
        report = response.json()
        assert (len(report["successImportInfoList"]), failures(report)) == (2, {}), form
        existing = re.findall(r"row (\d+):", refusal(api, content, name))
        assert list(map(int, existing)) == rows, form
        (glossary,) = api.get("glossary")
        terms = api.get(f"glossary/{glossary['guid']}/terms")
        terms[0]["isA"] = [other["displayText"] for other in terms[0]["isA"]]
        assert [{key: term[key] for key in fields & term.keys()} for term in terms] == STORED, form
        api.do("DELETE", f"glossary/{glossary['guid']}")


def test_the_template_for_terms_can_be_filled_in(api):
    template = api.send("GET", f"{TERMS}/template")
    assert template.headers["Content-Type"] == "application/octet-stream"
    headers = template.text.split(", ")
    assert len(headers) == 21
    relations = [header[0].lower() + header[1:] for header in headers[8:]]
    row = ["G", "Hub", "short", "long", "x", "H", "use", "k:v", *(f"G:{r}" for r in relations)]
    report = upload(api, f"{template.text}\n{as_csv([row, *(['G', r] for r in relations)])}")

    hub = terms_in(api, report)[0]
    assert report["successImportInfoList"][0] == {
        "parentObjectName": "G",
        "childObjectName": "Hub",
        "importStatus": "SUCCESS",
        "remarks": f'{{"qualifiedName":"Hub@G","termGuid":"{hub["guid"]}"}}',
    }
    texts = [hub[key] for key in ("shortDescription", "longDescription", "abbreviation", "usage")]
    assert texts == ["short", "long", "H", "use"]
    assert [hub[relation][0]["displayText"] for relation in relations] == relations


def test_bad_rows_are_listed_and_skipped(api, db):
    rows = [
        ["GlossaryName", "TermName", "AdditionalAttributes", "Synonyms", "Notes"],
        ["G", "Good", "", "Missing|Nowhere:Term", "ask Ann"],
        ["G", "Good"],
        ["", "Homeless"],
        ["Never"],
        ["Never", "Odd", "no pair"],
        ["G", 'Disk 5"'],
    ]
    response = send_file(api, "\n".join(",".join(row) for row in rows))
    report = response.json()
    assert [term["name"] for term in terms_in(api, report)] == ["Good", 'Disk 5"']
    assert failures(report) == {
        2: 'synonyms: glossary "G" has no term "Missing"\nsynonyms: there is no glossary "Nowhere"',
        3: 'term "Good@G" exists already',
        4: "the glossary has no name",
        5: "the term has no name",
        6: 'additionalAttributes: "no pair" is not a key and a value. '
        'Write "key:value", with "|" between pairs.',
    }
    assert {item["importStatus"] for item in report["failedImportInfoList"]} == {"FAILED"}
    assert response.headers["X-Metagraph-Warning"] == 'these columns are ignored: ["Notes"]'
    assert [glossary["name"] for glossary in api.get("glossary")] == ["G"]
    assert value(db, "SELECT count(*) FROM metagraph.verify()") == 0


def test_typed_cells_become_the_text_that_was_meant(api):
    cells = {
        12: "12",
        0.1 + 0.2: "0.3",
        -1.5e-7: "-0.00000015",
        1.7e18: "1700000000000000000",
        True: "TRUE",
        date(2024, 3, 1): "2024-03-01",
        date(1900, 1, 2): "1900-01-02",
        datetime(2024, 3, 1, 12, 30, 5): "2024-03-01T12:30:05",
        time(8, 15): "08:15:00",
        timedelta(hours=30): "30:00:00",
        "007": "007",
    }
    assert usages(api, by_openpyxl(numbered(cells))) == list(cells.values())


def test_formats_formulas_and_rich_text(api):
    def fill(book, sheet):
        def shown(code):
            return book.add_format({"num_format": code})

        sheet.write_datetime("C2", date(2024, 3, 1), shown(14))
        sheet.write_datetime("C3", date(2024, 3, 1), shown("[$-407]d. mmmm yyyy"))
        sheet.write_number("C4", 3, shown('[Red]0.0 "days"'))
        sheet.write_number("C5", 0.25, shown("0%"))
        sheet.write_formula("C6", "=1+2", None, 3)
        sheet.write_formula("C7", '="a"&"b"', None, "ab")
        sheet.write_rich_string("C8", "half ", book.add_format({"bold": True}), "bold")
        sheet.write_string("C9", "one\r\ntwo _x0041_")

    def add_phonetic_guide(xml):
        return xml.replace(b"bold</t></r>", b"bold</t></r><rPh><t>guide</t></rPh>")

    workbook = by_xlsxwriter(numbered([""] * 8), fill, date_1904=True)
    assert usages(api, with_part(workbook, add_phonetic_guide, "xl/sharedStrings.xml")) == [
        "2024-03-01",
        "2024-03-01",
        "3",
        "0.25",
        "3",
        "ab",
        "half bold",
        "one\ntwo _x0041_",
    ]


def test_a_file_that_cannot_be_read_is_refused_with_its_cause(api):
    start = 'GlossaryName,TermName,Usage\nG,One,"two\nlines"\n'
    workbook = by_openpyxl(SHEET)
    for name, content, expected in [
        ("a.pdf", start, "400-00-098 .*does not end in .csv"),
        ("a.xls", start, "400-00-098 .*Save it as .xlsx or .csv"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "400-00-098 .*has a password"),
        ("a.csv", "", "400-00-09B"),
        ("a.csv", "GlossaryName,TermName\n,\n", "400-00-09B"),
        ("a.xlsx", by_openpyxl([]), "400-00-09B"),
        ("a.csv", "G,One\n", "400-00-09C none of the first 20 rows is a header"),
        ("a.csv", "Title\nGlossaryName;Word\nG;a\n", "400-00-09C .* row 2 lacks TermName"),
        ("a.csv", "GlossaryName,TermName,term name\n", "400-00-09C .*B and C are both TermName"),
        ("a.csv", "GlossaryName,TermName,Synonym\nG,a,b\n", "400-00-09C .*Rename it to Synonyms"),
        ("a.csv", f"{start}G,Café\n".encode("cp1252"), "400-00-09C row 3 is not UTF-8.*CSV UTF-8"),
        ("a.csv", start.encode("utf-16"), "400-00-09C row 1 is not UTF-8"),
        ("a.csv", f'{start}G,"Two\nG,Three\n', "400-00-09C row 3: .*column B starts with a quote"),
        ("a.csv", f'{start}G,"Two\nG,"3"\n', "400-00-09C row 3: .*column B starts with a quote"),
        ("a.csv", f"{start}G,Two,red, or blue\n", '400-00-09C row 3 has more cells.*"or blue"'),
        ("a.csv", workbook, "400-00-09C .*must end in .xlsx"),
        ("a.xlsx", start, "400-00-09C .*not a valid .xlsx"),
        ("a.xlsx", workbook[:-100], "400-00-09C .*not a whole zip"),
        ("a.xlsx", with_part(workbook, lambda xml: xml[:-50]), "400-00-09C .*sheet1.xml"),
        ("a.xlsx", with_part(workbook, lambda xml: b"<!DOCTYPE a>" + xml), "400-00-09C .*DOCTYPE"),
        ("a.xlsx", by_openpyxl(numbered(["", "#N/A"])), "400-00-09C row 3: .*C .*error #N/A"),
        ("a.xlsx", by_openpyxl(numbered(["=1+2"])), "400-00-09C row 2: .*never calculated"),
        ("a.csv", "GlossaryName,TermName\nG,a.b\n", '409-00-011 .*row 2: "a.b" cannot be'),
    ]:
        assert re.match(expected, refusal(api, content, name))
    assert api.get("glossary") == []


def test_a_file_past_a_limit_is_refused(api):
    workbook = by_xlsxwriter(numbered(["x" * 32_000]))
    blanks = with_part(workbook, lambda xml: xml + b" " * (129 << 20))
    size_field = blanks.rindex(b"xl/worksheets/sheet1.xml") - 22
    understated = blanks[:size_field] + (1000).to_bytes(4, "little") + blanks[size_field + 4 :]

    def repeat_the_long_row(xml):
        return re.sub(rb'<row r="2".*</row>', lambda row: row[0] * 2000, xml)

    for content, expected in [
        (as_csv(numbered([""] * 50_001)), "400-00-029 .*more than 50000 rows"),
        (blanks, "400-00-029 .*unpacks to more than 128 MB"),
        (understated, "400-00-0(29|9C) .*unpack"),  # A newer libzip stops at the stated size.
        (with_part(workbook, repeat_the_long_row), "400-00-029 .*more than 32 MB of text"),
        (with_part(workbook, lambda _: b"<a>" * 1_000_000), "400-00-09C .*too complex"),
    ]:
        assert re.match(expected, refusal(api, content))


def test_thousands_of_terms_are_one_change(api, db):
    rows = [["G", f"t{number}", f"t{(number + 1) % 3000}"] for number in range(3000)]
    report = upload(api, by_xlsxwriter([["GlossaryName", "TermName", "IsA"], *rows]))
    assert (len(report["successImportInfoList"]), failures(report)) == (3000, {})
    assert value(db, "SELECT count(*) FROM metagraph.term_relations") == 2 * 3000
    changes = "SELECT count(DISTINCT change_id) FROM metagraph.terms, metagraph.history(guid)"
    assert value(db, f"{changes} WHERE terms.name IN ('t0', 't2999')") == 1


def test_uploads_at_once_create_each_term_once(api, db):
    def upload_with(own_term):
        content = as_csv([*numbered([""] * 50), ["G", own_term]])
        return len(upload(api.as_role("loader"), content)["successImportInfoList"])

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(upload_with, "abcd")) == [1, 1, 1, 51]
    assert value(db, "SELECT count(*) FROM metagraph.verify()") == 0


@pytest.mark.parametrize("path", [TERMS, BUSINESS])
def test_an_upload_needs_a_file_and_the_level_to_write(api, path):
    template = api.as_role("analyst").send("GET", f"{path}/template").text
    assert refusal(api, template, path=path).startswith("400-00-09B")
    assert refusal(api, template, "a.doc", path).startswith("400-00-098")
    assert refusal(api.as_role("analyst"), f"{template}\na,b", path=path).startswith("403-00-001")
    assert api.send("POST", path, files={"other": ("a.csv", template)}).status_code == 400
    assert api.as_role(None).send("GET", f"{path}/template").status_code == 401


@pytest.fixture
def orders(api):
    """The guid of an entity to which the business metadata Ops applies."""
    options = {"applicableEntityTypes": '["DataSet"]', "maxStrLength": "10"}
    kinds = {"team": "string", "tier": "int", "due": "date", "paid": "boolean"}
    attributes = [optional(name, kind, options=options) for name, kind in kinds.items()]
    attributes.append(optional("ports", "array<int>", options=options, cardinality="LIST"))
    code = optional("code", "string", isUnique=True)
    api.post(
        "types/typedefs",
        {
            "entityDefs": [{"name": "sheet", "superTypes": ["DataSet"], "attributeDefs": [code]}],
            "businessMetadataDefs": [{"name": "Ops", "attributeDefs": attributes}],
        },
    )
    return api.create("sheet", "orders", code="42")


def business_attributes(api, guid):
    return api.get(f"entity/guid/{guid}")["entity"]["businessAttributes"]["Ops"]


def test_business_attributes_are_merged(api, orders):
    template = api.send("GET", f"{BUSINESS}/template")
    assert template.headers["Content-Disposition"].endswith('"template_business_metadata.csv"')
    assert template.text == (
        "EntityType,EntityUniqueAttributeValue,BusinessAttributeName,BusinessAttributeValue,"
        "EntityUniqueAttributeName[optional]"
    )
    upload(api, f"{template.text}\nsheet,orders,Ops.team,sales", path=BUSINESS)

    rows = [
        template.text.replace("EntityType", "TypeName").replace("Entity", "").split(","),
        ["sheet", "orders", "Ops.tier", 2],
        ["sheet", 42, "Ops.due", date(2024, 3, 1), "code"],
        ["sheet", "orders", "Ops.paid", True],
        ["sheet", "orders", "Ops.ports", "80 | 443"],
    ]
    report = upload(api, by_openpyxl(rows), path=BUSINESS)
    (item,) = report["successImportInfoList"]
    assert (item["parentObjectName"], failures(report)) == (orders, {})
    assert json.loads(item["childObjectName"])["Ops"].keys() == {"tier", "due", "paid", "ports"}
    assert business_attributes(api, orders) == {
        "team": "sales",
        "tier": 2,
        "due": datetime(2024, 3, 1, tzinfo=timezone.utc).timestamp() * 1000,
        "paid": True,
        "ports": [80, 443],
    }


def test_bad_business_rows_leave_the_good_ones(api, orders):
    bad = {
        "shete,orders,Ops.tier,1": 'Did you mean "sheet"',
        "DataSet,orders,Ops.tier,1": "Name its exact type, sheet",
        "sheet,nothing,Ops.tier,1": 'no sheet has the qualifiedName "nothing"',
        "sheet,orders,Ops.tier,1,name": "has no unique attribute",
        "sheet,orders,Ops.tire,1": 'Did you mean "Ops.tier"',
        "sheet,orders,Ops.tier,": "the row has no value",
        'sheet,orders,Ops.tier,"1,5"': '"1,5" is not a valid int',
        "sheet,orders,Ops.ports,80|http": '"http" is not a valid int',
        "sheet,orders,Ops.team,far too long a name": "longer than 10 characters",
        "sheet,orders,Ops.due,01/02/2024": "is not a valid date",
        "sheet,orders,Ops.due,45352": "would be a date in 1970",
    }
    header = api.send("GET", f"{BUSINESS}/template").text
    content = "\n".join([header, *bad, "sheet,orders,Ops.due,1709251200000"])
    failed = failures(upload(api, content, path=BUSINESS))
    assert list(failed) == list(range(2, 2 + len(bad)))
    for remarks, expected in zip(failed.values(), bad.values(), strict=True):
        assert expected in remarks
    assert business_attributes(api, orders) == {"due": 1709251200000}
