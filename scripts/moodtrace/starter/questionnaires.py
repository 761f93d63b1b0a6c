"""Entries for questionnaires: their items, by name, wording or answers; or their totals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

import numpy as np

from moodtrace.readers.mapping import survey_table
from moodtrace.readers.rows.codes import suspicious_codes
from moodtrace.readers.table import Table, plain, plain_value
from moodtrace.readers.text.cells import match_columns
from moodtrace.readers.text.titles import words_of
from moodtrace.starter.document import Noted, Settings, as_typed, bare, guess, inline, question
from moodtrace.starter.entries import Reading
from moodtrace.starter.forms import open_entry, qualtrics_entry, redcap_entry, with_own_ids
from moodtrace.starter.vocabulary import INSTRUMENTS, MOOD, OF_A_FORM, instrument_in, is_a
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
    is_copied: bool = False
    """Its answers stand on every day's row, and nothing says when they were given."""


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


def _restarts(run: list[str]) -> Iterator[int]:
    """Where the items' numbers begin again, as for a second wave."""
    numbers = [[int(each) for each in re.findall(r"\d{1,3}", title)] for title in run]
    for at in range(1, len(run)):
        places = zip(numbers[0], numbers[at - 1], numbers[at], strict=False)
        if any(first == now < before for first, before, now in places):
            yield at


def _runs(reading: Reading) -> Iterator[list[str]]:
    """Columns side by side that could be the items of one questionnaire."""

    def key(title: str) -> str | None:
        if not _is_item(reading, title):
            return None
        # Qualtrics names the rows of one matrix Q4_1, Q4_2 and so on.
        is_row = reading.sample.form == "qualtrics" and re.fullmatch(r"Q\d+_\d+", title)
        return _stem(title) if is_row else re.sub(r"\d", "", _stem(title))

    for stem, titles in groupby(reading.values, key):
        run = list(titles) if stem is not None else []
        starts = [at for at, title in enumerate(run) if _by_wording(reading, title)]
        for start, end in pairwise(sorted({*(starts or [0]), *_restarts(run), len(run)})):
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
    top = scale.range[1]
    if 0 in given and max(given) == top + 1 and not has_labels:
        other = f"{top + 1:g}"
        codes_with = [inline([*map(as_typed, [code, *none])]) for code in (0, top + 1)]
        asked = f"The answers run from 0 to {other}, which is one code too many."
        settings["missing"] = question(
            f"{asked} Which means no answer? Write {' or '.join(codes_with)}.", [0, *none]
        )
        settings["first_code"] = question("Is the lowest real answer coded 0 or 1?", 1)
    elif given and 0 not in given and not has_labels:
        settings["first_code"] = (
            guess(1, f"the answers run from 1 to {top + 1:g}")
            if max(given) > top
            else question("No answer is 0. Is the lowest answer coded 0 or 1?", 0)
        )
    return settings


def _with_own_dates(reading: Reading, titles: list[str]) -> Reading:
    """Of several columns of dates, such as date and phq9_date, the one that goes with these."""
    if reading.sample.form != "table" or len(reading.dates) < 2:
        return reading
    words = set.intersection(*(set(words_of(title)) for title in titles))
    fits = {
        title: len(words & set(words_of(title))) + (0.5 if OF_A_FORM.search(plain(title)) else 0)
        for title in reading.dates
    }
    best, second = sorted(fits, key=fits.__getitem__, reverse=True)[:2]
    return replace(reading, timed_by=best) if fits[best] > fits[second] else reading


def _when(reading: Reading, titles: list[str]) -> Settings:
    is_constant = all(map(reading.is_constant, titles))
    if reading.timeline and not (is_constant and reading.is_copied(titles)):
        return {}
    if reading.timeline:
        return {"dated": guess("none", "each person has one answer, copied onto all their rows")}
    if is_constant or not reading.has_repeats:
        return {"dated": guess("none", "with no date, an answer goes with all the person's days")}
    return {
        "dated": question(
            "People answer more than once, and no column has dates. To use one wave, write none "
            "and add `where: {COLUMN: WAVE}`. Or remove this line, and name a `date` or "
            "`day_number` under `columns`."
        )
    }


