"""Each room uses only those above it, as docs/architecture.md lists them."""

import re
import subprocess
from pathlib import Path

import pytest

from scripts.cluster import ROOT, pg_config

ROOMS = ["base", "kcv", "graph", "types", "catalog", "traversal", "search", "formats", "pg"]
SERVER_HEADER = Path("include/metagraph/pg/server.h")
# The program has these besides `base`. So they, in turn, may use nothing else.
SHARED_WITH_PROGRAM = {"postgres_catalog", "render_escape", "sheet_layouts"}
# The standard library, the one dependency, and what the build generates.
OPEN_TO_ALL = re.compile(r"\w+|nlohmann/json\.hpp|bundled_models\.inc")


def room_of(path):
    return path.parts[1 if path.parts[0] == "src" else 2]


def is_shared(path):
    return room_of(path) == "formats" and path.stem in SHARED_WITH_PROGRAM


def may_use(user, used):
    room, other = room_of(user), room_of(used)
    if room == "cli":
        return other in ("base", "cli") or is_shared(used)
    if is_shared(user):
        return other == "base" or is_shared(used)
    return other in ROOMS[: ROOMS.index(room) + 1]


def files_in(root, *patterns):
    return sorted(path.relative_to(root) for each in patterns for path in root.glob(each))


def wrong_includes(root):
    """Each file, with each header that it names and may not use."""
    for file in files_in(root, "src/*/**/*.cpp", "src/*/**/*.h", "include/metagraph/**/*.h"):
        assert room_of(file) in [*ROOMS, "cli"], f"{file} is in no room"
        for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', (root / file).read_text(), re.M):
            places = (root / file.parent / name, root / "include" / name)
            if own := next((place for place in places if place.is_file()), None):
                is_allowed = may_use(file, own.resolve().relative_to(root))
            elif room_of(file) == "cli":
                is_allowed = Path(name).name != "postgres.h"
            else:
                is_allowed = file == SERVER_HEADER or OPEN_TO_ALL.fullmatch(name)
            if not is_allowed:
                yield str(file), name


def symbols(*arguments):
    """The file, name and kind of each that is global."""
    command = ["nm", "--portability", "--print-file-name", "--extern-only", *arguments]
    return re.findall(r"^(.+): (\S+) (\w)", subprocess.check_output(command, text=True), re.M)


def wrong_symbols(root, objects):
    """Each source of the extension, with each other whose code it needs and may not use."""
    sources = files_in(root, *(f"src/{room}/*.cpp" for room in ROOMS))
    source_of = {str(objects / source.with_suffix(".o")): source for source in sources}
    own = [(source_of[file], name, kind) for file, name, kind in symbols(*source_of)]
    server = symbols("--dynamic", "--defined-only", Path(pg_config("--bindir"), "postgres"))
    homes = {name: SERVER_HEADER for _, name, _ in server}
    homes |= {name: source for source, name, kind in own if kind in "BDRT"}
    return {
        (str(source), str(homes[name]))
        for source, name, kind in own
        if kind == "U" and name in homes and not may_use(source, homes[name])
    }


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def test_the_manual_lists_the_rooms_in_this_order():
    section = (ROOT / "docs/architecture.md").read_text().split("\n## ")[1]
    assert re.findall(r"^\| `(\w+)` \|", section, re.M) == [*ROOMS, "cli"]


def test_each_room_includes_only_those_above_it():
    assert list(wrong_includes(ROOT)) == []


def test_no_room_calls_one_below_by_a_declaration_of_its_own():
    major = re.search(r"\d+", pg_config("--version"))[0]
    assert wrong_symbols(ROOT, ROOT / f"build/extension-{major}") == set()


def test_the_program_has_no_code_of_the_catalog():
    listing = subprocess.check_output(["nm", "--demangle", ROOT / "build/metagraph"], text=True)
    assert set(re.findall(r"\bmetagraph::(\w+)::", listing)) & {*ROOMS, "cli"} == {"cli", "formats"}


@pytest.mark.parametrize(
    ("file", "header"),
    [
        ("src/graph/cells.cpp", "metagraph/catalog/editor.h"),
        ("src/graph/cells.cpp", "../../include/metagraph/catalog/editor.h"),
        ("include/metagraph/base/text.h", "metagraph/catalog/editor.h"),
        ("src/catalog/editor.cpp", "postgres.h"),
        ("src/catalog/editor.cpp", "zlib.h"),
        ("src/pg/call.cpp", "utils/acl.h"),
        ("src/pg/call.cpp", "metagraph/cli/table.h"),
        ("src/cli/move/move.cpp", "metagraph/catalog/editor.h"),
        ("src/cli/move/move.cpp", "metagraph/formats/render.h"),
        ("src/cli/move/move.cpp", "postgres.h"),
        ("src/formats/sheet_layouts.cpp", "metagraph/catalog/editor.h"),
    ],
)
def test_a_wrong_include_is_found(tmp_path, file, header):
    headers = ["base/bytes.h", "catalog/editor.h", "formats/render.h", "cli/table.h"]
    write(tmp_path, {f"include/metagraph/{name}": "" for name in headers})
    lines = (f'#include "{name}"\n' for name in ("vector", "metagraph/base/bytes.h", header))
    write(tmp_path, {file: "".join(lines)})
    assert list(wrong_includes(tmp_path)) == [(file, header)]


def test_a_call_without_an_include_is_found(tmp_path):
    sources = {
        "src/base/text.cpp": 'extern "C" void pfree(void*); void tidy() { pfree(nullptr); }',
        "src/graph/cells.cpp": "void edit(); void store() { edit(); }",
        "src/catalog/editor.cpp": "void store(); void edit() { store(); }",
    }
    write(tmp_path, sources)
    for source in map(tmp_path.joinpath, sources):
        subprocess.run(["c++", "-c", source, "-o", source.with_suffix(".o")], check=True)
    assert wrong_symbols(tmp_path, tmp_path) == {
        ("src/base/text.cpp", str(SERVER_HEADER)),
        ("src/graph/cells.cpp", "src/catalog/editor.cpp"),
    }
