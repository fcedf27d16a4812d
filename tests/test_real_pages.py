"""The default method's accuracy on real pages, by a scorer that is not the package's own.

The pages are not ours to ship, so these tests run only where they have been laid out.
"""

import subprocess
import sys
from pathlib import Path

import pytest

import clustex

SHARED = Path(__file__).parents[2] / "shared"
needs_pages = pytest.mark.skipif(
    not (SHARED / "data" / "listings").is_dir(), reason="the real pages are not in ../shared"
)


@needs_pages
@pytest.mark.parametrize(
    ("scorer", "folder", "options"),
    [
        ("listings", "listings", "--part aside --at-least record=0.72 tidy=0.85"),
        ("listings", "listings", "--part aside --wrappers --at-least record=0.72"),
        ("listings", "listings", "--part aside --example --at-least record=0.86"),
        ("details", "details", "--at-least cell=0.97 record=0.80 tidy=0.91"),
    ],
)
def test_the_score_has_not_fallen(scorer, folder, options):
    command = [sys.executable, SHARED / "bench" / f"{scorer}.py", SHARED / "data" / folder]
    run = subprocess.run([*command, *options.split()], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-600:] + run.stderr[-600:]


@needs_pages
def test_each_small_case_is_exact():
    command = [sys.executable, SHARED / "bench" / "cases.py", SHARED / "data" / "cases"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


def test_each_reconstruction_is_read_without_domain_features():
    scores = {
        example.name: clustex.evaluate(clustex.extract(example.page), example.labels).records["F1"]
        for example in clustex.load_examples()
    }
    assert len(scores) == 7
    assert min(scores.values()) >= 0.98, scores
