"""Turning a Python function into the text of a kernel.

Each module uses only those before it: values, writer, forms, numbers, arrays, inputs, merging, source,
liveness, paths, series, complexes, totals, library, intrinsics, calls, expressions and statements.
"""

from __future__ import annotations

import linecache
from collections.abc import Sequence
from types import FunctionType
from typing import NamedTuple

from heddle._errors import ArgumentError, CompileError
from heddle._teams import Team
from heddle._translate import arrays
from heddle._translate.calls import bind_parameters
from heddle._translate.inputs import Inputs, Reader
from heddle._translate.numbers import FALSE, convert
from heddle._translate.paths import RESULT, Edge
from heddle._translate.source import remember_source
from heddle._translate.statements import Statements
from heddle._translate.values import NONE, Array, Host, Number, RefusalError, Value, described
from heddle._translate.writer import Writer, identifier, spelling
from heddle._types import int64

__all__ = ["Reader", "remember_source", "translate"]


class Translation(NamedTuple):
    name: str
    parameters: str
    body: str
    reader: Reader
    scratch_bytes: int


def _parameters(translator: Statements, how: str, rank: int, owners: int, count: int) -> list[Value]:
    inputs = translator.inputs
    code = inputs.values[0].__code__
    leading: list[Value] = [Number(name, int64, is_weak=True) for name in "ijkl"[:rank]]
    leading += [Host(Team())] * (how == "for_each_team")
    names = [
        *["self"] * owners,
        *code.co_varnames[owners + len(leading) : code.co_argcount],
        *["argument"] * count,
    ]
    given = [
        inputs.take(1 + k, names[k], as_cells=how == "scatter_sum" and k + 1 == count) for k in range(count)
    ]
    cells = given[-1] if given else None
    if how == "scatter_sum" and not (
        isinstance(cells, Array) and cells.storage.home == "cells" and cells.shape
    ):
        raise ArgumentError(
            "the last argument of a scatter sum is its cells, a tensor of one or more dimensions"
        )
    return given[:owners] + leading + given[owners:]


def _return_nothing(ends: list[Edge]) -> None:
    for gap, values, _ in ends:
        result = values.get(RESULT, NONE)
        if not (isinstance(result, Host) and result.value is None):
            raise RefusalError(
                f"it returns {described(result)}, which is lost. Store it, or launch with `reduce`."
            )
        gap.append((None, "return;"))


def _return_terms(translator: Statements, ends: list[Edge]) -> None:
    given = [each for each in ends if each.values]
    if not given or any(isinstance(each.values[RESULT], Host) for each in given):
        raise RefusalError("a reduction's kernel must return a number on every path.")
    for each in given:
        arrays.number(each.values[RESULT])
    # A blend's last part holds its value on every path.
    dtype = list(translator.forms([RESULT], given)[RESULT].types())[-1][0]
    for gap, values, _ in ends:
        term = convert(arrays.number(values.get(RESULT, FALSE)), dtype)
        gap.append((None, f"return {spelling(dtype)}({term.text});"))


def _described(why: RefusalError, function: FunctionType, translator: Statements) -> CompileError:
    places = [(each.function.file, each.line) for each in reversed(translator.frames)]
    places = places or [(function.__code__.co_filename, function.__code__.co_firstlineno)]
    lines = [f'{places[0][0]}:{places[0][1]}: kernel "{function.__name__}" can\'t be translated: {why}']
    lines += [f"    {source}" for source in [linecache.getline(*places[0]).strip()] if source]
    lines += [f"  called from {file}:{line}" for file, line in places[1:]]
    return CompileError("\n".join(lines))


def translate(
    function: FunctionType, how: str, rank: int, owners: int, arguments: Sequence[object]
) -> Translation:
    """For a launch of that kind, over `rank` dimensions, with arguments like these.

    The first `owners` of them go before the indices, as a method's `self` does.
    """
    code = function.__code__
    writer = Writer((code.co_filename, code.co_firstlineno), has_team=how == "for_each_team")
    translator = Statements(writer, Inputs(writer, [function, *arguments]))
    try:
        closure, given = translator.closure_at(0), _parameters(translator, how, rank, owners, len(arguments))
        try:
            variables = bind_parameters(closure, *given)
        except RefusalError as why:
            extra = " and the team" * writer.has_team
            raise ArgumentError(
                f"{why} It gets {rank} indices{extra}, and {len(arguments) - owners} arguments."
            ) from None
        ends = translator.finish(translator.enter(closure, variables))
        translator.go_to(closure.node.lineno)
        if how == "reduce":
            _return_terms(translator, ends)
        else:
            _return_nothing(ends)
    except RefusalError as why:
        raise _described(why, function, translator) from None
    body = writer.text()
    parameters, reader = translator.inputs.finish(body)
    return Translation(identifier(function.__name__), parameters, body, reader, writer.scratch_bytes)
