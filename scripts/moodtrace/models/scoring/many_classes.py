"""More than two classes, from a model of each against the rest in the same folds."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from moodtrace.arrays import Array
from moodtrace.models.scoring.intervals import Score
from moodtrace.models.scoring.metrics import from_table
from moodtrace.models.scoring.performance import as_score, blocks_of, summarise, sums_by
from moodtrace.models.scoring.results import KEYS, Results, Scores, compare


def over_classes(by_class: Mapping[str, Results], pooled: bool) -> dict[str, pd.DataFrame]:
    """The tables of the whole outcome. The call is the class with the highest output."""
    names, results = np.array(list(by_class)), list(by_class.values())
    grouped = [dict(list(each.predictions.groupby(KEYS))) for each in results]
    scores: Scores = {}
    performance, confusion = [], []
    for key in results[0].scores:
        rows = grouped[0][key]
        observed, called = (
            np.argmax([each[key][column] for each in grouped], axis=0)
            for column in ("observed", "uncalibrated")
        )
        cells: list[Array] = [
            observed * len(names) + called == cell for cell in range(len(names) ** 2)
        ]
        person, block, repeats = blocks_of(rows, pooled)
        by_block, by_person = (
            from_table(sums_by(group, cells).reshape(len(names), len(names), -1))
            for group in (block, person)
        )
        scores[key] = {"auc": Score.mean_of([each.scores[key]["auc"] for each in results])} | {
            name: as_score(values, by_person[name], repeats) for name, values in by_block.items()
        }
        about = dict(zip(KEYS, key, strict=True))
        performance.append(summarise(scores[key], rows.assign(observed=observed)).assign(**about))
        counts = {
            "observed": names.repeat(len(names)),
            "called": np.tile(names, len(names)),
            "rows": np.sum(cells, axis=1) / repeats,
        }
        confusion.append(pd.DataFrame(about | counts))
    comparisons, pairs = compare(scores, "auc")
    return {
        "performance": pd.concat(performance),
        "comparisons": comparisons,
        "paired_differences": pairs,
        "confusion": pd.concat(confusion),
    }
