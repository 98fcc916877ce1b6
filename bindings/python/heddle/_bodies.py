"""Refusing a graph's body that rebinds a variable, which its recording can't repeat."""

from __future__ import annotations

import dis
import functools
import itertools
import sys
import sysconfig
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from heddle import _core
from heddle._errors import Error, error

# How far the search goes from the body, so that a large program doesn't make a capture slow.
_MOST_OBJECTS = 2000
_MOST_ITEMS = 256
_LIBRARIES = tuple(sysconfig.get_path(part) for part in ("stdlib", "purelib", "platlib"))
_NEVER_ENTERED = {"heddle", "numpy", "builtins", "torch", "cupy"}


class _Variable(NamedTuple):
    """A place that a body can reach, and how to read it again."""

    name: str
    read: Callable[[], object]


@functools.lru_cache(maxsize=1024)
def _reads(code: CodeType) -> Counter[str]:
    """How often the code and its inner functions read each name, attribute and string key."""
    counts = Counter(
        each.argval
        for each in dis.get_instructions(code)
        if each.opname.startswith("LOAD_") and each.opname != "LOAD_CLOSURE" and isinstance(each.argval, str)
    )
    return sum((_reads(inner) for inner in code.co_consts if isinstance(inner, CodeType)), counts)


def _entries(of: Mapping[Any, Any], keys: Any) -> Iterator[_Variable]:
    for key in keys:
        yield _Variable(str(key), functools.partial(of.get, key))


def _variables_of_function(function: FunctionType) -> Iterator[_Variable]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        yield _Variable(name, functools.partial(getattr, cell, "cell_contents"))
    names = {*_reads(function.__code__), *function.__code__.co_names}
    yield from _entries(function.__globals__, names & function.__globals__.keys())
    yield _Variable("", lambda: function.__defaults__)


def _variables_in(value: object, reads: Counter[str]) -> Iterator[_Variable]:
    if isinstance(value, FunctionType):
        yield from _variables_of_function(value)
    elif isinstance(value, MethodType):
        yield _Variable("", lambda: (value.__self__, value.__func__))
    elif isinstance(value, functools.partial):
        yield _Variable("", lambda: (value.func, value.args, value.keywords))
    elif isinstance(value, list | tuple | deque):
        for k in range(min(len(value), _MOST_ITEMS)):
            yield _Variable(f"[{k}]", functools.partial(value.__getitem__, k))
    elif isinstance(value, dict):
        yield from _entries(value, list(itertools.islice(value, _MOST_ITEMS)))
    elif isinstance(value, ModuleType):
        if not str(vars(value).get("__file__", _LIBRARIES[0])).startswith(_LIBRARIES):
            yield from _entries(vars(value), vars(value).keys() & reads.keys())
    elif isinstance(value, type):
        if value.__module__.partition(".")[0] not in _NEVER_ENTERED:
            yield from _entries(vars(value), list(vars(value)))
            yield _Variable("", lambda: value.__bases__)
    elif type(value).__name__ == "KernelFunction":
        yield _Variable("", functools.partial(vars, value))
    elif type(value).__module__.partition(".")[0] not in _NEVER_ENTERED:
        yield _Variable("", lambda: type(value))
        yield _Variable("", functools.partial(object.__getattribute__, value, "__dict__"))
        for base in type(value).__mro__:
            for name, slot in vars(base).items():
                if type(slot).__name__ == "member_descriptor":
                    yield _Variable(name, functools.partial(slot.__get__, value))


def _value_of(variable: _Variable) -> Any:
    try:
        return variable.read()
    except (AttributeError, IndexError, ValueError):  # Nothing is bound to it.
        return None


class _Snapshot:
    """The tensors and numbers in the variables that a body can reach."""

    def __init__(self, body: object) -> None:
        self.values: list[tuple[_Variable, Any]] = []
        self.reads: Counter[str] = Counter()
        seen = {id(body): body}
        waiting = deque([body])
        while waiting and len(seen) < _MOST_OBJECTS:
            value = waiting.popleft()
            if isinstance(value, FunctionType):
                package = value.__globals__.get("__name__", "").partition(".")[0]
                if package in _NEVER_ENTERED:
                    continue
                if package not in sys.stdlib_module_names:
                    self.reads.update(_reads(value.__code__))
            for variable in _variables_in(value, self.reads):
                inner = _value_of(variable)
                if _core.is_tensor(inner) or isinstance(inner, int | float):
                    self.values.append((variable, inner))
                elif id(inner) not in seen and not isinstance(inner, str | bytes | None):
                    seen[id(inner)] = inner
                    waiting.append(inner)


def _memory_of(x: Any) -> tuple[int, tuple[int, ...], tuple[int, ...]]:
    with x.lend() as loan:
        return loan.address, loan.strides, x.shape


def _is_replaced_input(queue: _core.QueueHandle, old: Any, new: Any) -> bool:
    if not _core.is_tensor(new) or not _core.queue_equal(queue, _core.queue_of(old)):
        return False
    try:
        memory = _memory_of(old)
    except Error:  # It has no values, so the body hasn't used it.
        return False
    return bool(_core.is_body_input(queue, memory[0])) and memory != _memory_of(new)


def watched(body: Callable[[], object], queue: _core.QueueHandle) -> Callable[[], None]:
    """The same body, which raises if it has left a variable that its work depends on with another value."""

    def run() -> None:
        before = _Snapshot(body)
        body()
        for variable, old in before.values:
            new, name = _value_of(variable), variable.name
            if new is old:
                continue
            if _core.is_tensor(old) and _is_replaced_input(queue, old, new):
                advice = f"Every round uses the same memory: write `{name}[...] = value`."
            elif isinstance(old, int | float) and before.reads[name] > 1 and _is_other_number(old, new):
                advice = "Every round uses its first value: keep it in a tensor, and change that with `+=`."
            else:
                continue
            problem = f"heddle: the body of a graph rebinds `{name}`, which its recording can't repeat."
            raise error("capturing", f"{problem} {advice}")

    return run


def _is_other_number(old: float, new: object) -> bool:
    return not isinstance(old, bool) and (not isinstance(new, int | float) or new != old)
