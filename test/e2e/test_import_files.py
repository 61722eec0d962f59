"""The forms of file that metagraph import reads, and those that it refuses."""

import json
import resource
import struct
import zipfile

import pytest
from export_support import read_zip, table
from gateway_support import entity
from import_support import (
    counts,
    export_entries,
    guid,
    known,
    lines,
    stored_names,
    write_lines,
    write_zip,
)
from support import value

# Brackets and quotes in a string must not end a document.
NAMES = ["a", 'é "}] \\', "名\u2028"]
ENTITIES = [known("DataSet", name) for name in NAMES]
WRAPPED = [{"entity": each} for each in ENTITIES]
MEMORY_CAP = 300 << 20


@pytest.fixture
def catalog(program, db):
    db.execute("SELECT metagraph.create_tenant('default', models => '{hive}')")
    return program


def test_every_form_gives_the_same(catalog, db, tmp_path):
    text, pretty = lines(*WRAPPED), json.dumps(ENTITIES, indent=2)
    texts = {
        "windows.jsonl": "\ufeff" + text.replace("\n", "\r\n\r\n"),
        "joined.NDJSON": "".join("\ufeff" + lines(each) for each in ENTITIES).rstrip("\n"),
        "old-mac.jsonl": text.replace("\n", "\r"),
        "lines.json": text,
        "array.json": "\ufeff" + pretty.replace("\n", "\r\n"),
        "wrapped.json": json.dumps(WRAPPED),
        "bulk.json": json.dumps({"entities": ENTITIES}, indent=2),
        "from-jq": "".join(json.dumps(each, indent=2) for each in WRAPPED),
    }
    entries = export_entries(*ENTITIES)
    saved = {name: "\ufeff" + json.dumps(each, indent=1) + "\r\n" for name, each in entries.items()}
    zips = {
        "export.zip": entries,
        "saved.zip": saved,
        "folder.zip": {f"out/{name}": each for name, each in entries.items()}
        | {"__MACOSX/out/._a.json": b"\0\5", "out/": "", "out/notes.txt": "hello"},
        "stream.bin": {"atlas-typesdef.json": {}, "entities.json": [*WRAPPED, {}]},
        "lines.zip": {"all.jsonl": text},
    }
    for name, content in texts.items():
        (tmp_path / name).write_bytes(content.encode())
    for name, content in zips.items():
        write_zip(tmp_path / name, content)
    catalog.text("import", "-", input=text)
    assert stored_names(db) == set(NAMES)
    for name in texts | zips:
        done = catalog.run("import", tmp_path / name, "--json")
        assert done.stderr == "", name
        assert counts(json.loads(done.stdout)) == {"entity:DataSet:unchanged": 3}, name


def test_temporary_guids_hold_across_an_array(catalog, db, tmp_path):
    file = tmp_path / "a.json"
    file.write_text(
        json.dumps([*table("d.t", ["a", "b"]), entity("hive_db", "d", clusterName="c")])
    )
    catalog.text("import", file)
    assert stored_names(db) == {"d", "d.t", "d.t.a", "d.t.b"}
    assert value(db, "SELECT count(*) FROM metagraph.relationships") == 3


def test_the_order_decides_what_is_taken(catalog, db, tmp_path):
    order = {"atlas-export-order.json": [guid(NAMES[i]) for i in (2, 1, 1)]}
    file = write_zip(tmp_path / "a.zip", export_entries(*ENTITIES) | order)
    request = tmp_path / "request.json"
    for options, code, wanted in [
        ({"startGuid": guid("absent")}, 6, []),
        ({"startPosition": "3"}, 6, []),
        ({"startGuid": guid(NAMES[1])}, 0, []),
        ({"startPosition": "0"}, 0, NAMES[1:2]),
        ({}, 0, NAMES[1:]),
    ]:
        request.write_text(json.dumps({"options": options}))
        done = catalog.run("import", file, "--request", request)
        assert (done.returncode, stored_names(db)) == (code, set(wanted)), options
    assert "left out 1 of its files" in done.stderr


def with_size(content, size):
    """A ZIP of one entry, which claims to have that size."""
    changed = bytearray(content)
    for place in (22, content.rindex(b"PK\1\2") + 24):
        struct.pack_into("<I", changed, place, size)
    return bytes(changed)


