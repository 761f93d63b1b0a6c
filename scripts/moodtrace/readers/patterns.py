"""Finding files by a path pattern, whatever their case or compression."""

import os
import re
from collections.abc import Iterator
from functools import cache

from moodtrace.errors import InputError
from moodtrace.readers.numbers import tidy

PARTICIPANT = "{participant}"
ANY_TABLE = "{table}"
_PARTS = {
    PARTICIPANT: "(?P<participant>.+?)",
    ANY_TABLE: "(?:csv|tsv|xlsx|xlsm|xls|ods|parquet)",
    "*": ".*",
    "?": ".",
}
_COMPRESSED = r"(?:\.(?:gz|bz2|xz|zst|zip))?"
# Left beside real files by macOS and by an open spreadsheet.
_NOT_DATA = (".", "~$", "__MACOSX")


@cache
def _expression(segment: str) -> re.Pattern[str]:
    pieces = re.split(f"({'|'.join(map(re.escape, _PARTS))})", tidy(segment))
    expression = "".join(_PARTS.get(piece) or re.escape(piece) for piece in pieces)
    first, named, rest = expression.partition(_PARTS[PARTICIPANT])
    again = rest.replace(_PARTS[PARTICIPANT], "(?P=participant)")
    return re.compile(first + named + again + _COMPRESSED, re.IGNORECASE | re.DOTALL)


class Finder:
    """Lists each folder once, however many patterns pass through it."""

    def __init__(self) -> None:
        self._listings: dict[str, list[tuple[str, str, bool]]] = {}

    def entries(self, folder: str) -> list[tuple[str, str, bool]]:
        """(name, path, whether it is a folder) of what the folder holds."""
        if folder not in self._listings:
            try:
                with os.scandir(folder) as entries:
                    self._listings[folder] = sorted(
                        (tidy(entry.name), entry.path, entry.is_dir())
                        for entry in entries
                        if not entry.name.startswith(_NOT_DATA)
                    )
            except OSError as error:
                raise InputError(f"{folder}: cannot be listed: {error.strerror}.") from None
        return self._listings[folder]

    def find(
        self, folder: str, pattern: str, owner: str | None = None
    ) -> Iterator[tuple[str, str | None]]:
        """Each matching file, and the participant that its path names."""
        segment, _, rest = pattern.replace("\\", "/").partition("/")
        if segment in ("", ".", ".."):
            if rest:
                yield from self.find(os.path.join(folder, segment or "/"), rest, owner)
            return
        matches = _expression(segment).fullmatch
        for name, path, is_folder in self.entries(folder):
            if is_folder == bool(rest) and (found := matches(name)):
                named = owner or found.groupdict().get("participant")
                if rest:
                    yield from self.find(path, rest, named)
                else:
                    yield path, named
