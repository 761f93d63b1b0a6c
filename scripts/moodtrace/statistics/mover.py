"""The interval of a difference, from those of its two sides (Zou and Donner 2008)."""

import numpy as np

Interval = tuple[float, float, float]
"""An estimate, its low end and its high end."""


def difference_interval(one: Interval, other: Interval, correlation: float) -> Interval:
    """Against a constant it is `one` less that constant, so the two can never disagree."""

    def reach(first: float, second: float) -> float:
        return float(np.sqrt(max(first**2 + second**2 - 2 * correlation * first * second, 0)))

    difference = one[0] - other[0]
    return (
        difference,
        difference - reach(one[0] - one[1], other[2] - other[0]),
        difference + reach(one[2] - one[0], other[0] - other[1]),
    )
