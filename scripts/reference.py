"""Writes docs/sql-reference.md and the table of codes in docs/errors.md.

The first comes from the installed extension's signatures and comments, and the second from
error.h. Run `python3 -m scripts.reference` after changing either, or test_docs.py fails.
"""

import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scripts.cluster import ROOT, Cluster, run_tool

REFERENCE = ROOT / "docs/sql-reference.md"
ERRORS = ROOT / "docs/errors.md"
GENERATED = "<!-- `python3 -m scripts.reference` writes all that follows, from {}. -->"

# A title, the page that explains it, and its files in sql/extension. No title may be the name of
# a function, or their anchors would clash.
AREAS = [
    ("Tenants", "tenants.md", ["tenants"]),
    ("Types", "types.md", ["types"]),
    ("Entities and relationships", "entities.md", ["entities", "relationships"]),
    ("Syncs and reverts", "syncs.md", ["syncs"]),
    ("Traversal", "traversal.md", ["traversal", "drawing"]),
    ("Tags", "tags.md", ["tags"]),
    ("Labels and business metadata", "labels.md", ["labels"]),
    ("The glossary", "glossary.md", ["glossary"]),
    ("Searching", "search.md", ["search"]),
    ("The DSL", "dsl.md", ["dsl"]),
    ("Saved searches", "saved-searches.md", ["saved_searches"]),
    ("Typed views", "views.md", ["views"]),
    ("History and the feed", "history.md", ["time", "time_audits"]),
    ("Policies", "policies.md", ["policies"]),
    ("Cataloguing PostgreSQL", "tracking.md", ["tracking"]),
    ("OpenLineage events", "openlineage.md", ["openlineage"]),
    ("Hooks and Kafka", "hooks.md", ["hooks", "kafka"]),
    ("Import and export", "import-export.md", ["export"]),
    ("Spreadsheets", "spreadsheets.md", ["spreadsheets"]),
    ("The worker and shards", "worker.md", ["maintenance"]),
    ("Data sources", "data-sources.md", ["data_sources"]),
    ("Storage", "sql.md#storage", ["storage"]),
    ("Utilities", "sql.md#conventions", ["schema", "wrapper", "citus"]),
]

INTRODUCTION = """\
Every function and view of the schema `metagraph`. [Using SQL](sql.md) has what they share, such \
as the argument `tenant`, and `\\df+ metagraph.*` shows the same texts in psql.

*Level* is the least [level](tenants.md#levels) that the caller needs. *Superuser* also means \
a role that was granted `EXECUTE` on the function. In a further form of a function, `…` stands \
for the arguments that are as in the first."""

MEMBERS = """
WITH columns AS (
  SELECT attrelid,
         string_agg(format('%I %s', attname, format_type(atttypid, NULL)), ', ' ORDER BY attnum)
  FROM pg_attribute WHERE attnum > 0 GROUP BY 1
), members AS (
  SELECT p.oid, proname AS name, pg_get_function_arguments(p.oid) AS arguments,
         coalesce('TABLE(' || string_agg || ')', pg_get_function_result(p.oid), 'void') AS result,
         obj_description(p.oid, 'pg_proc') AS comment, provolatile = 'v' AS writes,
         has_function_privilege('public', p.oid, 'EXECUTE') AS is_public
  FROM pg_proc p JOIN pg_type t ON t.oid = prorettype LEFT JOIN columns ON attrelid = typrelid
  WHERE pronamespace = 'metagraph'::regnamespace
  UNION ALL
  SELECT oid, relname, NULL, string_agg, obj_description(oid, 'pg_class'), false,
         has_table_privilege('public', oid, 'SELECT')
  FROM pg_class JOIN columns ON attrelid = oid
  WHERE relnamespace = 'metagraph'::regnamespace AND relkind = 'v'
)
SELECT json_agg(to_jsonb(members) - 'oid' ORDER BY oid) FROM members"""

NEEDS = re.compile(r" Needs (?:the (read|write|admin)|no) level\.$")
INTERNAL = "Internal: "


@dataclass(frozen=True)
class Member:
    """A view, or one form of a function or procedure."""

    name: str
    arguments: str | None  # None for a view.
    result: str
    comment: str | None
    writes: bool
    is_public: bool

    @property
    def title(self) -> str:
        return f"{self.name} (view)" if self.arguments is None else self.name

    @property
    def level(self) -> str:
        """A read needs `read` and a write `write`, unless its comment ends by saying otherwise."""
        if not self.is_public:
            return "superuser"
        if stated := NEEDS.search(self.description):
            return stated[1] or "none"
        return "write" if self.writes else "read"

    @property
    def description(self) -> str:
        if not self.comment:
            raise ValueError(f"{self.title} needs a COMMENT in sql/extension")
        return self.comment

    @property
    def is_internal(self) -> bool:
        return self.description.startswith(INTERNAL)


def installed(dsn: str) -> list[Member]:
    """What the extension has in that database, in the order of its script."""
    rows = run_tool("psql", "-XAt", "-d", dsn, "-c", MEMBERS)
    return [Member(**row) for row in json.loads(rows)]


