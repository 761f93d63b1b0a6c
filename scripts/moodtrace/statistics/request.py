"""What a statistic is given beside its sample."""

from dataclasses import dataclass, field

import numpy as np

from moodtrace.arrays import Floats
from moodtrace.config.methods import Resamples
from moodtrace.windows.sample import Sample


@dataclass(frozen=True)
class Request:
    seed: int = 1
    correlations: list[str] = field(default_factory=lambda: ["pearson", "spearman"])
    covariates: list[str] = field(default_factory=list)
    described: list[str] = field(default_factory=list)
    resamples: Resamples = field(default_factory=Resamples)
    imputations: Floats | None = None
    """Copies x rows x usable features."""
    notes: list[str] = field(default_factory=list)
    """A statistic adds here what the reader of its table should know."""

    def adjustment(self, units: Sample) -> Floats:
        """An intercept and the covariates, with NaN in the rows of those who lack one."""
        design = np.column_stack([np.ones(len(units.rows)), units.attributes(self.covariates)])
        lacking = units.rows["participant"][np.isnan(design).any(axis=1)].nunique()
        if lacking:
            self.notes.append(
                f"{lacking} people lack a covariate, and are left out of the adjusted statistics."
            )
        return design
