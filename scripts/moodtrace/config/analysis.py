"""The settings of one analysis."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from moodtrace.config.preprocessing import Preprocessing
from moodtrace.errors import suggestion
from moodtrace.models import MODELS, Task
from moodtrace.options import Name, OneOrMore, Options
from moodtrace.statistics import STATISTICS

Protocol = Literal["participant", "published"]


def _number_if_one(value: Any) -> Any:
    """The config is read as text, so that 007 and NO stay what they are."""
    if not isinstance(value, str):
        return value
    for convert in (int, float):
        try:
            return convert(value)
        except ValueError:
            continue
    return {"none": None, "true": True, "false": False}.get(value.lower(), value)


def _one_of(what: str, choices: Any) -> AfterValidator:
    def check(names: list[str]) -> list[str]:
        for name in names:
            if name not in choices:
                raise ValueError(f"unknown {what} '{name}'.{suggestion(name, choices)}")
        return list(dict.fromkeys(names))

    return AfterValidator(check)


Value = Annotated[Any, BeforeValidator(_number_if_one)]
Models = Annotated[OneOrMore[str], _one_of("model", MODELS)]
Explained = Annotated[OneOrMore[str], _one_of("model", [*MODELS, "selected"])]


class Outcome(Options):
    """`outcome`: what is to be explained."""

    survey: str | None = Field(None, description="A questionnaire; or")
    column: str | None = Field(None, description="a column of the participant table.")
    score: str | None = Field(None, description="A subscale; default: the scale's first.")
    cutoff: Value = Field(
        None,
        description="Positive at or above this score, or this named cut-off of the scale. "
        "Without one, regression.",
    )
    positive: OneOrMore[str] = Field([], description="For a column of words: the positive ones.")
    negative: OneOrMore[str] = Field(
        [], description="The negative ones, if there are several others. The rest are left out."
    )
    waves: OneOrMore[str] = Field([], description="Only answers of these waves, such as `post`.")
    per_person: Literal["first", "last", "mean", "commonest"] | None = Field(
        None, description="One outcome a person. In `commonest`, a tie goes to the first answer."
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.survey is None) == (self.column is None):
            raise ValueError("give either survey or column")
        if self.positive and (self.survey or self.cutoff is not None):
            raise ValueError("positive is for a column, in place of cutoff")
        if self.per_person == "commonest" and self.task == "regression":
            raise ValueError("per_person: commonest needs a cutoff")
        return self

    @property
    def task(self) -> Task:
        return "classification" if self.cutoff is not None or self.positive else "regression"


class Window(Options):
    """`window`: the days that go with each outcome."""

    span: Literal["before", "after", "study", "same_day"] = Field(
        "before",
        description="The days before or after the survey's day, the whole study, or that day. "
        "A `column` outcome takes the whole study, as by default does a `mean` or `commonest` one.",
    )
    days: int = Field(14, ge=1, le=3650, description="The length of `before` and `after`.")
    min_days: int | None = Field(
        None,
        ge=1,
        description="A feature with fewer days is missing; default: over half of `days`.",
    )
    rows: Literal["window", "day"] = Field(
        "window", description="`day` makes each day a row, with the nearest survey's outcome."
    )
    skip_days_from: dict[str, float] = Field(
        {}, description="Leave out days on which a feature is at or above a value."
    )
    skip_days_under: dict[str, float] = Field(
        {},
        description="Leave out days on which a feature, such as `sensing_hours`, is under a value.",
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        longest = {"study": self.least_days, "same_day": 1}.get(self.span, self.days)
        if self.least_days > longest:
            raise ValueError(f"min_days is {self.min_days}, and the window has {longest} days")
        return self

    @property
    def skip_features(self) -> list[str]:
        return [*self.skip_days_from, *self.skip_days_under]

    @property
    def least_days(self) -> int:
        by_day = self.rows == "day" or self.span == "same_day"
        return self.min_days or (1 if by_day else self.days // 2 + 1)


class Cleaning(Options):
    """`cleaning`, applied in this order."""

    max_feature_missing: float = Field(
        1, ge=0, le=1, description="Drop features missing in a greater share of rows."
    )
    min_person_weeks: int = Field(
        1, ge=1, description="Drop people with data or answers in fewer weeks."
    )
    min_person_rows: int = Field(1, ge=1, description="Drop people with fewer rows.")
    max_row_missing: float = Field(
        1, ge=0, le=1, description="Drop rows that lack a greater share of the features left."
    )


class Folds(Options):
    """`folds`. Fewer are used when there are too few people."""

    outer: int = Field(10, ge=2, description="Folds that score.")
    inner: int = Field(3, ge=2, description="Folds that tune.")
    jobs: int = Field(
        1, ge=1, le=1000, description="Jobs over which each model's outer folds are spread."
    )


class FeatureSet(Options):
    """An entry of `feature_sets`: what a model may see. Figures and tests take the first."""

    only: OneOrMore[str] = Field(
        [], description="Streams or features; default: all of the analysis."
    )
    without: OneOrMore[str] = Field([], description="Streams or features to leave out.")
    demographics: bool = Field(False, description="Add the `demographics` columns.")
    models: Models = Field([], description="Only these of the analysis's models.")


class Resamples(Options):
    """`resamples`."""

    permutations: int = Field(9999, ge=19, le=10**7, description="For each p-value.")
    bootstrap: int = Field(10_000, ge=100, le=10**7, description="For each interval.")
    imputations: int = Field(20, ge=1, le=1000, description="Imputed copies, for the mixed models.")
    shuffles: int = Field(10, ge=1, description="Of each feature in each fold, for its importance.")

    shap_rows: int = Field(
        1000,
        ge=1,
        description="About the most held-out rows that SHAP explains for a protocol and set.",
    )


class Published(Options):
    """`published`: how that protocol splits rows."""

    split: Literal["rows", "dates", "row_by_row"] = Field(
        "rows",
        description="At random; each date after training on earlier ones; or each row after "
        "training on all others that are not later.",
    )
    stack_imputations: bool = Field(
        False, description="Stack the imputed copies before splitting, which leaks."
    )


class Factors(Options):
    """`factors`: the questionnaire's dimensions, whose scores become outcomes too."""

    counts: OneOrMore[Annotated[int, Field(ge=1, le=20)]] = Field(
        [2, 3, 4], min_length=1, description="The numbers of factors to try."
    )
    thresholds: OneOrMore[Annotated[float, Field(gt=0, lt=1)]] = Field(
        [0.5, 0.4], description="Loadings that a confirmatory model keeps, in order of preference."
    )
    split: bool = Field(
        True, description="Explore on one half of the people, and confirm on the other."
    )


