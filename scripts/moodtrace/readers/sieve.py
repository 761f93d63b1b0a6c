"""A file's rows while they are parsed: whose they are, and which are dropped."""

from dataclasses import replace

import numpy as np

from moodtrace.arrays import Array, Bools, Ints
from moodtrace.errors import InputError
from moodtrace.readers.cells import Cells
from moodtrace.readers.delimited import CUT_SHORT, TOO_LONG, too_long_error
from moodtrace.readers.numbers import distinct
from moodtrace.readers.people import Roster
from moodtrace.readers.rows import NOBODY, Tally
from moodtrace.readers.table import Table

UNKNOWN_PERSON = "not a known participant"
# Past this share of bad cells the file is being misread, and dropping them would hide that.
_MOST_BAD_SHARE = 0.1


def _is_common(bad: Bools) -> bool:
    return bool(bad.any() and (bad.all() or bad.sum() > max(3, _MOST_BAD_SHARE * len(bad))))


class Sieve:
    """A file's cells and the columns parsed so far, from which rows are dropped together."""

    def __init__(self, cells: Cells, tally: Tally, owners: list[str], owner: Ints) -> None:
        self.cells, self.tally, self.owners = cells, tally, owners
        self.parsed: dict[str, Array] = {"owner": owner}

    def drop(self, reason: str, unwanted: Bools, *, log: bool = True) -> None:
        if not unwanted.any():
            return
        counts = np.bincount(self.parsed["owner"][unwanted])
        for name, count in zip(self.owners, counts, strict=False):
            self.tally.add(name, reason, count)
        if log:
            first = self.cells.rows[unwanted][0]
            self.tally.places.append(
                f"{self.cells.path}, row {first}: {reason} ({unwanted.sum()} in all)"
            )
        self.cells = self.cells.take(~unwanted)
        self.parsed = {name: values[~unwanted] for name, values in self.parsed.items()}

    def refuse_if_common(self, name: str, bad: Bools, problem: str) -> None:
        if _is_common(bad):
            share = f"{bad.mean():.0%} of the rows read are like that"
            raise self.cells.error(int(np.argmax(bad)), name, f"{problem}; {share}.")


def _judge_ragged_rows(cells: Cells, table: Table) -> Cells:
    if TOO_LONG not in cells.broken:
        return cells
    long, short = cells.broken[TOO_LONG], cells.broken[CUT_SHORT]
    if long.any() and (table.kind == "survey" or _is_common(long)):
        raise too_long_error(cells)
    if table.kind != "stream":
        # People and spreadsheets leave out the empty cells at the end of a row.
        short = short & (cells.rows == cells.rows[-1:]) & cells.ends_mid_line
    elif _is_common(short[:-1]):
        raise InputError(
            f"{cells.path}, row {cells.rows[short][0]}: the row has fewer cells than the header; "
            f"{short.mean():.0%} of the rows read are like that."
        )
    return replace(cells, broken=cells.broken | {CUT_SHORT: short})


def _by_written_id(cells: Cells, roster: Roster, tally: Tally) -> Sieve:
    written, which = distinct(cells.columns.get("participant", cells.text("device")))
    whole = ~np.any([np.zeros(len(cells), dtype=bool), *cells.broken.values()], axis=0)
    # The id in a broken row may be cut, and must not become a participant.
    trusted = np.bincount(which[whole], minlength=len(written)) > 0
    found = [
        roster.identify(word, cells.path) if sound else roster.listed_as(word)
        for word, sound in zip(written, trusted, strict=True)
    ]
    unknown = np.array([name is None for name in found], dtype=bool)
    excluded = np.array([name is not None and roster.person(name).excluded for name in found], bool)
    names = np.where(unknown | excluded, NOBODY, np.array(found, dtype=object))
    owners, owner = np.unique(names, return_inverse=True)
    sieve = Sieve(cells, tally, list(owners), owner[which])
    blank = np.array([not word for word in written], dtype=bool)
    sieve.parsed["written"] = which
    sieve.drop("participant is excluded", excluded[which], log=False)
    sieve.drop("no participant id", (blank & trusted)[sieve.parsed["written"]])
    sieve.drop(UNKNOWN_PERSON, (unknown & trusted)[sieve.parsed["written"]])
    del sieve.parsed["written"]
    return sieve


def sound_rows(
    cells: Cells, table: Table, participant: str | None, roster: Roster, tally: Tally
) -> Sieve:
    """The whole rows of people who take part. Without a `participant`, the rows name theirs."""
    cells = _judge_ragged_rows(cells, table)
    if participant is None:
        sieve = _by_written_id(cells, roster, tally)
    else:
        sieve = Sieve(cells, tally, [participant], np.zeros(len(cells), dtype=np.int64))
    for reason in cells.broken:
        sieve.drop(reason, sieve.cells.broken[reason])
    return sieve
