"""The tables of statistics against scipy and statsmodels, and over studies with no signal."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.multitest import multipletests

from moodtrace.config.methods import Resamples
from moodtrace.errors import NotPossible
from moodtrace.simulate.windows import draw_sample
from moodtrace.statistics.correlation import correlations
from moodtrace.statistics.description import demographics, normality, participation
from moodtrace.statistics.groups import group_differences
from moodtrace.statistics.mixed import intraclass_correlation, mixed_models
from moodtrace.statistics.multiplicity import adjust
from moodtrace.statistics.request import Request
from moodtrace.windows.sample import Sample


@pytest.fixture
def sample():
    drawn = draw_sample(60, 3, 3, 0.7, seed=4, prevalence=0.4)
    drawn.rows.loc[:20, "feature_2"] = np.nan
    random, means = np.random.default_rng(0), drawn.rows.groupby("participant")["outcome"].mean()
    people = pd.DataFrame(
        {"age": 30 + means + random.normal(0, 5, 60), "site": random.choice(["a", "b", "c"], 60)}
    )
    return replace(drawn, people=people)


def means_of(sample):
    return sample.rows.drop(columns="date").groupby("participant").mean().join(sample.people)


def test_a_missing_p_value_is_not_counted_as_a_test():
    p = np.array([0.04, np.nan, 0.01, 0.03])
    np.testing.assert_allclose(adjust(p, "holm"), [0.06, np.nan, 0.03, 0.06])
    np.testing.assert_allclose(adjust(p, "fdr_bh"), [0.04, np.nan, 0.03, 0.04])
    assert np.isnan(adjust(np.array([np.nan]), "holm")).all()


@pytest.mark.parametrize("method", ["holm", "fdr_bh"])
def test_adjusted_p_values_are_statsmodels(method):
    p = (np.random.default_rng(0).random(50) ** 4).round(3)
    np.testing.assert_allclose(adjust(p, method), multipletests(p, method=method)[1])


@pytest.mark.parametrize(
    ("method", "reference"), [("pearson", stats.pearsonr), ("spearman", stats.spearmanr)]
)
def test_correlations_compare_people(sample, method, reference):
    table = correlations(sample, "participant", Request(correlations=[method])).set_index("feature")
    for feature in sample.features:
        x, y = means_of(sample)[[feature, "outcome"]].dropna().to_numpy().T
        if method == "spearman":
            x, y = stats.rankdata(x), stats.rankdata(y)
        random = np.random.default_rng(9)
        by_chance = np.abs(
            stats.pearsonr(random.permuted(np.tile(x, (20_000, 1)), axis=1), y, axis=1).statistic
        )
        assert table.loc[feature, "r"] == pytest.approx(reference(x, y).statistic)
        assert table.loc[feature, "p"] == pytest.approx(
            (by_chance >= abs(table.loc[feature, "r"])).mean(), abs=0.02
        )
        assert table.loc[feature, "n"] == len(x)


def test_published_correlations_treat_rows_as_independent(sample):
    row = correlations(sample, "published", Request()).iloc[0]
    expected = stats.pearsonr(sample.rows["feature_1"], sample.rows["outcome"])
    assert list(row[["r", "p", "low", "high"]]) == pytest.approx(
        [*expected, *expected.confidence_interval()]
    )


def test_fiml_of_one_incomplete_feature_has_andersons_closed_form(sample):
    one = replace(sample, features=["feature_2"])
    x, y = one.rows[["feature_2", "outcome"]].dropna().to_numpy().T
    line, spread = stats.linregress(y, x), one.rows["outcome"].std(ddof=0)
    expected = line.slope * spread / np.hypot(line.slope * spread, np.std(x - line.slope * y))
    assert correlations(one, "published", Request(correlations=["pearson_fiml"]))["r"][
        0
    ] == pytest.approx(expected, abs=1e-6)


def test_covariates_agree_with_regression(sample):
    request, people = Request(covariates=["age", "site"]), means_of(sample)
    fit = smf.ols("outcome ~ feature_1 + age + site", people).fit()
    t = fit.tvalues["feature_1"]
    assert correlations(sample, "participant", request).iloc[0]["r"] == pytest.approx(
        t / np.sqrt(t**2 + fit.df_resid)
    )
    fit = smf.ols("feature_3 ~ label + age + site", people).fit(cov_type="HC1")
    row = group_differences(sample, "participant", request).iloc[2]
    assert row["difference"] == pytest.approx(fit.params["label"], rel=1e-5)
    assert row["difference_high"] - row["difference_low"] == pytest.approx(
        2 * 2.05 * fit.bse["label"], rel=0.15
    )


def confounded(seed):
    random = np.random.default_rng(seed)
    age, names = random.normal(size=200), [f"p{n:03}" for n in range(200)]
    rows = pd.DataFrame(
        {
            "participant": names,
            "date": 0,
            "x": age + random.normal(size=200),
            "outcome": age + random.normal(size=200),
        }
    )
    return Sample(
        rows.assign(label=(rows["outcome"] > 0).astype(int)),
        ["x"],
        pd.DataFrame({"age": age}, names),
    )


@pytest.mark.parametrize("statistic", [correlations, group_differences])
def test_a_confounder_explains_a_link_away(statistic):
    def share_significant(**request):
        request = Request(resamples=Resamples(permutations=199, bootstrap=100), **request)
        return (
            pd.concat(statistic(confounded(seed), "participant", request) for seed in range(60))[
                "p"
            ]
            <= 0.05
        ).mean()

    assert share_significant() > 0.95
    assert share_significant(covariates=["age"]) < 0.12


def cohens_d(first, second, axis=-1):
    squares = sum(group.var(axis) * group.shape[axis] for group in (first, second))
    return (first.mean(axis) - second.mean(axis)) / np.sqrt(
        squares / (first.shape[axis] + second.shape[axis] - 2)
    )


@pytest.mark.parametrize("protocol", ["participant", "published"])
def test_group_differences_agree_with_scipy(sample, protocol):
    table = group_differences(
        sample, protocol, Request(resamples=Resamples(bootstrap=40_000))
    ).set_index("feature")
    units = sample.rows if protocol == "published" else means_of(sample)
    for feature, row in table.iterrows():
        groups = [
            units.loc[units["label"] == label, feature].dropna().to_numpy() for label in (1, 0)
        ]
        test = stats.mannwhitneyu(*groups, method="asymptotic")
        assert (row["u"], row["d"], row["mean_positive"]) == pytest.approx(
            (test.statistic, cohens_d(*groups), groups[0].mean())
        )
        assert row["p"] == pytest.approx(test.pvalue, abs=1e-9 if protocol == "published" else 0.02)
        if protocol == "published":
            interval = stats.bootstrap(
                groups, cohens_d, n_resamples=20_000, method="percentile", rng=0
            ).confidence_interval
            assert (row["low"], row["high"]) == pytest.approx(interval, abs=0.02)
            interval = stats.bootstrap(
                groups[:1], np.mean, n_resamples=20_000, method="percentile", rng=0
            ).confidence_interval
            assert (row["mean_positive_low"], row["mean_positive_high"]) == pytest.approx(
                interval, abs=0.03
            )
    if protocol == "published":
        assert table.loc["feature_1", "notable"]


def test_repeating_a_persons_rows_adds_no_evidence(sample):
    repeated = replace(sample, rows=pd.concat([sample.rows] * 5, ignore_index=True))
    for statistic in (correlations, group_differences):
        pd.testing.assert_frame_equal(
            statistic(repeated, "participant", Request()),
            statistic(sample, "participant", Request()),
            rtol=1e-4,
        )


def test_with_no_signal_errors_stay_near_five_percent():
    request = Request(
        correlations=["pearson"], resamples=Resamples(permutations=399, bootstrap=200)
    )
    tables = {key: [] for key in ("r", "d", "d over rows")}
    for seed in range(120):
        sample = draw_sample(54, 6, 10, 0, seed)
        tables["r"].append(correlations(sample, "participant", request))
        tables["d"].append(group_differences(sample, "participant", request))
        tables["d over rows"].append(group_differences(sample, "published", request))
    wrong = {
        key: np.mean([(table["p_holm"] <= 0.05).any() for table in each])
        for key, each in tables.items()
    }
    assert wrong["r"] <= 0.1
    assert wrong["d"] <= 0.1
    assert wrong["d over rows"] > 0.5
    for key in ("r", "d"):
        assert 0.92 < pd.concat(tables[key]).eval("low <= 0 <= high").mean() < 0.98


def test_one_class_says_why(sample):
    with pytest.raises(NotPossible, match="0 are positive and 60 negative"):
        group_differences(
            replace(sample, rows=sample.rows.assign(label=0)), "participant", Request()
        )


def test_mixed_models_tell_within_from_between():
    random, person = np.random.default_rng(2), np.repeat(np.arange(80), 4)
    habit, change = random.normal(size=80)[person], random.normal(size=320)
    y = 2 * habit - change + random.normal(size=80)[person] + random.normal(size=320)
    rows = pd.DataFrame(
        {"participant": person, "date": 0, "outcome": y, "x": 10 * (habit + change)}
    )
    request = Request(imputations=rows[["x"]].to_numpy()[None])
    table = mixed_models(Sample(rows, ["x"]), "participant", request).set_index("effect")
    rows["z"] = stats.zscore(rows["x"], ddof=1)
    rows["between"] = rows.groupby("participant")["z"].transform("mean")
    for formula, terms in (
        ("z", {"combined": "z"}),
        ("I(z - between) + between", {"within": "I(z - between)", "between": "between"}),
    ):
        fit = smf.mixedlm(f"outcome ~ {formula}", rows, groups="participant").fit()
        assert list(table.loc[list(terms), "estimate"]) == pytest.approx(
            list(fit.params[list(terms.values())]), rel=1e-3
        )
    assert table.loc["within", "high"] < 0 < table.loc["between", "low"]
    empty = smf.mixedlm("outcome ~ 1", rows, groups="participant").fit()
    icc = intraclass_correlation(Sample(rows, ["x"]), "participant", request)["icc"][0]
    assert icc == pytest.approx(
        empty.cov_re.iloc[0, 0] / (empty.cov_re.iloc[0, 0] + empty.scale), rel=1e-3
    )


def test_the_gender_table_of_opoku_asare_2022():
    """8 of 14 and 22 of 40 are women; the paper gives p = 1 and phi = 0."""
    names = [f"p{n:02}" for n in range(54)]
    rows = pd.DataFrame(
        {"participant": names, "date": 0, "outcome": 0.0, "label": [1] * 14 + [0] * 40}
    )
    gender = ["female"] * 8 + ["male"] * 6 + ["female"] * 22 + ["male"] * 18
    table = demographics(
        Sample(rows, [], pd.DataFrame({"gender": gender}, names)),
        "published",
        Request(described=["gender"]),
    )
    assert list(
        table.iloc[0][["n", "n_positive", "percent_positive", "p", "size"]]
    ) == pytest.approx([30, 8, 57.14, 1, 0], abs=0.005)


def test_participation_and_normality(sample):
    table = participation(
        replace(sample, rows=sample.rows[1:].assign(new_days=7)), "participant", Request()
    ).set_index(["quantity", "level"])
    assert (
        table["n"].to_dict().items()
        >= {
            ("rows a person", "2"): 1,
            ("days a person", "1 to 14"): 1,
            ("days a person", "15 to 28"): 59,
        }.items()
    )
    assert table.loc[("days a person", "all"), "total"] == 179 * 7
    row = normality(sample, "participant", Request()).iloc[0]
    assert (row["w"], row["p"]) == pytest.approx(
        tuple(stats.shapiro(means_of(sample)["feature_1"]))
    )


def test_mixed_models_find_nothing_in_drifting_noise():
    """A person's outcome and features each wander, so neighbouring rows are not independent."""
    random, person = np.random.default_rng(3), np.repeat(np.arange(40), 12)
    names = [f"x{number}" for number in range(100)]
    walks = random.normal(size=(40, 12, 101)).cumsum(axis=1).reshape(480, 101)
    rows = pd.DataFrame(walks, columns=["outcome", *names]).assign(participant=person, date=0)
    sample, request = Sample(rows, names), Request(imputations=walks[None, :, 1:])
    assert (mixed_models(sample, "published", request)["p"] < 0.05).mean() > 0.2
    assert (mixed_models(sample, "participant", request)["p"] < 0.05).mean() < 0.09
