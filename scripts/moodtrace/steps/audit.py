"""An analysis's leakage audit."""

import pandas as pd

from moodtrace.config.evaluation import Published
from moodtrace.errors import NotPossible
from moodtrace.models.evidence.audit import (
    audit_protocol,
    disguised_outcomes,
    identifiability,
    is_inflated,
    probe_procedure,
    thinned,
    verdict,
)
from moodtrace.models.validation.design import stacked
from moodtrace.steps.job import Job
from moodtrace.steps.samples import load_sample, with_private
from moodtrace.storage import read_pickles

COLUMNS = ["protocol", "split", "scored", "metric", "estimate", "low", "high", "rows"]


def run(job: Job) -> None:
    settings, (whole, columns) = job.settings, load_sample(job)
    seed, published = settings["seed"], Published(**settings["published"])
    copies = next(
        (stacked(whole, each) for path in job.inputs("imputations") for each in read_pickles(path)),
        whole,
    )
    sample, copies = (
        thinned(each.with_outcome(whole.leading_outcome), seed) for each in (whole, copies)
    )
    features = with_private(sample, settings["feature_set"])
    one_row_each = not copies.rows["participant"].duplicated().any()
    tables = []
    over_rows = [] if one_row_each else [*["forecast"] * settings["forecasts"], "published"]
    obstacle = "the data have no feature of the primary set"
    for protocol in ["participant", *over_rows] if features else []:
        own, procedure = (
            copies if protocol == "published" else sample,
            probe_procedure(protocol, published, seed),
        )
        try:
            tables.append(
                audit_protocol(
                    own,
                    features,
                    columns["demographics"],
                    procedure,
                    settings["resamples"]["swaps"],
                )
            )
        except NotPossible as reason:
            job.log([f"No audit under {protocol}: {reason}."])
            obstacle = str(reason) if protocol == "participant" else obstacle
    audit = pd.concat(tables) if tables else pd.DataFrame(columns=COLUMNS)
    job.write_table("audit", [audit.assign(outcome_name=whole.leading_outcome)], COLUMNS)
    found, chance = identifiability(sample, features) if tables else (None, None)
    summary = {
        "verdict": verdict(audit, one_row_each)
        if "participant" in set(audit["protocol"])
        else f"No audit can be made: {obstacle}.",
        "inflated": is_inflated(audit),
        "identified_share": found,
        "identified_by_chance": chance,
        "people": sample.rows["participant"].nunique(),
    }
    job.write_table("audit_verdict", [pd.DataFrame([summary])])
    everyone = whole.with_outcome(whole.leading_outcome)
    predictors = pd.concat(
        [everyone.rows[everyone.usable], everyone.attributes(columns["demographics"])], axis=1
    )
    suspects = disguised_outcomes(everyone, predictors if len(everyone.rows) else predictors[[]])
    job.write_table("suspect_predictors", [suspects])
    notes = [
        f"These predictors may be the outcome in disguise ({reason}): "
        f"{', '.join(own['predictor'])}."
        for reason, own in suspects.groupby("reason")
    ]
    job.write_notes(notes)
