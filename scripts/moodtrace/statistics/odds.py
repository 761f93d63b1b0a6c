"""Odds ratios of the positive class, by SD or by quartile of each feature, given the covariates."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats
from moodtrace.errors import NotPossible
from moodtrace.statistics.association import basis_of, by_missing_pattern
from moodtrace.statistics.groups import require_groups
from moodtrace.statistics.log_odds import FIRTH, Term, log_odds
from moodtrace.statistics.logistic import fit_logistic
from moodtrace.statistics.logistic_score import ScoreTest
from moodtrace.statistics.multiplicity import adjust
from moodtrace.statistics.quartiles import quartiles
from moodtrace.statistics.request import Request
from moodtrace.statistics.survey import Sampled, weighted_sd, with_weights
from moodtrace.windows.classes import people_by_class
from moodtrace.windows.sample import Sample

ONE_SD, TREND, REFERENCE = "one SD", "trend", "reference"
LEAST_IN_CLASS, CASES_A_COEFFICIENT = 5, 5
_TOO_FEW, _ALIKE = "none: too few in a class", "none: too many equal values"
_COLUMNS = [
    *("weighting", "per", "feature", "term", "odds_ratio", "low", "high", "p", "p_holm", "n"),
    *("n_positive", "from", "to", "sd", "se", "df", "fit"),
    *("low_usual", "high_usual", "p_usual"),
]


@dataclass(frozen=True)
class _Block:
    """The people who have the same features."""

    covariates: Floats
    positive: Floats
    sampled: Sampled | None
    usual: bool
    """The paper's own tests are wanted."""

    @property
    def weight(self) -> Floats:
        return self.sampled.weight if self.sampled else np.ones(len(self.positive))

    @property
    def counts(self) -> Term:
        return {"n": len(self.positive), "n_positive": self.positive.sum()}

    def fitted(self, terms: Floats) -> list[Term]:
        return log_odds(terms, self.covariates, self.positive, self.sampled, usual=self.usual)

    def by_sd(self, values: Floats) -> tuple[list[Term], Floats]:
        """The table's rows, of which the last is tested, and the term that it tests."""
        sd = weighted_sd(values, self.weight)
        scaled = (values - values.mean()) / sd
        return [{"term": ONE_SD, "sd": sd} | self.counts | self.fitted(scaled)[0]], scaled

    def by_quartile(self, values: Floats) -> tuple[list[Term], Floats]:
        cut = quartiles(values, self.weight if self.sampled else None)
        if len(cut.spans) < 2:
            return [{"term": TREND, "fit": _ALIKE} | self.counts], np.zeros(len(values))
        members = cut.group[:, None] == np.arange(len(cut.spans))
        found: list[Term] = [
            {"estimate": 0, "fit": REFERENCE},
            *self.fitted(members[:, 1:].astype(float)),
        ]
        rows = [
            {"term": name, "n": own.sum(), "n_positive": self.positive[own].sum()}
            | {"from": values[own].min(), "to": values[own].max()}
            | term
            for name, own, term in zip(cut.names, members.T, found, strict=True)
        ]
        return [*rows, {"term": TREND} | self.counts | self.fitted(cut.scores)[0]], cut.scores


def _tested(
    block: _Block, values: Floats, per: str, request: Request, tests: int
) -> list[list[Term]]:
    """The rows of each feature. It has one test, which is that of the trend over quartiles."""
    term = ONE_SD if per == "sd" else TREND
    if min(block.positive.sum(), (1 - block.positive).sum()) < LEAST_IN_CLASS:
        return [[{"term": term, "fit": _TOO_FEW} | block.counts] for _ in values.T]
    of_one = block.by_sd if per == "sd" else block.by_quartile
    found = [
        of_one(each)
        if np.ptp(each) > 1e-12 * np.abs(each).max()
        else ([{"term": term, "fit": _ALIKE} | block.counts], np.zeros(len(each)))
        for each in values.T
    ]
    for rows, _ in found:
        for row in rows[:-1]:
            row.pop("p", None)
    null = fit_logistic(block.covariates, block.positive, block.weight)
    if null.rows.any() and not block.usual:
        test = ScoreTest(null, np.column_stack([tested for _, tested in found]))
        permuted = test.permutation_p(request.resamples.permutations, request.seed, tests)
        for (rows, _), p in zip(found, permuted, strict=True):
            if "estimate" in rows[-1]:
                # Shuffling people knows nothing of sampling units, and t nothing of skewed tails.
                rows[-1]["p"] = max(p, rows[-1]["p"]) if block.sampled else p
    return [rows for rows, _ in found]


