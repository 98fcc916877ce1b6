"""Which variables a function may still read at each point. Only those need a type where paths meet."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.GeneratorExp)


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These and all below them, but for the insides of inner functions and comprehensions."""
    for node in nodes:
        yield node
        if not isinstance(node, _SCOPES):
            yield from own_nodes(ast.iter_child_nodes(node))


def assigned(nodes: Iterable[ast.AST], *, with_updates: bool = True) -> set[str]:
    """An update is `x += ...`."""
    found = list(own_nodes(nodes))
    updates = set() if with_updates else {x.target for x in found if isinstance(x, ast.AugAssign)}
    names = {
        x.id for x in found if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store) and x not in updates
    }
    return names | {x.name for x in found if isinstance(x, ast.FunctionDef)}


def _read(node: ast.AST) -> set[str]:
    """What it reads from the function that it stands in."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    names = set[str]().union(*map(_read, ast.iter_child_nodes(node)))
    match node:
        case ast.AugAssign():
            return names | assigned([node])
        case ast.FunctionDef() | ast.Lambda():
            own = {x.arg for x in ast.walk(node.args) if isinstance(x, ast.arg)}
            return names - own - assigned(ast.iter_child_nodes(node)) | _read(node.args)
        case ast.ListComp() | ast.GeneratorExp():
            return names - assigned(x.target for x in node.generators) | _read(node.generators[0].iter)
    return names


def is_endless(node: ast.For | ast.While) -> bool:
    return isinstance(node, ast.While) and isinstance(node.test, ast.Constant) and bool(node.test.value)


class Liveness:
    def __init__(self, body: list[ast.stmt]) -> None:
        self.after: dict[ast.stmt, set[str]] = {}
        """For an `if`. For a loop, it has those at the start of a round too."""
        inner = (x for x in own_nodes(body) if isinstance(x, ast.FunctionDef | ast.Lambda))
        self._always = set[str]().union(*map(_read, inner))
        self._before(body, set(), (set(), set()))

    def _before(self, body: list[ast.stmt], live: set[str], jumps: tuple[set[str], set[str]]) -> set[str]:
        for node in reversed(body):
            match node:
                case ast.If():
                    self.after[node] = live | self._always
                    arms = self._before(node.body, live, jumps) | self._before(node.orelse, live, jumps)
                    live = arms | _read(node.test)
                case ast.For() | ast.While():
                    live = self._before_loop(node, live, jumps)
                case ast.Break() | ast.Continue():
                    live = jumps[isinstance(node, ast.Continue)]
                case ast.Return() | ast.Raise():
                    live = _read(node)
                case _:
                    live = live - self._surely_assigned(node) | _read(node)
        return live

    @staticmethod
    def _surely_assigned(node: ast.AST) -> set[str]:
        if isinstance(node, ast.Assign):
            return assigned(node.targets)
        return assigned([node.target]) if isinstance(node, ast.AnnAssign) and node.value else set()

    def _before_loop(
        self, node: ast.For | ast.While, live: set[str], jumps: tuple[set[str], set[str]]
    ) -> set[str]:
        at_end = set() if is_endless(node) else self._before(node.orelse, live, jumps)
        head: set[str] = set()
        while True:
            inside = self._before(node.body, head, (live, head))
            if isinstance(node, ast.For):
                wider = at_end | inside - assigned([node.target]) | _read(node.target)
            else:
                wider = at_end | inside | _read(node.test)
            if wider == head:
                break
            head = wider
        self.after[node] = head | live | self._always
        return head | _read(node.iter) if isinstance(node, ast.For) else head
