"""Makes the files that the tests upload, and uploads them."""

import csv
import io
import zipfile

import openpyxl
import xlsxwriter

TERMS = "glossary/import"
BUSINESS = "entity/businessmetadata/import"


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def by_openpyxl(rows, edit=lambda book: None):
    """A workbook with inline strings."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([None if cell == "" else cell for cell in row])
    edit(book)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def by_xlsxwriter(rows, edit=lambda book, sheet: None, **options):
    """A workbook with shared strings."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True} | options) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        edit(book, sheet)
    return file.getvalue()


def with_part(workbook, change, name="xl/worksheets/sheet1.xml"):
    """The workbook after `change` has made new bytes of one part."""
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook)) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for part in old.namelist():
            new.writestr(part, change(old.read(part)) if part == name else old.read(part))
    return file.getvalue()


def send_file(api, content, name=None, path=TERMS):
    """Without a name, text is a .csv and bytes are an .xlsx."""
    name = name or ("sheet.csv" if isinstance(content, str) else "sheet.xlsx")
    return api.send("POST", path, files={"file": (name, content)})


def upload(api, content, name=None, path=TERMS):
    response = send_file(api, content, name, path)
    assert response.status_code == 200, response.text
    return response.json()


def refusal(api, content, name=None, path=TERMS):
    """Atlas's code, the message and the hint, in one line."""
    response = send_file(api, content, name, path)
    error = response.json()
    code = error["errorCode"].removeprefix("ATLAS-")
    assert response.status_code == int(code[:3])
    return f"{code} {error['errorMessage']}. {error.get('errorHint', '')}"


def failures(report):
    """The remarks on failed rows, by the number that they start with."""
    parts = (item["remarks"].split(": ", 1) for item in report["failedImportInfoList"])
    return {int(row.removeprefix("row ")): remarks for row, remarks in parts}
