"""Functions that compiled pyblas code can call, most of which plain Python can call too.

- `@jit` marks ordinary code.
- `@generic` marks a function of its arguments' *descriptions*, which returns the code to run.
- `@primitive` marks a function of its arguments' Numba types, which returns the IR to emit.
"""

import itertools
from collections.abc import Callable, Sequence
from functools import cache, cached_property, singledispatch, update_wrapper
from typing import Any, NamedTuple, cast

from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import lower_cast, models, register_model

from pyblas.jit.compiler import Types, Unit, lower

Code = Callable[..., Any]
Context = Any  # Numba's target context


class Call(NamedTuple):
    """How to call a function: `emit(context, builder, *values)` takes values cast to `args`."""

    result: types.Type
    args: Sequence[types.Type]
    emit: Code


class Text(types.Type):
    """A constant C string: what a string literal becomes when it is passed on."""


text = Text("text")
register_model(Text)(models.OpaqueModel)


@lower_cast(types.StringLiteral, Text)
def _literal_to_text(context: Context, builder: ir.IRBuilder, literal: Any, *_: Any) -> ir.Value:
    return context.insert_const_string(builder.module, literal.literal_value)


def runtime_types(args: Sequence[types.Type]) -> Types:
    """`args` without their literal values, so that one compilation serves all of them."""
    return tuple(text if isinstance(t, types.StringLiteral) else types.unliteral(t) for t in args)


class Function:
    """Something that compiled code can call. `python` is what a call from Python runs."""

    def __init__(self, python: Code) -> None:
        update_wrapper(self, python)
        self.python = python

    def __call__(self, *args: Any) -> Any:
        return self.python(*args)

    def __deepcopy__(self, memo: object) -> "Function":
        return self  # Numba copies its IR, globals included

    def resolve(self, args: Types) -> Call:
        raise NotImplementedError

    def unit(self, args: Types) -> Unit:
        """The function's own IR, for those that have any."""
        raise NotImplementedError

    @cached_property
    def _numba_type_(self) -> "Handle":
        return Handle(self)


class Handle(types.Callable, types.Dummy):
    """The Numba type of one `Function`."""

    _serial = itertools.count()

    def __init__(self, function: Function) -> None:
        super().__init__(f"{function.python.__name__}.{next(self._serial)}")
        self.function = function
        self._signatures: dict[Types, Any] = {}
        self._keys: dict[int, Any] = {}

    def get_call_type(self, context: Any, args: Types, keywords: Any) -> Any:
        if args not in self._signatures:
            call = self.function.resolve(args)

            def lower_call(context: Context, builder: ir.IRBuilder, _: Any, values: Any) -> Any:
                return call.emit(context, builder, *values)

            self._signatures[args] = signature = call.result(*call.args)
            self._keys[id(signature)] = lower_call
            anything = (types.VarArg(types.Any),)
            cpu_target.target_context.insert_func_defn([(lower_call, lower_call, anything)])
        return self._signatures[args]

    def get_impl_key(self, signature: Any) -> Any:
        return self._keys[id(signature)]

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True


register_model(Handle)(models.OpaqueModel)


def call_named(
    context: Context, builder: ir.IRBuilder, name: str, signature: Any, values: Sequence[ir.Value]
) -> tuple[Any, ir.Value]:
    """Call `name` in Numba's calling convention. Returns the status and the result."""
    result, args = signature.return_type, signature.args
    prototype = context.call_conv.get_function_type(result, args)
    callee = cgutils.get_or_insert_function(builder.module, prototype, name)
    return context.call_conv.call_function(builder, callee, result, args, values)


class Subroutine(Function):
    """A function that has a body of its own, and so can fail."""

    def locate(self, args: Types) -> tuple[str, Any, Callable[[Unit], None]]:
        """Its name and signature in LLVM, and how to make a caller's unit depend on it."""
        unit = self.unit(args)
        return unit.name, unit.signature, lambda caller: caller.add_linking_library(unit)

    def attempt(self, args: Types) -> Call:
        """Like `resolve`, but `emit` returns the status too, and leaves a failure to its caller."""
        name, signature, depend = self.locate(args)

        def emit(context: Context, builder: ir.IRBuilder, *values: ir.Value) -> Any:
            depend(context.active_code_library)
            return call_named(context, builder, name, signature, values)

        return Call(signature.return_type, signature.args, emit)

    def resolve(self, args: Types) -> Call:
        call = self.attempt(args)

        def emit(context: Context, builder: ir.IRBuilder, *values: ir.Value) -> ir.Value:
            status, result = call.emit(context, builder, *values)
            with cgutils.if_unlikely(builder, status.is_error):
                context.call_conv.return_status_propagate(builder, status)
            return result

        return call._replace(emit=emit)


class Jit(Subroutine):
    def __init__(self, python: Code, inline: bool) -> None:
        super().__init__(python)
        self.inline = inline

    def unit(self, args: Types) -> Unit:
        return lower(self.python, runtime_types(args), self.inline)


def jit[F: Code](function: F) -> F:
    """Compile `function` into its callers, for whatever types they pass."""
    return cast(F, Jit(function, inline=True))


def outlined[F: Code](function: F) -> F:
    """Like `jit`, but the function stays one: for large bodies, and for loops that need every register."""
    return cast(F, Jit(function, inline=False))


@singledispatch
def describe(value: object) -> Any:
    """What a `generic` may know of an argument, given its value or its Numba type."""
    return ...


describe.register(str, lambda value: value)
describe.register(types.StringLiteral, lambda literal: literal.literal_value)
describe.register(type(None), lambda _: None)
describe.register(types.NoneType, lambda _: None)


_describer: Code = cache(describe.dispatch)  # GPU calls interpret generics, and a plain dict is faster


class Generic(Subroutine):
    def __init__(self, chooser: Code) -> None:
        super().__init__(chooser)

        @cache
        def choose(*descriptions: Any) -> Any:
            choice = chooser(*descriptions)
            return jit(choice) if callable(choice) and not isinstance(choice, Function) else choice

        self._choose = choose

    def choose(self, args: Sequence[Any]) -> Any:
        return self._choose(*[_describer(type(arg))(arg) for arg in args])

    def __call__(self, *args: Any) -> Any:
        choice = self.choose(args)
        return choice(*args) if isinstance(choice, Function) else choice

    def unit(self, args: Types) -> Unit:
        return cast(Unit, self.choose(args).unit(args))

    def resolve(self, args: Types) -> Call:
        choice = self.choose(args)
        if isinstance(choice, Function):
            return choice.resolve(args)
        kind = typeof(choice)
        return Call(kind, args, lambda c, b, *_: c.get_constant_generic(b, kind, choice))


def generic(chooser: Code) -> Code:
    """`chooser` takes `describe` of each argument and returns a function of the same arguments, or
    the result itself. It runs once per combination, at compile time, and may refuse one."""
    return Generic(chooser)


class Primitive(Function):
    def __init__(self, resolve: Callable[..., Call], python: Code | None) -> None:
        super().__init__(python or resolve)
        self._resolve = resolve

    def resolve(self, args: Types) -> Call:
        return self._resolve(*args)


def primitive(resolve: Callable[..., Call]) -> Code:
    """Define an operation by its LLVM IR. Only compiled code can call it."""
    return Primitive(resolve, None)


def primitive_for(python: Code) -> Callable[[Callable[..., Call]], Code]:
    """Like `primitive`, for an operation that is `python` when the caller is not compiled."""
    return lambda resolve: Primitive(resolve, python)
