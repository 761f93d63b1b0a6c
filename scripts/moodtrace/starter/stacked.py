"""Tables that stack their variables: one column names the variable, and another has its value."""

import re
from dataclasses import replace

from moodtrace.starter.entries import Reading
from moodtrace.starter.sample import Sample
from moodtrace.starter.vocabulary import ANY_VALUE, instrument_in, is_a

_KIND = re.compile(r"(variable|metric|measure|feature|parameter|sensor|data)(name|type)?|type|name")
_MOST_KINDS = 60
# More are a questionnaire's items, none of which is its total.
_MOST_SCORES = 3


def _one_variable(sample: Sample, named_in: str, kind: str, value: str) -> Sample:
    rows = sample.text[(sample.text[named_in] == kind).to_numpy()].drop(columns=named_in)
    settings = sample.settings | {"where": {named_in: kind}}
    text = rows.rename(columns={value: kind})
    return Sample(sample.family, text, sample.separator, settings=settings, stacked=(kind, value))


def unstacked(reading: Reading) -> list[Reading]:
    """One for each variable, which is then its values' title; any other table as it is."""
    sample = reading.sample
    named_in = [each for each in reading.values if is_a(_KIND, each) and not sample.is_number(each)]
    values = [each for each in reading.values if is_a(ANY_VALUE, each) and sample.is_number(each)]
    if not (named_in and values and reading.timeline):
        return [reading]
    kinds = list(sample.filled(named_in[0]).unique())
    scores = [kind for kind in kinds if instrument_in(kind)]
    if kinds[_MOST_KINDS:] or scores[_MOST_SCORES:] or set(kinds) & set(sample.titles):
        return [reading]
    return [
        replace(reading, sample=_one_variable(sample, named_in[0], kind, values[0]))
        for kind in kinds
    ]
