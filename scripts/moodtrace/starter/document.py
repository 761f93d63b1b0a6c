"""A config as text, with each guess and question in a comment beside its setting."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from moodtrace.config.questions import OPEN

Settings = dict[str, Any]
_SPELLED_OUT = ("data", "tables", "participants", "surveys", "analyses")
_WIDEST_LINE = 70


@dataclass(frozen=True)
class Noted:
    value: Any
    comment: str
    stand_in: Any = None
    """For a question, an answer under which the data can be tried, and that is never written."""


def guess(value: Any, why: str) -> Noted:
    return Noted(value, f"guess: {why}")


def question(text: str, stand_in: Any = None) -> Noted:
    return Noted(OPEN, text, stand_in)


def bare(settings: Any, *, on_trial: bool = False) -> Any:
    """Without the comments."""
    if isinstance(settings, Noted):
        stands_in = on_trial and settings.stand_in is not None
        return settings.stand_in if stands_in else bare(settings.value, on_trial=on_trial)
    if isinstance(settings, dict):
        return {key: bare(value, on_trial=on_trial) for key, value in settings.items()}
    if isinstance(settings, list):
        return [bare(each, on_trial=on_trial) for each in settings]
    return settings


def one_or_all(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values


def as_typed(number: float) -> float:
    return int(number) if number == int(number) else number


def inline(value: Any) -> str:
    if value == OPEN:
        return OPEN
    text = yaml.safe_dump(
        [value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=math.inf
    )
    return text.strip()[1:-1]


def _lines(key: str, given: Any, *, spelled_out: bool) -> Iterator[str]:
    value = given.value if isinstance(given, Noted) else given
    comment = f"   # {' '.join(given.comment.split())}" if isinstance(given, Noted) else ""
    has_comments = bare(value) != value
    is_group = isinstance(value, dict) and value
    is_long = is_group and len(inline(bare(value))) > _WIDEST_LINE
    if isinstance(value, list) and value and isinstance(value[0], dict):
        yield f"{inline(key)}:{comment}"
        for entry in value:
            for at, line in enumerate(_block(entry)):
                yield f"    {line}" if at else f"  - {line}"
    elif is_group and (spelled_out or has_comments or is_long):
        yield f"{inline(key)}:{comment}"
        yield from (f"  {line}" for line in _block(value, spelled_out=key == "analyses"))
    else:
        yield f"{inline(key)}: {inline(value)}{comment}"


def _block(settings: Settings, *, spelled_out: bool = False) -> Iterator[str]:
    for key, value in settings.items():
        yield from _lines(key, value, spelled_out=spelled_out or key in _SPELLED_OUT)


def as_yaml(settings: Settings) -> str:
    return "".join(f"{line}\n" for line in _block(settings))


def commented(text: str) -> str:
    return "".join(f"# {line}\n" for line in text.splitlines())
