import numpy as np
import pytest
from ml_dtypes import bfloat16
from numpy.testing import assert_array_equal

from pyblas import gemv


@pytest.mark.parametrize("half", [np.float16, bfloat16])
def test_every_16_bit_value_is_read_and_rounded_right(on, half):
    a, one = np.arange(1 << 16, dtype=np.uint16).view(half)[:, None], np.ones(1, half)
    with np.errstate(all="ignore"):
        wide = a[:, 0].astype(np.float32)
        assert_array_equal(on(gemv)(a, one, np.empty(len(a), np.float32)), wide)
        for alpha in map(np.float32, (1, 1.5, 0.3, 2**-9, 1 + 2**-11, 1 + 2**-8)):
            expected = (alpha * wide).astype(half)
            assert_array_equal(on(gemv)(a, one, alpha=alpha).astype(np.float32), expected.astype(np.float32))
