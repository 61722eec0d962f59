"""Runs the named test suites, every one even after a failure, and prints the totals."""

import argparse
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache, partial
from pathlib import Path
from xml.etree import ElementTree

from scripts import citus, tidy
from scripts.cluster import Cluster, pg_config

Tally = Counter[str]  # By outcome: "passed", "failed", "skipped".

VENV = Path("build/venv/bin")
WEB_SCRIPT = ["npm", "--prefix", "web", "run", "--silent"]
# Other versions lay out some code differently.
CLANG_FORMAT_VERSION = 14


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, check=False).returncode == 0


def outcome(passed: bool) -> Tally:
    return Tally(["passed" if passed else "failed"])


@cache
def builds(target: str) -> bool:
    return succeeds("scripts/build.sh", target)


def with_exit_status(tally: Tally, succeeded: bool) -> Tally:
    """A run that broke off, or found nothing to run, fails even if none of its tests did."""
    if not tally["failed"] and not (succeeded and tally.total()):
        tally["failed"] = 1
    return tally


def run_with_report(report: Path, *command: str | Path) -> Tally:
    """Runs a command that writes its results to `report` as JUnit XML."""
    report.unlink(missing_ok=True)
    succeeded = succeeds(*command)
    tally = Tally()
    for case in ElementTree.parse(report).iter("testcase") if report.exists() else ():
        tags = {child.tag for child in case}
        if tags & {"failure", "error"}:
            tally["failed"] += 1
        elif "skipped" in tags or case.get("status") == "notrun":
            tally["skipped"] += 1
        else:
            tally["passed"] += 1
    return with_exit_status(tally, succeeded)


def files_ending(*suffixes: str) -> list[Path]:
    folders = ("clients", "include", "src", "test")
    paths = (path for folder in folders for path in Path(folder).rglob("*"))
    return sorted(path for path in paths if path.suffix in suffixes)


@cache
def start_tidy() -> Future[tuple[bool, str]]:
    """It can take ten minutes, so it runs beside the suites that leave a core idle."""
    return ThreadPoolExecutor(1).submit(tidy.check, files_ending(".cpp"))


def lint(_only: list[str]) -> Tally:
    sources = files_ending(".cpp", ".h", ".java")
    checks: Mapping[str, list[str | Path]] = {
        "clang-format": ["clang-format", "--dry-run", "--Werror", *sources],
        "ruff check": [VENV / "ruff", "check", "--quiet"],
        "ruff format": [VENV / "ruff", "format", "--quiet", "--diff"],
        "mypy": [VENV / "python", "-m", "mypy", "--no-error-summary"],
        "shellcheck": ["shellcheck", ".ci/run", *Path("scripts").glob("*.sh")],
        "biome": [*WEB_SCRIPT, "lint"],
        "tsc": [*WEB_SCRIPT, "typecheck"],
    }
    builds("program")  # That installs the web app's libraries.
    version = subprocess.check_output(["clang-format", "--version"], text=True)
    tally = Tally()
    for name, command in checks.items():
        if name == "clang-format" and f"version {CLANG_FORMAT_VERSION}." not in version:
            result = Tally(skipped=1)
            print(f"The layout is that of clang-format {CLANG_FORMAT_VERSION}; this is another.")
        else:
            result = outcome(succeeds(*command))
        print(f"{name}: {next(iter(result))}")
        tally += result
    passed, report = start_tidy().result()
    print(report)
    return tally + outcome(passed)


def unit(only: list[str]) -> Tally:
    if not builds("unit"):
        return outcome(False)
    report = Path("build/unit/report.xml")
    options = ["--gtest_brief=1", f"--gtest_output=xml:{report}"]
    if only:
        options.append("--gtest_filter=" + ":".join(f"*{name}*" for name in only))
    return run_with_report(report, "build/unit/unit_tests", *options)


# These tests call maintain() where they need the worker's work, so that their output is fixed.
SQL_SETTINGS = {"fsync": "off", "metagraph.worker": "off"}

# Starts a server for a suite, and gives the option by which pg_regress gets its database there.
Server = Callable[[str], AbstractContextManager[tuple[Cluster, str]]]


@contextmanager
def one_server(suite: str, direct: str = "on") -> Iterator[tuple[Cluster, str]]:
    with Cluster(suite, SQL_SETTINGS | {"metagraph.direct_access": direct}) as cluster:
        yield cluster, "--load-extension=metagraph"


