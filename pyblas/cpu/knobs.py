import ctypes

from pyblas.jit.function import jit
from pyblas.jit.system import address_of, words

K = (ctypes.c_int64 * 16)(6, 2, 19, 128, 4, 8, 48, 16, 512, 1024, 16, 768)
_at = address_of("knobs", ctypes.addressof(K))
knob = jit(lambda i: words(_at())[i])
