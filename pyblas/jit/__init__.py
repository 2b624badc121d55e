"""How pyblas's Python becomes machine code: Numba types and lowers it, and this package links,
caches and loads it. Nothing here knows about BLAS."""
