"""An analysis's sample, with the count of what it leaves out."""

from dataclasses import dataclass, field, replace

import pandas as pd

from moodtrace.config.rows import Cleaning, Outcome, Window
from moodtrace.errors import InputError, suggestion
from moodtrace.readers.cells import snake_case
from moodtrace.windows.cleaning import clean, weeks_with_data
from moodtrace.windows.cohort import CohortData
from moodtrace.windows.flow import Flow
from moodtrace.windows.outcomes import (
    class_names,
    column_outcomes,
    outcome_name,
    survey_outcomes,
    unknown_outcomes,
)
from moodtrace.windows.pooling import clock_columns, pool_windows, pooled_names, select_features
from moodtrace.windows.sample import Sample


@dataclass
class Assembly:
    cohort: CohortData
    outcome: Outcome
    cleaning: Cleaning
    wanted: list[str]
    """Streams or features; all if there are none."""
    must_exist: bool = False
    skip_first: bool = False
    flow: Flow = field(default_factory=Flow)
    notes: list[str] = field(default_factory=list)

    def _chosen(self, streams: dict[str, str]) -> list[str]:
        absent = [name for name in self.wanted if not select_features(streams, [name])]
        if absent and self.must_exist:
            raise InputError(
                f"features: the data give no '{absent[0]}'.{suggestion(absent[0], streams)}"
            )
        if absent:
            self.notes.append(f"The data lack these of the features: {', '.join(absent)}.")
        return select_features(streams, self.wanted) if self.wanted else list(streams)

    @property
    def _factors(self) -> list[str]:
        answers = self.cohort.answers
        return [
            name
            for name in ([] if answers is None else answers.columns)
            if name.startswith("factor_")
        ]

    @property
    def has_outcomes(self) -> bool:
        if self.outcome.column:
            return snake_case(self.outcome.column) in self.cohort.people
        return self.cohort.answers is not None and len(self.cohort.answers) > 0

    def _outcomes(self, *, by_moment: bool = False) -> pd.DataFrame:
        cohort = self.cohort
        if self.outcome.survey:
            assert cohort.answers is not None
            skip_first = self.skip_first and bool(self._factors)
            return survey_outcomes(
                cohort.answers, self.outcome, self.flow, skip_first=skip_first, by_moment=by_moment
            )
        last_days = cohort.daily.groupby("participant")["date"].max()
        return column_outcomes(cohort.people, last_days, self.outcome, self.flow)

    def of_days(self, window: Window, *, labelled: bool = True) -> Sample:
        daily, dictionary = self.cohort.daily, self.cohort.dictionary
        features = self._chosen(dictionary["stream"].to_dict())
        outcomes = self._outcomes() if labelled else unknown_outcomes(daily, window)
        pooling = dictionary["pooling"][features].to_dict()
        rows = pool_windows(
            daily,
            outcomes,
            pooling,
            window,
            self.flow,
            dictionary["days_a_week"][features].to_numpy(),
        )
        self.notes += [
            f"The data lack {name}, so no day is skipped for it."
            for name in window.skip_features
            if name not in daily
        ]
        streams = {
            name: dictionary["stream"][feature]
            for feature in features
            for name in pooled_names(feature, window).values()
        }
        if not labelled:
            self.cleaning = self.cleaning.model_copy(update={"min_person_iqr": 0})
        sample = self._cleaned(outcomes, rows, streams, weeks_with_data(daily, outcomes, features))
        return replace(sample, clock_times=clock_columns(pooling, window)).with_times_on_a_line()

    def of_moments(
        self, readings: pd.DataFrame, streams: dict[str, str], private: list[str]
    ) -> Sample:
        """`readings` has the features of the hour up to each answer, and of hours with none."""
        chosen, outcomes = self._chosen(streams), self._outcomes(by_moment=True)
        keys = ["participant", "time"]
        rows = outcomes.assign(days=1, new_days=1).merge(readings[[*keys, *chosen]], "left", keys)
        shown = {name: streams[name] for name in chosen if name not in private}
        sample = self._cleaned(outcomes, rows, shown, weeks_with_data(rows, outcomes, []))
        unanswered = readings[
            ~readings["answered"] & readings["participant"].isin(sample.rows["participant"])
        ]
        return replace(
            sample,
            private=[name for name in chosen if name in private],
            unanswered=unanswered[[*keys, "date", "hour", *chosen]],
        )

    def _cleaned(
        self,
        outcomes: pd.DataFrame,
        rows: pd.DataFrame,
        streams: dict[str, str],
        weeks: "pd.Series[int]",
    ) -> Sample:
        cohort, features, outcome = self.cohort, list(streams), self.outcome
        with_outcome, with_window = (each["participant"].nunique() for each in (outcomes, rows))
        rows, unusable = clean(rows, features, self.cleaning, self.flow, weeks)
        self._count_people(
            len(cohort.people)
            if cohort.has_table
            else len({*cohort.daily["participant"], *outcomes["participant"]}),
            {
                "no outcome": with_outcome,
                "no window with enough data": with_window,
                "lost in cleaning": rows["participant"].nunique(),
            },
        )
        for reason in sorted(set(unusable.values())) if len(rows) else []:
            names = ", ".join(name for name in features if unusable.get(name) == reason)
            self.notes.append(f"Left out of the statistics ({reason}): {names}.")
        if not len(rows):
            self.notes.append("No outcome has a window with enough data; the flow table shows why.")
        name = outcome_name(outcome)
        classes = [f"{name}: {each}" for each in class_names(outcome)]
        columns = dict.fromkeys(classes or [name], "outcome") | {
            each: each for each in self._factors
        }
        return Sample(rows, features, cohort.people, list(unusable), streams, columns, classes)

    def _count_people(self, known: int, left_after: dict[str, int]) -> None:
        if self.cohort.has_table:
            self.flow.add("people", "enrolled", 0, known + self.cohort.excluded)
            self.flow.add("people", "excluded", self.cohort.excluded, known)
        for step, left in left_after.items():
            self.flow.add("people", step, known - left, known := left)
