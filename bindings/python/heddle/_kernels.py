"""Kernels that are given as C++ text."""

from __future__ import annotations

import ctypes
import functools
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import DTypeLike, NDArray

from heddle import _core
from heddle._errors import ArgumentError, Error, RangeError, TypeMismatchError
from heddle._runtime import DeviceLike, device_of, queue_of
from heddle._tensor import Tensor
from heddle._types import DEFAULT, DTYPES, DType, Scalar, bfloat16, code_of, enumerators, plain

__all__ = ["CudaKernel", "Kernel", "Parameter"]

Value: TypeAlias = Scalar | bytes | bytearray | memoryview | ctypes.Structure | ctypes.Union
Indices: TypeAlias = SupportsIndex | range | tuple[SupportsIndex | range, ...] | list[Any]
_Packed: TypeAlias = tuple[int, int, object]

_KINDS = enumerators("ARGUMENT_KIND")
_REDUCTIONS = enumerators("REDUCTION")
_NUMBERS = (int, float, complex, np.generic)
_KINDS_THAT_HOLD = {bool: "biufc", int: "iufc", float: "fc", complex: "c"}
_STRUCTS = (bytes, bytearray, memoryview, ctypes.Structure, ctypes.Union, ctypes.Array, np.void)


def reduction_code(how: Callable[..., Tensor]) -> int:
    name = getattr(how, "__name__", "")
    if name not in _REDUCTIONS:
        raise ArgumentError(f"the first argument is a reduction such as heddle.sum, not {how!r}")
    return _REDUCTIONS[name]


def _bfloat16_bits(number: float) -> NDArray[np.uint16]:
    """Of the nearest one. Going through the nearest float32 would round twice."""
    last_place = max(math.frexp(number)[1], -125) - 8
    with np.errstate(over="ignore"):
        rounded = np.float32(np.ldexp(np.rint(math.ldexp(number, -last_place)), last_place))
    return np.array(rounded.view(np.uint32) >> 16, np.uint16)


@dataclass(frozen=True, kw_only=True)
class Parameter:
    """How a parameter was declared. `dtype` is None for a struct or `auto`. A view counts as a pointer."""

    name: str
    declaration: str
    dtype: DType | None
    is_pointer: bool
    is_const: bool

    @property
    def is_generic(self) -> bool:
        """Whether it says `auto`, and takes its type from the argument."""
        return re.search(r"\bauto\b", self.declaration) is not None


class _Compiled:
    __slots__ = ("_handle", "_parameters", "_text")

    def __init__(self, handle: _core.KernelHandle, *text: str) -> None:
        self._handle = handle
        self._text = text
        self._parameters = tuple(
            Parameter(
                name=name, declaration=declared, dtype=DTYPES.get(code), is_pointer=pointer, is_const=const
            )
            for name, declared, code, pointer, const in _core.kernel_parameters(handle)
        )

    @property
    def name(self) -> str:
        """The name that errors and profiles show."""
        return self._text[0]

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The parameters, in order."""
        return self._parameters

    def compile(self, device: DeviceLike | None = None) -> None:
        """Compiles for a device now, so that the first launch needn't."""
        _core.kernel_compile(self._handle, device_of(device)._handle)

    def __repr__(self) -> str:
        declarations = ", ".join(each.declaration for each in self._parameters)
        return f"<heddle.{type(self).__name__} {self.name}({declarations})>"

    def __reduce__(self) -> tuple[Callable[..., object], tuple[str, ...]]:
        return type(self), self._text

    def _refusal(self, parameter: Parameter, why: str, kind: type[Error] = TypeMismatchError) -> Error:
        return kind(f'kernel "{self.name}", parameter "{parameter.declaration}": {why}')

    def _paired(self, arguments: Sequence[Any], after: str = "") -> zip[tuple[Parameter, Any]]:
        if len(arguments) != len(self._parameters):
            raise ArgumentError(
                f"{self!r} takes {len(self._parameters)} arguments{after}, not {len(arguments)}"
            )
        return zip(self._parameters, arguments, strict=True)

    def _packed(self, parameter: Parameter, value: object) -> _Packed:
        if _core.is_tensor(value):
            return _KINDS["tensor"], DEFAULT, value
        if parameter.is_pointer or (parameter.is_generic and isinstance(value, np.ndarray)):
            raise self._refusal(
                parameter, f"expected a heddle.Tensor (see heddle.asarray), not {type(value).__name__}"
            )
        if isinstance(value, _STRUCTS):
            return _KINDS["value"], DEFAULT, memoryview(value).tobytes()  # type: ignore[arg-type]
        dtype = parameter.dtype
        if dtype is None and not parameter.is_generic:
            raise self._refusal(
                parameter, f"expected bytes or a ctypes structure, not {type(value).__name__}"
            )
        if not isinstance(value, _NUMBERS):
            raise self._refusal(parameter, f"expected a number, not {type(value).__name__}")
        if dtype is None:
            dtype = np.asarray(value if isinstance(value, np.generic) else plain(value)).dtype
        kind = dtype.kind
        number = plain(value, as_float=kind in "fc")
        if kind not in _KINDS_THAT_HOLD[type(number)]:
            raise self._refusal(parameter, f"{number!r} is no {dtype}")
        if dtype is bfloat16:
            return _KINDS["value"], code_of(dtype), _bfloat16_bits(float(number.real))
        try:
            return _KINDS["value"], code_of(dtype), np.array(number, dtype)
        except OverflowError:
            raise self._refusal(parameter, f"{number} is out of its range", RangeError) from None

    def _prepared(
        self, arguments: Sequence[object], device: DeviceLike | None, after: str
    ) -> tuple[_core.QueueHandle, list[_Packed]]:
        packed = [self._packed(*pair) for pair in self._paired(arguments, after)]
        queue = _core.first_queue(arguments) if device is None else None
        return queue or queue_of(device)._handle, packed


