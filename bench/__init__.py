"""Benchmarks beside the fastest peer. Run `python -m bench --help`."""
