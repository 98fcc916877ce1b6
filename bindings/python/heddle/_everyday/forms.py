"""The decorator that makes a function the device's form of one of NumPy's."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from heddle._everyday import standard
from heddle._everyday.arguments import HostOnlyError, stored
from heddle._everyday.host import on_host

Result = TypeVar("Result")

FORMS: dict[object, Callable[..., Any]] = {}
"""For each function of NumPy's that runs on the device, the one that does so."""


def name_as(made: Any, name: str, doc: str | None) -> None:
    """Without a `doc`, it takes that of the standard's function, which it widens."""
    made.__name__ = made.__qualname__ = name
    made.__doc__ = doc or getattr(standard, name).__doc__


def form_of(*twins: Callable[..., Any]) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """The function's positional parameters must be the first of the twins', in their order.

    It gains `out`. A call with any other argument that it lacks, or for which it raises HostOnlyError,
    goes to the first twin, on the host.
    """

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        def call(*arguments: Any, **options: Any) -> Any:
            try:
                if not options:
                    return function(*arguments)
                if "out" not in options:
                    return function(*arguments, **options)
                others = dict(options)
                out = others.pop("out")
                # NumPy passes a tuple to a ufunc's methods, and one of several arrays to divmod and modf.
                if not isinstance(out, tuple) or len(out) == 1:
                    result: Any = function(*arguments, **others)
                    return stored(result, out[0] if isinstance(out, tuple) else out)
            except HostOnlyError:
                pass
            except TypeError as why:
                # Arguments that don't fit the parameters fail before the function has a frame.
                if why.__traceback__ and why.__traceback__.tb_next:
                    raise
            return on_host(twins[0], *arguments, **options)

        name_as(call, function.__name__, function.__doc__)
        call.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
        FORMS.update(dict.fromkeys(twins, call))
        return call

    return decorate


def form(function: Callable[..., Result]) -> Callable[..., Result]:
    """`form_of` NumPy's function of the same name."""
    return form_of(getattr(np, function.__name__))(function)
