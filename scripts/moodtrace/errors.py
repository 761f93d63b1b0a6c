"""The errors that a user can mend, which are shown without a traceback."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

MOST_PROBLEMS_SHOWN = 200


class InputError(Exception):
    """A file or a setting is wrong. The message names the place and the cause."""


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


def raise_all(problems: Sequence[str]) -> None:
    """Report every problem at once, so that one round of mending is enough."""
    distinct = list(dict.fromkeys(problems))
    if len(distinct) == 1:
        raise InputError(distinct[0])
    if distinct:
        lines = [f"- {problem}" for problem in distinct[:MOST_PROBLEMS_SHOWN]]
        if len(distinct) > MOST_PROBLEMS_SHOWN:
            lines.append(f"- and {len(distinct) - MOST_PROBLEMS_SHOWN} more")
        raise InputError("\n".join([f"{len(distinct)} problems:", *lines]))
