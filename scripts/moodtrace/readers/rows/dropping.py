"""A file's rows while they are parsed: whose they are, and which are dropped."""

import re
from dataclasses import replace
from itertools import compress

import numpy as np
import pyarrow.compute as pc

from moodtrace.arrays import Array, Bools, Ints
from moodtrace.counting import counted
from moodtrace.errors import InputError
from moodtrace.readers.discovery.people import Roster, loose_id
from moodtrace.readers.discovery.withdrawals import refuse_withdrawn_answers
from moodtrace.readers.rows.codes import left_out_by, unwanted_rows
from moodtrace.readers.rows.faults import SHARE, Faults
from moodtrace.readers.rows.tally import NOBODY, Tally
from moodtrace.readers.table import Table, plain
from moodtrace.readers.text.cells import MAYBE_ID, Cells
from moodtrace.readers.text.delimited import CUT_SHORT, TOO_LONG, too_long_error
from moodtrace.readers.text.numbers import distinct, is_blank

UNKNOWN_PERSON = "not a known participant"
_MOST_IDS_IN_A_FILE = 10_000


def of_strangers(tally: Tally) -> list[str]:
    """A warning, if there is cause for one."""
    if rows := tally.by_reason()[UNKNOWN_PERSON]:
        return [
            f"Left out: {counted(rows, 'row')} whose id or device is not in the participant table"
        ]
    return []


class KeptRows:
    """A file's cells and the columns parsed so far, from which rows are dropped together."""

    def __init__(
        self, cells: Cells, tally: Tally, faults: Faults, owners: list[str], owner: Ints
    ) -> None:
        self.cells, self.tally, self.faults, self.owners = cells, tally, faults, owners
        self.parsed: dict[str, Array] = {"owner": owner}

    def drop(self, reason: str, unwanted: Bools, *, log: bool = True) -> None:
        if not unwanted.any():
            return
        counts = np.bincount(self.parsed["owner"][unwanted])
        for name, count in zip(self.owners, counts, strict=False):
            self.tally.add(name, reason, count)
        if log:
            self.faults.dropped(reason, self.cells.rows[unwanted][0], int(unwanted.sum()))
        self.cells = self.cells.take(~unwanted)
        self.parsed = {name: values[~unwanted] for name, values in self.parsed.items()}

    def refuse_if_common(self, name: str, bad: Bools, problem: str) -> None:
        self.faults.note(
            f"{name}: {problem}", bad, lambda at: self.cells.error(at, name, f"{problem}; {SHARE}.")
        )


def _judge_ragged_rows(cells: Cells, table: Table, faults: Faults) -> Cells:
    if TOO_LONG not in cells.broken:
        return cells
    long, short = cells.broken[TOO_LONG], cells.broken[CUT_SHORT]
    if long.any() and table.kind == "survey":
        raise too_long_error(cells)
    faults.note(TOO_LONG, long, lambda _: too_long_error(cells))
    if table.kind == "stream":
        faults.note(
            CUT_SHORT,
            short[:-1] if cells.ends_file else short,
            lambda at: InputError(
                f"{cells.path}, row {cells.rows[at]}: the row has fewer cells than the header; "
                f"{SHARE}."
            ),
        )
        return cells
    # People and spreadsheets leave out the empty cells at the end of a row.
    short = short & (cells.rows == cells.rows[-1:]) & cells.ends_mid_line
    return replace(cells, broken=cells.broken | {CUT_SHORT: short})


def _by_written_id(
    cells: Cells, table: Table, roster: Roster, tally: Tally, faults: Faults
) -> KeptRows:
    written, which = distinct(
        cells.columns["participant" if "participant" in cells.columns else "device"]
    )
    whole = cells.unbroken
    if any(column.kind == "length" for column in table.schema_columns):
        # A line of typed text that was saved without quotes can pass for a row, but has no time.
        when = (cells.text(name) for name in ("time", "date"))
        whole &= np.any(
            [pc.match_substring_regex(text, r"\d{4}|\d\d\D\d\d") for text in when], axis=0
        )
    # The id in a broken row may be cut, and must not become a participant.
    faults.sound_ids.update(compress(written, np.bincount(which[whole])))
    trusted = np.array([word in faults.sound_ids for word in written], dtype=bool)
    found = [
        roster.identify(word, cells.path) if sound else roster.listed_as(word)
        for word, sound in zip(written, trusted, strict=True)
    ]
    unknown = np.array([name is None for name in found], dtype=bool)
    excluded = np.array([name is not None and roster.person(name).excluded for name in found], bool)
    names = np.where(unknown | excluded, NOBODY, np.array(found, dtype=object))
    owners, owner = np.unique(names, return_inverse=True)
    kept = KeptRows(cells, tally, faults, list(owners), owner[which])
    blank = np.array([not word for word in written], dtype=bool)
    kept.parsed["written"] = which
    kept.drop("participant is excluded", excluded[which], log=False)
    kept.drop("no participant id", (blank & trusted)[kept.parsed["written"]])
    filtered = np.array([roster.why_left_out(word) or "" for word in written], dtype=object)
    for reason in sorted(set(filtered[unknown]) - {""}):
        kept.drop(
            f"participant is {reason}", (filtered == reason)[kept.parsed["written"]], log=False
        )
    kept.drop(UNKNOWN_PERSON, (unknown & trusted)[kept.parsed["written"]])
    del kept.parsed["written"]
    return kept