def test_bad_files_are_refused_within_little_memory(catalog, db, tmp_path):
    def zipped(entries):
        return write_zip(tmp_path / "made.zip", entries).read_bytes()

    def cap_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))

    with (
        zipfile.ZipFile(tmp_path / "made.zip", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("entities.json", "w") as entry,
    ):
        for part in [b'[{"a": "', *[b"a" * (1 << 20)] * 400]:
            entry.write(part)
    bomb = (tmp_path / "made.zip").read_bytes()
    entries, text = export_entries(*ENTITIES), lines(*ENTITIES)
    good, first = zipped(entries), f"{guid('a')}.json"
    flipped = bytearray(good)
    flipped[100] ^= 1
    for name, content, message in [
        ("cut.zip", good[: len(good) // 2], "cut short or damaged"),
        ("cut.zip", good[:-10], "cut short or damaged"),
        ("cut.zip", good[:2], "cut short or damaged"),
        ("empty.jsonl", b"", "it is empty"),
        (
            "types.jsonl",
            lines(known("a", "b")).encode() + b'{"entityDefs": [],}',
            "line 2: invalid",
        ),
        ("flipped.zip", flipped, f'"{first}" cannot be unpacked'),
        ("bomb.zip", bomb, "more than 200 times its size"),
        ("liar.zip", with_size(bomb, 1000), "cannot be unpacked"),
        ("padded.zip", b"PK\3\4" + bytes(3 << 20) + bomb, "64 MB at most"),
        ("out.zip", zipped(entries | {"../x": ""}), '"../x" leads out of the archive'),
        ("out.zip", zipped(entries | {"a\\..\\..\\x": ""}), "leads out of the archive"),
        ("out.zip", zipped(entries | {"/x.json": ""}), "leads out of the archive"),
        ("lacking.zip", zipped(dict(list(entries.items())[1:])), f'lacks "{first}"'),
        ("blank.zip", zipped(entries | {first: ""}), f"{first}: null holds no entity"),
        ("types.zip", zipped(entries | {"atlas-typesdef.json": "{"}), "def.json: invalid JSON"),
        ("order.zip", zipped(entries | {"atlas-export-order.json": "["}), "does not end"),
        ("other.zip", zipped({"sheet.xml": ""}), "has no JSON file"),
        ("cut.json", json.dumps(ENTITIES)[:-1].encode(), "cut.json: the JSON does not end"),
        ("cut.json", text[:-3].encode(), "line 3: the JSON does not end"),
        ("open.json", b'{\n"a": "b\n}', "line 2: a string does not end"),
        ("deep.json", b'{"a":' * 100_000 + b"1" + b"}" * 100_000, "100 levels"),
        ("table.csv", b"name,type\n", '"name,type" starts no JSON document'),
        ("wide.json", text.encode("utf-16"), "not UTF-8"),
        ("wide.jsonl", text.encode("utf-16"), "not UTF-8"),
        ("latin.jsonl", lines(*ENTITIES[:2]).encode("latin-1"), "line 2: it is not UTF-8"),
    ]:
        (tmp_path / name).write_bytes(content)
        done = catalog.run("import", name, cwd=tmp_path, preexec_fn=cap_memory)
        assert (done.returncode, message in done.stderr) == (6, True), (name, done.stderr)
        assert done.stderr.startswith(f"metagraph: {name}")
    assert stored_names(db) == set()


def test_a_zip_of_more_entries_than_its_first_format_could_count(catalog, tmp_path):
    many = 66_000
    entities = (known("DataSet", f"d{i}") for i in range(many))
    catalog.text("import", write_lines(tmp_path / "a.jsonl", *entities))
    file = tmp_path / "a.zip"
    catalog.text("export", "--output", file)
    assert len(read_zip(file)[0]) == many
    content = file.read_bytes()
    assert struct.unpack_from("<4s28xQ", content, -98) == (b"PK\6\6", many + 3)
    assert counts(catalog.json("import", file)) == {"entity:DataSet:unchanged": many}

    # Some writers leave out the ZIP64 records, and declare 65,535 entries.
    file.write_bytes(content[:-98] + content[-22:])
    request = write_lines(tmp_path / "request", {"options": {"startPosition": many - 2}})
    result = catalog.json("import", file, "--request", request)
    assert counts(result) == {"entity:DataSet:unchanged": 1}
