"""The comparison with NumPy checks what it times."""

import pytest

import pyblas
from pyblas.__main__ import main
from pyblas.commands import bench


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(bench, "PAUSE", 0)


def test_each_case_has_a_row(capsys):
    main(["bench"])
    rows = [line for line in capsys.readouterr().out.splitlines() if line.endswith("x")]
    assert [row.split()[:2] for row in rows] == [[name, dtype] for name, dtype, *_ in bench.CASES]


def test_a_wrong_result_ends_it(monkeypatch):
    monkeypatch.setattr(pyblas, "gemm", lambda a, b: a @ b + 1)
    with pytest.raises(SystemExit, match="gemm float32 1000x1000 by 1000x1000: the result differs"):
        main(["bench"])
