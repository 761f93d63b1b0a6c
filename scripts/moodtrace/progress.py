"""Progress of long steps."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T], what: str, total: int | None = None) -> Iterable[T]:
    """Silent for the first seconds, and sparing where the output goes to a file."""
    interval = 1 if sys.stderr.isatty() else 30
    shown: Iterable[T] = tqdm(items, what, total, delay=5, mininterval=interval, maxinterval=60)
    return shown
