"""Some permutations of one model's test. Part 0 goes first, and ends most tests of noise."""

from functools import partial
from typing import Any

import numpy as np

from moodtrace.errors import NotPossible
from moodtrace.models.evaluate import held_out_score
from moodtrace.models.scoring.permutation import permuted, shifted
from moodtrace.models.validation.design import Design
from moodtrace.steps.designs import designs
from moodtrace.steps.job import Job
from moodtrace.steps.permuting import run_part


def _score(settings: dict[str, Any], design: Design, number: int) -> float:
    """Number 0 is the real data."""
    sample, split, seed = design.sample, design.procedure.split, settings["seed"]
    if number:
        sample = (
            shifted(sample, seed, number)
            if split == "time"
            else permuted(sample, split == "people", seed, number)
        )
    predictors = next(iter(design.feature_sets.values()))
    try:
        return held_out_score(
            sample,
            settings["models"],
            design.procedure,
            settings["grids"],
            settings["tune"],
            predictors,
        )
    except NotPossible:
        return np.nan


def run(job: Job) -> None:
    settings, scorers = job.settings, {}
    for outcome, design in designs(job, []).items():
        name = settings["outcome_name"] if design.sample.classes else outcome
        scorers[name, next(iter(design.feature_sets))] = partial(_score, settings, design)
        if settings["primary"] or design.sample.classes:
            break
    run_part(job, scorers)
