"""The package installs outside the checkout and runs its manual, with no compiler and no SciPy."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
DASK_PAGE = ROOT / "docs" / "dask.md"
PAGES = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/*.md")) - {DASK_PAGE})]
CHECKS = """
import importlib.resources, importlib.util, sys, numpy, pyblas
assert pyblas.__file__.startswith(sys.prefix)
assert not importlib.util.find_spec("scipy") and not importlib.util.find_spec("dask")
assert all((importlib.resources.files(pyblas) / name).is_file() for name in ("py.typed", "blas/__init__.pyi"))
assert numpy.from_dlpack(numpy.ones(1)).flags.writeable
"""


class Environment:
    """A new virtual environment in `folder`, with a cache of its own."""

    def __init__(self, folder, python=sys.executable):
        subprocess.run([python, "-m", "venv", "--without-pip", "venv"], cwd=folder, check=True)
        self.folder, self.python = folder, folder / "venv" / "bin" / "python"

    def install(self, *requirements):
        command = [sys.executable, "-m", "pip", "--python", self.python, "install", "--no-compile", *requirements]
        subprocess.run(command, cwd=self.folder, check=True)

    def run(self, *arguments):
        """The only program on its path is Python."""
        variables = {"PATH": str(self.python.parent), "NUMBA_CACHE_DIR": str(self.folder / "cache")}
        options = {"cwd": self.folder, "env": variables, "stdout": subprocess.PIPE, "text": True}
        done = subprocess.run([self.python, *arguments], check=False, **options)
        assert done.returncode == 0, done.stdout
        return done.stdout


def oldest(requirements):
    return [requirement.replace(">=", "==") for requirement in requirements]


def test_a_wheel_with_the_oldest_dependencies(tmp_path):
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    [wheel], user = tmp_path.glob("*-py3-none-any.whl"), Environment(tmp_path)
    user.install(wheel, *oldest(PROJECT["dependencies"]))
    user.run("-c", CHECKS)
    user.run("-m", "doctest", *PAGES)
    user.install(*oldest(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dask"]))
    user.run("-m", "doctest", DASK_PAGE)


def test_a_git_url_with_the_newest_python_and_dependencies(tmp_path):
    """It installs the last commit."""
    user = Environment(tmp_path, "python3.15")
    user.install(f"git+{ROOT.as_uri()}")
    user.run("-c", CHECKS)
    user.run("-m", "doctest", *PAGES)
    assert "`cuda` extra" in user.run("-m", "pyblas", "info")
    assert "Every result matched NumPy's" in user.run("-m", "pyblas", "bench")
