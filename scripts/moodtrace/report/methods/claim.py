"""The methods of an analysis's primary claim."""

from collections.abc import Iterator

import pandas as pd

from moodtrace.counting import counted
from moodtrace.models import KERNEL_RIDGE
from moodtrace.report.claim import primary_row
from moodtrace.report.description import context_words, features_words, models_words
from moodtrace.report.run import AnalysisRun
from moodtrace.report.words import paragraph, quoted, times

# Repeated from models/, whose import would cost this step a second; a test keeps them equal.
EXACT_KERNEL_ROWS = 60


def _folds(run: AnalysisRun, protocol: str) -> str:
    scores, group = run.table("primary_scores").iloc[0], run.settings.folds.leave_out
    folds = scores["folds"] // scores["repeats"]
    if protocol == "forecast":
        return f"on {counted(folds, 'block')} of later dates, after training on the earlier ones"
    if group not in (None, "participant"):
        return f"by holding out each {features_words(run, [str(group)])} in turn"
    repeated = f", repeated {times(scores['repeats'])}" * bool(scores["repeats"] > 1)
    return f"by {folds}-fold cross-validation over participants{repeated}"


def _of_set(run: AnalysisRun, primary: pd.Series) -> str:
    name = quoted(run.labels.feature_set(primary["feature_set"]))
    return f" from the set {name}" * (len(run.settings.feature_sets) > 1)


def _against_context(run: AnalysisRun, primary: pd.Series) -> Iterator[str]:
    count = len(run.rows("primary_predictors", role="behaviour"))
    yield (
        f"The primary analysis tested whether behaviour ({counted(count, 'candidate feature')}"
        f"{_of_set(run, primary)}) improved prediction beyond context, that is, beyond what was "
        f"known without any behaviour. Context consisted of {context_words(run)}."
    )
    yield (
        "Context was modelled by kernel ridge regression on rank-normalised predictors. In each "
        "training fold, fits with linear, additive quadratic and radial kernels and with single "
        "predictors, each at several penalties, were averaged by their marginal likelihood."
    )
    scores = run.table("primary_scores").iloc[0]
    if len(run.windows) * (1 - scores["repeats"] / scores["folds"]) > EXACT_KERNEL_ROWS:
        yield "Radial kernels were approximated by Nyström's method."
    if primary["model"] == KERNEL_RIDGE:
        yield "Behaviour was then fitted in the same way to the residuals."
    else:
        model = models_words(run, [primary["model"]])
        yield f"The model of context and behaviour together ({model}) was tuned within each fold."
    metric = "R², the share of the training mean's squared error that a model removed"
    if run.has_classes:
        metric = (
            "the area under the receiver operating characteristic curve (AUC), over pairs of "
            "observations that were held out together"
        )
    yield (
        f"Performance was estimated {_folds(run, primary['protocol'])}. It was measured as "
        f"{metric}, with participants weighted equally. The gain was the difference from the "
        "better of context alone and a constant prediction. The 95% confidence intervals (CIs) "
        "came from each participant's influence on the scores, were widened for the instability "
        "of the models, and were combined for the gain by the method of variance estimates "
        "recovery (Zou and Donner 2008)."
    )


def _test(run: AnalysisRun, primary: pd.Series, test: pd.Series) -> Iterator[str]:
    most, done = run.settings.claim_permutations, test["permutations"]
    moved = "outcomes were exchanged among participants with similar predictions from context"
    if primary["protocol"] == "forecast":
        moved = "each participant's features were shifted in time"
    refit = "the models were refitted"
    if run.settings.rolling:
        refit = "the forecasts were refitted; this test used small untuned forests throughout"
    yield f"In each of {counted(done, 'permutation')}, {moved}, and {refit}."
    if done < most:
        yield (
            f"The test stopped before the planned {most:,}, once the p-value was certain to "
            "exceed 0.05 (Besag and Clifford 1991)."
        )


def _sentences(run: AnalysisRun, primary: pd.Series) -> Iterator[str]:
    if run.has("primary_scores"):
        yield from _against_context(run, primary)
    else:
        yield (
            "The primary analysis compared the mean absolute error of the selected model"
            f"{_of_set(run, primary)} with that of the best baseline."
        )
    tested = " and a permutation test gave a p-value of 0.05 or less"
    yield (
        "A gain was claimed only if its 95% CI lay above 0"
        f"{tested * bool(run.settings.claim_permutations)}."
    )
    if (test := primary_row(run.table("permutation_tests"))) is not None:
        yield from _test(run, primary, test)
    yield "All other analyses were exploratory."


def claim_paragraph(run: AnalysisRun) -> str:
    return "" if run.primary is None else paragraph(*_sentences(run, run.primary))
