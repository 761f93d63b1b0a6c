"""What became of one stream or questionnaire, from the files that its jobs wrote."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from moodtrace.counting import counted
from moodtrace.features.observed.judged import NO_ROWS
from moodtrace.localtime import as_days
from moodtrace.preview.mending import for_days, for_rows, is_by_date, is_meant, is_unused_measure
from moodtrace.preview.words import day, share
from moodtrace.readers.discovery.check import MOST_LISTED, some_of
from moodtrace.readers.discovery.inventory import Key
from moodtrace.readers.discovery.people import Roster
from moodtrace.readers.rows.tally import KEPT
from moodtrace.steps.study.cohort import CohortPlan
from moodtrace.storage import read_parquet, read_parts
from moodtrace.undated import is_invented

_DAYS_OF_GRACE = 2
_COLLECTING_WITHIN = pd.Timedelta(days=30)
_LEAST_DAYS_JUDGED = 14
_LEAST_SHARE_OF_DAYS = 0.2
# People do cut a long record down to a study's dates, but hardly to less than this.
_LEAST_SHARE_IN_DATES = 0.1
_LEAST_SHARE_SHOWN = 0.01


@dataclass(frozen=True)
class StreamSummary:
    key: Key
    rows: "pd.Series[int]"
    """By reason, the commonest first."""
    days: pd.DataFrame | None
    """A row for each answer, or each person's day with data; None until days are joined."""
    settings: tuple[str, ...]
    whole_history: bool

    @classmethod
    def read(cls, cohort: CohortPlan, key: Key, coverage: pd.DataFrame | None) -> "StreamSummary":
        rows = read_parts(cohort.parts(key, ".rows")).groupby("reason")["rows"].sum()
        days = None
        if key[0] == "survey":
            days = read_parts(cohort.parts(key))[["participant", "date"]].assign(has_features=True)
        elif coverage is not None:
            own = coverage[coverage["stream"] == key[1]]
            has_rows = own["hours"].fillna(own["reason"].ne(NO_ROWS).astype(float)) > 0
            days = own[own["has_features"] | has_rows]
        settings = tuple(cohort.options.get(key[1], ()) if key[0] == "stream" else ())
        rows = rows.sort_values(ascending=False, kind="stable")
        tables = cohort.inventory.tables[key] if cohort.inventory else []
        return cls(key, rows, days, settings, any(each.whole_history for each in tables))

    @property
    def name(self) -> str:
        return self.key[1]

    @property
    def people(self) -> set[str]:
        return set() if self.days is None else set(self.days["participant"])

    @property
    def kept(self) -> int:
        return int(self.rows.get(KEPT, 0))

    @property
    def dropped(self) -> "pd.Series[int]":
        return self.rows.drop(KEPT, errors="ignore")

    def _silent(self, newest: pd.Timestamp, roster: Roster) -> str:
        """Those whose data stop short of the study's newest, and of their own last day."""
        assert self.days is not None
        by_person = self.days.sort_values("date").groupby("participant")["date"]
        last, gaps = by_person.max(), by_person.diff().dt.days
        # Calls, like questionnaires, do not come every day.
        usual_gap = gaps.quantile(0.95) if gaps.count() or self.key[0] == "survey" else 1
        last_days, today = as_days(last.to_numpy()), (newest - pd.Timestamp(0)).days
        due = [min(roster.person(str(name)).end or today, today) for name in last.index]
        silent = last[(due - last_days >= usual_gap + _DAYS_OF_GRACE) & ~is_invented(last_days)]
        # Where most people have finished, only a record that ended early is news.
        if 2 * len(silent) > len(last):
            length = (last - by_person.min()).dt.days
            silent = silent[length[silent.index] <= length.median() - usual_gap - _DAYS_OF_GRACE]
        latest = silent.sort_values(ascending=False, kind="stable")[:MOST_LISTED]
        more = f" and {len(silent) - len(latest)} more" if len(silent) > len(latest) else ""
        by_date = latest.index.groupby(latest)
        return (
            "; ".join(f"{', '.join(by_date[date])} since {day(date)}" for date in latest.unique())
            + more
        )

    def lines(self, everyone: set[str], newest: pd.Timestamp, roster: Roster) -> Iterator[str]:
        assert self.days is not None
        days, total, people = self.days, self.rows.sum(), self.people
        facts = [counted(len(people), "person")]
        if len(days) and (first := day(days["date"].min())):
            facts.append(f"{first} to {day(days['date'].max())}")
        if total:
            facts.append(f"{share(self.kept, total)} of {counted(total, 'row')} kept")
        if self.key[0] != "survey" and len(days) and first:
            facts.append(f"{days['has_features'].sum():,} of {counted(len(days), 'day')} usable")
        kind = "per_person" if self.key[0] == "daily" and len(days) and not first else self.key[0]
        yield f"{self.name} ({kind}): {', '.join(facts)}"
        if len(shown := self.dropped[self.dropped >= _LEAST_SHARE_SHOWN * total]):
            yield "  dropped: " + "; ".join(f"{rows:,} {why}" for why, rows in shown.items())
        if len(unusable := self.unusable):
            yield "  days not usable: " + "; ".join(f"{n:,} {why}" for why, n in unusable.items())
        if people and everyone - people:
            yield f"  none for {some_of(everyone - people)}"
        if people and (silent := self._silent(newest, roster)):
            yield f"  silent as of {day(newest)}: {silent}"

    def _lost_rows(self) -> str:
        reasons = self.dropped.index
        lost = self.dropped[[not (is_meant(each) or is_by_date(each)) for each in reasons]]
        by_date = self.dropped[[is_by_date(each) for each in reasons]]
        least_share = 0 if self.whole_history else _LEAST_SHARE_IN_DATES
        if not self.kept:
            lost = self.dropped[[not is_unused_measure(each) for each in reasons]]
        elif self.kept < least_share * (self.kept + by_date.sum()):
            lost = by_date
        if lost.sum() <= self.kept:
            return ""
        total, reason = self.rows.sum(), str(lost.index[0])
        return (
            f"{self.name}: {share(total - self.kept, total)} of its {counted(total, 'row')} are "
            f"lost, {lost.iloc[0]:,} as '{reason}'. {for_rows(reason, self.name)}"
        )

    @property
    def unusable(self) -> "pd.Series[int]":
        """The days that have rows and no features, by reason, the commonest first."""
        if self.days is None or self.key[0] == "survey":
            return pd.Series(dtype=int)
        return self.days.loc[~self.days["has_features"], "reason"].astype(str).value_counts()

    @property
    def lacks_most_days(self) -> bool:
        return self.days is not None and 2 * self.unusable.sum() > len(self.days)

    def why_few_days(self) -> str:
        assert self.days is not None
        usable, reason = self.days["has_features"].sum(), str(self.unusable.index[0])
        hours = self.days.loc[self.days["reason"] == reason, "observed_hours"].median()
        seen = f", with {hours:.0f} hours observed on a typical one" if hours >= 1 else ""
        return (
            f"{self.name}: {usable:,} of its {counted(len(self.days), 'day')} give features. Most "
            f"others are lost as '{reason}'{seen}. {for_days(reason, self.name, self.settings)}"
        )

    def _lost_days(self) -> str:
        # A stream that is made from another has no rows of its own, and nothing to mend.
        if self.days is None or len(self.days) < _LEAST_DAYS_JUDGED or not self.kept:
            return ""
        is_enough = self.days["has_features"].mean() >= _LEAST_SHARE_OF_DAYS
        return "" if is_enough else self.why_few_days()

    def problem(self) -> str:
        return self._lost_rows() or self._lost_days()


