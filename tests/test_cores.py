import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from moodtrace.cores import on_one_core


@pytest.mark.skipif(sys.platform != "linux", reason="needs sched_setaffinity")
def test_threads_old_and_new_share_one_core_and_are_then_set_free():
    def cores(pool):
        return pool.submit(os.sched_getaffinity, 0).result()

    with ThreadPoolExecutor(1) as old, ThreadPoolExecutor(1) as new:
        allowed = cores(old)
        with on_one_core():
            assert len(cores(old) | cores(new) | os.sched_getaffinity(0)) == 1
        assert cores(old) == cores(new) == os.sched_getaffinity(0) == allowed
