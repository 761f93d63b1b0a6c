"""The settings of what is learned from a fold before a model sees it."""

from typing import Literal, Self

from pydantic import Field, model_validator

from moodtrace.options import Options


class Preprocessing(Options):
    """`preprocessing`, learned inside each training fold in this order."""

    impute: Literal["median", "mean", "zero_with_indicator", "iterative_per_person"] = Field(
        "median", description="`iterative_per_person` gives test rows the training means."
    )
    scale: Literal["standard", "minmax"] = Field("standard", description="The scaling of columns.")
    smote: bool = Field(True, description="Oversample the rarer class.")
    select: int | None = Field(
        None, ge=1, description="Keep this many columns, by mutual information."
    )
    reduce: Literal["pca", "autoencoder"] | None = Field(
        None, description="Replace the columns by fewer components."
    )
    components: int | None = Field(None, ge=1, description="How many `reduce` gives.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.reduce is None) != (self.components is None):
            raise ValueError("give both reduce and components, as in {reduce: pca, components: 5}")
        return self
