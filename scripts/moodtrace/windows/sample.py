"""An analysis's rows, as statistics and models take them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats, Ints
from moodtrace.circle import days_to_line, days_towards
from moodtrace.config.methods import FeatureSet
from moodtrace.errors import NotPossible
from moodtrace.windows.selection import named_or_all, select_features


def commonest(rows: pd.DataFrame, column: str = "label") -> "pd.Series[int]":
    """By participant, the class of most of their rows. A tie goes to the one they had first."""
    rows = rows[["participant", column]]
    times = rows.groupby(["participant", column])[column].transform("size")
    most = times.groupby(rows["participant"]).transform("max")
    return rows[times == most].groupby("participant")[column].first().astype(int)


@dataclass(frozen=True)
class Sample:
    """The rows that models take. `Analysis.sample` gives an analysis's, or you can make your own.

    Args:
        rows: A table with `participant`, `date`, the score as `outcome`, a `label` of 0 or 1
            where there are classes, and the features.
        features: The names of the columns to predict from.
        people: Columns such as age, indexed by participant.

    Examples:
        >>> windows = study.analysis("depression").windows()
        >>> moodtrace.Sample(windows, ["screen_on_minutes", "screen_unlock_count"]).has_classes
        True
    """

    rows: pd.DataFrame
    """`participant`, `date`, `outcome`, `label` where there are classes, and the features."""
    features: list[str]
    people: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The participant table's other columns, by participant."""
    unusable: list[str] = field(default_factory=list)
    """Features that, over all rows, do not vary or are too often missing."""
    streams: dict[str, str] = field(default_factory=dict)
    outcomes: dict[str, str] = field(default_factory=lambda: {"outcome": "outcome"})
    """By name, the column of each outcome; the first is `outcome`."""
    classes: list[str] = field(default_factory=list)
    """With more than two, the outcomes that set each against the rest, in the order of `label`."""
    private: list[str] = field(default_factory=list)
    """Columns, such as coordinates, that a forecast may use and no result may show."""
    unanswered: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Like `rows`, for the hours with no answer, or with an answer and nothing observed."""
    clock_times: list[str] = field(default_factory=list)
    """The features that are times of day."""
    on_request: list[str] = field(default_factory=list)
    """Features of coverage that a feature set or the Bayesian models take only by naming them."""
    coverage_features: list[str] = field(default_factory=list)
    """The columns of the rows that measure sensing, whether or not they are among `features`."""
    coverage: pd.DataFrame = field(default_factory=pd.DataFrame)
    """By participant, how much of their windows was observed: a column a stream and measure."""
    as_published: dict[str, str] = field(default_factory=dict)
    """By feature, the column of the rows that takes its place under `published`."""

    @property
    def has_classes(self) -> bool:
        return "label" in self.rows

    @property
    def target(self) -> str:
        """The column that is to be explained."""
        return "label" if self.has_classes else "outcome"

    @property
    def usable(self) -> list[str]:
        return [name for name in self.features if name not in self.unusable]

    @property
    def person(self) -> Ints:
        codes: Ints = pd.factorize(self.rows["participant"], sort=True)[0]
        return codes

    @property
    def positions(self) -> Ints:
        """Where the rows stood before `with_outcome` left any out."""
        positions: Ints = self.rows.index.to_numpy()
        return positions

    def of_set(self, feature_set: FeatureSet, *, private: bool = False) -> list[str]:
        """The set's features; if asked, with those of the private ones that it takes."""
        if private and self.private:
            streams = self.streams | {name: name.partition("_")[0] for name in self.private}
            return replace(self, features=list(streams), streams=streams).of_set(feature_set)
        without = select_features(self.streams, feature_set.without)
        return [name for name in self.named(feature_set.only) if name not in without]

    def named(self, names: Sequence[str]) -> list[str]:
        """The features that these streams, features or patterns select; with none, the usual."""
        streams = {name: self.streams.get(name, "") for name in self.features}
        return named_or_all(streams, names, self.on_request)

    def of_people(self, people: pd.Index) -> "Sample":
        return replace(self, rows=self.rows[self.rows["participant"].isin(people)])

    def with_outcome(self, name: str) -> "Sample":
        rows = self.rows.assign(outcome=self.rows[self.outcomes[name]])
        if self.classes:
            label = rows.get("class", rows["label"])
            rows = rows.assign(
                **{"class": label}, label=(label == self.classes.index(name)).astype(int)
            )
        return replace(self, rows=rows[rows["outcome"].notna()])

    @property
    def leading_outcome(self) -> str:
        """The first or, of many classes, the last against the rest."""
        return self.classes[-1] if self.classes else next(iter(self.outcomes))

    def with_times_on_a_line(self, like: "Sample | None" = None) -> "Sample":
        """Clock times moved by whole days, so that times near on the clock are near as numbers.

        Each person's rows are brought together, and then the people; or they are brought to
        the people of `like`. No outcome has a part in it.
        """
        person, moved = self.person, {}
        for name in self.clock_times:
            times = self.values([name])[:, 0]
            times = times + days_to_line(times, person)
            usual = pd.Series(times).groupby(person).mean().to_numpy()
            if like and name in like.usable:
                theirs = like.rows.groupby("participant")[name].mean()
                shift = days_towards(usual, (theirs.min() + theirs.max()) / 2)
            else:
                shift = days_to_line(usual, np.zeros(len(usual), int))
            moved[name] = times + shift[person]
        return replace(self, rows=self.rows.assign(**moved))

    def by_person(self) -> "Sample":
        """Each person's means, and their commonest class."""
        groups = self.rows.groupby("participant", sort=True)
        rows = groups[["outcome", *self.features]].mean().copy()
        rows["date"] = groups["date"].last()
        if self.has_classes:
            rows["label"] = commonest(self.rows)
        return replace(self, rows=rows.reset_index())

    def under(self, protocol: str) -> "Sample":
        """With the features in the form that the protocol takes."""
        if protocol != "published" or not self.as_published:
            return self
        columns = {name: self.rows[other] for name, other in self.as_published.items()}
        return replace(self, rows=self.rows.assign(**columns), as_published={})

    def units(self, protocol: str) -> "Sample":
        """What a protocol counts as independent: people, or for `published` rows."""
        return self if protocol == "published" else self.by_person()

    def attributes(self, names: list[str]) -> pd.DataFrame:
        """For each row, numbers as they are and a 0/1 column for each category."""
        columns = {}
        for name in names:
            values = self.people[name].reindex(self.rows["participant"]).set_axis(self.rows.index)
            if pd.api.types.is_numeric_dtype(values):
                columns[name] = values
            else:
                for level in sorted(values.dropna().unique()):
                    columns[f"{name}: {level}"] = (
                        (values == level).astype(float).where(values.notna())
                    )
        return pd.DataFrame(columns, index=self.rows.index, dtype=float)

    def values(self, names: list[str]) -> Floats:
        array: Floats = self.rows[names].to_numpy(float)
        return array

    def require_rows(self, least_people: int) -> None:
        people = self.rows["participant"].nunique()
        if people < least_people:
            raise NotPossible(
                f"it needs {least_people} people with a window, and there are {people}"
            )
        if not self.usable:
            raise NotPossible("no feature varies")
        if np.ptp(self.values(["outcome"])) == 0:
            raise NotPossible("every outcome is the same")
