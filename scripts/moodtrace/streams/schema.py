"""How a stream and its columns are declared."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Column:
    name: str
    kind: Literal["number", "text", "level", "instant"]
    required: bool = True
    """The file must have the column."""
    may_be_blank: bool = False
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Stream:
    columns: tuple[Column, ...]
    from_phone: bool = True
    """A row shows that the phone was sensing."""
    dated: bool = False
    """A row sums up a day; its `time` lies in that day."""


def optional(name: str, kind: Literal["number", "text", "instant"]) -> Column:
    return Column(name, kind, required=False, may_be_blank=True)


def level(name: str, *levels: str) -> Column:
    return Column(name, "level", levels=levels)
