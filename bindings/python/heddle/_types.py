"""Element types, which but for bfloat16 are NumPy's, and plain numbers."""

from __future__ import annotations

import builtins
import functools
from collections.abc import Sequence
from math import e, inf, nan, pi
from typing import Any, SupportsIndex, TypeAlias, cast, final

import numpy as np
from numpy.typing import DTypeLike

from heddle import _core
from heddle._errors import ArgumentError, RangeError, TypeMismatchError, as_our_own

__all__ = [
    "bfloat16", "bool", "can_cast", "complex64", "complex128", "e", "finfo", "float16", "float32", "float64",
    "iinfo", "inf", "int8", "int16", "int32", "int64", "isdtype", "nan", "newaxis", "pi", "result_type",
    "uint8", "uint16", "uint32", "uint64",
]  # fmt: skip

DType: TypeAlias = np.dtype[Any]
Number: TypeAlias = builtins.bool | int | float | complex
Scalar: TypeAlias = Number | np.generic
Shape: TypeAlias = SupportsIndex | Sequence[SupportsIndex]

newaxis = None

bool = np.dtype(np.bool_)
int8 = np.dtype(np.int8)
int16 = np.dtype(np.int16)
int32 = np.dtype(np.int32)
int64 = np.dtype(np.int64)
uint8 = np.dtype(np.uint8)
uint16 = np.dtype(np.uint16)
uint32 = np.dtype(np.uint32)
uint64 = np.dtype(np.uint64)
float16 = np.dtype(np.float16)
float32 = np.dtype(np.float32)
float64 = np.dtype(np.float64)
complex64 = np.dtype(np.complex64)
complex128 = np.dtype(np.complex128)


@final
class _BFloat16:
    """The upper half of a float32. NumPy has no such type, so it gets these elements as float32, exactly."""

    name = "bfloat16"
    kind = "f"
    itemsize = 2

    def __repr__(self) -> str:
        return "heddle.bfloat16"

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> str:
        return self.name


bfloat16 = cast(DType, _BFloat16())


def host_type(dtype: DType) -> DType:
    """The type in which NumPy holds these elements."""
    return float32 if dtype is bfloat16 else dtype


def enumerators(group: str) -> dict[str, int]:
    """Those of heddle.h that begin with HEDDLE_<group>_, by the rest of their names in lower case."""
    prefix = group + "_"
    return {
        name.removeprefix(prefix).lower(): value
        for name, value in _core.enumerators.items()
        if name.startswith(prefix)
    }


def choice(what: str, name: str, choices: dict[str, int]) -> int:
    if not isinstance(name, str) or name not in choices:
        raise ArgumentError(f"{name!r} is no {what}: choose among {', '.join(choices)}")
    return choices[name]


_NUMBERED = enumerators("DTYPE")
DEFAULT = _NUMBERED.pop("none")
DTYPES: dict[int, DType] = {number: globals()[name] for name, number in _NUMBERED.items()}
NUMPY_TYPES = [dtype for dtype in DTYPES.values() if dtype is not bfloat16]
_CODES = {dtype: number for number, dtype in DTYPES.items()}


def code_of(dtype: DTypeLike | None) -> int:
    """The C interface's number for a type. Byte order is a matter of storage, so it is ignored."""
    if dtype is None:
        return DEFAULT
    if not (isinstance(dtype, np.dtype) and dtype in _CODES):
        if dtype is bfloat16 or (isinstance(dtype, str) and dtype == "bfloat16"):
            return _CODES[bfloat16]
        if isinstance(dtype, int):
            raise TypeMismatchError(f"{dtype} is no dtype. A shape is one argument, as in zeros((2, 3))")
        with as_our_own():
            dtype = np.dtype(dtype).newbyteorder("=")
        if dtype not in _CODES:
            raise TypeMismatchError(
                f"a tensor can't hold elements of type {dtype}: the types are {', '.join(_NUMBERED)}"
            )
    return _CODES[dtype]


def dtype_of(given: _core.TensorBase | DTypeLike) -> DType:
    if given is None:
        raise TypeMismatchError("expected a type, not None")
    if isinstance(given, _core.TensorBase):
        return DTYPES[_core.info(given)[0]]
    return DTYPES[code_of(given.dtype if isinstance(given, np.ndarray) else given)]


