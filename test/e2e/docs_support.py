r"""Reads the pages of the manual, and runs their SQL examples through psql.

A page shows what a statement prints in one of two ways:

  - in a fence without a language straight after the example, for its last statement;
  - in `-- ` lines straight after the statement. Any other comment follows a blank line.

What has a rule under a header is psql's table, and anything else is bare rows. Spaces around `|`,
blank lines and footers such as "(2 rows)" do not count. An error or a warning must be shown.
"""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from support import PATIENCE

from scripts.cluster import ROOT, pg_config
from scripts.reference import anchor

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FIXTURES = ROOT / "test/docs"

FENCE = re.compile(r"^ *```(?P<language>\w*)[^\n]*\n(?P<text>.*?)^ *```$", re.M | re.S)
STATEMENT = re.compile(
    r"""(?:\s|--[^\n]*\n)*
        (?P<sql> \\[^\n]*
               | (?!\s|--)
                 (?: '[^']*' | "[^"]*" | (?P<tag>\$\w*\$).*?(?P=tag) | --[^\n]*\n
                   | (?!--|\$\w*\$)[^;\\'"] )+
                 (?: ; | \\g[^\n]* ))
        (?:[ ]*--[^\n]*)?
        (?P<shown> (?:\n[ ]*--[^\n]*)* )""",
    re.S | re.X,
)
END = "~end of statement~"


@dataclass
class Statement:
    line: int
    sql: str
    shown: str | None


def examples(markdown):
    """The statements of each ```sql block."""
    found = []
    fences = list(FENCE.finditer(markdown))
    for fence, following in zip(fences, [*fences[1:], None], strict=False):
        if fence["language"].lower() != "sql":
            continue
        statements, (start, end) = [], fence.span("text")
        while match := STATEMENT.match(markdown, start, end):
            line = markdown.count("\n", 0, match.start("sql")) + 1
            shown = re.sub(r"\n *-- ?", "\n", match["shown"])
            statements.append(Statement(line, match["sql"], shown or None))
            start = match.end()
        rest = re.sub(r"--.*", "", markdown[start:end]).strip()
        assert not rest, f"this lacks its semicolon: {rest}"
        is_adjacent = following and not markdown[fence.end() : following.start()].strip()
        if is_adjacent and not following["language"]:
            statements[-1].shown = following["text"]
        found.append(statements)
    return found


def run(statements, dsn, folder=FIXTURES):
    """Runs them in one connection, and describes each that did not print what it should."""
    script = ""
    for each in statements:
        is_table = bool(re.search(r"^ *-+(\+-+)*$", each.shown or "", re.M))
        script += f"\\pset format {'aligned' if is_table else 'unaligned'}\n"
        script += f"\\pset tuples_only {not is_table}\n{each.sql}\n\\echo {END}\n"
    printed = subprocess.run(
        [Path(pg_config("--bindir"), "psql"), "-Xq", "-d", f"{dsn} client_encoding=UTF8"],
        input=script,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=folder,
        encoding="utf-8",
        timeout=PATIENCE,
        check=False,
    ).stdout
    *outputs, rest = printed.split(f"{END}\n")
    assert len(outputs) == len(statements), f"psql ended early: {rest}"
    return [
        f"line {each.line}: {each.sql}\nprinted:\n{output}"
        for each, output in zip(statements, outputs, strict=True)
        if not _agrees(each.shown, output)
    ]


def _agrees(shown, output):
    if shown is not None:
        return _lines(shown) == _lines(output)
    # psql's own complaints start with the command, or with the file that it could not open.
    return not re.search(r"^(ERROR|WARNING|invalid command|\\\w+:|\S+: No such file)", output, re.M)


def _lines(output):
    lines = (re.sub(r" *\| *", "|", line.rstrip()) for line in output.lstrip("\ufeff").split("\n"))
    return [line for line in lines if line and not re.fullmatch(r"\(\d+ rows?\)", line)]


def anchors(markdown):
    """Those of its headings, in which GitHub numbers repeats."""
    found = set()
    for heading in re.findall(r"^#+ (.*)", FENCE.sub("", markdown), re.M):
        name = anchor(re.sub(r"\[(.*?)\]\(.*?\)", r"\1", heading))
        repeats = (f"{name}-{number}" for number in range(1, len(found) + 1))
        found.add(next(each for each in (name, *repeats) if each not in found))
    return found


def broken_links(page):
    """The relative links and images of a page that lead nowhere."""
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text()))
    broken = []
    for link in re.findall(r'(?:\]\(|\b(?:src|href)="|^\[.*\]: )([^\s)"]+)', prose, re.M):
        if re.match(r"\w+:", link):
            continue
        path, _, fragment = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (
            fragment and target.suffix == ".md" and fragment not in anchors(target.read_text())
        ):
            broken.append(link)
    return broken
