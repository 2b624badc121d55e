"""The kinds of parameter. A front end annotates each of its parameters with one.

Whoever calls, the front end receives the same *view* of an argument: an `Array`, a `Number`, an
integer or None. A kind makes that view in three ways.

- From Python: `plain` coerces any object to one that the native `reader` accepts.
- From `@njit` code: `converter` compiles the step from a Numba value.
- Beside GPU arrays, where the front end is interpreted: `view`.
"""

import operator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils

from pyblas.core.dtypes import DType
from pyblas.core.scalars import Number, inexact
from pyblas.jit.errors import Refusal, require
from pyblas.jit.function import Call, Code, Context, jit, outlined, primitive, text
from pyblas.jit.system import c_function, spill, word, words
from pyblas.routines import objects as py

# A reader is `read((object, token), name, frame, tally)`. These are the words of the tally.
MISMATCH, ELEMENTS = range(2)
ABSENT = -(2**63)  # an integer whose default depends on other arguments


@dataclass(frozen=True)
class Kind:
    name: str = ""
    default: Any = ...
    dtype: DType | None = None  # the routine's, if it has one
    lenient: bool = False  # whether it takes all that SciPy takes, None for the default included
    is_output: bool = False

    @property
    def omitted(self) -> Any:
        """The plain object that stands for a missing argument."""
        return self.default

    def or_default(self, value: Any) -> Any:
        return self.omitted if value is None and self.lenient and self.default is not ... else value

    def plain(self, value: Any) -> Any:
        raise NotImplementedError

    def is_array(self, value: Any) -> bool:
        """Whether this argument stands for memory, which may be a GPU's."""
        return False

    def view(self, plain: Any) -> Any:
        return plain

    def view_type(self, plain: Any) -> types.Type:
        return word

    def token(self, plain: Any) -> object:
        """An object that the reader needs, which differs from one process to the next."""
        return None

    def reader(self, view_type: types.Type) -> Code:
        raise NotImplementedError

    def passed_as(self, kind: types.Type) -> types.Type:
        """The type to which `@njit` code casts an argument of the type `kind`."""
        return types.unliteral(kind)

    def converter(self, kind: types.Type) -> Code:
        """`convert(value, name, frame)`, for a value of the type that `passed_as` gave."""
        raise NotImplementedError

    def refusal(self, wanted: str, given: Any, error: type[Exception] = TypeError) -> Refusal:
        shown = given if isinstance(given, types.Type) else repr(given)[:80]
        return Refusal(error, f"{self.name} must be {wanted}, not {shown}")

    def _number(self, value: Any) -> Any:
        """`value` as a Python int, float or complex."""
        if self.lenient and isinstance(value, list | tuple | np.ndarray) and np.size(value):
            value = np.ravel(value)[0]
        if getattr(value, "shape", None) == ():
            value = value.item()
        if hasattr(value, "__index__") and not hasattr(value, "shape"):
            return operator.index(value)
        if getattr(value, "shape", ()) == () and (hasattr(value, "__float__") or hasattr(value, "__complex__")):
            return complex(value) if complex(value).imag else complex(value).real
        raise self.refusal("a number", value)


@jit
def read_none(argument: tuple[int, int], name: str, frame: int, tally: int) -> None:
    words(tally)[MISMATCH] |= argument[0] != py.none()


@outlined
def _read_any_integer(instance: int) -> tuple[int, bool]:
    """Its value, and whether it has none that fits in 64 bits."""
    if not (py.is_instance(instance, py.python_int()) or py.is_instance(instance, py.numpy_integer())):
        return 0, True
    overflow = spill(0)
    value = py.as_int(instance, overflow)
    if value == -1 and py.error_occurred():  # a timedelta is an integer with no __index__
        py.clear_error()
        return 0, True
    return value, words(overflow)[0] != 0


@jit
def _read_integer(argument: tuple[int, int], name: str, frame: int, tally: int) -> int:
    value = py.small_int(argument[0])
    if value < 0:
        value, failed = _read_any_integer(argument[0])
        words(tally)[MISMATCH] |= failed
    return value


@cache
def _constant(value: Any) -> Code:
    return jit(lambda _, name, frame: value)


_to_integer = jit(lambda value, name, frame: np.int64(value))


