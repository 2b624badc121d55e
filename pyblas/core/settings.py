"""Settings of the whole process, where both Python and compiled code find them."""

import ctypes

from pyblas.jit.system import address_of_variable

splits_float32 = ctypes.c_int64(True)
splits_float32_address = address_of_variable("pyblas.splits_float32", splits_float32)
