"""The settings of one analysis."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationError, model_validator

from moodtrace.config.evaluation import Folds, Planning, Published, Rolling, is_pooled
from moodtrace.config.methods import (
    Bayesian,
    Explained,
    Factors,
    FeatureSet,
    Means,
    Models,
    OddsRatios,
    PermutationTest,
    Resamples,
    SurveyDesign,
)
from moodtrace.config.paper import Paper
from moodtrace.config.preprocessing import Preprocessing
from moodtrace.config.rows import Cleaning, Outcome, Window
from moodtrace.errors import suggestion
from moodtrace.models import ENSEMBLE, KERNEL_RIDGE, model_entry
from moodtrace.options import Name, OneOrMore, Options, Value
from moodtrace.tables import STATISTICS

Protocol = Literal["participant", "forecast", "published"]
_STATISTIC_OF = {"survey_design": "mean", "means": "mean", "odds_ratios": "odds_ratio"}


def _one_of(what: str, choices: Any) -> AfterValidator:
    def check(names: list[str]) -> list[str]:
        for name in names:
            if name not in choices:
                raise ValueError(f"unknown {what} '{name}'.{suggestion(name, choices)}")
        return list(dict.fromkeys(names))

    return AfterValidator(check)


class Analysis(Options):
    """An entry of `analyses`."""

    preset: str | None = Field(
        None,
        description="Start from [a paper's settings](papers/README.md). Your other keys override "
        "them.",
    )
    cohort: OneOrMore[str] = Field(
        [], description="The entry of `cohorts` to analyse. If you list several, they are pooled."
    )
    external: OneOrMore[str] = Field(
        [],
        description="Other cohorts on which to test the models, after training them on all of "
        "this one.",
    )
    outcome: Outcome = Field(description="The questionnaire or column to be explained.")
    window: Window = Field(Window(), description="The days that go with each outcome.")
    features: OneOrMore[str] = Field(
        [],
        description="The streams or features to analyse; `*` matches any text. Default: all. A "
        "measure of the amount of data, such as `sensing_hours`, is used only if you "
        "name it.",
    )
    cleaning: Cleaning = Field(
        Cleaning(),
        description="When to exclude features, participants and rows that have too little data.",
    )
    protocols: OneOrMore[Protocol] = Field(
        ["participant"],
        min_length=1,
        description="[Which data are held out](methods.md#protocols) to test the models. The "
        "first other than `published` gives the main result.",
    )
    statistics: Annotated[OneOrMore[str], _one_of("statistic", STATISTICS)] | None = Field(
        None,
        description="The [statistics](methods.md#statistics) to compute. Default: `correlation`, "
        "`group_difference` if there are classes, and `within_person` if a "
        "participant can have several outcomes. `mean` and `odds_ratio` are added if "
        "you give their settings.",
    )
    correlations: OneOrMore[Literal["pearson", "spearman", "pearson_fiml"]] = Field(
        ["pearson", "spearman"], min_length=1, description="The kinds of correlation to compute."
    )
    covariates: OneOrMore[str] = Field(
        [],
        description="What the statistics adjust for: participant columns, features of this "
        "analysis, or other questionnaires.",
    )
    average_day: bool = Field(
        True,
        description="Draw each class's movement by the hour, if the features have a stream of it.",
    )
    means: Means = Field(Means(), description="The features whose means are wanted.")
    odds_ratios: OddsRatios = Field(OddsRatios(), description="Which odds ratios are wanted.")
    survey_design: SurveyDesign | None = Field(
        None, description="Weights, strata and sampling units, for means and odds ratios."
    )
    demographics: OneOrMore[str] = Field(
        ["age", "gender"], description="Participant columns for the baseline that uses no sensor."
    )
    describe: OneOrMore[str] = Field(
        [], description="Further participant columns to describe in the table of characteristics."
    )
    baseline_surveys: OneOrMore[str] = Field(
        [],
        description="Questionnaires whose first score becomes a participant column, such as "
        "`phq9`. Its level by the named cut-offs becomes another, such as "
        "`phq9_level`.",
    )
    subgroups: OneOrMore[str] = Field(
        ["gender", "age", "platform"],
        description="Participant columns by which to break down the model's scores.",
    )
    bands: dict[str, list[float]] = Field(
        {}, description="Where to split a numeric column into groups, as in `age: [25, 45]`."
    )
    resamples: Resamples = Field(
        Resamples(), description="The numbers of permutations, bootstrap samples and imputations."
    )
    models: Models | None = Field(
        None,
        description="The [prediction models](models.md). Default: `logistic` or `linear`, and "
        "`random_forest`.",
    )
    grids: dict[str, dict[str, OneOrMore[Value]]] = Field(
        {},
        description="For each model, the hyperparameter values to try in place of the default "
        "ones.",
    )
    tune: Literal["auc", "f1_macro", "accuracy", "mae", "mse"] | None = Field(
        None,
        description="The score that tuning optimises. Default: `auc` for classes, otherwise `mae`.",
    )
    folds: Folds = Field(Folds(), description="The nested cross-validation.")
    preprocessing: Preprocessing = Field(
        Preprocessing(),
        description="The imputation, scaling and selection of features before each model.",
    )
    feature_sets: dict[Name, FeatureSet] = Field(
        {"sensors": FeatureSet()},
        min_length=1,
        description="Sets of predictors to compare. The models are fitted to each set.",
    )
    primary_set: str | None = Field(
        None, description="The feature set of the primary claim; default: the first."
    )
    primary_model: str = Field(
        KERNEL_RIDGE,
        description="The model of the [primary claim](claim.md). It can be any other model, or "
        "`selected`, but those take far longer.",
    )
    context: OneOrMore[str] = Field(
        [],
        description="Further [covariates of the primary claim](claim.md#context): participant "
        "columns, streams or features. It always has `demographics`, platform, site, "
        "cohort, time and the amount of data.",
    )
    vouched_for: OneOrMore[str] = Field(
        [],
        description="Streams or features that count as behaviour in the primary claim, although "
        "they look like the outcome or a self-report.",
    )
    demographics_model: str | None = Field(
        None, description="The model of the demographics baseline. Default: `logistic` or `linear`."
    )
    baselines: OneOrMore[Literal["majority", "random", "over_people"]] = Field(
        [],
        description="Further baselines for classes. `over_people` also scores all baselines with "
        "one row per participant.",
    )
    importance: Explained = Field(
        [], description="Models whose permutation importance is wanted, or `selected`."
    )
    shap: Explained = Field([], description="Models to explain with SHAP, or `selected`.")
    permutation_test: PermutationTest = Field(
        PermutationTest(),
        description="The permutation tests of the primary claim and of other models.",
    )
    factors: Factors | None = Field(None, description="Factor analysis; `{}` takes its defaults.")
    bayesian: Bayesian | None = Field(
        None, description="Bayesian models; `{}` takes their defaults."
    )
    audit: bool = Field(
        True,
        description="Run the [leakage audit](evidence.md#the-leakage-audit), which shows how much "
        "of a score comes from recognising the participant.",
    )
    rolling: Rolling | None = Field(
        None, description="Rolling forecasts; `{}` takes their defaults."
    )
    planning: Planning | None = Field(
        None, description="Learning curves; `{}` takes their defaults."
    )
    published: Published = Field(
        Published(), description="How the `published` protocol splits the data."
    )
    paper: Paper | None = Field(None, description="Tables and figures in a paper's own form.")

    @model_validator(mode="before")
    @classmethod
    def _fill_by_task(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        try:
            outcome = Outcome.model_validate(given.get("outcome"))
        except ValidationError:
            return given  # The field reports the fault, with its place.
        classes = outcome.has_classes
        simplest = "logistic" if classes else "linear"
        rolling = given.get("rolling") is not None
        statistics = ["correlation", "group_difference"] if classes else ["correlation"]
        statistics += [name for key, name in _STATISTIC_OF.items() if given.get(key) is not None]
        may_repeat = not (outcome.column or outcome.per_person)
        usual = {
            "statistics": [*statistics, "within_person"] if may_repeat else statistics,
            "models": [] if rolling else [simplest, "random_forest"],
            "protocols": ["forecast" if rolling else "participant"],
            "demographics_model": simplest,
            "tune": "auc" if classes else "mae",
        }
        filled = given | {key: value for key, value in usual.items() if given.get(key) is None}
        if isinstance(window := filled.get("window") or {}, dict):
            if outcome.column:
                filled["window"] = window | {"span": "study"}
            elif outcome.per_person in ("mean", "commonest"):
                filled["window"] = {"span": "study"} | window
        return filled

    @model_validator(mode="after")
    def _check_task(self) -> Self:
        task = self.outcome.task
        needs = "a cutoff in outcome" if task == "regression" else "an outcome with no cutoff"
        fitted = [*(self.models or []), str(self.demographics_model)]
        if self.primary_model not in (KERNEL_RIDGE, "selected"):
            fitted.append(self.primary_model)
        for model in (*fitted, *self.grids):
            if task not in model_entry(model).tasks and model in fitted:
                raise ValueError(f"the model '{model}' needs {needs}")
        for name in self.statistics or []:
            if STATISTICS[name][1].needs_classes and task == "regression":
                raise ValueError(f"the statistic '{name}' needs {needs}")
        if ENSEMBLE in (self.demographics_model, *self.grids):
            raise ValueError(
                "ensemble averages `models`, so it cannot have a grid or be a baseline"
            )
        if self.claimed_set not in self.feature_sets:
            raise ValueError(f"primary_set: '{self.primary_set}' is not among feature_sets")
        if self.factors and not self.outcome.survey:
            raise ValueError("factors needs a survey as the outcome")
        if (self.tune in ("mae", "mse")) != (task == "regression"):
            raise ValueError(f"tune: {self.tune} needs {needs}")
        return self

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        if self.rolling:
            for clash, given in (
                ("models", self.models),
                ("an outcome with classes", self.outcome.has_classes),
                ("one outcome a person", self.outcome.column or self.outcome.per_person),
                ("the protocol participant", "participant" in self.protocols),
                ("factors", self.factors),
                ("primary_model", self.primary_model != KERNEL_RIDGE),
                ("context", self.context),
                ("several cohorts", self.cohort[1:]),
                ("published.regularity", self.regularity_in_week),
            ):
                if given:
                    raise ValueError(f"rolling forecasts cannot be combined with {clash}")
        forecasts = "forecast" in self.protocols or self.rolling
        if forecasts and not (self.by_moment or self.window.precedes_outcome):
            raise ValueError(
                "a forecast needs a row for each answer, from the days before it or that day: set "
                "window to {span: before, rows: window}"
            )
        if self.importance and (
            self.folds.leave_out == "participant" or self.published.split == "row_by_row"
        ):
            raise ValueError(
                "importance needs several participants in a fold, and these folds have one; set "
                "importance: []"
            )
        for key in ("external", "planning"):
            if getattr(self, key) and not self.models:
                raise ValueError(f"{key} needs models")
        if shared := set(self.cohort) & set(self.external):
            raise ValueError(f"external: '{shared.pop()}' is the cohort that trains the models")
        if self.outcome.many_classes and (self.external or self.planning):
            raise ValueError("external and planning need a score or two classes")
        if self.factors and self.outcome.relative_to:
            raise ValueError("factors cannot be combined with relative_to")
        if self.published.tuning_folds and not self.rolling:
            raise ValueError("published.tuning_folds is for rolling; other models take folds.inner")
        if 0 < self.claim_permutations < 19:
            raise ValueError("permutation_test.claim: under 19 permutations cannot reach p = 0.05")
        return self

    @model_validator(mode="after")
    def _check_statistics(self) -> Self:
        used = {key for name in self.statistics or [] for key in STATISTICS[name][1].settings}
        for key, name in _STATISTIC_OF.items():
            if key not in used and getattr(self, key) != type(self).model_fields[key].default:
                raise ValueError(f"{key} has no effect unless statistics lists {name}")
        if "survey" in self.odds_ratios.weighting and not self.survey_design:
            raise ValueError("odds_ratios.weighting: survey needs a survey_design")
        return self

    @property
    def by_moment(self) -> bool:
        """Each answer is a row, with the features of the hour up to it."""
        return self.rolling is not None and self.rolling.step == "hour"

    @property
    def claimed_set(self) -> str:
        return self.primary_set or next(iter(self.feature_sets))

    @property
    def claim_permutations(self) -> int:
        if self.permutation_test.claim is not None:
            return self.permutation_test.claim
        if self.rolling or self.primary_model != KERNEL_RIDGE:
            return 19
        return 99 if self.headline == "forecast" else 999

    @property
    def regularity_in_week(self) -> bool:
        return "published" in self.protocols and self.published.regularity == "week"

    @property
    def factors_are_outcomes(self) -> bool:
        return self.factors is not None and not self.outcome.has_classes

    @property
    def pooled_protocols(self) -> list[str]:
        """Those whose folds are scored together. Rolling forecasts have no folds."""
        return [
            name
            for name in self.protocols
            if self.rolling or is_pooled(name, self.folds, self.published)
        ]

    @property
    def headline(self) -> Protocol | None:
        return next((name for name in self.protocols if name != "published"), None)
