"""One model, tuned and fitted in each of some prepared folds."""

from itertools import groupby

import pandas as pd

from moodtrace.models import DEMOGRAPHICS_BASELINES
from moodtrace.models.validation.folds import DEMOGRAPHICS
from moodtrace.models.validation.nested import Search, check_grid, run_model
from moodtrace.progress import progress
from moodtrace.steps.job import Job
from moodtrace.storage import read_pickles, write_pickles


def run(job: Job) -> None:
    settings, name = job.settings, job.settings["name"]
    sets = [DEMOGRAPHICS] if name in DEMOGRAPHICS_BASELINES else settings["feature_sets"]
    counts = next(read_pickles(job.input("rows")))["counts"]
    wanted = (
        (outcome, fold)
        for outcome, fold in read_pickles(job.input("folds"))
        if fold.feature_set in sets
    )
    shown = progress(
        wanted, f"{name}, {settings['protocol']}", sum(counts.get(each, 0) for each in sets)
    )
    check_grid(search := Search(**settings["search"]))
    tables: dict[str, list[pd.DataFrame]] = {}
    for outcome, folds in groupby(shown, lambda pair: pair[0]):
        for table, piece in run_model(search, (fold for _, fold in folds), name).items():
            tables.setdefault(table, []).append(
                piece.assign(protocol=settings["protocol"], outcome_name=outcome)
            )
    write_pickles(
        [{table: pd.concat(pieces) for table, pieces in tables.items()}], job.output("fit")
    )
