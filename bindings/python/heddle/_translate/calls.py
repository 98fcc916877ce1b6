"""Attributes and calls: which function a value stands for, and what its parameters get."""

from __future__ import annotations

import abc
import ast
import dataclasses
import functools
import inspect
import operator
from collections.abc import Callable, Hashable
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from heddle._teams import Team
from heddle._translate import complexes, intrinsics, library, totals
from heddle._translate.inputs import is_from_library
from heddle._translate.merging import fields_of
from heddle._translate.numbers import literal
from heddle._translate.paths import Paths
from heddle._translate.source import definition_of
from heddle._translate.values import (
    Array,
    Closure,
    Generator,
    Group,
    Host,
    Method,
    Number,
    RefusalError,
    Value,
    described,
)

_NUMPY_TWINS = {"heddle": np, "heddle._everyday.borrowed": np, "heddle.linalg": np.linalg}
_FUNCTIONS = library.FUNCTIONS | totals.FUNCTIONS | complexes.FUNCTIONS | intrinsics.FUNCTIONS
_ARRAY_METHODS = (
    "sum", "prod", "mean", "var", "std", "min", "max", "argmin", "argmax", "any", "all", "dot", "trace",
    "transpose", "copy", "clip", "astype",
)  # fmt: skip
_ADVICE = {
    "print": "To look inside a kernel, call its function from Python.",
    "partial": "Use a lambda.",
    "random": "For random numbers, use heddle.Philox.",
}
_Parameter = inspect.Parameter


def _bound(signature: inspect.Signature, name: str, *args: Any, **keywords: Any) -> inspect.BoundArguments:
    try:
        return signature.bind(*args, **keywords)
    except TypeError as why:
        raise RefusalError(f"in a kernel, {name} can't take these arguments: {why}.") from None


def _signature_of(node: ast.arguments) -> inspect.Signature:
    """A default is the parameter's name, by which it is looked up."""
    if node.kwarg:
        raise RefusalError(f"a kernel's functions can't take **{node.kwarg.arg}. Name the parameters.")
    leading = [(x, _Parameter.POSITIONAL_ONLY) for x in node.posonlyargs]
    listed: list[tuple[ast.arg, Any]] = [
        *leading,
        *((x, _Parameter.POSITIONAL_OR_KEYWORD) for x in node.args),
    ]
    listed += [(node.vararg, _Parameter.VAR_POSITIONAL)] if node.vararg else []
    listed += [(x, _Parameter.KEYWORD_ONLY) for x in node.kwonlyargs]
    optional = defaults_of(node)
    return inspect.Signature(
        [
            _Parameter(x.arg, kind, default=x.arg if x.arg in optional else _Parameter.empty)
            for x, kind in listed
        ]
    )


def defaults_of(node: ast.arguments) -> dict[str, ast.expr]:
    positional = zip(reversed(node.posonlyargs + node.args), reversed(node.defaults), strict=False)
    pairs = [*reversed(list(positional)), *zip(node.kwonlyargs, node.kw_defaults, strict=True)]
    return {name.arg: default for name, default in pairs if default}


def bind_parameters(function: Closure, /, *args: Value, **keywords: Value) -> dict[str, Value]:
    name = f"`{getattr(function.node, 'name', 'lambda')}`"
    found = _bound(_signature_of(function.node.args), name, *args, **keywords)
    found.apply_defaults()
    return {
        name: function.default(x) if isinstance(x, str) else Group(x) if isinstance(x, tuple) else x
        for name, x in found.arguments.items()
    }


