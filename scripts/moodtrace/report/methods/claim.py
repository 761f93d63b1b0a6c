"""The methods of an analysis's primary claim, and of its other permutation tests."""

from collections.abc import Iterator

import pandas as pd

from moodtrace.models import KERNEL_RIDGE
from moodtrace.report.claim import primary_row
from moodtrace.report.description import context_words
from moodtrace.report.run import AnalysisRun
from moodtrace.report.words import listed


def _against_context(run: AnalysisRun, primary: pd.Series) -> Iterator[str]:
    scores = run.table("primary_scores").iloc[0]
    yield (
        f"The one primary comparison, under the {primary['protocol']} protocol, asked whether the "
        f"behaviour in the set '{primary['feature_set']}' added to context. Context was "
        f"{context_words(run)}."
    )
    yield (
        "Context alone was fitted by kernel ridge regression on rank-normalised predictors: "
        "linear, additive quadratic and radial kernels, single predictors and a range of "
        "penalties were averaged by their marginal likelihood in each training fold."
    )
    if primary["model"] == KERNEL_RIDGE:
        yield "Behaviour was fitted in the same way to what context left."
    else:
        yield f"The model '{primary['model']}' was tuned and fitted on context and behaviour."
    metric = "share of the training mean's squared error saved (R²)"
    if run.has_classes:
        metric = "AUC over pairs of rows that were held out together"
    yield (
        f"The model was scored in {scores['folds'] // scores['repeats']} folds"
        + (f", drawn {scores['repeats']} times" if scores["repeats"] > 1 else "")
        + f". The score was the {metric}, with people weighted equally, and the gain was over the "
        "better of context and a constant. Intervals came from each person's influence on the "
        "scores, widened for the models' instability, and were combined for the gain by the "
        "method of variance estimates recovery (Zou and Donner 2008)."
    )


def _test(run: AnalysisRun, primary: pd.Series, test: pd.Series) -> str:
    most, done = run.settings.claim_permutations, test["permutations"]
    moved = (
        "shifted each person's features in time"
        if primary["protocol"] == "forecast"
        else "exchanged outcomes among people for whom context predicted about the same"
    )
    refit = "every fold, to give the gain again"
    if run.settings.rolling:
        refit = "the forecasts, with small untuned forests for real and permuted data alike"
    return f"Each of {done:,} permutations {moved}, and refitted {refit}." + (
        f" The test stopped short of {most:,} once p had to exceed 0.05 (Besag and Clifford 1991)."
        if done < most
        else ""
    )


def claim_sentences(run: AnalysisRun) -> Iterator[str]:
    if (primary := run.primary) is not None:
        if run.has("primary_scores"):
            yield from _against_context(run, primary)
        else:
            yield (
                f"The one primary comparison was of the selected model of "
                f"'{primary['feature_set']}' with the best baseline, in mean absolute error."
            )
        yield "A claim needed the 95% interval of the gain to lie above 0" + (
            ", and p of 0.05 or less in a permutation test."
            if run.settings.claim_permutations
            else "."
        )
        if (test := primary_row(run.table("permutation_tests"))) is not None:
            yield _test(run, primary, test)
        yield "All other results were exploratory."
    if len(others := run.rows("permutation_tests", primary=False)):
        yield (
            f"Further permutation tests, of {listed(others['model'])}, took at most "
            f"{run.settings.permutation_test.most:,} permutations each (Besag and Clifford 1991)."
        )
