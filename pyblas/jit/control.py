"""Control flow that Numba lacks: unrolled loops, jump tables, maps over mixed tuples, and iterators."""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from pyblas.jit.function import Call, Code, Context, Handle, primitive, text
from pyblas.jit.system import WORD, word


@primitive
def repeat(count: types.IntegerLiteral, body: Handle, *args: types.Type) -> Call:
    """An unrolled loop of `body(i, *args)`. What the body returns replaces the first of `args`."""
    call = body.function.resolve((word, *args))

    def emit(context: Context, builder: ir.IRBuilder, _count: Any, _body: Any, state: Any, *rest: Any) -> Any:
        for i in range(count.literal_value):
            result = call.emit(context, builder, WORD(i), state, *rest)
            state = state if call.result == types.none else result
        return None if call.result == types.none else state

    return Call(call.result, (word, body, *call.args[1:]), emit)


def switch(*functions: Any) -> Code:
    """A function of `(index, *args)` that calls `functions[index](*args)`, which returns nothing."""

    @primitive
    def call(_: types.Type, *args: types.Type) -> Call:
        calls = [function.resolve(args) for function in functions]

        def emit(context: Context, builder: ir.IRBuilder, index: ir.Value, *values: ir.Value) -> None:
            done = builder.append_basic_block()
            table = builder.switch(index, done)
            for i, case in enumerate(calls):
                builder.position_at_end(builder.append_basic_block())
                table.add_case(WORD(i), builder.block)
                case.emit(context, builder, *values)
                builder.branch(done)
            builder.position_at_end(done)

        return Call(types.none, (word, *calls[0].args), emit)

    return call


def map_named(functions: Sequence[Any], names: Sequence[str]) -> Code:
    """A function of `(items, *args)` that gives the tuple of `functions[i](items[i], names[i], *args)`."""

    @primitive
    def call(items: types.BaseTuple, *args: types.Type) -> Call:
        calls = [function.resolve((item, text, *args)) for function, item in zip(functions, items, strict=True)]
        result = types.Tuple([case.result for case in calls])

        def emit(context: Context, builder: ir.IRBuilder, packed: ir.Value, *values: ir.Value) -> ir.Value:
            labels = (context.insert_const_string(builder.module, name) for name in names)
            parts = zip(calls, cgutils.unpack_tuple(builder, packed, len(calls)), labels, strict=True)
            results = [case.emit(context, builder, item, label, *values) for case, item, label in parts]
            return context.make_tuple(builder, result, results)

        return Call(result, (items, *args), emit)

    return call


class _Iterator(types.SimpleIteratorType):
    def __init__(self, advance: Any) -> None:
        super().__init__(f"iterator({advance._numba_type_})", word)
        self.advance = advance


register_model(_Iterator)(lambda manager, kind: models.PrimitiveModel(manager, kind, WORD))


@lower_builtin("iternext", _Iterator)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Context, builder: ir.IRBuilder, signature: Any, values: Any, result: Any) -> None:
    item = signature.args[0].advance.resolve((word,)).emit(context, builder, *values)
    result.set_valid(builder.icmp_signed(">=", item, WORD(0)))
    result.yield_(item)


def iterator(advance: Code) -> Code:
    """A function of a word `state`, which gives an iterator over `advance(state)` until that is negative."""
    return primitive(lambda _: Call(_Iterator(advance), [word], lambda context, builder, state: state))
