"""Which kernels a call queues. The driver is a mock, so this needs no GPU, and no kernel runs."""

from unittest import mock

import numpy as np
import pytest

from pyblas import blas, cblas, dot, fill, gemm, gemv
from pyblas.cuda import kernel, libraries, queue
from pyblas.routines import gpu


class Pretend:
    is_cuda = True

    def __init__(self, host):
        self.host = host

    def __getattr__(self, name):
        return Pretend(self.host.T) if name == "T" else getattr(self.host, name)

    def __getitem__(self, index):
        return Pretend(self.host[index])


class PretendLibrary(libraries.Library):
    name = "pretend"

    def ordinal(self, array):
        return -1

    def layout(self, array):
        return libraries.Layout(array.dtype.name, False, array.ctypes.data, array.shape, array.strides)

    def stream(self, ordinal, operands):
        return 7

    def handle(self, stream):
        return stream

    def empty(self, ordinal, stream, dtype, shape, fortran):
        return ones(shape, dtype, "F" if fortran else "C")


def ones(shape, dtype="float32", order="C"):
    return Pretend(np.ones(shape, dtype, order))


@pytest.fixture
def queued(monkeypatch):
    """The class name of each kernel that is launched. Each is compiled, and its arguments are packed."""
    names, driver, library = [], mock.Mock(), PretendLibrary()
    for call in (
        "ModuleLoadData",
        "ModuleGetFunction",
        "FuncSetAttribute",
        "LaunchKernel",
        "CtxPushCurrent",
        "CtxPopCurrent",
    ):
        getattr(driver, f"cu{call}").return_value = 0, None

    def launcher(description, *card):
        names.append(type(description).__name__)
        return kernel.launcher.__wrapped__(description, *card)

    monkeypatch.setattr(kernel, "driver", driver)
    monkeypatch.setattr(queue, "driver", driver)
    monkeypatch.setattr(queue, "launcher", launcher)
    monkeypatch.setattr(queue, "card", lambda _: queue.Card(None, (9, 0), 132))
    monkeypatch.setattr(gpu, "library_of", lambda *_: library)
    yield names
    assert [call.args[8] for call in driver.cuLaunchKernel.call_args_list] == [7] * len(names), "the caller's stream"
    assert driver.cuCtxPushCurrent.call_count == driver.cuCtxPopCurrent.call_count


A, X = ones((40, 40)), ones(40)


@pytest.mark.parametrize(
    ("call", "shape", "kernels"),
    [
        (lambda: gemm(A, A.T), (40, 40), ["Gemm"]),
        (lambda: gemm(ones((3, 4), "c8"), ones((3, 4), "c8"), alpha=1j, trans_a="C"), (4, 4), ["Gemm"]),
        (lambda: gemm(A, A, A, 1, 2), (40, 40), ["Update", "Update", "Gemm"]),
        (lambda: gemm(A, A, ones((40, 40)), 0, 2), (40, 40), ["Update"]),
        (lambda: gemm(A[:0], A), (0, 40), []),
        (lambda: gemm(A[:1], A), (1, 40), ["ColumnSums"]),
        (lambda: blas.sgemm(1, A, ones((40, 2), "i1"), 1, A[:, :2]), (40, 2), ["Update", "Update", "Gemm"]),
        (lambda: blas.sgemv(1, A, X, incy=-2), (79,), ["Fill", "InnerProducts"]),
        (lambda: blas.sdot(A.T, A.T, incx=2), (), ["InnerProducts"]),
        (lambda: cblas.cblas_sgemv(101, 111, 40, 40, 1, A, 40, X, 1, 0, ones(40), 1), (), ["InnerProducts"]),
        (lambda: gemv(A, X), (40,), ["InnerProducts"]),
        (lambda: gemv(ones((64, 5000), "i1", "F"), ones(5000, "u1")), (64,), ["ColumnSums", "InnerProducts"]),
        (lambda: dot(ones(10**6), ones(10**6)), (), ["InnerProducts", "InnerProducts"]),
        (lambda: dot(A, X, keepdims=True), (40, 1), ["InnerProducts"]),
        (lambda: cblas.cblas_sdot(0, X, 1, X, 1), (), ["Fill"]),
        (lambda: fill(ones((4, 6), "u8")[:, ::2], 2**64 - 1), (4, 3), ["Fill"]),
    ],
)
def test_kernels(queued, call, shape, kernels):
    assert np.shape(call()) == shape
    assert queued == kernels


def test_a_failed_check_queues_nothing(queued):
    with pytest.raises(ValueError, match=r"gemv: op\(a\) has shape \(40, 40\), but x has shape \(39,\)"):
        gemv(A, X[1:])
    with pytest.raises(TypeError, match=r"gemv: x is a pretend array on a GPU, but a is a numpy\.ndarray on the host"):
        gemv(np.ones((40, 40)), X)
    assert queued == []