class Calls(Paths, abc.ABC):
    @abc.abstractmethod
    def inline(self, function: Closure, variables: dict[str, Value]) -> Value: ...

    def closure_at(self, place: int) -> Closure:
        """Of the Python function there. Any other with the same code shares its translation."""
        inputs, function = self.inputs, self.inputs.values[place]
        code = inputs.pin(inputs.place_of(place, "__code__"))
        if code.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
            raise RefusalError(f"`{code.co_name}` is a generator or a coroutine. Write a plain function.")
        node = definition_of(function)

        def default(name: str) -> Value:
            positional = [each.arg for each in node.args.posonlyargs + node.args.args]
            if name not in positional:
                return inputs.item(inputs.place_of(place, "__kwdefaults__"), name, name)
            return inputs.item(
                inputs.place_of(place, "__defaults__"), positional.index(name) - len(positional), name
            )

        return Closure(node, code.co_filename, functools.partial(inputs.variable, place), default)

    def _library(
        self, function: Callable[..., Value], name: str, /, *args: Value, **keywords: Value
    ) -> Value:
        _bound(inspect.signature(function), name, self, *args, **keywords)
        return function(self, *args, **keywords)

    def _method(self, function: Callable[..., Value], name: str, *leading: Value) -> Method:
        return Method(functools.partial(self._library, function, f"`{name}`", *leading))

    def call(self, function: Value, /, *args: Value, **keywords: Value) -> Value:
        if isinstance(function, Method):
            return function.call(*args, **keywords)
        if isinstance(function, Closure):
            settled = {name: self.writer.settled(value) for name, value in keywords.items()}
            return self.inline(
                function, bind_parameters(function, *map(self.writer.settled, args), **settled)
            )
        if isinstance(function, Host) and function.place is None:
            return self._call_library(function, *args, **keywords)
        if isinstance(function, Host) and isinstance(function.value, type):
            return self._construct(function, *args, **keywords)
        return self.call(self._callee(function), *args, **keywords)

    def _callee(self, function: Value) -> Value:
        if isinstance(function, Host) and function.place is not None:
            if isinstance(function.value, FunctionType):
                return self.closure_at(function.place)
            if isinstance(function.value, MethodType):
                inner, owner = (self.inputs.attribute(function, x) for x in ("__func__", "__self__"))
                return Method(functools.partial(self.call, inner, owner))
            if isinstance(getattr(function.value, "__wrapped__", None), FunctionType):
                return self.inputs.attribute(function, "__wrapped__")
        found = self.special(function, "__call__")
        if found is None:
            raise RefusalError(f"a kernel can't call {described(function)}.")
        return found

    def _call_library(self, function: Host, /, *args: Value, **keywords: Value) -> Value:
        known, name = function.value, str(getattr(function.value, "__name__", ""))
        home = str(getattr(known, "__module__", None) or type(getattr(known, "__self__", None)).__module__)
        if isinstance(known, Hashable) and known not in _FUNCTIONS and home in _NUMPY_TWINS:
            known = getattr(_NUMPY_TWINS[home], name, None)
        if not isinstance(known, Hashable) or known not in _FUNCTIONS:
            general = "It has the functions of math, NumPy's for single numbers, and your own."
            advice = _ADVICE.get(name) or _ADVICE["random"] * ("random" in home) or general
            raise RefusalError(f"a kernel can't call {described(function)}. {advice}")
        return self._library(_FUNCTIONS[known], f"`{name}`", *args, **keywords)

    def _construct(self, kind: Host, /, *args: Value, **keywords: Value) -> Value:
        made = kind.value
        is_named_tuple = issubclass(made, tuple) and "_fields" in vars(made)
        is_plain = dataclasses.is_dataclass(made) and not hasattr(made, "__post_init__")
        maker = "__new__" if is_named_tuple else "__init__"
        is_generated = (is_named_tuple or is_plain) and getattr(
            made, maker
        ).__code__.co_filename == "<string>"
        if not is_generated or tuple(inspect.signature(made).parameters) != fields_of(made):
            raise RefusalError(
                f"a kernel can't make a {made.__name__}. It makes named tuples, and dataclasses that have no "
                "__init__ or __post_init__ of their own."
            )
        given = _bound(inspect.signature(made), f"`{made.__name__}`", *args, **keywords).arguments
        items = tuple(given.get(name) or self._field_default(kind, name) for name in fields_of(made))
        return self.writer.settled(Group(items, kind))

    def _field_default(self, kind: Host, name: str) -> Value:
        assert kind.place is not None
        if issubclass(kind.value, tuple):
            return self.inputs.item(self.inputs.place_of(kind.place, "_field_defaults"), name, name)
        field = self.inputs.step(
            self.inputs.place_of(kind.place, "__dataclass_fields__"), operator.itemgetter, name
        )
        if self.inputs.values[field].default is dataclasses.MISSING:
            return self.call(self.inputs.take(self.inputs.place_of(field, "default_factory"), name))
        return self.inputs.take(self.inputs.place_of(field, "default"), name)

    def special(self, owner: Value, name: str) -> Value | None:
        """A method that the user's class defines for an operator."""
        kind = owner.kind and owner.kind.value if isinstance(owner, Group) else None
        kind = type(owner.value) if isinstance(owner, Host) and owner.place is not None else kind
        found = getattr(kind, name, None)
        is_own = isinstance(found, FunctionType) and not is_from_library(found)
        return self.attribute(owner, name) if is_own else None

    def attribute(self, owner: Value, name: str) -> Value:
        found: Value | None = None
        match owner:
            case Host(value=Team()) if name == "reduce":
                found = self._method(functools.partial(intrinsics.team_reduce, self.call), name)
            case Host(value=Team()):
                found = (
                    self._method(intrinsics.TEAM_METHODS[name], name)
                    if name in intrinsics.TEAM_METHODS
                    else None
                )
            case Host():
                found = self.inputs.attribute(owner, name)
            case Group(kind=Host() as kind):
                found = self._member(owner, kind, name)
            case Generator() if name in intrinsics.GENERATOR_METHODS:
                found = self._method(intrinsics.GENERATOR_METHODS[name], name, owner)
            case Array() | Number():
                found = self._of_numbers(owner, name)
        if found is None:
            raise RefusalError(f"in a kernel, {described(owner)} has no attribute `{name}`.")
        return found

    def _of_numbers(self, owner: Array | Number, name: str) -> Value | None:
        shape, dtype = (owner.shape, owner.storage.dtype) if isinstance(owner, Array) else ((), owner.dtype)
        if name in _ARRAY_METHODS:
            return self._method(_FUNCTIONS[getattr(np, name)], name, owner)
        if name in ("real", "imag"):
            return complexes.part(name, self, owner)
        if name in ("conjugate", "conj"):
            return self._method(complexes.conjugate, name, owner)
        if name == "T":
            return totals.transpose(self, owner)
        if name == "size":
            return totals.size(self, owner)
        facts: dict[str, Value] = {"shape": Group(shape), "ndim": literal(len(shape)), "dtype": Host(dtype)}
        return facts.get(name)

    def _member(self, owner: Group, kind: Host, name: str) -> Value | None:
        if name in fields_of(kind.value):
            return owner.items[fields_of(kind.value).index(name)]
        if name == "_replace":
            return self._method(library.replaced, name, owner)
        declared = inspect.getattr_static(kind.value, name, None)
        if declared is None:
            return None
        found = self.inputs.attribute(kind, name)
        if isinstance(declared, property):
            return self.call(self.attribute(found, "fget"), owner)
        return (
            Method(functools.partial(self.call, found, owner))
            if isinstance(declared, FunctionType)
            else found
        )