def plain(value: object, *, as_float: builtins.bool = False) -> Number:
    """Exactly a bool, a float, a complex or an int of 64 bits. `as_float` makes a longer int a float."""
    if type(value) is float or type(value) is builtins.bool:
        return value
    if isinstance(value, np.generic | np.ndarray) or _core.is_tensor(value):
        value = value.item() if value.ndim == 0 else value
    if isinstance(value, builtins.bool):
        return value
    if isinstance(value, float):
        return float(value)
    if isinstance(value, complex):
        return complex(value)
    if not isinstance(value, int):
        raise TypeMismatchError(f"expected a number, not {type(value).__name__}")
    if -(2**63) <= value < 2**64:
        return int(value)
    if not as_float:
        raise RangeError(f"an integer of {value.bit_length()} bits doesn't fit any integer type")
    with as_our_own():
        return float(value)


def result_type(*arrays_and_dtypes: _core.TensorBase | DTypeLike | Number) -> DType:
    """The type that tensors, types and Python numbers promote to."""
    numbers, codes = [], []
    for each in arrays_and_dtypes:
        if isinstance(each, int | float | complex) and not isinstance(each, np.generic):
            numbers.append(each)
        else:
            codes.append(code_of(each.dtype if isinstance(each, np.generic) else dtype_of(each)))
    if not codes:
        raise ArgumentError("result_type needs a tensor or a type")
    # Beside a float, two integer types needn't first find a type that holds both.
    codes.sort(key=lambda code: DTYPES[code].kind not in "fc")
    promoted = DTYPES[functools.reduce(_core.result_type, codes)]
    with_numbers = np.result_type(host_type(promoted), *numbers)
    return promoted if with_numbers == host_type(promoted) else with_numbers


def can_cast(from_: _core.TensorBase | DTypeLike, to: DTypeLike, /) -> builtins.bool:
    """Whether `from_` promotes to `to`."""
    return result_type(from_, to) == dtype_of(to)


def isdtype(dtype: DTypeLike, kind: Any) -> builtins.bool:
    """Whether a type is of a kind, such as "integral" or "real floating", or of one in a tuple of kinds."""
    given = dtype_of(dtype)
    kinds = kind if isinstance(kind, tuple) else (kind,)
    # Of NumPy's types, only a kind's name can match bfloat16.
    others = [
        each for each in kinds if each is not bfloat16 and (given is not bfloat16 or isinstance(each, str))
    ]
    with as_our_own():
        matches = np.isdtype(host_type(given), tuple(others))
    return matches or any(each is given for each in kinds)


@final
class FloatLimits:
    """The limits of a float type, as Python's numbers. For NumPy's types, it has all of numpy.finfo's."""

    def __init__(self, dtype: DType) -> None:
        limits = np.finfo(host_type(dtype))
        self.dtype: DType = dtype if dtype is bfloat16 else limits.dtype
        self.bits = 8 * self.dtype.itemsize
        self.eps = 2.0**-7 if dtype is bfloat16 else float(limits.eps)
        self.max = (2 - self.eps) * 2.0 ** (limits.maxexp - 1)
        self.min = -self.max
        self.smallest_normal = float(limits.smallest_normal)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or self.dtype is bfloat16:
            raise AttributeError(f"these limits have no attribute {name!r}")
        return getattr(np.finfo(self.dtype), name)

    def __repr__(self) -> str:
        return f"finfo(eps={self.eps}, min={self.min}, max={self.max}, dtype={self.dtype})"


def finfo(type: _core.TensorBase | DTypeLike, /) -> FloatLimits:
    """The limits of a float type, or of a complex type's parts: `bits`, `eps`, `min`, `max` and so on."""
    with as_our_own():
        return FloatLimits(dtype_of(type))


def iinfo(type: _core.TensorBase | DTypeLike, /) -> np.iinfo[Any]:
    """The limits of an integer type: `bits`, `min` and `max`."""
    with as_our_own():
        return np.iinfo(dtype_of(type))
