"""The CPU kernels, and the threads that run them."""
