"""Some permutations of one model's test. Part 0 goes first, and ends most tests of noise."""

from functools import partial
from typing import Any

import numpy as np

from moodtrace.errors import NotPossible
from moodtrace.models.design import Design
from moodtrace.models.evaluate import held_out_score
from moodtrace.models.permutation import permuted, run_permutations, unmovable_people
from moodtrace.progress import progress
from moodtrace.steps.folds import designs
from moodtrace.steps.job import Job
from moodtrace.storage import read_pickles, write_pickles

_FIRST_PART_TIMES_STOP = 3


def _score(settings: dict[str, Any], design: Design, number: int) -> float:
    """Number 0 is the real data."""
    by_person = design.procedure.split == "people"
    sample = (
        permuted(design.sample, by_person, settings["seed"], number) if number else design.sample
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
    settings, test = job.settings, job.settings["permutation_test"]
    by_person, first_part = (
        settings["protocol"] != "published",
        _FIRST_PART_TIMES_STOP * test["stop_after"],
    )
    numbers = range(1, test["most"] + 1)
    numbers = (
        numbers[first_part:][settings["part"] - 1 :: test["jobs"]]
        if settings["part"]
        else numbers[:first_part]
    )
    earlier: dict[tuple[str, str], dict[int, float]] = next(
        (result["scores"] for path in job.inputs("first_part") for result in read_pickles(path)), {}
    )
    scores, notes = {}, []
    for outcome, design in designs(job, []).items():
        feature_set = next(iter(design.feature_sets))
        score = partial(_score, settings, design)
        shown = progress(numbers, f"permuting {outcome} for {settings['model']}")
        scores[outcome, feature_set] = run_permutations(
            score, shown, earlier.get((outcome, feature_set), {}), test["stop_after"]
        )
        if by_person and (fixed := unmovable_people(design.sample)):
            notes.append(
                f"In the permutation tests {fixed} people keep their outcomes, as no one else has "
                "as many rows."
            )
    write_pickles(
        [
            {
                "protocol": settings["protocol"],
                "model": settings["model"],
                "scores": scores,
                "notes": notes,
            }
        ],
        job.output("scores"),
    )
