"""`show_config`, and the command that calls it."""

from types import SimpleNamespace

import pytest

import pyblas
from pyblas.__main__ import main
from pyblas.cpu.target import TARGET
from pyblas.jit.cache import FOLDER
from tests.places import HAS_EXTRA


def facts(text):
    return dict(line.split(maxsplit=1) for line in text.splitlines())


def test_it_shows_the_present_settings(capsys, threads):
    threads(7)
    main(["info"])
    shown = facts(capsys.readouterr().out)
    assert list(shown) == ["pyblas", "CPU", "kernels", "threads", "GPU", "cache"]
    assert shown["pyblas"].startswith(pyblas.__version__)
    assert shown["kernels"].startswith(TARGET.name)
    assert f"int8 {TARGET.for_bytes[0]}" in shown["kernels"]
    assert (shown["threads"], shown["cache"]) == ("7", str(FOLDER))


@pytest.mark.skipif(not HAS_EXTRA, reason="needs the `cuda` extra")
def test_it_names_each_gpu(capsys, monkeypatch):
    cards = [
        SimpleNamespace(name="H100", compute_capability=(9, 0)),
        SimpleNamespace(name="T4", compute_capability=(7, 5)),
    ]
    monkeypatch.setattr("pyblas.cuda.toolchain.cuda", SimpleNamespace(is_available=lambda: True, gpus=cards))
    pyblas.show_config()
    assert facts(capsys.readouterr().out)["GPU"] == "H100 (sm_90), T4 (sm_75)"


def test_without_the_cuda_extra(python):
    program = "import sys, pyblas; sys.modules['numba_cuda'] = None; pyblas.show_config()"
    assert "`cuda` extra" in facts(python(program))["GPU"]
