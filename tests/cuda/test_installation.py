"""What a user is told when the GPU's software is missing or too old."""

import pytest

from pyblas.cuda.card import require_support


def test_a_missing_extra_is_named(python):
    program = """
        import sys
        sys.modules["numba_cuda"] = None
        import pyblas

        class Tensor:
            is_cuda = True

        try:
            pyblas.nrm2(Tensor())
        except ImportError as error:
            print(error)
    """
    assert "need pyblas-numba's `cuda` extra" in python(program)


@pytest.mark.parametrize(
    ("installed", "offered", "chip", "message"),
    [
        (13, 12, (9, 0), "update it to one for CUDA 13, or install pyblas-numba's `cuda12` extra"),
        (12, 11, (8, 0), "update it to one for CUDA 12$"),
        (13, 13, (7, 0), "7.5 or later, or install pyblas-numba's `cuda12` extra"),
        (12, 13, (5, 2), "6.1 or later$"),
    ],
)
def test_an_old_driver_or_card(installed, offered, chip, message):
    require_support(installed, installed, (7, 5))
    with pytest.raises(RuntimeError, match=message):
        require_support(installed, offered, chip)
