"""Finding the syntax tree of a function."""

from __future__ import annotations

import ast
import dis
import functools
import linecache
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType

from heddle._translate.values import RefusalError

_TELLING = ("LOAD_", "STORE_", "BINARY_", "COMPARE_", "UNARY_", "RETURN_", "IS_OP", "CONTAINS_OP")


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _codes(inner)


def _steps(code: CodeType) -> list[str]:
    """What the code does. A notebook compiles calls of a module's functions a little differently."""
    return [
        each.opname
        if "JUMP" in each.opname or each.argval is None or isinstance(each.argval, CodeType)
        else repr(each.argval)
        for inner in _codes(code)
        for each in dis.get_instructions(inner)
        if each.opname.startswith(_TELLING) or "JUMP" in each.opname
    ]


@functools.lru_cache(maxsize=16)
def _parsed(text: str, file: str) -> tuple[ast.Module, list[CodeType]]:
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(text, file)
            compiled = compile(tree, file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        except SyntaxError:
            return ast.Module([], []), []
    return tree, list(_codes(compiled))


def _defines(node: ast.FunctionDef | ast.Lambda, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        return node.name == code.co_name and first == code.co_firstlineno
    start, end = (node.body.lineno, node.body.col_offset), (node.body.end_lineno, node.body.end_col_offset)
    spans = [
        ((line, left), (last, right)) for line, last, left, right in code.co_positions() if right and line
    ]
    if code.co_name != "<lambda>" or node.lineno != code.co_firstlineno:
        return False
    if spans:
        return all(start <= first and last <= end for first, last in spans)
    # Python keeps no columns for a body that is a constant, or under PYTHONNODEBUGRANGES.
    alone = compile(ast.Expression(node), code.co_filename, "eval", dont_inherit=True).co_consts
    own = [each for each in alone if isinstance(each, CodeType)][-1]
    return own.co_varnames == code.co_varnames and _steps(own) == _steps(code)


def remember_source(function: FunctionType) -> None:
    """Reads the file now, so that an edit before the first launch does no harm."""
    linecache.checkcache(function.__code__.co_filename)
    linecache.getlines(function.__code__.co_filename, function.__globals__)


def _find(function: FunctionType) -> ast.FunctionDef | ast.Lambda | None:
    code = function.__code__
    tree, codes = _parsed(
        "".join(linecache.getlines(code.co_filename, function.__globals__)), code.co_filename
    )
    # pytest rewrites a function that has an assert.
    if not any("@pytest_ar" in each.co_names for each in _codes(code)):
        steps = _steps(code)
        if not any(x.co_firstlineno == code.co_firstlineno and _steps(x) == steps for x in codes):
            return None
    found = [x for x in ast.walk(tree) if isinstance(x, ast.FunctionDef | ast.Lambda) and _defines(x, code)]
    return found[-1] if found else None


def definition_of(function: FunctionType) -> ast.FunctionDef | ast.Lambda:
    node = _find(function)
    if node is None:
        remember_source(function)
        node = _find(function)
    if node is not None:
        return node
    file = function.__code__.co_filename
    if linecache.getlines(file):
        raise RefusalError(
            f"{file} has changed since `{function.__name__}` was defined. Run or import it again."
        )
    raise RefusalError(
        f"Python has no source for `{function.__name__}`. Define it in a file or a notebook's cell."
    )
