"""Runs clang-tidy in parallel over the files that have not passed it in their present form."""

import hashlib
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scripts.cluster import pg_config

# An empty file for each pass, named by content, so that every checkout can use it.
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "metagraph/tidy")
# Version 22 skips the system's headers, which saves a third of the time.
PROGRAM = shutil.which("clang-tidy-22") or "clang-tidy"
GENERATED = Path("build/tidy")
INCLUDE_FOLDERS = [Path("include"), GENERATED]


def with_headers(source: Path) -> list[Path]:
    """The file and the project's headers that it includes, directly or not."""
    files = [source.resolve()]
    for file in files:
        for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', file.read_text(), re.MULTILINE):
            for folder in (file.parent, *INCLUDE_FOLDERS):
                header = (folder / name).resolve()
                if header.is_file() and header not in files:
                    files.append(header)
    return files


def precompile(flags: list[str]) -> Path:
    """The standard headers, as the compiler that came with clang-tidy parses them."""
    compiler = Path(shutil.which(PROGRAM) or PROGRAM).resolve().with_name("clang++")
    output = GENERATED / "standard.pch"
    options = ["-x", "c++-header", "-fpch-instantiate-templates"]
    subprocess.run([compiler, *flags, *options, "src/standard.h", "-o", output], check=True)
    return output


def check(sources: list[Path]) -> tuple[bool, str]:
    """Whether there were no findings, and the report. It yields the cores to other work."""
    GENERATED.mkdir(parents=True, exist_ok=True)
    (GENERATED / "bundled_models.inc").write_text('BundledModel{"name", "{}"},\n')
    PASSES.mkdir(parents=True, exist_ok=True)
    flags = [
        "-std=c++20",
        '-DMETAGRAPH_SOURCE_DIR="."',
        f"-isystem{pg_config('--includedir-server')}",
        *(f"-I{folder}" for folder in INCLUDE_FOLDERS),
    ]
    program_flags = ['-DMETAGRAPH_VERSION="0"', f"-isystem{pg_config('--includedir')}"]
    # Not the whole text, which names the processor.
    version = re.findall(r"version \S+", subprocess.getoutput(f"{PROGRAM} --version"))

    def record(source: Path) -> Path:
        configs = [folder / ".clang-tidy" for folder in source.parents]
        texts = [file.read_text() for file in configs + with_headers(source) if file.exists()]
        key = repr((version, flags, str(source), texts))
        return PASSES / hashlib.sha256(key.encode()).hexdigest()

    def findings(source: Path) -> str:
        before = record(source)
        command = ["nice", "-19", PROGRAM, "--quiet", str(source), "--", *all_flags]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode != 0:
            return run.stdout + run.stderr or f"{source}: status {run.returncode}\n"
        if record(source) == before:  # It may have been edited meanwhile.
            before.touch()
        return ""

    changed = [source for source in sources if not record(source).exists()]
    all_flags = flags + program_flags
    if changed:
        all_flags += ["-include-pch", str(precompile(all_flags))]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = [text for text in pool.map(findings, changed) if text]
    verdict = f"failed on {len(failures)}" if failures else "passed"
    checked = f"{len(changed)} of {len(sources)} files checked"
    return not failures, f"{''.join(failures)}clang-tidy: {verdict} ({checked})"
