"""Kernels for NVIDIA GPUs, and how they are compiled and queued. Host calls never import this."""
