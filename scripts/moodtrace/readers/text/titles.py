"""A header's titles as people write them: with units, remarks and further words."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from fnmatch import fnmatchcase
from functools import cache

from moodtrace.readers.table import plain

_BRACKETS = re.compile(r"\s*[(\[](.*)[)\]]\s*$")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
_DEGREES = ("deg", "degrees", "dd", "wgs84")
_PERCENT = ("percent", "pct")
# By the last word of a column's name, the ways of writing the unit that it is read in.
_UNITS = {
    "accuracy": ("m", "meters", "metres"),
    **dict.fromkeys(("latitude", "longitude"), _DEGREES),
    **dict.fromkeys(("speed", "wind"), ("m/s", "mps")),
    **dict.fromkeys(("humidity", "cloudiness", "level", "efficiency"), _PERCENT),
    **dict.fromkeys(("steps", "counts"), ("n", "count", "counts", "steps")),
    **dict.fromkeys(("received", "sent", "bytes"), ("bytes",)),
    **dict.fromkeys(("hrv", "ms"), ("ms",)),
    **dict.fromkeys("xyz", ("g", "m/s2")),
    "seconds": ("s", "sec", "secs", "seconds"),
    "minutes": ("min", "mins", "minutes"),
    "bpm": ("bpm", "count/min", "beats/min"),
    "kcal": ("kcal",),
    "km": ("km",),
    "lux": ("lx", "lux"),
    "temperature": ("c", "degc", "celsius"),
    "precipitation": ("mm",),
    "pressure": ("hpa", "mbar"),
}
# In brackets after a time, these say how it is written; anything else may be a zone.
_TIME_LAYOUT = re.compile(r"(unix|epoch|iso|8601|time|in|sec|seconds|milliseconds|[ymdhs])*")
_YES_OR_NO = re.compile(r"(y|yes|n|no|true|false|or|0|1|x|1yes|0no)*")
_OTHER_WORDS = {"accuracy": ("acc", "hacc", "eph", "precision", "error", "uncertainty", "radius")}


def split_brackets(title: str) -> tuple[str, str]:
    """A title without its closing brackets, and what they hold."""
    found = _BRACKETS.search(title)
    return (title[: found.start()], found[1]) if found and found.start() else (title, "")


@cache
def with_units(name: str, titles: tuple[str, ...]) -> list[str]:
    """The plain forms of a number's titles with its unit, as in `Accuracy (m)` and `accuracy_m`."""
    units = _UNITS.get(name.rpartition("_")[2], ())
    return [plain(title + link + unit) for title in titles for unit in units for link in ("", "in")]


def is_harmless(remark: str, name: str) -> bool:
    """Whether a remark in brackets leaves the meaning of a column that is no measure as it is."""
    if name == "exclude":
        # "(0 = yes)" and "(1 = no)" turn the meaning round.
        reverses = re.search(r"0\W*y|1\W*n|2", remark.lower())
        return bool(_YES_OR_NO.fullmatch(plain(remark))) and not reverses
    return name not in ("time", "date", "start", "end") or bool(
        _TIME_LAYOUT.fullmatch(plain(remark))
    )


def words_of(title: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(title)]


def is_misspelling(title: str, ours: str) -> bool:
    return len(ours) > 4 and SequenceMatcher(None, plain(title), plain(ours)).ratio() >= 0.85


@cache
def resembles(title: str, ours: str) -> bool:
    """The title holds ours, is a short form of it or another word for it, or is a misspelling."""
    words, own = words_of(title), words_of(ours)
    if ours == "zone" and "time" in words:
        return False
    holds = f" {' '.join(own)} " in f" {' '.join(words)} "
    bare = plain(split_brackets(title)[0])
    is_start = len(bare) > 3 and plain(ours).startswith(bare)
    holds |= len(ours) > 7 and plain(ours) in bare
    is_other = not set(words).isdisjoint(_OTHER_WORDS.get(ours, ()))
    return holds or is_start or is_other or is_misspelling(title, ours)


def is_named(title: str, patterns: Iterable[str]) -> bool:
    """Whether the user means this title by any of their names or patterns."""
    return any(
        fnmatchcase(title.strip().lower(), pattern.lower())
        if "*" in pattern
        else plain(pattern) in (plain(title), plain(split_brackets(title)[0]))
        for pattern in patterns
    )
