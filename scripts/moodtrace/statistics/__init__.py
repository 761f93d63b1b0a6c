"""Tests, intervals and effect sizes. Each statistic is a function from a sample to a table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Statistic:
    function: str
    """`module:function`, taking a Sample, a protocol and a Request."""
    table: str
    columns: tuple[str, ...]
    """The first columns, which the table has even when it is empty."""
    settings: tuple[str, ...] = ()
    """The settings of an analysis that it depends on."""
    figures: tuple[str, ...] = ()
    needs_classes: bool = False
    needs_imputations: bool = False
    by_outcome: bool = True


STATISTICS = {
    "correlation": Statistic(
        "moodtrace.statistics.correlation:correlations",
        "correlations",
        ("protocol", "method", "feature", "r", "low", "high", "p", "p_holm"),
        ("correlations", "covariates", "resamples.permutations"),
        ("correlations",),
    ),
    "group_difference": Statistic(
        "moodtrace.statistics.groups:group_differences",
        "group_differences",
        ("protocol", "feature", "p", "p_holm", "d", "low", "high"),
        ("covariates", "resamples.permutations", "resamples.bootstrap"),
        ("group_differences",),
        needs_classes=True,
    ),
    "mixed_model": Statistic(
        "moodtrace.statistics.mixed:mixed_models",
        "mixed_models",
        ("protocol", "effect", "feature", "estimate", "se", "df", "low", "high", "p", "p_bh"),
        ("covariates",),
        ("mixed_models",),
        needs_imputations=True,
    ),
    "missingness": Statistic(
        "moodtrace.statistics.description:missingness",
        "missingness",
        ("feature", "stream", "share_of_rows"),
        by_outcome=False,
    ),
    "icc": Statistic("moodtrace.statistics.mixed:intraclass_correlation", "icc", ("icc",)),
    "normality": Statistic(
        "moodtrace.statistics.description:normality", "normality", ("protocol", "feature", "w", "p")
    ),
    "demographics": Statistic(
        "moodtrace.statistics.description:demographics",
        "demographics",
        ("protocol", "variable", "level", "n", "percent", "mean", "sd", "min", "max"),
        ("demographics", "describe", "resamples.permutations", "resamples.bootstrap"),
        by_outcome=False,
    ),
    "participation": Statistic(
        "moodtrace.statistics.description:participation",
        "participation",
        ("quantity", "level", "n", "percent"),
        by_outcome=False,
    ),
}
