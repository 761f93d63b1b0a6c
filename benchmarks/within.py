"""How often slopes within people and lagged slopes are false, and how often true ones are found.

    python benchmarks/within.py [studies] [--seed N]

Each synthetic study has weekly answers and five features, of which the first is counted. `any` is
the share of studies in which some feature passes the correction for multiplicity.
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd

from moodtrace.config.methods import Resamples
from moodtrace.simulate.panels import Panel, draw_panel
from moodtrace.simulate.windows import draw_sample
from moodtrace.statistics.correlation import correlations
from moodtrace.statistics.groups import group_differences
from moodtrace.statistics.lagged import FORWARD, REVERSE, lagged
from moodtrace.statistics.mixed import mixed_models
from moodtrace.statistics.request import Request
from moodtrace.statistics.within import within_person

TRIAL = Panel(trend="curved", persistence=0.5)
ROWS = {
    "scores fall and the feature drifts, straight": Panel(trend="straight"),
    "the same, curved": Panel(trend="curved"),
    "curved, and people's own trends": Panel(trend="curved", own_trends=1),
    "curved, and autocorrelated noise": replace(TRIAL, persistence=0.8),
    "row count tied to the score": replace(TRIAL, dropout=True),
    "sensing depends on the outcome": replace(TRIAL, patchy=True),
    "all of these, skewed": replace(TRIAL, own_trends=1, dropout=True, patchy=True, skewed=True),
    "15 people, 5 answers": replace(TRIAL, people=15, answers=5, own_trends=1, skewed=True),
    "200 people, 20 answers": replace(TRIAL, people=200, answers=20, patchy=True),
    "linked at the same time only": replace(TRIAL, concurrent=0.5),
    "the same, 300 people, 5 answers": replace(TRIAL, concurrent=0.5, people=300, answers=5),
    "the same, sensing depends on the outcome": replace(TRIAL, concurrent=0.5, patchy=True),
    "the same, windows overlap by half": Panel(trend="curved", concurrent=0.5, overlap=True),
    "a slope of 0.15 at the same time": replace(TRIAL, concurrent=0.15),
    "a lagged slope of 0.2": replace(TRIAL, ahead=0.2),
    "the same, 12 answers": replace(TRIAL, ahead=0.2, answers=12),
    "the same, 20 answers": replace(TRIAL, ahead=0.2, answers=20),
}


def passes(table: pd.DataFrame) -> list[bool]:
    return [table["p"].iloc[0] < 0.05, (table["p_bh"] <= 0.05).any()]


def slopes(panel: Panel, seed: list[int]) -> list[bool]:
    sample, request = draw_panel(panel, seed)
    both = dict(list(lagged(sample, "participant", request).groupby("effect")))
    tables = within_person(sample, "participant", request), both[FORWARD], both[REVERSE]
    return [each for table in tables for each in passes(table)]


def own_trends(seed: list[int]) -> list[bool]:
    sample, request = draw_panel(Panel(trend="curved", own_trends=1), seed)
    return list(within_person(sample, "participant", request)["p"] < 0.05)


def mixed(seed: list[int]) -> list[bool]:
    sample, request = draw_panel(replace(TRIAL, dropout=True, patchy=True, features=1), seed)
    request = replace(request, resamples=Resamples(imputations=5))
    return list(mixed_models(sample, "participant", request)["p"] < 0.05)


def holm(seed: int) -> list[bool]:
    sample = draw_sample(40, 1, 2000, 0, seed)
    request = Request(seed, ["pearson"], resamples=Resamples(bootstrap=100))
    tables = (each(sample, "participant", request) for each in (correlations, group_differences))
    return [(table["p_holm"] <= 0.05).any() for table in tables]


def show(name: str, found: list[list[bool]]) -> None:
    print(f"{name:48}", *(f"{share:8.1%}" for share in np.mean(found, axis=0)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", type=int, nargs="?", default=200)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--only", choices=["slopes", "own", "mixed", "holm"])
    options = parser.parse_args()
    studies = range(options.studies)
    if options.only in (None, "slopes"):
        print(" " * 48, *(f"{name:>8}      any" for name in ("within", "forward", "reverse")))
        for row, (name, panel) in enumerate(ROWS.items()):
            show(name, [slopes(panel, [options.seed, row, study]) for study in studies])
    if options.only == "own":
        found = [[each] for study in studies for each in own_trends([options.seed, study])]
        show("people's own trends, all five features", found)
    if options.only in (None, "mixed"):
        found = [mixed([options.seed, len(ROWS), study]) for study in studies]
        show("mixed models: combined, within, between", found)
    if options.only in (None, "holm"):
        found = [holm(options.seed * options.studies + study) for study in studies]
        show("Holm, 2,000 skewed features: r, groups", found)


if __name__ == "__main__":
    main()
