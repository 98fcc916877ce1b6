"""einsum. Operands are combined two at a time, so that no tensor has every index."""

from __future__ import annotations

import itertools
import math
import re
from collections import Counter
from typing import Any, NamedTuple

from numpy.typing import DTypeLike

from heddle._errors import ArgumentError
from heddle._everyday import standard as xp
from heddle._everyday.arguments import HostOnlyError, tensors
from heddle._everyday.forms import form
from heddle._everyday.selecting import diagonal
from heddle._methods import require_cast
from heddle._tensor import Operand, Tensor

__all__ = ["einsum"]

_TERM = re.compile(r"([a-zA-Z]*)(\.\.\.)?([a-zA-Z]*)")
# The labels of the axes that "..." stands for, of which it takes the last.
_UNNAMED = "01234567"


class _Term(NamedTuple):
    labels: str
    x: Tensor

    def extents(self) -> dict[str, int]:
        return dict(zip(self.labels, self.x.shape, strict=True))

    def arranged(self, labels: str) -> Tensor:
        """With its axes in this order, and one of length one for each label that it lacks."""
        ordered = xp.permute_dims(self.x, [self.labels.index(each) for each in labels if each in self.labels])
        return ordered[(*(slice(None) if each in self.labels else None for each in labels), ...)]

    def keeping(self, wanted: str) -> _Term:
        """Summed over its other labels."""
        axes = [k for k, each in enumerate(self.labels) if each not in wanted]
        if not axes:
            return self
        return _Term(_among(self.labels, wanted), xp.sum(self.x, axes, dtype=self.x.dtype))


def _among(labels: str, wanted: str) -> str:
    return "".join(each for each in dict.fromkeys(labels) if each in wanted)


def _without(labels: str, unwanted: str) -> str:
    return "".join(each for each in labels if each not in unwanted)


def _labels(text: str, rank: int | None, unnamed: int = 0) -> str:
    """Those of an operand of this rank, or with None, of the result."""
    if not (parts := _TERM.fullmatch(text)):
        raise ArgumentError(f'the subscripts "{text}" must be letters, with one "..." at most')
    before, dots, after = parts.groups()
    count = unnamed if rank is None else rank - len(before + after)
    if count < 0 or (count > 0 and not dots):
        raise ArgumentError(f'the subscripts "{text}" are too {"few" if count > 0 else "many"} for the axes')
    return before + _UNNAMED[len(_UNNAMED) - count :] + after


def _parsed(subscripts: str, operands: list[Tensor]) -> tuple[list[_Term], str]:
    inputs, arrow, output = subscripts.replace(" ", "").partition("->")
    if inputs.count(",") + 1 != len(operands):
        raise ArgumentError(f'"{subscripts}" doesn\'t describe {len(operands)} operands')
    terms = [_Term(_labels(text, x.ndim), x) for text, x in zip(inputs.split(","), operands, strict=True)]
    counts = Counter("".join(term.labels for term in terms))
    if not arrow:
        output = "..." + "".join(sorted(each for each, n in counts.items() if n == 1 and each.isalpha()))
    result = _labels(output, None, len(counts.keys() & _UNNAMED))
    if _among(result, "".join(counts)) != result:
        raise ArgumentError(f'each label of the result of "{subscripts}" must come once, and from an operand')
    return terms, result


def _without_repeats(term: _Term) -> _Term:
    for label in term.labels:
        first, last = term.labels.index(label), term.labels.rindex(label)
        if first != last:
            if term.x.shape[first] != term.x.shape[last]:
                raise ArgumentError(f'the axes "{label}" of an operand of shape {term.x.shape} differ')
            others = "".join(each for k, each in enumerate(term.labels) if k not in (first, last))
            return _without_repeats(_Term(others + label, diagonal(term.x, 0, first, last)))
    return term


def _broadcast(terms: list[_Term]) -> tuple[list[_Term], dict[str, int]]:
    """An axis of length one is dropped where another operand has its label at another length."""
    extents: dict[str, int] = {}
    for label, n in itertools.chain.from_iterable(term.extents().items() for term in terms):
        if extents.setdefault(label, n) == 1:
            extents[label] = n
        elif n not in (1, extents[label]):
            raise ArgumentError(f'the axes "{label}" have the lengths {extents[label]} and {n}')
    kept = ["".join(each for each, n in term.extents().items() if n == extents[each]) for term in terms]
    return [term.keeping(labels) for term, labels in zip(terms, kept, strict=True)], extents


def _product(a: _Term, b: _Term, wanted: str, extents: dict[str, int]) -> _Term:
    a, b = a.keeping(wanted + b.labels), b.keeping(wanted + a.labels)
    shared = _among(a.labels, b.labels)
    groups = (
        _among(shared, wanted),
        _without(a.labels, shared),
        _without(shared, wanted),
        _without(b.labels, shared),
    )
    batch, rows, summed, columns = groups
    count, height, depth, width = (math.prod(extents[each] for each in group) for group in groups)
    if depth == 1 or height * width == 1:  # No element is read twice for a sum, so it is one fused kernel.
        labels = _among(a.labels + b.labels, a.labels + b.labels)
        return _Term(labels, a.arranged(labels) * b.arranged(labels)).keeping(wanted)
    left = a.arranged(batch + rows + summed).reshape(count, height, depth)
    right = b.arranged(batch + summed + columns).reshape(count, depth, width)
    labels = batch + rows + columns
    return _Term(labels, (left @ right).reshape([extents[each] for each in labels]))


@form
def einsum(
    subscripts: str, /, *operands: Operand, dtype: DTypeLike | None = None, optimize: Any = None
) -> Tensor:
    """Sums of products in Einstein's notation, as in "ij,jk->ik".

    Whatever `optimize` says, each step takes the pair of operands that leaves the fewest elements.
    """
    if not isinstance(subscripts, str) or not operands:
        raise HostOnlyError
    given = tensors(*operands)
    dtype = xp.result_type(*given) if dtype is None else dtype
    for each in given:
        require_cast(each, dtype, "safe")
    terms, result = _parsed(subscripts, [each.astype(dtype, copy=False) for each in given])
    terms, extents = _broadcast([_without_repeats(term) for term in terms])

    def wanted_after(pair: tuple[int, int]) -> str:
        return result + "".join(term.labels for k, term in enumerate(terms) if k not in pair)

    def growth(pair: tuple[int, int]) -> int:
        a, b = terms[pair[0]], terms[pair[1]]
        left = _among(a.labels + b.labels, wanted_after(pair))
        return math.prod(extents[each] for each in left) - a.x.size - b.x.size

    while len(terms) > 1:
        pair = min(itertools.combinations(range(len(terms)), 2), key=growth)
        product = _product(terms[pair[0]], terms[pair[1]], wanted_after(pair), extents)
        terms = [*(term for k, term in enumerate(terms) if k not in pair), product]
    last = terms[0].keeping(result)
    return last.x if last.labels == result else last.arranged(result)
