"""Everyone's answers on one line of steps, and what was known before each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats, Ints
from moodtrace.config.evaluation import Rolling
from moodtrace.localtime import DAY, HOUR, as_days
from moodtrace.statistics.imputation import impute_multilevel
from moodtrace.windows.sample import Sample

LEAST_TRAINING_ROWS = 5
_SWEEPS = 5


@dataclass(frozen=True)
class Series:
    rows: pd.DataFrame
    """Sorted by step, then time."""
    x: Floats
    y: Floats
    person: Ints
    step: Ints
    time: Ints
    settings: Rolling
    causal: bool
    """Rows that are earlier in the study but later in the calendar are unknown too."""

    @classmethod
    def of(
        cls, sample: Sample, features: list[str], settings: Rolling, *, causal: bool = True
    ) -> "Series":
        rows = sample.rows
        if settings.step == "hour":
            time = rows["time"].to_numpy(np.int64)
            step = pd.Series(time // HOUR, rows.index)
            midnight = step - rows["hour"]
        else:
            step = midnight = pd.Series(as_days(rows["date"].to_numpy()), rows.index)
            time = step.to_numpy() * DAY
        if settings.align == "enrolment":
            step = step - midnight.groupby(rows["participant"]).transform("first")
        order = np.lexsort((sample.person, time, step))
        return cls(
            rows.iloc[order].reset_index(drop=True),
            sample.values(features)[order],
            sample.values(["outcome"])[order, 0],
            sample.person[order],
            step.to_numpy(np.int64)[order],
            time[order],
            settings,
            causal,
        )

    def known(self, row: int, steps: int | None = None) -> Ints:
        """The rows of all earlier steps, or of the last so many."""
        end = np.searchsorted(self.step, self.step[row])
        start = 0 if steps is None else np.searchsorted(self.step, self.step[row] - steps)
        rows = np.arange(start, end)
        return rows[self.time[rows] < self.time[row]] if self.causal else rows

    def sharing(self, rows: Ints, steps: int | None) -> Iterator[tuple[Ints, Ints]]:
        """Each distinct set of known rows, with those of `rows` that have it."""
        groups: dict[int, tuple[Ints, list[int]]] = {}
        for at_step in np.split(rows, np.flatnonzero(np.diff(self.step[rows])) + 1):
            for row in at_step:
                known = self.known(row, steps)
                # Within a step the sets are nested, so their sizes tell them apart.
                groups.setdefault(len(known), (known, []))[1].append(row)
            yield from ((known, np.array(members)) for known, members in groups.values())
            groups.clear()

    def own_so_far(self, values: Floats, statistic: str = "mean") -> Floats:
        """By column, over the person's earlier steps; `last` is the latest value."""
        own = pd.DataFrame(values).groupby(self.person)
        running = (
            own.ffill()
            if statistic == "last"
            else own.expanding().agg(statistic).droplevel(0).sort_index()
        )
        earlier = running.groupby(self.person).shift()
        first_of_step = (
            pd.Series(np.arange(len(values))).groupby([self.person, self.step]).transform("first")
        )
        found: Floats = earlier.to_numpy()[first_of_step].reshape(values.shape)
        return found

    def scored(self) -> Ints:
        """Rows past the person's warm-up, with enough rows to train on."""
        settings = self.settings
        begun = pd.Series(self.step).groupby(self.person).transform("min").to_numpy()
        ready = np.flatnonzero(self.step - begun >= (settings.warm_up or settings.train_steps))
        return np.array(
            [
                row
                for row in ready.tolist()
                if len(self.known(row, settings.train_steps)) >= LEAST_TRAINING_ROWS
            ],
            np.int64,
        )


def with_gaps_filled(sample: Sample, seed: int) -> Sample:
    """Unanswered hours get answers imputed from the whole study, the hour's sensors included."""
    rows = pd.concat([sample.rows, sample.unanswered])
    rows = rows.assign(imputed=rows["outcome"].isna())
    rows = rows.sort_values(["participant", "time"], ignore_index=True)
    angle = rows["hour"].to_numpy(float) * np.pi / 12
    filled = impute_multilevel(
        rows[["outcome", *sample.usable]].to_numpy(float),
        np.column_stack([np.cos(angle), np.sin(angle)]),
        pd.factorize(rows["participant"])[0],
        1,
        _SWEEPS,
        seed,
    )
    return replace(sample, rows=rows.assign(outcome=filled[0, :, 0]).dropna(subset="outcome"))
