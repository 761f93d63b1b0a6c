"""The settings that say which rows train and which are scored."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from moodtrace.options import OneOrMore, Options


class Folds(Options):
    """`folds`. Fewer are used when there are too few people."""

    outer: int = Field(10, ge=2, description="The number of folds in which the models are tested.")
    inner: int = Field(
        3,
        ge=2,
        description="The number of folds, within each training set, in which they are tuned.",
    )
    repeats: int = Field(
        1,
        ge=1,
        le=100,
        description="How often to repeat the cross-validation with new random folds.",
    )
    leave_out: str | None = Field(
        None,
        description="Under `participant`, hold out one `participant`, one `cohort`, or one value "
        "of a column such as `site` at a time.",
    )
    hold_out: float | None = Field(
        None,
        gt=0,
        lt=1,
        description="Under `forecast`, test one model on this last share of the rows, in place of "
        "`outer` blocks of dates.",
    )
    jobs: int = Field(
        1,
        ge=1,
        le=1000,
        description="Divide each model's outer folds among this many parallel jobs.",
    )


class Published(Options):
    """`published`: how that protocol splits rows and tunes."""

    split: Literal["rows", "dates", "row_by_row", "weeks"] = Field(
        "rows",
        description="`rows` splits at random. `dates` tests each date after training on earlier "
        "ones. `row_by_row` tests each row after training on all others that are not "
        "later. `weeks` holds out one week at a time.",
    )
    stack_imputations: bool = Field(
        False,
        description="Stack the imputed data sets before splitting. Copies of one row then fall in "
        "both the training and the test set, which inflates the scores.",
    )
    tuning_folds: int | None = Field(
        None,
        ge=2,
        le=100,
        description="With `rolling`, tune the weighted forests by cross-validation in this many "
        "folds, with candidates that everyone shares; default: by each one's out-of-bag error.",
    )
    regularity: Literal["days_before", "week"] = Field(
        "days_before",
        description="How the regularity of screen, network and apps is computed. `days_before` "
        "compares a day with the six before it. `week` compares it with the rest of "
        "its week, Monday to Sunday, which uses later data.",
    )


def is_pooled(protocol: str, folds: Folds, published: Published) -> bool:
    """Whether its folds are too small, or too unlike, to be scored one by one."""
    if protocol == "participant":
        return folds.leave_out == "participant"
    return protocol == "forecast" or published.split != "rows"


class Rolling(Options):
    """`rolling`: forecasts by models that are fitted anew at each step, in place of `models`."""

    step: Literal["hour", "day"] = Field(
        "hour",
        description="With `hour`, each answer is a row, with the readings of the hour up to it. "
        "With `day`, rows are made by `window`.",
    )
    train_steps: int = Field(
        24,
        ge=1,
        description="The number of preceding hours or days that the models are trained on.",
    )
    warm_up: int | None = Field(
        None,
        ge=1,
        description="The number of a participant's first hours or days that are not scored. "
        "Default: `train_steps`.",
    )
    align: Literal["enrolment", "calendar"] = Field(
        "enrolment",
        description="`enrolment` counts time from the day of each participant's first answer. "
        "`calendar` uses the actual dates.",
    )
    others_weight: float = Field(
        0.2, gt=0, le=1, description="The weight of other people's rows; the person's own weigh 1."
    )
    most_others: int = Field(
        1000,
        ge=10,
        description="The most rows of other participants that a forest uses. It takes the latest.",
    )
    trees: int = Field(100, ge=1, description="Trees in each forest.")
    moderators: OneOrMore[str] = Field(
        ["race"],
        description="Participant columns to test as moderators of the forecasts' accuracy.",
    )
    jobs: int = Field(
        2, ge=1, le=1000, description="Divide the forecasts among this many parallel jobs."
    )


class Power(Options):
    """`planning.power`: simulated studies, to size a planned one."""

    people: OneOrMore[Annotated[int, Field(ge=10)]] = Field(
        [40, 80, 160], min_length=1, description="The sample sizes to simulate."
    )
    correlations: OneOrMore[Annotated[float, Field(ge=0, lt=1)]] = Field(
        [0, 0.3, 0.5],
        min_length=1,
        description="The true correlation of depression with each linked feature, on its log "
        "scale.",
    )
    linked: int = Field(1, ge=1, description="Features that are linked to depression.")
    features: int = Field(20, ge=1, description="The total number of features.")
    rows: int = Field(2, ge=1, description="Windows for each person.")
    prevalence: float = Field(
        0.3, gt=0, lt=1, description="The share of positive cases, if the outcome has classes."
    )
    studies: int = Field(
        100,
        ge=2,
        description="The number of studies to simulate for each sample size and correlation.",
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.linked > self.features:
            raise ValueError("linked cannot exceed features")
        return self


class Planning(Options):
    """`planning`: what more people or more days would buy, with the first of `models`."""

    shares: OneOrMore[Annotated[float, Field(gt=0, le=1)]] = Field(
        [0.25, 0.5, 0.75, 1], description="The shares of the training participants to try."
    )
    days: OneOrMore[Annotated[int, Field(ge=1)]] = Field(
        [1, 3, 7, 14], description="The lengths of window to try, up to the analysis's own."
    )
    power: Power | None = Field(None, description="A power table; `{}` takes its defaults.")
