"""What the array interface takes, and how it refuses the rest."""

import array
import re

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided
from numpy.testing import assert_array_equal

from pyblas import dot, fill, gemm, gemv, set_num_threads

A, B, X = np.ones((2, 3)), np.ones((3, 2)), np.ones(3)
A8, B8 = A.astype(np.int8), B.astype(np.int8)


def refused(error, message):
    return pytest.raises(error, match=re.escape(message))


@pytest.mark.parametrize(
    ("error", "message", "args", "keywords"),
    [
        (ValueError, "gemm: op(a) has shape (2, 3) and op(b) has shape (2, 3)", (A, A), {}),
        (ValueError, "gemm: c has shape (2, 2), but the result has shape (3, 3)", (B, A), {}),
        (ValueError, "gemm: a must be 2-dimensional, not 1-dimensional", (X, B), {}),
        (ValueError, "gemm: trans_a must be False, True, 'N', 'T' or 'C', not 't'", (A, B), {"trans_a": "t"}),
        (ValueError, "gemm: trans_b must be False, True, 'N', 'T' or 'C', not 1", (A, B), {"trans_b": 1}),
        (ValueError, "trans_b must be False, True, 'N', 'T' or 'C', not None", (A, B), {"trans_b": None}),
        (TypeError, "gemm: b must hold floats, complex numbers or integers, not bool", (A, B > 0), {}),
        (TypeError, "gemm: a must be an array, not None", (None, B), {}),
        (TypeError, "gemm: the output for complex128 by float64 must have dtype complex128", (A * 1j, B), {}),
        (TypeError, "gemm: alpha must be real for float64, but its imaginary part is 2", (A, B), {"alpha": 2j}),
        (TypeError, "gemm: beta must be a number, not '1'", (A, B), {"beta": "1"}),
        (ValueError, "gemm: alpha must be within the range of floats", (A, B), {"alpha": 10**400}),
        (TypeError, "gemm: got an unexpected keyword argument 'gamma'", (A, B), {"gamma": 1}),
    ],
)
def test_gemm_refuses_with_the_output_untouched(on, error, message, args, keywords):
    c = np.full((2, 2), 7.0)
    with refused(error, message):
        on(gemm)(*args, c, **keywords)
    assert (c == 7).all()


@pytest.mark.parametrize(
    ("error", "message", "routine", "args"),
    [
        (ValueError, "gemm: beta is not 0, but there is no c", gemm, (A, B, None, 1, 1)),
        (ValueError, "gemm: alpha must be a whole number that int32 can hold, not 0.5", gemm, (A8, B8, None, 0.5)),
        (ValueError, "gemv: op(a) has shape (3, 2), but x has shape (3,)", gemv, (B, X)),
        (ValueError, "gemv: y has shape (3,), but the result has shape (2,)", gemv, (A, X, +X)),
        (ValueError, "dot: the last axes of x, of shape (2, 3), and y, of shape (3, 2), differ", dot, (A, B)),
        (ValueError, "dot: the shapes (2, 3) of x and (3, 3) of y do not broadcast", dot, (A, B @ A)),
        (ValueError, "dot: x must have at least one dimension", dot, (np.ones(()), X)),
        (ValueError, "dot: out must be 1-dimensional, not 2-dimensional", dot, (A, A, +A)),
        (ValueError, "fill: value must be a whole number that int8 can hold, not 128", fill, (+A8, 128)),
        (ValueError, "fill: value must be a whole number that int64 can hold", fill, (A.astype(int), 2**63)),
        (ValueError, "fill: value must be a whole number that int64 can hold", fill, (A.astype(int), -(2**63) - 1)),
        (ValueError, "fill: value must be a whole number that uint64 can hold", fill, (A.astype("u8"), 2**64)),
        (ValueError, "fill: value must be a whole number that int8 can hold, not nan", fill, (+A8, np.nan)),
        (ValueError, "set_num_threads: n must be from 1 to 1024, not 0", set_num_threads, (0,)),
        (TypeError, "set_num_threads: n must be an integer, not 1.5", set_num_threads, (1.5,)),
    ],
)
def test_other_refusals(on, error, message, routine, args):
    with refused(error, message):
        on(routine)(*args)


def test_outputs_that_cannot_be_written():
    frozen = np.zeros((2, 2))
    frozen.flags.writeable = False
    with refused(ValueError, "gemm: c is read-only"):
        gemm(A, B, frozen)
    with refused(ValueError, "gemm: c has elements that overlap each other"):
        gemm(A, B, as_strided(np.zeros(3), (2, 2), (8, 8)))
    with refused(TypeError, "gemm: c must be an array that can be written in place, not list"):
        gemm(A, B, [[0.0, 0.0], [0.0, 0.0]])
    with refused(ValueError, "fill: x is read-only"):
        fill(bytes(3), 1)
    assert not frozen.any()


@pytest.mark.parametrize("value", ["text", [[1], [1, 2]], [[object()]], np.ones((2, 3), np.longdouble), {}])
def test_objects_that_are_not_arrays_of_numbers(value):
    with pytest.raises(TypeError, match="gemm: a must"):
        gemm(value, B)


def test_a_result_too_large_for_memory():
    column = np.broadcast_to(1.0, (2**29, 1))
    with refused(MemoryError, "gemm: there is no memory for c, of shape (536870912, 536870912) and dtype float64"):
        gemm(column, column.T)


def test_lists_memory_maps_and_subclasses(tmp_path):
    np.save(tmp_path / "a.npy", A)
    assert_array_equal(gemm(np.load(tmp_path / "a.npy", mmap_mode="r"), B.tolist()), A @ B)
    c = np.memmap(tmp_path / "c", float, "w+", shape=(2, 2))
    assert gemm(A, B, c) is c
    assert_array_equal(c, A @ B)


def test_buffers_and_dlpack_are_used_in_place():
    class Tensor:
        def __init__(self, data):
            self.data, self.__dlpack__, self.__dlpack_device__ = data, data.__dlpack__, data.__dlpack_device__

    buffer, tensor = array.array("d", [0, 0]), Tensor(np.zeros(2))
    assert gemv(Tensor(A), array.array("d", X), buffer) is buffer
    assert gemv(A, X, tensor) is tensor
    assert buffer.tolist() == tensor.data.tolist() == [3, 3]


@pytest.mark.parametrize("alpha", [2, 2.0, 2 + 0j, np.float32(2), np.int8(2), np.complex64(2), np.array(2.0)])
def test_any_kind_of_number_is_a_scalar(alpha):
    assert_array_equal(gemm(A, A, alpha=alpha, trans_b=np.True_), 2 * A @ A.T)
