"""The methods of an analysis's statistics."""

from collections.abc import Iterator

from moodtrace.counting import counted
from moodtrace.report.description import features_words, score_words
from moodtrace.report.methods.estimates import estimate_paragraphs
from moodtrace.report.run import AnalysisRun
from moodtrace.report.words import listed, paragraph, quoted, times
from moodtrace.statistics.association import rounds_for
from moodtrace.tables import STATISTICS

_TABLE_WORDS = {"within_person": "within-participant slopes", "lagged": "lagged slopes"}
_CORRELATIONS = {
    "pearson": "Pearson's r",
    "spearman": "Spearman's rank correlation",
    "pearson_fiml": "Pearson's r, estimated by full-information maximum likelihood",
}


def _tests(run: AnalysisRun) -> Iterator[str]:
    settings, sizes = run.settings, run.settings.resamples
    made = [run.table(name) for name in ("correlations", "group_differences") if run.has(name)]
    if not made:
        return
    if run.has("correlations"):
        methods = (_CORRELATIONS.get(name, name) for name in run.table("correlations")["method"])
        yield f"Associations with {score_words(run)} were measured by {listed(methods)}."
    if run.has("group_differences"):
        test = (
            "an analysis of covariance on ranks"
            if settings.covariates
            else "the Mann\N{EN DASH}Whitney test"
        )
        who = (
            "Each class was compared with the rest"
            if run.many_classes
            else "The classes were compared"
        )
        yield (
            f"{who} by {test} and by Cohen's d, with an interval from "
            f"{sizes.bootstrap:,} bootstrap resamples."
        )
        if (run.table("group_differences")["protocol"] != "published").any():
            yield "Where the usual t interval was wider, its limit was used."
    protocols = {name for table in made for name in table["protocol"]}
    if protocols - {"published"}:
        yield (
            "The participant was the unit of analysis"
            + ", with their means over observations" * (len(run.windows) > run.people)
            + f", and p-values came from {sizes.permutations:,} permutations of "
            + ("residuals (Freedman and Lane 1983)." if settings.covariates else "participants.")
        )
        if (rounds := rounds_for(made[0]["feature"].nunique())) > 1:
            yield (
                f"The smallest p-values were refined with up to {rounds * sizes.permutations:,} "
                "permutations (Besag and Clifford 1991)."
            )
    if "published" in protocols:
        yield "Under the published procedure, observations were treated as independent."
    yield "P-values were corrected for the number of features by Holm's method (Holm 1979)."


def _within(run: AnalysisRun) -> Iterator[str]:
    within = run.has("within_person") or len(run.rows("mixed_models", effect="within")) > 0
    if within:
        yield (
            "Within-participant slopes came from a regression of the score on each feature, in the "
            "observations that had it, with an intercept for each participant."
        )
    if run.has("lagged"):
        yield (
            "Each participant's next answer was regressed on their last answer and its feature, "
            "and the reverse, for pairs of answers whose windows did not overlap. To avoid the "
            "bias of a lagged outcome (Nickell 1981), participants' levels were removed by forward "
            "orthogonal deviations, with departures from their earlier means as instruments."
        )
    if within or run.has("lagged"):
        yield (
            "Shared trends were removed with natural cubic splines of time since each "
            "participant's first answer and, with enough observations, of the date. Standard "
            "errors were at least those of a jackknife over participants, with small-sample "
            "degrees of freedom (Bell and McCaffrey 2002), and the false discovery rate was "
            "controlled over the features (Benjamini and Hochberg 1995)."
        )


def _mixed(run: AnalysisRun) -> Iterator[str]:
    if run.has("mixed_models"):
        yield (
            "For each feature, a linear mixed model with a random intercept for each participant "
            "was fitted by restricted maximum likelihood. Missing features were imputed "
            f"{times(run.settings.resamples.imputations)} by two-level predictive "
            "mean matching, estimates were pooled by Rubin's rules (Rubin 1987), and the false "
            "discovery rate was controlled (Benjamini and Hochberg 1995)."
        )
        if (run.table("mixed_models")["effect"] == "within").any():
            yield (
                f"{run.unless_published('these')} models and their imputations allowed for time "
                "in the study, slopes between participants were also estimated, and standard "
                "errors were at least those of a jackknife over participants."
            )
    if run.has("icc"):
        yield "The outcome's intraclass correlation came from a random-intercept model."
    if run.has("normality"):
        yield "Normality was examined by the Shapiro\N{EN DASH}Wilk test."


def _factors(run: AnalysisRun) -> Iterator[str]:
    if not ((settings := run.settings.factors) and run.has("factor_fits")):
        return
    chosen = run.rows("factor_fits", chosen=True)
    yield (
        f"Exploratory factor models of the questionnaire, with {listed(settings.counts)} "
        "factors, were fitted by maximum likelihood with oblique geomin rotation, and compared by "
        "the Bayesian information criterion. Confirmatory models kept their strong loadings"
        + (
            ", and were fitted to the other of two matched halves of the sample"
            if settings.split
            else ""
        )
        + "."
    )
    if settings.cohorts[1:]:
        cohorts = listed(quoted(run.labels.cohort(name)) for name in settings.cohorts)
        yield f"The first questionnaires of the cohorts {cohorts} were analysed together."
    if len(chosen):
        last = chosen.iloc[-1]
        yield f"The model chosen had {counted(last['factors'], 'factor')}."
        if not run.has_classes and "flow" in run.tables:
            yield "Its regression factor scores were analysed as further outcomes."


def _bayesian(run: AnalysisRun) -> Iterator[str]:
    if (settings := run.settings.bayesian) and run.has("bayesian"):
        table = run.table("bayesian")
        named = table["covariates"].dropna()[:1]
        covariates = [name for names in named for name in names.split(", ")]
        yield (
            f"For each outcome and each of {counted(table['feature'].nunique(), 'feature')}, a "
            "Bayesian multilevel regression with skew-normal errors gave standardised slopes "
            "between and within participants"
            + (f", adjusted for {features_words(run, covariates, 40)}" if covariates else "")
            + f". It was fitted by the No-U-Turn sampler (Hoffman and Gelman 2014) in "
            f"{counted(settings.chains, 'chain')} of {settings.draws:,} draws after "
            f"{settings.warmup:,} of warm-up, and summarised by medians and "
            f"{settings.interval:.0%} highest-density intervals."
        )
        yield (
            "Slopes were expressed in SDs of the outcome over all observations, and also in its SD "
            "between or within participants, from a random-intercept model with no predictor."
        )
        if (table["protocol"] != "published").any():
            yield (
                f"{run.unless_published('these')} models also included natural cubic splines of "
                "time within participants, and each participant's mean time in the study."
            )


def _adjusted(run: AnalysisRun) -> str:
    adjusted = [
        _TABLE_WORDS.get(table, table.replace("_", " "))
        for table, each in STATISTICS.values()
        if "covariates" in each.settings and run.has(table)
    ]
    if not (adjusted and (covariates := run.settings.covariates)):
        return ""
    return f"The {listed(adjusted)} were adjusted for {features_words(run, covariates, 40)}."


def statistics_paragraphs(run: AnalysisRun) -> list[str]:
    tests = list(_tests(run))
    return [
        paragraph(*tests, tests and _adjusted(run)),
        *estimate_paragraphs(run),
        paragraph(*_within(run), *_mixed(run), not tests and _adjusted(run)),
        paragraph(*_factors(run)),
        paragraph(*_bayesian(run)),
    ]
