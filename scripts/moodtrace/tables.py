"""Every result, once. The rules' outputs, the report's sections and docs/outputs.md follow this."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from moodtrace.statistics import Statistic

if TYPE_CHECKING:
    from moodtrace.config.analysis import Analysis

ANY_TABLE = "{analysis}/tables/{table}.csv"
SECTIONS = {
    "participants": "Participants",
    "quality": "Data quality",
    "statistics": "Statistics",
    "models": "Models",
    "audit": "Leakage audit",
    "usefulness": "Usefulness",
    "cohorts": "Other cohorts",
    "planning": "Planning",
    "papers": "Beside the paper",
}


@dataclass(frozen=True)
class Figure:
    name: str
    drawn_by: str
    """`module:function` in `figures/`."""
    when: Callable[["Analysis"], object] = lambda analysis: True
    also: tuple[str, ...] = ()
    """Further tables that it draws."""
    of_people: bool = False
    """It names participants, so it stays out of the report that is sent out."""

    @property
    def function(self) -> str:
        return f"moodtrace.figures.{self.drawn_by}"


@dataclass(frozen=True)
class Result:
    name: str
    made_by: str | Statistic
    """The steps that write it, or the function that computes it from an analysis's rows."""
    title: str
    columns: str = ""
    """The first ones, which it has even when it is empty."""
    explanation: str = ""
    show: str | None = ""
    """The columns for the report, where `r[]` has its interval; by default all. With None, none."""
    layout: str = ""
    """Or a function of `report/layouts.py`."""
    by: tuple[str, ...] = ()
    """More columns that become headings within the table."""
    folded: bool = False
    figures: tuple[Figure, ...] = ()
    by_model: bool = False
    """Its name, and those of its figures, end with a model's."""
    path: str = ""
    """Below results/<name>/; by default among an analysis's tables."""
    section: str = ""

    @property
    def first(self) -> list[str]:
        return self.columns.split()


def _with_classes(analysis: "Analysis") -> bool:
    return analysis.outcome.has_classes


def _with_many_sets(analysis: "Analysis") -> bool:
    return not analysis.rolling and len(analysis.feature_sets) + analysis.factors_are_outcomes > 2


def _statistic(name: str, function: str, *settings: str, **traits: bool) -> Statistic:
    return Statistic(name, f"moodtrace.statistics.{function}", settings, **traits)


_SCORING, _FIGURE = "ScoreModels ScoreForecasts", "DrawFigure DrawPeople"
_OF_PAPER = "FillPaperTable DrawPaperFigure"
_MODEL, _OF_OUTCOME = "protocol feature_set model", "protocol outcome_name feature_set model"
_ESTIMATE, _GAIN = "metric estimate low high", "metric estimate baseline baseline_estimate gain"
_INTERVALS, _FAVOURS = "The intervals are 95% CIs.", "A positive gain favours the features."
_SHIFT = "feature shift[] mean_reference mean missing_reference missing"
_IN_SDS = "The shift is that of people's means, in SDs. Missing values are a share of rows."
_FLOW = "Each step's losses are counted in people, answers, days, rows and features."

