"""Holding a library that has no setting for its threads to the one core that a job is given."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


def _run_on(cores: set[int]) -> None:
    for thread in os.listdir("/proc/self/task"):
        with suppress(ProcessLookupError):
            os.sched_setaffinity(int(thread), cores)


@contextmanager
def on_one_core() -> Iterator[None]:
    """For short work only, as two jobs may pick the same core. Only Linux can do this."""
    if sys.platform != "linux":
        yield
        return
    allowed = os.sched_getaffinity(0)
    _run_on({sorted(allowed)[os.getpid() % len(allowed)]})
    try:
        yield
    finally:
        _run_on(allowed)