class Integer(Kind):
    @property
    def omitted(self) -> Any:
        return ABSENT if self.default is None else self.default

    def plain(self, value: Any) -> int:
        number = self._number(value)
        if not isinstance(number, int) and not (self.lenient and np.isfinite(number)):
            raise self.refusal("an integer", value)
        if not ABSENT <= number.real < -ABSENT:
            raise self.refusal("within 64 bits", value, ValueError)
        return int(number.real)

    def reader(self, view_type: types.Type) -> Code:
        return _read_integer

    def converter(self, kind: types.Type) -> Code:
        if kind == types.none and self.lenient and self.default is not ...:
            return _constant(self.omitted)
        if isinstance(kind, types.Integer | types.Boolean) or (self.lenient and isinstance(kind, types.Float)):
            return _to_integer
        raise self.refusal("an integer", kind)


@cache
def _number_reader(takes_complex: bool) -> Code:
    def read(argument: tuple[int, int], name: str, frame: int, tally: int) -> Number:
        value, real, imag = argument[0], 0.0, 0.0
        if py.is_exactly(value, py.python_float()):
            return inexact(py.float_value(value), imag, name)
        if py.small_int(value) >= 0:
            return Number(float(py.small_int(value)), imag, py.small_int(value), name)
        if py.is_exactly(value, py.python_int()) or py.is_instance(value, py.numpy_integer()):
            bits = py.int_bits(value)
            real = -1.0 if bits == -1 and py.error_occurred() else py.as_float(value)
            if real == -1 and py.error_occurred():
                py.clear_error()
                words(tally)[MISMATCH] = 1
            return Number(real, imag, bits, name)
        if py.is_instance(value, py.numpy_floating()):
            real = py.as_float(value)
        elif takes_complex and py.is_instance(value, py.python_complex()):
            real, imag = py.real_part(value), py.imag_part(value)
        else:
            words(tally)[MISMATCH] = 1
        return inexact(real, imag, name)

    return jit(read)


_from_integer = jit(lambda value, name, frame: Number(np.float64(value), 0.0, word(value), name))
_from_real: Code = jit(lambda value, name, frame: inexact(np.float64(value.real), 0.0, name))
_from_complex = jit(lambda value, name, frame: inexact(np.float64(value.real), np.float64(value.imag), name))


class Scalar(Kind):
    """A `Number`."""

    @property
    def _drops_imaginary(self) -> bool:
        return self.lenient and self.dtype is not None and not self.dtype.is_complex

    def plain(self, value: Any) -> Any:
        number = self._number(value)
        if isinstance(number, int) and abs(number) >= 2**1023:
            raise self.refusal("within the range of floats", value, ValueError)
        return number.real if self._drops_imaginary else number

    def view(self, plain: Any) -> Number:
        if isinstance(plain, int):
            return Number(float(plain), 0.0, (plain - ABSENT) % 2**64 + ABSENT, self.name)
        return inexact(plain.real, plain.imag, self.name)

    def view_type(self, plain: Any) -> types.Type:
        return types.NamedTuple([types.float64, types.float64, word, text], Number)

    def reader(self, view_type: types.Type) -> Code:
        return _number_reader(not self._drops_imaginary)

    def converter(self, kind: types.Type) -> Code:
        if kind == types.none and self.lenient and self.default is not ...:
            default = self.default
            return jit(lambda _, name, frame: _from_real(default, name, frame))
        if isinstance(kind, types.Integer | types.Boolean):
            return _from_integer
        if isinstance(kind, types.Number):
            return _from_real if self._drops_imaginary else _from_complex
        raise self.refusal("a number", kind)


