import itertools

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from pyblas.core.dtypes import FLOAT32
from pyblas.core.overlap import may_overlap, overlaps_itself
from pyblas.core.views import Tensor


def tensors(ndim):
    shape, strides = st.tuples(*[st.integers(1, 4)] * ndim), st.tuples(*[st.integers(-40, 40)] * ndim)
    return st.builds(Tensor, st.just(FLOAT32), st.integers(0, 60), shape, strides)


def bytes_of(x):
    return [x.address + np.dot(index, x.strides) + i for index in np.ndindex(x.shape) for i in range(4)]


@settings(max_examples=1000)
@given(tensors(2), tensors(2))
def test_no_overlap_is_missed(x, y):
    assert may_overlap(x, y) or set(bytes_of(x)).isdisjoint(bytes_of(y))


@settings(max_examples=1000)
@given(st.one_of(*map(tensors, (1, 2, 3))))
def test_overlap_within_a_tensor_is_exact(x):
    assert overlaps_itself(x) == (len(set(bytes_of(x))) < len(bytes_of(x)))


def test_disjoint_parts_of_one_array_need_no_copy():
    a = np.empty((10, 10), np.float32)
    for parts in [a[:4, :4], a[:4, 4:], a[4:, :4].T, a[4:, 4:]], [a[::2], a[1::2]], [a[:, ::2], a[:, 1::2]]:
        views = [Tensor(FLOAT32, x.ctypes.data, x.shape, x.strides) for x in parts]
        assert not any(itertools.starmap(may_overlap, itertools.combinations(views, 2)))
