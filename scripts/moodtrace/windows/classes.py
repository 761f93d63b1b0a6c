"""Which people are in which class."""

import pandas as pd

from moodtrace.windows.sample import Sample, commonest


def people_by_class(sample: Sample) -> dict[str, pd.Index]:
    """Each person is in their commonest class."""
    if not sample.has_classes:
        return {}
    own = commonest(sample.rows, "class" if "class" in sample.rows else "label")
    names = [name.partition(": ")[2] for name in sample.classes] or ["negative", "positive"]
    return {name: own.index[own == place] for place, name in enumerate(names)}
