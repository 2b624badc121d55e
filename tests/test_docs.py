"""What users read is true: the examples run, and the stubs are current."""

import doctest
from pathlib import Path

import numpy as np
import pytest

import pyblas
from tests import stubs

ROOT = Path(__file__).parents[1]
TEXTS = {
    path.name: path.read_text().replace("```", "") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
TEXTS |= {name: getattr(pyblas, name).__doc__ for name in pyblas.__all__}


@pytest.mark.parametrize("name", [name for name, text in TEXTS.items() if ">>>" in text])
def test_examples(name):
    names = {"numpy": np, **vars(pyblas)} if name in pyblas.__all__ else {}
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(TEXTS[name], names, name, None, 0))
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize("module", stubs.MODULES)
def test_stubs_are_current(module):
    assert stubs.path(module).read_text() == stubs.stub(module), "run `make stubs`"
