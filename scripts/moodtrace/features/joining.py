"""A cohort's streams as tables of days, hours and coverage, a person at a time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from moodtrace.arrays import Array, Bools
from moodtrace.config.observed import Observed
from moodtrace.features.dated_table import DatedTable
from moodtrace.features.in_week import in_week
from moodtrace.features.measured import Measured
from moodtrace.features.observed.judged import Judged
from moodtrace.features.observed.person import Person

SENSING_HOURS = "sensing_hours"
HOUR_OF_DAY = "hour"
# A longer silence is another study period, not a run of missing days.
LONGEST_GAP_SHOWN_DAYS = 366


def _in_study(has_rows: Bools) -> Bools:
    """The days from the first with a row to the last."""
    day = np.arange(len(has_rows))
    before = np.maximum.accumulate(np.where(has_rows, day, -np.inf))
    after = np.minimum.accumulate(np.where(has_rows, day, np.inf)[::-1])[::-1]
    return np.asarray(after - before <= LONGEST_GAP_SHOWN_DAYS)


class Joined:
    """`days` has the features, and those of a segment under `feature:segment`."""

    def __init__(self, settings: Observed, *, with_weeks: bool = False) -> None:
        self._settings, self._with_weeks = settings, with_weeks
        self.days, self.hours, self.coverage, self.in_week = (
            DatedTable(),
            DatedTable(),
            DatedTable(),
            DatedTable(),
        )

    def add(self, who: str, streams: Sequence[Measured]) -> None:
        person = Person({each.stream: each for each in streams}, self._settings)
        judged = [Judged(person, each) for each in streams]
        shown = _in_study(np.any([each.has_rows for each in judged], axis=0))
        days: dict[str, Array] = {SENSING_HOURS: person.sensing_hours()} if person.phone else {}
        hours: dict[str, Array] = {}
        has_hours = np.zeros(len(person.days), dtype=bool)
        for stream, verdict in zip(streams, judged, strict=True):
            days |= verdict.days
            for segment in stream.parts:
                days |= {f"{name}:{segment}": each for name, each in verdict.part(segment).items()}
            if stream.hourly:
                hours |= verdict.hours()
                has_hours |= verdict.has_rows
            names = np.full(len(person.days), stream.stream, object)
            coverage = {"stream": names, **verdict.coverage()._asdict()}
            self.coverage.add(who, person.days, coverage, shown)
        self.days.add(who, person.days, days, shown)
        if self._with_weeks:
            weeks = {name: own for each in streams for name, own in in_week(person, each).items()}
            self.in_week.add(who, person.days, weeks, shown)
        if hours:
            hours = {HOUR_OF_DAY: np.tile(np.arange(24), len(person.days))} | hours
            exists = (has_hours[:, None] & (person.length > 0)).ravel()
            self.hours.add(who, person.days.repeat(24), hours, exists)


def join_people(
    people: Iterable[tuple[str, list[Measured]]], settings: Observed, *, with_weeks: bool = False
) -> tuple[Joined, Joined]:
    """The people's own streams and, apart from them, the weather and the like."""
    own, ambient = Joined(settings, with_weeks=with_weeks), Joined(settings)
    for who, streams in people:
        kinds = defaultdict(list)
        for each in streams:
            kinds[each.kind.for_everyone].append(each)
        for for_everyone, together in kinds.items():
            (ambient if for_everyone else own).add(who, together)
    return own, ambient
