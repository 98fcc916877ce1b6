"""Element types, which are NumPy's, and plain numbers."""

from __future__ import annotations

import builtins
import functools
from collections.abc import Sequence
from math import e, inf, nan, pi
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from heddle import _core
from heddle._errors import ArgumentError, RangeError, TypeMismatchError, as_our_own

__all__ = [
    "bool", "can_cast", "e", "finfo", "float16", "float32", "float64", "iinfo", "inf", "int8", "int16",
    "int32", "int64", "isdtype", "nan", "newaxis", "pi", "result_type", "uint8", "uint16", "uint32", "uint64",
]  # fmt: skip

DType: TypeAlias = np.dtype[Any]
Number: TypeAlias = builtins.bool | int | float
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
DTYPES: dict[int, DType] = {number: np.dtype(name) for name, number in _NUMBERED.items()}
_CODES = {dtype: number for number, dtype in DTYPES.items()}


def code_of(dtype: DTypeLike | None) -> int:
    """The C interface's number for a type. Byte order is a matter of storage, so it is ignored."""
    if dtype is None:
        return DEFAULT
    if not (isinstance(dtype, np.dtype) and dtype in _CODES):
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
    """Exactly a bool, a float or an int of 64 bits. A longer int becomes a float if `as_float` allows."""
    if type(value) is float or type(value) is builtins.bool:
        return value
    if isinstance(value, np.generic | np.ndarray) or _core.is_tensor(value):
        value = value.item() if value.ndim == 0 else value
    if isinstance(value, builtins.bool):
        return value
    if isinstance(value, float):
        return float(value)
    if not isinstance(value, int):
        raise TypeMismatchError(f"expected a real number, not {type(value).__name__}")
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
        if isinstance(each, int | float) and not isinstance(each, np.generic):
            numbers.append(each)
        else:
            codes.append(code_of(each.dtype if isinstance(each, np.generic) else dtype_of(each)))
    if not codes:
        raise ArgumentError("result_type needs a tensor or a type")
    return np.result_type(DTYPES[functools.reduce(_core.result_type, codes)], *numbers)


def can_cast(from_: _core.TensorBase | DTypeLike, to: DTypeLike, /) -> builtins.bool:
    """Whether `from_` promotes to `to`."""
    return result_type(from_, to) == dtype_of(to)


def isdtype(dtype: DTypeLike, kind: Any) -> builtins.bool:
    """Whether a type is of a kind, such as "integral" or "real floating", or of one in a tuple of kinds."""
    with as_our_own():
        return np.isdtype(dtype_of(dtype), kind)


def finfo(type: _core.TensorBase | DTypeLike, /) -> np.finfo[Any]:
    """The limits of a float type: `bits`, `eps`, `min`, `max` and `smallest_normal`."""
    with as_our_own():
        return np.finfo(dtype_of(type))


def iinfo(type: _core.TensorBase | DTypeLike, /) -> np.iinfo[Any]:
    """The limits of an integer type: `bits`, `min` and `max`."""
    with as_our_own():
        return np.iinfo(dtype_of(type))
