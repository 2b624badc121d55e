import ctypes

from pyblas.jit.function import jit
from pyblas.jit.system import address_of, words

K = (ctypes.c_int64 * 16)(200, 1, 32)
_at = address_of("knobs", ctypes.addressof(K))
knob = jit(lambda i: words(_at())[i])
