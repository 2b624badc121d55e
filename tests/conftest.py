import os
import subprocess
import sys
import textwrap
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import pyblas
from tests.places import OnGpu, call_on_gpu, has_gpu

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not has_gpu():
        pytest.skip("there is no GPU")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(params=["host", pytest.param("gpu", marks=pytest.mark.gpu)])
def on(request):
    """`on(routine)` is the routine, run on the host or on copies of its NumPy operands in a GPU."""
    return (lambda routine: routine) if request.param == "host" else (lambda routine: partial(call_on_gpu, routine))


@pytest.fixture(params=["host", pytest.param("gpu", marks=pytest.mark.gpu)])
def everywhere(request, monkeypatch):
    """Run a test on the host, and again with its module's `pyblas`, `blas` and `cblas` on a GPU."""
    for name in {"pyblas", "blas", "cblas"} & vars(request.module).keys() if request.param == "gpu" else ():
        monkeypatch.setattr(request.module, name, OnGpu(getattr(request.module, name)))


@pytest.fixture
def threads():
    """`set_num_threads`, undone after the test."""
    before = pyblas.get_num_threads()
    yield pyblas.set_num_threads
    pyblas.set_num_threads(before)


@pytest.fixture
def python(tmp_path):
    """Run a program in a new interpreter, and return what it prints."""

    def run(program=None, **environment):
        script = tmp_path / "program.py"
        if program:
            script.write_text(textwrap.dedent(program))
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])} | environment
        environment = {name: str(value) for name, value in environment.items() if value is not None}
        done = subprocess.run(
            [sys.executable, script], env=environment, capture_output=True, text=True, timeout=600, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
