"""The parameters of the array interface, and its rules for outputs."""

from typing import Annotated, Any

from pyblas.core.checks import require_writable
from pyblas.core.dtypes import DType, float_type, output_types
from pyblas.core.overlap import overlaps_itself
from pyblas.core.scalars import Number, constant
from pyblas.core.views import Array, Matrix, Shape, Spec, as_matrix, as_tensor, op, with_axes_of
from pyblas.jit.errors import Refusal, require
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.system import replaced
from pyblas.ops.device import allocate
from pyblas.ops.filling import zeros
from pyblas.routines.operands import Operand
from pyblas.routines.packed import Packable
from pyblas.routines.parameters import Choice, Integer, Scalar, Switch
from pyblas.routines.routine import Interface

_ERRORS = """Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result."""
INTERFACE = Interface("pyblas", _ERRORS, returns_outputs=True)
AS_IS, TRANSPOSED, ADJOINT = range(3)

Input = Annotated[Array, Operand(has_axis=True)]
Factor = Annotated[Array, Packable(ndim=2)]
Factors = Annotated[Array, Packable(has_axis=True)]
InputVector = Annotated[Array, Operand(ndim=1)]
InputMatrix = Annotated[Array, Operand(ndim=2)]
Target = Annotated[Array, Operand(is_output=True)]
Output = Annotated[Array | None, Operand(is_output=True)]
OutputVector = Annotated[Array | None, Operand(ndim=1, is_output=True)]
OutputMatrix = Annotated[Array | None, Operand(ndim=2, is_output=True)]
TargetVector = Annotated[Array, Operand(ndim=1, is_output=True)]
Side = Annotated[Any, Choice(options=(("left", 0), ("right", 1)))]
Value = Annotated[Any, Scalar()]
Count = Annotated[int, Integer()]
Flag = Annotated[int, Choice()]
LiteralFlag = Annotated[int | None, Switch()]
Trans = Annotated[
    int, Choice(options=((False, AS_IS), (True, TRANSPOSED), ("N", AS_IS), ("T", TRANSPOSED), ("C", ADJOINT)))
]


@jit
def operand(a: Array, trans: int) -> Matrix:
    return op(as_matrix(a), trans != AS_IS, trans == ADJOINT)


@generic
def factor(b: Spec, trans: int) -> Code:
    """`operand` for a b that may be packed."""

    def packed(b: Array, trans: int) -> Matrix:
        require(trans == AS_IS, "b is packed, so trans_b must be False; give the flag to pack instead")
        return as_matrix(b)

    return packed if b.dtype.packed else operand


@jit
def require_target(x: Array) -> None:
    require_writable(x)
    message = "{} has elements that overlap each other: its shape is {} and its strides are {}"
    require(not overlaps_itself(as_tensor(x)), message, x.name, x.shape, x.strides)


def check_output_type(a: DType, b: DType, output: DType) -> None:
    allowed = output_types(a, b)
    if output.native not in allowed:
        choices = " or ".join(map(str, allowed))
        raise Refusal(TypeError, f"the output for {a} by {b} must have dtype {choices}, not {output}")


def check_output_rank(out: Spec, ndim: int) -> None:
    if out.ndim != ndim:
        raise Refusal(ValueError, f"out must be {ndim}-dimensional, not {out.ndim}-dimensional")


@generic
def batch_shape(x: Spec, y: Spec, core: Any) -> Code:
    """The shape to which x and y broadcast, with a 1 for each of the last `core` axes, which take no part."""
    ones = (1,) * max(x.ndim, y.ndim)

    def common(x: Array, y: Array, core: int) -> Shape:
        shape, first, second = ones, with_axes_of(as_tensor(x), ones).shape, with_axes_of(as_tensor(y), ones).shape
        for axis in range(len(ones) - core):
            m, n = first[axis], second[axis]
            message = "the shapes {} of {} and {} of {} do not broadcast"
            require(m == n or m == 1 or n == 1, message, x.shape, x.name, y.shape, y.name)
            shape = replaced(shape, axis, n if m == 1 else m)
        return shape

    return common


@jit
def checked_output(out: Array, shape: Shape) -> Array:
    require(out.shape == shape, "{} has shape {}, but the result has shape {}", out.name, out.shape, shape)
    require_target(out)
    return out


@generic
def product_output(a: Spec, b: Spec, out: Spec | None, *_: Any) -> Code:
    """`product_output(a, b, out, name, shape, beta)`: `out` if it can hold the product, or a new array."""
    if out is not None:
        check_output_type(a.dtype, b.dtype, out.dtype)
        return lambda a, b, out, name, shape, beta: checked_output(out, shape)
    dtype = output_types(a.dtype, b.dtype)[0]

    def new(a: Array, b: Array, out: None, name: str, shape: Shape, beta: Number) -> Any:
        _require_no_beta(beta, name)
        return allocate(a.device, dtype, shape, False, name)

    return new


def _output_type(output: DType, *inputs: DType) -> None:
    if (needed := float_type(output, *inputs)) != output.native:
        raise Refusal(TypeError, f"the output must have dtype {needed}, not {output}")


@generic
def float_output(a: Spec, b: Spec, out: Spec | None, *_: Any) -> Code:
    """`float_output(a, b, out, name, shape, beta, cleared)`: `out` if it can hold the result, or a new array."""
    if out is not None:
        _output_type(out.dtype, a.dtype, b.dtype)
        return lambda a, b, out, name, shape, beta, cleared: checked_output(out, shape)
    dtype = float_type(a.dtype, b.dtype)

    def new(a: Array, b: Array, out: None, name: str, shape: Shape, beta: Number, cleared: bool) -> Any:
        _require_no_beta(beta, name)
        return zeros(a.device, dtype, shape, False, name) if cleared else allocate(a.device, dtype, shape, False, name)

    return new


@jit
def _require_no_beta(beta: Number, name: str) -> None:
    require(beta.real == 0 and beta.imag == 0, "beta is not 0, but there is no {} for it to scale", name)


@jit
def result(a: Array, b: Array, out: Array | None, name: str, shape: Shape, cleared: bool) -> Array:
    """`float_output` for a routine that has no beta."""
    return float_output(a, b, out, name, shape, constant(0, name), cleared)


@jit
def square(a: Array, trans: int) -> Matrix:
    require(a.shape[0] == a.shape[1], "{} must be square, but has shape {}", a.name, a.shape)
    return operand(a, trans)
