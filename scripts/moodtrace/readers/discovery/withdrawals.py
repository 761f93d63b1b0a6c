"""Who has withdrawn. A column that may say so is read, or stops the run."""

import re

import numpy as np

from moodtrace.arrays import Bools
from moodtrace.readers.table import Table, plain, plain_value
from moodtrace.readers.text.cells import ATTRIBUTE, Cells
from moodtrace.readers.text.numbers import DECLARED_MISSING, is_blank, map_distinct
from moodtrace.readers.text.titles import is_harmless, is_misspelling, split_brackets

_WORDS = ("exclude", "excluded", "withdrawn", "withdrew", "withdraw")
TITLES = [
    *_WORDS,
    *("is_excluded", "is_withdrawn", "consent_withdrawn", "withdrew_consent", "withdrawn_consent"),
]
_YES = {"1", "true", "t", "yes", "y", "x", *_WORDS}
_NO = {"0", "false", "f", "no", "n"}
_LIKE_TITLES = re.compile(
    "withdr|exclu|opt(ed)?out|revok|(delet|eras|remov).*data|data.*(delet|eras|remov)|donotuse"
    "|^(excl|wd|removed?|deleted?)$"
)
# Consent to one thing, such as being contacted again, says nothing of taking part.
_OPPOSITE_TITLES = re.compile(
    "(has|is|gave|informed|study)?(included?|consent(ed)?|keep|opt(ed)?in)"
    "(given|obtained|signed|valid|status|data|in|for|the|analysis|study|yn|yesno)*"
)
_REFUSED = {*_NO, "refused", "declined", "notgiven"}
# Among notes, "alcohol withdrawal" and "socially withdrawn" are symptoms.
_LIKE_YES = re.compile(
    r"(?<!not )(?<!never )(?<!socially )(?<![a-z])(withdrew|withdrawn|w/d|revoked|opt(ed)?.?out)"
    r"|^\W*(exclude|withdraw(al)?\W*$)|withdraw.*consent|consent.*withdraw|(delete|erase).*data",
    re.IGNORECASE,
)


def _answers(cells: Cells, name: str) -> tuple[Bools, Bools]:
    """Which cells say yes, and which say neither yes nor no."""
    said = map_distinct(
        cells.text(name),
        lambda word: "no" if is_blank(word) and word != DECLARED_MISSING else plain_value(word),
    )
    yes = np.isin(said, list(_YES))
    return yes, ~yes & ~np.isin(said, list(_NO))


def _is_ours(title: str) -> bool:
    bare, in_brackets = split_brackets(title)
    bare = re.sub("(yn|yesno)$", "", plain(bare))
    return bare in map(plain, TITLES) and is_harmless(in_brackets, "exclude")


def withdrawn_rows(cells: Cells, table: Table) -> Bools:
    """A yes in any of the columns counts."""
    withdrawn = np.zeros(len(cells), dtype=bool)
    for name, title in cells.titles.items():
        is_further = name.startswith(ATTRIBUTE) and name not in table.named and _is_ours(title)
        if name == "exclude" or is_further:
            yes, unclear = _answers(cells, name)
            if unclear.any():
                at = int(np.argmax(unclear))
                raise cells.error(
                    at,
                    name,
                    f"'{cells.text(name)[at]}' is neither yes nor no. Say which it means with "
                    "`values` under `participants`.",
                )
            withdrawn |= yes
    return withdrawn


def _hints(cells: Cells, name: str) -> Bools:
    """The rows in which a column that is not ours seems to tell of a withdrawal."""
    title, text = cells.titles[name], cells.text(name)
    in_words = map_distinct(text, lambda word: bool(_LIKE_YES.search(word[:1000])), bool)
    if _OPPOSITE_TITLES.fullmatch(plain(split_brackets(title)[0])):
        return in_words | map_distinct(text, lambda word: plain_value(word) in _REFUSED, bool)
    if _LIKE_TITLES.search(plain(title)) or any(is_misspelling(title, word) for word in _WORDS):
        yes, unclear = _answers(cells, name)
        # Under a title such as "Withdrawn (0 = yes)", a 0 is no safer than a 1.
        reversed_ = not is_harmless(split_brackets(title)[1], "exclude") and _is_ours(
            split_brackets(title)[0]
        )
        return yes | unclear | reversed_
    return in_words


def refuse_unread_withdrawals(cells: Cells, table: Table, withdrawn: Bools) -> None:
    for name in cells.columns:
        if name.startswith(ATTRIBUTE) and name not in table.named:
            hints = _hints(cells, name) & ~withdrawn
            if hints.any():
                raise cells.error(
                    int(np.argmax(hints)),
                    name,
                    "is this column meant to be 'exclude'? The person would take part. Under "
                    "`participants`, add `columns: {exclude: ...}` with `values` for its words; "
                    "or, if it means something else, give it a name under `columns`, or list it in "
                    "`ignore`.",
                )


def refuse_withdrawn_answers(cells: Cells) -> None:
    """In a table of answers or features, among the rows of people who take part."""
    if "exclude" in cells.columns and (yes := _answers(cells, "exclude")[0]).any():
        raise cells.error(
            int(np.argmax(yes)),
            "exclude",
            "the row is marked as withdrawn or excluded. Exclude the person in the participant "
            "table; or, under `tables`, drop such rows with `unless`, or `ignore` the column.",
        )
