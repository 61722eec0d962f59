"""The suites find their tests by name, so a file that has lost its partner is silently unused."""

import pytest

from scripts.cluster import ROOT


def names(pattern):
    return {path.stem for path in ROOT.glob(pattern)}


@pytest.mark.parametrize(
    ("tests", "outputs"),
    [
        ("sql/*.sql", "expected/*.out"),
        ("test/isolation/specs/*.spec", "test/isolation/expected/*.out"),
    ],
)
def test_tests_and_expected_outputs_come_in_pairs(tests, outputs):
    assert names(tests)
    assert names(tests) == names(outputs)


def test_each_patch_for_citus_has_an_output_to_change():
    assert names("test/citus/*.patch") <= names("expected/*.out")
