"""Separately compiled functions. Each is one cached object file, and callers find it by name."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, cast

import llvmlite.binding as llvm
from numba import types

from pyblas.jit import cache as disk
from pyblas.jit.compiler import Types, Unit, link, optimise
from pyblas.jit.function import Code, Function, Subroutine, runtime_types
from pyblas.jit.lock import compiling
from pyblas.jit.machine import HOST, Machine


class ObjectFile(NamedTuple):
    code: bytes
    result: types.Type
    needs: list[str]


class Symbol(NamedTuple):
    name: str
    address: int
    result: types.Type


_loaded: dict[str, Symbol] = {}


@cache
def _engine() -> llvm.ExecutionEngine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), HOST.target_machine())


def _install(name: str, file: ObjectFile) -> Symbol:
    engine = _engine()
    engine.add_object_file(llvm.ObjectFileRef.from_data(file.code))
    engine.finalize_object()
    symbol = Symbol(name, engine.get_function_address(name), file.result)
    llvm.add_symbol(name, symbol.address)
    _loaded[name] = symbol
    return symbol


def _load(name: str) -> Symbol | None:
    """The symbol from memory or from disk, provided that all it needs can be had too."""
    if name in _loaded:
        return _loaded[name]
    file = disk.read(name)
    return _install(name, file) if file and all(map(_load, file.needs)) else None


@compiling()
def provide(name: str, unit: Callable[[], Unit], c_abi: bool = False, unroll: bool = True) -> Symbol:
    """The symbol `name`, which is compiled from `unit()` if no cache has it."""
    if symbol := _load(name):
        return symbol
    _engine()
    root = unit()
    module = link(root, name, HOST, c_abi)
    optimise(module, HOST, unroll)
    needs = {need for part in root.closure() if isinstance(part, Unit) for need in part.symbols}
    file = ObjectFile(HOST.target_machine().emit_object(module), root.signature.return_type, sorted(needs))
    disk.write(name, file)
    return _install(name, file)


class Exported(Subroutine):
    """`function`, compiled once per list of argument types and shared by all of its callers."""

    def __init__(self, function: Function, name: str, unroll: bool = True) -> None:
        super().__init__(function)
        self.function, self.name, self.unroll = function, name, unroll

    def __reduce__(self) -> str:
        return self.name.rpartition(".")[2]

    def unit(self, args: Types) -> Unit:
        return self.function.unit(args)

    def symbol(self, args: Types) -> Symbol:
        name = f"{self.name}({', '.join(map(str, args))})"
        return provide(name, lambda: self.unit(args), unroll=self.unroll)

    def locate(self, args: Types) -> tuple[str, Any, Callable[[Unit], None]]:
        args = runtime_types(args)
        name, _, result = self.symbol(args)
        return name, result(*args), lambda caller: caller.symbols.add(name)


def _export(function: Any, unroll: bool) -> Any:
    return Exported(function, f"{function.__module__}.{function.__qualname__}", unroll)


def exported[F: Code](function: F) -> F:
    """Compile a module-level `jit` or `generic` function on its own, and cache it."""
    return cast(F, _export(function, unroll=True))


def exported_as_written[F: Code](function: F) -> F:
    """Like `exported`, for code that is vectorised by hand: LLVM leaves its loops alone."""
    return cast(F, _export(function, unroll=False))


@compiling()
def assembly(function: Any, args: Types, machine: Machine = HOST) -> str:
    """The machine code of a hand-vectorised function as text, for any processor that LLVM knows."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    llvm.initialize_native_asmparser()
    module = link(function.unit(args), "kernel", machine)
    optimise(module, machine, unroll=False)
    return str(machine.target_machine().emit_assembly(module))
