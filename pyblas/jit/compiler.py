"""From a Python function to an object file.

`@njit` optimises and assembles each helper, then does so again inside each of its callers. Here
Numba stops at LLVM IR, and LLVM runs once, on a whole kernel.
"""

import gc
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core import compiler, config
from numba.core import typed_passes as typed
from numba.core import untyped_passes as untyped
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target

from pyblas.jit.lock import compiling
from pyblas.jit.machine import Machine

Types = tuple[types.Type, ...]


class _Pipeline(compiler.CompilerBase):
    """Numba's passes, less those for arrays, closures and other things that kernels do without."""

    def define_pipelines(self) -> list[PassManager]:
        manager = PassManager("pyblas")
        for step in (
            *(untyped.TranslateByteCode, untyped.FixupArgs, untyped.IRProcessing, untyped.DeadBranchPrune),
            *(untyped.GenericRewrites, untyped.ReconstructSSA, typed.NopythonTypeInference, typed.PreLowerStripPhis),
            *(typed.IRLegalization, typed.AnnotateTypes, typed.NativeLowering, typed.NoPythonBackend),
        ):
            manager.add_pass(step)
        manager.finalize()
        return [manager]


class Unit:
    """One function's unoptimised IR. It stands in for a `CodeLibrary` while Numba lowers it."""

    recorded_timings = None

    def __init__(self, function: Callable[..., Any], args: Types, inline: bool) -> None:
        self.callees: dict[Any, None] = {}  # an ordered set of Units and of Numba's own libraries
        self.symbols: set[str] = set()  # what it calls in other object files
        self._reload_init: set[Any] = set()
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt, flags.error_model = False, "numpy"
        contexts = cpu_target.typing_context, cpu_target.target_context
        result = compiler.compile_extra(*contexts, function, args, None, flags, {}, self, _Pipeline)
        self.name: str = result.fndesc.mangled_name
        self.signature = result.signature
        # Kept as objects, the IR would be most of what every later garbage collection has to visit.
        module = vars(self).pop("_module")
        definition = module.get_global(self.name)
        definition.attributes.add("alwaysinline" if inline else "noinline")
        self.prototype, self._text = definition.function_type, str(module)

    def create_ir_module(self, name: str) -> ir.Module:
        return ir.Module(name)

    def add_ir_module(self, module: ir.Module) -> None:
        self._module = module

    def add_linking_library(self, library: Any) -> None:
        self.callees[library] = None

    @cached_property
    def _parsed(self) -> llvm.ModuleRef:
        return llvm.parse_assembly(self._text)

    def _get_module_for_linking(self) -> llvm.ModuleRef:
        return self._parsed

    def closure(self, seen: set[Any] | None = None) -> Iterator[Any]:
        """This unit and all that it calls, each once, callers first."""
        seen = set() if seen is None else seen
        yield self
        for callee in self.callees:
            if callee not in seen:
                seen.add(callee)
                yield from callee.closure(seen) if isinstance(callee, Unit) else [callee]


@cache
@compiling()
def lower(function: Callable[..., Any], args: Types, inline: bool = True) -> Unit:
    """Type `function` for `args` and lower it."""
    # NUMBA_DISABLE_JIT is for debugging users' code; it would break Numba's own `min` and `abs`.
    disabled, config.DISABLE_JIT = config.DISABLE_JIT, False
    thresholds = gc.get_threshold()
    gc.set_threshold(20_000, 2**30)  # Numba's garbage dies young. The usual collections would take a sixth of its time
    try:
        return Unit(function, args, inline)
    finally:
        config.DISABLE_JIT = disabled
        gc.set_threshold(*thresholds)


def define_c_wrapper(module: ir.Module, unit: Unit, name: str) -> ir.Function:
    """Define `name`, through which C code can call `unit`, a function of scalars that cannot fail."""
    result, error, *params = unit.prototype.args
    callee = module.globals.get(unit.name) or ir.Function(module, unit.prototype, unit.name)
    wrapper = ir.Function(module, ir.FunctionType(result.pointee, params), name)
    builder = ir.IRBuilder(wrapper.append_basic_block())
    slot = builder.alloca(result.pointee)
    builder.call(callee, [slot, builder.alloca(error.pointee), *wrapper.args])
    builder.ret(builder.load(slot))
    return wrapper


def link(unit: Unit, name: str, machine: Machine, c_abi: bool = False) -> llvm.ModuleRef:
    """A module for `machine` that holds `unit` and its callees, and exports only `name`."""
    root = ir.Module(name)
    if c_abi:
        define_c_wrapper(root, unit, name)
    module = llvm.parse_assembly(str(root))
    layout = str(machine.target_machine().target_data)
    module.triple, module.data_layout = machine.triple, layout
    for part in unit.closure():
        piece = part._get_module_for_linking().clone()
        piece.triple, piece.data_layout = machine.triple, layout
        module.link_in(piece)
    if not c_abi:
        module.get_function(unit.name).name = name
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != name:
            value.linkage = "internal"
    return module


def optimise(module: llvm.ModuleRef, machine: Machine, unroll: bool) -> None:
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_unrolling = options.loop_vectorization = options.loop_interleaving = unroll
    builder = llvm.create_pass_builder(machine.target_machine(), options)
    builder.getModulePassManager().run(module, builder)
