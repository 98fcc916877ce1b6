"""Python's expressions, in its order of evaluation."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable, Hashable, Sequence

from heddle._translate import arrays, library, series, totals
from heddle._translate.calls import Calls, defaults_of
from heddle._translate.liveness import assigned
from heddle._translate.merging import require_fresh
from heddle._translate.numbers import FALSE, as_index, convert, literal, operate, pinned, truth
from heddle._translate.values import (
    NONE,
    Array,
    Closure,
    Group,
    Host,
    Number,
    RefusalError,
    Value,
    described,
)

# NumPy's name for each operator, and Python's.
BINARY: dict[type, tuple[str, str]] = {
    ast.Add: ("add", "add"), ast.Sub: ("subtract", "sub"), ast.Mult: ("multiply", "mul"),
    ast.Div: ("divide", "truediv"), ast.FloorDiv: ("floor_divide", "floordiv"), ast.Mod: ("remainder", "mod"),
    ast.Pow: ("power", "pow"), ast.LShift: ("left_shift", "lshift"), ast.RShift: ("right_shift", "rshift"),
    ast.BitAnd: ("bitwise_and", "and"), ast.BitOr: ("bitwise_or", "or"), ast.BitXor: ("bitwise_xor", "xor"),
    ast.MatMult: ("matmul", "matmul"), ast.Eq: ("equal", "eq"), ast.NotEq: ("not_equal", "ne"),
    ast.Lt: ("less", "lt"), ast.LtE: ("less_equal", "le"), ast.Gt: ("greater", "gt"),
    ast.GtE: ("greater_equal", "ge"),
}  # fmt: skip
_UNARY = {ast.USub: ("negative", "neg"), ast.UAdd: ("positive", "pos"), ast.Invert: ("invert", "invert")}


def refuse_syntax(node: ast.AST) -> RefusalError:
    advice = {
        ast.Dict: "Use a named tuple or a dataclass.",
        ast.Set: "Use a tuple.",
        ast.Try: "Test for the bad case with `if`.",
        ast.Match: "Use `if` and `elif`.",
        ast.Global: "Store the value in a tensor.",
        ast.Nonlocal: "Return the value.",
        ast.Import: "Import outside the function.",
        ast.ImportFrom: "Import outside the function.",
    }.get(type(node), "Do that outside the kernel, and pass the result.")
    return RefusalError(f"a kernel has no `{ast.unparse(node).splitlines()[0]}`. {advice}")


class Expressions(Calls):
    def in_order(self, steps: Sequence[Callable[[], Value]]) -> list[Value]:
        """Computes a value where it stands if a later one's statements might change it."""
        found = [(step(), self.writer.gap(), self.writer.added) for step in steps]
        values, end = [], self.writer.added
        for value, gap, added in found:
            require_fresh(value, "an operand")
            with self.writer.into(gap):
                values.append(
                    self.writer.bind(value)
                    if isinstance(value, Number) and value.reads and added < end
                    else value
                )
        return values

    def values(self, nodes: Sequence[ast.expr]) -> list[Value]:
        def one(node: ast.expr) -> Value:
            if isinstance(node, ast.Starred):
                return Group(tuple(series.items(self, self.value(node.value))))
            return self.value(node)

        found = zip(nodes, self.in_order([functools.partial(one, node) for node in nodes]), strict=True)
        return [
            each
            for node, value in found
            for each in (
                value.items if isinstance(node, ast.Starred) and isinstance(value, Group) else [value]
            )
        ]

    def value(self, node: ast.expr) -> Value:
        line = self.frame.line
        self.go_to(node.lineno)
        found = self._value(node)
        if node.lineno != line and isinstance(found, Number) and found.reads:
            found = self.writer.bind(found)  # So that an overrun names its own line.
        self.go_to(line)
        return found

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value=None):
                return NONE
            case ast.Constant():
                return Host(node.value) if isinstance(node.value, str) else literal(node.value)
            case ast.Name():
                return self.read(self.frame, node.id)
            case ast.Attribute():
                return self.attribute(self.value(node.value), node.attr)
            case ast.Subscript():
                return self.subscript(self.value(node.value), node.slice)
            case ast.Tuple() | ast.List():
                found = self.values(node.elts)
                return Group(tuple(self.writer.steady(x) if isinstance(x, Number) else x for x in found))
            case ast.BinOp():
                return self.binary(node.op, *self.values([node.left, node.right]))
            case ast.UnaryOp():
                return self._unary(node)
            case ast.Compare():
                a, b = self.values([node.left, node.comparators[0]])
                return self._compare(a, b, node, 0)
            case ast.BoolOp():
                return self._either(node, 0, self.value)
            case ast.IfExp():
                return self.choose(
                    self.condition(node.test), lambda: self.value(node.body), lambda: self.value(node.orelse)
                )
            case ast.Call():
                return self._call(node)
            case ast.NamedExpr():
                value = self.value(node.value)
                self.assign(node.target, value)
                return self.frame.variables[node.target.id]
            case ast.Lambda():
                return self.closure(node)
            case ast.ListComp() | ast.GeneratorExp():
                return self._comprehension(node)
        raise refuse_syntax(node)

    def truth_of(self, value: Value) -> Number:
        if isinstance(value, Host) and isinstance(value.value, str | None):
            return literal(bool(value.value))
        return truth(arrays.number(value))

    def condition(self, node: ast.expr) -> Number:
        return self.truth_of(
            self._either(node, 0, self.condition) if isinstance(node, ast.BoolOp) else self.value(node)
        )

    def _either(self, node: ast.BoolOp, at: int, operand: Callable[[ast.expr], Value]) -> Value:
        first = operand(node.values[at])
        if at + 1 == len(node.values):
            return first
        is_and = isinstance(node.op, ast.And)
        if isinstance(first, Number) and first.dtype.kind == "b":
            holds, first = truth(first), convert(literal(not is_and), first.dtype, is_weak=first.is_weak)
        else:
            first = self.writer.settled(first)
            holds = self.truth_of(first)
        arms = (lambda: self._either(node, at + 1, operand), lambda: first)
        return self.choose(holds, *(arms if is_and else reversed(arms)))

    def _unary(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return operate(self.writer, "logical_not", self.condition(node.operand))
        (name, special), operand = _UNARY[type(node.op)], self.value(node.operand)
        if method := self.special(operand, f"__{special}__"):
            return self.call(method)
        return arrays.elementwise(self.writer, functools.partial(operate, self.writer, name), operand)

    def binary(self, operator: ast.operator | ast.cmpop, a: Value, b: Value) -> Value:
        name, special = BINARY[type(operator)]
        for owner, other, method in ((a, b, f"__{special}__"), (b, a, f"__r{special}__")):
            if found := self.special(owner, method):
                return self.call(found, other)
        if isinstance(a, Host) and isinstance(b, Host) and name in ("equal", "not_equal"):
            return literal(bool(self._constant(a) == self._constant(b)) == (name == "equal"))
        if Group in (type(a), type(b)) and Array not in (type(a), type(b)):
            raise RefusalError(
                f"a kernel has no `{name}` for tuples or lists. Make vectors with np.array or np.zeros."
            )
        if name == "matmul":
            return totals.dot(self, a, b)
        return arrays.elementwise(self.writer, functools.partial(operate, self.writer, name), a, b)

    def _constant(self, value: Host) -> object:
        if value.place is not None and value.value is not None and value.place not in self.inputs.pinned:
            raise RefusalError(f"a kernel can't compare {described(value)}. Compare its numbers.")
        return value.value

    def _compare(self, a: Value, b: Value, node: ast.Compare, at: int) -> Value:
        operator, is_last = node.ops[at], at + 1 == len(node.ops)
        if not is_last:
            a, b = (self.writer.steady(x) if isinstance(x, Number) else x for x in (a, b))
        if isinstance(operator, ast.Is | ast.IsNot):
            if not (isinstance(b, Host) and (b.value is None or isinstance(a, Host))):
                raise RefusalError("in a kernel, `is` compares with None. Use `==` for numbers.")
            is_same = isinstance(a, Host) and (
                a.value is None if b.value is None else self._constant(a) is self._constant(b)
            )
            result: Value = literal(is_same == isinstance(operator, ast.Is))
        elif isinstance(operator, ast.In | ast.NotIn):
            a = self.writer.settled(a)
            matches = Group(tuple(self.binary(ast.Eq(), a, each) for each in series.items(self, b)))
            result = library.FUNCTIONS[any](self, matches)
            result = (
                result
                if isinstance(operator, ast.In)
                else operate(self.writer, "logical_not", arrays.number(result))
            )
        else:
            result = self.binary(operator, a, b)
        if is_last:
            return result
        return self.choose(
            self.truth_of(result),
            lambda: self._compare(b, self.value(node.comparators[at + 1]), node, at + 1),
            lambda: FALSE,
        )

    def _call(self, node: ast.Call) -> Value:
        function, names = self.value(node.func), [each.arg for each in node.keywords if each.arg]
        if len(names) < len(node.keywords):
            raise RefusalError("a kernel's calls can't use **. Name each argument.")
        found = self.values([*node.args, *(each.value for each in node.keywords)])
        count = len(found) - len(names)
        return self.call(function, *found[:count], **dict(zip(names, found[count:], strict=True)))

    def closure(self, node: ast.FunctionDef | ast.Lambda) -> Closure:
        defaults = {name: self.writer.settled(self.value(x)) for name, x in defaults_of(node.args).items()}
        outer = functools.partial(self.read, self.frame)
        return Closure(node, self.frame.function.file, outer, defaults.__getitem__)

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> Value:
        items: list[Value] = []

        def expand(clauses: list[ast.comprehension]) -> None:
            for each in series.items(self, self.value(clauses[0].iter)) if clauses else ():
                self.assign(clauses[0].target, each)
                tests = (operate(self.writer, "positive", self.condition(x)) for x in clauses[0].ifs)
                if all(pinned(test, "a comprehension's condition") for test in tests):
                    expand(clauses[1:])
            if not clauses:
                items.append(self.writer.settled(self.value(node.elt)))

        own = assigned(each.target for each in node.generators)
        hidden = {name: value for name, value in self.frame.variables.items() if name in own}
        expand(node.generators)
        self.frame.variables = {
            name: x for name, x in self.frame.variables.items() if name not in own
        } | hidden
        return Group(tuple(items))

    def keys(self, node: ast.expr) -> list[arrays.Key]:
        def index(part: ast.expr | None) -> Number | None:
            return self.writer.steady(arrays.number(self.value(part))) if part else None

        found: list[arrays.Key] = []
        for part in node.elts if isinstance(node, ast.Tuple) else [node]:
            if not isinstance(part, ast.Slice):
                found += map(self.writer.steady, library.shape_of(self, self.value(part)))
            elif part.step:
                raise RefusalError("a kernel's slices have no step. Multiply the index, or pass such a view.")
            else:
                found.append((index(part.lower), index(part.upper)))
        return found

    def subscript(self, owner: Value, node: ast.expr) -> Value:
        if isinstance(owner, Array):
            return arrays.subscript(self.writer, owner, self.keys(node))
        if isinstance(owner, Group) and isinstance(node, ast.Slice):
            ends = (
                pinned(arrays.number(self.value(x)), "a tuple's slice") if x else None
                for x in (node.lower, node.upper, node.step)
            )
            return Group(owner.items[slice(*ends)])
        key = self.value(node)
        if method := self.special(owner, "__getitem__"):
            return self.call(method, key)
        if isinstance(owner, Host) and owner.place is not None:
            what = f"an index into {described(owner)}, unlike one into a tensor,"
            chosen = self._constant(key) if isinstance(key, Host) else pinned(arrays.number(key), what)
            assert isinstance(chosen, Hashable)
            return self.inputs.item(owner.place, chosen, str(chosen))
        count = series.length(self, owner)
        index = arrays.position(self.writer, as_index(arrays.number(key)), count)
        return series.item(self, owner, arrays.within(index, count))

    def assign(self, target: ast.expr, value: Value) -> None:
        value = self.writer.settled(value)
        match target:
            case ast.Name():
                self.frame.variables[target.id] = value
            case ast.Tuple() | ast.List() if not any(isinstance(x, ast.Starred) for x in target.elts):
                items = series.items(self, value)
                if len(items) != len(target.elts):
                    raise RefusalError(f"{len(items)} values can't be unpacked into {len(target.elts)}.")
                for each, item in zip(target.elts, items, strict=True):
                    self.assign(each, item)
            case _:
                arrays.store(self.writer, self.elements(target), value)

    def elements(self, target: ast.expr) -> Array:
        owner = self.value(target.value) if isinstance(target, ast.Subscript) else None
        if isinstance(target, ast.Subscript) and isinstance(owner, Array):
            is_all = isinstance(target.slice, ast.Constant) and target.slice.value is Ellipsis
            return owner if is_all else arrays.part(self.writer, owner, self.keys(target.slice))
        raise RefusalError(
            f"a kernel can't assign to `{ast.unparse(target)}`, only to variables and arrays' elements. "
            "For a list, use np.zeros or np.array. For a field, make a new value with dataclasses.replace."
        )
