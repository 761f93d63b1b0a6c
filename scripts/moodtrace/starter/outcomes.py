"""What the study may be about, the likeliest first."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from enum import IntEnum

from moodtrace.readers.table import plain_value
from moodtrace.starter.document import Settings, one_or_all, question
from moodtrace.starter.vocabulary import (
    CONTROL,
    DEPRESSED,
    INSTRUMENTS,
    MOST_GROUPS,
    TREATMENT,
    is_a,
)

_CUTOFFS = {"phq9": 10, "phq8": 10, "dass21": 10, "dep_weekly": 1, "phq2": 3, "gad7": 10}


class Rank(IntEnum):
    DEPRESSION_SURVEY = 0
    DIAGNOSIS = 1
    PATIENTS = 2
    DEPRESSION_SCORE = 3
    OTHER = 4
    UNCLEAR = 5


@dataclass(frozen=True)
class Suggestion:
    rank: Rank
    outcome: Settings


def of_surveys(names: Iterable[str], once_a_person: Container[str] = ()) -> list[Suggestion]:
    order = [*_CUTOFFS, *INSTRUMENTS]
    found = []
    for name in sorted(names, key=lambda name: order.index(name) if name in order else len(order)):
        is_depression = INSTRUMENTS[name].is_depression if name in INSTRUMENTS else name in _CUTOFFS
        rank = Rank.DEPRESSION_SURVEY if is_depression else Rank.OTHER
        outcome = {"survey": name} | ({"per_person": "mean"} if name in once_a_person else {})
        if name in _CUTOFFS:
            found.append(Suggestion(rank, outcome | {"cutoff": _CUTOFFS[name]}))
        found.append(Suggestion(rank, outcome))
    return found


def of_score(column: str, instrument: str) -> list[Suggestion]:
    rank = Rank.DEPRESSION_SCORE if INSTRUMENTS[instrument].is_depression else Rank.OTHER
    found = [Suggestion(rank, {"column": column})]
    if instrument in _CUTOFFS and instrument != "dass21":
        found.insert(0, Suggestion(rank, {"column": column, "cutoff": _CUTOFFS[instrument]}))
    return found


def of_classes(
    column: str, found: Iterable[str], *, is_diagnosis: bool = False
) -> list[Suggestion]:
    words = sorted({word.casefold() if word[:1].isalpha() else plain_value(word) for word in found})
    if not 1 < len(words) <= MOST_GROUPS or any(is_a(TREATMENT, word) for word in words):
        return []
    controls = [word for word in words if is_a(CONTROL, word)]
    others = [word for word in words if word not in controls]
    depressed = [word for word in others if is_a(DEPRESSED, word)]
    if all(word.lstrip("-").isdecimal() for word in words):
        # Codes past 1, or 9 for not known, could mean anything.
        is_clear = set(words) - {"9", "99", "-9", "-99", "999"} == {"0", "1"}
        controls, others = (["0"], ["1"]) if is_clear else ([], [])
    if len(words) == 2 and depressed and not controls:
        controls = [word for word in words if word not in depressed]
    if not (controls and others):
        asked = question(f"Which of {', '.join(words)} are the people with depression?", words[0])
        return [Suggestion(Rank.UNCLEAR, {"column": column, "positive": asked})]
    positive, negative = (
        one_or_all([int(word) if word.isdecimal() else word for word in each])
        for each in (depressed or others, controls)
    )
    outcome = {"column": column, "positive": positive, "negative": negative}
    is_named = not controls[0].isdecimal() and controls[0] not in ("no", "n", "false")
    rank = (
        Rank.DIAGNOSIS if is_diagnosis or depressed else Rank.PATIENTS if is_named else Rank.OTHER
    )
    return [Suggestion(rank, outcome)]
