"""The example that needs no download."""

import runpy
from pathlib import Path


def test_cholesky(capsys):
    """It checks its own solutions, on a GPU too where there is one. 600 crosses two of its blocks."""
    runpy.run_path(str(Path(__file__).parents[1] / "examples/cholesky.py"))["main"](600)
    assert capsys.readouterr().out.count("differs from SciPy's by") >= 2