def _covariates(design: Floats) -> Floats:
    """With none redundant, and all of one size."""
    return np.asarray(basis_of(design) * np.sqrt(len(design))) if len(design) else design


def _check_classes(design: Floats, positive: Floats, unit: str, request: Request) -> None:
    require_groups(positive, LEAST_IN_CLASS, unit)
    covariates = _covariates(design)
    if not fit_logistic(covariates, positive, np.ones(len(positive))).rows.any():
        raise NotPossible("the covariates alone determine who is in which class")
    most = covariates.shape[1] - 1 + (3 if "quartile" in request.odds_ratios.per else 1)
    if min(positive.sum(), (1 - positive).sum()) < CASES_A_COEFFICIENT * most:
        request.notes.append(
            f"The rarer class has under {CASES_A_COEFFICIENT} {unit} for each coefficient of the "
            "largest model, so odds ratios will tend to lie too far from 1."
        )


def _tables(
    units: Sample, weighting: str, protocol: str, request: Request
) -> Iterator[pd.DataFrame]:
    """One for each of `per`."""
    sampled, usual = None, protocol == "published"
    if request.design and weighting == "survey":
        units = with_weights(units, request.design, request.notes)
        sampled = Sampled.of(request.design, units.rows["participant"])
    design, positive = request.adjustment(units), units.values(["label"])[:, 0]
    known, names = np.asarray(np.isfinite(design).all(axis=1)), units.usable
    _check_classes(design[known], positive[known], "rows" if usual else "people", request)
    values = units.values(names)
    for per in dict.fromkeys(request.odds_ratios.per):
        found: dict[int, list[Term]] = {}
        for rows, columns in by_missing_pattern(values, known):
            own = sampled.take(rows) if sampled else None
            block = _Block(_covariates(design[rows]), positive[rows], own, usual)
            tested = _tested(block, values[rows][:, columns], per, request, len(names))
            found |= zip(columns, tested, strict=True)
        table = pd.DataFrame(
            [row | {"feature": name} for at, name in enumerate(names) for row in found[at]]
        ).reindex(columns=["estimate", *_COLUMNS])
        p_holm = adjust(table["p"].to_numpy(float), "holm")
        yield table.assign(weighting=weighting, per=per, p_holm=p_holm)


def _notes(table: pd.DataFrame) -> Iterator[str]:
    """With no counts, so that each is said once for all protocols and classes."""
    fit = table["fit"].astype("str")
    if (fit == FIRTH).any():
        yield (
            "Where a feature separates the classes, as when a quartile has no case, unweighted "
            "odds ratios come from Firth's regression."
        )
    if fit.str.startswith("none").any():
        yield "Some odds ratios cannot be estimated. The table's column 'fit' says why."
    if table["term"].str.startswith("quartiles").any():
        yield "Some features have so many equal values that their quartiles are joined."


def _units(sample: Sample, protocol: str) -> Sample:
    """Of many classes, a person's commonest need not be that of most of their rows."""
    units, own = sample.units(protocol), sample.rows[sample.rows["label"] == 1]
    if protocol == "published" or not sample.classes or own.empty:
        return units
    members = list(people_by_class(sample).values())[own["class"].iloc[0]]
    return replace(units, rows=units.rows.assign(label=units.rows["participant"].isin(members)))


def odds_ratios(sample: Sample, protocol: str, request: Request) -> pd.DataFrame:
    settings, units = request.odds_ratios, _units(sample, protocol)
    units.require_rows(2 * LEAST_IN_CLASS)
    unwanted = set(units.features) - set(units.named(settings.features))
    units = replace(units, unusable=[*units.unusable, *unwanted])
    if not units.usable:
        raise NotPossible("odds_ratios.features names no feature that is tested and varies")
    tables: list[pd.DataFrame] = []
    weightings = dict.fromkeys(settings.weighting or ["survey" if request.design else "none"])
    for weighting in weightings:
        try:
            tables += _tables(units, weighting, protocol, request)
        except NotPossible as reason:
            if weighting == "none" or len(weightings) == 1:
                raise
            request.notes.append(f"The weighted odds ratios cannot be made: {reason}.")
    table = pd.concat(tables, ignore_index=True)
    logs = table[["estimate", "low", "high", "low_usual", "high_usual"]].astype(float)
    with np.errstate(over="ignore"):
        ratios = np.exp(logs).rename(columns={"estimate": "odds_ratio"})
    request.notes.extend(_notes(table))
    return table.assign(**ratios)[_COLUMNS].assign(covariates=", ".join(request.covariates))
