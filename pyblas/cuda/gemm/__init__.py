"""The GPU's GEMM engine. An instruction multiplies what a feed brings; the schedule and the store serve them all."""
