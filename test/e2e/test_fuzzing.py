"""libFuzzer finds no crash, leak, undefined behaviour or hang in our own parsers."""

import os
import subprocess

import pytest

from scripts.cluster import ROOT

SECONDS = int(os.environ.get("METAGRAPH_FUZZ_SECONDS", 120))


@pytest.mark.long
@pytest.mark.parametrize("target", ["cells", "dsl", "types", "envelopes"])
def test_fuzzing(target):
    subprocess.run([ROOT / "scripts/build.sh", "fuzz"], check=True)
    corpus = ROOT / "build/fuzz/corpus" / target  # It grows from run to run.
    corpus.mkdir(parents=True, exist_ok=True)
    options = [f"-max_total_time={SECONDS}", "-timeout=20", f"-artifact_prefix={corpus}-"]
    run = subprocess.run(
        [ROOT / "build/fuzz/fuzzer", *options, corpus],
        env=os.environ | {"METAGRAPH_FUZZ": target},
        capture_output=True,
        errors="replace",
        check=False,
    )
    assert run.returncode == 0, run.stderr[-6000:]
    print(*run.stderr.splitlines()[-1:])
