"""The errors that a user can mend, which are shown without a traceback."""

import errno
import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

MOST_PROBLEMS_SHOWN = 200
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_MOST_PLACES_SHOWN = 9
_IN_A_FILE = re.compile(
    r"(?P<place>[^\n]+?\.(?:csv|tsv|txt|xls\w?|ods|parquet"
    r"|jsonl?|wav|agd|awd|bin|cwa|sav|dta|xpt|gz|bz2|xz|zst|zip)"
    r"(?:, (?:row|line) \d+)?)(?P<fault>(?:, column '.*?')?: .*)",
    re.IGNORECASE,
)
# The share of rows and the date that is quoted differ from file to file; the fault does not.
_VARYING = re.compile(r"\d+%|\d+[-/.]\d+[-/.]\d+|(?<=participant )'.*?' is '.*?'")


class InputError(Exception):
    """A file or a setting is wrong. The message names the place and the cause."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = list(problems)

    def __str__(self) -> str:
        return in_one_message(self.problems)


class NotPossible(Exception):
    """The data cannot support a part of an analysis. The message goes into the report."""


def suggestion(word: str, choices: Iterable[str], *, or_list: bool = True) -> str:
    """A sentence that names the nearest valid choice or, failing that, all of them."""
    by_lower = {choice.lower(): choice for choice in choices}
    nearest = get_close_matches(word.lower(), by_lower, n=1)
    if nearest:
        return f" Did you mean '{by_lower[nearest[0]]}'?"
    if or_list and 0 < len(by_lower) <= 30:
        return f" Choose from: {', '.join(by_lower.values())}."
    return ""


def explained(error: Exception) -> str:
    """The line with which a command ends."""
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        where = f" at {error.filename}" if error.filename else ""
        return (
            f"moodtrace: the disk is full{where}, or its quota is used up. Make room and run the "
            "same command again; it goes on from the last job that finished."
        )
    return f"moodtrace: {error}"


def folded(problems: Iterable[str]) -> list[str]:
    """One line for a fault that many files share, with the place of the first."""
    alike: dict[str, list[str]] = {}
    for problem in dict.fromkeys(problems):
        found = _IN_A_FILE.fullmatch(problem)
        alike.setdefault(_VARYING.sub("", found["fault"]) if found else problem, []).append(problem)
    lines = []
    for first, *others in alike.values():
        places = [found["place"] for each in others if (found := _IN_A_FILE.fullmatch(each))]
        if len(places) > _MOST_PLACES_SHOWN:
            places[_MOST_PLACES_SHOWN:] = [f"and {len(places) - _MOST_PLACES_SHOWN} more"]
        lines.append(f"{first} The same goes for {'; '.join(places)}." if places else first)
    return lines


def in_one_message(problems: Sequence[str]) -> str:
    count, distinct = len(set(problems)), folded(problems)
    if len(distinct) <= 1:
        return "".join(distinct)
    lines = [f"- {problem}" for problem in distinct[:MOST_PROBLEMS_SHOWN]]
    if len(distinct) > MOST_PROBLEMS_SHOWN:
        lines.append(f"- and {len(distinct) - MOST_PROBLEMS_SHOWN} more")
    kinds = f", of {len(distinct)} kinds" if len(distinct) < count else ""
    return "\n".join([f"{count} problems{kinds}:", *lines])


def raise_all(problems: Sequence[str]) -> None:
    """Report every problem at once, so that one round of mending is enough."""
    if problems:
        raise InputError(*problems)
