"""What all entries of `tables` share: their files, ids and times."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats
from moodtrace.localtime import DAY
from moodtrace.readers.rows.codes import suspicious_codes
from moodtrace.readers.table import Table, plain
from moodtrace.starter.document import Settings, as_typed, guess, inline, one_or_all, question
from moodtrace.starter.identities import Identity
from moodtrace.starter.sample import Sample
from moodtrace.starter.timeline import Timeline, date_titles, find_timeline
from moodtrace.starter.vocabulary import CONTROL, ID, is_a

_MOST_WORDS_FOR_NONE = 3
_MOST_DAYS_WITH_TWO_ROWS = 0.2
_LEAST_COPIES = 0.6
_LEAST_VALUES = 5
LOCAL = guess("local", "the times are on each person's own clock")


def _zero_stands_apart(numbers: Floats) -> bool:
    """As it does among heart rates or ages: it lies farther from them than they spread."""
    others = numbers[np.isfinite(numbers) & (numbers != 0)]
    if len(np.unique(others)) < _LEAST_VALUES or not (numbers == 0).any():
        return False
    low, high = np.quantile(others, (0.1, 0.9))
    return bool(others.min() > (high - low) / 2 and low > high - low)


@dataclass
class Reading:
    """A family of files, once it is known whose they are."""

    sample: Sample
    identity: Identity
    timed_by: str | None = None
    """The column of dates to go by, where there are several."""

    @cached_property
    def people(self) -> "pd.Series[str]":
        """Of each row."""
        return self.identity.of_rows(self.sample)

    @cached_property
    def timeline(self) -> Timeline | None:
        titles = [title for title in self.sample.titles if title != self.identity.column]
        only = self.sample.usual_time or self.timed_by
        return find_timeline(self.sample, self.people, [only] if only else titles)

    @cached_property
    def dates(self) -> list[str]:
        return date_titles(self.sample, self.people)

    @property
    def name(self) -> str:
        sheet, stacked = self.sample.family.sheet, self.sample.stacked
        part = (f" (sheet {sheet})" if sheet else "") + (f" ({stacked[0]})" if stacked else "")
        return self.identity.patterns[0] + part

    @cached_property
    def rows_a_person(self) -> float:
        return float(self.people[self.people != ""].value_counts().median())

    @property
    def has_repeats(self) -> bool:
        return self.rows_a_person > 1

    @cached_property
    def values(self) -> list[str]:
        """The titles of the columns that say neither who nor when, and are not empty."""
        taken = {self.identity.column, *(self.timeline.columns.values() if self.timeline else ())}
        titles = (title for title in self.sample.titles if title not in taken)
        return [title for title in titles if len(self.sample.filled(title))]

    @cached_property
    def has_events(self) -> bool:
        """Many of its days have several rows that differ."""
        if not self.timeline:
            return False
        days = pd.DataFrame({"who": self.people, "day": self.timeline.wall // DAY})
        distinct = days[~self.sample.text.reset_index().duplicated().to_numpy()].dropna()
        return bool((distinct.value_counts() > 1).mean() > _MOST_DAYS_WITH_TWO_ROWS)

    def is_constant(self, title: str) -> bool:
        """Within each person."""
        cells = self.sample.text[title].reset_index(drop=True)
        return bool(cells[cells != ""].groupby(self.people).nunique().max() <= 1)

    def is_copied(self, titles: list[str]) -> bool:
        """The same answers stand on one day's row after another."""
        if not self.timeline:
            return False
        cells = self.sample.text[titles].reset_index(drop=True)
        rows = cells.assign(**{" who": self.people, " day": self.timeline.wall // DAY})
        # Many well people do answer 0 every day.
        rows = rows[~cells.isin(["", "0", "0.0"]).all(axis=1)].drop_duplicates()
        days_since = rows.sort_values(" day").groupby([" who", *titles])[" day"].diff()
        return bool((days_since == 1).mean() > _LEAST_COPIES)

    def missing(
        self, titles: list[str], *, by_hand: bool, with_zeros: Container[str] = ()
    ) -> Settings:
        """In the columns `with_zeros`, 0 is real however far it lies from the rest."""
        codes: Settings = {}
        for title in filter(self.sample.is_number, titles):
            numbers, text = self.sample.numbers(title), self.sample.text[title]
            words = sorted(set(text[np.isnan(numbers)]) - {""})
            odd = [*map(as_typed, suspicious_codes(numbers, by_hand=by_hand))]
            # "7h" or "<5" is a value, though not one that can be read.
            words = [word for word in words if not any(map(str.isdigit, word))]
            found = [*odd, *words[:_MOST_WORDS_FOR_NONE]]
            if title not in with_zeros and _zero_stands_apart(numbers[~np.isin(numbers, odd)]):
                found = [0, *found]
                otherwise = inline(found[1:]) if found[1:] else "none"
                codes[self.sample.in_file(title)] = question(
                    f"Does 0 in {title} mean no value? If so, write {inline(found)}; if it is "
                    f"real, {otherwise}.",
                    found,
                )
            elif found:
                codes[self.sample.in_file(title)] = found
        return {"missing": guess(codes, "these stand apart from the values")} if codes else {}

    def _files(self) -> object:
        identity, files = self.identity, one_or_all(self.identity.patterns)
        if sum(map(len, identity.groups.values())) > len(identity.people):
            if any(is_a(CONTROL, name) for name in identity.groups):
                return question(
                    f"The folders {' and '.join(identity.groups)} use the same ids. Rename the "
                    f"files of one, so that each person has an id of their own, and write {files}."
                )
            files = files.replace("{group}", "*")
        if not identity.owners:
            return files
        count, first, last = len(identity.people), min(identity.people), max(identity.people)
        return guess(
            files, f"{count} ids, from {first} to {last}" if count > 1 else f"the id {first}"
        )

    def entry(
        self, what: Settings, table: Table, columns: dict[str, str], **more: object
    ) -> Settings:
        """It names only the columns that the `table` would not find by itself."""
        timeline = self.timeline
        is_timed = timeline and "per_person" not in what and "dated" not in more
        when = dict(timeline.columns) if timeline and is_timed else {}
        if table.kind == "daily" and when.keys() == {"time"}:
            when = {"date": when["time"]}
        who = {"participant": self.identity.column} if self.identity.column else {}
        usual = self.sample.family.usual_titles(table)
        # Of a date and a time, a stream takes the time by itself.
        rivals = {"date", "time"} & usual.keys() - when.keys()
        if rivals and not (table.kind == "stream" and "time" in when):
            usual = {name: title for name, title in usual.items() if name not in when}
        if not {"date", "time"} >= when.keys():
            usual.pop("time", None)
        own: Settings = {
            name: self.sample.in_file(title)
            for name, title in (who | when | columns).items()
            if usual.get(name) != title
        }
        if "participant" in own and not is_a(ID, own["participant"]):
            own["participant"] = guess(
                own["participant"], f"ids such as {min(self.identity.people)}"
            )
        for name in when if timeline and timeline.is_adrift else ():
            own[name] = question(
                f"Does {when[name]} count from a midnight? If so, write {when[name]}. If not, the "
                "files need a column of times.",
                when[name],
            )
        entry = what | {"files": self._files()}
        if self.identity.strays:
            entry["not_files"] = list(self.identity.strays)
        entry |= ({"columns": own} if own else {}) | more
        if timeline and is_timed:
            entry |= timeline.settings
            if timeline.is_zoneless and table.kind != "daily" and self.sample.form != "qualtrics":
                is_utc = any(mark in plain(when["time"]) for mark in ("utc", "gmt"))
                entry.setdefault("times_in", guess("UTC", "as the title says") if is_utc else LOCAL)
        return entry | self.sample.settings