# fmt: off
_FILES = (
    Result("report", "WriteReport", "Findings, figures, tables and methods, in one file that opens "
           "offline and names no participant", path="report.html"),
    Result("findings", "WriteReport", "Each analysis's primary claim, its gain with an interval, "
           "its p-value and its limits", path="findings.csv"),
    Result("draft", "WriteReport", "A paper's Methods and Results for Word, with their tables and "
           "figures", path="manuscript/draft.docx"),
    Result("references", "WriteReport", "The works that the draft cites, as BibTeX",
           path="manuscript/references.bib"),
    Result("methods", "WriteReport", "A methods text to paste from", path="manuscript/methods.txt"),
    Result("word", "WriteReport", "The report's tables for Word", path="manuscript/tables.docx"),
    Result("latex", "WriteReport", "The report's tables for LaTeX", path="manuscript/tables.tex"),
    Result("checklist", "WriteReport", "The TRIPOD+AI checklist", path="manuscript/tripod_ai.csv"),
    Result("provenance", "WriteReport", "The resolved config, versions, seed, and each input's "
           "SHA-256. **Its paths can name participants**", path="provenance.json"),
    Result("all_notes", "WriteReport", "What was left out or not done, and why", path="notes.txt"),
    Result("daily", "GatherFeatures", "A column for each feature", "participant date",
           path="features/daily.csv"),
    Result("hourly", "GatherFeatures", "The same by hour, with `time.hourly`",
           "participant date hour", path="features/hourly.csv"),
    Result("dictionary", "GatherFeatures", "What each feature means",
           "feature stream unit description source pooling family days_a_week coverage needs label",
           path="features/dictionary.csv"),
    Result("scores", "GatherSurveys", "Each answered questionnaire's scores",
           "participant date survey scale score wave", path="surveys/scores.csv"),
    Result("identical_items", "GatherSurveys", "Items that agree in every row, as when an export "
           "copied a column", "survey item same_as", path="surveys/identical_items.csv"),
    Result("rows", "CountQuality", "The rows that were read: `kept`, or why they were dropped",
           "participant stream reason rows", path="quality/rows.csv"),
    Result("coverage", "CountQuality", "Each stream's days, from a person's first to their last",
           "participant date stream hours has_features observed_hours reason",
           path="quality/coverage.csv",
           figures=(Figure("coverage", "coverage:coverage"),
                    Figure("coverage_by_person", "coverage:coverage_by_person", of_people=True))),
    Result("people", "CountQuality", "People enrolled, excluded, and with data", "who people",
           path="quality/people.csv"),
    Result("quality_page", "WriteReport", "Hours observed and rows dropped by person, and each "
           "person's actograms and rolling forecasts. **It names participants**",
           path="quality/report.html"),
    Result("windows", "PoolWindows", "The analysis's rows", "participant date outcome days",
           path="{analysis}/windows.csv"),
    Result("png", _FIGURE, "A figure at 300 dpi", path="{section}/figures/{figure}.png"),
    Result("pdf", _FIGURE, "The same as a vector drawing", path="{section}/figures/{figure}.pdf"),
    Result("caption", _FIGURE, "Its caption", path="{section}/figures/{figure}.txt"),
    Result("drawn", _FIGURE, "The table that it draws", path="{section}/figures/{figure}.csv"),
    Result("paper_csv", _OF_PAPER, "A [paper's table](papers/README.md), or the numbers that its "
           "figure draws", path="{analysis}/paper/{item}.csv"),
    Result("paper_caption", _OF_PAPER, "Its title and notes", path="{analysis}/paper/{item}.txt"),
    Result("paper_png", "DrawPaperFigure", "A paper's figure", path="{analysis}/paper/{item}.png"),
    Result("paper_pdf", "DrawPaperFigure", "The same as a vector drawing",
           path="{analysis}/paper/{item}.pdf"),
)
_BY_SECTION = {
    "participants": (
        Result("flow", "PoolWindows", "Flow of the data", explanation=_FLOW,
               figures=(Figure("flow", "flow:flow"),)),
        Result("characteristics",
               _statistic("characteristics", "characteristics:characteristics", "demographics",
                          "describe", by_outcome=False),
               "Characteristics of the participants",
               "source variable level group people n percent mean sd median lower_quartile "
               "upper_quartile",
               "Every analysis has it. A person counts once, with the mean of their outcomes and "
               "in their commonest class.", show=None),
        Result("demographics",
               _statistic("demographics", "description:demographics", "demographics", "describe",
                          "permutations", "bootstrap", by_outcome=False),
               "Comparison of characteristics", "protocol variable level n percent mean sd min max",
               "The cells give participants (%) or the mean (SD). A p-value compares the classes.",
               layout="demographics"),
        Result("participation",
               _statistic("participation", "description:participation", by_outcome=False),
               "Participation", "quantity level n percent",
               "How many rows and days each person gave, and the outcome over all rows.",
               by=("quantity",)),
        Result("compliance", "ScoreForecasts", "Answers to the prompts", "quantity"),
    ),
    "quality": (
        Result("coverage_differences", "PoolWindows", "Coverage against the outcome",
               "outcome_name stream measure r p p_holm differs n mean",
               "Means over people of how much of their windows was observed, counting windows too "
               "empty to analyse. r is the rank correlation with the class or the score, and p "
               "comes from permuting people. There is no test where everyone is alike.",
               layout="coverage_differences"),
        Result("missingness",
               _statistic("missingness", "description:missingness", by_outcome=False),
               "Missing features", "feature stream share_of_rows"),
    ),
    "statistics": (
        Result("means",
               _statistic("mean", "means:means", "means", "survey_design", needs_cohort=True,
                          by_outcome=False),
               "Means", "weighting group feature mean low high se df sd people",
               "Means of people's own means, with 95% intervals and the number of people. The "
               "whole cohort is everyone with enough days, with or without an outcome, over all "
               "their days. Survey weighting allows for the weights, strata and sampling units.",
               layout="means", by=("weighting",), figures=(Figure("means", "estimates:means"),)),
        Result("average_day", "AverageDay", "The average day",
               "stream group hour mean low high wearing people unit",
               "Movement while the device was worn, in the hour that starts at `hour`. The mean is "
               "over those `wearing` it, and is empty if they are under five, or under half of the "
               "group's `people`.", show=None,
               figures=(Figure("average_day", "average_day:average_day"),)),
        Result("correlations",
               _statistic("correlation", "correlation:correlations", "correlations", "covariates",
                          "permutations"),
               "Correlations", "protocol method feature r low high p p_holm",
               "With people as the unit, their means are compared, and p-values come from "
               "permuting them.", "feature r[] p p_holm n",
               figures=(Figure("correlations", "effects:correlations"),)),
        Result("group_differences",
               _statistic("group_difference", "groups:group_differences", "covariates",
                          "permutations", "bootstrap", needs_classes=True),
               "Group differences", "protocol feature p p_holm d low high",
               "The p-values are from rank tests. Cohen's d has a bootstrap interval, and is above "
               "0 where the positive class has higher values.",
               "feature d[] p p_holm mean_positive mean_negative n_positive n_negative",
               figures=(Figure("group_differences", "effects:group_differences"),)),
        Result("odds_ratios",
               _statistic("odds_ratio", "odds:odds_ratios", "covariates", "permutations",
                          "odds_ratios", "survey_design", needs_classes=True),
               "Odds ratios",
               "protocol weighting per feature term odds_ratio low high p p_holm n n_positive",
               "Each feature has its own model of the odds of the positive class, with any "
               "covariates. A ratio is per SD or against the lowest quartile, and the trend is per "
               "quartile. Counts are not weighted, and intervals are not corrected for the number "
               "of features.", layout="odds_ratios", by=("weighting", "per"),
               figures=(Figure("odds_ratios", "estimates:odds_ratios",
                               lambda analysis: "sd" in analysis.odds_ratios.per),
                        Figure("quartiles", "estimates:quartiles",
                               lambda analysis: "quartile" in analysis.odds_ratios.per))),
        Result("within_person",
               _statistic("within_person", "within:within_person", "covariates"),
               "Change within people", "feature estimate se df low high p p_bh people rows",
               "A slope is in points of the outcome per SD of the feature, when a person departs "
               "from their own level and from the trend that all share.",
               "feature estimate[] p p_bh people rows",
               figures=(Figure("within_person", "effects:within_person"),)),
        Result("lagged", _statistic("lagged", "lagged:lagged", "covariates"), "Lagged associations",
               "effect feature estimate se df low high p p_bh people pairs days_ahead",
               "Whether a feature predicts a person's next answer given their last, and the "
               "reverse, in SDs within people. Coming first does not show a cause.",
               "feature estimate[] p p_bh people pairs days_ahead",
               figures=(Figure("lagged", "effects:lagged"),)),
        Result("normality", _statistic("normality", "description:normality"), "Normality",
               "protocol feature w p", "These are Shapiro-Wilk tests.", folded=True),
        Result("icc", _statistic("icc", "mixed:intraclass_correlation"), "Intraclass correlation",
               "icc", "The share of the outcome's variance that lies between people."),
        Result("mixed_models",
               _statistic("mixed_model", "mixed:mixed_models", "covariates", "imputations",
                          needs_imputations=True),
               "Mixed models", "protocol effect feature estimate se df low high p p_bh",
               "A slope is in points of the outcome per SD of the feature. The combined slope "
               "mixes differences between people with change within them. With people as the "
               "unit, all slopes allow for time in the study.",
               "feature estimate[] se df p p_bh",
               figures=(Figure("mixed_models", "effects:mixed_models"),)),
        Result("factor_items", "FindFactors", "Questionnaire items", "item"),
        Result("factor_fits", "FindFactors", "Factor models", "kind",
               "BIC compares only models of the same items and sample.",
               "kind sample factors threshold items status chi_square df cfi_robust tli_robust "
               "rmsea_robust srmr bic chosen", by=("kind", "sample")),
        Result("factor_halves", "FindFactors", "The two halves of the people", "sample", show=None),
        Result("factor_scree", "FindFactors", "Eigenvalues", "method", show=None,
               figures=(Figure("scree", "factors:scree"),)),
        Result("factor_loadings", "FindFactors", "Loadings", "kind", show=None,
               figures=(Figure("loadings", "factors:loadings"),)),
        Result("factor_correlations", "FindFactors", "Correlations of factors", "kind", show=None),
        Result("bayesian", "GatherBayesian", "Bayesian models",
               "outcome_name feature effect median low high probability_of_direction finding "
               "status protocol",
               "The slopes are standardised and have highest-density intervals. With people as the "
               "unit, they allow for time in the study. A finding passes its diagnostics, and its "
               "95% interval excludes 0. The median is in SDs of the outcome over all rows, and "
               "the median by level in its SD between or within people.", layout="bayesian",
               figures=(Figure("forest", "effects:forest"),)),
    ),
    "models": (
        Result("primary_scores", "JudgeClaim", "Scores of the primary model",
               f"{_OF_OUTCOME} predictors {_ESTIMATE} auc_pooled folds repeats",
               f"{_INTERVALS} People weigh the same. The AUC compares rows of the same fold; the "
               "pooled one compares all rows, and can be too low. R² is the share of the training "
               "mean's squared error that is saved.",
               "model predictors metric estimate[] auc_pooled"),
        Result("primary_predictions", "JudgeClaim", "The primary model's held-out predictions",
               f"{_OF_OUTCOME} predictors participant date observed training_mean departure",
               "A prediction is `training_mean` plus `departure`, as means over the repeats. For "
               "classes it is no probability.", show=None),
        Result("primary_predictors", "JudgeClaim", "The primary model's predictors",
               "predictor role kind", folded=True),
        Result("comparisons", _SCORING, "Models against their best baseline",
               f"protocol feature_set {_GAIN} low high primary model withheld", _FAVOURS,
               f"model {_GAIN}[] primary"),
        Result("permutation_tests", "GatherPermutations", "Permutation tests",
               "protocol model outcome_name feature_set metric estimate p permutations primary",
               "Each permutation refits the models. A slow test stops once its answer is clear.",
               "model metric estimate p permutations primary"),
        Result("performance", _SCORING, "Model scores", f"{_MODEL} {_ESTIMATE}",
               f"{_INTERVALS} Only the selected model is free of the optimism of picking the best "
               "row. A constant prediction has no correlation. The pooled AUC ranks all held-out "
               "rows together, and MCC is the Matthews correlation coefficient. The file has "
               "more metrics, such as the diagnostic odds ratio.", layout="scores",
               figures=(Figure("model_scores", "scores:model_scores"),
                        Figure("subsets", "scores:subsets", _with_many_sets))),
        Result("predictions", _SCORING, "Held-out predictions",
               f"{_MODEL} fold participant date observed predicted", show=None,
               figures=(Figure("roc", "predictions:roc", _with_classes),
                        Figure("observed_predicted", "predictions:observed_predicted",
                               lambda analysis: not _with_classes(analysis)),
                        Figure("time_courses", "forecasts:time_courses",
                               lambda analysis: analysis.rolling, of_people=True))),
        Result("personal_correlations", "ScoreForecasts",
               "Each person's correlation of forecast and answer",
               f"{_MODEL} participant answers r low high", show=None,
               figures=(Figure("personal_forest", "forecasts:personal_forest",
                               also=("performance",)),)),
        Result("confusion", "ScoreModels", "Confusion matrix of the selected model",
               f"{_MODEL} observed called rows", "Held-out rows are counted by observed class.",
               layout="confusion"),
        Result("folds", _SCORING, "Which model was selected", f"{_MODEL} fold", layout="choices",
               folded=True),
        Result("paired_differences", _SCORING, "Each model against each baseline",
               f"{_MODEL} {_GAIN} low high", _FAVOURS, f"model {_GAIN}[]", folded=True),
        Result("adaptation", "TraceAdaptation", "Scores against a person's own answers",
               f"outcome_name feature_set model answers {_ESTIMATE} baseline_estimate baseline_low "
               "baseline_high gain gain_low gain_high people rows",
               "The Gaussian process for people held out, given so many of their own answers. The "
               f"baseline has the same answers and context, and no behaviour. {_FAVOURS}",
               layout="adaptation", figures=(Figure("adaptation", "adaptation:adaptation"),)),
        Result("baselines_over_people", "ScoreBaselinesOverPeople", "Baselines on one row a person",
               f"model {_ESTIMATE}", _INTERVALS, layout="scores"),
        Result("sensitivity", "ScoreForecasts", "What the forecasts add, and for whom",
               "protocol model question term estimate se low high test statistic df_tested df p",
               "Whether a forecast says more than the last answer, and whether a participant "
               "column changes how well it holds.", "question term estimate[] test statistic p"),
        Result("importance", "Explain", "Permutation importance",
               f"{_OF_OUTCOME} feature importance low high",
               "These ten features cost most when they were shuffled, in AUC or absolute error.",
               layout="importance", by_model=True,
               figures=(Figure("importance", "explanations:importance"),)),
        Result("shap", "Explain", "SHAP values",
               f"{_OF_OUTCOME} fold participant date feature value shap base output", show=None,
               by_model=True, figures=(Figure("shap", "explanations:shap_swarm"),
                                       Figure("dependence", "explanations:shap_dependence"))),
        Result("feature_sets", _SCORING, "Feature sets", layout="feature_sets"),
    ),
    "audit": (
        Result("audit", "Audit", "A small random forest under each kind of split",
               f"protocol split scored {_ESTIMATE} rows",
               "With outcomes swapped among people, all that is above chance (an AUC of 0.5, a "
               "correlation of 0) comes from recognising the person.",
               "scored metric estimate[] rows",
               figures=(Figure("audit", "audit:audit", also=("audit_verdict", "performance")),)),
        Result("audit_verdict", "Audit", "The audit in words", show=None),
        Result("suspect_predictors", "Audit", "Predictors that may be the outcome in disguise", "",
               "Agreement is the predictor's own AUC or rank correlation, in either direction."),
    ),
    "usefulness": (
        Result("added_value", "JudgeUsefulness", "What sensors add to demographics",
               "protocol outcome_name model metric estimate baseline_estimate gain low high",
               "One kind of model was fitted in the same folds, with the sensors and without.",
               f"model {_GAIN}[]"),
        Result("calibration", "JudgeUsefulness", "Calibration of the selected model",
               f"{_OF_OUTCOME} predictions {_ESTIMATE}",
               f"{_INTERVALS} Well calibrated, the slope is 1 and observed minus predicted is 0.",
               layout="calibration"),
        Result("calibration_curves", "JudgeUsefulness", "Calibration curves",
               f"{_OF_OUTCOME} predictions predicted observed low high people", show=None,
               figures=(Figure("calibration", "usefulness:calibration", _with_classes,
                               also=("calibration",)),)),
        Result("decision_curves", "JudgeUsefulness", "Net benefit at each threshold of probability",
               f"{_OF_OUTCOME} threshold net_benefit low high",
               "Net benefit is the true positives per row, less the false ones weighted by the "
               "threshold's odds. Acting on nobody gives 0.", layout="decision_curves",
               figures=(Figure("decision_curves", "usefulness:decision_curves", _with_classes),)),
        Result("subgroups", "JudgeUsefulness", "Scores of the selected model by subgroup",
               f"{_OF_OUTCOME} variable level people too_small {_ESTIMATE}",
               f"{_INTERVALS} A group marked too small cannot be judged, and one of under five "
               "people gets no score.", layout="subgroups",
               figures=(Figure("subgroups", "scores:subgroups"),)),
    ),
    "cohorts": (
        Result("external_comparisons", "ValidateExternally",
               "The selected model against its best baseline, in other cohorts",
               f"cohort feature_set {_GAIN} low high", _FAVOURS, f"{_GAIN}[]"),
        Result("external_performance", "ValidateExternally", "Scores in other cohorts",
               f"cohort feature_set model {_ESTIMATE}", _INTERVALS, layout="external_scores",
               figures=(Figure("external_scores", "scores:external_scores"),)),
        Result("external_predictions", "ValidateExternally", "Predictions in other cohorts",
               "cohort feature_set model participant date observed predicted", show=None),
        Result("external_flow", "ValidateExternally", "Flow of the data in other cohorts",
               "cohort unit step", _FLOW),
        Result("external_shift", "ValidateExternally", "Features against the training cohort's",
               "cohort feature shift low high", _IN_SDS, _SHIFT,
               figures=(Figure("external_shift", "effects:feature_shift"),)),
        Result("feature_shift", "MeasureShift", "Features of each group against the rest",
               "left_out feature shift low high", _IN_SDS, _SHIFT,
               figures=(Figure("feature_shift", "effects:feature_shift"),)),
    ),
    "planning": (
        Result("learning_curves", "LearningCurves", "Scores against people and days",
               f"protocol outcome_name varies amount model {_ESTIMATE}",
               "The amount is the people trained on, or the days of sensing in a window.",
               "varies amount model metric estimate[]", by=("varies",),
               figures=(Figure("learning_curves", "planning:learning_curves"),)),
        Result("power", "SimulatePower", "Power in simulated studies", "",
               "The share of studies in which the primary claim was made.",
               "people correlation power[] studies metric mean_score mean_gain",
               figures=(Figure("power", "planning:power"),)),
    ),
    "papers": (
        Result("side_by_side", "CompareWithPaper", "The paper beside this study",
               "place quantity paper",
               "A row for each number that the paper prints, in its units. Those are from its own "
               "data, so they need not agree with these. Compare the two protocols with each "
               "other.", show=None),
    ),
}
# fmt: on


def placed(table: Result, section: str) -> Result:
    return replace(table, section=section, path=ANY_TABLE.replace("{table}", table.name))


RESULTS = {each.name: each for each in _FILES} | {
    each.name: placed(each, section) for section, tables in _BY_SECTION.items() for each in tables
}
STATISTICS = {
    each.made_by.name: (each.name, each.made_by)
    for each in RESULTS.values()
    if isinstance(each.made_by, Statistic)
}
"""By its name in a config, each statistic with its table."""


def result_of(name: str) -> Result:
    """Also for a name that ends with a model's."""
    return RESULTS.get(name) or RESULTS[name.partition("_")[0]]


def results_of(step: str) -> list[Result]:
    return [
        each
        for each in RESULTS.values()
        if isinstance(each.made_by, str) and step in each.made_by.split()
    ]


def in_order(tables: Iterable[str]) -> list[str]:
    return sorted(tables, key=lambda name: list(RESULTS).index(result_of(name).name))


def names_people(figure: str) -> bool:
    return any(
        each.of_people and each.name == figure for own in RESULTS.values() for each in own.figures
    )
