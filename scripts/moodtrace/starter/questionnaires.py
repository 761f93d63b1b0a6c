"""Entries for questionnaires: their items, by name, wording or answers; or their totals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from moodtrace.readers.cells import match_columns
from moodtrace.readers.codes import suspicious_codes
from moodtrace.readers.mapping import survey_table
from moodtrace.readers.table import plain, plain_value
from moodtrace.starter.document import Settings, as_typed, bare, guess, question
from moodtrace.starter.entries import Reading
from moodtrace.starter.vocabulary import INSTRUMENTS, MOOD, instrument_in, is_a
from moodtrace.surveys.scales import SCALES, Scale

_ANSWERS = {plain(word) for scale in SCALES.values() for word in scale.answers}
_FIRST_ITEMS = {"phq9": "interest|pleasure|anhedon", "gad7": "nervous"}
_NO_ITEM = re.compile(r"total|sum|score|complete|difficult|severity|date|time$|timestamp|categ")
_NO_ANSWER = (7, 8, 9, 77, 88, 99, 777, 888, 999)
_HIGHEST_ANSWER = 6
_MOST_KINDS_OF_ANSWER = 12
_LEAST_UNNAMED_ITEMS = 7


@dataclass(frozen=True)
class Questionnaire:
    name: str
    entry: Settings
    titles: list[str]
    definition: Settings = field(default_factory=dict)
    """For `surveys`, where it is not built in."""
    has_items: bool = False


def _is_item(reading: Reading, title: str) -> bool:
    sample = reading.sample
    if len(title) < 30 and _NO_ITEM.search(plain(title)):
        return False
    uses = sample.words(title).value_counts(normalize=True)[:_MOST_KINDS_OF_ANSWER]
    if (
        sum(part for word, part in uses.items() if plain(word).strip("0123456789") in _ANSWERS)
        > 0.5
    ):
        return True
    numbers = sample.numbers(title)
    answers = numbers[np.isfinite(numbers) & ~np.isin(numbers, _NO_ANSWER) & (numbers >= 0)]
    return sample.is_number(title) and bool(np.isin(answers, range(_HIGHEST_ANSWER + 1)).all())


def _stem(title: str) -> str:
    numbered = re.fullmatch(r"(.{1,30}?)\d+", title)
    return plain(numbered[1]) if numbered else instrument_in(title) or ""


def _runs(reading: Reading) -> Iterator[list[str]]:
    """Columns side by side that could be the items of one questionnaire."""

    def key(title: str) -> str | None:
        return _stem(title) if _is_item(reading, title) else None

    for stem, titles in groupby(reading.values, key):
        run = list(titles) if stem is not None else []
        starts = [at for at, title in enumerate(run) if _by_wording(reading, title)]
        for start, end in zip(starts or [0], [*starts[1:], len(run)], strict=True):
            if end - start > 1:
                yield run[start:end]


def _by_wording(reading: Reading, title: str) -> str | None:
    wording = f"{title} {reading.sample.questions.get(title, '')}".lower()
    if instrument_in(title) not in (None, *_FIRST_ITEMS):
        return None
    return next((name for name, words in _FIRST_ITEMS.items() if re.search(words, wording)), None)


def _scale_of(reading: Reading, run: list[str]) -> tuple[str, str] | None:
    """Its name, and the sign that it is known by."""
    how_often = "severaldays" in {
        plain(each) for title in run for each in reading.sample.words(title)
    }
    for name, sign in (
        (instrument_in(_stem(run[0]) or run[0]), "the titles"),
        (_by_wording(reading, run[0]), "the first question"),
        (instrument_in(reading.name) if _stem(run[0]) else None, "the file's name"),
        (("gad7" if len(run) == 7 else "phq9") if how_often else None, "the answers"),
    ):
        if name == "phq9":
            name = {2: "phq2", 8: "phq8"}.get(len(run), name)
        # The PHQ and GAD end in a question on difficulty, which is no part of the score.
        items = INSTRUMENTS[name].items if name else None
        runs_on = sign == "the first question"
        if name and items and (len(run) - items in (0, 1) or (runs_on and len(run) > items)):
            return name, sign
    return None


def _coding(reading: Reading, items: list[str], scale: Scale) -> Settings:
    sample, settings = reading.sample, {}
    numbers = np.concatenate([sample.numbers(title) for title in items])
    codes = set(numbers[np.isfinite(numbers)])
    if none := sorted(code for code in codes if code < 0 or code in _NO_ANSWER):
        settings["missing"] = guess(list(map(as_typed, none)), "codes for no answer")
    given, has_labels = codes - set(none), any(map(sample.labels.get, items))
    if given and 0 not in given and not has_labels:
        top = scale.range[1]
        settings["first_code"] = (
            guess(1, f"the answers run from 1 to {top + 1:g}")
            if max(given) > top
            else question("No answer is 0. Is the lowest answer coded 0 or 1?", 0)
        )
    return settings


def _when(reading: Reading) -> Settings:
    if reading.timeline:
        return {}
    if not reading.has_repeats:
        return {"dated": guess("none", "with no date, an answer goes with all the person's days")}
    return {
        "dated": question(
            "People answer more than once, and no column has dates. To use one wave, write none "
            "and add `where: {COLUMN: WAVE}`; or name the dates under `columns`."
        )
    }


def _from_items(reading: Reading, run: list[str], name: str, sign: str) -> Questionnaire:
    instrument, definition = INSTRUMENTS[name], {}
    items = run[: instrument.items]
    if name not in SCALES:
        definition = {"items": len(items), "range": [0, instrument.highest // len(items)]}
    scale = SCALES.get(name) or Scale.model_validate(definition)
    table, header = survey_table(name, scale), reading.sample.family.header
    usual = [header[at[0]] for key, at in match_columns(header, table).items() if "item_" in key]
    listed = {} if usual == items else {"items": items}
    more = listed | _coding(reading, items, scale) | _when(reading)
    entry = reading.entry({"survey": guess(name, f"from {sign}")}, table, {}, **more)
    return Questionnaire(name, entry, run, definition, has_items=True)


def _range_seen(reading: Reading, title: str) -> list[float]:
    numbers = reading.sample.numbers(title)
    ratings = numbers[~np.isin(numbers, suspicious_codes(numbers, by_hand=False))]
    return [as_typed(float(edge(ratings))) for edge in (np.nanmin, np.nanmax)]


def _from_total(reading: Reading, title: str, name: str, ends: object) -> Questionnaire:
    definition: Settings = {"items": 1, "range": ends, "whole_numbers": False}
    if name in SCALES:
        asked = question(
            f"Is {title} the sum of the items, or the score that is twice that?", "score"
        )
        definition = {"total_is": asked} if SCALES[name].multiplier != 1 else {}
    table = survey_table(name, SCALES.get(name) or Scale.model_validate(bare(definition)))
    more = reading.missing([title], by_hand=False) | _when(reading)
    what = {"survey": guess(name, f"its total is the column {title}")}
    return Questionnaire(
        name, reading.entry(what, table, {"total": title}, **more), [title], definition
    )


def is_total(reading: Reading, title: str) -> str | None:
    """The instrument whose score the column seems to be."""
    bare = plain(title) in ("total", "score", "sum", "totalscore")
    name = instrument_in(reading.name if bare else title)
    is_other = re.search(
        "date|time|complete|categ|level|item|q\\d$|class|bin|change", plain(title)[3:]
    )
    if name == "dass21" and not (bare or "dep" in plain(title)):
        return None
    if not name or is_other or not reading.sample.is_number(title):
        return None
    is_flag = set(map(plain_value, reading.sample.filled(title))) == {"0", "1"}
    return None if is_flag else name


def questionnaires_in(reading: Reading) -> list[Questionnaire]:
    found: dict[str, Questionnaire] = {}
    items: list[str] = []
    for run in _runs(reading):
        if scale := _scale_of(reading, run):
            found.setdefault(scale[0], _from_items(reading, run, *scale))
        if scale or len(run) > 2:
            items += run
    # A total with no date is a column of the participant table.
    for title in reading.values if reading.timeline else ():
        name = None if title in items else is_total(reading, title)
        if name and name not in found:
            found[name] = _from_total(reading, title, name, [0, INSTRUMENTS[name].highest])
        elif is_a(MOOD, title) and reading.sample.is_number(title) and reading.has_repeats:
            ends = _range_seen(reading, title)
            seen = guess(ends, "the lowest and highest rating seen")
            if ends[0] < ends[1]:
                found.setdefault("mood", _from_total(reading, title, "mood", seen))
    return list(found.values())


def unknown_questionnaire(reading: Reading) -> Settings | None:
    for run in (
        run for run in _runs(reading) if len(run) >= _LEAST_UNNAMED_ITEMS and _stem(run[0])
    ):
        fitting = [name for name, scale in SCALES.items() if scale.items == len(run)]
        asked = question(
            f"Which questionnaire has these {len(run)} items? Write "
            f"{' or '.join([*fitting, 'a name that you define under `surveys`'])}.",
            next(iter(fitting), None),
        )
        more = {"items": run} | _coding(reading, run, SCALES["phq9"]) | _when(reading)
        return reading.entry({"survey": asked}, survey_table("any", SCALES["phq9"]), {}, **more)
    return None
