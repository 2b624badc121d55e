"""Writes the `.pyi` files through which editors see each routine's signature and docstring."""

import textwrap
from pathlib import Path
from types import FunctionType

import pyblas
from pyblas.routines.operands import Operand
from pyblas.routines.parameters import Choice, ElementType, Integer
from pyblas.routines.routine import Interface, Routine

MODULES = pyblas, pyblas.blas, pyblas.cblas


def _parameter(kind):
    if isinstance(kind, ElementType):
        return f"{kind.name}: Any = ..."
    if isinstance(kind, Choice):
        hint = " | ".join(sorted({type(option).__name__ for option, _ in kind.options}))
    else:
        hint = "Any" if isinstance(kind, Operand) else "int" if isinstance(kind, Integer) else "complex"
    if kind.default is ...:
        return f"{kind.name}: {hint}"
    return f"{kind.name}: {hint}{' | None' * (kind.default is None and hint != 'Any')} = {kind.default!r}"


def stub(module):
    lines = ["# Written by `make stubs`.", "from typing import Any", ""]
    imports = ["from pyblas import blas as blas", "from pyblas import cblas as cblas"] * (module is pyblas)
    imports += sorted(
        f"from {value.__module__} import {name} as {name}"
        for name, value in vars(module).items()
        if isinstance(value, type | FunctionType) and name[0] != "_" and value is not Interface
    )
    lines += [*imports, ""] if imports else []
    lines += ["__version__: str", ""] * (module is pyblas)
    for name, value in vars(module).items():
        if isinstance(value, Routine):
            lines.append(
                f"def {name}({', '.join(map(_parameter, value.kinds[: len(value.__signature__.parameters)]))}) -> Any:"
            )
            lines.append(textwrap.indent(f'"""{value.__doc__}\n"""\n', "    "))
        elif name.startswith("Cblas"):
            lines.append(f"{name}: int")
    return "\n".join(lines)


def path(module):
    return Path(module.__file__).with_suffix(".pyi")


if __name__ == "__main__":
    for each in MODULES:
        path(each).write_text(stub(each))