@primitive
def _characters(string: types.UnicodeType) -> Call:
    """A Numba string as a C string. One with wide characters reads as "?"."""

    def emit(context: Context, builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
        parts = cgutils.create_struct_proxy(string)(context, builder, value)
        is_narrow = builder.icmp_signed("==", parts.kind, parts.kind.type(1))
        return builder.select(is_narrow, parts.data, context.insert_const_string(builder.module, "?"))

    return Call(text, [string], emit)


_compare = c_function("strcmp", types.int32)


@cache
def _choice_reader(codes: tuple[int, ...]) -> Code:
    def read(argument: tuple[int, int], name: str, frame: int, tally: int) -> int:
        index = py.position(argument[1], argument[0])
        words(tally)[MISMATCH] |= index < 0
        return codes[max(index, 0)]

    return jit(read)


def _word_matcher(options: list[tuple[str, int]]) -> Code:
    """`match(string)`: the code of the option that it spells, or -1."""
    if not options:
        return jit(lambda string: -1)
    (spelling, code), others = options[0], _word_matcher(options[1:])
    return jit(lambda string: others(string) if _compare(string, spelling) else code)


@dataclass(frozen=True)
class Choice(Kind):
    """One of some strings and booleans. The view is its code."""

    options: tuple[tuple[str | bool, int], ...] = ((False, 0), (True, 1))

    @property
    def _wanted(self) -> str:
        *others, last = (repr(option) for option, _ in self.options)
        return f"{', '.join(others)} or {last}"

    def plain(self, value: Any) -> Any:
        for option, _ in self.options:
            if isinstance(value, str if isinstance(option, str) else bool | np.bool_) and value == option:
                return option
        raise self.refusal(self._wanted, value, ValueError)

    def view(self, plain: Any) -> Any:
        return dict(self.options)[plain]

    @property
    def _spellings(self) -> list[tuple[Any, int]]:
        return [*self.options, *((np.bool_(option), code) for option, code in self.options if isinstance(option, bool))]

    def token(self, plain: Any) -> object:
        return tuple(option for option, _ in self._spellings)

    def reader(self, view_type: types.Type) -> Code:
        return _choice_reader(tuple(code for _, code in self._spellings))

    def converter(self, kind: types.Type) -> Code:
        codes = dict(self.options)
        if kind == types.boolean and True in codes:
            yes, no = codes[True], codes[False]
            return jit(lambda value, name, frame: yes if value else no)
        if kind != types.unicode_type:
            raise self.refusal(self._wanted, kind, ValueError)
        match = _word_matcher([(option, code) for option, code in self.options if isinstance(option, str)])
        message = f"{{}} must be {self._wanted}, not '{{}}'"

        def convert(value: str, name: str, frame: int) -> int:
            code: int = match(_characters(value))
            require(code >= 0, message, name, _characters(value))
            return code

        return jit(convert)


@cache
def _switch_reader(view: int | None) -> Code:
    def read(argument: tuple[int, int], name: str, frame: int, tally: int) -> int | None:
        words(tally)[MISMATCH] |= argument[0] != argument[1]
        return view

    return jit(read)


class Switch(Choice):
    """A boolean that decides the type of the result. The view is 1 or None."""

    def view(self, plain: bool) -> int | None:
        return 1 if plain else None

    def view_type(self, plain: bool) -> types.Type:
        return word if plain else types.none

    def token(self, plain: bool) -> object:
        return plain

    def reader(self, view_type: types.Type) -> Code:
        return _switch_reader(self.view(view_type == word))

    def passed_as(self, kind: types.Type) -> types.Type:
        return kind

    def converter(self, kind: types.Type) -> Code:
        if not isinstance(kind, types.BooleanLiteral):
            raise self.refusal("a literal True or False", kind)
        return _constant(self.view(kind.literal_value))


@cache
def _dtype_reader(dtype: DType) -> Code:
    def read(argument: tuple[int, int], name: str, frame: int, tally: int) -> DType:
        words(tally)[MISMATCH] |= py.position(argument[1], argument[0]) < 0
        return dtype

    return jit(read)


@dataclass(frozen=True)
class ElementType(Kind):
    """One of some dtypes, as NumPy or PyTorch spells it. The view is a `DType`."""

    options: tuple[DType, ...] = ()

    def _chosen(self, name: str, given: Any) -> DType:
        if DType(name) not in self.options:
            raise self.refusal(" or ".join(map(str, self.options)), given)
        return DType(name)

    def plain(self, value: Any) -> Any:
        name = str(value).removeprefix("torch.")
        with suppress(TypeError, ValueError):
            name = np.dtype(value).name
        return self._chosen(name, value).scalar

    def view(self, plain: Any) -> DType:
        return DType(plain.__name__)

    def view_type(self, plain: Any) -> types.Type:
        return typeof(self.view(plain))

    def token(self, plain: Any) -> object:
        return plain, np.dtype(plain), plain.__name__

    def reader(self, view_type: types.Type) -> Code:
        return _dtype_reader(view_type.value)

    def passed_as(self, kind: types.Type) -> types.Type:
        return kind

    def converter(self, kind: types.Type) -> Code:
        name = getattr(kind, "literal_value", kind.dtype if isinstance(kind, types.DTypeSpec) else kind)
        return _constant(self._chosen(str(name), kind))


class Host(Kind):
    """(device, dtype), for a routine that takes no array but returns one. It is last, and callers do not see it."""

    def plain(self, value: None) -> None:
        return None

    def view_type(self, plain: None) -> types.Type:
        return types.Tuple([word, typeof(self.dtype)])

    def reader(self, view_type: types.Type) -> Code:
        dtype = self.dtype

        def read(argument: tuple[int, int], name: str, frame: int, tally: int) -> Any:
            read_none(argument, name, frame, tally)
            return frame, dtype

        return jit(read)

    def converter(self, kind: types.Type) -> Code:
        dtype = self.dtype
        return jit(lambda value, name, frame: (frame, dtype))
