"""The methods of an analysis's models: folds, fitting and scores."""

from collections.abc import Iterator

from moodtrace.config.evaluation import Rolling
from moodtrace.counting import counted
from moodtrace.labels.text import capitalised
from moodtrace.labels.vocabulary import UNDER
from moodtrace.models import DEMOGRAPHICS
from moodtrace.report.description import features_words, fitted_models, models_words
from moodtrace.report.methods.tuning import tuning_sentences
from moodtrace.report.run import AnalysisRun
from moodtrace.report.words import listed, paragraph, quoted, times, was

_MODELS = {
    "logistic": "logistic regression with an L2 penalty",
    "linear": "ridge regression",
    "random_forest": "a random forest (Breiman 2001)",
    "xgboost": "XGBoost (Chen and Guestrin 2016)",
    "svm": "a support vector machine with a radial kernel (Cortes and Vapnik 1995)",
    "knn": "k-nearest neighbours",
    "ard": "regression with automatic relevance determination",
    "gradient_boosting": "gradient boosting (Friedman 2001)",
    "mixed_forest": "a mixed-effects random forest (Hajjem et al. 2014)",
    "decision_tree": "a decision tree",
    "lasso": "regression with an L1 penalty (Tibshirani 1996)",
    "glm": "a generalised linear model with a log link",
    "naive_bayes": "Gaussian naive Bayes",
    "gaussian_process": "a Gaussian process with a shared part and a part for each participant",
    "ensemble": "an ensemble (the unweighted mean of the other models)",
}
_STEPS = {
    "median": "missing values were imputed by the median",
    "mean": "missing values were imputed by the mean",
    "zero_with_indicator": "missing values were set to zero and marked by an indicator",
    "iterative_per_person": "missing values were imputed iteratively within each participant "
    "(test data took the training means)",
    "standard": "features were standardised",
    "minmax": "features were scaled to their range",
}
_PUBLISHED = {
    "rows": "observations were split at random",
    "dates": "each date was scored after training on the earlier ones",
    "row_by_row": "each observation was scored after training on all others that were not later",
    "weeks": "each week was scored after training on the others",
}


def model_words(run: AnalysisRun, name: str) -> str:
    """What it is, with its source, and the user's label if it has one."""
    label = quoted(run.labels.model(name))
    if name not in _MODELS:
        return f"the model {label}"
    return _MODELS[name] + f", here called {label}" * (name in run.labels.own.models)


def oversamples(run: AnalysisRun) -> bool:
    return run.settings.preprocessing.smote and run.has_classes and run.has("performance")


def _protocols(run: AnalysisRun) -> list[str]:
    """Those under which models were scored."""
    return list(run.table("performance")["protocol"].unique())


def _folds(run: AnalysisRun, protocol: str) -> str:
    settings, used = run.settings.folds, run.rows("folds", protocol=protocol)
    repeats = max(used["repeat"].nunique(), 1) if "repeat" in used else 1
    folds = counted(used["fold"].nunique() / repeats, "outer fold")
    folds += f", repeated {times(repeats)}" * (repeats > 1)
    if protocol == "published":
        published = run.settings.published
        stacked = (
            ", after the imputed copies of each had been stacked" * published.stack_imputations
        )
        return (
            f"Under the published procedure, {_PUBLISHED[published.split]}{stacked} ({folds}). One "
            "participant could then be in both the training and the test data, so that procedure "
            "was run for comparison only."
        )
    if protocol == "forecast":
        blocks = f"each block of dates ({folds}) was"
        if share := settings.hold_out:
            blocks = f"about the last {share:.0%} of the observations were"
        return (
            f"To forecast later answers, {blocks} scored after training on earlier dates, for "
            "participants who had an earlier outcome. The inner folds also ran forward in time "
            "where there were enough dates."
        )
    if group := settings.leave_out:
        return (
            f"Each {features_words(run, [group])} was held out in turn ({folds}), and the inner "
            "folds held out whole participants."
        ) + (
            " A few participants with opposite outcomes were also left out of each training set, "
            "to keep its mean outcome steady."
        ) * (group == "participant")
    return (
        f"Whole participants were held out, stratified by outcome ({folds}), and the inner folds "
        "were formed in the same way."
    )


def _preprocessing(run: AnalysisRun) -> Iterator[str]:
    settings, most = run.settings.preprocessing, run.settings.cleaning.max_feature_missing
    gappy = f" and those with over {most:.0%} missing" * (most < 1)
    steps = [f"constant features{gappy} were dropped"]
    steps += [_STEPS[settings.impute], _STEPS[settings.scale]]
    if oversamples(run):
        steps.append("the rarer class was oversampled by SMOTE (Chawla et al. 2002)")
    if settings.select:
        steps.append(
            f"at most {counted(settings.select, 'feature')} were selected by mutual information"
        )
    if settings.components:
        count = counted(settings.components, "component")
        how = str(settings.reduce).replace("_", " ").upper()
        steps.append(f"the features were reduced to at most {count} ({how})")
    yield f"Using each training fold alone, {listed(steps)}."
    if gappy and "published" in _protocols(run):
        yield "The published procedure judged the share missing on all the data."


def _sets(run: AnalysisRun) -> str:
    members = run.table("feature_sets").groupby("feature_set", sort=False)["feature"].size()
    sets = {
        name: counted(members[name], "candidate predictor")
        + " including demographics" * run.includes_demographics(name)
        + f"; {models_words(run, fitted)} only" * (len(fitted) < len(fitted_models(run)))
        for name in run.settings.feature_sets
        if name in members
        for fitted in [fitted_models(run, feature_set=name)]
    }
    if len(sets) == 1:
        return f"There were {next(iter(sets.values()))}."
    named = (f"{quoted(run.labels.feature_set(name))} ({size})" for name, size in sets.items())
    return f"The sets of predictors were {listed(named, 40)}."


