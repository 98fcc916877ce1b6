"""Element-wise functions as NumPy's ufuncs: with data of any kind, `out`, `where`, `dtype` and methods."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import DTypeLike

from heddle import _core, _functions
from heddle._everyday import standard as xp
from heddle._everyday.arguments import NUMBERS, HostOnlyError, Out, assign, operands, tensor
from heddle._everyday.forms import FORMS, form_of, name_as
from heddle._everyday.host import on_host
from heddle._everyday.ufunc_methods import methods_of
from heddle._methods import Casting, require_cast
from heddle._tensor import Operand, Tensor
from heddle._types import dtype_of, enumerators

_OPTIONS = {"where", "dtype", "casting"}


class UFunc(Protocol):
    """Only one of two operands has the methods."""

    __name__: str
    at: Callable[..., None]
    accumulate: Callable[..., Tensor]
    outer: Callable[..., Tensor]
    reduce: Callable[..., Tensor]
    reduceat: Callable[..., Tensor]

    def __call__(self, *operands: Operand, **options: Any) -> Tensor: ...


def _on_device(
    compute: Callable[..., Tensor],
    inputs: tuple[Any, ...],
    out: Out | None,
    where: Operand = True,
    dtype: DTypeLike | None = None,
    casting: Casting = "same_kind",
) -> Out:
    given = operands(*inputs, out)[:-1] if _core.is_tensor(out) else operands(*inputs)
    if not any(map(_core.is_tensor, given)):
        given[0] = tensor(given[0], out)
    if dtype is not None:
        if dtype_of(dtype).kind == "b":
            raise HostOnlyError
        for place, each in enumerate(given):
            if type(each) not in (bool, int, float, complex):
                given[place] = tensor(each, given)
                require_cast(given[place], dtype, casting)
                given[place] = given[place].astype(dtype, copy=False)
    result = compute(*given)
    if dtype is not None and result.dtype != dtype:
        raise HostOnlyError
    if out is not None:
        assign(out, result, where, casting)
        return out
    # Without `out`, NumPy leaves the elements outside the mask unset.
    return result if where is True else xp.where(where, result, False)


def _call(
    name: str, compute: Callable[..., Tensor], inputs: tuple[Any, ...], out: Any, **options: Any
) -> Any:
    """Any call but the plain one. Numbers alone give a NumPy scalar, which costs no launch and no wait."""
    (out,) = out if isinstance(out, tuple) else (out,)
    twin = getattr(np, name, None)
    if out is None and not options and all(isinstance(each, NUMBERS) for each in inputs):
        return twin(*inputs) if twin else np.asarray(compute(*map(tensor, inputs)))[()]
    try:
        if twin is None or (options.keys() <= _OPTIONS and not isinstance(out, np.ndarray)):
            return _on_device(compute, inputs, out, **options)
    except HostOnlyError:
        if twin is None:
            raise
    return on_host(twin, *inputs, out=out, **options)


def ufunc(name: str, compute: Callable[..., Tensor], doc: str | None = None) -> UFunc:
    """`compute` takes tensors and numbers, of which one at least is a tensor."""

    def unary(x: Operand, /, out: Out | None = None, **options: Any) -> Any:
        if type(x) is Tensor and out is None and not options:
            return compute(x)
        return _call(name, compute, (x,), out, **options)

    def binary(x1: Operand, x2: Operand, /, out: Out | None = None, **options: Any) -> Any:
        if (type(x1) is Tensor or type(x2) is Tensor) and out is None and not options:
            return compute(x1, x2)
        return _call(name, compute, (x1, x2), out, **options)

    twin = getattr(np, name, None)
    made: Any = binary if twin and twin.nin == 2 else unary
    name_as(made, name, doc)
    if twin:
        FORMS[twin] = made
    if twin and twin.nin == 2:
        made.reduceat = functools.partial(on_host, twin.reduceat)
        for method in methods_of(made):
            setattr(made, method.__name__, form_of(getattr(twin, method.__name__))(method))
    return made  # type: ignore[no-any-return]


STANDARD = {
    name: ufunc(name, functools.partial(_core.apply, op))
    for name, op in enumerators("OP").items()
    # NumPy's round, real and imag are no ufuncs, and have other parameters.
    if name in _functions.__all__ and (not hasattr(np, name) or isinstance(getattr(np, name), np.ufunc))
}
