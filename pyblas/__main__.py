"""The command line: `python -m pyblas info`, `warm` or `bench`."""

import argparse

from pyblas.arrays.config import show_config
from pyblas.commands.bench import bench
from pyblas.commands.warm import GROUPS, warm


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m pyblas", description="A BLAS written in Python.")
    commands = parser.add_subparsers(required=True)
    commands.add_parser("info", help="show the CPU, kernels, threads, GPUs and cache").set_defaults(run=show_config)
    commands.add_parser("bench", help="check and time some products beside NumPy").set_defaults(run=bench)
    warming = commands.add_parser("warm", help="compile the CPU routines ahead of use")
    warming.add_argument("--precision", dest="groups", nargs="+", choices=GROUPS, default=GROUPS, help="default: all")
    warming.set_defaults(run=warm)
    options = vars(parser.parse_args(arguments))
    options.pop("run")(**options)


if __name__ == "__main__":
    main()