def _is_alike(written: str, owner: str) -> bool:
    """As P07 is like P01."""
    shapes = {re.sub(r"\d+", "0", name.casefold()) for name in (written, owner)}
    return len(shapes) == 1 and len(written) <= len(owner) + 1


def _is_own(written: str, owner: str, roster: Roster) -> bool:
    """The folder of P01 may also call them 1, or by a device."""
    if is_blank(written):
        return True
    if roster.is_anothers(written, owner):
        return False
    if loose_id(written) == loose_id(owner):
        return True
    numbers = [list(map(int, re.findall(r"\d{1,9}", name))) for name in (written, owner)]
    return roster.listed_as(written) == owner or bool(numbers[0] and numbers[0] == numbers[1])


def _others_rows_error(cells: Cells, name: str, rows: Bools, owner: str) -> InputError:
    return cells.error(
        int(np.argmax(rows)),
        name,
        f"the row names someone else, but the file is that of '{owner}'. Move such rows to their "
        "owner's file; or, if the column means something else, list it in `ignore` on the source.",
    )


def _refuse_others_in_doubtful_column(cells: Cells, owner: str, roster: Roster) -> None:
    """Its numbers are taken for ids only where the owner's own fills most rows."""
    if len(pc.unique(cells.text(MAYBE_ID))) > _MOST_IDS_IN_A_FILE:
        return
    written, which = distinct(cells.text(MAYBE_ID))
    is_owner = np.array([loose_id(word) == loose_id(owner) for word in written], dtype=bool)
    holds_ids = is_owner[which].sum() > max(1, len(cells) / 2)
    for index, word in enumerate(written):
        may_be_id = holds_ids or not word.isdecimal()
        is_alike = (
            may_be_id and not is_blank(word) and not is_owner[index] and _is_alike(word, owner)
        )
        if is_alike or (may_be_id and roster.is_anothers(word, owner)):
            raise _others_rows_error(cells, MAYBE_ID, which == index, owner)


def _refuse_others_rows(kept: KeptRows, owner: str, roster: Roster) -> None:
    """A file may know its owner by one id of its own, and by any device that is nobody else's."""
    cells, seen = kept.cells, kept.faults.ids_by_column
    for name in (name for name in ("participant", "subject", "device") if name in cells.columns):
        is_device = name == "device" or plain(cells.titles[name]) == "uuid"
        written, which = distinct(cells.text(name))
        own = [_is_own(word, owner, roster) for word in written]
        seen[name].update(
            owner if is_own else word
            for word, is_own in zip(written, own, strict=True)
            if not is_blank(word)
        )
        for index, word in enumerate(written):
            as_owners = re.sub(r"\d+", word, owner, count=1) if word.isdecimal() else word
            like_an_id = (
                len(seen[name]) > 1
                or _is_alike(word, owner)
                or roster.is_anothers(as_owners, owner)
            )
            if not own[index] and (
                roster.is_anothers(word, owner) or (like_an_id and not is_device)
            ):
                raise _others_rows_error(cells, name, which == index, owner)
    if MAYBE_ID in cells.columns:
        _refuse_others_in_doubtful_column(cells, owner, roster)


def sound_rows(
    cells: Cells,
    table: Table,
    participant: str | None,
    roster: Roster,
    tally: Tally,
    faults: Faults,
) -> KeptRows:
    """The whole, wanted rows of those who take part. With no `participant`, rows name theirs."""
    cells = _judge_ragged_rows(cells, table, faults)
    if participant is None:
        kept = _by_written_id(cells, table, roster, tally, faults)
    else:
        kept = KeptRows(cells, tally, faults, [participant], np.zeros(len(cells), dtype=np.int64))
    for reason in cells.broken:
        kept.drop(reason, kept.cells.broken[reason])
    for title in dict.fromkeys([*table.where, *table.unless]):
        unwanted = unwanted_rows(kept.cells, table, title)
        kept.drop(left_out_by(title), unwanted, log=False)
    if participant is not None:
        _refuse_others_rows(kept, participant, roster)
    refuse_withdrawn_answers(kept.cells)
    return kept
