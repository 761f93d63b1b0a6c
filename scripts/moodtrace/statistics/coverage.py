"""Whether how much was observed went with the outcome."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats
from moodtrace.statistics.association import Association, ranks
from moodtrace.statistics.correlation import LEAST_PEOPLE
from moodtrace.statistics.multiplicity import adjust
from moodtrace.windows.sample import Sample

PERMUTATIONS = 9999
_ALPHA = 0.05


def _against(measured: pd.DataFrame, people: Sample, seed: int) -> pd.DataFrame:
    rows = people.rows.set_index("participant")
    values = measured.loc[rows.index]
    target: Floats = rows[people.target].to_numpy(float)
    table = pd.DataFrame({"r": np.nan, "p": np.nan, "n": len(rows), "mean": values.mean()})
    if len(rows) >= LEAST_PEOPLE:
        association = Association.of(
            ranks(values.to_numpy(float)), ranks(target[:, None])[:, 0], np.ones((len(rows), 1))
        )
        table = table.assign(r=association.r, p=association.permutation_p(PERMUTATIONS, seed))
    for name, label in (("positive", 1), ("negative", 0)) if people.has_classes else ():
        table[f"mean_{name}"] = values[target == label].mean()
        table[f"n_{name}"] = (target == label).sum()
    return table.rename_axis(["stream", "measure"]).reset_index()


def coverage_differences(measured: pd.DataFrame, outcomes: Sample, seed: int) -> pd.DataFrame:
    """`measured` has a row a person, and a column a stream and measure.

    The test permutes people's ranks, which for two classes is Mann and Whitney's.
    """
    if measured.empty:
        return pd.DataFrame(columns=["differs"])
    known = outcomes.of_people(measured.index)
    table = pd.concat(
        _against(measured, known.with_outcome(name).by_person(), seed).assign(outcome_name=name)
        for name in known.classes or [known.leading_outcome]
    ).reset_index(drop=True)
    adjusted = adjust(table["p"].to_numpy(), "holm")
    return table.assign(p_holm=adjusted, differs=adjusted <= _ALPHA)


def coverage_warning(table: pd.DataFrame) -> str:
    """In plain words, if coverage differs."""
    if table.empty or not len(found := table[table["differs"].eq(True)]):
        return ""
    row = found.iloc[found["r"].abs().argmax()]
    quantity = f"for {row['stream']}, the {row['measure']}"
    if "mean_positive" in row:
        shown = "{:.0%}" if row["measure"].startswith("share") else "{:.1f}"
        many = table["outcome_name"].nunique() > 1
        group = f"the class '{row['outcome_name']}'" if many else "the positive class"
        lead = "The amount of data differs between the classes"
        fact = (
            f"{quantity} averaged {shown.format(row['mean_positive'])} in {group} and "
            f"{shown.format(row['mean_negative'])} in the others"
        )
    else:
        lead = "The amount of data is related to the score"
        fact = f"{quantity} {'fell' if row['r'] < 0 else 'rose'} as the score rose"
    others = sorted(set(found["stream"]) - {row["stream"]})
    return (
        f"{lead}: {fact} (p = {row['p_holm']:.2g} after Holm's correction)."
        + (f" Coverage differed for {', '.join(others)} too." if others else "")
        + " Unobserved time was not counted as behaviour, but the time that remained may not be "
        "typical, and a model can learn from which values are missing."
    )
