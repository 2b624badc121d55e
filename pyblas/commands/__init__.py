"""The longer commands of `python -m pyblas`."""
