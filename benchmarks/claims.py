"""Does the report claim a finding when, and only when, there is one? Do its intervals cover?

python benchmarks/claims.py 200 --effect 0
python benchmarks/claims.py 100 --effect 1.5
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd

from moodtrace.config.evaluation import Published
from moodtrace.models.evaluate import cross_validate, held_out_rows, held_out_score
from moodtrace.models.evidence import audit
from moodtrace.models.scoring.metrics import auc
from moodtrace.models.scoring.permutation import permuted, run_permutations, sequential_p
from moodtrace.models.validation.design import Design, Procedure
from moodtrace.report.claim import is_claimed
from moodtrace.simulate.windows import draw_sample
from moodtrace.windows.sample import Sample

MODELS, GRIDS = ["logistic", "naive_bayes"], {"logistic": {"C": [0.01, 1]}}
PERMUTATIONS = 19


def draw(people: int, rows: int, effect: float, seed: int) -> Sample:
    return draw_sample(people, rows, 20, effect, seed, prevalence=0.3, linked=3, stable_share=0.75)


def true_auc(sample: Sample, effect: float, seed: int) -> float:
    """Of the model that this study would end with, on 4,000 new people."""
    new = draw(4000, 1, effect, seed + 10**6).rows
    rows = pd.concat(
        [sample.rows, new.assign(participant="new" + new["participant"])], ignore_index=True
    )
    fold = (np.arange(len(sample.rows)), np.arange(len(sample.rows), len(rows)))
    design = Design(
        replace(sample, rows=rows), {"sensors": (sample.features, [])}, Procedure(), [fold]
    )
    held_out = held_out_rows(design, MODELS, GRIDS)
    return float(auc(held_out["observed"].to_numpy(), held_out["predicted"].to_numpy()))


def study(people: int, effect: float, seed: int) -> dict[str, float]:
    sample = draw(people, 4, effect, seed)
    results = cross_validate(sample, MODELS, grids=GRIDS)
    comparison = results.comparisons.assign(primary=True)

    def score(number: int) -> float:
        shuffled = permuted(sample, True, seed, number) if number else sample
        return held_out_score(shuffled, MODELS, Procedure(), GRIDS, "auc", (sample.features, []))

    # Where the interval fails, no p-value can bring the claim about.
    passes = comparison["low"].item() > 0
    p = (
        sequential_p(run_permutations(score, range(1, PERMUTATIONS + 1), {}, 1), 1)[0]
        if passes
        else 1
    )
    audited = pd.concat(
        audit.audit_protocol(
            sample, sample.features, [], audit.probe_procedure(protocol, Published(), 1), 5
        )
        for protocol in ("participant", "published")
    )
    truth = true_auc(sample, effect, seed) if effect else 0.5
    area = results.performance.set_index(["model", "metric"]).loc["selected", "auc"]
    by_row = audited.set_index(["protocol", "scored"])["estimate"]["published", "sensors"]
    return {
        "the primary claim is made": is_claimed(
            comparison, pd.DataFrame({"primary": [True], "p": p})
        ),
        "its interval alone would make it": passes,
        "the audit calls the row-wise score inflated": audit.is_inflated(audited),
        "AUC, true": truth,
        "AUC, people held out": area["estimate"],
        "AUC, rows split at random": by_row,
        "the AUC's interval covers the truth": area["low"] <= truth <= area["high"],
        "the gain's interval covers the truth": comparison["low"].item()
        <= truth - 0.5
        <= comparison["high"].item(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", type=int)
    parser.add_argument("--effect", type=float, default=0)
    parser.add_argument("--people", type=int, default=60)
    options = parser.parse_args()
    found = pd.DataFrame(
        study(options.people, options.effect, seed) for seed in range(options.studies)
    )
    print(found.mean().round(3).to_string())
    print(f"A rate of 5% has a simulation SE of {np.sqrt(0.05 * 0.95 / options.studies):.3f}.")


if __name__ == "__main__":
    main()