@contextmanager
def citus_cluster(suite: str, is_moving: bool) -> Iterator[tuple[Cluster, str]]:
    # pg_regress prefers the expected output that it finds beside its results.
    for patch in Path("test/citus").glob("*.patch"):
        name = f"expected/{patch.stem}.out"
        subprocess.run(["patch", "--quiet", "-o", f"build/{suite}/{name}", name, patch], check=True)
    with citus.Citus(f"citus-{suite}", SQL_SETTINGS) as cluster:
        cluster.create_database("regression")
        moves = cluster.enter_context(cluster.moving_tenants("regression")) if is_moving else []
        yield cluster.coordinator, "--use-existing"
    if is_moving:
        print(f"Citus moved a tenant {len(moves)} times meanwhile.")
        if not moves:
            raise OSError("no tenant was moved")


def compare_output(
    suite: str,
    driver: str,
    inputs: Path,
    pattern: str,
    only: list[str],
    server: Server = one_server,
) -> Tally:
    """Runs pg_regress or its isolation variant, which work alike."""
    names = only or sorted(path.stem for path in inputs.glob(pattern))
    if not names:
        return Tally()
    if not builds("extension"):
        return outcome(False)
    output = Path("build", suite)
    shutil.rmtree(output, ignore_errors=True)
    (output / "expected").mkdir(parents=True)
    for name in names:
        # Without this stand-in, a new test would end the whole run instead of failing.
        if not (inputs / f"expected/{name}.out").exists():
            (output / f"expected/{name}.out").touch()
    command: list[str | Path] = [
        Path(pg_config("--pgxs")).parents[1] / "test" / suite / driver,
        f"--bindir={pg_config('--bindir')}",
        f"--inputdir={inputs}",
        f"--outputdir={output}",
    ]
    with server(suite) as (cluster, database):
        command += [database, *names]
        run = subprocess.run(
            command, env=cluster.environment(), stdout=subprocess.PIPE, text=True, check=False
        )
    print(run.stdout, end="")
    if (diffs := output / "regression.diffs").exists():
        print(diffs.read_text(errors="replace"), end="")
        print(f"The output is in {output}/results, the server's log in {cluster.log}")
    # The second form is that of PostgreSQL 16 and later.
    passed = len(re.findall(r"\.\.\. ok\b|^ok \d", run.stdout, re.MULTILINE))
    return with_exit_status(Tally(passed=passed, failed=len(names) - passed), run.returncode == 0)


def isolation(only: list[str]) -> Tally:
    """Locks and claims must behave alike with direct access and with statements."""
    inputs = Path("test/isolation")
    run = partial(compare_output, "isolation", "pg_isolation_regress", inputs, "specs/*.spec", only)
    tally = run(one_server)
    return tally if tally["failed"] else tally + run(partial(one_server, direct="off"))


regress = partial(compare_output, "regress", "pg_regress", Path(), "sql/*.sql")


def e2e(only: list[str], *options: str) -> Tally:
    if not (builds("extension") and builds("program")):
        return outcome(False)
    report = Path("build/e2e.xml")
    selection = ["-k", " or ".join(only)] if only else []
    return run_with_report(
        report, VENV / "python", "-m", "pytest", f"--junitxml={report}", *options, *selection
    )


def on_citus(only: list[str]) -> Tally:
    if not citus.is_installed():
        print("Skipped: this PostgreSQL has no Citus.")
        return Tally(skipped=1)
    tally = Tally()
    for is_moving in (False, True):
        tally += regress(only, partial(citus_cluster, is_moving=is_moving))
        if tally["failed"]:
            return tally
    return tally if only else tally + e2e([], "-m", "citus")


SUITES: Mapping[str, Callable[[list[str]], Tally]] = {
    "lint": lint,
    "unit": unit,
    "regress": regress,
    "citus": on_citus,
    "isolation": isolation,
    # Many of them mostly wait, so there are more workers than two cores would suggest.
    "e2e": lambda only: e2e(only, *([] if only else ["--numprocesses=3", "--dist=loadfile"])),
    "drills": lambda only: e2e(only, "-m", "long", "-rP", "--show-capture=stdout"),
}


def describe(tally: Tally) -> str:
    skipped = f", {tally['skipped']} skipped" if tally["skipped"] else ""
    return f"{tally['passed']} passed, {tally['failed']} failed{skipped}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", choices=SUITES)
    parser.add_argument("--only", nargs="*", default=[], help="the tests to run")
    arguments = parser.parse_args()
    total, failing = Tally(), []
    if "lint" in arguments.suites:
        start_tidy()
    for name in arguments.suites:
        print(f"== {name}")
        started = time.monotonic()
        try:
            tally = SUITES[name](arguments.only)
        except (OSError, subprocess.CalledProcessError, ElementTree.ParseError) as error:
            print(error)
            tally = outcome(False)
        print(f"== {name} took {time.monotonic() - started:.0f} s\n")
        total += tally
        if tally["failed"]:
            failing.append(name)
    if failing:
        print("Failures in:", ", ".join(failing))
    print(describe(total))
    return 1 if failing else 0


if __name__ == "__main__":
    sys.exit(main())
