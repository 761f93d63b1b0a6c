"""A file's bad rows, counted over all its blocks before the file is judged."""

from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np

from moodtrace.arrays import Bools
from moodtrace.errors import InputError

SHARE = "{share}"
"""In an error's text, this stands for the share of the rows that have the fault."""
# Past this share of bad cells the file is being misread, and dropping them would hide that.
_MOST_BAD_SHARE = 0.1
Verdict = Callable[[int, int], bool]


def _is_common(bad: int, rows: int) -> bool:
    return bad == rows or bad > max(3, _MOST_BAD_SHARE * rows)


class Faults:
    def __init__(self, *, one_block: bool) -> None:
        self._one_block = one_block
        self._rows: Counter[str] = Counter()
        self._bad: Counter[str] = Counter()
        self._errors: dict[str, tuple[str, Verdict]] = {}
        self._dropped: dict[str, tuple[int, int]] = {}
        self.sound_ids: set[str] = set()
        """The ids that have been seen in whole rows."""
        self.ids_by_column: dict[str, set[str]] = defaultdict(set)
        """In a person's own file, the ids that its rows have named."""

    def note(
        self,
        fault: str,
        bad: Bools,
        error_at: Callable[[int], InputError],
        too_many: Verdict = _is_common,
    ) -> None:
        """Refuse the file, with the error for its first bad row, if it comes to have too many."""
        self._rows[fault] += len(bad)
        if bad.any():
            self._bad[fault] += int(bad.sum())
            if fault not in self._errors:
                self._errors[fault] = str(error_at(int(np.argmax(bad)))), too_many
            if self._one_block:
                self.judge()

    def judge(self) -> None:
        for fault, (message, too_many) in self._errors.items():
            bad, rows = self._bad[fault], self._rows[fault]
            if too_many(bad, rows):
                share = f"{bad / rows:.0%} of the rows read are like that"
                raise InputError(message.replace(SHARE, share))

    def dropped(self, reason: str, first_row: int, count: int) -> None:
        first, earlier = self._dropped.get(reason, (first_row, 0))
        self._dropped[reason] = first, earlier + count

    def places(self, path: Path) -> list[str]:
        return [
            f"{path}, row {first}: {reason} ({count} in all)"
            for reason, (first, count) in self._dropped.items()
        ]
