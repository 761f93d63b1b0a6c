"""Location features against the truth when GPS runs in bursts, on synthetic routes.

python benchmarks/location.py [--seed 1] [--people 12] [--days 5] [--features]

The table gives the distance found as a share of the true one. With --features it gives each
feature's mean under a duty cycle as a share of its mean with GPS always on.
"""

import argparse
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from moodtrace.features import load_sensor
from moodtrace.localtime import Clock

START = 1_714_953_600_000
DAY, STEP = 86_400, 5
METRES_A_DEGREE = 111_195
# Minutes on, and minutes of a whole cycle.
CYCLES = {"always on": (1, 1), "2 in 12": (2, 12), "1 in 10": (1, 10), "1 in 5": (1, 5)}
CYCLES |= {"5 in 15": (5, 15), "2 in 20": (2, 20)}
Random = np.random.Generator


def lingering(random: Random, count: int, seconds: float) -> np.ndarray:
    """Noise with an SD of 1 that takes about this long to change."""
    kept = np.exp(-STEP / seconds)
    shocks = random.normal(size=count) * np.append(1, np.full(count - 1, np.sqrt(1 - kept**2)))
    return lfilter([1], [1, -kept], shocks)


def grid(random: Random, count: int) -> np.ndarray:
    """Blocks of 90 seconds, at right angles, and one in seven away from the goal."""
    blocks = random.choice([0, 1, -1, 2], count // 18 + 1, p=[0.43, 0.43, 0.07, 0.07])
    return np.pi / 2 * blocks.repeat(18)[:count]


# The heading at each step of a trip.
ROUTES: dict[str, Callable[[Random, int], np.ndarray]] = {
    "straight": lambda random, count: np.zeros(count),
    "long bends": lambda random, count: 0.9 * lingering(random, count, 600),
    "street grid": grid,
    "tight bends": lambda random, count: 1.0 * lingering(random, count, 90),
    "wandering": lambda random, count: random.normal(0, 0.22, count).cumsum(),
}


def true_positions(random: Random, route: str, days: int) -> np.ndarray:
    """Metres as complex numbers: up to two outings a day, on foot, by bicycle or by car."""
    velocity = np.zeros((days, DAY // STEP), complex)
    for day in velocity:
        at = int(random.uniform(7, 10) * 3600 / STEP)
        for _ in range(random.choice(3, p=[0.1, 0.4, 0.5])):
            count = int(random.uniform(6, 40) * 60 / STEP)
            speed = random.choice([1.4, 4.5, 11]) * np.exp(0.25 * lingering(random, count, 60))
            trip = speed * np.exp(1j * (ROUTES[route](random, count) + random.uniform(0, 7)))
            for way in (trip, -trip[::-1]):
                day[at : at + count] = way
                at += count + int(random.uniform(0.3, 2.5) * 3600 / STEP)
    return (velocity.ravel() * STEP).cumsum()


def fixes(random: Random, position: np.ndarray, cycle: tuple[int, int]) -> pd.DataFrame:
    """With a stated accuracy of 10 m, and errors that last for half a minute."""
    count, (on, period) = len(position), cycle
    seen = position + 6.6 * (lingering(random, count, 30) + 1j * lingering(random, count, 30))
    seconds = STEP * np.arange(count)
    rows = pd.DataFrame(
        {
            "time": START + 1000 * seconds,
            "latitude": seen.imag / METRES_A_DEGREE,
            "longitude": 20 + seen.real / METRES_A_DEGREE,
            "accuracy": 10.0,
            "speed": np.abs(np.diff(position, prepend=0)) / STEP,
        }
    )
    return rows[(seconds + random.uniform(0, 60 * period)) % (60 * period) < 60 * on]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--people", type=int, default=12)
    parser.add_argument("--days", type=int, default=5)
    parser.add_argument("--features", action="store_true")
    options = parser.parse_args()
    random, sensor = np.random.default_rng(options.seed), load_sensor("location")
    tables = []
    for route in ROUTES:
        for _ in range(options.people):
            position = true_positions(random, route, options.days)
            km = np.abs(np.diff(position, prepend=0)).reshape(options.days, -1).sum(axis=1) / 1000
            for name, cycle in CYCLES.items():
                days = sensor.daily(fixes(random, position, cycle), Clock("UTC"))
                tables.append(days.assign(route=route, cycle=name, true_km=km))
    days = pd.concat(tables)
    if options.features:
        means = days.drop(columns=["route", "true_km"]).groupby("cycle", sort=False).mean().T
        print(means.div(means["always on"], axis=0).round(2).to_string())
    else:
        sums = days.groupby(["route", "cycle"], sort=False).sum()
        share = sums["location_distance_km"] / sums["true_km"]
        print(share.unstack(sort=False).round(2).to_string())


if __name__ == "__main__":
    main()
