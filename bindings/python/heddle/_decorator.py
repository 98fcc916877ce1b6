"""Kernels that are Python functions."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable
from math import nan
from types import CodeType, FunctionType, MethodType
from typing import Any, NamedTuple, final, overload

from heddle import _core
from heddle._errors import ArgumentError, TypeMismatchError
from heddle._kernels import Indices, reduction_code
from heddle._runtime import DeviceLike, queue_of
from heddle._tensor import Tensor
from heddle._translate import Reader, remember_source, translate

__all__ = ["KernelFunction", "kernel"]

# For one signature. They differ in what the function reads from outside, or in the lengths that it relies on.
_MOST_VERSIONS = 16
_SEVERAL = (tuple, list)


class _Version(NamedTuple):
    """The extension reads these fields by position."""

    handle: _core.KernelHandle
    reader: Reader
    scratch_bytes: int


def _queue_for(device: DeviceLike | None) -> _core.QueueHandle:
    return queue_of(device)._handle


@functools.lru_cache(maxsize=1024)
def _versions_of(code: CodeType, file: str, checks: bool) -> dict[Hashable, tuple[_Version, ...]]:
    """Shared by the kernels that one `def` makes each time that it runs."""
    return {}


@final
class KernelFunction:
    """A function that heddle.kernel has made launchable. Calling it still runs it in Python.

    A launch takes a count, a shape or ranges, and then the arguments that follow the function's indices. It
    goes to the queue of the first tensor, unless `device` names another.
    """

    __wrapped__: Any

    def __init__(self, function: Callable[..., Any], *, checks: bool = True) -> None:
        self._owners: tuple[object, ...] = ()
        if isinstance(function, MethodType):
            self._owners, function = (function.__self__,), function.__func__
        if not isinstance(function, FunctionType):
            raise TypeMismatchError(f"a kernel is made of a def or a lambda, not {type(function).__name__}")
        functools.update_wrapper(self, function)
        remember_source(function)
        self._checks = checks
        self._versions = _versions_of(function.__code__, function.__code__.co_filename, checks)

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self.__wrapped__(*self._owners, *args, **keywords)

    def __get__(self, owner: object, kind: type | None = None) -> KernelFunction:
        """In a class it is a method, whose `self` comes before the indices."""
        if owner is None or self._owners:
            return self
        bound = object.__new__(KernelFunction)
        vars(bound).update(vars(self), _owners=(owner,))
        return bound

    def __repr__(self) -> str:
        return f"<heddle.KernelFunction {self.__wrapped__.__qualname__}>"

    def __reduce__(self) -> str | tuple[Any, ...]:
        function = self.__wrapped__
        return (getattr, (*self._owners, function.__name__)) if self._owners else str(function.__qualname__)

    def for_each(self, indices: Indices, /, *arguments: Any, device: DeviceLike | None = None) -> None:
        """Runs the function for each index, in no set order."""
        self._launch("for_each", None, indices, arguments, device)

    def reduce(
        self,
        how: Callable[..., Tensor],
        indices: Indices,
        /,
        *arguments: Any,
        device: DeviceLike | None = None,
    ) -> Tensor:
        """Combines what the function returns, in a fixed order, into a tensor of no dimensions.

        `how` is heddle.sum, prod, min, max, argmin, argmax, any or all.
        """
        result: Tensor = self._launch("reduce", reduction_code(how), indices, arguments, device)
        return result

    def scatter_sum(
        self,
        indices: Indices,
        /,
        *arguments: Any,
        largest_term: float = nan,
        device: DeviceLike | None = None,
    ) -> None:
        """Runs the function for each index, which adds to any cells of the last argument with += and -=.

        Reals are added in fixed point, so that the order doesn't matter. That needs `largest_term`, a bound
        on their size, which is at most 2**26 times the largest.
        """
        self._launch("scatter_sum", largest_term, indices, arguments, device)

    def for_each_team(self, teams: Indices, /, *arguments: Any, device: DeviceLike | None = None) -> None:
        """Runs the function once for each team. It takes the team's indices, and then a heddle.Team."""
        self._launch("for_each_team", None, teams, arguments, device)

    def _launch(
        self,
        how: str,
        option: float | None,
        indices: Indices,
        arguments: tuple[Any, ...],
        device: DeviceLike | None,
    ) -> Any:
        key = how, len(indices) if isinstance(indices, _SEVERAL) else 1, len(self._owners)
        given = (self.__wrapped__, *self._owners, *arguments)
        versions = self._versions.get(key, ())
        result = _core.run_translated(versions, how, option, indices, given, device, _queue_for)
        if result is NotImplemented:
            versions = (self._add_version(key, given),)
            result = _core.run_translated(versions, how, option, indices, given, device, _queue_for)
            if result is NotImplemented:
                raise ArgumentError(f"{self!r} reads an attribute whose type, or function, differs each time")
        return result

    def _add_version(self, key: tuple[str, int, int], given: tuple[Any, ...]) -> _Version:
        text = translate(given[0], *key, given[1:])
        handle = _core.kernel_create(text.name, text.parameters, text.body, "")
        made = _Version(
            handle if self._checks else _core.kernel_unchecked(handle), text.reader, text.scratch_bytes
        )
        known = self._versions.get(key, ())
        alike = [each for each in known if each.reader.signature == text.reader.signature]
        others = [each for each in known if each.reader.signature != text.reader.signature]
        self._versions[key] = (made, *alike[: _MOST_VERSIONS - 1], *others)
        return made


