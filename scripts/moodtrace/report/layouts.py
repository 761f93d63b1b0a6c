"""From a tidy table of results to the columns that a reader wants."""

from collections.abc import Callable

import pandas as pd

from moodtrace.report.formatted import with_interval
from moodtrace.report.hyperparameters import settings_in_words
from moodtrace.report.words import decimals, number

Layout = Callable[[pd.DataFrame], pd.DataFrame]
GROUPS = ["cohort", "left_out", "outcome_name", "protocol", "feature_set", "method", "effect"]
"""These become headings within a table."""
_RANKS = ["auc", "auc_pooled", "sensitivity", "specificity", "mcc", "f1_macro", "brier"]
_ERRORS = ["mae", "rmse", "r2", "pearson", "within_person_r"]
_THRESHOLDS = [0.1, 0.2, 0.3, 0.4, 0.5]
_OF_ODDS = ["outcome_name", "protocol", "weighting", "per"]
_HUGE = 1000


def _keys(table: pd.DataFrame, *more: str) -> list[str]:
    return [name for name in (*GROUPS, *more) if name in table]


def columns(names: str) -> Layout:
    """`name[]` is that column with its interval. Those that the table lacks are passed over."""

    def laid_out(table: pd.DataFrame) -> pd.DataFrame:
        kept = table[_keys(table)].copy()
        for name in names.split():
            if name.endswith("[]"):
                kept[f"{name[:-2]} [95% interval]"] = with_interval(table, name[:-2])
            elif name in table:
                kept[name] = table[name]
        return kept

    return laid_out


def _spread(table: pd.DataFrame, keys: list[str], across: str, cells: pd.Series) -> pd.DataFrame:
    """A column for each value of `across`, with rows and columns in the table's own order."""
    row = table.groupby(keys, sort=False, dropna=False).ngroup()
    wide = cells.groupby([row, table[across]]).first().unstack()[table[across].unique()]
    return table[keys].set_axis(row).drop_duplicates().join(wide.rename(columns=str))


def spread(across: str, *keys: str, value: str = "estimate") -> Layout:
    return lambda table: _spread(table, _keys(table, *keys), across, with_interval(table, value))


def scores(table: pd.DataFrame) -> pd.DataFrame:
    wide = spread("metric", "model")(table)
    return wide.filter([*_keys(table, "model"), *_RANKS, *_ERRORS])


def adaptation(table: pd.DataFrame) -> pd.DataFrame:
    cells = {
        f"{name} [95% interval]": with_interval(table, value, f"{of}low", f"{of}high")
        for name, value, of in (
            ("with behaviour", "estimate", ""),
            ("baseline", "baseline_estimate", "baseline_"),
            ("gain", "gain", "gain_"),
        )
    }
    return table[[*_keys(table), "answers", "metric"]].assign(**cells)


def external_scores(table: pd.DataFrame) -> pd.DataFrame:
    wide = spread("metric", "model")(table)
    metrics = ["auc", "sensitivity", "specificity", "mcc", "brier", "mae", "pearson"]
    calibration = ["calibration_slope", "observed_minus_predicted"]
    return wide.filter([*_keys(table, "model"), *metrics, *calibration])


def subgroups(table: pd.DataFrame) -> pd.DataFrame:
    return spread("metric", "variable", "level", "people", "too_small")(table)


def by_group(table: pd.DataFrame) -> pd.DataFrame:
    """The selected model's scores in each group that was left out."""
    own = table[(table["model"] == "selected") & table["left_out"].notna()]
    return own.filter([*_keys(own), *_RANKS, *_ERRORS]).rename(columns={"left_out": "group"})


def confusion(table: pd.DataFrame) -> pd.DataFrame:
    table = table[table["model"] == "selected"]
    table = table.assign(called="called " + table["called"].astype("str"))
    return _spread(table, _keys(table, "observed"), "called", table["rows"]).fillna(0)


def choices(table: pd.DataFrame) -> pd.DataFrame:
    table = table[table["chosen_model"].notna()].drop(columns="left_out", errors="ignore")
    if "participant" in table:
        # Rolling forecasts list the settings of one model, whichever was chosen.
        return table.groupby(_keys(table, "chosen_model")).size().reset_index(name="forecasts")
    settings = table["hyperparameters"].map(settings_in_words)
    groups = settings.groupby([table[key] for key in _keys(table, "chosen_model")], sort=False)
    return groups.agg(folds="size", commonest_settings=lambda own: own.mode()[0]).reset_index()


def coverage_differences(table: pd.DataFrame) -> pd.DataFrame:
    means = "mean_positive mean_negative" if "mean_positive" in table else "mean"
    people = "n_positive n_negative" if "n_positive" in table else "n"
    return columns(f"stream measure {means} r p p_holm differs {people}")(table)


def feature_sets(table: pd.DataFrame) -> pd.DataFrame:
    groups = table.groupby("feature_set", sort=False)["feature"]
    return groups.agg(count="size", predictors=", ".join).rename_axis("set").reset_index()