def _entry(
    reading: Reading,
    name: Noted,
    table: Table,
    titles: list[str],
    more: Settings,
    columns: dict[str, str] | None = None,
) -> Settings:
    """`titles` are the answers' columns."""
    what, form = {"survey": name}, reading.sample.form
    if form == "redcap":
        return with_own_ids(
            redcap_entry(reading, what, table, columns or {}, titles) | more, reading
        )
    entry = reading.entry(what, table, columns or {}, **more, **_when(reading, titles))
    return entry if form == "table" else with_own_ids(qualtrics_entry(entry), reading)


def _from_items(reading: Reading, run: list[str], name: str, sign: str) -> Questionnaire:
    instrument, definition = INSTRUMENTS[name], {}
    items = run[: instrument.items]
    if name not in SCALES:
        definition = {"items": len(items), "range": [0, instrument.highest // len(items)]}
    scale = SCALES.get(name) or Scale.model_validate(definition)
    table, header = survey_table(name, scale), reading.sample.family.header
    usual = [header[at[0]] for key, at in match_columns(header, table).items() if "item_" in key]
    more = ({} if usual == items else {"items": items}) | _coding(reading, items, scale)
    entry = _entry(reading, guess(name, f"from {sign}"), table, items, more)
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
    more = reading.missing([title], by_hand=False, with_zeros=[title])
    noted = guess(name, f"its total is the column {title}")
    entry = _entry(reading, noted, table, [title], more, {"total": title})
    return Questionnaire(name, entry, [title], definition)


def is_total(reading: Reading, title: str) -> str | None:
    """The instrument whose score the column seems to be."""
    is_unnamed = plain(title) in ("total", "score", "sum", "totalscore")
    name = instrument_in(reading.name if is_unnamed else title)
    is_other = re.search(
        "date|time|complete|categ|level|item|q\\d$|class|bin|change", plain(title)[3:]
    )
    if name == "dass21" and not (is_unnamed or "dep" in plain(title)):
        return None
    if not name or is_other or not reading.sample.is_number(title):
        return None
    is_flag = set(map(plain_value, reading.sample.filled(title))) == {"0", "1"}
    return None if is_flag else name


def _candidates(table: Reading) -> Iterator[tuple[Reading, Questionnaire]]:
    items: list[str] = []
    for run in _runs(table):
        if scale := _scale_of(table, run):
            reading = _with_own_dates(table, run)
            yield reading, _from_items(reading, run, *scale)
        if scale or len(run) > 2:
            items += run
    for title in table.values:
        # A total with no date is a column of the participant table, where there can be one.
        is_attribute = table.identity.column and not (table.timeline or table.has_repeats)
        if not is_attribute and title not in items and (name := is_total(table, title)):
            reading = _with_own_dates(table, [title])
            yield reading, _from_total(reading, title, name, [0, INSTRUMENTS[name].highest])
        elif table.timeline and table.has_repeats and is_a(MOOD, title):
            ends = _range_seen(table, title) if table.sample.is_number(title) else [0, 0]
            if ends[0] < ends[1]:
                seen = guess(ends, "the lowest and highest rating seen")
                yield table, _from_total(table, title, "mood", seen)


def questionnaires_in(table: Reading) -> list[Questionnaire]:
    """Of waves side by side, each that has dates of its own, or else the first."""
    found: dict[tuple[str, str | None], Questionnaire] = {}
    for reading, each in _candidates(table):
        if reading.timed_by or each.name not in (name for name, _ in found):
            is_dated = each.name != "mood" and "dated" not in each.entry
            is_copied = is_dated and reading.is_copied(each.titles)
            found.setdefault((each.name, reading.timed_by), replace(each, is_copied=is_copied))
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
        more = {"items": run} | _coding(reading, run, SCALES["phq9"])
        return _entry(reading, asked, survey_table("any", SCALES["phq9"]), run, more)
    return None


def any_form(readings: list[Reading]) -> tuple[Reading, Settings] | None:
    """Of the exports of REDCap and Qualtrics, the one with most columns that could be items."""
    forms = [
        # REDCap gives each box of a checklist a column, such as meds___1.
        (each, [run for run in _runs(each) if _stem(run[0]) and "___" not in run[0]])
        for each in readings
        if each.sample.form != "table"
    ]
    if not forms:
        return None
    reading, runs = max(forms, key=lambda form: sum(map(len, form[1])))
    return reading, open_entry(reading, survey_table("any", SCALES["phq9"]), runs)