def anchor(heading: str) -> str:
    """The fragment that GitHub gives a heading."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def reference_page(members: Sequence[Member]) -> str:
    area_of_title = _areas_of_titles()
    areas: dict[str, dict[str, list[Member]]] = {area: {} for area, _, _ in AREAS}
    for member in members:
        if not member.is_internal:
            areas[area_of_title[member.title]].setdefault(member.title, []).append(member)

    contents = ["| Area | Functions and views |", "|---|---|"]
    sections = []
    for area, page, _ in AREAS:
        links = ", ".join(f"[{title}](#{anchor(title)})" for title in areas[area])
        contents.append(f"| [{area}](#{anchor(area)}) | {links} |")
        sections += [f"## {area}", f"[Explanation and examples]({page})"]
        for forms in areas[area].values():
            sections += _entry(forms)

    internal = ["| Function | What it is |", "|---|---|"]
    internal += [
        f"| `{each.name}` | {_sentence(each.description.removeprefix(INTERNAL))} |"
        for each in members
        if each.is_internal
    ]
    paragraphs = ["# SQL reference", GENERATED.format("the comments in sql/extension")]
    paragraphs += [INTRODUCTION, "\n".join(contents), *sections]
    paragraphs += ["## Internal functions", "These are not for calling.", "\n".join(internal)]
    return "\n\n".join(paragraphs) + "\n"


def errors_page() -> str:
    """The page as it is, with its table made afresh."""
    header = "include/metagraph/base/error.h"
    causes = defaultdict(list)
    table = r'X\((\w+), +"([\w-]+)", +"(\w+)", +(\d+)\)'
    for name, code, sqlstate, status in re.findall(table, (ROOT / header).read_text()):
        words = re.sub(r"\B(?=[A-Z])|(?<=[a-z])(?=\d)", " ", name).lower()
        causes[code, sqlstate, status].append(words.replace("dsl", "DSL"))
    rows = ["| Code | SQLSTATE | HTTP | Cause |", "|---|---|---|---|"]
    rows += [
        f"| ATLAS-{code} | {sqlstate} | {status} | {_sentence('; '.join(names))} |"
        for (code, sqlstate, status), names in sorted(causes.items())
    ]
    marker = GENERATED.format(header)
    text, _ = ERRORS.read_text().split(marker)
    return f"{text}{marker}\n\n" + "\n".join(rows) + "\n"


def _areas_of_titles() -> dict[str, str]:
    """All the forms of a function go with the first."""
    area_of_file = {file: area for area, _, files in AREAS for file in files}
    areas: dict[str, str] = {}
    for path in sorted((ROOT / "sql/extension").glob("*.sql")):
        creations = re.findall(r"^CREATE (FUNCTION|PROCEDURE|VIEW) (\w+)", path.read_text(), re.M)
        area = area_of_file.get(path.stem.partition("_")[2])
        for kind, name in creations:
            if not area:
                raise ValueError(f"{path.name} needs a place in AREAS of scripts/reference.py")
            areas.setdefault(f"{name} (view)" if kind == "VIEW" else name, area)
    return areas


def _entry(forms: Sequence[Member]) -> Iterator[str]:
    first, *others = forms
    yield f"### {first.title}"
    if first.arguments is None:
        yield f"Columns: `{_short(first.result)}`"
    else:
        yield f"`{first.name}({_short(first.arguments)})` → {_result(first)}"
    yield f"{_prose(first)} Level: {first.level}."
    lines = []
    for form in others:
        result = "" if form.result == first.result else f" → {_result(form)}"
        lines.append(f"- `{form.name}({_arguments_beside(form, first)})`{result}: {_prose(form)}")
    if lines:
        yield "\n".join(lines)


def _arguments_beside(form: Member, first: Member) -> str:
    """Its arguments, without those at the end that it shares with the first form."""
    own, known = (_short(each.arguments or "").split(", ") for each in (form, first))
    shared = 0
    while shared < min(len(own) - 1, len(known)) and own[-1 - shared] == known[-1 - shared]:
        shared += 1
    return ", ".join([*own[:-shared], "…"] if shared > 1 else own)


def _result(member: Member) -> str:
    result = _short(member.result)
    table = re.fullmatch(r"TABLE\((.*)\)", result)
    return f"rows of `{table[1]}`" if table else f"`{result}`"


def _short(declarations: str) -> str:
    declarations = declarations.replace("timestamp with time zone", "timestamptz")
    return re.sub(r"::[\w ]+(\[\])?", "", declarations).replace(" DEFAULT ", " = ")


def _prose(member: Member) -> str:
    """Its comment as Markdown, in which JSON and names with underscores are code."""
    text = NEEDS.sub("", member.description)
    return re.sub(r"\[?\{[^{}]*(\{[^{}]*\}[^{}]*)*\}\]?|\b\w+_\w+", r"`\g<0>`", text)


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def main() -> None:
    subprocess.run([ROOT / "scripts/build.sh", "extension"], check=True)
    with Cluster("reference", {"fsync": "off"}) as cluster:
        run_tool("psql", "-Xq", "-d", cluster.dsn(), "-c", "CREATE EXTENSION metagraph")
        REFERENCE.write_text(reference_page(installed(cluster.dsn())))
    ERRORS.write_text(errors_page())


if __name__ == "__main__":
    main()