def decision_curves(table: pd.DataFrame) -> pd.DataFrame:
    table = table[table["threshold"].round(2).isin(_THRESHOLDS)].drop(columns="feature_set")
    return spread("threshold", "model", value="net_benefit")(table)


def calibration(table: pd.DataFrame) -> pd.DataFrame:
    return spread("metric", "predictions")(table[table["model"] == "selected"])


def importance(table: pd.DataFrame) -> pd.DataFrame:
    return columns("feature importance[]")(table.groupby(_keys(table), sort=False).head(10))


def _summary(table: pd.DataFrame, suffix: str) -> list[str]:
    rows = table.reindex(columns=[name + suffix for name in ("n", "percent", "mean", "sd")])
    return [
        f"{n:,.0f} ({percent:.0f}%)"
        if pd.notna(percent)
        else number(mean, 1) + (f" ({number(sd, 1)})" if pd.notna(sd) else "")
        for n, percent, mean, sd in rows.itertuples(index=False)
    ]


def demographics(table: pd.DataFrame) -> pd.DataFrame:
    if "p" not in table:
        # With no test, every protocol gives the same counts.
        table = table.drop_duplicates(["variable", "level"]).assign(protocol=None)
    by_class = {name: _summary(table, f"_{name}") for name in ("positive", "negative")}
    kept = table[["protocol", "variable", "level"]].assign(all=_summary(table, ""), **by_class)
    repeated = kept.duplicated(["protocol", "variable"])
    return kept.join(table.filter(["p"]).mask(repeated, axis=0)).assign(
        variable=kept["variable"].mask(repeated)
    )


def bayesian(table: pd.DataFrame) -> pd.DataFrame:
    shown = ["median", "low", "high", "median_by_level", "probability_of_direction"]
    sound = table.reindex(columns=shown).where(table["status"] == "ok", axis=0)
    mass = "".join(f"{each:.0%} " for each in table.get("interval", pd.Series()).dropna()[:1])
    slopes = {
        f"median [{mass}interval]": with_interval(sound, "median"),
        "median_by_level": sound["median_by_level"],
        "probability_of_direction": sound["probability_of_direction"],
    }
    return table[["outcome_name", "protocol", "feature", "effect"]].assign(
        **slopes, finding=table["finding"], status=table["status"]
    )


def _mean(mean: float, low: float, high: float, narrowest: float) -> str:
    digits = decimals(narrowest, 2) if narrowest > 0 else decimals(abs(mean), 3)
    interval = f" [{number(low, digits)}, {number(high, digits)}]" if pd.notna(low) else ""
    return number(mean, digits) + interval


def _ratio(value: float) -> str:
    if not 1 / _HUGE <= value <= _HUGE:
        return f">{_HUGE:,}" if value > 1 else f"<{1 / _HUGE}"
    return number(value, 3 if value < 0.01 else 2 if value < 100 else 0)


def ratio_cells(table: pd.DataFrame) -> pd.Series:
    cells = [
        f"{_ratio(ratio)} [{_ratio(low)}, {_ratio(high)}]" if pd.notna(low) else ""
        for ratio, low, high in table[["odds_ratio", "low", "high"]].itertuples(index=False)
    ]
    return pd.Series(cells, table.index)


def means(table: pd.DataFrame) -> pd.DataFrame:
    """A column for each group. A cell gives its people where they are fewer than the column's."""
    weighting, table = table["weighting"].iloc[0], table.dropna(subset="mean")
    narrowest = (table["high"] - table["low"]).groupby(table["feature"]).transform("min")
    cells = list(map(_mean, table["mean"], table["low"], table["high"], narrowest))
    features, groups = table["feature"].unique(), table["group"].unique()
    wide = table.assign(cell=cells).pivot(index="feature", columns="group")
    people = wide["people"].loc[features, groups].astype(float)
    most, shown = people.max(), wide["cell"].loc[features, groups]
    fewer = people.map(lambda count: f", n = {count:,.0f}").where(
        people.lt(most) & (people > 0), ""
    )
    shown = (shown + fewer).rename(columns=lambda name: f"{name} (n = {most[name]:,.0f})")
    return shown.reset_index().assign(weighting=weighting)


def odds_ratios(table: pd.DataFrame) -> pd.DataFrame:
    fit = table["fit"].astype("str").fillna("")
    sizes = table[["from", "to"]].abs().max(axis=1).groupby(table["feature"]).transform("median")
    values = [
        number(sd, decimals(sd, 3))
        if pd.isna(start)
        else " to ".join(number(each, decimals(size, 3)) for each in (start, end))
        for start, end, sd, size in zip(table["from"], table["to"], table["sd"], sizes, strict=True)
    ]
    columns = {
        "feature": table["feature"].mask(table.duplicated([*_OF_ODDS, "feature"])),
        "term": table["term"],
        "values": values,
        "positive / all": table["n_positive"].map("{:,.0f} / ".format)
        + table["n"].map("{:,.0f}".format),
        "odds ratio [95% interval]": ratio_cells(table).mask(fit == "reference", "1"),
        "p": table["p"],
        "p_holm": table["p_holm"],
        "fit": fit.mask(fit == "reference", ""),
    }
    return table[_OF_ODDS].assign(**columns)
