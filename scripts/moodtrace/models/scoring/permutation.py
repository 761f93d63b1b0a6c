"""Permutation tests that refit, and stop once the answer is clear (Besag and Clifford 1991)."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from moodtrace.arrays import Floats, Ints
from moodtrace.windows.sample import Sample

# How many people exchange outcomes: of those with like numbers of rows, and of like context.
_LEAST_IN_BAND, _AMONG_ALIKE = 4, 10
_ALIKE = 0.05


def _donors(sample: Sample, by_person: bool, random: np.random.Generator) -> Ints:
    """For each row, the row whose outcome it takes."""
    if not by_person:
        return random.permutation(len(sample.rows))
    positions = _positions(sample)
    size = positions[-1]
    # A whole series moves, so it goes to someone with about as many rows.
    band = _bands(size)
    partner = np.empty(len(size), dtype=int)
    partner[np.argsort(band, kind="stable")] = np.lexsort((random.random(len(size)), band))
    return _rows_of(partner, *positions)


def _bands(size: Ints) -> Ints:
    """People with as many rows, joined by those with more until they are enough to exchange."""
    sizes, which, people = np.unique(size, return_inverse=True, return_counts=True)
    band, number, members = np.zeros(len(sizes), np.int64), 0, 0
    for index, count in enumerate(people):
        if members >= _LEAST_IN_BAND and people[index:].sum() >= _LEAST_IN_BAND:
            number, members = number + 1, 0
        band[index], members = number, members + count
    return band[which]


def permuted(sample: Sample, by_person: bool, seed: int, number: int) -> Sample:
    """The rows must be sorted by participant. Each number gives its own permutation."""
    return _with_outcomes_of(
        sample, _donors(sample, by_person, np.random.default_rng([seed, number]))
    )


def _positions(sample: Sample) -> tuple[Ints, Ints, Ints, Ints]:
    """Each row's person and its place among their rows; each person's first row and rows."""
    size = np.bincount(person := sample.person)
    first = np.cumsum(size) - size
    return person, np.arange(len(person)) - first[person], first, size


def _rows_of(partner: Ints, person: Ints, place: Ints, first: Ints, size: Ints) -> Ints:
    """For each row, one of its person's partner's, whose series is cut or repeated to fit."""
    rows: Ints = first[partner][person] + place % size[partner][person]
    return rows


def swapped(sample: Sample, seed: int, number: int) -> Sample:
    """Each person gets another's series of outcomes, cut or repeated to fit."""
    positions = _positions(sample)
    partner = np.random.default_rng([seed, number]).permutation(len(positions[-1]))
    return _with_outcomes_of(sample, _rows_of(partner, *positions))


def donors_alike(sample: Sample, expected: Floats, seed: int) -> Iterator[Ints]:
    """For each row, the row whose outcome it takes, again and again.

    A whole series, cut or repeated to fit, goes to someone of whom about the same is `expected`.
    """
    person, place, first, size = _positions(sample)
    level, random = np.bincount(person, expected) / size, np.random.default_rng(seed)
    outcomes = sample.values([sample.target])[:, 0]
    # Whose expectations differ by much less than people's outcomes do, those are alike.
    slack = _ALIKE * (np.bincount(person, outcomes) / size).std()
    while True:
        order = np.argsort(level + slack * random.standard_normal(len(level)))
        band = (np.arange(len(order)) + random.integers(_AMONG_ALIKE)) // _AMONG_ALIKE
        partner = np.empty_like(order)
        partner[order] = order[np.lexsort((random.random(len(order)), band))]
        yield _rows_of(partner, person, place, first, size)


def turned_in_time(sample: Sample, seed: int, number: int) -> Ints:
    """Each person's rows, starting from another of them."""
    person, place, first, size = _positions(sample)
    turn = np.random.default_rng([seed, number]).integers(size)
    return np.asarray(first[person] + (place + turn[person]) % size[person])


def shifted(sample: Sample, seed: int, number: int) -> Sample:
    """Each person's features moved in time: they still tell who, but no longer when."""
    names, rows = [*sample.features, *sample.private], sample.rows.copy()
    rows[names] = sample.values(names)[turned_in_time(sample, seed, number)]
    return replace(sample, rows=rows)


def _with_outcomes_of(sample: Sample, donors: Ints) -> Sample:
    moved = {
        name: sample.rows[name].to_numpy()[donors]
        for name in ("outcome", "label", "class")
        if name in sample.rows
    }
    return replace(sample, rows=sample.rows.assign(**moved))


def _as_good(scores: Mapping[int, float]) -> list[int]:
    """Number 0 is the real data. A permutation that cannot be scored counts against the model."""
    return [
        number for number in sorted(scores) if number and not scores[number] < scores[0] - 1e-12
    ]


def run_permutations(
    score: Callable[[int], float],
    numbers: Iterable[int],
    known: Mapping[int, float],
    stop_after: int,
) -> dict[int, float]:
    """Adds to the known scores until `stop_after` are as good as the real one."""
    scores = dict(known) or {0: score(0)}
    for number in numbers:
        if len(_as_good(scores)) >= stop_after:
            break
        scores[number] = score(number)
    return scores


def sequential_p(scores: Mapping[int, float], stop_after: int) -> tuple[float, int]:
    """The p-value, and the permutations that it took, however they were spread over jobs."""
    as_good = _as_good(scores)
    if len(as_good) >= stop_after:
        return stop_after / as_good[stop_after - 1], as_good[stop_after - 1]
    return (len(as_good) + 1) / (max(scores) + 1), max(scores)
