"""The tensor. Its operators and subscripts are in the extension, and NumPy's methods in heddle._everyday."""

from __future__ import annotations

import inspect
import math
import operator
import sys
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn, Self, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import DTypeLike, NDArray

from heddle import _core, _cuda_interface, _numpy, _sharing
from heddle._errors import ArgumentError, BoundsError, TypeMismatchError, UnsupportedError, as_our_own
from heddle._methods import Casting, Flags, NumPyMethods, in_order, is_column_major, require_cast, unwrapped
from heddle._runtime import Device, DeviceLike, Queue, device_from, queue_from
from heddle._types import (
    DTYPES,
    DType,
    Number,
    Scalar,
    Shape,
    code_of,
    dtype_of,
    enumerators,
    host_type,
    plain,
)

__all__ = ["Loan", "Tensor"]

_OPS = enumerators("OP")


@final
class Tensor(_core.TensorBase, NumPyMethods):
    """Elements on a device, with a type, a shape and strides. Make one with `asarray`, `zeros` and the like.

    A tensor belongs to a queue, on which all work on it runs. Element-wise steps wait, to be fused with later
    ones, but results are always as if each had run at once. Subscripts follow NumPy.

    `x[i]` is a copy with no dimensions, which costs no wait, and `x[i, ...]` is a view. Where `k` is a tensor
    with no dimensions and `x[k]` has some, `x[k]` waits for `k` and is a view, except in a graph's body. A
    tensor is no key for a dict: `item` gives one. A pickle holds the elements and the device's name. `repr`
    follows NumPy's print options, and fetches only what it shows. Element-wise steps release the GIL only if
    there is another thread.
    """

    __slots__ = ("__weakref__",)

    def __new__(cls, *arguments: object, **options: object) -> Self:
        raise TypeMismatchError("make a tensor with heddle.asarray, heddle.zeros and the like")

    @property
    def dtype(self) -> DType:
        """The type of the elements."""
        return DTYPES[_core.info(self)[0]]

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis."""
        return _core.info(self)[1]

    @shape.setter
    def shape(self, shape: NoReturn) -> None:
        raise UnsupportedError("a tensor's shape never changes: write x = x.reshape(shape)")

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(_core.info(self)[1])

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    @property
    def itemsize(self) -> int:
        """The bytes of an element."""
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        """The bytes of all elements."""
        return self.size * self.itemsize

    @property
    def strides(self) -> tuple[int, ...]:
        """The bytes from one element to the next along each axis. Asking evaluates a waiting tensor."""
        return tuple(stride * self.itemsize for stride in self.lend().strides)

    @property
    def flags(self) -> Flags:
        """`c_contiguous`, `f_contiguous` and `writeable`. Asking evaluates a waiting tensor."""
        with self.lend() as memory:
            return Flags.of(self.shape, memory.strides, writeable=not memory.read_only)

    @property
    def device(self) -> Device:
        """The device that holds the elements."""
        return device_from(_core.info(self)[2])

    @property
    def queue(self) -> Queue:
        """The queue on which work on it runs."""
        return queue_from(_core.queue_of(self))

    @property
    def T(self) -> Tensor:
        """A view with the axes reversed."""
        return _core.permute_dims(self, None)

    @property
    def mT(self) -> Tensor:
        """A view with the last two axes swapped."""
        rank = self.ndim
        if rank < 2:
            raise ArgumentError(f"a tensor of shape {self.shape} holds no matrix to transpose")
        return _core.permute_dims(self, (*range(rank - 2), rank - 1, rank - 2))

    def to_device(self, device: DeviceLike, /, *, stream: None = None) -> Tensor:
        """This tensor if it belongs to that queue already, and else a copy that does."""
        if stream is not None:
            raise ArgumentError("give a heddle.Queue as the device, in place of a stream")
        return _sharing.asarray(self, device=device)

    def astype(
        self, dtype: DTypeLike, order: str = "K", casting: Casting = "unsafe", *, copy: bool = True
    ) -> Tensor:
        """See heddle.astype. `order` and `casting` are NumPy's."""
        code = code_of(dtype_of(unwrapped(dtype)))
        if casting != "unsafe":
            require_cast(self, DTYPES[code], casting)
        x = _core.astype(self, code) if copy or code != _core.info(self)[0] else self
        if _core.is_scalar(self):
            return _core.as_value(x)
        return x if order == "K" else in_order(x, order)

    def reshape(self, shape: Shape, /, *more: SupportsIndex, **options: Any) -> Tensor:
        """See heddle.reshape. The extents may also be given one by one."""
        given = (shape, *more) if more else shape
        return np.reshape(self, given, **options) if options else _core.reshape(self, given)  # type: ignore

    def copy(self, order: str | None = "C") -> Tensor:
        """A copy on the same queue. It is column-major for the order "F", and else row-major."""
        if order != "C" and is_column_major(order):
            return self.T.copy().T
        if _core.is_scalar(self):
            return self[()]
        return _core.clone(self, _core.queue_of(self))

    def item(self, *index: Any) -> Number:
        """The value of a tensor of one element, or that at a flat index or at indices. Waits for it."""
        if not index:
            return _core.item(self)
        key = index[0] if len(index) == 1 else index
        return _core.item(self[key] if isinstance(key, tuple) else self.reshape(-1)[key])

    def tolist(self) -> Any:
        """The elements as nested lists of Python numbers."""
        return _numpy.download(self).tolist()

    def lend(self) -> Loan:
        """The address of the elements, for a `with` block. Order its use after the tensor's queue."""
        made = object.__new__(Loan)
        made._handle, made._address, made._strides, made._read_only = _core.lend(self)
        return made

    if not TYPE_CHECKING:  # A checker would let every name through.

        def __getattr__(self, name):
            raise AttributeError(
                f"a Tensor has no attribute {name!r}{_instead_of(name)}", name=name, obj=self
            )

    def __bool__(self) -> bool:
        return bool(_core.item(self))

    def __int__(self) -> int:
        return int(self._real_item())

    def __float__(self) -> float:
        return float(self._real_item())

    def _real_item(self) -> float:
        value = _core.item(self)
        if isinstance(value, complex):
            raise TypeMismatchError(f"{value} isn't a real number: take heddle.real or heddle.abs of it")
        return value

    def __complex__(self) -> complex:
        return complex(_core.item(self))

    def __round__(self, ndigits: int | None = None) -> float:
        return round(self._real_item(), ndigits)

    def __trunc__(self) -> int:
        return int(self)

    def __index__(self) -> int:
        if self.dtype.kind not in "iu" or self.ndim != 0:
            raise TypeMismatchError(f"an index is one integer, not {self.dtype} of shape {self.shape}")
        return int(self)

    def __len__(self) -> int:
        if self.ndim == 0:
            raise TypeMismatchError("a tensor with no axes has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Tensor]:
        return (self[row] for row in range(len(self)))

    def __reversed__(self) -> Iterator[Tensor]:
        return (self[row] for row in reversed(range(len(self))))

    def __contains__(self, value: Operand) -> bool:
        matches = _core.apply(_OPS["equal"], self, value)
        return bool(_core.reduce(enumerators("REDUCTION")["any"], matches, None, False, code_of(None), 0))

    def __matmul__(self, other: Operand) -> Tensor:
        both = [self, other] if type(other) is Tensor else self._operands([self, other])
        return NotImplemented if both is None else _core.matmul(*both)

    def __rmatmul__(self, other: Operand) -> Tensor:
        both = self._operands([other, self])
        return NotImplemented if both is None else _core.matmul(*both)

    def __imatmul__(self, other: Operand) -> Self:
        product = self @ other
        if product.shape != self.shape:
            raise ArgumentError(f"a product of shape {product.shape} can't replace one of {self.shape}")
        if not np.can_cast(host_type(product.dtype), host_type(self.dtype), "same_kind"):
            raise TypeMismatchError(f"a product of type {product.dtype} can't be stored as {self.dtype}")
        self[...] = product
        return self

    def __divmod__(self, other: Operand) -> tuple[Tensor, Tensor]:
        return self // other, self % other

    def __rdivmod__(self, other: Operand) -> tuple[Tensor, Tensor]:
        return _core.apply(_OPS["floor_divide"], other, self), _core.apply(_OPS["remainder"], other, self)

    def __repr__(self) -> str:
        return _numpy.describe(self)

    def __str__(self) -> str:
        return _numpy.show(self)

    def __format__(self, specification: str) -> str:
        return format(self.item(), specification) if specification else str(self)

    def __copy__(self) -> Tensor:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Tensor:
        return self.copy()

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (_numpy.download(self), self.device.name, self.dtype.name)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """A copy on the host. With `copy=False` it is the same memory, which only a CPU device can give.

        A caller that didn't ask for a copy may mean its writes for the tensor, so it can make none.
        """
        if copy is False:
            return np.asarray(np.from_dlpack(self, device="cpu", copy=False), dtype, copy=False)
        array = _numpy.download(self)
        array.flags.writeable = bool(copy)
        return np.asarray(array, dtype)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        """Only on CUDA. From the first request on, steps that read the tensor run at once, unfused.

        Dropping the tensor then waits for the whole device. One with a reversed axis is refused.
        """
        return _cuda_interface.describe(self)

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version not in {None, "2021.12", "2022.12", "2023.12", "2024.12", "2025.12"}:
            raise ArgumentError(f"Heddle doesn't follow version {api_version!r} of the array API standard")
        return sys.modules["heddle"]

    def __dlpack_device__(self) -> tuple[int, int]:
        return _sharing.dlpack_device(self.device)

    def __dlpack__(
        self,
        /,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """A DLPack capsule. Until its consumer lets go, steps that read the memory run unfused.

        The memory isn't reused before the consumer's stream has finished with it. A stream other than the
        default, or the current one of PyTorch or CuPy, may no longer exist by then, so the end of such an
        export waits for the whole device. An export of negative strides to PyTorch, which has none, raises.
        """
        if not copy:
            _sharing.require_safe_for(inspect.currentframe(), self)
        return _sharing.export(self, stream, max_version, dl_device, copy)

    # The extension calls these for whatever is neither a tensor nor a plain number.

    @staticmethod
    def _operands(given: list[Any]) -> list[Any] | None:
        """A step's operands as tensors and plain numbers, or None if they can't be."""
        tensors = [each for each in given if isinstance(each, Tensor)]
        if not tensors or not all(isinstance(each, _OPERAND_TYPES) for each in given):
            return None
        queue = tensors[0].queue

        def convert(value: Any) -> Tensor | Number:
            if isinstance(value, Tensor):
                return value
            if isinstance(value, np.floating) and len(given) == 2 and _holds(tensors[0].dtype, value):
                return float(value)  # This has the same result, and needs no launch.
            if isinstance(value, np.generic):
                return _core.full(queue._handle, (), plain(value), code_of(value.dtype))
            if isinstance(value, int | float | complex):
                return plain(value, as_float=any(each.dtype.kind in "fc" for each in tensors))
            return _sharing.asarray(value, device=queue)

        return [convert(each) for each in given]

    def _elements(self, sequence: Sequence[Any]) -> Tensor:
        """Numbers to assign. They go straight to this type, since another on the way may not hold them."""
        return _sharing.asarray(sequence, self.dtype, device=self.queue)

    def _index(self, entry: Any) -> int | Tensor:
        """An entry of a subscript as an int or a tensor."""
        if isinstance(entry, bool | np.bool_ | np.ndarray | list | tuple | range):
            with as_our_own():
                array = np.asarray(entry)
            if array.size == 0 and not isinstance(entry, np.ndarray):
                array = array.astype(np.int64)
            if array.dtype.kind in "biu":
                return _sharing.asarray(array, device=self.queue)
        elif isinstance(entry, SupportsIndex):
            return int(operator.index(entry))
        raise BoundsError(
            f"a subscript holds integers, slices, None, ... and arrays of integers or bools, not {entry!r}"
        )


_core.set_tensor_type(Tensor)

Operand: TypeAlias = Tensor | Scalar | NDArray[Any] | Sequence[Any]
_OPERAND_TYPES = (Tensor, int, float, complex, np.number, np.bool_, np.ndarray, list, tuple, range)


def _holds(dtype: DType, value: np.floating) -> bool:
    return dtype.kind == "f" and (dtype.itemsize > value.itemsize or dtype == value.dtype)


def _instead_of(name: str) -> str:
    """Advice for a method of NumPy's or PyTorch's."""
    function = vars(sys.modules["heddle"]).get(name)
    if inspect.isfunction(function) and [*inspect.signature(function).parameters][:1] in (["x"], ["x1"]):
        return f": use heddle.{name}(x)"
    if name in {"numpy", "cpu", "get"}:
        return ": numpy.asarray(x) copies it to the host"
    return ": use x.to_device(device)" if name in {"to", "cuda"} else ""


def _unpickle(elements: NDArray[Any], device: str, dtype: str | None = None) -> Tensor:
    return _sharing.asarray(elements, dtype, device=device)


@final
class Loan:
    """A tensor's memory, kept alive and in place until `release` or the end of a `with` block."""

    __slots__ = ("_address", "_handle", "_read_only", "_strides")
    _address: int
    _handle: object
    _read_only: bool
    _strides: tuple[int, ...]

    def __init__(self, *arguments: object) -> None:
        raise TypeMismatchError("a loan comes from Tensor.lend")

    @property
    def address(self) -> int:
        """That of the element whose indices are all zero."""
        if self._handle is None:
            raise ArgumentError("this loan was released, so its memory may have been reused")
        return self._address

    @property
    def strides(self) -> tuple[int, ...]:
        """In elements. They may be negative or zero."""
        return self._strides

    @property
    def read_only(self) -> bool:
        """Whether writing the elements is forbidden."""
        return self._read_only

    def release(self) -> None:
        """Says that the address is no longer used, so that steps which read the tensor fuse again."""
        self._handle = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.release()

    def __reduce__(self) -> NoReturn:
        raise TypeMismatchError("a loan can't be copied or pickled")
