"""Array types and the small array routines that several stages share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Array = NDArray[Any]


def ratio(numerator: Any, denominator: Any, otherwise: float = np.nan) -> Floats:
    """The quotient where the denominator is positive."""
    top, bottom = np.broadcast_arrays(numerator, denominator)
    quotient: Floats = np.divide(
        top, bottom, out=np.full(top.shape, otherwise, float), where=bottom > 0
    )
    return quotient


def run_starts(*keys: Array) -> Bools:
    """True where any key differs from the row before, and at the first row."""
    starts = np.zeros(len(keys[0]), dtype=bool)
    starts[:1] = True
    for key in keys:
        starts[1:] |= key[1:] != key[:-1]
    return starts


def sorted_union(*parts: Ints) -> Ints:
    """Where the parts are sorted, this is many times faster than numpy's, which hashes."""
    merged = np.sort(np.concatenate(parts), kind="stable")
    return merged[run_starts(merged)]


def ranges(first: Ints, end: Ints) -> tuple[Ints, Ints]:
    """For every number from each `first` up to its `end`: which range it is in, and the number."""
    which = np.arange(len(first)).repeat(end - first)
    return which, np.arange(len(which)) + (end - np.cumsum(end - first))[which]


def merge_spans(start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Join spans that overlap or start together. Spans that only touch stay apart."""
    order = np.lexsort((end, start))
    start, reach = start[order], np.maximum.accumulate(end[order])
    first = run_starts(start)
    first[1:] &= start[1:] >= reach[:-1]
    return start[first], reach[np.roll(first, -1)]
