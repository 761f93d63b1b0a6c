"""Is the primary claim made when, and only when, behaviour adds to context? Do intervals cover?

python benchmarks/claims.py 200 [--seed 1] [--only platform] [--every-test]
"""

import argparse
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from claim_studies import LINKS, NULLS, Kind
from moodtrace.models.claim.context import split_predictors
from moodtrace.models.claim.fits import BOTH, CONTEXT, KernelFits, centred, person_weights
from moodtrace.models.claim.primary import Claim
from moodtrace.models.claim.scores import error_saved, pairs_in_order, score
from moodtrace.models.validation.design import Procedure
from moodtrace.report.claim import ALPHA
from moodtrace.windows.sample import Sample

PERMUTATIONS, NEW_ROWS = 199, 8000


def drawn(kind: Kind, people: int, classes: bool, *seed: int) -> Sample:
    sample = kind.draw(people, np.random.default_rng(seed))
    return sample if classes else replace(sample, rows=sample.rows.drop(columns="label"))


def truth(claim: Claim, new: Sample) -> tuple[float, float]:
    """The score and the gain, on new people, of the model that the study would end with."""
    own = claim.sample
    rows = pd.concat([own.rows, new.rows.assign(participant="new" + new.rows["participant"])])
    people = pd.concat([own.people, new.people.add_prefix("new", axis=0)])
    both = replace(own, rows=rows.reset_index(drop=True), people=people)
    train, test = np.split(np.arange(len(rows)), [len(own.rows)])
    outcomes, person = both.values(["label" if own.has_classes else "outcome"]), both.person
    predictors = split_predictors(both, own.features, [], own.features, forecast=False)[0]
    found = next(KernelFits(person, [(train, test)], 1)(predictors, outcomes, False))
    weights = np.ones(len(test))
    if own.has_classes:
        parts = partial(pairs_in_order, outcomes[test], each_row=False)
    else:
        parts = partial(error_saved, centred(outcomes, person_weights(person, train))[test])
    both, context = (score(parts(found[name], weights)).item() for name in (BOTH, CONTEXT))
    return both, both - max(context, claim.chance)


def study(name: str, seed: int, every_test: bool) -> dict[str, float]:
    kind, classes = (NULLS | LINKS)[name], name.endswith("classes")
    sample = drawn(kind, kind.people, classes, seed)
    claim = Claim(sample, sample.features, Procedure(kind.protocol, seed=seed))
    gain, (estimate, low, high) = claim.comparison(), claim.estimates[BOTH].interval
    passes = gain["low"] > 0 and not claim.disguised
    # Where the interval fails, no p-value can bring the claim about.
    p = claim.test(99 if claim.forecast else PERMUTATIONS)[0] if passes or every_test else np.nan
    found = {
        "claimed": passes and p <= ALPHA,
        "interval clears 0": passes,
        "p <= 0.05": p <= ALPHA if every_test else np.nan,
        "gain clears 0, score does not": gain["low"] > 0 and low <= claim.chance,
        "score": estimate,
    }
    if name.startswith("noise"):
        true_score, true_gain = 0.5, 0.0
    elif name in LINKS:
        new = drawn(kind, NEW_ROWS * kind.people // len(sample.rows), classes, seed, 1)
        true_score, true_gain = truth(claim, new)
    else:
        return found
    return found | {
        "true score": true_score,
        "score covered": low <= true_score <= high,
        "gain covered": gain["low"] <= true_gain <= gain["high"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", type=int)
    parser.add_argument("--seed", type=int, default=1, help="that of the first study")
    parser.add_argument("--only", default="", help="the kinds of study whose name has this")
    parser.add_argument("--every-test", action="store_true", help="also where the interval fails")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.studies)
    for name in (name for name in NULLS | LINKS if options.only in name):
        found = pd.DataFrame(study(name, seed, options.every_test) for seed in seeds)
        means = found.astype(float).mean().dropna()
        shown = "; ".join(f"{what} {value:.3f}" for what, value in means.items())
        print(f"{name}: {shown}", flush=True)
    print(f"Synthetic. A rate of 5% has an SE of {np.sqrt(0.05 * 0.95 / options.studies):.3f}.")


if __name__ == "__main__":
    main()