def _calls(run: AnalysisRun) -> Iterator[str]:
    yield (
        "Probabilities were recalibrated on the inner folds' held-out predictions (Platt 1999); "
        "AUCs used the output from before that step."
    )
    learned = "the prevalence in the training fold"
    own = "the probability that corresponded to a model output of 0.5"
    if run.settings.tune != "auc" or _protocols(run) == ["published"]:
        learned = own
    elif "published" in _protocols(run):
        learned += f" or, under the published procedure, {own}"
    yield f"The threshold for classification was {learned}."
    if run.many_classes:
        yield "The class predicted was that whose probability was the highest multiple of it."


def _nested(run: AnalysisRun) -> list[str]:
    models = fitted_models(run)
    design = paragraph(
        "Nested cross-validation was used to evaluate "
        f"{listed((model_words(run, name) for name in models), 40)}.",
        _sets(run),
        run.many_classes and "Each class was modelled against the rest, in the same folds.",
        *(_folds(run, protocol) for protocol in _protocols(run)),
        *_preprocessing(run),
    )
    fitting = paragraph(
        *tuning_sentences(run),
        models[1:]
        and "In each outer fold, the model with the best inner score was the selected model"
        + ("; the ensemble did not compete." if "ensemble" in models else "."),
        *(_calls(run) if run.has_classes else []),
    )
    return [design, fitting]


def _rolling(run: AnalysisRun, settings: Rolling) -> Iterator[str]:
    step, start = settings.step, settings.align == "enrolment"
    yield (
        f"Models were refitted every {step} on the preceding {counted(settings.train_steps, step)}"
        + ", with time counted from the day of each participant's first answer" * start
        + f". A participant's first {counted(settings.warm_up or settings.train_steps, step)} "
        "were not scored. A group model (XGBoost; Chen and Guestrin 2016) predicted the departure "
        "from the participant's mean so far. Its forecast was added to the features of a random "
        "forest for each participant, which was trained on their own observations and on up to "
        f"{settings.most_others:,} of other participants, with a weight of "
        f"{settings.others_weight:g}, and was tuned by out-of-bag error. A personal forest was "
        "trained on the participant's own observations alone. Each forest had "
        f"{counted(settings.trees, 'tree')}. At each step, the selected model was the one with the "
        "smallest absolute error so far."
    )
    if "forecast" in _protocols(run):
        yield "The main analysis trained only on answers given before the one predicted."
    if "published" in _protocols(run):
        yield (
            "The published procedure, which was run for comparison only, treated observations as "
            "independent in the intervals of correlations"
            + " and imputed unanswered hours from the whole study" * run.by_moment
            + "."
        )
        if folds := run.settings.published.tuning_folds:
            yield (
                f"It tuned the weighted forest by {folds}-fold cross-validation in place of "
                "out-of-bag error: candidates with half the trees were fitted without weights, "
                "once for all participants, and their errors were weighted for each."
            )


def _scoring(run: AnalysisRun) -> Iterator[str]:
    names = [name for name in run.table("performance")["model"] if name.startswith("baseline_")]
    yield (
        f"The {'baselines' if len(set(names)) > 1 else 'baseline'} without sensor data "
        f"{was(len(set(names)))} {listed((quoted(run.labels.model(name)) for name in names), 40)}."
    )
    if "baseline_demographics" in names:
        columns = run.rows("feature_sets", feature_set=DEMOGRAPHICS)["feature"]
        words = features_words(run, (name.partition(": ")[0] for name in columns), 40)
        model = model_words(run, str(run.settings.demographics_model))
        yield f"The baseline of demographics used {words} in {model}."
    ranks = "these models' " + ("AUCs were" if run.has_classes else "correlations were")
    crossed = ", widened for the overlap of training sets (Nadeau and Bengio 2003)"
    protocols = _protocols(run)
    for pooled, how, over in (
        (False, "computed within folds and averaged", "folds"),
        (True, "computed over the pooled predictions", "up to ten blocks of participants"),
    ):
        own = [name for name in protocols if (name in run.settings.pooled_protocols) == pooled]
        if own:
            where = f"{listed(UNDER[name] for name in own)}, " * (own != protocols)
            yield (
                f"{capitalised(where + ranks)} {how}, and 95% CIs came from a jackknife "
                f"over {over}{crossed * (not run.settings.rolling)}."
            )
    if run.has_classes:
        yield (
            "The standard error of an AUC had a lower bound from the number of participants in "
            "each class (Hanley and McNeil 1982)"
            + ", as had that of the log diagnostic odds ratio"
            * bool(len(run.rows("performance", metric="diagnostic_odds_ratio")))
            + "."
        )
    yield (
        "The interval of a gain over a baseline was derived from the intervals of the two scores "
        "and their correlation (Zou and Donner 2008)."
    )
    if run.settings.rolling:
        yield "Participants' own correlations were averaged after Fisher's z transformation."
    if len(others := run.rows("permutation_tests", primary=False)):
        yield (
            f"Further permutation tests, of {models_words(run, others['model'])}, used at most "
            f"{run.settings.permutation_test.most:,} permutations each (Besag and Clifford 1991)."
        )


def prediction_paragraphs(run: AnalysisRun) -> list[str]:
    if not run.has("performance"):
        return []
    rolling = run.settings.rolling
    fitting = [paragraph(*_rolling(run, rolling))] if rolling else _nested(run)
    return [*fitting, paragraph(*_scoring(run))]