def newest_day(streams: list[StreamSummary]) -> pd.Timestamp:
    """Of a study that has ended, without the few people whose devices ran on."""
    found = [each.days for each in streams if each.days is not None and len(each.days)]
    if not found:
        return pd.Timestamp(0)
    last = pd.concat(found).groupby("participant")["date"].max()
    is_collecting = abs(pd.Timestamp.now().as_unit("s") - last.max()) < _COLLECTING_WITHIN
    return pd.Timestamp(last.quantile(1 if is_collecting else 0.8, "higher"))


def coverage_path(cohort: CohortPlan) -> str:
    return f"{cohort.folder}/coverage.parquet"


def sensing_summaries(cohort: CohortPlan) -> list[StreamSummary]:
    rows = (str(path) for key in cohort.feature_keys for path in cohort.parts(key, ".rows"))
    return summaries(cohort, {coverage_path(cohort), *rows})


def summaries(cohort: CohortPlan, current: set[str] | None = None) -> list[StreamSummary]:
    """Of all its tables, or of those whose files are among the `current` ones."""
    joined = coverage_path(cohort)
    coverage = read_parquet(Path(joined)) if current is None or joined in current else None
    return [
        StreamSummary.read(cohort, key, coverage)
        for key in cohort.keys
        if key[0] == "survey" or key in cohort.feature_keys
        if current is None or current.issuperset(map(str, cohort.parts(key, ".rows")))
    ]