@final
class Kernel(_Compiled):
    """A loop from C++ text, compiled when a device first needs it. It runs on any device but SYCL.

    `body` runs once for each index `i`, of `n`. `preamble` declares the structs and HEDDLE_FUNCTIONs it uses.
    Subscripts are checked, unless `checks` is false.

        saxpy = Kernel("saxpy", "float a, const float* x, float* y", "y[i] += a * x[i];")
        saxpy.launch(x.size, 2.0, x, y)
    """

    __slots__ = ("_checks",)

    def __init__(
        self, name: str, parameters: str, body: str, preamble: str = "", *, checks: bool = True
    ) -> None:
        text = (name, parameters, body, preamble)
        handle = _core.kernel_create(*text)
        super().__init__(handle if checks else _core.kernel_unchecked(handle), *text)
        self._checks = checks

    def __reduce__(self) -> tuple[Callable[..., object], tuple[str, ...]]:
        return Kernel if self._checks else functools.partial(Kernel, checks=False), self._text

    def launch(
        self, indices: Indices, /, *arguments: Tensor | Value, device: DeviceLike | None = None
    ) -> None:
        """Runs the body for each index, on the queue of the first tensor unless `device` names another.

        `indices` is a count, a shape or ranges, which the body knows as `i`, `j`, `k` and `l`. A view takes
        any tensor of its type and rank, and a pointer one whose elements lie side by side. A struct takes
        bytes or a ctypes structure.
        """
        queue, packed = self._prepared(arguments, device, " after the count of indices")
        _core.kernel_launch_box(self._handle, queue, indices, packed)

    def launch_teams(
        self,
        teams: Indices,
        /,
        *arguments: Tensor | Value,
        block_size: int = 0,
        scratch_bytes: int = 0,
        device: DeviceLike | None = None,
    ) -> None:
        """Runs the body once for each team. The body has `team`, with `scratch_bytes` for `team.scratch`."""
        queue, packed = self._prepared(arguments, device, " after the teams")
        _core.kernel_launch_teams(self._handle, queue, teams, block_size, scratch_bytes, packed)

    def reduce(
        self,
        how: Callable[..., Tensor],
        indices: Indices,
        /,
        *arguments: Tensor | Value,
        dtype: DTypeLike | None = None,
        device: DeviceLike | None = None,
    ) -> Tensor:
        """Combines what the body returns for each index, into a tensor of no dimensions.

        `how` is heddle.sum, prod, min, max, argmin, argmax, any or all. The order is fixed.
        """
        code = reduction_code(how)
        queue, packed = self._prepared(arguments, device, " after the reduction and the indices")
        return _core.kernel_reduce(self._handle, queue, indices, code, code_of(dtype), packed)

    def pipeline(self, /, *arguments: NDArray[Any] | Value, device: DeviceLike | None = None) -> None:
        """Takes NumPy arrays of one size through the device and back, piece by piece, and waits.

        Index `i` may use only element `i` of each. The arrays may be larger than the device's memory.
        """
        packed = [
            self._host_array(parameter, value)
            if parameter.is_pointer or (parameter.is_generic and isinstance(value, np.ndarray))
            else self._packed(parameter, value)
            for parameter, value in self._paired(arguments)
        ]
        sizes = {each.size for each in arguments if isinstance(each, np.ndarray)}
        if len(sizes) != 1:
            raise ArgumentError(f"a pipeline needs arrays of one size, but the sizes are {sorted(sizes)}")
        _core.kernel_pipeline(self._handle, queue_of(device)._handle, sizes.pop(), packed)

    def _host_array(self, parameter: Parameter, array: object) -> _Packed:
        if not isinstance(array, np.ndarray):
            raise self._refusal(parameter, f"expected a NumPy array, not {type(array).__name__}")
        if not (array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative):
            raise self._refusal(parameter, "the elements must lie side by side, aligned and in native order")
        kind = _KINDS["pointer" if array.flags.writeable and not parameter.is_const else "const_pointer"]
        return kind, DEFAULT if array.dtype.kind == "V" else code_of(array.dtype), array


def _three(extents: int | Sequence[int]) -> tuple[int, ...]:
    given = tuple(extents) if isinstance(extents, Sequence) else (extents,)
    if not 1 <= len(given) <= 3:
        raise ArgumentError(f"a grid has one to three dimensions, not {given}")
    return (*given, 1, 1)[:3]


@final
class CudaKernel(_Compiled):
    """The `__global__` function of this name in CUDA source."""

    __slots__ = ()

    def __init__(self, name: str, source: str) -> None:
        super().__init__(_core.kernel_create_cuda(name, source), name, source)

    def launch(
        self,
        blocks: int | Sequence[int],
        threads: int | Sequence[int],
        /,
        *arguments: Tensor | Value,
        shared_bytes: int = 0,
        device: DeviceLike | None = None,
    ) -> None:
        """Runs a grid of `blocks`, each of `threads`. The arguments are as for Kernel.launch."""
        queue, packed = self._prepared(arguments, device, " after the blocks and threads")
        _core.kernel_launch_grid(self._handle, queue, _three(blocks), _three(threads), shared_bytes, packed)
