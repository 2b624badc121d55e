"""What users read is true: the examples run, the links lead somewhere, and the stubs are current."""

import doctest
import re
from pathlib import Path

import numpy as np
import pytest

import pyblas
import pyblas.dask
from tests import stubs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TEXTS = {path.name: path.read_text().replace("```", "") for path in PAGES}
MODULES = {f"{module.__name__}.{name}": module for module in (pyblas, pyblas.dask) for name in module.__all__}
TEXTS |= {name: getattr(module, name.rpartition(".")[2]).__doc__ for name, module in MODULES.items()}


@pytest.mark.parametrize("name", [name for name, text in TEXTS.items() if ">>>" in text])
def test_examples(name):
    names = {"numpy": np, **vars(MODULES[name])} if name in MODULES else {}
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(TEXTS[name], names, name, None, 0))
    assert outcome.attempted
    assert not outcome.failed


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
        target = page.parent / (name or page.name)
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@pytest.mark.parametrize("module", stubs.MODULES)
def test_stubs_are_current(module):
    assert stubs.path(module).read_text() == stubs.stub(module), "run `make stubs`"
