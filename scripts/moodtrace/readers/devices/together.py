"""Two devices that one person wore at once, whose rows must not be mixed."""

from itertools import combinations

import pandas as pd

from moodtrace.errors import InputError
from moodtrace.localtime import HOUR, MINUTE
from moodtrace.readers.devices.recording import DeviceFile

_BLOCK = 5 * MINUTE
_LEAST_BLOCKS = 2 * HOUR // _BLOCK
# A spare that lies on a shelf, or is in the post, moves in far fewer of the worn one's blocks.
_LEAST_SHARE = 0.5
# Two exports of one recording differ only at their ends.
_SAME_TOTAL = 0.02


def _were_worn_together(one: DeviceFile, other: DeviceFile) -> bool:
    starts = [each.pages()[0] for each in (one, other)]
    first, end = max(each[0] for each in starts), min(each[-1] for each in starts)
    if end - first < _LEAST_BLOCKS * _BLOCK or one.serial == other.serial != "":
        return False
    by_block = [each.movement(first, end, _BLOCK) for each in (one, other)]
    both = pd.concat(by_block, axis=1, join="inner")
    low, high = sorted(both.sum())
    if not (one.serial and other.serial) and high - low <= _SAME_TOTAL * high:
        return False
    moving = (both > 0).sum(axis=1)
    return bool((moving == 2).sum() >= max(_LEAST_BLOCKS, _LEAST_SHARE * (moving > 0).sum()))


def refuse_worn_together(participant: str, devices: list[DeviceFile]) -> None:
    for one, other in combinations(devices, 2):
        if _were_worn_together(one, other):
            raise InputError(
                f"{one.path} and {other.path} are different recordings of '{participant}' over "
                "the same hours, as from the hip and the wrist. Choose one kind with a pattern "
                'under `tables`, such as `files: "{participant}/*hip*"`, or make each kind a '
                "cohort."
            )
