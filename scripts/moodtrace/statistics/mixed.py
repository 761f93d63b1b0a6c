"""A random-intercept model for each standardised feature, pooled over imputed copies."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats, Ints
from moodtrace.errors import NotPossible
from moodtrace.statistics.clustered import COLUMNS
from moodtrace.statistics.imputation import SWEEPS, impute_multilevel
from moodtrace.statistics.multiplicity import adjust
from moodtrace.statistics.random_intercept import fit_random_intercept
from moodtrace.statistics.request import Request
from moodtrace.statistics.rubin import pool
from moodtrace.statistics.trend import sums_by_person, time_terms
from moodtrace.statistics.within import within_slopes
from moodtrace.windows.sample import Sample

LEAST_PEOPLE = 5
_COLUMNS = ["effect", "feature", *COLUMNS, "missing_information"]


def _terms(feature: Floats, person: Ints, split: bool) -> Floats:
    """The standardised feature or, split, its departures from each person's mean and that mean."""
    known = np.isfinite(feature)
    standard: Floats = (feature - feature[known].mean()) / feature[known].std(ddof=1)
    if not split:
        return standard[:, None]
    mean = pd.Series(standard).groupby(person).transform("mean").to_numpy()
    return np.column_stack([(standard - mean).round(12), mean])


def _jackknife_errors(outcome: Floats, design: Floats, person: Ints, icc: float) -> Floats:
    """Standard errors from leaving out each person, with the fitted variances held."""
    known = np.isfinite(design.sum(axis=1))
    data = np.column_stack([design, outcome])[known]
    person = np.unique(person[known], return_inverse=True)[1]
    size = np.bincount(person)
    icc = np.nan_to_num(icc)
    # Taking this share of each person's mean away makes their rows uncorrelated.
    share = 1 - np.sqrt((1 - icc) / (1 - icc + size * icc))
    means = sums_by_person(data, person) / size[:, None]
    data = data - (share[:, None] * means)[person]
    rows = np.split(data[np.argsort(person, kind="stable")], size.cumsum()[:-1])
    own = np.array([each.T @ each for each in rows])
    rest = own.sum(axis=0) - own
    # The ridge lets a category lose its only person, and settles redundant columns.
    gram = rest[:, :-1, :-1] + np.diag(1e-10 * np.diag(own.sum(axis=0))[:-1] + 1e-12)
    errors: Floats = np.linalg.solve(gram, rest[:, :-1, -1:])[..., 0].std(axis=0)
    return errors * float(np.sqrt(len(size) - 1))


def fit_slopes(outcome: Floats, design: Floats, person: Ints, by_person: bool) -> Floats:
    """Estimates, standard errors and degrees of freedom, a row each."""
    fit = fit_random_intercept(outcome, design, person)
    errors, df = fit.standard_errors, fit.df
    if by_person and np.isfinite(errors).any():
        # Windows that overlap or follow each other share more than a person's intercept.
        errors = np.maximum(errors, _jackknife_errors(outcome, design, person, fit.icc))
        df = np.minimum(df, len(np.unique(person[np.isfinite(design.sum(axis=1))])) - 1)
    return np.array([fit.coefficients, errors, df])


def _pooled(
    outcome: Floats, copies: Floats, design: Floats, person: Ints, split: bool, by_person: bool
) -> dict[str, object]:
    """The slope of the feature or, split, of each person's mean."""
    distinct = copies if np.nanmax(np.ptp(copies, axis=0)) else copies[:1]
    designs = (np.column_stack([design, _terms(copy, person, split)]) for copy in distinct)
    fits = np.array([fit_slopes(outcome, each, person, by_person) for each in designs])
    estimates, errors, df = fits[:, :, -1].T
    return vars(pool(estimates, errors, df)) if np.isfinite(errors).all() else {}


def _with_time(sample: Sample, design: Floats, request: Request) -> tuple[Floats, Floats]:
    """The design, and copies imputed with it in view: others would pass the trend off as a link."""
    known = np.isfinite(design).all(axis=1)
    if not known.any():
        raise NotPossible("no row has every covariate")
    terms = time_terms(sample.rows[known], request.answers_of(sample), design[known])
    time = np.zeros((len(design), terms.shape[1]))
    time[known] = terms
    complete = np.hstack([sample.values(["outcome"]), time])
    copies = impute_multilevel(
        sample.values(sample.usable),
        complete,
        sample.person,
        request.resamples.imputations,
        SWEEPS,
        request.seed,
        always=complete.shape[1],
    )
    return np.hstack([design, time]), copies


def mixed_models(sample: Sample, protocol: str, request: Request) -> pd.DataFrame:
    sample.require_rows(LEAST_PEOPLE)
    outcome, design = sample.values(["outcome"])[:, 0], request.adjustment(sample)
    if published := protocol == "published":
        assert request.imputations is not None
        copies = request.imputations[:, sample.positions]
    else:
        design, copies = _with_time(sample, design, request)

    def slopes(effect: str) -> list[dict[str, object]]:
        return [
            {"effect": effect, "feature": feature}
            | _pooled(outcome, own, design, sample.person, effect == "between", not published)
            for feature, own in zip(sample.usable, np.moveaxis(copies, 2, 0), strict=True)
        ]

    parts = [pd.DataFrame(slopes("combined"))]
    if not published:
        within = within_slopes(sample, request).assign(effect="within")
        parts += [within, pd.DataFrame(slopes("between"))]
    table = pd.concat(parts, ignore_index=True).reindex(columns=_COLUMNS)
    table["observed_rows"] = table["feature"].map(sample.rows[sample.usable].count())
    if table["p"].isna().any():
        request.notes.append(
            "Some mixed-model effects are not estimable: the feature or the outcome does not vary "
            "at that level."
        )
    return table.assign(
        p_bh=table.groupby("effect")["p"].transform(lambda p: adjust(p.to_numpy(), "fdr_bh"))
    )


def intraclass_correlation(sample: Sample, protocol: str, request: Request) -> pd.DataFrame:
    """The share of the outcome's variance that lies between people."""
    sample.require_rows(LEAST_PEOPLE)
    fit = fit_random_intercept(
        sample.values(["outcome"])[:, 0], np.ones((len(sample.rows), 1)), sample.person
    )
    if np.isnan(fit.icc):
        raise NotPossible("nobody has more than one row")
    counts = {"people": sample.person.max() + 1, "rows": len(sample.rows)}
    return pd.DataFrame(
        [
            {
                "icc": fit.icc,
                "person_variance": fit.person_variance,
                "residual_variance": fit.residual_variance,
                **counts,
            }
        ]
    )
