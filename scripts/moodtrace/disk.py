"""Stopping just short of a full disk, where Snakemake could not even record that a job failed."""

import errno
import os
import shutil
from pathlib import Path

_LEAST_FREE_BYTES = 512 << 10


def require_room(folder: Path) -> None:
    existing = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    usage = shutil.disk_usage(existing)
    # Some network file systems report no size at all.
    if usage.total and usage.free < _LEAST_FREE_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder.absolute()))
