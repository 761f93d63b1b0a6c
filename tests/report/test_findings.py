import re

import pandas as pd
import pytest

from moodtrace.models.learners import svm
from moodtrace.models.validation import racing
from moodtrace.report.methods import prediction


def finding(results):
    return pd.read_csv(results / "findings.csv").iloc[0]


def test_a_claim_gives_its_numbers_and_says_that_p_is_the_least_possible(reported):
    found = finding(results := reported())
    assert found["claimed"]
    assert list(found[["gain", "low", "p", "people"]]) == [0.25, 0.1, 0.05, 200]
    assert found["model"] == "kernel_ridge"
    for words in (
        "never seen, behaviour adds to context",
        "whether the PHQ-9 score is 10 or more",
        "an AUC of 0.80 (95% interval 0.51 to 0.91) from context and behaviour",
        "against 0.55 for context alone",
        "Behaviour alone scores 0.77",
        "Context is age and time.",
        "The gain is 0.25 (95% interval 0.10 to 0.40)",
        "the least p that so few can give",
        "permutation_test.claim",
    ):
        assert words in found["finding"]
    for absent in ("small", "synthetic", "self-report", "inflated", "no demographics"):
        assert absent not in found["limits"]
    page = (results / "report.html").read_text()
    assert page.index("behaviour adds to") < page.index('id="participants"')
    assert "Person" not in re.sub(r'base64,[^"]+', "", page)
    assert "Person1" in (results / "quality/report.html").read_text()


@pytest.mark.parametrize(
    ("analysis", "changes", "claimed", "words"),
    [
        ({}, {"permutation_tests": {"p": 1 / 7, "permutations": 7}}, False, "needs p of 0.05"),
        ({}, {"comparisons": {"low": -0.001}}, False, "interval \N{MINUS SIGN}0.001 to"),
        ({}, {"comparisons": {"low": 0}}, False, "not enough alone"),
        ({}, {"comparisons": {"low": -0.3, "high": -0.1}}, False, "did worse"),
        ({}, {"permutation_tests": {"primary": False}}, False, "could not be made"),
        ({}, {"comparisons": {"withheld": "a, b"}}, False, "outcome in disguise: a and b."),
        ({}, {"comparisons": {"primary": False}}, False, "No primary claim"),
        # The table of tests is one that an earlier run left behind.
        ({"permutation_test": {"claim": 0}}, {"permutation_tests": {"p": 1}}, True, "alone"),
    ],
)
def test_the_verdict_follows_both_the_interval_and_the_test(
    reported, analysis, changes, claimed, words
):
    found = finding(reported(analysis, **changes))
    assert found["claimed"] == claimed == (", behaviour adds to" in found["finding"])
    assert words in found["finding"]


def test_each_limit_is_one_that_the_run_has(reported):
    audit = [
        {"verdict": "V.", "inflated": True, "identified_share": 0.9, "identified_by_chance": 0.025}
    ]
    results = reported(
        {"window": {"span": "after"}},
        people=40,
        feature_sets=pd.DataFrame(
            {"feature_set": ["sensors", "sensors", "other"], "feature": ["mood_x", "a", "b"]}
        ),
        suspect_predictors=pd.DataFrame({"predictor": ["a", "b"], "reason": "r"}),
        audit_verdict=pd.DataFrame(audit),
        audit=pd.DataFrame(
            [{"protocol": "published", "estimate": 0.9, "low": 0.8, "high": 1, "rows": 40}]
        ),
    )
    limits = finding(results)["limits"]
    for words in (
        "small (40 people, 20 with the rarest class)",
        "self-reports (mood_x)",
        "in disguise: a.",
        "after the outcome",
        "No external cohort",
        "inflated",
    ):
        assert words in limits
    assert "For 90% of rows" in (results / "report.html").read_text()


def test_the_methods_say_what_ran_and_cite_just_that(reported):
    text = (reported() / "manuscript/methods.txt").read_text()
    body, references = text.split("\nReferences\n")
    # Ten were asked for.
    assert "(4 outer folds)" in body
    assert "the 14 days before" in body
    assert "fewer than 8 days" in body
    assert f"pandas {pd.__version__}" in body
    cited = re.findall(r"(\w+)(?: et al\.| and \w+)? (\d{4})\)", body)
    assert {"Chawla", "Kroenke", "Besag"} <= {name for name, _ in cited}
    assert len(set(cited)) == references.count("\n\n") + 1
    for name, year in cited:
        assert re.search(rf"^{name} .*{year}", references, re.MULTILINE)
    # These were asked for too, and their tables are empty.
    assert not re.search("Holm|audit|forest", body)

    others = {"preprocessing": {"smote": False, "select": 3}, "permutation_test": {"claim": 0}}
    models = {"model": ["novel", "selected", "baseline_demographics"]}
    text = (reported(others, performance=models) / "manuscript/methods.txt").read_text()
    assert "to score the model 'novel'." in text
    assert "at most 3 columns" in text
    assert not re.search("SMOTE|Chawla|Besag|permutation", text)