class Bayesian(Options):
    """`bayesian`: a skew-normal multilevel regression for each outcome and feature."""

    features: OneOrMore[str] = Field(
        [], description="Streams or features; default: all of the analysis."
    )
    covariates: OneOrMore[str] = Field(
        ["gender"], description="Participant columns in every model, beside the analysis's."
    )
    interval: float = Field(
        0.89, gt=0, lt=1, description="The mass of the highest-density intervals."
    )
    chains: int = Field(4, ge=2, description="Chains of NUTS.")
    warmup: int = Field(500, ge=20, description="Warm-up steps of each chain.")
    draws: int = Field(1000, ge=20, description="Draws of each chain.")
    jobs: int = Field(1, ge=1, le=1000, description="Jobs over which the models are spread.")


class PermutationTest(Options):
    """`permutation_test`: is a model of the first feature set better than chance?"""

    models: Explained = Field([], description="The models to test, or `selected`.")
    most: int = Field(
        999, ge=1, description="The most permutations, each a whole nested cross-validation."
    )
    stop_after: int = Field(
        10, ge=1, description="Stop once this many score as well as the real data."
    )
    jobs: int = Field(
        1, ge=1, le=1000, description="Jobs for the permutations after the first 3 x `stop_after`."
    )


class Analysis(Options):
    """An entry of `analyses`."""

    preset: str | None = Field(
        None, description="A paper's settings, which the other keys override."
    )
    cohort: str | None = Field(None, description="The entry of `cohorts` to analyse.")
    outcome: Outcome = Field(description="What is to be explained.")
    window: Window = Field(Window(), description="The days that go with each outcome.")
    features: OneOrMore[str] = Field(
        [], description="Streams or features; default: all that the data gives."
    )
    cleaning: Cleaning = Field(Cleaning(), description="Limits on missing values.")
    protocols: OneOrMore[Protocol] = Field(
        ["participant"],
        min_length=1,
        description="The first that is not `published` is the headline.",
    )
    statistics: Annotated[OneOrMore[str], _one_of("statistic", STATISTICS)] | None = Field(
        None, description="Default: `correlation`, and `group_difference` if there are classes."
    )
    correlations: OneOrMore[Literal["pearson", "spearman", "pearson_fiml"]] = Field(
        ["pearson", "spearman"], min_length=1, description="The methods of `correlation`."
    )
    covariates: OneOrMore[str] = Field(
        [], description="Participant columns that the statistics adjust for."
    )
    demographics: OneOrMore[str] = Field(
        ["age", "gender"], description="Participant columns for the baseline that uses no sensor."
    )
    describe: OneOrMore[str] = Field([], description="More columns for the `demographics` table.")
    bands: dict[str, list[float]] = Field({}, description="Group a numeric column at these values.")
    resamples: Resamples = Field(Resamples(), description="The sizes of simulations.")
    models: Models | None = Field(
        None, description="Default: `logistic` or `linear`, and `random_forest`."
    )
    grids: dict[str, dict[str, OneOrMore[Value]]] = Field(
        {}, description="By model, values to try in place of a hyperparameter's usual ones."
    )
    tune: Literal["auc", "f1_macro", "accuracy", "mae", "mse"] | None = Field(
        None, description="The score that inner folds optimise; default: `auc` or `mae`."
    )
    folds: Folds = Field(Folds(), description="The nested cross-validation.")
    preprocessing: Preprocessing = Field(
        Preprocessing(), description="The steps before each model."
    )
    feature_sets: dict[Name, FeatureSet] = Field(
        {"sensors": FeatureSet()},
        min_length=1,
        description="Sets of predictors, each with its own models.",
    )
    primary_set: str | None = Field(
        None, description="The feature set of the primary claim; default: the first."
    )
    demographics_model: str | None = Field(
        None, description="For that baseline; default: `logistic` or `linear`."
    )
    baselines: OneOrMore[Literal["majority", "random", "over_people"]] = Field(
        [],
        description="More baselines for classes; `over_people` also scores all baselines on one "
        "row a person.",
    )
    importance: Explained = Field(
        [], description="Models whose permutation importance is wanted, or `selected`."
    )
    shap: Explained = Field([], description="Models to explain with SHAP, or `selected`.")
    permutation_test: PermutationTest = Field(PermutationTest(), description="Tests that refit.")
    factors: Factors | None = Field(None, description="Factor analysis; `{}` takes its defaults.")
    bayesian: Bayesian | None = Field(
        None, description="Bayesian models; `{}` takes their defaults."
    )
    published: Published = Field(Published(), description="The paper's own way of splitting.")

    @model_validator(mode="before")
    @classmethod
    def _fill_by_task(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not isinstance(outcome := given.get("outcome"), dict):
            return given
        classes = outcome.get("cutoff") is not None or bool(outcome.get("positive"))
        simplest = "logistic" if classes else "linear"
        usual = {
            "statistics": ["correlation", "group_difference"] if classes else ["correlation"],
            "models": [simplest, "random_forest"],
            "demographics_model": simplest,
            "tune": "auc" if classes else "mae",
        }
        filled = given | {key: value for key, value in usual.items() if given.get(key) is None}
        if outcome.get("column") and isinstance(window := filled.get("window") or {}, dict):
            filled["window"] = window | {"span": "study"}
        elif outcome.get("per_person") in ("mean", "commonest") and isinstance(
            window := filled.get("window") or {}, dict
        ):
            filled["window"] = {"span": "study"} | window
        return filled

    @model_validator(mode="after")
    def _check_task(self) -> Self:
        task = self.outcome.task
        needs = "a cutoff in outcome" if task == "regression" else "an outcome with no cutoff"
        for model in (*(self.models or []), str(self.demographics_model), *self.grids):
            if model not in MODELS:
                raise ValueError(f"unknown model '{model}'.{suggestion(model, MODELS)}")
            if task not in MODELS[model].tasks and model in (
                *(self.models or []),
                self.demographics_model,
            ):
                raise ValueError(f"the model '{model}' needs {needs}")
        for name in self.statistics or []:
            if STATISTICS[name].needs_classes and task == "regression":
                raise ValueError(f"the statistic '{name}' needs {needs}")
        if self.claimed_set not in self.feature_sets:
            raise ValueError(f"primary_set: '{self.primary_set}' is not among feature_sets")
        if self.factors and not self.outcome.survey:
            raise ValueError("factors needs a survey as the outcome")
        if (self.tune in ("mae", "mse")) != (task == "regression"):
            raise ValueError(f"tune: {self.tune} needs {needs}")
        return self

    @property
    def claimed_set(self) -> str:
        return self.primary_set or next(iter(self.feature_sets))

    @property
    def headline(self) -> Protocol | None:
        return next((name for name in self.protocols if name != "published"), None)
