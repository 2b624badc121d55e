"""The PTX vocabulary: functions that kernels call, and the IR that they are made of."""
