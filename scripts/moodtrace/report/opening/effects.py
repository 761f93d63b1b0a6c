"""The features that go most clearly with the outcome: a table, and a sentence for each test."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from moodtrace.counting import counted
from moodtrace.labels.vocabulary import TERMS
from moodtrace.report.claim import ALPHA
from moodtrace.report.description import class_words, features_words, score_words
from moodtrace.report.formatted import Formatted, with_interval
from moodtrace.report.layouts import ratio_cells
from moodtrace.report.opening.section import Numbering, Section, main_table
from moodtrace.report.opening.within import slopes_within, within_sentence
from moodtrace.report.run import AnalysisRun
from moodtrace.report.words import number, p_cell, paragraph, was

_MOST_ROWS = 8
_KEYS = ["protocol", "outcome_name", "method", "weighting", "per"]
_HOLM = "Holm's method"


class _Family(NamedTuple):
    """Tests of one kind, with the smallest p-value first."""

    name: str
    tests: pd.DataFrame
    title: str
    measure: str
    cells: pd.Series
    note: str
    verb: str = ""
    """What a significant feature did."""
    corrected: str = "p_holm"
    correction: str = _HOLM


def _first_tests(run: AnalysisRun, name: str) -> pd.DataFrame:
    """Those of the first method, and of the first outcome or the last of many classes.

    People are the unit, and they are weighted if any of the tests weights them.
    """
    table = run.table(name)
    if table.empty or (table := table[table["protocol"] != "published"]).empty:
        return pd.DataFrame()
    if run.many_classes:
        table = table[table["outcome_name"] == table["outcome_name"].iloc[-1]]
    if "weighting" in table and (weighted := table["weighting"] == "survey").any():
        table = table[weighted]
    return table.merge(table.filter(_KEYS)[:1]).dropna(subset="p_holm").sort_values(["p", "p_holm"])


def _target(run: AnalysisRun, first: pd.Series) -> str:
    return class_words(run, first["outcome_name"] if run.many_classes else "positive")


def _families(run: AnalysisRun) -> Iterator[_Family]:
    if len(tests := _first_tests(run, "odds_ratios")):
        first = tests.iloc[0]
        step = "SD" if first["per"] == "sd" else "quartile"
        weighted = "survey-weighted" if first["weighting"] == "survey" else "unweighted"
        models = f"{weighted + ' ' if run.settings.survey_design else ''}logistic regressions"
        yield _Family(
            "odds_ratios",
            tests,
            f"Odds of {_target(run, first)}",
            f"Odds ratio per {step}",
            ratio_cells(tests),
            f"The odds ratios come from {models}, one for each feature.",
            f"{{was}} associated with the odds of {_target(run, first)} in {models}",
        )
    if len(tests := _first_tests(run, "group_differences")):
        target = _target(run, tests.iloc[0])
        yield _Family(
            "group_differences",
            tests,
            "Differences in behaviour between the classes",
            "Cohen's d",
            with_interval(tests, "d"),
            f"A positive d means higher values in {target}. The p-values are from rank tests, so "
            "that of a skewed feature can be small while the interval of its d includes 0.",
            f"differed between {target} and the other participants",
        )
    if len(tests := _first_tests(run, "correlations")):
        method = tests["method"].iloc[0]
        yield _Family(
            "correlations",
            tests,
            f"Correlations of behaviour with {score_words(run)}",
            measure := TERMS["method"].get(method, method),
            with_interval(tests, "r"),
            "The correlations are across participants.",
            f"correlated with {score_words(run)} across participants ({measure})",
        )
    if len(tests := slopes_within(run)):
        yield _Family(
            "within_person" if run.has("within_person") else "mixed_models",
            tests.assign(n=tests.get("people")),
            f"Within-participant slopes of {score_words(run)}",
            "Slope per SD",
            with_interval(tests, "estimate"),
            "The slopes allow for time in the study.",
            corrected="p_bh",
            correction="the method of Benjamini and Hochberg",
        )


def _sentence(run: AnalysisRun, family: _Family, where: str) -> str:
    tests = family.tests
    found = tests.loc[tests["p_holm"] <= ALPHA, "feature"]
    return (
        f"After Holm's correction, {len(found) or 'none'} of {counted(len(tests), 'feature')} "
        + "tested "
        + family.verb.replace("{was}", was(len(found)), 1)
        + (f" ({where})" if where else "")
    ).replace(") (", "; ") + (f": {features_words(run, found, 4)}." if len(found) else ".")


def _adjustment(run: AnalysisRun) -> str:
    covariates = run.settings.covariates
    return f"The estimates were adjusted for {features_words(run, covariates, 8)}." * bool(
        covariates
    )


def _table(run: AnalysisRun, family: _Family, numbering: Numbering) -> Formatted:
    tests = family.tests[:_MOST_ROWS]
    sizes = tests["n"] if "n" in tests else tests["n_positive"] + tests["n_negative"]
    rows = [
        [
            run.labels.feature(test["feature"]),
            number(sizes[at], 0),
            family.cells[at],
            p_cell(test["p"]),
            p_cell(test[family.corrected]),
        ]
        for at, test in zip(tests.index, tests.to_dict("records"), strict=True)
    ]
    note = paragraph(
        len(family.tests) > _MOST_ROWS
        and f"Of {len(family.tests):,} features tested, these had the smallest p-values, so their "
        f"effects are likely to be overestimated; {numbering.of(run, family.name)} has them all.",
        family.note,
        _adjustment(run),
        f"The corrected p-values follow {family.correction}; the intervals are not corrected.",
    )
    header = ["Feature", "n", f"{family.measure} [95% CI]", "p", "Corrected p"]
    return main_table(run, family.name, numbering.table(), family.title, note, [header, *rows])


def _posteriors(run: AnalysisRun) -> pd.DataFrame:
    table = run.table("bayesian")
    if table.empty or (table := table[table["protocol"] != "published"]).empty:
        return pd.DataFrame()
    return table.merge(table[["outcome_name"]][:1])


def _bayesian_table(run: AnalysisRun, numbering: Numbering) -> Formatted | None:
    if (table := _posteriors(run)).empty or (table := table[table["status"] == "ok"]).empty:
        return None
    shown = table.sort_values("probability_of_direction", ascending=False, kind="stable")[
        :_MOST_ROWS
    ]
    rows = [
        [run.labels.feature(feature), TERMS["effect"].get(effect, effect), cell]
        for feature, effect, cell in zip(
            shown["feature"], shown["effect"], with_interval(shown, "median"), strict=True
        )
    ]
    header = ["Feature", "Level", f"Median [{shown['interval'].iloc[0]:.0%} HDI]"]
    note = paragraph(
        len(table) > _MOST_ROWS and "These slopes had the most certain direction.",
        f"{numbering.of(run, 'bayesian')} has all slopes. HDI, highest-density interval.",
    )
    title = f"Standardised Bayesian slopes for {score_words(run)}"
    return main_table(run, "bayesian", numbering.table(), title, note, [header, *rows])


def _bayesian(run: AnalysisRun, where: str) -> str:
    if (table := _posteriors(run)).empty:
        return ""
    found = table.loc[table["finding"].eq(True), "feature"]
    return (
        f"In the Bayesian models of {score_words(run)}, {len(found) or 'none'} of "
        f"{counted(len(table), 'slope')} passed the diagnostics and had a 95% interval that "
        f"excluded 0 ({where})" + (f", for {features_words(run, found, 4)}." if len(found) else ".")
    )


def _factors(run: AnalysisRun, numbering: Numbering) -> str:
    if (chosen := run.rows("factor_fits", chosen=True)).empty:
        return ""
    count, where = chosen["factors"].iloc[-1], numbering.of(run, "factor_fits")
    return f"The questionnaire's chosen factor model had {counted(count, 'factor')} ({where})."


def effects_section(run: AnalysisRun, numbering: Numbering) -> Section:
    families = list(_families(run))
    table = _table(run, families[0], numbering) if families else _bayesian_table(run, numbering)
    places = {name: numbering.of(run, name) for name in run.tables}
    if table:
        places[families[0].name if families else "bayesian"] = table.label
    text = paragraph(
        _factors(run, numbering),
        *(_sentence(run, each, places[each.name]) for each in families if each.verb),
        within_sentence(run),
        families and not families[0].verb and f"{places[families[0].name]} gives the slopes.",
        _bayesian(run, places.get("bayesian", "")),
    )
    return Section(text, table=table)
