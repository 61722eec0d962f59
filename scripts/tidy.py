"""Runs clang-tidy in parallel over the files that have not passed it in their present form."""

import hashlib
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scripts.cluster import pg_config

# An empty file for each pass, named by content, so that every checkout can use it.
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "metagraph/tidy")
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


def check(sources: list[Path]) -> bool:
    """Prints the findings, and returns whether there were none."""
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
    version = re.findall(r"version \S+", subprocess.getoutput("clang-tidy --version"))

    def record(source: Path) -> Path:
        configs = [folder / ".clang-tidy" for folder in source.parents]
        texts = [file.read_text() for file in configs + with_headers(source) if file.exists()]
        key = repr((version, flags, str(source), texts))
        return PASSES / hashlib.sha256(key.encode()).hexdigest()

    def passes(source: Path) -> bool:
        before = record(source)
        command = ["clang-tidy", "--quiet", str(source), "--", *flags, *program_flags]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode != 0:
            print(run.stdout + run.stderr, end="")
        elif record(source) == before:  # It may have been edited meanwhile.
            before.touch()
        return run.returncode == 0

    changed = [source for source in sources if not record(source).exists()]
    print(f"clang-tidy: checking {len(changed)} of {len(sources)} files")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(passes, changed)).count(False)
    print(f"clang-tidy: {f'failed on {failures} of them' if failures else 'passed'}")
    return failures == 0
