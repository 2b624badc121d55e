"""The commands of `python -m pyblas`."""
