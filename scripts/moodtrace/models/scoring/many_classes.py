"""More than two classes, from a model of each against the rest in the same folds."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from moodtrace.arrays import Array
from moodtrace.models.scoring.intervals import Score
from moodtrace.models.scoring.metrics import from_table
from moodtrace.models.scoring.performance import AREAS, as_score, blocks_of, summarise, sums_by
from moodtrace.models.scoring.results import KEYS, Results, Scores, compare


def over_classes(by_class: Mapping[str, Results], pooled: bool) -> dict[str, pd.DataFrame]:
    """The tables of the whole outcome. The classes' predictions gain `called_class`.

    That is the class whose probability is the highest multiple of its threshold.
    """
    names, results = np.array(list(by_class)), list(by_class.values())
    grouped = [dict(list(each.predictions.groupby(KEYS))) for each in results]
    scores: Scores = {}
    performance, confusion = [], []
    for key in results[0].scores:
        rows = grouped[0][key]
        own = [each[key] for each in grouped]
        observed = np.argmax([each["observed"] for each in own], axis=0)
        called = np.argmax([each["predicted"] / each["threshold"] for each in own], axis=0)
        for result, each in zip(results, own, strict=True):
            result.predictions.loc[each.index, "called_class"] = names[called]
        cells: list[Array] = [
            observed * len(names) + called == cell for cell in range(len(names) ** 2)
        ]
        person, block, repeats = blocks_of(rows, pooled)
        by_block, by_person = (
            from_table(sums_by(group, cells).reshape(len(names), len(names), -1))
            for group in (block, person)
        )
        areas = {
            name: Score.mean_of([each.scores[key][name] for each in results]) for name in AREAS
        }
        scores[key] = areas | {
            name: as_score(values, by_person[name], repeats, areas["auc"].cases)
            for name, values in by_block.items()
        }
        about = dict(zip(KEYS, key, strict=True))
        performance.append(summarise(scores[key]).assign(**about))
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