def test_the_methods_name_the_shortcuts_of_large_studies_only(reported):
    assert prediction.RACING_PEOPLE == racing.LEAST_PEOPLE
    assert prediction.RACING_CANDIDATES == racing.LEAST_CANDIDATES
    assert prediction.EXACT_SVM_ROWS == svm.MOST_ROWS_EXACT
    models = {"model": ["svm", "selected", "baseline_demographics"]}
    for people, large in ((40, False), (6000, True)):
        results = reported(people=people, performance=models)
        text = (results / "manuscript/methods.txt").read_text(encoding="utf-8")
        assert ("far behind" in text) == ("Nyström" in text) == large


def test_an_analysis_with_only_empty_tables_makes_no_claim(reported):
    empty = dict.fromkeys(
        [
            "performance",
            "comparisons",
            "permutation_tests",
            "folds",
            "feature_sets",
            "primary_scores",
        ],
        pd.DataFrame(columns=["protocol"]),
    )
    results = reported(windows=pd.DataFrame(columns=["participant", "label"]), **empty)
    assert finding(results)["finding"].startswith("No primary claim is made.")
    assert pd.read_csv(results / "manuscript/tripod_ai.csv").empty


def test_the_checklist_has_every_item_and_points_only_to_what_exists(reported):
    results = reported()
    items = pd.read_csv(results / "manuscript/tripod_ai.csv", dtype=str).set_index("item")
    parts = {3: "abc", 5: "ab", 6: "abc", 8: "abc", 9: "abc", 12: "abcdefg", 18: "abcdef"}
    parts |= {20: "abc", 23: "ab", 27: "abc"}
    assert list(items.index) == [f"{n}{each}" for n in range(1, 28) for each in parts.get(n, [""])]
    for path in items["files"].dropna().str.split("; ").explode():
        assert (results / path).is_file()
    assert items.loc["23a", "files"] == "main/tables/performance.csv"
    assert items.loc[items["files"].isna(), "author_supplies"].notna().all()
    assert items.loc[["16", "17"], "files"].isna().all()


@pytest.mark.parametrize("differs", [True, False])
def test_unequal_coverage_and_a_large_loss_are_said_at_the_top(reported, differs):
    row = {"outcome_name": "phq9", "stream": "screen", "measure": "share of days with features"}
    row |= {"r": -0.5, "p": 0.001, "p_holm": 0.002, "differs": differs}
    steps = [
        ("people", "all", 0, 200),
        ("days", "at the start", 0, 1000),
        ("days", "left empty: not worn", lost := 300 if differs else 100, 1000 - lost),
        ("features", "all", 0, 1),
    ]
    results = reported(
        coverage_differences=pd.DataFrame([row | {"mean_positive": 0.6, "mean_negative": 0.9}]),
        flow=pd.DataFrame(steps, columns=["unit", "step", "dropped", "left"]),
    )
    top, rest = (results / "report.html").read_text().split('id="participants"')
    for words in ("60% in the positive class and 90% in the others", "300 (30%) were left empty"):
        assert (words in top) == (words in finding(results)["limits"]) == differs
    assert "Coverage against the outcome" in rest
    assert f"{lost} days (left empty: not worn)" in rest
    assert ("It went with the outcome for screen" in rest) == differs


@pytest.mark.parametrize(
    ("observed", "said", "unsaid"),
    [
        ({"min_share": 0.85, "min_share_to_fill": 0.7}, "unless 85% .* provided that 70%", "90%"),
        ({"min_share_to_fill": 1}, "unless 90%", "filled from"),
        ({"judge": False}, "was not judged", "90%"),
    ],
)
def test_the_methods_give_the_rule_on_observed_time_as_it_was_set(reported, observed, said, unsaid):
    text = (reported(observed=observed) / "manuscript/methods.txt").read_text()
    assert re.search(said, text) and unsaid not in text