@overload
def kernel(function: Callable[..., Any], /, *, checks: bool = True) -> KernelFunction: ...
@overload
def kernel(*, checks: bool = True) -> Callable[[Callable[..., Any]], KernelFunction]: ...
def kernel(
    function: Callable[..., Any] | None = None, /, *, checks: bool = True
) -> KernelFunction | Callable[[Callable[..., Any]], KernelFunction]:
    """Makes a kernel of a function, whose first parameters are a loop's indices.

        @hd.kernel
        def saxpy(i, a, x, y):
            y[i] += a * x[i]

        saxpy.for_each(x.size, 2.0, x, y)

    It is translated for the types of each launch's arguments. `checks` is for its subscripts.

    Beyond what the manual lists, a kernel may use:

    - `break`, `continue` and `else` in loops, and inner functions. Functions may have defaults and keywords,
      and be passed as arguments. Structs bring their properties and operators.
    - `x[()]`, the value of a tensor with no dimensions.
    - `abs`, `min`, `max`, `round`, `divmod`, `int`, `float`, `bool`, and types such as `np.float32`. As with
      a variable, the choices of `min`, `max` and `a if c else b` can't have two NumPy types.
    - For complex numbers: arithmetic, `==`, `abs`, `complex(a, b)`, `.real`, `.imag`, `.conjugate()`,
      `np.angle`, sums and products; NumPy's and cmath's `sqrt`, `exp`, `log`, `sin`, `cos`, `sinh`, `cosh`,
      `isnan`, `isinf` and `isfinite`; and `cmath.phase`, `polar` and `rect`. They have no order, and
      atomics and scatter sums take none.
    - `np.array`, `zeros`, `ones`, `empty`, `full` and `eye`. On up to 64 elements, `np.linalg.norm`,
      `outer`, `trace`, `where` and `clip`. On any number, `.T`, `np.sum`, `mean`, `var`, `std`, `min`, `max`,
      `argmin`, `argmax` and a `dot` of vectors. A reduction takes no axis.

    An array that is assigned to a slice is read whole before any of it is written, even if they overlap.
    Operands are evaluated from left to right. An integer to a negative power that only the run knows is an
    error. A number that doesn't fit its integer type makes the queue's next wait raise.
    """
    make = functools.partial(KernelFunction, checks=checks)
    return make if function is None else make(function)
