"""The methods say what ran, and nothing else."""

import json
import re
from types import SimpleNamespace

import pandas as pd
import pytest

from moodtrace.config.observed import Observed
from moodtrace.features import SENSORS, load_sensor
from moodtrace.labels import Labels
from moodtrace.models.claim import kernel_ridge
from moodtrace.models.learners import svm
from moodtrace.models.validation import shortcuts
from moodtrace.report.methods import claim, tuning
from moodtrace.report.methods.definitions import described
from moodtrace.report.methods.references import WORKS, bibtex, cited, reference
from moodtrace.report.methods.sensing import sensing_paragraphs

CITATION = r"(?:van |Opoku )?[A-Z][\w-]+(?: et al\.| and [A-Z]\w+)? (?:19|20)\d\d(?=[).;])"


def methods(results):
    return (results / "manuscript/methods.txt").read_text(encoding="utf-8")


def test_the_methods_say_what_ran_and_cite_just_that(reported):
    body, references = methods(results := reported()).split("\nReferences\n")
    # Ten were asked for.
    assert "(4 outer folds)" in body
    assert "the 14 days before" in body
    assert "at least 8 days" in body
    assert "For logistic regression, the inverse penalty C was 0.001 or 1." in body
    assert "Phone unlocks: Sessions that start on the day." in body
    assert f"pandas {pd.__version__}" in body
    citations = set(re.findall(CITATION, body))
    assert {"Chawla et al. 2002", "Kroenke et al. 2001", "Besag and Clifford 1991"} <= citations
    assert set(references.strip().split("\n\n")) == set(map(reference, citations))
    assert (results / "manuscript/references.bib").read_text().count("@") == len(citations)
    # Some were asked for too, and their tables are empty.
    assert not re.search("Holm|audit|forest|XGBoost|SHAP|NumPyro|librosa|wearable|far behind", body)

    others = {"preprocessing": {"smote": False, "select": 3}, "permutation_test": {"claim": 0}}
    models = {"model": ["novel", "selected", "baseline_demographics"]}
    text = methods(reported(others, performance=models))
    assert "to evaluate the model “Novel”." in text
    assert "at most 3 features" in text
    assert not re.search("SMOTE|imbalanced|Chawla|Besag|permutation", text)


@pytest.mark.parametrize(("raced", "rows"), [(False, 5001), (True, 5000)])
def test_a_shortcut_is_named_only_if_a_fold_took_it(reported, raced, rows):
    assert tuning.RACING_PEOPLE == shortcuts.LEAST_PEOPLE
    assert tuning.EXACT_SVM_ROWS == svm.MOST_ROWS_EXACT
    assert claim.EXACT_KERNEL_ROWS == kernel_ridge._RADIAL_LANDMARKS
    folds = {"model": ["selected", "svm"] * 2, "raced": raced, "training_rows": rows}
    folds["shortcuts"] = "25 trees" if raced else None
    text = methods(reported(folds=folds | {"grid": json.dumps({"max_depth": [3, None]})}))
    assert "For the support vector machine, the maximum depth was 3 or unlimited." in text
    assert ("far behind" in text) == ("inner folds used 25 trees." in text) == raced
    assert ("machine's kernel was approximated" in text) == (rows > 5000)


@pytest.mark.parametrize("pooling", ["mean", "pooled_sd"])
def test_pooled_sds_are_not_called_means(reported, pooling):
    text = methods(reported(**{"../features/dictionary": {"pooling": pooling}}))
    assert ("root of the mean daily variance" in text) == (pooling == "pooled_sd")


def test_no_rule_of_sensing_is_claimed_for_ready_made_features(reported):
    text = methods(reported(**{"../features/dictionary": {"unit": "as supplied"}}))
    assert "supplied 1 feature ready-made" in text
    assert not re.search("sensing|90%|appendix", text)


@pytest.mark.parametrize(
    ("observed", "said", "unsaid"),
    [
        ({"min_share": 0.85, "min_share_to_fill": 0.7}, "unless 85% .* provided that 70%", "90%"),
        ({"min_share_to_fill": 1}, "unless 90%", "filled from"),
        ({"judge": False}, "was not otherwise judged", "90%"),
    ],
)
def test_the_methods_give_the_rule_on_observed_time_as_it_was_set(reported, observed, said, unsaid):
    text = methods(reported(observed=observed))
    assert re.search(said, text) and unsaid not in text


def study_of(stream, **settings):
    sensor = load_sensor(stream)
    features = sensor.declared(options := sensor.settings(**settings))
    dictionary = pd.DataFrame(
        [(each.name, stream, each.unit, each.description, each.rule) for each in features],
        columns=["feature", "stream", "unit", "description", "needs"],
    )
    sensors = {"main": {stream: options.model_dump()}}
    return SimpleNamespace(
        dictionary=dictionary, observed=Observed(), sensors=sensors, labels=Labels()
    )


def wear_rules(**settings):
    study = study_of("actigraphy", **settings)
    return " ".join(
        sensing_paragraphs(study, study.dictionary.query("~feature.str.contains('sleep')"))
    )


def test_a_named_rule_is_stated_and_nothing_is_said_to_be_filled():
    text = wear_rules(wear="choi", spike_minutes=3, min_hours=8, cut_points="troiano")
    for words in ("90 minutes or more", "up to 3 minutes", "8 hours", "under 100.", "least 2020."):
        assert words in text
    assert "filled from" not in text and cited(text) == ["Choi et al. 2011"]


def test_the_default_rule_has_its_settings_and_names_no_paper():
    text = wear_rules(max_still_minutes=75, min_hours=9)
    assert "during 75 minutes or more" in text and "needed 9 hours of wear" in text
    assert "filled from" in text and not cited(text)


def test_a_definition_gives_the_value_of_a_setting():
    study = study_of("steps", active_steps=17, min_hours=8)
    assert described(study, "steps", "With `active_steps` steps.") == "With 17 steps."
    assert described(study, "steps", "A day with `min_hours` worn.") == "A day with 8 hours worn."


def test_every_work_that_a_definition_cites_is_in_the_list():
    texts = [text for name in SENSORS for text in study_of(name).dictionary["description"]]
    assert set(re.findall(CITATION, " ".join(texts))) <= set(WORKS)


def test_a_reference_is_written_for_a_journal_and_for_bibtex():
    assert reference("Holm 1979").endswith("test procedure. Scand J Stat 1979;6:65-70.")
    assert reference("Rubin 1987").endswith("Nonresponse in Surveys. Wiley; 1987.")
    assert bibtex(["Mölder et al. 2021"]).splitlines() == [
        "@article{molder2021,",
        r"  author = {M{\"o}lder, F. and Jablonski, K. P. and Letcher, B. and others},",
        "  title = {{Sustainable data analysis with Snakemake}},",
        "  journal = {F1000Research},",
        "  volume = {10},",
        "  pages = {33},",
        "  year = {2021},",
        "}",
    ]
    everything = bibtex(list(WORKS))
    assert everything.isascii() and not set(everything) & set("&%#_")
    assert len(set(re.findall(r"^@\w+\{(\w+),", everything, re.MULTILINE))) == len(WORKS)
