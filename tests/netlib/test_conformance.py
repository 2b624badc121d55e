"""Netlib's own BLAS and CBLAS testers, run against `pyblas.cblas` through a small C shim."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.netlib.run import TESTERS


@pytest.mark.skipif(not (TESTERS / "xblat1d").exists(), reason="needs `apt-get install libblas-test gcc python3-dev`")
@pytest.mark.parametrize("precision", "sdcz")
@pytest.mark.parametrize("level", "123")
def test_netlib(level, precision):
    command = [sys.executable, "-m", "tests.netlib.run", "--level", level, "--precision", precision]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
