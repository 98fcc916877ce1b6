"""Python's statements, and whole functions."""

from __future__ import annotations

import ast

from heddle._translate import arrays, series
from heddle._translate.expressions import BINARY, Expressions, refuse_syntax
from heddle._translate.liveness import Liveness, assigned, is_endless, own_nodes
from heddle._translate.merging import require_fresh
from heddle._translate.numbers import FALSE, TRUE, operate
from heddle._translate.paths import RESULT, Edge, Frame, body_of
from heddle._translate.values import NONE, Array, Closure, Number, RefusalError, Series, Value
from heddle._types import int64

_MOST_NESTED = 4


class Statements(Expressions):
    def run(self, body: list[ast.stmt]) -> None:
        for node in body:
            if not self.frame.is_over:
                self.go_to(node.lineno)
                self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign():
                value = self.writer.settled(self.value(node.value))
                for target in node.targets:
                    self.assign(target, value)
            case ast.AnnAssign(value=ast.expr() as given):
                self.assign(node.target, self.value(given))
            case ast.AugAssign():
                self._update(node)
            case ast.Expr():
                self.writer.settled(self.value(node.value))
            case ast.If():
                condition, live = self.condition(node.test), self.frame.liveness.after[node]
                self.branch(condition, lambda: self.run(node.body), lambda: self.run(node.orelse), live)
            case ast.For() | ast.While():
                self._loop(node)
            case ast.Break():
                self.frame.variables[self.frame.broken[-1]] = TRUE
                self.end_round("break;")
            case ast.Continue():
                self.end_round("continue;")
            case ast.Return():
                self.leave(self.writer.settled(self.value(node.value)) if node.value else NONE)
            case ast.Assert():
                if __debug__:
                    self.writer.require(self.condition(node.test), ast.unparse(node.test))
            case ast.Raise():
                self.writer.require(FALSE, ast.unparse(node))
                self.leave(None)
            case ast.FunctionDef(decorator_list=[]):
                self.frame.variables[node.name] = self.closure(node)
            case ast.Pass() | ast.AnnAssign():
                pass
            case _:
                raise refuse_syntax(node)

    def _update(self, node: ast.AugAssign) -> None:
        target = node.target
        old = self.read(self.frame, target.id) if isinstance(target, ast.Name) else self.elements(target)
        if not isinstance(old, Array):
            if self.special(old, f"__i{BINARY[type(node.op)][1]}__"):
                raise RefusalError("a kernel's objects can't change in place. Write `x = x + y`.")
            self.assign(target, self.binary(node.op, old, self.value(node.value)))
        elif old.storage.home == "cells" and isinstance(node.op, ast.Add | ast.Sub):
            arrays.store(
                self.writer, old, self.value(node.value), "+=" if isinstance(node.op, ast.Add) else "-="
            )
        else:
            operands = self.in_order(
                [lambda: old if old.shape else arrays.number(old), lambda: self.value(node.value)]
            )
            new = self.binary(node.op, *operands)
            if isinstance(new, Array) and new.storage.dtype.kind == "f" and old.storage.dtype.kind != "f":
                raise RefusalError(
                    f"an array of {old.storage.dtype} can't be updated with reals. Convert them."
                )
            arrays.store(self.writer, old, new)

    def _loop(self, node: ast.For | ast.While) -> None:
        frame, writer = self.frame, self.writer
        inside = [node.target if isinstance(node, ast.For) else node.test, *node.body]
        through = series.of(self, self.value(node.iter)) if isinstance(node, ast.For) else None
        # `x += y` leaves an array the same array.
        changed = assigned(inside, with_updates=False)
        changed |= {name for name in assigned(inside) if not isinstance(frame.variables.get(name), Array)}
        index = Number(writer.name(), int64, is_weak=True)
        broken = f"break {index.text}"
        frame.variables[broken] = FALSE
        frame.broken.append(broken)
        flags = {broken} if node.orelse else set()

        def one_round() -> None:
            if isinstance(node, ast.While):
                has_ended = operate(writer, "logical_not", self.condition(node.test))
                self.branch(has_ended, lambda: self.end_round("break;"), lambda: None, None)
            elif through:
                self.assign(node.target, through.at(index))
            self.run(node.body)

        live = frame.liveness.after[node] | flags
        if through is None:
            self.repeat("while (true)", one_round, changed | flags, live)
        elif through.is_phase:
            self._phase(node, through, index, changed & live)
        elif not (
            through.stop.is_constant
            and through.first.is_constant
            and through.stop.sample <= through.first.sample
        ):
            first, stop, k = writer.bind(through.first).text, writer.bind(through.stop).text, index.text
            self.repeat(f"for (int64_t {k} = {first}; {k} < {stop}; ++{k})", one_round, changed | flags, live)
        frame.broken.pop()
        has_broken = arrays.number(frame.variables.pop(broken))
        if is_endless(node):
            frame.is_over = not _breaks(node.body)
        elif node.orelse:
            self.branch(has_broken, lambda: None, lambda: self.run(node.orelse), live)

    def _phase(self, node: ast.For | ast.While, through: Series, index: Number, carried: set[str]) -> None:
        if carried:
            raise RefusalError(
                f"`{min(carried)}` is assigned in a phase, whose items run side by side, and is read outside "
                "one item. Use team.reduce or team.scratch, or another name."
            )
        assert isinstance(node, ast.For)
        frame, before, count = self.frame, self.frame.variables, series.length(self, through)

        def one_item() -> None:
            frame.variables = dict(before)
            frame.loops.append(None)
            self.assign(node.target, series.nth(self, through, index))
            self.run(node.body)
            frame.loops.pop()

        block = self.in_phase(one_item)
        frame.variables, frame.is_over = before, False
        self.go_to(node.lineno)
        self.writer.add_block(f"team.for_each({count.text}, [=](const int64_t {index.text})", block, ");")

    def leave(self, result: Value | None) -> None:
        """A path that has raised has no result."""
        if None in self.frame.loops:
            if result is not None:
                raise RefusalError("one item of a phase can't return for its team. Use `continue`.")
            self.writer.add_mark("return;")
        else:
            require_fresh(result, RESULT)
            self.frame.returns.append(Edge(self.writer.gap(), {} if result is None else {RESULT: result}))
        self.frame.is_over = True

    def enter(self, function: Closure, variables: dict[str, Value]) -> list[ast.stmt]:
        if sum(each.function.node is function.node for each in self.frames) == _MOST_NESTED:
            raise RefusalError(
                "a kernel's functions can't call themselves. Use a loop, with np.zeros for a stack."
            )
        body = body_of(function.node)
        self.frames.append(Frame(function, assigned(body), Liveness(body), variables, function.node.lineno))
        return body

    def finish(self, body: list[ast.stmt]) -> list[Edge]:
        """Runs the rest of a function, and gives the places where it ends."""
        self.run(body)
        if not self.frame.is_over:
            self.leave(NONE)
        return self.frame.returns

    def inline(self, function: Closure, variables: dict[str, Value]) -> Value:
        body = self.enter(function, variables)
        exits = [x for x in own_nodes(body) if isinstance(x, ast.Return | ast.Raise)]
        result: Value | None
        if exits in ([], body[-1:]) and not isinstance(body[-1], ast.Raise):
            ends = self.finish(body)
            result = ends[0].values[RESULT] if ends else NONE
        else:
            with self.writer.into([]) as block:
                ends = self.finish(body)
            self.go_to(function.node.lineno)
            given = [each for each in ends if each.values]
            slots = self.slots(self.forms([RESULT], given))
            self.connect(slots, given)
            for each in ends:
                each.gap.append((None, "return;"))
            self.writer.add_block("[&]() __attribute__((always_inline))", block, "();")
            result = slots[RESULT].read()
        self.frames.pop()
        self.go_to(self.frame.line)
        return result or NONE


def _breaks(body: list[ast.stmt]) -> bool:
    return any(
        isinstance(x, ast.Break)
        or _breaks(x.body if isinstance(x, ast.If) else [])
        or _breaks(getattr(x, "orelse", []))
        for x in body
    )
